"""JSON in the layouts that people and pandas write, and JSON Lines."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.dpbench import dpbench_records, read_dpbench
from reporter.ingest.sources.staging import NumberedRow, stage, stage_grid
from reporter.ingest.sources.text import lines_of
from reporter.ingest.table import Origin, Table
from reporter.ingest.wording import first_line, quoted

Records = Callable[[], Iterable[tuple[int, Any]]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(repeated, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"it has {quoted(repeated)} twice in one object")
    return found


DECODER = json.JSONDecoder(object_pairs_hook=_object)


def read_json(path: Path, context: ReaderContext) -> Table:
    origin = context.origin

    def values() -> Iterator[tuple[int, Any]]:
        lines = enumerate(lines_of(path, origin), start=1)
        return ((at, _parse(line.rstrip(), origin, at)) for at, line in lines if line.strip())

    is_lines = _is_json_lines(path, origin)
    if is_lines and isinstance(first := next(values())[1], dict) and not dpbench_records(first):
        return _stage_records(values, "JSON Lines", "line", context)
    limits.check_whole_size(origin, path.stat().st_size)
    if is_lines:
        return _read_document([value for _, value in values()], "JSON Lines", context)
    return _read_document(_parse(path.read_text(encoding="utf-8-sig"), origin), "JSON", context)


def _is_json_lines(path: Path, origin: Origin) -> bool:
    """Whether the first line is a whole value and another line follows."""
    with path.open(encoding="utf-8-sig") as file:
        filled = filter(str.strip, iter(lambda: file.readline(limits.LINE_BYTES + 1), ""))
        first, second = next(filled, None), next(filled, None)
    if first is None:
        raise no_rows(origin)
    try:
        _parse(first, origin)
    except InputError:
        name = origin.name.lower().removesuffix(".gz")
        return name.endswith((".jsonl", ".ndjson")) and len(first) > 2
    return second is not None


def _parse(text: str, origin: Origin, line: int | None = None) -> Any:
    place = f"{origin}, line {line}" if line else str(origin)
    try:
        value = DECODER.decode(text)
        could_be_deep = text.count("[") + text.count("{") > limits.JSON_DEPTH
        if could_be_deep and _depth(value) > limits.JSON_DEPTH:
            raise RecursionError
    except RecursionError:
        raise InputError(
            f"{place} nests deeper than {limits.JSON_DEPTH} levels, which is the limit. "
            "Save the results as a list of records."
        ) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{origin}, line {line or error.lineno}, column {error.colno} is not valid JSON "
            f"({error.msg.removesuffix(' at')}). Correct it, or write the file again if it is cut "
            "short."
        ) from None
    except ValueError as error:  # a repeated name, or a number with thousands of digits
        raise InputError(f"{place} cannot be read: {first_line(error)}. Correct it.") from None
    return value


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max((_depth(one) for one in inner if isinstance(one, dict | list)), default=0)


def _read_document(document: Any, format_name: str, context: ReaderContext) -> Table:
    origin = context.origin
    if records := dpbench_records(document):
        return read_dpbench(records, context)
    rows = _rows_of_object(document, context) if isinstance(document, dict) else document
    if not isinstance(rows, list):
        raise InputError(f"{origin} holds a single value. Save the results as a list of records.")
    if not rows:
        raise no_rows(origin)
    if isinstance(rows[0], dict):
        return _stage_records(lambda: enumerate(rows, start=1), format_name, "record", context)
    grid = [row if isinstance(row, list) else [row] for row in rows]
    for number, row in enumerate(grid, start=1):
        if len(row) != len(grid[0]):
            raise InputError(
                f"{origin}, row {number} has {len(row)} values where the first row has "
                f"{len(grid[0])}. Give every row the same length."
            )
    if any(isinstance(cell, str) for cell in grid[0]):
        return stage_grid(context, format_name, grid)
    table = stage(context, format_name, [""] * len(grid[0]), enumerate(grid, start=1), "row")
    return replace(table, has_header=False)


def _rows_of_object(document: dict[str, Any], context: ReaderContext) -> list[Any]:
    values = list(document.values())
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    rest = {name: value for name, value in document.items() if name not in lists}
    if "metric_errors" in document or not document:  # PipelineDP's report, refused by its columns
        return [document] if document else []
    if {"columns", "data"} <= lists.keys():  # pandas, orient="split"
        return _rows_of_split(lists)
    if {"schema", "data"} == document.keys() and "data" in lists:  # pandas, orient="table"
        return lists["data"]
    tables = [name for name, value in lists.items() if value and isinstance(value[0], dict)]
    if len(tables) == 1:  # records, with what they have in common beside them
        return [rest | row if isinstance(row, dict) else row for row in lists[tables[0]]]
    if tables or len({len(value) for value in lists.values()}) > 1:
        raise InputError(
            f"{context.origin} holds several lists that do not form one table. "
            "Save the results as a list of records."
        )
    if lists:
        rows = zip(*lists.values(), strict=True)
        return [rest | dict(zip(lists, row, strict=True)) for row in rows]
    if all(isinstance(value, dict) for value in values):
        if context.hints.count_in(list(values[0])) > context.hints.count_in(list(document)):
            return [{"": label} | row for label, row in document.items()]  # orient="index"
        labels = dict.fromkeys(label for column in values for label in column)  # orient="columns"
        return [
            {"": label} | {name: column.get(label) for name, column in document.items()}
            for label in labels
        ]
    if context.hints.count_in(list(document)) * 2 >= len(document):
        return [document]
    return [{"": key, "count": count} for key, count in document.items()]


def _rows_of_split(lists: dict[str, list[Any]]) -> list[Any]:
    """The index comes first, as in a CSV file from pandas, unless it only counts the rows."""
    rows, index = [lists["columns"], *lists["data"]], ["", *lists.get("index", ())]
    is_whole = len(index) == len(rows) and all(isinstance(row, list) for row in rows)
    if not is_whole or index[1:] == list(range(len(rows) - 1)):
        return rows
    return [[label, *row] for label, row in zip(index, rows, strict=True)]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    if dict not in map(type, record.values()) and not prefix:
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        flat |= _flat(value, f"{prefix}{name}.") if type(value) is dict else {prefix + name: value}
    return flat


def _stage_records(records: Records, format_name: str, unit: str, context: ReaderContext) -> Table:
    """Takes the columns from the first record, and goes round again if later ones add any."""
    names: dict[str, Any] = {}

    def rows(columns: list[str]) -> Iterator[NumberedRow]:
        for number, record in records():
            if not isinstance(record, dict):
                raise InputError(
                    f"{context.origin}, {unit} {number} is {quoted(json.dumps(record))}, "
                    "where an object with named values belongs. Correct or remove it."
                )
            flat = _flat(record)
            names.update(flat)
            if flat:
                yield number, [flat.get(name) for name in columns]

    if next(rows([]), None) is None:
        raise no_rows(context.origin)
    while True:
        columns = list(names)
        headers = [name.encode(errors="replace").decode() for name in columns]
        table = stage(context, format_name, headers, rows(columns), unit)
        if len(names) == len(columns):
            return table
