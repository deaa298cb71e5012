"""The way into forecasts: how each limit would fare at other budgets, and the chart's curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reporter import steps
from reporter.analysis.figures.metric import WITHIN, MetricResult
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.forecast.chances import (
    SIGNED,
    AverageLimit,
    Chances,
    MissLimit,
    chances_of,
    form_of,
)
from reporter.analysis.forecast.limits import CurvePoint, ErrorLimit, Forecast, Promise
from reporter.analysis.forecast.model import NoiseModel, Rescaled, model_of
from reporter.analysis.forecast.pattern import ErrorPattern, pattern_of
from reporter.analysis.forecast.promise import promise_from, size_that_meets
from reporter.analysis.statistics.sums import TallyRows
from reporter.levels import rounded
from reporter.tallies.declared import SELECTED
from reporter.tallies.request import GroupFilter, Selection
from reporter.tallies.tables import Floats

FURTHEST = 32  # times less or more noise. An error that is hidden today may show beyond that
NINE_IN_TEN = 1.2816  # standard deviations
FEW_DROPPED = 0.002  # of the selected answers: so few do not decide a criterion
FIT_SIGMAS = 4  # by which today's value may differ from the model's
FIT_SHARE = 0.25  # and by this share besides, as the model's bins are coarse
DIGITS = 6  # that are stored, so that the two engines give the same report

_COARSE = np.geomspace(1 / FURTHEST, FURTHEST, 11)
_TODAY = 5  # the place of the factor 1 in those
_CURVE = np.geomspace(1 / 8, 8, 13)
_CURVE_AS_STORED = [rounded(noise, DIGITS) for noise in _CURVE.tolist()]


def with_outlook(
    setting: Setting,
    tallies: SettingTallies,
    source: ErrorPattern | None,
    limits: Sequence[ErrorLimit],
    selections: Sequence[Selection],
) -> Setting:
    """The setting with the pattern of its errors, a forecast for each limit, and its curve.

    `source` is the pattern of its table's counts, if it has any. `selections` are those that
    the tallies were taken with.
    """
    if not tallies.true_steps:
        return setting
    pattern = pattern_of(tallies, source)
    has_curve = setting.is_published_count
    model = None
    if pattern.is_plain and setting.budget and (limits or has_curve):
        model = model_of(tallies, pattern)

    forecasts = []
    for limit in limits:
        rows = None
        if limit.request:
            rows = tallies.rows_of_selection(SELECTED.name, selections.index(limit.selection))
        promise = _promise(limit, setting, tallies, rows)
        for size_class, groups in _by_class(limit, setting):
            forecast = Forecast(limit, size_class, promise=promise)
            if model:
                forecast = _forecast(forecast, groups, setting, tallies, model, pattern)
            forecasts.append(forecast)
    curve = _curve(tallies, model) if model and has_curve else None
    return replace(setting, error_pattern=pattern, forecasts=tuple(forecasts), budget_curve=curve)


def _by_class(limit: ErrorLimit, setting: Setting) -> Iterator[tuple[int | None, GroupFilter]]:
    """The groups that the limit is about: once in all, or for each size class."""
    if not limit.by_class:
        yield None, limit.selection.groups
        return
    for size_class in setting.size_classes or ():
        top = math.nextafter(size_class.top, 0) if size_class.low else 0
        yield size_class.low, GroupFilter(true_min=size_class.low, true_max=top)


def _promise(
    limit: ErrorLimit, setting: Setting, tallies: SettingTallies, rows: TallyRows | None
) -> Promise | None:
    size = None
    if limit.metric == "trusted_from" and not setting.ceiling:
        size = setting.trusted_from
    elif limit.metric == "dependable_from" and setting.dependable_from:
        size = steps.edge_at_or_above(setting.dependable_from)
    elif rows and not limit.by_class:
        size = size_that_meets(limit, tallies, rows)
    if not size:
        return None
    return promise_from(size, tallies, is_published=limit.metric == "trusted_from")


def _forecast(
    forecast: Forecast,
    groups: GroupFilter,
    setting: Setting,
    tallies: SettingTallies,
    model: NoiseModel,
    pattern: ErrorPattern,
) -> Forecast:
    """Fills in by how much the noise must change, or what keeps that from being said."""
    limit = forecast.question
    form = form_of(limit, groups, tallies, model)
    if form is None:
        is_on_dropped = pattern.drops_groups and limit.metric in ("dropped_share", "missing_below")
        return replace(forecast, obstacle="dropped_groups" if is_on_dropped else "other_metric")
    # A selection by published size takes in a changing few of the groups nearby.
    if not Rescaled(model, form.groups, _COARSE[:1]).selected.round().any():
        return replace(forecast, obstacle="few_answers")
    trials = max(setting.trials, limit.trials)
    coarse = chances_of(form, model, _COARSE, trials)
    if _turns_on_dropped(form, coarse):
        return replace(forecast, obstacle="dropped_groups")
    if not _fits_today(form, coarse, _result_today(forecast, setting), setting, pattern):
        return replace(forecast, obstacle="poor_fit")
    if coarse.passing[0] < 0.9:
        return replace(forecast, obstacle="out_of_range")

    # Look closer between the most noise that is safe and the least that is too much.
    safe = _COARSE[_first_below(coarse.passing, 0.9) - 1]
    too_much = _COARSE[min(_first_below(coarse.passing, 0.5), len(_COARSE) - 1)]
    factors = np.geomspace(safe, too_much, 17)
    fine = chances_of(form, model, factors, trials)
    even, likely = (_log_factor_at(chance, factors, fine.passing) for chance in (0.5, 0.9))
    rarity = fine.rarities[_first_below(fine.passing, 0.9) - 1]
    luck = math.hypot((even - likely) / NINE_IN_TEN, model.shape.luck(rarity))
    return replace(
        forecast,
        excess=round(-even, DIGITS),
        luck=round(luck * math.sqrt(pattern.dependence), DIGITS),
        most_noise=_most_noise(form, coarse, setting, pattern),
    )


def _first_below(passing: Floats, chance: float) -> int:
    """The place of the first chance below `chance`, or else the place after the last."""
    is_below = passing < chance
    return int(is_below.argmax()) if is_below.any() else len(passing)


def _log_factor_at(chance: float, factors: Floats, passing: Floats) -> float:
    """The logarithm of the factor at which the chance of passing first falls to `chance`."""
    from scipy import special  # slow to load

    scores = special.ndtri(np.minimum.accumulate(passing).clip(1e-9, 1 - 1e-9))
    return float(np.interp(-special.ndtri(chance), -scores, np.log(factors)))


def _turns_on_dropped(form: MissLimit | AverageLimit, chances: Chances) -> bool:
    """Whether groups that it would select are dropped. Another budget may move the threshold."""
    if isinstance(form, AverageLimit) and form.metric == "mean_abs_error_released":
        return False
    model = chances.selected.model
    selected = chances.selected.selected[_TODAY] * model.groups
    share = FEW_DROPPED
    if isinstance(form, MissLimit):
        share = min(share, form.share / 10)
    return bool((selected * (model.sizes > 0)) @ model.dropped_shares > share * selected.sum())


def _most_noise(
    form: MissLimit | AverageLimit, chances: Chances, setting: Setting, pattern: ErrorPattern
) -> float:
    """Up to how many times today's noise the forecast can be relied on."""
    if setting.derived and pattern.is_clamped and _is_raised_by_clamp(setting):
        return 1  # more noise would push more of its parts against the clamp
    if not pattern.drops_groups:
        return FURTHEST
    # A threshold may rise with the noise, and must stay below the groups that are selected.
    smallest = max(float(chances.selected.model.sizes.min()), form.groups.published_min or 0)
    return rounded(min(max(smallest / (pattern.clear_from or 1), 1), FURTHEST), DIGITS)


