"""Gives columns their roles, from the options and from their names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, stated_roles, subgroup_names
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.measures import with_measures
from reporter.ingest.schema.patterns import stated_patterns, with_pairs
from reporter.ingest.table import NUMBER_KINDS, Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    COUNT_NAMES,
    PATH_ROLES,
    ROW_NUMBER_NAME,
    header_key,
    is_positions,
    role_of,
)
from reporter.ingest.wording import argument, listed, quoted


def find(columns: Sequence[Column], name: str) -> Column | None:
    exact = [column for column in columns if column.label == name.strip()]
    loose = [column for column in columns if header_key(column.label) == header_key(name) != ""]
    return next(iter(exact or loose), None)


def labels_of(columns: Iterable[Column]) -> str:
    return listed((quoted(column.label) for column in columns), most=14)


def is_numeric(table: Table, column: Column) -> bool:
    """By the majority, so that one bad cell is reported as such."""
    if column.kind in NUMBER_KINDS:
        return True
    cells = table.sample_of(column)
    return 2 * sum(map(is_number, cells)) >= len(cells)


def row_numbers(table: Table) -> list[Column]:
    """The index that pandas saves, once for each time that the table was saved."""
    found: list[Column] = []
    for column in table.columns if table.has_header and len(table.columns) > 1 else ():
        leads = column.index == len(found) or column.name.startswith("__index_level_")
        is_named_so = leads and ROW_NUMBER_NAME.fullmatch(header_key(column.name))
        if is_named_so and (
            column.kind == "integer" or all(map(_is_digits, table.sample_of(column)))
        ):
            found.append(column)
    return found


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19 and text == str(int(text))


def value_columns(table: Table) -> list[Column]:
    """Without row numbers, and without the empty column that a trailing delimiter makes."""
    numbers = row_numbers(table)
    return [
        column
        for column in table.columns
        if column not in numbers and (column.name or not table.sample or table.sample_of(column))
    ]


def is_nameless(table: Table) -> bool:
    names = [column.name for column in value_columns(table)]
    return not any(names) or (len(names) > 1 and is_positions(names))


def assign(table: Table, options: InputOptions, *, is_joined: bool) -> ColumnMap:
    """The first pass, which does not depend on the shape."""
    _refuse_summary(table)
    usable = [*value_columns(table), *table.constants]
    unwanted = {header_key(name) or name.strip() for name in options.ignore}
    ignored = tuple(c for c in usable if (header_key(c.label) or c.label) in unwanted)
    available = tuple(column for column in usable if column not in ignored)
    refuse_twins(table, available)

    def named(name: str) -> Column | None:
        column = find(table.all_columns, name)
        if column in ignored:
            raise InputError(f"{quoted(name)} is both ignored and given a use. Choose one.")
        return column

    roles: dict[str, Column] = {}
    for role, name in _roles_stated_of(table, options, is_joined=is_joined).items():
        if column := named(name):
            if column in roles.values():
                raise InputError(f"--column gives {quoted(name)} two roles. Choose one.")
            roles[role] = column
    by = {name: column for name in subgroup_names(options) if (column := named(name))}
    keys = {header_key(name) or name: column for name in options.key if (column := named(name))}
    stated = ColumnMap(available, ignored, tuple(row_numbers(table)), roles=roles, keys=keys, by=by)
    stated = with_pairs(table, stated, options, is_joined=is_joined)
    stated = with_measures(table, stated, options, is_joined=is_joined)
    return _assign_by_name(table, stated, is_joined=is_joined)


def _roles_stated_of(table: Table, options: InputOptions, *, is_joined: bool) -> dict[str, str]:
    """Without patterns, and without the other side's count where its name fits both sides."""
    stated, left_out = stated_roles(options), set(stated_patterns(table, options))
    if is_joined and stated.keys() >= set(ANSWERS):
        true, noisy = (find(table.columns, stated[role]) for role in ANSWERS)
        if true == noisy or is_nameless(table):
            left_out.add("noisy_answer" if table.origin.is_truth else "true_answer")
    return {role: name for role, name in stated.items() if role not in left_out}


def _assign_by_name(table: Table, mapping: ColumnMap, *, is_joined: bool) -> ColumnMap:
    wide = (c for c in mapping.unassigned if c.index is not None and BUDGET.search(c.name))
    mapping = replace(mapping, wide=() if "noisy_answer" in mapping.roles else tuple(wide))
    candidates: dict[str, list[Column]] = {}
    for column in mapping.unassigned:
        role = role_of(column.name)
        if role and role not in mapping.roles and (column.index is not None or role in PATH_ROLES):
            candidates.setdefault(role, []).append(column)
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


def two_candidates(table: Table, role: str, columns: list[Column]) -> InputError:
    return InputError(
        f"{table.origin}: the columns {labels_of(columns)} could each be the {role}. "
        f"Choose with --column {role}={argument(columns[0].label)}, or --ignore the others."
    )


def refuse_twins(table: Table, columns: Sequence[Column]) -> None:
    seen: dict[str, Column] = {}
    for column in columns:
        twin = seen.setdefault(column.name, column)
        if column.name and twin is not column:
            raise InputError(
                f"{table.origin} has two columns named {quoted(column.name)}. Rename or remove one."
            )


def _refuse_summary(table: Table) -> None:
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
