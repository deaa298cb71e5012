"""Writes rows that Python had to decode as a clean CSV file, which the engine then reads."""

import csv
import json
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.header import find_header
from reporter.ingest.sources.notes import MOST_NOTE_ROWS, NoteFinder, notes_set_aside
from reporter.ingest.table import SAMPLE_ROWS, ColumnKind, CsvFile, Table, lazy_sample, numbered

NumberedRow = tuple[int, Sequence[object]]  # where the user finds a row, and its cells

# By the types of a column's cells, without the empty ones. Any other mix is text.
KINDS: dict[frozenset[type], ColumnKind] = {
    frozenset({int}): "integer",
    frozenset({float}): "float",
    frozenset({int, float}): "float",
    frozenset({bool}): "boolean",
}


def stage(
    context: ReaderContext,
    format_name: str,
    names: Sequence[str],
    rows: Iterable[NumberedRow],
    unit: str,
) -> Table:
    """Write rows to a CSV file in the workspace, and return that as a table.

    The rows are as wide as `names`. Their numbers count a `unit`: "line", "row" or "record".
    """
    limits.check_width(context.origin, len(names))
    path = context.job.workspace.new_path(".csv")
    numbers = array("q")
    sample: list[Sequence[object]] = []
    row_types: set[tuple[type, ...]] = set()
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for number, row in rows:
            types = tuple(map(type, row))
            if types.count(str) < len(types):
                row = [_plain(cell) for cell in row]
                types = tuple(map(type, row))
            row_types.add(types)
            writer.writerow(row)
            numbers.append(number)
            if len(sample) < SAMPLE_ROWS:
                sample.append(row)
    kinds = [_column_kind(row_types, index) for index in range(len(names))]
    return Table(
        context.origin,
        format_name,
        CsvFile(path),
        numbered(names, kinds),
        lazy_sample(lambda: sample),
        row_name=lambda index: f"{unit} {numbers[index]}",
        known_rows=len(numbers),
    )


def _column_kind(row_types: set[tuple[type, ...]], index: int) -> ColumnKind:
    cell_types = frozenset(types[index] for types in row_types)
    return KINDS.get(cell_types - {type(None)}, "text")


def stage_grid(context: ReaderContext, format_name: str, grid: Sequence[Sequence[object]]) -> Table:
    """Stage a sheet or a list of lists, whose header and notes have yet to be found."""
    rows = [(number, row) for number, row in enumerate(grid, start=1) if any(as_text(row))]
    if not rows:
        raise no_rows(context.origin)
    first_rows = [as_text(row) for _, row in rows[:SAMPLE_ROWS]]
    header = find_header(first_rows, context.hints)
    rows = rows[header.rows_above_data :]
    finder = NoteFinder(len(header.names), first_rows[header.rows_above_data :], context, "row")
    notes = finder.count_notes([(number, as_text(row)) for number, row in rows[-MOST_NOTE_ROWS:]])
    table = stage(context, format_name, header.names, rows[: len(rows) - notes], "row")
    inferences = (*header.inferences(), *notes_set_aside(notes))
    return replace(table, has_header=header.is_present, inferences=inferences)


def empty_like(model: Table, context: ReaderContext) -> Table:
    """Make a table without rows that has the columns of another."""
    empty = stage(context, model.format, [], [], "line")
    return replace(
        empty, columns=model.columns, has_header=model.has_header, inferences=model.inferences
    )


def as_text(row: Sequence[object]) -> list[str]:
    """Write a row's cells as stripped text, with "" for an empty one."""
    return list(map(_cell_text, row))


def _cell_text(cell: object) -> str:
    plain = _plain(cell)
    return "" if plain is None else str(plain).strip()


def _plain(cell: object) -> object:
    """Reduce a cell to None, text, or a number or boolean that an engine can hold."""
    if isinstance(cell, str):
        return cell or None
    if cell is None or isinstance(cell, float):
        return cell
    if isinstance(cell, int) and abs(cell) < 2**63:
        return cell
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell)