def _is_raised_by_clamp(total: Setting) -> bool:
    return abs(total.bias or 0) > FIT_SHARE * total.abs_error


def _result_today(forecast: Forecast, setting: Setting) -> MetricResult | None:
    """What was counted today for the limit, if it is on a figure of groups."""
    for result in setting.counted:
        if (result.question, result.size_class) == (forecast.question.request, forecast.size_class):
            return result
    return None


def _fits_today(
    form: MissLimit | AverageLimit,
    chances: Chances,
    today: MetricResult | None,
    setting: Setting,
    pattern: ErrorPattern,
) -> bool:
    """Whether today's value is no worse than the model says, but for luck."""
    if today is None or today.value is None:
        return True
    if isinstance(form, AverageLimit):
        measured = abs(today.value)
    elif today.question.metric == WITHIN:
        measured = 1 - today.value
    elif today.question.selection.allowance == form.allowance:
        measured = sum(misses.answers for misses in today.misses) / today.answers
    else:
        return True
    expected = abs(chances.expected[_TODAY])
    deviation = chances.deviation[_TODAY] * math.sqrt(pattern.dependence)
    slack = FIT_SIGMAS * deviation + FIT_SHARE * expected
    if isinstance(form, AverageLimit) and form.metric not in SIGNED and setting.leaves_out_dropped:
        # Means of tiny groups are often kept within bounds, and then do not shrink in step.
        return bool(abs(measured - expected) <= min(slack, expected / 2))
    return bool(measured <= expected + slack)


def _curve(tallies: SettingTallies, model: NoiseModel) -> tuple[CurvePoint, ...] | None:
    """The share within the tolerance under less and more noise. Dropped groups stay dropped."""
    existing = Rescaled(model.where(model.sizes > 0), GroupFilter(), _CURVE)
    groups = existing.model.groups
    if not len(groups):
        return None
    within = 1 - existing.missed(tallies.allowance)
    shares = within @ (groups * (1 - existing.model.dropped_shares)) / groups.sum()
    return tuple(
        CurvePoint(noise, round(share, 4))
        for noise, share in zip(_CURVE_AS_STORED, shares.tolist(), strict=True)
    )
