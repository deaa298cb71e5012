"""Gives a release's columns their roles from a public guide, which records no layout."""

from collections.abc import Sequence

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure
from reporter.ingest.schema import constants
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import labels_of, stored_columns
from reporter.ingest.schema.roles import assign_roles
from reporter.ingest.table import NUMBER_KINDS, Column, Table
from reporter.ingest.vocabulary.roles import COUNT_NAMES, header_key


def map_by_names(tables: Sequence[Table], options: InputOptions) -> list[MappedTable]:
    """Map the files by the guide's names for measures and subgroups, and by usual names."""
    mapped = []
    for table in constants.with_partitions(list(tables), options):
        mapping = assign_roles(table, options, is_joined=True)
        if mapping.wide:
            raise InputError(
                f"{table.origin} has a column for each budget, but a guide is of one release. "
                "Give its report.json."
            )
        needs_count = count_measure(options) or not options.measure
        if needs_count and "noisy_answer" not in mapping.roles:
            mapping = mapping.with_role("noisy_answer", _count_column(table, mapping))
        mapped.append((table, mapping))
    return mapped


def _count_column(table: Table, mapping: ColumnMap) -> Column:
    """The column with a usual name for a count, or else the only one that holds numbers."""
    free = stored_columns(mapping.unassigned)
    found = [column for column in free if header_key(column.name) in COUNT_NAMES]
    found = found or [column for column in free if _holds_numbers(table, column)]
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(f'{table.origin} has no column of counts. Name that column "count".')
    raise InputError(
        f"{table.origin}: a guide does not say which of {labels_of(found)} holds the counts. "
        'Name that column "count", or --ignore the others.'
    )


def _holds_numbers(table: Table, column: Column) -> bool:
    if column.kind in NUMBER_KINDS:
        return True
    return any(not cell.strip("0123456789+-−., ") for cell in table.sample_of(column))
