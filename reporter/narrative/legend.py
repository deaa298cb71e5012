"""What an annotated file says of each value, and its legend, from the disclosure alone."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.analysis.matching import may_be_same
from reporter.narrative.lookup import SentenceCase, table_notes
from reporter.record.disclosure import Disclosure, PublicTable

UNTESTED = "untested"  # the use of a value whose size the report knows nothing about


@dataclass(frozen=True)
class Legend:
    """The facts for the text that explains the margin and use columns which `annotate` adds."""

    coverage: float
    has_counts: bool
    goes_by_group: bool  # some values are rated by the count of their group
    has_weak_subgroups: bool
    # From this size up, margins combine as the root of their squares. None if they never do.
    independent_from: float | None
    has_missing: bool  # groups were left out of the table
    cautions: tuple[SentenceCase, ...]  # a fault or a failed check


def size_edges(tables: Sequence[PublicTable]) -> list[float]:
    """The sizes at which a margin or a use may change, rising. Zero lies between two of them."""
    edges = {0.0, sys.float_info.min}
    for table in tables:
        for row in table.rows:
            edges.update((row.low or 0.0, row.high))
    return sorted(edges)


def margin_and_use(
    table: PublicTable, size: float, keys: Mapping[str, str]
) -> tuple[float | None, str]:
    """What the brief says of a value of this size. `keys` are those of its row."""
    row = table.row_of(size)
    if row is None:
        return None, UNTESTED
    if size == 0 and table.kind == "count":
        return None, "unreliable"  # the brief gives a zero no margin: the truth may be higher
    if any(key not in keys for key, _ in table.weak_subgroups):
        return None, UNTESTED
    if row.use is None:
        return None, "too_few"
    if any(may_be_same(value, keys[key]) for key, value in table.weak_subgroups):
        # The brief says that these can be further off, and not by how much.
        return None, "unreliable"
    return row.margin, row.use


def legend_of(release: Disclosure, tables: Sequence[PublicTable]) -> Legend:
    """The legend of a file that holds values of these tables of a release."""
    independent_from = None
    if tables and all(table.has_independent_noise for table in tables):
        independent_from = max(table.clear_from for table in tables)
    cautions = [case for table in tables for case in table_notes(table)]
    return Legend(
        coverage=release.coverage,
        has_counts=any(table.kind == "count" for table in tables),
        goes_by_group=any(table.goes_by_group for table in tables),
        has_weak_subgroups=any(table.weak_subgroups for table in tables),
        independent_from=independent_from,
        has_missing=any(table.leaves_out_groups for table in tables),
        cautions=tuple(dict.fromkeys(cautions)),
    )
