"""The only place where a verdict is decided. Missing evidence never passes."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.selection import equals, field_named
from reporter.analysis.setting import MEANS, Interval, Setting, SizeClass
from reporter.analysis.student import t_95
from reporter.levels import settled
from reporter.review.criteria import SIZE_CLASS, Bounds, Condition, Criterion
from reporter.typed import typed_number

Verdict = Literal["pass", "inconclusive", "fail"]
Grounds = Literal["interval", "observed", "no_figure", "few_trials"]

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


def review(
    settings: Sequence[Setting], criteria: Sequence[Criterion]
) -> tuple[Review | None, dict[int, Verdict]]:
    """The review, and the verdict on each setting that it judged, from the worst to the best."""
    outcomes = []
    ranked = []
    for number, rule in enumerate(criteria, 1):
        name = rule.name or f"Criterion {number}"
        judged = [(_badness(one, rule), one) for one in _judgements(settings, rule, name)]
        judged.sort(key=lambda entry: entry[0], reverse=True)
        worst = judged[0][1] if judged else None
        outcomes.append(
            Outcome(
                name=name,
                verdict=worst.verdict if worst else "inconclusive",
                rule=rule,
                selected=len({one.setting for _, one in judged}),
                worst=worst,
                faults=tuple(one for _, one in judged if one.verdict != "pass"),
            )
        )
        ranked += judged
    if not outcomes:
        return None, {}
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    verdict = max((outcome.verdict for outcome in outcomes), key=SEVERITY.__getitem__)
    by_setting: dict[int, Verdict] = {}
    for _, one in ranked:
        by_setting.setdefault(one.setting, one.verdict)
    return Review(verdict, tuple(outcomes)), by_setting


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
    value: float | None = getattr(size_class or setting, metric)
    return value


def _judge(
    index: int, setting: Setting, size_class: SizeClass | None, rule: Criterion
) -> Judgement:
    place = index, size_class.low if size_class else None
    value = _figure(setting, size_class, rule.metric)
    if value is None:
        return Judgement(*place, "inconclusive", "no_figure", None)
    interval = None
    if rule.metric in MEANS and setting.interval and not size_class:
        unit = setting.scale if rule.metric == "mean_abs_error" else 1
        interval = setting.interval[0] * unit, setting.interval[1] * unit
    if setting.trials < rule.trials_required:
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
        return SEVERITY[judgement.verdict], -math.inf
    excesses = [
        sign * (value - limit) / (abs(limit) or 1)
        for sign, limit in ((1, rule.high), (-1, rule.low))
        if math.isfinite(limit)
    ]
    return SEVERITY[judgement.verdict], max(excesses)
