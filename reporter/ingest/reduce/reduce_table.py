"""Reduces the inputs of one table of a release to tallies, whatever their rows hold."""

from reporter.ingest.job import Job
from reporter.ingest.reduce.answers import reduce_answers
from reporter.ingest.reduce.derived.derive import has_derivations, no_counts_error
from reporter.ingest.reduce.error_tables import reduce_errors
from reporter.ingest.reduce.results import ReducedTable
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin


def reduce_table(
    groups: list[ScanGroup],
    truth_groups: list[ScanGroup],
    table_name: str | None,
    maps: dict[str, Origin],
    job: Job,
) -> ReducedTable:
    """Checks and sums a table's inputs, joined to `truth_groups` if there are any.

    `maps` has the map of each total that has one, by the total's name.
    """
    with_answers = [group for group in groups if group.mapping.has_answers]
    with_errors = [group for group in groups if not group.mapping.has_answers]
    if with_errors and has_derivations(job.asked, table_name):
        raise no_counts_error(table_name)

    reductions = []
    if with_answers:
        reductions.append(reduce_answers(with_answers, truth_groups, table_name, maps, job))
    if with_errors:
        reductions.append(reduce_errors(with_errors, table_name, job))
    return ReducedTable(table_name, groups, truth_groups, reductions, job)
