"""Holds one setting against one criterion. Missing evidence never passes."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.figures.metric import WITHIN, MetricResult, Misses
from reporter.analysis.figures.setting import MEANS, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.statistics.sums import ratio
from reporter.analysis.statistics.t_tests import Interval, interval_of, t_95
from reporter.levels import round_float_noise
from reporter.review.change import Change
from reporter.review.criteria import Criterion
from reporter.tallies.tables import WorstQuery

Verdict = Literal["pass", "inconclusive", "fail"]
Grounds = Literal[
    "interval",  # the 95% interval of a mean was held against the limit
    "observed",  # the value itself was
    "no_figure",  # the input cannot give the figure
    "few_trials",
    "no_noise",  # this and the next two would pass, but the noise is broken
    "too_little_noise",
    "repeated_trials",
    "not_dependable",  # there is no size from which all larger counts are dependable
    "no_groups",  # the criterion selects none
    "not_counted",  # a stored report was made without this criterion
    "no_partner",  # there is no previous release, or nothing in it to compare with
]

MOST_TRIALS = 1_000_000  # that are ever suggested


@dataclass(frozen=True)
class Judgement:
    """The verdict of one criterion on one setting, or on one size class of it, with its reason."""

    setting: int  # its index
    size_class: int | None  # by its first count
    verdict: Verdict
    grounds: Grounds
    value: float | None
    interval: Interval | None = None
    trials_needed: int | None = None  # to settle it, where it is inconclusive
    trials_passing: int | None = None  # those that meet the limit on their own
    answers: int | None = None  # that were judged, where it does not pass
    misses: tuple[Misses, ...] | None = None  # those of them that miss the limit on their own
    missed_queries: tuple[WorstQuery, ...] | None = None  # only on request


@dataclass(frozen=True)
class Evidence:
    """The value of a criterion's metric in one setting, and how sure that is."""

    value: float | None
    standard_error: float | None  # only a mean over several trials has one
    trials: int


def judge(index: int, setting: Setting, size_class: SizeClass | None, rule: Criterion) -> Judgement:
    """The verdict on the setting at `index`, with how many trials pass and which answers miss."""
    result = result_for(setting, size_class.low if size_class else None, rule)
    judgement = _against_limit(index, setting, size_class, result, rule)
    if result is None or judgement.value is None:
        return judgement
    if result.trial_values is not None:
        values = map(round_float_noise, result.trial_values)
        passing = sum(rule.low <= value <= rule.high for value in values)
        judgement = replace(judgement, trials_passing=passing)
    has_misses = result.question == rule.question and result.question.selection.miss
    if judgement.verdict == "pass" or not has_misses:
        return judgement
    return replace(
        judgement, answers=result.answers, misses=result.misses, missed_queries=result.queries
    )


def judge_change(index: int, setting: Setting, change: Change | None, rule: Criterion) -> Judgement:
    """The verdict on a setting's `ratio_to_previous`. `change` is None if it has no partner."""
    if change is None:
        return Judgement(index, None, "inconclusive", "no_partner", None)
    now, before = setting.mean_abs_error_released, change.previous_mean_abs_error_released
    if now is None or before is None:
        return Judgement(index, None, "inconclusive", "no_figure", None)
    if now == before:
        value = 1.0  # also where both are exact
    elif before == 0:
        value = math.inf
    else:
        value = now / before
    if setting.trials < rule.trials_required:
        needed = rule.trials_required
        return Judgement(index, None, "inconclusive", "few_trials", value, trials_needed=needed)
    is_within = rule.low <= round_float_noise(value) <= rule.high
    return Judgement(index, None, "pass" if is_within else "fail", "observed", value)


def figure_of(setting: Setting, size_class: SizeClass | None, metric: str) -> float | None:
    """A metric of the whole setting or of a size class, as a limit is held against it."""
    if size_class and metric == "mean_scaled_error":
        return ratio(size_class.mean_abs_error, setting.scale)
    if metric == "epsilon" and setting.no_privacy:
        return math.inf
    if metric == "missing_below" and setting.dropped_share == 0:
        return 0
    value: float | None = getattr(size_class or setting, metric)
    return value


