"""Reads JSON in the layouts that people and pandas write, and JSON Lines."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.dpbench import dpbench_records, read_dpbench
from reporter.ingest.sources.json_objects import rows_of_object
from reporter.ingest.sources.staging import NumberedRow, stage, stage_grid
from reporter.ingest.sources.text import lines_of
from reporter.ingest.table import Origin, Table
from reporter.ingest.wording import first_line, quoted

# Yields the records afresh at each call, each with its number in the file.
Records = Callable[[], Iterable[tuple[int, Any]]]


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(repeated, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"it has {quoted(repeated)} twice in one object")
    return found


DECODER = json.JSONDecoder(object_pairs_hook=_object_without_repeats)


def read_json(path: Path, context: ReaderContext) -> Table:
    """Open a UTF-8 file of JSON or JSON Lines as a table."""
    origin = context.origin
    if not _is_json_lines(path, origin):
        limits.check_whole_size(origin, path.stat().st_size)
        document = _parse(path.read_text(encoding="utf-8-sig"), origin)
        return _read_document(document, "JSON", context)

    lines = partial(_parsed_lines, path, origin)
    _, first = next(lines())
    if isinstance(first, dict) and not dpbench_records(first):
        return _stage_records(lines, "JSON Lines", "line", context)  # never held whole
    limits.check_whole_size(origin, path.stat().st_size)
    return _read_document([value for _, value in lines()], "JSON Lines", context)


def _parsed_lines(path: Path, origin: Origin) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines_of(path, origin), start=1):
        if line.strip():
            yield number, _parse(line.rstrip(), origin, number)


def _is_json_lines(path: Path, origin: Origin) -> bool:
    """Tell whether the first line is a whole value and another line follows."""
    with path.open(encoding="utf-8-sig") as file:
        lines = iter(lambda: file.readline(limits.LINE_BYTES + 1), "")
        filled = (line for line in lines if line.strip())
        first, second = next(filled, None), next(filled, None)
    if first is None:
        raise no_rows(origin)
    try:
        _parse(first, origin)
    except InputError:
        # The suffix decides, unless the line is a lone bracket that opens an indented document.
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
    """Count the levels of lists and objects in a value."""
    if not isinstance(value, dict | list):
        return 0
    members = value.values() if isinstance(value, dict) else value
    nested = (member for member in members if isinstance(member, dict | list))
    return 1 + max(map(_depth, nested), default=0)


def _read_document(document: Any, format_name: str, context: ReaderContext) -> Table:
    origin = context.origin
    if records := dpbench_records(document):
        return read_dpbench(records, context)
    rows = rows_of_object(document, context) if isinstance(document, dict) else document
    if not isinstance(rows, list):
        raise InputError(f"{origin} holds a single value. Save the results as a list of records.")
    if not rows:
        raise no_rows(origin)
    if isinstance(rows[0], dict):
        return _stage_records(lambda: enumerate(rows, start=1), format_name, "record", context)
    return _read_lists(rows, format_name, context)


def _read_lists(rows: list[Any], format_name: str, context: ReaderContext) -> Table:
    """Open a list of lists, which may begin with a header, or a list of single values."""
    origin = context.origin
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


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Lift the values of nested objects into the record, under names such as "params.epsilon"."""
    if not prefix and dict not in map(type, record.values()):
        return record  # most records, which are spared a copy
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


def _stage_records(records: Records, format_name: str, unit: str, context: ReaderContext) -> Table:
    """Write records as a table with the columns of the first, and again if later ones add any."""
    names: dict[str, Any] = {}  # its keys are the names seen so far, in order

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

    first_row = next(rows([]), None)  # this also notes the first record's names
    if first_row is None:
        raise no_rows(context.origin)
    while True:
        columns = list(names)
        headers = [name.encode(errors="replace").decode() for name in columns]
        table = stage(context, format_name, headers, rows(columns), unit)
        if len(names) == len(columns):
            return table
