"""Checks that the tables have the columns that the options name, and that a report needs."""

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.options import InputOptions, count_measure, named_columns, subgroup_names
from reporter.ingest.schema import patterns
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import find, is_unnamed, labels_of
from reporter.ingest.schema.measures import has_measure, no_such_measure
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import quoted


def check_named_columns(tables: list[Table], options: InputOptions) -> None:
    """Refuse an option that names a column which none of the tables has."""
    by_label: dict[str, Column] = {}
    for table in tables:
        by_label |= {column.label: column for column in table.all_columns}
    columns = list(by_label.values())
    for option, name in named_columns(options):
        if name in patterns.stated_patterns(tables[0], options).values():
            is_found = bool(patterns.matching(columns, name))
        else:
            is_found = bool(find(columns, name))
        if not is_found:
            raise InputError(
                f"{option} names {quoted(name)}, but {tables[0].origin} has no such column. "
                f"The columns are {labels_of(columns)}."
            )


def check_measures(tables: list[Table], options: InputOptions, *, is_joined: bool) -> None:
    """Refuse a measure that has another use too, and a count that none of the tables has."""
    measures = {header_key(name) for name in options.measure} - {""}
    for option, name in named_columns(options):
        if option != "--column" and header_key(name) in measures:
            raise InputError(f"{quoted(name)} is both a measure and given to {option}. Choose one.")
    count = count_measure(options)
    if not count:
        return
    is_found = any(has_measure(table, count, "count", is_joined=is_joined) for table in tables)
    if not is_found and not all(is_unnamed(table) for table in tables):
        raise no_such_measure(tables, count)


def check_complete(
    table: Table, mapping: ColumnMap, truth_map: ColumnMap, options: InputOptions
) -> None:
    """Refuse a table that has too many keys, or that even with its truth lacks what is needed."""
    origin = table.origin
    limits.check_keys(origin, len(mapping.keys))
    roles = {*mapping.roles, *truth_map.roles}
    if options.scale is None and "scale" not in roles:
        remedy = "--scale N or --column scale=NAME"
        if mapping.shape != "errors":
            remedy += ", or use --scale sum if each record is in exactly one group"
        raise InputError(
            f"{origin} does not give the scale, the number of records in the dataset. Give it with "
            f"{remedy}."
        )
    if options.scale == "sum" and "true_answer" not in roles:
        raise InputError(
            f"{origin} has no true counts for --scale sum to add up. Name them with "
            "--measure COLUMN=count, or give the number of records with --scale N."
        )
    for name in subgroup_names(options):
        if name not in mapping.by and name not in truth_map.by:
            raise InputError(f"{origin} has no column {quoted(name)} for --by. Add it to the file.")
