"""The scale of each setting: added up for --scale sum, and held against the true counts.

--by divides a dataset into subgroups, each of which is a setting. Their scale is that of the whole
dataset, so a "whole" here is all the settings that differ only in their subgroup. Levels, such
as blocks, tracts and counties, do not divide it: each holds all the records.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from reporter.errors import InputError
from reporter.ingest.reduce.rows.locate import place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan, subgroup_columns
from reporter.ingest.reduce.settings import BUDGET_FIELDS, SettingValues, values_without
from reporter.ingest.reduce.sums.fetch import FetchedTallies
from reporter.ingest.reduce.sums.margins import Margins, find_margins
from reporter.tallies.declared import TRIALS


def check_within_scale(
    truth: NormalizedScan, column: str, setting: SettingValues, largest: float
) -> None:
    """Refuses a setting whose `largest` true count, from `column`, is above its scale."""
    scale = setting["scale"]
    if scale is None or largest <= scale:
        return
    left_out = list(truth.by)
    if truth.job.options.scale == "sum":
        left_out.append("scale")
    row = {name: setting[name] for name in truth.fields if name not in left_out}
    row[column] = largest
    raise InputError(
        f"{place_of(truth, row)}: the true answer "
        f"{largest:.15g} is above the scale of {scale:.0f}. The scale is the number of records "
        "in the dataset, which no count can exceed: correct it, or --scale."
    )


def summed_scales(truth: NormalizedScan, counts: FetchedTallies) -> tuple[list[int], Margins]:
    """Each setting's scale, as the sum of the true counts of its whole, and the margins in them."""
    options = truth.job.options
    dividing = [by for by, name in subgroup_columns(options).items() if name not in options.tune]
    margins = Margins()
    if not truth.job.asked.as_before_0_3:
        # Where the truth lacks a column, each of the release's values of it has the whole truth.
        dividing = [column for column in dividing if column in truth.by]
        levels = _level_columns(counts, dividing)
        dividing = [column for column in dividing if column not in levels]
        margins = find_margins(truth, dividing)
    wholes = [values_without(values, dividing) for values in counts.settings]

    subgroup_totals: dict[Hashable, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    setting_totals: dict[int, float] = {}
    trials = counts.tables[TRIALS.name]
    columns = [trials[name].tolist() for name in ("setting", "trial", "true_total")]
    for setting, trial, total in zip(*columns, strict=True):
        subgroup_totals[wholes[setting]][trial].append(total)
        setting_totals[setting] = total

    trial_totals = {}
    for whole, by_trial in subgroup_totals.items():
        trial_totals[whole] = sorted(map(math.fsum, by_trial.values()))
    if truth.joined_to:
        trial_totals |= _totals_across_budgets(truth, counts.settings, dividing, setting_totals)

    scales = []
    for values, whole in zip(counts.settings, wholes, strict=True):
        totals = [total / margins.times_counted(values) for total in trial_totals[whole]]
        scales.append(_checked_scale(truth, values["scale"], totals))
    return scales, margins


def _level_columns(counts: FetchedTallies, columns: Sequence[str]) -> set[str]:
    """The --by columns whose values have equal true totals, in different numbers of groups."""
    trials = counts.tables[TRIALS.name]
    true_groups = trials["answers"] - trials["unknown"]
    rows = zip(trials["setting"].tolist(), trials["true_total"], true_groups, strict=True)
    # By dataset and then by subgroup. Any trial at any budget shows the same truth.
    datasets: dict[Hashable, dict[tuple[object, ...], tuple[float, int]]] = defaultdict(dict)
    for index, total, groups in rows:
        setting = counts.settings[index]
        dataset = values_without(setting, [*columns, *BUDGET_FIELDS])
        subgroup = tuple(setting[column] for column in columns)
        datasets[dataset][subgroup] = total, groups

    levels = set()
    for place, column in enumerate(columns):
        verdicts = [_are_levels(subgroups, place) for subgroups in datasets.values()]
        if True in verdicts and False not in verdicts:
            levels.add(column)
    return levels


def _are_levels(subgroups: dict[tuple[object, ...], tuple[float, int]], place: int) -> bool | None:
    """Whether the values of the column at `place` are levels; None if there is only one."""
    totals: dict[object, float] = defaultdict(float)
    groups: Counter[object] = Counter()
    for subgroup, (total, count) in subgroups.items():
        totals[subgroup[place]] += total
        groups[subgroup[place]] += count
    if len(totals) < 2:
        return None
    are_equal = math.isclose(min(totals.values()), max(totals.values()), rel_tol=1e-12)
    return are_equal and len(set(groups.values())) > 1


def _totals_across_budgets(
    truth: NormalizedScan,
    settings: Sequence[SettingValues],
    dividing: Sequence[str],
    setting_totals: dict[int, float],
) -> dict[Hashable, list[float]]:
    """The totals of the wholes whose truth has subgroups that some budget does not hold."""
    budget_fields = [name for name in BUDGET_FIELDS if name not in truth.fields]
    settings_by_truth = defaultdict(list)
    for index, values in enumerate(settings):
        settings_by_truth[values_without(values, [*dividing, *budget_fields])].append(index)

    totals: dict[Hashable, list[float]] = {}
    for indices in settings_by_truth.values():
        subgroup_sizes = {}
        subgroups_held: Counter[Hashable] = Counter()  # by whole, and so by budget
        for index in indices:
            subgroup = tuple(settings[index][name] for name in dividing)
            subgroup_sizes[subgroup] = setting_totals[index]
            subgroups_held[values_without(settings[index], dividing)] += 1
        if min(subgroups_held.values()) >= len(subgroup_sizes):
            continue
        # Subgroups of one size that never all share a budget count the same records again.
        are_equal = len(set(subgroup_sizes.values())) == 1
        if are_equal and max(subgroups_held.values()) < len(subgroup_sizes):
            total = setting_totals[indices[0]]
        else:
            total = math.fsum(subgroup_sizes.values())
        for whole in subgroups_held:
            totals[whole] = [total]
    return totals


def _checked_scale(truth: NormalizedScan, stated: float | None, totals: list[float]) -> int:
    """The whole number on which the sorted totals of the trials, and any stated scale, agree."""
    low, high = totals[0], totals[-1]
    scale = round(low)
    if not math.isclose(low, high, rel_tol=1e-12, abs_tol=1e-6):
        problem = f"{low:.15g} in one trial and {high:.15g} in another"
    elif scale < 1 or not math.isclose(low, scale, rel_tol=1e-12, abs_tol=1e-6):
        problem = f"{low:.15g}, which is no number of records"
    elif stated not in (None, scale):
        problem = f"{scale}, but the scale column says {stated:.0f}"
    else:
        return scale
    raise InputError(
        f"{truth.tables[0].origin}: for --scale sum the true counts add up to {problem}. "
        "Give the number of records with --scale N or in a column."
    )
