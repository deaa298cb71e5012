"""Counts the rows of each input, and refuses an input with a faulty row or with none."""

from reporter.errors import InputError
from reporter.ingest.engines.engine import MalformedTextError
from reporter.ingest.reduce.rows.locate import first_faulty_row
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.table import Table


def count_rows(scan: NormalizedScan, grouped: str) -> dict[Table, int]:
    """The number of rows of each table, provided that all of them pass their checks.

    `grouped` is a table in the engine with `source`, `fault` and the number of `answers`.
    """
    rows = scan.job.engine.rows(
        f"""SELECT source, max(fault), sum(answers) FROM {grouped}
        WHERE source >= 0 GROUP BY source"""
    )
    totals = {source: (fault, int(answers)) for source, fault, answers in rows}
    counts = {}
    for source, (table, mapping) in enumerate(scan.mappings.items()):
        fault, answers = totals.get(source, (0, 0))
        if fault:
            raise _faulty_row_error(scan, table)
        count = answers // mapping.answers_per_row
        if table.known_rows not in (None, count):
            raise MalformedTextError(table.origin)
        # Spark writes empty parts, and a release is empty when every group was dropped.
        may_be_empty = table.origin.in_folder or mapping.shape == "release"
        if not totals or (count == 0 and not may_be_empty):
            raise InputError(f"{table.origin} has no rows. Check the step that wrote it.")
        counts[table] = count
    return counts


def _faulty_row_error(scan: NormalizedScan, table: Table) -> InputError:
    row = first_faulty_row(scan, table)
    if row is None:
        return InputError(f"{table.origin} changed while it was being read.")
    return InputError(f"{row.place}: {row.fault}")
