"""Finds the unused columns that may hold a parameter of the runs."""

from dataclasses import replace

from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import SETTING_FIELDS, is_outcome

MOST_PARAMETERS = 50


def with_parameters(table: Table, mapping: ColumnMap) -> ColumnMap:
    unused = [c for c in mapping.unassigned if c not in mapping.labels and not is_outcome(c.name)]
    unused = unused[:MOST_PARAMETERS]
    if mapping.has_answers:
        has_trials = "trial" in mapping.roles
        unused = [c for c in unused if has_trials and _is_fixed_in_a_trial(table, mapping, c)]
    return replace(mapping, parameters=tuple(unused))


def _is_fixed_in_a_trial(table: Table, mapping: ColumnMap, column: Column) -> bool:
    """By the first rows, which spares a second scan for a column that describes the queries."""
    if column.index is None:
        return True
    roles = [c for role, c in mapping.roles.items() if role in (*SETTING_FIELDS, "trial")]
    places = [c.index for c in (*roles, *mapping.by.values()) if c.index is not None]
    seen = {(tuple(row[at] for at in places), row[column.index]) for row in table.sample}
    return len(seen) == len(dict(seen))
