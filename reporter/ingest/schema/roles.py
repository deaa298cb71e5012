"""Gives columns their roles, first from the options and then from their names."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, subgroup_names
from reporter.ingest.schema.column_map import ColumnMap, answer_role, opposite_role
from reporter.ingest.schema.columns import (
    find,
    is_nameless,
    labels_of,
    refuse_twins,
    row_numbers,
    stored_columns,
    value_columns,
)
from reporter.ingest.schema.measures import with_measures
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.schema.patterns import stated_patterns, with_pairs
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    COUNT_NAMES,
    PATH_ROLES,
    header_key,
    name_as_key,
    role_of,
)
from reporter.ingest.wording import argument, quoted


def assign_roles(table: Table, options: InputOptions, *, is_joined: bool) -> ColumnMap:
    """Make a table's first map, with all that does not depend on its shape.

    `is_joined` says that the released and the true answers are in separate tables.
    """
    _refuse_summary(table)
    mapping = _map_as_stated(table, options, is_joined=is_joined)
    mapping = with_pairs(table, mapping, options, is_joined=is_joined)
    mapping = with_measures(table, mapping, options, is_joined=is_joined)
    if "noisy_answer" not in mapping.roles:
        wide = [c for c in stored_columns(mapping.unassigned) if BUDGET.search(c.name)]
        mapping = replace(mapping, wide=tuple(wide))
    return _with_roles_by_name(table, mapping, is_joined=is_joined)


def _map_as_stated(table: Table, options: InputOptions, *, is_joined: bool) -> ColumnMap:
    """The map that --ignore, --column, --by and --key give."""
    usable = [*value_columns(table), *table.constants]
    unwanted = {name_as_key(name.strip()) for name in options.ignore}
    ignored = tuple(c for c in usable if name_as_key(c.label) in unwanted)
    available = tuple(column for column in usable if column not in ignored)
    refuse_twins(table, available)

    def column_named(name: str) -> Column | None:
        column = find(table.all_columns, name)
        if column in ignored:
            raise InputError(f"{quoted(name)} is both ignored and given a use. Choose one.")
        return column

    roles: dict[str, Column] = {}
    for role, name in _roles_stated_of(table, options, is_joined=is_joined).items():
        if column := column_named(name):
            if column in roles.values():
                raise InputError(f"--column gives {quoted(name)} two roles. Choose one.")
            roles[role] = column
    by = {}
    for name in subgroup_names(options):
        if column := column_named(name):
            by[name] = column
    keys = {}
    for name in options.key:
        if column := column_named(name):
            keys[name_as_key(name)] = column
    return ColumnMap(available, ignored, tuple(row_numbers(table)), roles=roles, keys=keys, by=by)


def _roles_stated_of(table: Table, options: InputOptions, *, is_joined: bool) -> dict[str, str]:
    """The names that --column gives for this table, by role. Patterns are left out."""
    stated = stated_columns(options)
    left_out = set(stated_patterns(table, options))
    if is_joined and stated.keys() >= set(ANSWERS):
        true = find(table.columns, stated["true_answer"])
        noisy = find(table.columns, stated["noisy_answer"])
        # The name of the other side's count may fit a column of this side too.
        if true == noisy or is_nameless(table):
            left_out.add(opposite_role(answer_role(table)))
    return {role: name for role, name in stated.items() if role not in left_out}


def _with_roles_by_name(table: Table, mapping: ColumnMap, *, is_joined: bool) -> ColumnMap:
    """Fill each role that is still free with the column that has a usual name for it."""
    candidates = _candidates_by_role(mapping)
    # In a release or a truth that has no other count, "n" is the count and not the scale.
    other_names = {header_key(column.name) for column in mapping.unassigned} - {"n"}
    has_answer = any(role in mapping.roles or role in candidates for role in ANSWERS)
    n_is_count = is_joined and not (mapping.wide or has_answer or other_names & COUNT_NAMES)
    for role, columns in candidates.items():
        if n_is_count:
            columns = [c for c in columns if header_key(c.name) != "n" or c.index is None]
        if len(columns) > 1:
            raise two_candidates(table, role, columns)
        if columns:
            mapping = mapping.with_role(role, columns[0])
    return mapping


def _candidates_by_role(mapping: ColumnMap) -> dict[str, list[Column]]:
    candidates: dict[str, list[Column]] = {}
    for column in mapping.unassigned:
        role = role_of(column.name)
        if not role or role in mapping.roles:
            continue
        if column.index is not None or role in PATH_ROLES:
            candidates.setdefault(role, []).append(column)
    return candidates


def two_candidates(table: Table, role: str, columns: list[Column]) -> InputError:
    """Make the error for a role that several columns could have."""
    return InputError(
        f"{table.origin}: the columns {labels_of(columns)} could each be the {role}. "
        f"Choose with --column {role}={argument(columns[0].label)}, or --ignore the others."
    )


def _refuse_summary(table: Table) -> None:
    """Refuse what a library says about its noise, which is easily mistaken for results."""
    names = {column.name.split(".")[0] for column in table.columns}
    if names >= {"aggregate", "distribution", "scale"}:
        what = "OpenDP's summarize(), which describes the noise (its scale is the noise scale)"
    elif "metric_errors" in names:
        what = "PipelineDP's utility report, which estimates the error"
    else:
        return
    raise InputError(
        f"{table.origin} is a summary with no answers: {what}. "
        "Give the released counts, and the true counts with --truth."
    )
