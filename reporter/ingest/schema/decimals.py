"""Decides whether a table's numbers have a decimal point or a decimal comma."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import stored_columns
from reporter.ingest.table import SAMPLE_ROWS, Column, SparkData, Table
from reporter.ingest.vocabulary.numerals import EITHER_MARK, METRICS_TUPLE, mark_shown_by
from reporter.ingest.wording import listed, quoted

MOST_ROWS = 20_000  # that are consulted beyond the sample

_OTHER_MARK = {".": ",", ",": "."}
_MARK_NAMES = {".": "point", ",": "comma"}

_NumberedRow = tuple[Any, ...]  # the number of its record, and then its cells


@dataclass(frozen=True)
class _MarkedCell:
    """A number with a point or a comma in it: evidence of which is the file's decimal mark."""

    record: int | None  # the index of its row, or None where rows have no order
    column: Column
    text: str


def with_number_format(table: Table, mapping: ColumnMap, job: Job) -> ColumnMap:
    """Record in the map how the numbers that a table stores as text are written."""
    columns = [c for c in stored_columns(mapping.number_columns) if c.kind == "text"]
    mapping = _with_metrics_tuples(table, mapping, columns)
    if job.options.decimal or not columns:
        return replace(mapping, decimal=job.options.decimal or ".")
    cells = _telling_cells(table, columns, job)
    decimal = _decimal_mark(table, cells, mapping.roles.get("scale"))
    mapping = replace(mapping, decimal=decimal)
    if decimal == ",":
        mapping = mapping.with_inference("decimal mark", "comma", "the file's numbers")
    thousands = _OTHER_MARK[decimal]
    if any(thousands in cell.text for cell in cells) and not mapping.has_metrics_tuples:
        name = _MARK_NAMES[thousands]
        mapping = mapping.with_inference("thousands separator", name, "the file's numbers")
    return mapping


def _with_metrics_tuples(table: Table, mapping: ColumnMap, columns: list[Column]) -> ColumnMap:
    """Notice numbers that are printed inside PipelineDP's MetricsTuple(count=5.0)."""
    metrics = [column.metric for column in columns if column.metric]
    if metrics:
        mapping = replace(mapping, has_metrics_tuples=True)
        return mapping.with_inference("measures", listed(metrics), "MetricsTuple's fields")
    for column in columns:
        if any(re.match(METRICS_TUPLE, cell) for cell in table.sample_of(column)[:20]):
            mapping = replace(mapping, has_metrics_tuples=True)
            return mapping.with_inference("count", "MetricsTuple's count", "the file's content")
    return mapping


def _telling_cells(table: Table, columns: list[Column], job: Job) -> list[_MarkedCell]:
    """Look at the first rows, then the whole sample, then the file, until a cell shows the mark."""
    rows: list[_NumberedRow]
    if isinstance(table.storage, SparkData):
        rows = [(None, *row) for row in table.sample]
    else:
        rows = [(record, *row) for record, row in enumerate(table.sample)]
    cells = _marked_cells(rows[: 1 + MOST_ROWS // len(columns)], columns)
    if not _shown_mark(cells):
        cells = _marked_cells(rows, columns)
    # Between commas, a number can hold a comma only if it is quoted.
    rest_may_differ = len(rows) == SAMPLE_ROWS and (table.delimiter != "," or table.has_quotes)
    if rest_may_differ and not _shown_mark(cells):
        cells = _marked_cells(_marked_rows_in_file(table, columns, job), columns)
    return cells


def _marked_cells(rows: list[_NumberedRow], columns: list[Column]) -> list[_MarkedCell]:
    cells = []
    for record, *row in rows:
        for column in columns:
            text = row[column.index or 0] or ""
            if "." in text or "," in text:
                cells.append(_MarkedCell(record, column, text.strip()))
    return cells


def _shown_mark(cells: list[_MarkedCell]) -> str | None:
    """The decimal mark that most of the distinct texts show, or None if none shows any."""
    votes: Counter[str] = Counter()
    for text in dict.fromkeys(cell.text for cell in cells):
        if mark := mark_shown_by(text):
            votes[mark] += 1
    return max(votes, key=lambda mark: votes[mark], default=None)


def _marked_rows_in_file(table: Table, columns: list[Column], job: Job) -> list[_NumberedRow]:
    engine, scan = job.numbered_scan(table)
    cells = {column: f"c{column.index}" for column in columns}
    wanted = ", ".join(cells.get(column, "''") for column in table.columns)
    marked = engine.matches(f"concat_ws('', {', '.join(cells.values())})", "[.,]")
    return engine.rows(f"SELECT record, {wanted} FROM ({scan}) WHERE {marked} LIMIT {MOST_ROWS}")


def _decimal_mark(table: Table, cells: list[_MarkedCell], scale: Column | None) -> str:
    """Decide the mark, or refuse a number such as 1,234 that could be read in two ways."""
    doubtful = [cell for cell in cells if re.match(EITHER_MARK, cell.text)]
    mark = _shown_mark(cells)
    if mark is None and table.delimiter in (",", " ", None):
        # Such a file has decimal points, unless a comma says otherwise. In a scale it cannot.
        with_comma = [cell for cell in doubtful if "," in cell.text]
        if with_comma and not any(cell.column == scale for cell in with_comma):
            raise _two_readings(table, with_comma[0])
        mark = "."
    if mark is None:
        if doubtful:
            raise _two_readings(table, doubtful[0])
        return "."
    if not _shown_mark([cell for cell in cells if cell.column == scale]):
        # A scale of 1.000 is hardly ever 1, whatever the other columns suggest.
        for cell in doubtful:
            if cell.column == scale and cell.text.endswith(f"{mark}000"):
                raise _two_readings(table, cell)
    return mark


def _two_readings(table: Table, cell: _MarkedCell) -> InputError:
    as_whole = re.sub("[.,]", "", cell.text)
    as_fraction = cell.text.replace(",", ".").rstrip("0").rstrip(".")
    mark = "." if "." in cell.text else ","
    return InputError(
        f"{table.place(cell.record)}: {quoted(cell.text)} in {quoted(cell.column.label)} "
        f"could be {as_whole} or {as_fraction}. "
        f"Give --decimal '{_OTHER_MARK[mark]}' for the first, or --decimal '{mark}' for the second."
    )
