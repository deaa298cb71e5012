"""Finds the unused columns that may hold a parameter of the runs."""

from dataclasses import replace

from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import RUN_ROLES, is_outcome

MOST_PARAMETERS = 50


def with_parameters(table: Table, mapping: ColumnMap) -> ColumnMap:
    """List in the map the unused columns that a later check watches for mixed settings."""
    unused = [c for c in mapping.unassigned if c not in mapping.labels and not is_outcome(c.name)]
    unused = unused[:MOST_PARAMETERS]
    if not mapping.has_answers:
        parameters = unused
    elif "trial" in mapping.roles:
        parameters = [column for column in unused if _is_fixed_in_a_trial(table, mapping, column)]
    else:
        parameters = []
    return replace(mapping, parameters=tuple(parameters))


def _is_fixed_in_a_trial(table: Table, mapping: ColumnMap, column: Column) -> bool:
    """Judged by the first rows, which spares a second scan for a column that describes queries."""
    if column.index is None:
        return True
    telling = [c for role, c in mapping.roles.items() if role in RUN_ROLES]
    indexes = [c.index for c in (*telling, *mapping.by.values()) if c.index is not None]
    first_values: dict[tuple[str, ...], str] = {}
    for row in table.sample:
        trial = tuple(row[index] for index in indexes)
        if first_values.setdefault(trial, row[column.index]) != row[column.index]:
            return False
    return True
