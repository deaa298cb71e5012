"""Makes the totals and shares that were asked for, each from the table that it names."""

from collections.abc import Mapping
from itertools import chain

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.reduce.derived.inner_cells import without_margins
from reporter.ingest.reduce.derived.maps import with_map
from reporter.ingest.reduce.derived.shares import share_of
from reporter.ingest.reduce.derived.totals import total_of
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.table import Origin, Table
from reporter.ingest.wording import quoted
from reporter.tallies.request import Derivation, TallyRequest
from reporter.tallies.tables import Quantity


def derive(
    job: Job, counts: AnswerRelation, maps: Mapping[str, Origin], margins: Mapping[str, str]
) -> tuple[list[AnswerRelation], dict[Table, int]]:
    """The totals and shares that come from these counts, and the row count of each map read.

    `maps` has the map of each total that has one, by the total's name. `margins` has the
    label of the margins in each key that has some.
    """
    totals: list[AnswerRelation] = []
    map_rows = {}
    for total in job.asked.totals:
        # A total may add up an earlier one.
        for source in _sources_of(total, [counts, *totals]):
            source = without_margins(job, source, total, margins)
            if total.name in maps:
                source, map_table, row_count = with_map(job, source, total, maps[total.name])
                map_rows[map_table] = row_count
            totals.append(total_of(job, source, total))

    shares = []
    for share in job.asked.shares:
        for source in _sources_of(share, [counts, *totals]):
            shares.append(share_of(job, without_margins(job, source, share, margins), share))
    return [*totals, *shares], map_rows


def is_made_from(derivation: Derivation, quantity: Quantity) -> bool:
    """Whether a total, share or ranking is of this quantity's table."""
    if derivation.table:
        return derivation.table == quantity.table
    return not quantity.derived


def has_derivations(request: TallyRequest, table_name: str | None) -> bool:
    """Whether any total, share or ranking is made from this published table."""
    derivations = chain.from_iterable(request.derivations.values())
    return any(is_made_from(derivation, Quantity(table=table_name)) for derivation in derivations)


def no_counts_error(table_name: str | None) -> InputError:
    """The error for a table from which something is to be derived, and which has no counts."""
    table = f"table {quoted(table_name)}" if table_name else "the input"
    return InputError(
        "Totals, shares and rankings need the published and the true count of each group, which "
        f"{table} does not give. Leave them out, or name the counts with --measure COLUMN=count."
    )


def _sources_of(derivation: Derivation, tables: list[AnswerRelation]) -> list[AnswerRelation]:
    return [table for table in tables if is_made_from(derivation, table.quantity)]
