"""The chance that a fresh release meets a limit, under noise of each of several sizes.

Every limit takes one of two forms: at most a share of the answers may miss, or an average over
the answers must be small. The release itself must meet it, and so must a review of as many trials
as there are today.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from reporter import steps
from reporter.analysis.figures.metric import WITHIN
from reporter.analysis.figures.setting import FIGURES, MEANS
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.analysis.forecast.model import NoiseModel, Rescaled
from reporter.analysis.statistics.t_tests import t_95
from reporter.tallies.request import Allowance, GroupFilter
from reporter.tallies.tables import Floats

# For a limit on a percentile: the share of answers that may exceed it, and its unit.
PERCENTILES = {
    "median_abs_error": (0.5, "absolute"),
    "p95_abs_error": (0.05, "absolute"),
    "max_abs_error": (0.0, "absolute"),
    "max_scaled_error": (0.0, "scaled"),
    "median_relative_error": (0.5, "relative"),
}
# For a limit on an average: what the errors are divided by.
AVERAGES = {
    "mean_abs_error": "answers",
    "mean_abs_error_released": "answers",
    "rmse": "answers",
    "bias": "answers",
    "bias_released": "answers",
    "mean_scaled_error": "records",
    "relative_error": "true_total",
    "relative_bias": "true_total",
    "relative_bias_released": "true_total",
    "mean_relative_error": "each_truth",
    "mean_signed_relative_error": "each_truth",
}
SIGNED = [metric for metric in AVERAGES if FIGURES[metric].is_signed]
_NEXT_BELOW = 1 - 1e-9  # makes the excluded top of a step an included one


@dataclass(frozen=True)
class MissLimit:
    """At most `share` of the selected answers may be further off than the allowance."""

    groups: GroupFilter
    allowance: Allowance
    share: float
    existing_only: bool  # groups whose true count is 0 take no part


@dataclass(frozen=True)
class AverageLimit:
    """An average of the selected answers' errors may be at most `value`."""

    groups: GroupFilter
    metric: str  # one of AVERAGES
    value: float


@dataclass(frozen=True)
class Chances:
    """The chance that a fresh release meets a limit on its error, at several sizes of noise."""

    passing: Floats  # the chance that it is met
    expected: Floats  # the share of misses, or the average
    deviation: Floats  # the standard deviation of that, over all of today's trials together
    rarities: Floats  # of the noise that decides it
    selected: Rescaled


def form_of(
    limit: ErrorLimit, groups: GroupFilter, tallies: SettingTallies, model: NoiseModel
) -> MissLimit | AverageLimit | None:
    """The limit in one of the two forms; None if its figure does not follow from the noise."""
    metric, value = limit.metric, limit.value
    if metric == WITHIN:
        allowance = limit.selection.allowance or tallies.allowance
        return MissLimit(groups, allowance, 1 - value, existing_only=True)
    if metric in PERCENTILES:
        share, unit = PERCENTILES[metric]
        return MissLimit(groups, Allowance(**{unit: value}), share, unit == "relative")
    if metric in AVERAGES:
        return AverageLimit(groups, metric, value)
    if metric not in ("trusted_from", "dependable_from") or value < 1:
        return None

    # Larger counts do better under plain noise, so the step that holds the limit decides.
    step = steps.step_of(value)
    low, high = steps.low_of(step) or 0, steps.high_of(step) * _NEXT_BELOW
    if metric == "trusted_from":
        in_step = GroupFilter(published_min=low, published_max=high)
        return MissLimit(in_step, tallies.allowance, 1 - float(tallies.coverage), False)
    tolerated = tallies.tolerated_error or 0
    if (model.sizes > high).all() and not tallies.key.sized_by_count:
        allowed = max(value * tallies.tolerance, tolerated)
        return AverageLimit(GroupFilter(), "mean_abs_error_released", allowed)
    in_step = GroupFilter(true_min=low, true_max=high)
    if tolerated > value * tallies.tolerance:
        return AverageLimit(in_step, "mean_abs_error", tolerated)
    return AverageLimit(in_step, "relative_error", tallies.tolerance)


