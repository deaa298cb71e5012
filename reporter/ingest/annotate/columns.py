"""Gives a release's columns the roles that a report recorded for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.annotate.guided_columns import map_by_names
from reporter.ingest.options import InputOptions, count_measure, stated_roles, subgroup_names
from reporter.ingest.schema import constants, patterns, places
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import (
    find,
    is_nameless,
    labels_of,
    stored_columns,
    value_columns,
    with_column_names,
)
from reporter.ingest.schema.headers import may_have_zero_header
from reporter.ingest.schema.positions import is_array
from reporter.ingest.schema.roles import assign_roles
from reporter.ingest.schema.tuples import SPLIT_OVER
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.roles import ANSWERS, RUN_ROLES, header_key
from reporter.ingest.wording import argument, quoted
from reporter.tallies.reading import Layout

_KEY_ROLES = ("key", "query")


@dataclass(frozen=True)
class Described:
    """A published table as a report describes it, which is all that is needed to read it again."""

    name: str | None  # None for a report's lone table
    options: InputOptions  # those that it was read with, and of the measures only this table's
    layouts: tuple[Layout, ...]  # one for each kind of file that it was read from; none in a guide
    by_count: bool  # its sums and means are sized by their group's count
    excepted_keys: tuple[str, ...] = ()  # those of which some value is a weak subgroup
    recorded_decimal: str | None = None  # the report's --decimal; `options` has this file's


def map_as_recorded(tables: Sequence[Table], described: Described) -> list[MappedTable]:
    """Map the files by the first recorded layout that fits, or raise why the first does not."""
    if not described.layouts:
        return map_by_names(tables, described.options)
    faults = []
    for layout in described.layouts:
        try:
            return _map_by_layout(tables, described.options, layout)
        except InputError as fault:
            faults.append(fault)
    raise faults[0]


def _map_by_layout(
    tables: Sequence[Table], recorded: InputOptions, layout: Layout
) -> list[MappedTable]:
    if any(use.role == "noise" for use in layout.columns):
        raise InputError(
            "The report was made from true answers and their noise, and so names no published "
            "column. Build it again from the release itself, with its truth."
        )
    keys = tuple(use.name for use in layout.columns if use.role in _KEY_ROLES)
    tables = [_with_recorded_names(table, layout) for table in tables]
    tables = constants.with_partitions(tables, recorded.model_copy(update={"key": keys}))
    tables = [patterns.with_variable(table, recorded, is_joined=True) for table in tables]
    tables = places.with_place_columns(tables, recorded, is_truth=False)
    mapped = []
    for table in tables:
        mapping = assign_roles(table, _explicit_options(table, recorded, layout), is_joined=True)
        _refuse_other_columns(table, mapping, layout)
        mapping = _with_subgroups_in_tuples(table, mapping, recorded, layout)
        # --epsilon overruled the name of the file that was evaluated, but not that of another.
        flags = recorded if table.origin.name in layout.sources else InputOptions()
        mapped.append(constants.with_file_name(table, mapping, flags))
    return places.with_place_values(mapped)


def _was_inferred(layout: Layout, subject: str) -> bool:
    return any(inference.subject == subject for inference in layout.inferences)


def _is_of_arrays(layout: Layout) -> bool:
    return _was_inferred(layout, "matching")


def _with_recorded_names(table: Table, layout: Layout) -> Table:
    """Name the columns of a table without a header, as its truth did when it was evaluated."""
    if _is_of_arrays(layout):
        columns = value_columns(table)
        if len(columns) > 1 or may_have_zero_header(table) or not is_array(table):
            raise InputError(
                f"{table.origin}: the report is of counts without keys. Save them in one column, "
                'under the header "count".'
            )
        return with_column_names(table, [columns[0].name or "count"])
    if is_nameless(table) and _was_inferred(layout, "column names"):
        names = [use.name for use in layout.columns if use.role != "row_number"]
        return with_column_names(table, names)
    return table


def _explicit_options(table: Table, recorded: InputOptions, layout: Layout) -> InputOptions:
    """Options that say outright what the truth once helped to infer."""
    if _is_of_arrays(layout):
        return InputOptions(column={"noisy_answer": value_columns(table)[0].label})
    stated_patterns = patterns.stated_patterns(table, recorded)
    _refuse_missing_columns(table, layout, stated_patterns)
    measures = {}
    for name, kind in recorded.measure.items():
        measures[_column_of(name, recorded, layout)] = kind
    unneeded = [*_unneeded_names(recorded, layout), *_true_partners(table, stated_patterns)]
    return InputOptions(
        column=_recorded_roles(recorded, layout),
        by=tuple(subgroup_names(recorded)),
        ignore=(*recorded.ignore, *unneeded),
        measure=measures,
    )


def _recorded_roles(recorded: InputOptions, layout: Layout) -> dict[str, str]:
    """The names of the columns that tell the run, and that of the count, by role."""
    names = {use.role: use.name for use in layout.columns if use.role in RUN_ROLES}
    for use in layout.columns:
        # The counts of a wide table are found again by the budgets in their names.
        is_wide = BUDGET.search(use.name) and "noisy_answer" not in stated_roles(recorded)
        if use.role == "noisy_answer" and not is_wide:
            names[use.role] = use.name
    return names


def _refuse_missing_columns(
    table: Table, layout: Layout, stated_patterns: Mapping[str, str]
) -> None:
    for use in layout.columns:
        is_needed = use.role in _KEY_ROLES or use.role.startswith("noisy_")
        is_pattern = use.name in stated_patterns.values()
        if is_needed and not is_pattern and not find(table.all_columns, use.name):
            raise InputError(
                f"{table.origin} has no column {quoted(use.name)}, as the release in the report "
                f"had. Its columns are {labels_of(table.all_columns)}. Rename one, or give the "
                "report of this release."
            )


def _unneeded_names(recorded: InputOptions, layout: Layout) -> list[str]:
    """The recorded columns on which no note depends, such as keys and true answers."""
    subgroups = {header_key(name) for name in subgroup_names(recorded)}
    names = []
    for use in layout.columns:
        if use.role in RUN_ROLES or use.role.startswith("noisy_"):
            continue
        if header_key(use.name) not in subgroups and use.name != patterns.VARIABLE.name:
            names.append(use.name)
    return names


def _true_partners(table: Table, stated_patterns: Mapping[str, str]) -> list[str]:
    """The columns of true answers that stand beside those that a pattern names."""
    if stated_patterns.keys() != set(ANSWERS):
        return []
    true = patterns.matching(table.all_columns, stated_patterns["true_answer"])
    noisy = patterns.matching(table.all_columns, stated_patterns["noisy_answer"])
    return [column.label for variable, column in true.items() if variable in noisy]


def _column_of(measure: str, recorded: InputOptions, layout: Layout) -> str:
    """The name of a measure's published column. Beside true values it had a mark: noisy_cost."""
    if measure == count_measure(recorded):
        role = "noisy_answer"
    else:
        role = f"noisy_{recorded.measure[measure]}"
    names = [use.name for use in layout.columns if use.role == role]
    alike = [name for name in names if header_key(measure) in header_key(name)]
    return min(alike or names, key=len, default=measure)


