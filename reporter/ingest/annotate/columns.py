"""Gives a release's columns the roles that a report recorded for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure, stated_roles, subgroup_names
from reporter.ingest.schema import constants, patterns, places
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import find, is_nameless, labels_of, value_columns
from reporter.ingest.schema.positions import is_array
from reporter.ingest.schema.roles import assign_roles
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.roles import ANSWERS, SETTING_FIELDS, header_key
from reporter.ingest.wording import argument, quoted
from reporter.tallies.reading import Layout

_KEYS = ("key", "query")
_TELLING = (*SETTING_FIELDS, "trial")
_TUPLES = "printed tuples, split over "


@dataclass(frozen=True)
class Described:
    """A published table, as a report describes it."""

    name: str | None
    options: InputOptions  # with its own measures only
    layouts: tuple[Layout, ...]
    by_count: bool  # its sums and means are sized by their group's count


def map_as_recorded(tables: Sequence[Table], described: Described) -> list[MappedTable]:
    faults = []
    for layout in described.layouts:
        try:
            return _map(tables, described.options, layout)
        except InputError as fault:
            faults.append(fault)
    raise faults[0]


def _map(tables: Sequence[Table], recorded: InputOptions, layout: Layout) -> list[MappedTable]:
    named = [_with_recorded_names(table, layout) for table in tables]
    keys = tuple(use.name for use in layout.columns if use.role in _KEYS)
    found = constants.with_partitions(named, recorded.model_copy(update={"key": keys}))
    found = [patterns.with_variable(table, recorded, is_joined=True) for table in found]
    mapped = []
    for table in places.with_place_columns(found, recorded, is_truth=False):
        mapping = assign_roles(table, _restated(table, recorded, layout), is_joined=True)
        _refuse_other_columns(table, mapping, layout)
        # --epsilon overruled the name of the file that was evaluated, but not that of another.
        flags = recorded if table.origin.name in layout.sources else InputOptions()
        mapping = _with_subgroups_in_tuples(table, mapping, recorded, layout)
        mapped.append(constants.with_file_name(table, mapping, flags))
    return places.with_place_values(mapped)


def _is_of_arrays(layout: Layout) -> bool:
    return any(one.subject == "matching" for one in layout.inferences)


def _with_recorded_names(table: Table, layout: Layout) -> Table:
    """For a table without a header, which was matched to its truth by position or by fit."""
    own = value_columns(table)
    if _is_of_arrays(layout):
        is_doubtful = table.delimiter and not table.has_header and table.sample[:1] == [["0"]]
        if len(own) > 1 or is_doubtful or not is_array(table):
            raise InputError(
                f"{table.origin}: the report is of counts without keys. Save them in one column, "
                'under the header "count".'
            )
        names = [own[0].name or "count"]
    elif is_nameless(table) and any(one.subject == "column names" for one in layout.inferences):
        names = [use.name for use in layout.columns if use.role != "row_number"]
    else:
        return table
    given = dict(zip(own, names, strict=False))
    return replace(
        table, columns=tuple(replace(c, name=given.get(c, c.name)) for c in table.columns)
    )


def _restated(table: Table, recorded: InputOptions, layout: Layout) -> InputOptions:
    """Options that say outright what the truth once helped to infer."""
    if _is_of_arrays(layout):
        return InputOptions(column={"noisy_answer": value_columns(table)[0].label})
    stated = {use.role: use.name for use in layout.columns if use.role in _TELLING}
    for use in layout.columns:
        is_wide = BUDGET.search(use.name) and "noisy_answer" not in stated_roles(recorded)
        if use.role == "noisy_answer" and not is_wide:
            stated[use.role] = use.name
    needed = (u.name for u in layout.columns if u.role in _KEYS or u.role.startswith("noisy_"))
    paired = patterns.stated_patterns(table, recorded)
    for name in needed:
        if name not in paired.values() and not find(table.all_columns, name):
            raise InputError(
                f"{table.origin} has no column {quoted(name)}, as the release in the report had. "
                f"Its columns are {labels_of(table.all_columns)}. Rename one, or give the report "
                "of this release."
            )
    subgroups = set(map(header_key, subgroup_names(recorded)))
    idle = [
        use.name
        for use in layout.columns
        if not (use.role in _TELLING or use.role.startswith("noisy_"))
        and header_key(use.name) not in subgroups
        and use.name != patterns.VARIABLE.name
    ]
    return InputOptions(
        column=stated,
        by=tuple(subgroup_names(recorded)),
        ignore=(*recorded.ignore, *idle, *_true_twins(table, paired)),
        measure={_column_of(n, recorded, layout): kind for n, kind in recorded.measure.items()},
    )


def _true_twins(table: Table, paired: Mapping[str, str]) -> list[str]:
    """The columns of true answers that stand beside those that a pattern names."""
    if paired.keys() != set(ANSWERS):
        return []
    true, noisy = (patterns.matching(table.all_columns, paired[role]) for role in ANSWERS)
    return [column.label for variable, column in true.items() if variable in noisy]


def _column_of(measure: str, recorded: InputOptions, layout: Layout) -> str:
    """Beside its true values, a measure's column has a mark, as in noisy_cost."""
    kind = "answer" if measure == count_measure(recorded) else recorded.measure[measure]
    own = [use.name for use in layout.columns if use.role == f"noisy_{kind}"]
    alike = [name for name in own if header_key(measure) in header_key(name)]
    return min(alike or own, key=len, default=measure)


def _refuse_other_columns(table: Table, mapping: ColumnMap, layout: Layout) -> None:
    """One more key would make it another table, with other errors."""
    known = {header_key(use.name) for use in layout.columns}
    paired = {column for each in mapping.paired.values() for column in each.values()}
    answers = [c for r, c in mapping.roles.items() if r not in _TELLING and r != "noisy_answer"]
    others = [
        column
        for column in (*mapping.unassigned, *answers, *mapping.wide)
        if column.index is not None and header_key(column.label) not in known
        if column not in paired and not column.metric
    ]
    if others:
        raise InputError(
            f"{table.origin} has columns that the release in the report had not: "
            f"{labels_of(others)}. Give the report of this release or, for a column that does not "
            f"divide the counts further, --ignore {argument(others[0].label)}."
        )


def _with_subgroups_in_tuples(
    table: Table, mapping: ColumnMap, recorded: InputOptions, layout: Layout
) -> ColumnMap:
    for one in layout.inferences:
        if one.origin.startswith(_TUPLES) and (column := find(table.columns, one.value)):
            items = list(map(header_key, one.origin.removeprefix(_TUPLES).split(", ")))
            split = {
                name: replace(column, element=(items.index(header_key(name)), len(items)))
                for name in subgroup_names(recorded)
                if header_key(name) in items
            }
            mapping = replace(mapping, by={**split, **mapping.by})
    return mapping
