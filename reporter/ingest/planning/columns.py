"""Gives columns their roles, from the options and from their names."""

from reporter.errors import InputError
from reporter.ingest.formats.header import is_positions
from reporter.ingest.names import names_a_budget
from reporter.ingest.numerals import is_number
from reporter.ingest.options import InputOptions
from reporter.ingest.planning.plan import Plan
from reporter.ingest.reading import Inference
from reporter.ingest.roles import (
    COUNT_NAMES,
    NUMBER_FIELDS,
    PATH_ROLES,
    ROLES,
    ROW_NUMBER_NAME,
    normal,
    role_of,
)
from reporter.ingest.table import NUMBER_KINDS, Column, Table
from reporter.ingest.wording import argument, listed, quoted


def stated_roles(options: InputOptions) -> dict[str, str]:
    """--column, whose roles may be spelt like headers."""
    stated = {}
    for typed, name in options.column.items():
        role = role_of(typed)
        if role is None:
            raise InputError(f"--column: {quoted(typed)} is not a role. Use {', '.join(ROLES)}.")
        stated[role] = name
    return stated


def subgroup_names(options: InputOptions) -> list[str]:
    """--by, without what already tells settings apart."""
    return [
        name
        for name in dict.fromkeys(options.by)
        if role_of(name) not in NUMBER_FIELDS
        and normal(name) not in ("algorithm", "dataset", "workload", "domainsize")
    ]


def named_in(options: InputOptions) -> list[tuple[str, str]]:
    """Each column that an option names, with that option."""
    lists = {"--key": options.key, "--by": subgroup_names(options), "--ignore": options.ignore}
    named = [(option, name) for option, names in lists.items() for name in names]
    return named + [("--column", name) for name in options.column.values()]


def all_columns(table: Table) -> list[Column]:
    return [*table.columns, *table.constants]


def find(columns: list[Column], name: str) -> Column | None:
    exact = [column for column in columns if column.label == name.strip()]
    loose = [column for column in columns if normal(column.label) == normal(name) != ""]
    return next(iter(exact or loose), None)


def labels_of(columns: list[Column]) -> str:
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
        is_named_so = leads and ROW_NUMBER_NAME.fullmatch(normal(column.name))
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


def assign(table: Table, options: InputOptions, *, is_joined: bool) -> Plan:
    """The first pass, which does not depend on the shape. What it leaves is in `free`."""
    everything = all_columns(table)
    _refuse_summary(table)
    plan = Plan(free=[*value_columns(table), *table.constants])
    plan.aside = dict.fromkeys(row_numbers(table), "row_number")

    def claim(name: str) -> Column | None:
        column = find(everything, name)
        if column is None:
            return None
        if column not in plan.free and plan.aside.pop(column, "row_number") != "row_number":
            raise InputError(f"{quoted(name)} is both ignored and given a use. Choose one.")
        return plan.take(column) if column in plan.free else column

    for name in dict.fromkeys(options.ignore):
        while column := find(plan.free, name):
            plan.aside[plan.take(column)] = "ignored"
    _refuse_twins(table, plan.free)
    for role, name in stated_roles(options).items():
        if column := claim(name):
            if column in plan.roles.values():
                raise InputError(f"--column gives {quoted(name)} two roles. Choose one.")
            plan.roles[role] = column
    plan.by = {name: column for name in subgroup_names(options) if (column := claim(name))}
    plan.keys = {normal(name) or name: column for name in options.key if (column := claim(name))}
    _assign_by_name(table, plan, is_joined=is_joined)
    return plan


def _assign_by_name(table: Table, plan: Plan, *, is_joined: bool) -> None:
    candidates: dict[str, list[Column]] = {}
    for column in list(plan.free):
        role = role_of(column.name)
        if column.index is not None and names_a_budget(column.name):
            plan.wide.append(plan.take(column))
        elif role and role not in plan.roles and (column.index is not None or role in PATH_ROLES):
            candidates.setdefault(role, []).append(column)
    for role, columns in candidates.items():
        if is_joined and role == "scale" and not _has_count_besides_n(plan, candidates):
            columns = [
                column for column in columns if normal(column.name) != "n" or column.index is None
            ]
        if len(columns) > 1:
            raise two_candidates(table, role, columns)
        if columns:
            plan.roles[role] = plan.take(columns[0])


def _has_count_besides_n(plan: Plan, candidates: dict[str, list[Column]]) -> bool:
    roles = plan.roles.keys() | candidates.keys()
    names = {normal(column.name) for column in plan.free} - {"n"}
    return bool(plan.wide or roles & {"true_answer", "noisy_answer"} or names & COUNT_NAMES)


def two_candidates(table: Table, role: str, columns: list[Column]) -> InputError:
    return InputError(
        f"{table.origin.shown}: the columns {labels_of(columns)} could each be the {role}. "
        f"Choose with --column {role}={argument(columns[0].label)}, or --ignore the others."
    )


def infer(plan: Plan, role: str, column: Column, reason: str) -> None:
    plan.roles[role] = plan.take(column)
    plan.inferences.append(Inference(role, column.label, reason))


def _refuse_twins(table: Table, columns: list[Column]) -> None:
    seen: dict[str, Column] = {}
    for column in columns:
        twin = seen.setdefault(column.name, column)
        if column.name and twin is not column:
            raise InputError(
                f"{table.origin.shown} has two columns named {quoted(column.name)}. "
                "Rename or remove one."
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
        f"{table.origin.shown} is a summary with no answers: {what}. "
        "Give the released counts, and the true counts with --truth."
    )
