"""Values that hold for a whole file or column, from folders and names, as extra columns."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, named_columns
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import find
from reporter.ingest.table import Column, ColumnKind, Origin, Table
from reporter.ingest.vocabulary.budgets import BUDGET, TRIAL, budgets_in, trial_in
from reporter.ingest.vocabulary.roles import BUDGETS, PATH_ROLES, role_of
from reporter.ingest.wording import listed

PARTITION = "partition folders"
_NAME_AND_VALUE = re.compile(r"([^\W\d][\w ]*)=([^=]*)")
_SPARK_NULL = "__HIVE_DEFAULT_PARTITION__"


def with_partitions(tables: list[Table], options: InputOptions) -> list[Table]:
    """A column in the file wins over a folder of the same name or role."""
    found = {table: _partitions(table.origin) for table in tables}
    values = Counter(name for name, _ in {pair for its in found.values() for pair in its.items()})
    named = {name for _, name in named_columns(options)}

    def constants(table: Table) -> Iterator[tuple[Column, str]]:
        roles = {role_of(column.name) for column in table.columns} - {None}
        for name, value in found[table].items():
            role = role_of(name) if role_of(name) in PATH_ROLES else None
            # A folder above the input that says nothing is only where the file happens to lie.
            matters = role or values[name] > 1 or name in named or f"{name}=" in table.origin.name
            if matters and not find(table.columns, name) and role not in roles:
                is_whole = re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value)
                kind: ColumnKind = "integer" if is_whole and role not in BUDGETS else "text"
                yield Column(name, kind, taken_from=PARTITION), value

    return [replace(table, constants=dict(constants(table))) for table in tables]


def with_file_name(table: Table, mapping: ColumnMap, options: InputOptions) -> MappedTable:
    """The budget and the trial that the path gives, where no column and no flag does."""
    names, constants = _telling_names(table.origin), dict(table.constants)
    has_budget = mapping.wide or mapping.roles.keys() & BUDGETS or options.epsilon or options.rho
    searched = [] if has_budget else names[::-1]
    budgets = {one: where for name, where in searched for one in budgets_in(name, table.origin)}
    if len(budgets) > 1:
        both = listed(f"{role} {value}" for role, value in sorted(budgets))
        raise InputError(
            f"{table.origin}: its name gives several budgets: {both}. "
            "Choose with --epsilon or --rho."
        )
    for (role, value), where in budgets.items():
        mapping = mapping.with_role(role, Column(role, taken_from=where))
        constants[mapping.roles[role]] = value
    trials = [(*trial, where) for name, where in names if (trial := trial_in(name))]
    # In a table of errors each row is a trial already, whatever the file is called.
    if trials and mapping.has_answers and "trial" not in mapping.roles:
        word, number, where = trials[0]
        kind: ColumnKind = "integer" if len(number) < 19 else "text"
        column = Column("seed" if word == "seed" else "trial", kind, taken_from=where)
        mapping, constants[column] = mapping.with_role("trial", column), number
    return replace(table, constants=constants), mapping


def are_named_apart(truths: list[Table]) -> bool:
    """A truth's name counts only if it tells several apart, as in true_run1 and true_run2."""

    def told(table: Table) -> Iterator[object]:
        for name, _ in _telling_names(table.origin):
            yield from [*budgets_in(name, table.origin), trial_in(name)]

    return len(truths) > 1 and len({frozenset(told(table)) - {None} for table in truths}) > 1


def _folders(origin: Origin) -> list[str]:
    """The folders that describe a file, nearest first: those in the input, and telling ones."""
    if origin.path is None:
        return []
    inside = origin.name.count("/")
    found = []
    for depth, folder in enumerate(reversed(origin.path.parent.parts)):
        holds_parts = depth == 0 and origin.name.startswith("part-")
        budget = BUDGET.search(folder)
        is_telling = (
            _NAME_AND_VALUE.fullmatch(folder)
            or (budget and "." in budget["number"])
            or not TRIAL.sub("", BUDGET.sub("", folder)).strip("_- ")
        )
        if not (depth < inside or holds_parts or is_telling):
            break
        found.append(folder)
    return found


def partition_in(folder: str) -> re.Match[str] | None:
    match = _NAME_AND_VALUE.fullmatch(folder)
    budget = BUDGET.search(folder)
    # "counts_eps=0.1" is a name with a budget in it, not a column called counts_eps.
    return None if budget and budget.span() != (0, len(folder)) else match


def _partitions(origin: Origin) -> dict[str, str]:
    """The `name=value` folders around a file, outermost first."""
    matches = filter(None, map(partition_in, reversed(_folders(origin))))
    return {match[1]: "" if match[2] == _SPARK_NULL else unquote(match[2]) for match in matches}


def _telling_names(origin: Origin) -> list[tuple[str, str]]:
    """The names to search for a budget or a trial, nearest first, and what each one is."""
    if origin.frame is not None:
        return []
    folders = [(name, "the folder's name") for name in _folders(origin) if not partition_in(name)]
    return [(Path(origin.name).name, "the file's name"), *folders]
