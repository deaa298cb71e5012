"""Stacks answers that stand side by side, so that one scan reads them all."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import MOST_INTEGER_DIGITS
from reporter.ingest.schema.patterns import ALGORITHM, VARIABLE
from reporter.ingest.table import Column, ColumnKind, Table
from reporter.ingest.vocabulary.budgets import budgets_in, trial_in
from reporter.ingest.wording import quoted

# One of the answers in a row: its columns, and the values that their names give.
# Each is listed under its role, or under "variable" or "seed".
Slot = dict[str, Column | str | float]

_KINDS: dict[type, ColumnKind] = {float: "float", int: "integer", str: "text"}


def stacked(table: Table, mapping: ColumnMap) -> list[ColumnMap]:
    """Return maps that read each row once for each of its answers.

    One map does, unless the columns differ in their types or in what their names give.
    """
    slots = [_budget_slot(table, mapping, column) for column in mapping.wide]
    variables = next(iter(mapping.paired.values()), ())  # every role has the same
    named = VARIABLE if mapping.has_answers else ALGORITHM
    for variable in variables:
        by_role = {role: columns[variable] for role, columns in mapping.paired.items()}
        slots.append({named.name: variable, **by_role})
    if not slots:
        return [mapping]
    alike: dict[object, list[Slot]] = {}
    for slot in slots:
        kinds = tuple((name, _standing_for(name, value).kind) for name, value in slot.items())
        alike.setdefault(kinds, []).append(slot)
    return [_with_stack(mapping, group) for group in alike.values()]


def _budget_slot(table: Table, mapping: ColumnMap, column: Column) -> Slot:
    """The slot of a column such as "eps=0.5_run2"."""
    budgets = budgets_in(column.name, table.origin, remedy="Rename the column")
    if len(budgets) > 1:
        raise InputError(
            f"{table.origin}: column {quoted(column.name)} names several budgets. Rename it."
        )
    slot: Slot = {"noisy_answer": column}
    for role, value in budgets:
        slot[role] = float(value)
    if "trial" not in mapping.roles and (trial := trial_in(column.name)):
        word, number = trial
        name = "seed" if word == "seed" else "trial"
        slot[name] = int(number) if len(number) <= MOST_INTEGER_DIGITS else number
    return slot


def _standing_for(name: str, value: Column | str | float) -> Column:
    """The column that stands for an entry of a slot. For a plain value, it is made up."""
    if isinstance(value, Column):
        return value
    return replace(VARIABLE, name=name, kind=_KINDS[type(value)])


def _with_stack(mapping: ColumnMap, slots: list[Slot]) -> ColumnMap:
    roles = dict(mapping.roles)
    stack = {}
    for name, value in slots[0].items():
        column = _standing_for(name, value)
        stack[column] = tuple(slot[name] for slot in slots)
        if name == "seed":
            roles["trial"] = column
        elif column != VARIABLE:
            roles[name] = column
    return replace(mapping, roles=roles, stack=stack)
