"""Turns settings as the engine returns them into `SettingKey`s, and checks their list."""

from collections.abc import Collection, Sequence
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.locate import find_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan, subgroup_columns
from reporter.ingest.reduce.sums.merge import trial_number
from reporter.ingest.vocabulary.roles import BUDGETS
from reporter.ingest.wording import quoted
from reporter.tallies.tables import Flags, Quantity, SettingKey

SettingValues = dict[str, Any]  # a setting's fields, under their names in the SQL

BUDGET_FIELDS = (*BUDGETS, "delta")
MOST_DOMAIN_DIGITS = 29  # a longer domain size stays text

# Trials are numbered from near 0. Labels that reach further than this are seeds.
SMALL_TRIAL_NUMBER = 20
NUMBERS_PER_TRIAL = 3


def values_without(setting: SettingValues, left_out: Collection[str]) -> tuple[object, ...]:
    """The setting's other values, which are equal for settings that differ only in `left_out`."""
    return tuple(value for name, value in setting.items() if name not in left_out)


def check_setting_count(engine: Engine, columns: str, rows: str) -> None:
    """Refuses rows with too many settings, which `columns` tell apart."""
    [(count,)] = engine.rows(f"SELECT count(*) FROM (SELECT DISTINCT {columns} FROM {rows})")
    limits.check_settings(count)


def setting_keys(
    scan: NormalizedScan, settings: Sequence[SettingValues], quantity: Quantity
) -> list[SettingKey]:
    """The key of each setting. Refuses a setting whose budget seems to have been left out."""
    _refuse_forgotten_budget(scan, settings)
    subgroups = subgroup_columns(scan.job.options)
    tuned = tuple(name for name in subgroups.values() if name in scan.job.options.tune)
    return [_setting_key(values, subgroups, tuned, quantity) for values in settings]


def _setting_key(
    values: SettingValues, subgroups: dict[str, str], tuned: tuple[str, ...], quantity: Quantity
) -> SettingKey:
    by = {}
    for column, name in subgroups.items():
        by[name] = "" if values[column] is None else str(values[column])
    delta = values.get("delta")
    return SettingKey(
        algorithm=values.get("algorithm") or None,
        dataset=values.get("dataset") or None,
        workload=values.get("workload") or None,
        domain_size=_domain_size(values.get("domain_size")),
        scale=int(values["scale"]),
        epsilon=values.get("epsilon"),
        rho=values.get("rho"),
        delta=None if delta is None else abs(delta),  # -0.0 passes the checks
        by=by,
        tuned=tuned,
        **vars(quantity),
    )


def _domain_size(label: str | None) -> int | str | None:
    """A number where the label is one, and otherwise the label, such as "256x256"."""
    if not label:
        return None
    if label.isascii() and label.isdigit() and len(label) <= MOST_DOMAIN_DIGITS:
        return int(label)
    return label


def _refuse_forgotten_budget(scan: NormalizedScan, settings: Sequence[SettingValues]) -> None:
    setting = _setting_with_forgotten_budget(settings)
    if setting is None:
        return
    for row in find_rows(scan, {name: setting[name] for name in scan.fields if name != "scale"}):
        for role in BUDGETS:
            if column := row.mapping.roles.get(role):
                raise InputError(
                    f"{row.place}: column {quoted(column.label)} is empty, though rows that are "
                    "otherwise alike have a budget. Fill it in, with inf for a run without privacy."
                )


def _setting_with_forgotten_budget(settings: Sequence[SettingValues]) -> SettingValues | None:
    """The first setting that has no budget, and otherwise equals one that has."""
    without_budget = []
    with_budget = set()
    for setting in settings:
        if setting.get("epsilon") is None and setting.get("rho") is None:
            without_budget.append(setting)
        else:
            with_budget.add(values_without(setting, BUDGET_FIELDS))
    for setting in without_budget:
        if values_without(setting, BUDGET_FIELDS) in with_budget:
            return setting
    return None


def uneven_trials(scan: NormalizedScan, trials: str) -> Flags:
    """For each setting, whether its trials differ in their queries or have gaps in their numbers.

    `trials` has a row for each trial: `setting`, `trial`, `answers` and `hashes`.
    """
    columns = [group.mapping.roles.get("trial") for group in scan.groups]
    are_seeds = any("seed" in column.name.lower() for column in columns if column)
    has_gaps = f"""count(CASE WHEN number % 1 = 0 AND number >= 0 THEN 1 END) = count(*)
        AND max(number) < greatest({NUMBERS_PER_TRIAL} * count(*), {SMALL_TRIAL_NUMBER})
        AND max(number) >= min(number) + count(*) AND NOT {are_seeds}"""
    differ = "min(answers) < max(answers) OR min(hashes) < max(hashes)"
    arrays = scan.job.engine.arrays(
        f"""SELECT coalesce({differ} OR {has_gaps}, FALSE) AS uneven
        FROM (SELECT *, {trial_number(scan.job.engine)} AS number FROM {trials})
        GROUP BY setting ORDER BY setting"""
    )
    return arrays["uneven"]
