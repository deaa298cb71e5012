"""The only place where a verdict is decided. Missing evidence never passes."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.figures.guide import FEWEST_ANSWERS
from reporter.analysis.figures.metric import MetricResult, Misses
from reporter.analysis.figures.setting import FIGURES, MEANS, Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.filters import check_named, equals, field_named, has_value
from reporter.analysis.findings.noise_faults import NoiseFault
from reporter.analysis.statistics.sums import ratio
from reporter.analysis.statistics.t_tests import Interval, interval_of, t_95
from reporter.errors import InputError
from reporter.flag_numbers import parse_flag_number
from reporter.levels import round_float_noise
from reporter.review.criteria import (
    COUNT_KEYS,
    RELEASED,
    SIZE_CLASS,
    WITHIN,
    Bounds,
    Condition,
    Criterion,
)
from reporter.tallies.tables import WorstQuery

Verdict = Literal["pass", "inconclusive", "fail"]
Grounds = Literal[
    "interval",
    "observed",
    "no_figure",
    "few_trials",
    "no_noise",
    "repeated_trials",
    "not_dependable",
    "no_groups",
    "not_counted",
]

SEVERITY: dict[Verdict, int] = {"pass": 0, "inconclusive": 1, "fail": 2}
MOST_TRIALS = 1_000_000


@dataclass(frozen=True)
class Judgement:
    """One criterion on one setting, or on one size class of it."""

    setting: int
    size_class: int | None
    verdict: Verdict
    grounds: Grounds
    value: float | None
    interval: Interval | None = None
    trials_needed: int | None = None
    trials_passing: int | None = None  # those that meet the limit on their own
    answers: int | None = None  # that were judged, where it does not pass
    misses: tuple[Misses, ...] | None = None  # those of them that miss the limit on their own
    missed_queries: tuple[WorstQuery, ...] | None = None


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: Verdict
    rule: Criterion
    selected: int  # settings
    worst: Judgement | None  # None when nothing was selected
    faults: tuple[Judgement, ...]  # all that did not pass, worst first


@dataclass(frozen=True)
class Review:
    verdict: Verdict
    criteria: tuple[Outcome, ...]


@dataclass(frozen=True)
class Check:
    """How one setting fares against one criterion."""

    name: str
    verdict: Verdict
    judges_accuracy: bool
    some_sizes_only: bool


def review(
    settings: Sequence[Setting], criteria: Sequence[Criterion], faults: Mapping[int, NoiseFault]
) -> tuple[Review | None, dict[int, list[Check]]]:
    """The review, and the checks on each setting that it judged, from the worst to the best."""
    outcomes = []
    ranked = []
    checks: dict[int, dict[int, Check]] = {}
    for number, rule in enumerate(criteria, 1):
        name = rule.name or f"Criterion {number}"
        judged = [_gated(one, faults) for one in _judgements(settings, rule, name)]
        judged.sort(key=lambda one: _badness(one, rule), reverse=True)
        outcomes.append(
            Outcome(
                name=name,
                verdict=judged[0].verdict if judged else "inconclusive",
                rule=rule,
                selected=len({one.setting for one in judged}),
                worst=judged[0] if judged else None,
                faults=tuple(one for one in judged if one.verdict != "pass"),
            )
        )
        some_sizes = any(key in rule.where for key in COUNT_KEYS)
        for one in judged:
            check = Check(
                name, one.verdict, rule.judges_accuracy, one.size_class is not None or some_sizes
            )
            checks.setdefault(one.setting, {}).setdefault(number, check)
            ranked.append((_badness(one, rule), one.setting))
    if not outcomes:
        return None, {}
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    verdict = max((outcome.verdict for outcome in outcomes), key=SEVERITY.__getitem__)
    return Review(verdict, tuple(outcomes)), {at: [*checks[at].values()] for _, at in ranked}


def verdict_on(checks: Sequence[Check]) -> Verdict | None:
    """A setting does not pass unless some check judges its accuracy."""
    verdict = max((check.verdict for check in checks), key=SEVERITY.__getitem__, default=None)
    return None if verdict == "pass" and not any(c.judges_accuracy for c in checks) else verdict


def _gated(judgement: Judgement, faults: Mapping[int, NoiseFault]) -> Judgement:
    """Broken noise makes the errors look smaller, or surer, than they are."""
    if judgement.verdict == "pass" and judgement.setting in faults:
        grounds = faults[judgement.setting]
        return replace(judgement, verdict="inconclusive", grounds=grounds, trials_passing=None)
    return judgement


def _judgements(settings: Sequence[Setting], rule: Criterion, name: str) -> Iterator[Judgement]:
    place = f"criterion {name!r}, where"
    conditions = {
        field_named(field, settings, place, SIZE_CLASS, *COUNT_KEYS, RELEASED): condition
        for field, condition in rule.where.items()
        if field not in rule.of_groups
    }
    sizes = conditions.pop(SIZE_CLASS, None)
    for field, condition in conditions.items():
        if field in (*COUNT_KEYS, RELEASED) and not any(field in one.by for one in settings):
            form = "true" if field == RELEASED else "{ min = 100 }"
            raise InputError(f"{place}: write it as {field} = {form}.")
        for wanted in _options(condition):
            check_named(settings, field, wanted, place)
    # A sum has no scaled error by definition, which is not missing evidence.
    counts_only = rule.metric in FIGURES and FIGURES[rule.metric].counts_only
    for index, setting in enumerate(settings):
        is_selected = all(_selects(setting, *condition) for condition in conditions.items())
        if not is_selected or (counts_only and setting.kind != "count"):
            continue
        if sizes is None:
            yield _judge(index, setting, None, rule)
            continue
        classes = [one for one in setting.size_classes or () if _meets(one.low, sizes)]
        # Nor has class 0 a relative error.
        measured = [one for one in classes if _figure(setting, one, rule.metric) is not None]
        yield from (_judge(index, setting, size_class, rule) for size_class in measured)
        if not measured:
            yield Judgement(index, None, "inconclusive", "no_figure", None)


def _options(condition: Condition) -> tuple[str | float, ...]:
    if isinstance(condition, Bounds):
        return ()
    return condition if isinstance(condition, tuple) else (condition,)


def _selects(setting: Setting, field: str, condition: Condition) -> bool:
    by_name = any(has_value(setting, field, option) for option in _options(condition))
    return by_name or _meets(setting.value_of(field), condition)


def _meets(value: str | float | None, condition: Condition) -> bool:
    if isinstance(condition, Bounds):
        number = parse_flag_number(value)
        return number is not None and condition.low <= number <= condition.high
    return any(equals(value, option) for option in _options(condition))


def _figure(setting: Setting, size_class: SizeClass | None, metric: str) -> float | None:
    if size_class and metric == "mean_scaled_error":
        return ratio(size_class.mean_abs_error, setting.scale)
    if metric == "epsilon" and setting.no_privacy:
        return math.inf
    if metric == "missing_below" and setting.dropped_share == 0:
        return 0
    value: float | None = getattr(size_class or setting, metric)
    return value


def _counted_for(setting: Setting, size_class: int | None, rule: Criterion) -> MetricResult | None:
    """One that was counted for another limit has the value, though not the misses."""
    question = rule.question
    alike = [
        one
        for one in setting.counted
        if question
        and (one.question.metric, one.size_class) == (rule.metric, size_class)
        and one.question.selection.groups == question.selection.groups
        and (rule.metric != WITHIN or one.question.selection.allowance == rule.own_allowance)
    ]
    return min(alike, key=lambda one: one.question != question, default=None)


def _judge(
    index: int, setting: Setting, size_class: SizeClass | None, rule: Criterion
) -> Judgement:
    low = size_class.low if size_class else None
    counted = _counted_for(setting, low, rule)
    judgement = _against_limit(index, setting, size_class, counted, rule)
    if counted is None or judgement.value is None:
        return judgement
    if counted.trial_values is not None:
        passing = sum(
            rule.low <= round_float_noise(value) <= rule.high for value in counted.trial_values
        )
        judgement = replace(judgement, trials_passing=passing)
    question = counted.question
    if judgement.verdict == "pass" or question != rule.question or not question.selection.miss:
        return judgement
    return replace(
        judgement, answers=counted.answers, misses=counted.misses, missed_queries=counted.queries
    )


def _against_limit(
    index: int,
    setting: Setting,
    size_class: SizeClass | None,
    counted: MetricResult | None,
    rule: Criterion,
) -> Judgement:
    place = index, size_class.low if size_class else None
    value, trials = _figure(setting, size_class, rule.metric), setting.trials
    spread = setting.error_spread
    unit: float = (
        setting.scale if rule.metric == "mean_abs_error" and setting.kind == "count" else 1
    )
    if rule.needs_counting and counted:
        value, spread = counted.value, counted.abs_standard_error
        unit = 1 if rule.metric == "mean_abs_error" else 1 / setting.scale
        trials = len(counted.trial_values or ()) if rule.metric in MEANS else trials
    elif rule.needs_counting:
        value = None
    has_trials = trials >= rule.trials_required
    if rule.metric == "trusted_from" and has_trials and _falls_short_above(setting, rule.high):
        return Judgement(*place, "fail", "not_dependable", None)
    if value is None:
        return Judgement(*place, "inconclusive", _lack(setting, counted, rule), None)
    spread = (
        spread * unit if spread is not None and rule.metric in MEANS and not size_class else None
    )
    interval = interval_of(value, spread, trials)
    if not has_trials:
        return Judgement(
            *place, "inconclusive", "few_trials", value, interval, rule.trials_required
        )
    low, high = map(round_float_noise, interval or (value, value))
    grounds: Grounds = "interval" if interval else "observed"
    if rule.low <= low and high <= rule.high:
        return Judgement(*place, "pass", grounds, value, interval)
    if low > rule.high or high < rule.low:
        return Judgement(*place, "fail", grounds, value, interval)
    needed = _trials_to_settle(trials, value, spread or 0, rule)
    return Judgement(*place, "inconclusive", grounds, value, interval, needed)


def _lack(setting: Setting, counted: MetricResult | None, rule: Criterion) -> Grounds:
    if not (rule.needs_counting and setting.size_classes):
        return "no_figure"
    return "no_groups" if counted else "not_counted"


def _falls_short_above(setting: Setting, limit: float) -> bool:
    """A limit on `trusted_from` asks that all larger counts be dependable, the largest too."""
    above = sum(step.answers for step in setting.published_steps or () if (step.low or 0) >= limit)
    if setting.trusted_from is None:
        return above >= FEWEST_ANSWERS
    return bool(setting.ceiling) and setting.trusted_from <= limit < math.inf


def _trials_to_settle(
    trials: int, value: float, standard_error: float, rule: Criterion
) -> int | None:
    """How many trials would clear the limit, if the mean and the spread stayed as they are."""
    gap = min(abs(math.log(limit / value)) for limit in (rule.min, rule.max) if limit and limit > 0)
    spread = standard_error * math.sqrt(trials) / value
    counts = range(trials + 1, MOST_TRIALS)
    place = bisect_left(counts, True, key=lambda n: t_95(n - 1) * spread / math.sqrt(n) < gap)
    return counts[place] if place < len(counts) else None


def _badness(judgement: Judgement, rule: Criterion) -> tuple[int, float]:
    """The verdict, then how far past its limit the value is, as a share of that limit."""
    value = judgement.value
    if value is None:
        return SEVERITY[judgement.verdict], math.inf if judgement.verdict == "fail" else -math.inf
    excesses = [
        sign * (value - limit) / (abs(limit) or 1)
        for sign, limit in ((1, rule.high), (-1, rule.low))
        if math.isfinite(limit)
    ]
    return SEVERITY[judgement.verdict], max(excesses)
