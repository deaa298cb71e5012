"""Decides whether a table's numbers have a decimal point or a decimal comma."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.job import Job, place_of
from reporter.ingest.numerals import EITHER_MARK, METRICS_TUPLE, mark_shown_by
from reporter.ingest.planning.plan import Plan
from reporter.ingest.reading import Inference
from reporter.ingest.table import SAMPLE_ROWS, Column, CsvFile, SparkData, Table
from reporter.ingest.wording import quoted

MOST_ROWS_CONSULTED = 20_000
PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class _Cell:
    record: int | None
    column: Column
    text: str


def settle_numbers(table: Table, plan: Plan, job: Job) -> None:
    columns = [c for c in plan.number_columns() if c.kind == "text" and c.index is not None]
    plan.has_metrics_tuples = any(
        re.match(METRICS_TUPLE, cell) for column in columns for cell in table.sample_of(column)[:20]
    )
    if plan.has_metrics_tuples:
        plan.inferences.append(Inference("count", "MetricsTuple's count", "the file's content"))
    if job.options.decimal or not columns:
        plan.decimal = job.options.decimal or "."
        return
    has_order = not isinstance(table.storage, SparkData)
    rows = [(at if has_order else None, row) for at, row in enumerate(table.sample)]
    cells = list(_marked_cells(rows, columns))
    if not _shown_mark(cells) and _rest_may_differ(table):
        cells = list(_marked_cells(_marked_rows(table, columns, job), columns))
    plan.decimal = _mark(table, cells, plan.roles.get("scale"))
    if plan.decimal == ",":
        plan.inferences.append(Inference("decimal mark", "comma", "the file's numbers"))
    thousands = "," if plan.decimal == "." else "."
    if any(thousands in cell.text for cell in cells) and not plan.has_metrics_tuples:
        name = "comma" if thousands == "," else "point"
        plan.inferences.append(Inference("thousands separator", name, "the file's numbers"))


def declare_plain_numbers(table: Table, plan: Plan, job: Job) -> None:
    """Lets DuckDB parse numbers as it reads a long file, which is quicker than from text."""
    storage = table.storage
    is_as_it_lies = isinstance(storage, CsvFile) and not storage.staged and job.engine is job.local
    has_answers = plan.shape not in ("errors", "dpbench")  # whose digits are looked at
    if not (is_as_it_lies and has_answers and job.trust == "plain numbers" and plan.decimal == "."):
        return
    typed = {
        column: replace(column, kind="float")
        for column in plan.number_columns()
        if column.index is not None
        and len(table.sample) == SAMPLE_ROWS
        and all(map(PLAIN_NUMBER.fullmatch, table.sample_of(column)))
        and column not in [*plan.keys.values(), *plan.by.values()]
    }
    table.columns = tuple(typed.get(column, column) for column in table.columns)
    plan.roles = {role: typed.get(column, column) for role, column in plan.roles.items()}
    plan.wide = [typed.get(column, column) for column in plan.wide]


def _marked_cells(
    rows: list[tuple[int | None, list[str]]], columns: list[Column]
) -> Iterator[_Cell]:
    for record, row in rows:
        for column in columns:
            text = row[column.index or 0]
            if "." in text or "," in text:
                yield _Cell(record, column, text)


def _shown_mark(cells: list[_Cell]) -> str | None:
    marks = Counter(filter(None, map(mark_shown_by, {cell.text: 0 for cell in cells})))
    return max(marks, key=marks.__getitem__, default=None)


def _rest_may_differ(table: Table) -> bool:
    # Between commas, a number can hold a comma only if it is quoted.
    return len(table.sample) == SAMPLE_ROWS and (table.delimiter != "," or table.has_quotes)


def _marked_rows(
    table: Table, columns: list[Column], job: Job
) -> list[tuple[int | None, list[str]]]:
    engine, scan = job.numbered_scan(table)
    wanted = [f"c{c.index}" if c in columns else "''" for c in table.columns]
    marked = " OR ".join(f"c{c.index} LIKE '%{mark}%'" for c in columns for mark in ".,")
    rows = engine.rows(
        f"""SELECT record, {", ".join(wanted)} FROM ({scan})
        WHERE {marked} LIMIT {MOST_ROWS_CONSULTED}"""
    )
    return [(row[0], [(cell or "").strip() for cell in row[1:]]) for row in rows]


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
            f"{place_of(table, cell.record)}: {quoted(cell.text)} in {quoted(cell.column.label)} "
            f"could be {whole} or {fraction.rstrip('0').rstrip('.')}. "
            f"Give --decimal '{other}' for the first, or --decimal '{used}' for the second."
        )
    return mark or "."
