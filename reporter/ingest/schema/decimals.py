"""Decides whether a table's numbers have a decimal point or a decimal comma."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import SAMPLE_ROWS, Column, SparkData, Table
from reporter.ingest.vocabulary.numerals import EITHER_MARK, METRICS_TUPLE, mark_shown_by
from reporter.ingest.wording import listed, quoted

MOST_ROWS = 20_000  # that are consulted beyond the sample


@dataclass(frozen=True)
class _Cell:
    record: int | None
    column: Column
    text: str


def with_number_format(table: Table, mapping: ColumnMap, job: Job) -> ColumnMap:
    columns = [c for c in mapping.number_columns if c.kind == "text" and c.index is not None]
    if metrics := [column.metric for column in columns if column.metric]:
        mapping = replace(mapping, has_metrics_tuples=True)
        mapping = mapping.with_inference("measures", listed(metrics), "MetricsTuple's fields")
    elif any(re.match(METRICS_TUPLE, cell) for c in columns for cell in table.sample_of(c)[:20]):
        mapping = replace(mapping, has_metrics_tuples=True)
        mapping = mapping.with_inference("count", "MetricsTuple's count", "the file's content")
    if job.options.decimal or not columns:
        return replace(mapping, decimal=job.options.decimal or ".")
    has_order = not isinstance(table.storage, SparkData)
    rows = [(at if has_order else None, *row) for at, row in enumerate(table.sample)]
    cells = _marked_cells(rows[: 1 + MOST_ROWS // len(columns)], columns)
    if not _shown_mark(cells):
        cells = _marked_cells(rows, columns)
    # Between commas, a number can hold a comma only if it is quoted.
    rest_may_differ = len(rows) == SAMPLE_ROWS and (table.delimiter != "," or table.has_quotes)
    if rest_may_differ and not _shown_mark(cells):
        cells = _marked_cells(_marked_rows(table, columns, job), columns)
    mapping = replace(mapping, decimal=_mark(table, cells, mapping.roles.get("scale")))
    if mapping.decimal == ",":
        mapping = mapping.with_inference("decimal mark", "comma", "the file's numbers")
    thousands, name = (",", "comma") if mapping.decimal == "." else (".", "point")
    if any(thousands in cell.text for cell in cells) and not mapping.has_metrics_tuples:
        mapping = mapping.with_inference("thousands separator", name, "the file's numbers")
    return mapping


def _marked_cells(rows: list[tuple[Any, ...]], columns: list[Column]) -> list[_Cell]:
    """Those with a point or a comma. Each row is its record's number, and then its cells."""
    cells = ((record, c, row[c.index or 0] or "") for record, *row in rows for c in columns)
    return [_Cell(at, c, text.strip()) for at, c, text in cells if "." in text or "," in text]


def _shown_mark(cells: list[_Cell]) -> str | None:
    marks = Counter(filter(None, map(mark_shown_by, {cell.text: 0 for cell in cells})))
    return max(marks, key=marks.__getitem__, default=None)


def _marked_rows(table: Table, columns: list[Column], job: Job) -> list[tuple[Any, ...]]:
    engine, scan = job.numbered_scan(table)
    cells = {column: f"c{column.index}" for column in columns}
    wanted = ", ".join(cells.get(column, "''") for column in table.columns)
    marked = engine.matches(f"concat_ws('', {', '.join(cells.values())})", "[.,]")
    return engine.rows(f"SELECT record, {wanted} FROM ({scan}) WHERE {marked} LIMIT {MOST_ROWS}")


def _mark(table: Table, cells: list[_Cell], scale: Column | None) -> str:
    doubtful = [cell for cell in cells if re.match(EITHER_MARK, cell.text)]
    scales = [cell for cell in doubtful if cell.column == scale]
    mark = _shown_mark(cells)
    if mark is None and table.delimiter in (",", " ", None):
        # Such a file has decimal points, unless a comma says otherwise. In a scale it cannot.
        has_comma = [cell for cell in doubtful if "," in cell.text]
        if not has_comma or any(cell in scales for cell in has_comma):
            mark = "."
        else:
            doubtful = has_comma
    if mark and not _shown_mark([cell for cell in cells if cell.column == scale]):
        # A scale of 1.000 is hardly ever 1, whatever the other columns suggest.
        doubtful = [cell for cell in scales if cell.text.endswith(f"{mark}000")]
    elif mark:
        doubtful = []
    if doubtful:
        cell = doubtful[0]
        fraction, whole = cell.text.replace(",", "."), re.sub("[.,]", "", cell.text)
        used, other = (".", ",") if "." in cell.text else (",", ".")
        raise InputError(
            f"{table.place(cell.record)}: {quoted(cell.text)} in {quoted(cell.column.label)} "
            f"could be {whole} or {fraction.rstrip('0').rstrip('.')}. "
            f"Give --decimal '{other}' for the first, or --decimal '{used}' for the second."
        )
    return mark or "."