def result_for(setting: Setting, size_class: int | None, rule: Criterion) -> MetricResult | None:
    """What was counted for this criterion, or else for one that differs only in its limit.

    The latter has the right value, though not the right misses.
    """
    request = rule.question
    if request is None:
        return None
    alike = []
    for result in setting.counted:
        selection = result.question.selection
        if (result.question.metric, result.size_class) != (rule.metric, size_class):
            continue
        if result.question == request:
            return result
        has_same_tolerance = rule.metric != WITHIN or selection.allowance == rule.own_allowance
        if selection.groups == request.selection.groups and has_same_tolerance:
            alike.append(result)
    return alike[0] if alike else None


def _against_limit(
    index: int,
    setting: Setting,
    size_class: SizeClass | None,
    result: MetricResult | None,
    rule: Criterion,
) -> Judgement:
    subject = index, size_class.low if size_class else None
    evidence = _evidence(setting, size_class, result, rule)
    value = evidence.value
    has_trials = evidence.trials >= rule.trials_required
    if rule.metric == "trusted_from" and has_trials and _falls_short_above(setting, rule.high):
        return Judgement(*subject, "fail", "not_dependable", None)
    if value is None:
        return Judgement(*subject, "inconclusive", _what_lacks(setting, result, rule), None)
    interval = interval_of(value, evidence.standard_error, evidence.trials)
    if not has_trials:
        needed: int | None = rule.trials_required
        return Judgement(*subject, "inconclusive", "few_trials", value, interval, needed)
    low, high = map(round_float_noise, interval or (value, value))
    grounds: Grounds = "interval" if interval else "observed"
    if rule.low <= low and high <= rule.high:
        return Judgement(*subject, "pass", grounds, value, interval)
    if low > rule.high or high < rule.low:
        return Judgement(*subject, "fail", grounds, value, interval)
    needed = _trials_to_settle(evidence.trials, value, evidence.standard_error or 0, rule)
    return Judgement(*subject, "inconclusive", grounds, value, interval, needed)


def _evidence(
    setting: Setting, size_class: SizeClass | None, result: MetricResult | None, rule: Criterion
) -> Evidence:
    if rule.needs_counting:
        if result is None:
            return Evidence(None, None, setting.trials)
        return _evidence_of_selection(setting, result, rule)
    value = figure_of(setting, size_class, rule.metric)
    if rule.metric not in MEANS or size_class or setting.error_spread is None:
        return Evidence(value, None, setting.trials)
    if rule.metric == "mean_abs_error" and setting.kind == "count":  # its spread is scaled
        return Evidence(value, setting.error_spread * setting.scale, setting.trials)
    return Evidence(value, setting.error_spread, setting.trials)


def _evidence_of_selection(setting: Setting, result: MetricResult, rule: Criterion) -> Evidence:
    if rule.metric not in MEANS:
        return Evidence(result.value, None, setting.trials)
    standard_error = result.abs_standard_error
    if standard_error is not None and rule.metric == "mean_scaled_error":
        standard_error *= 1 / setting.scale
    # A trial in which no group was selected has no mean.
    return Evidence(result.value, standard_error, len(result.trial_values or ()))


def _what_lacks(setting: Setting, result: MetricResult | None, rule: Criterion) -> Grounds:
    if not (rule.needs_counting and setting.size_classes):
        return "no_figure"
    return "no_groups" if result else "not_counted"


def _falls_short_above(setting: Setting, limit: float) -> bool:
    """A limit on `trusted_from` asks that all larger counts be dependable, the largest too."""
    if setting.trusted_from is None:
        steps = setting.published_steps or ()
        return sum(step.answers for step in steps if (step.low or 0) >= limit) >= FEWEST_ANSWERS
    return bool(setting.ceiling) and setting.trusted_from <= limit < math.inf


def _trials_to_settle(
    trials: int, value: float, standard_error: float, rule: Criterion
) -> int | None:
    """How many trials would clear the limit, if the mean and the spread stayed as they are."""
    limits = [limit for limit in (rule.min, rule.max) if limit and limit > 0]
    gap = min(abs(math.log(limit / value)) for limit in limits)
    relative_spread = standard_error * math.sqrt(trials) / value

    def clears(count: int) -> bool:
        return t_95(count - 1) * relative_spread / math.sqrt(count) < gap

    counts = range(trials + 1, MOST_TRIALS)
    place = bisect_left(counts, True, key=clears)
    return counts[place] if place < len(counts) else None
