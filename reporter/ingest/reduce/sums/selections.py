"""SQL that tests a single answer: is it in a selection, and is it further off than allowed?

It reads the columns that per_answer.py gives.
"""

from reporter import steps
from reporter.ingest.engines.engine import Engine
from reporter.tallies.declared import SLACK
from reporter.tallies.request import Allowance, GroupFilter, Selection
from reporter.tallies.tables import Quantity


def allowed_error(engine: Engine, allowance: Allowance, quantity: Quantity) -> str:
    """SQL for the largest absolute error that the allowance grants an answer."""
    limit_by_unit = {
        "magnitude": allowance.relative,
        "1e0": allowance.absolute,
        "records": allowance.scaled,
    }
    limits = []
    for unit, limit in limit_by_unit.items():
        if limit is not None:
            limits.append(f"{unit} * {engine.literal(float(limit))}")
    largest = limits[0] if len(limits) == 1 else f"greatest({', '.join(limits)})"
    if quantity.leaves_out_dropped:
        # A dropped answer then has an error of 0, and must not count as within.
        return f"CASE WHEN released THEN {largest} ELSE -1e0 END"
    return largest


def allowed_in_selection(engine: Engine, selection: Selection, quantity: Quantity) -> str:
    """SQL for the largest absolute error under the selection's allowance, or else the setting's."""
    if selection.allowance is None:
        return "allowed"
    return allowed_error(engine, selection.allowance, quantity)


def is_chosen(engine: Engine, groups: GroupFilter) -> str:
    """SQL for whether an answer's group passes the filter."""
    limits = {
        "true_scope >=": groups.true_min,
        "true_scope <=": groups.true_max,
        "noisy_scope >=": groups.published_min,
        "noisy_scope <=": groups.published_max,
    }
    tests = []
    for comparison, limit in limits.items():
        if limit is not None:
            tests.append(f"{comparison} {engine.literal(float(limit))}")
    if groups.released or groups.published_min is not None or groups.published_max is not None:
        tests.append("released")
    return f"({' AND '.join(tests) or 'TRUE'})"


def is_missed(engine: Engine, selection: Selection, quantity: Quantity) -> str:
    """SQL for whether an answer breaks the selection's limit."""
    far = f"abs_error > {allowed_in_selection(engine, selection, quantity)} + {SLACK}"
    if quantity.leaves_out_dropped:
        far += " AND released"
    exists = f"true_step <> {steps.ZERO}"
    tests = {
        "far": far,
        "existing_and_far": f"{far} AND {exists}",
        "dropped": f"NOT released AND {exists}",
        "invented": f"noisy > 0 AND NOT {exists}",
        "negative": "noisy < 0",
        None: "FALSE",
    }
    return f"coalesce({tests[selection.miss]}, FALSE)"
