"""Finds a row again, so that a message can say where it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.raw import cell_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.table import Column, Table

MOST_UNUSED = 50  # columns whose cells are fetched


@dataclass(frozen=True)
class RowLocation:
    """A row of an input that a message is about: where it is, and what it holds."""

    table: Table
    mapping: ColumnMap
    record: int | None  # its index in the table; a Spark frame's rows have none
    fault: str | None  # what is wrong with it, as a message
    unused: Mapping[Column, str | None]  # its cells in the columns without a use

    @property
    def place(self) -> str:
        """The file and the row, as a user would look them up."""
        return self.table.place(self.record)


def find_rows(scan: NormalizedScan, values: Mapping[str, object]) -> list[RowLocation]:
    """The first rows that hold these values: two or more, if there are that many."""
    sources = scan.job.engine.rows(
        f"""SELECT DISTINCT source FROM ({scan.sql()})
        WHERE {scan.job.engine.has_values(values)} ORDER BY source LIMIT 2"""
    )
    rows: list[RowLocation] = []
    for (source,) in sources:
        table = scan.tables[source]
        engine, numbered = scan.job.numbered_scan(table)
        rows += _rows_where(scan, table, engine, numbered, engine.has_values(values))
    return rows


def first_faulty_row(scan: NormalizedScan, table: Table) -> RowLocation | None:
    """The table's first row that fails a check."""
    engine, numbered = scan.job.numbered_scan(table)
    return next(_rows_where(scan, table, engine, numbered, "fault > 0"), None)


def place_of(scan: NormalizedScan, values: Mapping[str, object]) -> str:
    """The place of the first row that holds these values, or else the first input's name."""
    rows = find_rows(scan, values)
    if rows:
        return rows[0].place
    return str(scan.tables[0].origin)


def also_at(first: RowLocation, second: RowLocation) -> str:
    """Words that point to the first row, to end a message that begins with the second's place."""
    if first.place == second.place:
        return ""
    if first.table is second.table and first.record is not None:
        return f" (also {first.table.row_name(first.record)})"
    return f" (also {first.place})"


def _rows_where(
    scan: NormalizedScan, table: Table, engine: Engine, numbered: str, condition: str
) -> Iterator[RowLocation]:
    """The first two rows that meet the condition, under each mapping that the table has."""
    mappings = [group.mapping for group in scan.groups if table in group.tables]
    for mapping in mappings:
        group = ScanGroup(mapping, (table,))
        unused = mapping.unassigned[:MOST_UNUSED]
        cells = [check.cell for check in scan.checks(engine, group)]
        cells += [cell_of(engine, group, column) for column in unused]
        quotes = [f"CAST({cell} AS STRING) AS quote{index}" for index, cell in enumerate(cells)]
        names = ", ".join(f"quote{index}" for index in range(len(cells)))
        slot_column = "slot" if mapping.stack else "0 AS slot"
        rows = scan.group_sql(engine, group, numbered, "record", slot_column, *quotes)
        query = f"SELECT record, slot, fault, {names} FROM ({rows}) WHERE {condition} LIMIT 2"

        for record, slot, fault, *texts in engine.rows(query):
            checks = scan.checks(engine, replace(group, mapping=mapping.at_slot(slot)))
            message = None
            if fault:
                message = checks[fault - 1].explain((texts[fault - 1] or "").strip())
            unused_cells = dict(zip(unused, texts[len(checks) :], strict=True))
            yield RowLocation(table, mapping, record, message, unused_cells)
