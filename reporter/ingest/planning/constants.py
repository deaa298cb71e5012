"""Values that hold for a whole file or column, from folders and names, as extra columns."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

from reporter.errors import InputError
from reporter.ingest.names import budgets_in, partitions, telling_names, trial_in
from reporter.ingest.options import InputOptions
from reporter.ingest.planning.columns import find, named_in
from reporter.ingest.planning.plan import Plan
from reporter.ingest.roles import PATH_ROLES, role_of
from reporter.ingest.table import Column, Kind, Table
from reporter.ingest.wording import listed

PARTITION = "partition folders"
BUDGETS = ("epsilon", "rho")


def add_partitions(tables: list[Table], options: InputOptions) -> None:
    """A column in the file wins over a folder of the same name or role."""
    found = {table: partitions(table.origin) for table in tables}
    values = Counter(name for name, _ in {pair for its in found.values() for pair in its.items()})
    named = {name for _, name in named_in(options)}
    for table, its in found.items():
        roles = {role_of(column.name) for column in table.columns} - {None}
        for name, value in its.items():
            role = role_of(name) if role_of(name) in PATH_ROLES else None
            # A folder above the input that says nothing is only where the file happens to lie.
            matters = role or values[name] > 1 or name in named or f"{name}=" in table.origin.name
            if matters and not find(list(table.columns), name) and role not in roles:
                is_whole = re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value)
                kind: Kind = "integer" if is_whole and role not in BUDGETS else "text"
                table.constants[Column(name, kind, taken_from=PARTITION)] = value


def add_from_names(table: Table, plan: Plan, options: InputOptions) -> None:
    """Only for what no column and no flag gives."""
    names = telling_names(table.origin)
    if not (plan.wide or plan.roles.keys() & BUDGETS or options.epsilon or options.rho):
        _add_budget(table, plan, names)
    # In a table of errors each row is a trial already, whatever the file is called.
    if plan.shape not in ("errors", "dpbench"):
        _add_trial(table, plan, names)


def one_per_budget(table: Table, plan: Plan) -> Iterator[Plan]:
    """A wide table is read once for each of its columns of noisy answers."""
    if not plan.wide:
        yield plan
    for column in plan.wide:
        single = deepcopy(plan)
        single.roles["noisy_answer"] = column
        names = [(column.name, f"the name of column {(column.index or 0) + 1}")]
        _add_budget(table, single, names)
        _add_trial(table, single, names)
        yield single


def _add_budget(table: Table, plan: Plan, names: list[tuple[str, str]]) -> None:
    shown = table.origin.shown
    found = {budget: where for name, where in names[::-1] for budget in budgets_in(name, shown)}
    if len(found) > 1:
        both = listed(f"{role} {value}" for role, value in sorted(found))
        raise InputError(
            f"{shown}: its name gives several budgets: {both}. Choose with --epsilon or --rho."
        )
    for (role, value), where in found.items():
        plan.roles[role] = Column(role, taken_from=where)
        table.constants[plan.roles[role]] = value


def _add_trial(table: Table, plan: Plan, names: list[tuple[str, str]]) -> None:
    for name, where in names if "trial" not in plan.roles else ():
        if found := trial_in(name):
            word, number = found
            kind: Kind = "integer" if len(number) < 19 else "text"
            plan.roles["trial"] = Column(
                "seed" if word == "seed" else "trial", kind, None, None, where
            )
            table.constants[plan.roles["trial"]] = number
            return
