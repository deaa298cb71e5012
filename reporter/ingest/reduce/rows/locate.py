"""Finds a row again for a message, and refuses a table with a faulty row or with none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.engines.engine import MalformedTextError
from reporter.ingest.reduce.rows.scan import NormalizedScan, cell_of
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.table import Column, Table

MOST_UNUSED = 50


@dataclass(frozen=True)
class RowLocation:
    table: Table
    mapping: ColumnMap
    record: int | None
    fault: str | None
    unused: Mapping[Column, str | None]  # its cells in the columns without a use

    @property
    def place(self) -> str:
        return self.table.place(self.record)


def find_rows(scan: NormalizedScan, values: Mapping[str, object]) -> list[RowLocation]:
    """The first rows that hold these values: two or more, if there are that many."""
    sources = scan.job.engine.rows(
        f"""SELECT DISTINCT source FROM ({scan.sql()})
        WHERE {scan.job.engine.has_values(values)} ORDER BY source LIMIT 2"""
    )
    return [row for (source,) in sources for row in _find_in(scan, scan.tables[source], values)]


def place_of(scan: NormalizedScan, values: Mapping[str, object]) -> str:
    return next((row.place for row in find_rows(scan, values)), str(scan.tables[0].origin))


def also_at(first: RowLocation, second: RowLocation) -> str:
    if first.place == second.place:
        return ""
    if first.table is second.table and first.record is not None:
        return f" (also {first.table.row_name(first.record)})"
    return f" (also {first.place})"


def _find_in(
    scan: NormalizedScan, table: Table, values: Mapping[str, object] | None
) -> Iterator[RowLocation]:
    """Without `values`, the faulty rows."""
    engine, numbered = scan.job.numbered_scan(table)
    wanted = "fault > 0" if values is None else engine.has_values(values)
    for group in (ScanGroup(g.mapping, (table,)) for g in scan.groups if table in g.tables):
        mapping, unused = group.mapping, group.mapping.unassigned[:MOST_UNUSED]
        cells = [check.cell for check in scan.checks(engine, group)]
        cells += [cell_of(engine, group, column) for column in unused]
        quotes = [f"CAST({cell} AS STRING) AS quote{at}" for at, cell in enumerate(cells)]
        names = ", ".join(f"quote{at}" for at in range(len(cells)))
        slots = "slot" if mapping.stack else "0 AS slot"
        rows = scan.select(engine, group, numbered, "record", slots, *quotes)
        query = f"SELECT record, slot, fault, {names} FROM ({rows}) WHERE {wanted} LIMIT 2"
        for record, slot, fault, *texts in engine.rows(query):
            checks = scan.checks(engine, replace(group, mapping=mapping.at_slot(slot)))
            text = checks[fault - 1].explain((texts[fault - 1] or "").strip()) if fault else None
            rest = dict(zip(unused, texts[len(checks) :], strict=True))
            yield RowLocation(table, mapping, record, text, rest)


def count_rows(scan: NormalizedScan, grouped: str) -> dict[Table, int]:
    """Each table's rows, all sound. `grouped` has `source`, `fault` and `answers`."""
    found = scan.job.engine.rows(
        f"""SELECT source, max(fault), sum(answers) FROM {grouped}
        WHERE source >= 0 GROUP BY source"""
    )
    totals = {source: (fault, int(answers)) for source, fault, answers in found}
    counts = {}
    for source, (table, mapping) in enumerate(scan.mappings.items()):
        fault, answers = totals.get(source, (0, 0))
        if fault and (row := next(_find_in(scan, table, None), None)):
            raise InputError(f"{row.place}: {row.fault}")
        if fault:
            raise InputError(f"{table.origin} changed while it was being read.")
        count = counts[table] = answers // mapping.answers_per_row
        if table.known_rows not in (None, count):
            raise MalformedTextError(table.origin)
        # A release can be empty when every group was dropped, and Spark writes empty parts.
        if not totals or not (count or table.origin.in_folder or mapping.shape == "release"):
            raise InputError(f"{table.origin} has no rows. Check the step that wrote it.")
    return counts
