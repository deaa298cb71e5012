"""JSON in the layouts that people and pandas write, and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.formats.dpbench import dpbench_records, read_dpbench
from reporter.ingest.formats.opening import Opening
from reporter.ingest.formats.staging import NumberedRow, no_rows, stage, stage_grid
from reporter.ingest.formats.text import survey_lines
from reporter.ingest.table import Table
from reporter.ingest.wording import quoted

Records = Callable[[], Iterable[tuple[int, Any]]]

STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.S)
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class _RepeatedNameError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise _RepeatedNameError(name)
            seen.add(name)
    return found


DECODER = json.JSONDecoder(object_pairs_hook=_object)


def read_json(path: Path, opening: Opening) -> Table:
    shown = opening.origin.shown
    if _is_json_lines(path, shown):
        survey_lines(path, shown)
        _, first = next(_lines(path, shown))
        if isinstance(first, dict) and not dpbench_records(first):
            return _stage_records(lambda: _lines(path, shown), "JSON Lines", "line", opening)
        limits.check_whole_size(shown, path.stat().st_size)
        return _read_document([value for _, value in _lines(path, shown)], "JSON Lines", opening)
    limits.check_whole_size(shown, path.stat().st_size)
    return _read_document(_parse(path.read_text(encoding="utf-8-sig"), shown), "JSON", opening)


def _is_json_lines(path: Path, shown: str) -> bool:
    """Whether the first line is a whole value and another line follows."""
    with path.open(encoding="utf-8-sig") as file:
        pieces = iter(lambda: file.readline(limits.LINE_BYTES + 1), "")
        filled = (piece for piece in pieces if piece.strip())
        first, second = next(filled, None), next(filled, None)
    if first is None:
        raise no_rows(shown)
    try:
        _parse(first, shown)
    except InputError:
        return shown.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")) and len(first) > 2
    return second is not None


def _lines(path: Path, shown: str) -> Iterator[tuple[int, Any]]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield number, _parse(line.rstrip(), shown, number)


def _parse(text: str, shown: str, line: int | None = None) -> Any:
    place = f"{shown}, line {line}" if line else shown
    if text.count("[") + text.count("{") > limits.JSON_DEPTH and _depth(text) > limits.JSON_DEPTH:
        raise InputError(
            f"{place} nests deeper than {limits.JSON_DEPTH} levels, which is the limit. "
            "Save the results as a list of records."
        )
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{shown}, line {line or error.lineno}, column {error.colno} is not valid JSON "
            f"({error.msg.removesuffix(' at')}). Correct it, or write the file again if it is cut "
            "short."
        ) from None
    except _RepeatedNameError as error:
        raise InputError(f"{place} has {quoted(error)} twice in one object. Remove one.") from None
    except ValueError:
        raise InputError(f"{place} has a number with thousands of digits. Correct it.") from None


def _depth(text: str) -> int:
    brackets = np.frombuffer(STRING.sub("", text).encode().translate(None, NOT_BRACKETS), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def _read_document(document: Any, format_name: str, opening: Opening) -> Table:
    shown = opening.origin.shown
    if records := dpbench_records(document):
        return read_dpbench(records, opening)
    rows = _rows_of_object(document, opening) if isinstance(document, dict) else document
    if not isinstance(rows, list):
        raise InputError(f"{shown} holds a single value. Save the results as a list of records.")
    if not rows:
        raise no_rows(shown)
    if isinstance(rows[0], dict):
        return _stage_records(lambda: enumerate(rows, start=1), format_name, "record", opening)
    grid = [row if isinstance(row, list) else [row] for row in rows]
    for number, row in enumerate(grid, start=1):
        if len(row) != len(grid[0]):
            raise InputError(
                f"{shown}, row {number} has {len(row)} values where the first row has "
                f"{len(grid[0])}. Give every row the same length."
            )
    if any(isinstance(cell, str) for cell in grid[0]):
        return stage_grid(opening.origin, format_name, grid, opening.expected, opening.space)
    numbered = enumerate(grid, start=1)
    table = stage(opening.origin, format_name, [""] * len(grid[0]), numbered, "row", opening.space)
    table.has_header = False
    return table


def _rows_of_object(document: dict[str, Any], opening: Opening) -> list[Any]:
    values = list(document.values())
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    rest = {name: value for name, value in document.items() if name not in lists}
    if "metric_errors" in document or not document:  # PipelineDP's report, refused by its columns
        return [document] if document else []
    if {"columns", "data"} <= lists.keys():  # pandas, orient="split"
        return [document["columns"], *document["data"]]
    if {"schema", "data"} == document.keys() and "data" in lists:  # pandas, orient="table"
        return lists["data"]
    tables = [name for name, value in lists.items() if value and isinstance(value[0], dict)]
    if len(tables) == 1:  # records, with what they have in common beside them
        return [rest | row if isinstance(row, dict) else row for row in lists[tables[0]]]
    if tables or len({len(value) for value in lists.values()}) > 1:
        raise InputError(
            f"{opening.origin.shown} holds several lists that do not form one table. "
            "Save the results as a list of records."
        )
    if lists:
        rows = zip(*lists.values(), strict=True)
        return [rest | dict(zip(lists, row, strict=True)) for row in rows]
    if all(isinstance(value, dict) for value in values):
        if opening.expected.count_in(list(values[0])) > opening.expected.count_in(list(document)):
            return [{"": label} | row for label, row in document.items()]  # orient="index"
        labels = dict.fromkeys(label for column in values for label in column)  # orient="columns"
        return [
            {"": label} | {name: column.get(label) for name, column in document.items()}
            for label in labels
        ]
    if opening.expected.count_in(list(document)) * 2 >= len(document):
        return [document]
    return [{"": key, "count": count} for key, count in document.items()]


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    if dict not in map(type, record.values()) and not prefix:
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        flat |= _flat(value, f"{prefix}{name}.") if type(value) is dict else {prefix + name: value}
    return flat


def _stage_records(records: Records, format_name: str, unit: str, opening: Opening) -> Table:
    """Takes the columns from the first record, and goes round again if later ones add any."""
    names: dict[str, Any] = {}

    def rows(columns: list[str]) -> Iterator[NumberedRow]:
        for number, record in records():
            if not isinstance(record, dict):
                raise InputError(
                    f"{opening.origin.shown}, {unit} {number} is {quoted(json.dumps(record))}, "
                    "where an object with named values belongs. Correct or remove it."
                )
            flat = _flat(record)
            names.update(flat)
            if flat:
                yield number, [flat.get(name) for name in columns]

    if next(rows([]), None) is None:
        raise no_rows(opening.origin.shown)
    while True:
        columns = list(names)
        headers = [name.encode(errors="replace").decode() for name in columns]
        table = stage(opening.origin, format_name, headers, rows(columns), unit, opening.space)
        if len(names) == len(columns):
            return table
