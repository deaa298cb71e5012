"""The only place where a verdict is decided. Missing evidence never passes."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.guide import FEWEST_ANSWERS
from reporter.analysis.measured import SizeClass
from reporter.analysis.noise import NoiseFault
from reporter.analysis.selection import equals, field_named
from reporter.analysis.setting import MEANS, Setting
from reporter.analysis.t_tests import Interval, t_95
from reporter.levels import settled
from reporter.review.criteria import SIZE_CLASS, Bounds, Condition, Criterion
from reporter.typed import typed_number

Verdict = Literal["pass", "inconclusive", "fail"]
Grounds = Literal[
    "interval",
    "observed",
    "no_figure",
    "few_trials",
    "no_noise",
    "repeated_trials",
    "not_dependable",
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
        for one in judged:
            check = Check(name, one.verdict, rule.judges_accuracy, one.size_class is not None)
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
        return replace(judgement, verdict="inconclusive", grounds=faults[judgement.setting])
    return judgement


def _judgements(settings: Sequence[Setting], rule: Criterion, name: str) -> Iterator[Judgement]:
    conditions = {
        field_named(field, settings, f"criterion {name!r}, where", SIZE_CLASS): condition
        for field, condition in rule.where.items()
    }
    sizes = conditions.pop(SIZE_CLASS, None)
    for index, setting in enumerate(settings):
        if not all(_meets(setting.value_of(f), wanted) for f, wanted in conditions.items()):
            continue
        if sizes is None:
            yield _judge(index, setting, None, rule)
            continue
        classes = [one for one in setting.size_classes or () if _meets(one.low, sizes)]
        # Class 0 has no relative error by definition, which is not missing evidence.
        measured = [one for one in classes if _figure(setting, one, rule.metric) is not None]
        yield from (_judge(index, setting, size_class, rule) for size_class in measured)
        if not measured:
            yield Judgement(index, None, "inconclusive", "no_figure", None)


def _meets(value: str | float | None, condition: Condition) -> bool:
    if isinstance(condition, Bounds):
        number = typed_number(value)
        return number is not None and condition.low <= number <= condition.high
    options = condition if isinstance(condition, tuple) else (condition,)
    return any(equals(value, option) for option in options)


def _figure(setting: Setting, size_class: SizeClass | None, metric: str) -> float | None:
    if size_class and metric == "mean_scaled_error":
        return size_class.mean_abs_error / setting.scale
    if metric == "epsilon" and setting.no_privacy:
        return math.inf
    if metric == "missing_below" and setting.dropped_share == 0:
        return 0
    value: float | None = getattr(size_class or setting, metric)
    return value


def _judge(
    index: int, setting: Setting, size_class: SizeClass | None, rule: Criterion
) -> Judgement:
    place = index, size_class.low if size_class else None
    value = _figure(setting, size_class, rule.metric)
    has_trials = setting.trials >= rule.trials_required
    if rule.metric == "trusted_from" and has_trials and _falls_short_above(setting, rule.high):
        return Judgement(*place, "fail", "not_dependable", None)
    if value is None:
        return Judgement(*place, "inconclusive", "no_figure", None)
    interval = None
    if rule.metric in MEANS and setting.interval and not size_class:
        unit = setting.scale if rule.metric == "mean_abs_error" else 1
        interval = setting.interval[0] * unit, setting.interval[1] * unit
    if not has_trials:
        return Judgement(
            *place, "inconclusive", "few_trials", value, interval, rule.trials_required
        )
    low, high = map(settled, interval or (value, value))
    grounds: Grounds = "interval" if interval else "observed"
    if rule.low <= low and high <= rule.high:
        return Judgement(*place, "pass", grounds, value, interval)
    if low > rule.high or high < rule.low:
        return Judgement(*place, "fail", grounds, value, interval)
    needed = _trials_to_settle(setting, value, rule)
    return Judgement(*place, "inconclusive", grounds, value, interval, needed)


def _falls_short_above(setting: Setting, limit: float) -> bool:
    """A limit on `trusted_from` asks that all larger counts be dependable, the largest too."""
    above = sum(step.answers for step in setting.published_steps or () if (step.low or 0) >= limit)
    if setting.trusted_from is None:
        return above >= FEWEST_ANSWERS
    return bool(setting.ceiling) and setting.trusted_from <= limit < math.inf


def _trials_to_settle(setting: Setting, value: float, rule: Criterion) -> int | None:
    """How many trials would clear the limit, if the mean and the spread stayed as they are."""
    gap = min(abs(math.log(limit / value)) for limit in (rule.min, rule.max) if limit and limit > 0)
    spread = (setting.standard_error or 0) * math.sqrt(setting.trials) / setting.mean_scaled_error
    counts = range(setting.trials + 1, MOST_TRIALS)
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