def _refuse_other_columns(table: Table, mapping: ColumnMap, layout: Layout) -> None:
    """One more key would make it another table, with other errors."""
    known = {header_key(use.name) for use in layout.columns}
    paired: set[Column] = set()
    for by_variable in mapping.paired.values():
        paired.update(by_variable.values())
    expected_roles = (*RUN_ROLES, "noisy_answer")
    with_other_role = [c for role, c in mapping.roles.items() if role not in expected_roles]
    others = []
    for column in stored_columns([*mapping.unassigned, *with_other_role, *mapping.wide]):
        if not (header_key(column.label) in known or column in paired or column.metric):
            others.append(column)
    if others:
        raise InputError(
            f"{table.origin} has columns that the release in the report had not: "
            f"{labels_of(others)}. Give the report of this release or, for a column that does not "
            f"divide the counts further, --ignore {argument(others[0].label)}."
        )


def _with_subgroups_in_tuples(
    table: Table, mapping: ColumnMap, recorded: InputOptions, layout: Layout
) -> ColumnMap:
    """Find the subgroups that are items of a key printed as ('EU', '0-17')."""
    subgroups = _items_in_tuples(table, subgroup_names(recorded), layout)
    return replace(mapping, by={**subgroups, **mapping.by})


def key_columns(table: Table, described: Described) -> dict[str, Column]:
    """Find the columns of the `excepted_keys`, as far as the table has them."""
    columns: dict[str, Column] = {}
    for layout in described.layouts:
        columns |= _items_in_tuples(table, described.excepted_keys, layout)
    for name in described.excepted_keys:
        column = find(table.all_columns, name)
        if column:
            columns[name] = column
    return columns


def _items_in_tuples(table: Table, names: Sequence[str], layout: Layout) -> dict[str, Column]:
    found = {}
    for inference in layout.inferences:
        if not inference.origin.startswith(SPLIT_OVER):
            continue
        column = find(table.columns, inference.value)
        if column is None:
            continue
        items = [header_key(name) for name in inference.origin.removeprefix(SPLIT_OVER).split(", ")]
        for name in names:
            if header_key(name) in items:
                position = items.index(header_key(name))
                found[name] = replace(column, element=(position, len(items)))
    return found
