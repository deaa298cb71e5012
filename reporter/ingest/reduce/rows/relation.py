"""Answers inside the engine, whatever they were made from, and the SQL that selects among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter import steps
from reporter.ingest.engines.engine import Engine
from reporter.tallies.declared import SLACK
from reporter.tallies.request import Allowance, GroupFilter, Selection
from reporter.tallies.tables import Quantity


@dataclass(frozen=True)
class AnswerRelation:
    """`sql` has `fields`, trial, `keys`, true_answer, noisy_answer, expected, source and fault.

    It also has `records`, the scale, and if it is sized by a count, true_size and noisy_size.
    """

    sql: str
    fields: Sequence[str]
    keys: Mapping[str, str]  # from their names in the SQL to those in the input
    quantity: Quantity


def allowed(engine: Engine, allowance: Allowance, quantity: Quantity) -> str:
    units = {
        "magnitude": allowance.relative,
        "1e0": allowance.absolute,
        "records": allowance.scaled,
    }
    each = [f"{unit} * {engine.literal(float(n))}" for unit, n in units.items() if n is not None]
    largest = f"greatest({', '.join(each)})" if each[1:] else each[0]
    return (
        f"CASE WHEN released THEN {largest} ELSE -1e0 END"
        if quantity.leaves_out_dropped
        else largest
    )


def is_chosen(engine: Engine, groups: GroupFilter) -> str:
    limits = {
        "true_scope >=": groups.true_min,
        "true_scope <=": groups.true_max,
        "noisy_scope >=": groups.published_min,
        "noisy_scope <=": groups.published_max,
    }
    tests = [f"{test} {engine.literal(float(n))}" for test, n in limits.items() if n is not None]
    if groups.released or (groups.published_min, groups.published_max) != (None, None):
        tests.append("released")
    return f"({' AND '.join(tests) or 'TRUE'})"


def own_allowed(engine: Engine, selection: Selection, quantity: Quantity) -> str:
    return allowed(engine, selection.allowance, quantity) if selection.allowance else "allowed"


def is_missed(engine: Engine, selection: Selection, quantity: Quantity) -> str:
    far = f"miss > {own_allowed(engine, selection, quantity)} + {SLACK}"
    far += " AND released" * quantity.leaves_out_dropped
    exists = f"true_step <> {steps.ZERO}"
    test = {
        "far": far,
        "existing_and_far": f"{far} AND {exists}",
        "dropped": f"NOT released AND {exists}",
        "invented": f"noisy > 0 AND NOT {exists}",
        "negative": "noisy < 0",
        None: "FALSE",
    }[selection.miss]
    return f"coalesce({test}, FALSE)"