def chances_of(
    form: MissLimit | AverageLimit, model: NoiseModel, factors: Floats, trials: int
) -> Chances:
    """How the limit fares under each factor of today's noise, in a review of so many trials."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if isinstance(form, MissLimit):
            chances = _chances_of_misses(form, model, factors, trials)
        else:
            chances = _chances_of_average(form, model, factors, trials)
    return replace(chances, passing=np.nan_to_num(chances.passing))


def _chances_of_misses(form: MissLimit, model: NoiseModel, factors: Floats, trials: int) -> Chances:
    if form.existing_only:
        model = model.where(model.sizes > 0)
    selected = Rescaled(model, form.groups, factors)
    groups = selected.model.groups
    missed = selected.missed(form.allowance)
    answers = selected.selected @ groups
    misses = missed @ groups
    squares = missed**2 @ groups

    in_release = _chance_of_at_most(form.share * answers, misses, squares)
    in_review = _chance_of_at_most(form.share * answers * trials, misses * trials, squares * trials)
    rarities = model.shape.rarity(selected.noise_allowed(form.allowance))
    return Chances(
        passing=np.minimum(in_release, in_review) * (answers > 0),
        expected=misses / answers,
        deviation=np.sqrt((misses - squares).clip(min=0) * trials + 1) / (answers * trials),
        rarities=np.nan_to_num((rarities * missed) @ groups / misses),
        selected=selected,
    )


def _chance_of_at_most(most: Floats, misses: Floats, squares: Floats) -> Floats:
    """The chance of so few misses, by the binomial that has their mean and their variance."""
    from scipy import special  # slow to load

    most = np.floor(most + 1e-6)
    each = (squares / misses).clip(max=1)
    attempts = misses / each
    chance: Floats = np.where(
        attempts > most, special.betainc(attempts - most, most + 1, 1 - each), 1
    )
    return chance


def _chances_of_average(
    form: AverageLimit, model: NoiseModel, factors: Floats, trials: int
) -> Chances:
    from scipy import special

    divisor = AVERAGES[form.metric]
    if divisor == "each_truth":
        model = model.where(model.magnitudes > 0)
    selected = Rescaled(model, form.groups, factors)
    groups, magnitudes = selected.model.groups, selected.model.magnitudes
    weights = 1 / magnitudes if divisor == "each_truth" else np.ones_like(groups)
    total = selected.selected @ (groups * magnitudes if divisor == "true_total" else groups)
    if divisor == "records":
        total = total * model.records

    power = 2 if form.metric == "rmse" else 1
    means = selected.moment(power, signed=form.metric in SIGNED)
    variances = (selected.moment(2 * power) - means**2).clip(min=0)
    average = means @ (groups * weights) / total
    deviation = np.sqrt(variances @ (groups * weights**2)) / total
    if form.metric == "rmse":
        average = np.sqrt(average)
        deviation = deviation / (2 * average)

    if form.metric in SIGNED:
        passing = special.ndtr((form.value - average) / deviation)
        passing -= special.ndtr((-form.value - average) / deviation)
    else:
        # In standard deviations. The root of an average is near normal even if most errors are 0.
        room = 2 * (np.sqrt(form.value * average) - average) / deviation
        room[average == 0] = np.inf
        if form.metric in MEANS and trials > 1:
            # The review passes when the top of its interval does, and that varies too.
            reach = t_95(trials - 1)
            in_review = (room * math.sqrt(trials) - reach) / math.hypot(
                1, reach / math.sqrt(2 * (trials - 1))
            )
            room = np.minimum(room, in_review)
        passing = special.ndtr(room)
    rarities = np.full(len(factors), float(power))
    return Chances(passing, average, deviation / math.sqrt(trials), rarities, selected)
