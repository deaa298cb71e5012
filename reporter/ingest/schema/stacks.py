"""Stacks answers that stand side by side, so that one scan reads them all."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.table import Column, ColumnKind, Table
from reporter.ingest.vocabulary.budgets import budgets_in, trial_in
from reporter.ingest.wording import quoted

Slot = dict[str, Column | str | float]  # by role, or "variable"

_KINDS: dict[type, ColumnKind] = {float: "float", int: "integer", str: "text"}


def stacked(table: Table, mapping: ColumnMap) -> list[ColumnMap]:
    """One map, unless the columns differ in their types or in what their names give."""
    slots = [_budget_slot(table, mapping, column) for column in mapping.wide]
    for variable in next(iter(mapping.paired.values()), ()):
        answers = {role: columns[variable] for role, columns in mapping.paired.items()}
        slots.append({VARIABLE.name: variable, **answers})
    alike: dict[object, list[Slot]] = {}
    for slot in slots:
        kinds = tuple((name, _standing_for(name, value).kind) for name, value in slot.items())
        alike.setdefault(kinds, []).append(slot)
    return [_with_stack(mapping, each) for each in alike.values()] or [mapping]


def _budget_slot(table: Table, mapping: ColumnMap, column: Column) -> Slot:
    budgets = budgets_in(column.name, table.origin, remedy="Rename the column")
    if len(budgets) > 1:
        raise InputError(
            f"{table.origin}: column {quoted(column.name)} names several budgets. Rename it."
        )
    slot: Slot = {"noisy_answer": column, **{role: float(value) for role, value in budgets}}
    if "trial" not in mapping.roles and (trial := trial_in(column.name)):
        word, number = trial
        slot["seed" if word == "seed" else "trial"] = int(number) if len(number) < 19 else number
    return slot


def _standing_for(name: str, value: Column | str | float) -> Column:
    if isinstance(value, Column):
        return value
    return replace(VARIABLE, name=name, kind=_KINDS[type(value)])


def _with_stack(mapping: ColumnMap, slots: list[Slot]) -> ColumnMap:
    columns = {name: _standing_for(name, value) for name, value in slots[0].items()}
    roles = {"trial" if n == "seed" else n: c for n, c in columns.items() if c != VARIABLE}
    stack = {column: tuple(slot[name] for slot in slots) for name, column in columns.items()}
    return replace(mapping, roles={**mapping.roles, **roles}, stack=stack)
