"""Settings as the engine returns them, and the checks that need no more than their list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest.planning.columns import subgroup_names
from reporter.ingest.reduction.rows import Rows
from reporter.ingest.tallies import (
    ClassTallies,
    Flags,
    Floats,
    Integers,
    SettingKey,
    TrialTallies,
    WorstQuery,
)
from reporter.ingest.wording import quoted

Values = dict[str, Any]  # a setting's fields, under their names in the SQL

# Trials are numbered from near 0. Labels that reach further than this are seeds.
SMALL_TRIAL_NUMBER = 20
NUMBERS_PER_TRIAL = 3


@dataclass
class Block:
    """The tallies of the inputs that have answers, or of those that have only errors."""

    shown: str
    settings: list[SettingKey]
    trials: TrialTallies
    classes: ClassTallies
    p95_abs_error: Floats
    uneven_trials: Flags
    is_joined: bool = False
    worst_queries: dict[int, tuple[WorstQuery, ...]] = field(default_factory=dict)


def setting_keys(rows: Rows, settings: Sequence[Values]) -> list[SettingKey]:
    _refuse_forgotten_budget(rows, settings)
    by = {name: f"by{at}" for at, name in enumerate(subgroup_names(rows.job.options))}
    return [_key(values, by) for values in settings]


def _key(values: Values, by: Mapping[str, str]) -> SettingKey:
    domain = values.get("domain_size") or None
    is_size = domain and domain.isascii() and domain.isdigit() and len(domain) < 30
    delta = values.get("delta")
    return SettingKey(
        algorithm=values.get("algorithm") or None,
        dataset=values.get("dataset") or None,
        workload=values.get("workload") or None,
        domain_size=int(str(domain)) if is_size else domain,
        scale=int(values["scale"]),
        epsilon=values.get("epsilon"),
        rho=values.get("rho"),
        delta=None if delta is None else abs(delta),
        by={name: "" if values[sql] is None else str(values[sql]) for name, sql in by.items()},
    )


def _refuse_forgotten_budget(rows: Rows, settings: Sequence[Values]) -> None:
    """A budget may be unknown. But where all else equals a row that has one, it was left out."""

    def has_budget(values: Values) -> bool:
        return values.get("epsilon") is not None or values.get("rho") is not None

    def rest(values: Values) -> tuple[object, ...]:
        return tuple(v for name, v in values.items() if name not in ("epsilon", "rho", "delta"))

    unknown = [values for values in settings if not has_budget(values)]
    budgeted = {rest(values) for values in settings if unknown and has_budget(values)}
    for values in [values for values in unknown if rest(values) in budgeted][:1]:
        wanted = {name: values[name] for name in rows.fields if name != "scale"}
        for found in rows.find(wanted):
            for role in sorted(found.plan.roles.keys() & {"epsilon", "rho"}):
                raise InputError(
                    f"{found.place}: column {quoted(found.plan.roles[role].label)} is empty, "
                    "though rows that are otherwise alike have a budget. Fill it in, with inf for "
                    "a run without privacy."
                )


def has_gaps(numbers: Floats, starts: Integers) -> Flags:
    """Per setting. `numbers` are the trials' labels, NaN where a label is not a trial number."""
    count = np.diff(starts, append=len(numbers))
    whole = np.where(numbers == np.floor(numbers), numbers, np.nan)
    low, high = np.minimum.reduceat(whole, starts), np.maximum.reduceat(whole, starts)
    is_numbering = (low >= 0) & (high < np.maximum(NUMBERS_PER_TRIAL * count, SMALL_TRIAL_NUMBER))
    gaps: Flags = is_numbering & (high >= low + count)
    return gaps


def trials_are_seeds(rows: Rows) -> bool:
    trials = (part.plan.roles.get("trial") for part in rows.parts)
    return any(column and "seed" in column.name.lower() for column in trials)
