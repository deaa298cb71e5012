"""Values that hold for a whole file or column, from folders and names, as extra columns."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, named_columns
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import MOST_INTEGER_DIGITS, find, with_constant
from reporter.ingest.table import Column, ColumnKind, Origin, Table
from reporter.ingest.vocabulary.budgets import BUDGET, TRIAL, budgets_in, trial_in
from reporter.ingest.vocabulary.roles import BUDGETS, PATH_ROLES, role_of
from reporter.ingest.wording import listed

PARTITION = "partition folders"  # where a column from a `name=value` folder was taken from
_NAME_AND_VALUE = re.compile(r"([^\W\d][\w ]*)=([^=]*)")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_SPARK_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_partitions(tables: list[Table], options: InputOptions) -> list[Table]:
    """Give each table a constant column for each `name=value` folder that says something."""
    partitions = {table: _partitions(table.origin) for table in tables}
    distinct: set[tuple[str, str]] = set()
    for values in partitions.values():
        distinct.update(values.items())
    values_per_name = Counter(name for name, _ in distinct)
    varying = {name for name, count in values_per_name.items() if count > 1}
    wanted = varying | {name for _, name in named_columns(options)}
    return [_with_partition_columns(table, partitions[table], wanted) for table in tables]


def _with_partition_columns(table: Table, partitions: dict[str, str], wanted: set[str]) -> Table:
    roles_in_file = {role_of(column.name) for column in table.columns} - {None}
    constants = {}
    for name, value in partitions.items():
        role = role_of(name)
        if role not in PATH_ROLES:
            role = None
        # A folder above the input that says nothing is only where the file happens to lie.
        if not (role or name in wanted or f"{name}=" in table.origin.name):
            continue
        # A column in the file wins over a folder of the same name or role.
        if find(table.columns, name) or role in roles_in_file:
            continue
        is_integer = _INTEGER.fullmatch(value) and role not in BUDGETS
        kind: ColumnKind = "integer" if is_integer else "text"
        constants[Column(name, kind, taken_from=PARTITION)] = value
    return replace(table, constants=constants)


def with_file_name(table: Table, mapping: ColumnMap, options: InputOptions) -> MappedTable:
    """Add the budget and the trial that the path gives, where no column and no flag does."""
    has_budget = mapping.wide or mapping.roles.keys() & BUDGETS or options.epsilon or options.rho
    if not has_budget:
        table, mapping = _with_budget_from_path(table, mapping)
    # In a table of errors each row is a trial already, whatever the file is called.
    if mapping.has_answers and "trial" not in mapping.roles:
        table, mapping = _with_trial_from_path(table, mapping)
    return table, mapping


def _with_budget_from_path(table: Table, mapping: ColumnMap) -> MappedTable:
    found_in = {}  # for each budget, the nearest name that gives it
    for name, source in reversed(_telling_names(table.origin)):
        for budget in budgets_in(name, table.origin):
            found_in[budget] = source
    if len(found_in) > 1:
        budgets = listed(f"{role} {value}" for role, value in sorted(found_in))
        raise InputError(
            f"{table.origin}: its name gives several budgets: {budgets}. "
            "Choose with --epsilon or --rho."
        )
    if not found_in:
        return table, mapping
    (role, value), source = found_in.popitem()
    column = Column(role, taken_from=source)
    return with_constant(table, column, value), mapping.with_role(role, column)


def _with_trial_from_path(table: Table, mapping: ColumnMap) -> MappedTable:
    for name, source in _telling_names(table.origin):
        if trial := trial_in(name):
            word, number = trial
            kind: ColumnKind = "integer" if len(number) <= MOST_INTEGER_DIGITS else "text"
            column = Column("seed" if word == "seed" else "trial", kind, taken_from=source)
            return with_constant(table, column, number), mapping.with_role("trial", column)
    return table, mapping


def are_named_apart(truths: list[Table]) -> bool:
    """Tell whether the truths' paths give different budgets or trials, as true_run1 and true_run2.

    Only then does a truth's name count.
    """
    if len(truths) <= 1:
        return False
    return len({_budgets_and_trials(table.origin) for table in truths}) > 1


def _budgets_and_trials(origin: Origin) -> frozenset[object]:
    found: set[object] = set()
    for name, _ in _telling_names(origin):
        found.update(budgets_in(name, origin))
        if trial := trial_in(name):
            found.add(trial)
    return frozenset(found)


def _folders(origin: Origin) -> list[str]:
    """The folders that describe a file, nearest first: those in the input, and telling ones."""
    if origin.path is None:
        return []
    depth_of_input = origin.name.count("/")
    found = []
    for depth, folder in enumerate(reversed(origin.path.parent.parts)):
        holds_parts = depth == 0 and origin.name.startswith("part-")
        if not (depth < depth_of_input or holds_parts or _is_telling(folder)):
            break
        found.append(folder)
    return found


def _is_telling(folder: str) -> bool:
    """A partition is, and so is a name with a decimal budget, or with only a budget or a trial."""
    if _NAME_AND_VALUE.fullmatch(folder):
        return True
    budget = BUDGET.search(folder)
    if budget and "." in budget["number"]:
        return True
    rest = TRIAL.sub("", BUDGET.sub("", folder))
    return not rest.strip("_- ")


def partition_in(folder: str) -> tuple[str, str] | None:
    """Return the name and the value of a folder called `name=value`, and None for any other."""
    match = _NAME_AND_VALUE.fullmatch(folder)
    if not match:
        return None
    # "counts_eps=0.1" is a name with a budget in it, not a column called counts_eps.
    budget = BUDGET.search(folder)
    if budget and budget.span() != (0, len(folder)):
        return None
    name, value = match.groups()
    if value == _SPARK_NULL:
        return name, ""
    return name, unquote(value)


def _partitions(origin: Origin) -> dict[str, str]:
    """The values of the `name=value` folders around a file, by name and outermost first."""
    values = {}
    for folder in reversed(_folders(origin)):
        if partition := partition_in(folder):
            name, value = partition
            values[name] = value
    return values


def _telling_names(origin: Origin) -> list[tuple[str, str]]:
    """The names to search for a budget or a trial, nearest first, and what each one is."""
    if origin.frame is not None:
        return []
    folders = [(name, "the folder's name") for name in _folders(origin) if not partition_in(name)]
    return [(Path(origin.name).name, "the file's name"), *folders]
