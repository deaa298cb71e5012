"""Settings as the engine returns them, and the checks that need no more than their list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine
from reporter.ingest.options import subgroup_names
from reporter.ingest.reduce.rows.locate import find_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.merge import TRIAL_NUMBER
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.roles import BUDGETS
from reporter.ingest.wording import quoted
from reporter.tallies.reading import Inference, Mixture
from reporter.tallies.tables import Columns, Flags, Quantity, SettingKey, TopOverlap, WorstQueries

Values = dict[str, Any]  # a setting's fields, under their names in the SQL

BUDGET_FIELDS = (*BUDGETS, "delta")

# Trials are numbered from near 0. Labels that reach further than this are seeds.
SMALL_TRIAL_NUMBER = 20
NUMBERS_PER_TRIAL = 3


@dataclass(frozen=True)
class PartialTallies:
    """The tallies of one quantity: from the inputs with answers, or from those with errors."""

    origin: Origin  # of the first input, for messages
    settings: list[SettingKey]
    tables: dict[str, Columns]
    uneven_trials: Flags
    is_joined: bool = False
    worst_queries: WorstQueries = field(default_factory=dict)
    mixtures: tuple[Mixture, ...] = ()
    rankings: tuple[TopOverlap, ...] = ()


@dataclass(frozen=True)
class Reduction:
    """The tallies of some inputs, and what came up as they were read."""

    partials: list[PartialTallies]
    row_counts: Mapping[Table, int]
    hints: tuple[str, ...] = ()
    near_miss_keys: int = 0
    inferences: tuple[Inference, ...] = ()  # about the join
    maps: Mapping[Table, int] = field(default_factory=dict)  # those of totals, with their rows


def check_setting_count(engine: Engine, columns: str, rows: str) -> None:
    [(count,)] = engine.rows(f"SELECT count(*) FROM (SELECT DISTINCT {columns} FROM {rows})")
    limits.check_settings(count)


def setting_keys(
    scan: NormalizedScan, settings: Sequence[Values], quantity: Quantity
) -> list[SettingKey]:
    _refuse_forgotten_budget(scan, settings)
    by = {name: f"by{at}" for at, name in enumerate(subgroup_names(scan.job.options))}
    tuned = tuple(name for name in by if name in scan.job.options.tune)
    return [_key(values, by, tuned, quantity) for values in settings]


def _key(
    values: Values, by: Mapping[str, str], tuned: tuple[str, ...], quantity: Quantity
) -> SettingKey:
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
        tuned=tuned,
        **vars(quantity),
    )


def _refuse_forgotten_budget(scan: NormalizedScan, settings: Sequence[Values]) -> None:
    """A budget may be unknown. But where all else equals a row that has one, it was left out."""

    def has_budget(values: Values) -> bool:
        return values.get("epsilon") is not None or values.get("rho") is not None

    def rest(values: Values) -> tuple[object, ...]:
        return tuple(v for name, v in values.items() if name not in BUDGET_FIELDS)

    unknown = [values for values in settings if not has_budget(values)]
    budgeted = {rest(values) for values in settings if unknown and has_budget(values)}
    values = next((values for values in unknown if rest(values) in budgeted), None)
    if values is None:
        return
    for row in find_rows(scan, {name: values[name] for name in scan.fields if name != "scale"}):
        if columns := [row.mapping.roles[role] for role in BUDGETS if role in row.mapping.roles]:
            raise InputError(
                f"{row.place}: column {quoted(columns[0].label)} is empty, though rows that are "
                "otherwise alike have a budget. Fill it in, with inf for a run without privacy."
            )


def uneven_trials(scan: NormalizedScan, trials: str) -> Flags:
    """Per setting. `trials` has a row for each: `setting`, `trial`, `answers` and `hashes`."""
    columns = (group.mapping.roles.get("trial") for group in scan.groups)
    are_seeds = any(column and "seed" in column.name.lower() for column in columns)
    has_gaps = f"""count(CASE WHEN number % 1 = 0 AND number >= 0 THEN 1 END) = count(*)
        AND max(number) < greatest({NUMBERS_PER_TRIAL} * count(*), {SMALL_TRIAL_NUMBER})
        AND max(number) >= min(number) + count(*) AND NOT {are_seeds}"""
    differ = "min(answers) < max(answers) OR min(hashes) < max(hashes)"
    return scan.job.engine.arrays(
        f"""SELECT coalesce({differ} OR {has_gaps}, FALSE) AS uneven
        FROM (SELECT *, {TRIAL_NUMBER} AS number FROM {trials}) GROUP BY setting ORDER BY setting"""
    )["uneven"]
