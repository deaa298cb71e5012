"""The review: each criterion is judged on each setting that it covers, and the worst decides."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.noise_faults import NoiseFault
from reporter.review.change import Change, Comparison
from reporter.review.coverage import (
    Conditions,
    Unmatched,
    classes_with_figure,
    conditions_of,
    covered_classes,
    covers,
    unmatched_values,
)
from reporter.review.criteria import COUNT_KEYS, RATIO_TO_PREVIOUS, SIZE_CLASS, Criterion
from reporter.review.judgement import Judgement, Verdict, judge, judge_change, result_for

SEVERITY: dict[Verdict, int] = {"pass": 0, "inconclusive": 1, "fail": 2}


@dataclass(frozen=True)
class Outcome:
    """The verdict of one criterion over all the settings that it covers."""

    name: str
    verdict: Verdict
    rule: Criterion
    selected: int  # how many settings it covers
    worst: Judgement | None  # None when it covers none
    faults: tuple[Judgement, ...]  # all that did not pass, worst first
    skipped: tuple[int, ...] = ()  # the settings that `skip_empty` let it pass over
    unmatched: tuple[
        Unmatched, ...
    ] = ()  # without `skip_empty`, any of these keeps it from passing


@dataclass(frozen=True)
class Review:
    """The verdict on a release: the worst of its criteria's, and the outcome of each."""

    verdict: Verdict
    criteria: tuple[Outcome, ...]


@dataclass(frozen=True)
class Check:
    """How one setting fares against one criterion, in brief, for a scorecard."""

    name: str  # of the criterion
    verdict: Verdict
    judges_accuracy: bool
    some_sizes_only: bool  # the criterion leaves out groups of some sizes


@dataclass(frozen=True)
class Ruling:
    """The judgements of all settings under one criterion, before they are merged into a verdict.

    A check that the review makes by itself is a ruling too, under a criterion that is made up for
    it with one of `BUILT_IN_METRICS`. Pages then list it like any other.
    """

    name: str
    rule: Criterion
    judgements: tuple[Judgement, ...]
    # Where its only judgement is of a whole release: the parts, which all get that verdict.
    shared_by: tuple[int, ...] = ()
    skipped: tuple[int, ...] = ()  # this and the next are as in `Outcome`
    unmatched: tuple[Unmatched, ...] = ()


ChecksBySetting = dict[int, list[Check]]  # by index, from the worst setting to the best


def criteria_rulings(
    settings: Sequence[Setting],
    criteria: Sequence[Criterion],
    faults: Mapping[int, NoiseFault],
    previous: Comparison | None = None,
) -> list[Ruling]:
    """Judges each criterion. `faults` has the settings whose noise is broken, which cannot pass."""
    changes = {change.setting: change for change in previous.changes} if previous else {}
    rulings = []
    for number, rule in enumerate(criteria, 1):
        name = criterion_name(rule, number)
        conditions = conditions_of(settings, rule, name)
        covered = [i for i, setting in enumerate(settings) if covers(rule, conditions, setting)]
        skipped = _skipped(settings, covered, rule, conditions)
        judgements = []
        for index in sorted({*covered} - {*skipped}):
            found = _judgements(index, settings[index], rule, conditions, changes.get(index))
            judgements += [_unless_noise_is_broken(judgement, faults) for judgement in found]
        unmatched = unmatched_values(settings, rule, conditions)
        rulings.append(Ruling(name, rule, tuple(judgements), skipped=skipped, unmatched=unmatched))
    return rulings


def review_of(rulings: Sequence[Ruling]) -> tuple[Review | None, ChecksBySetting]:
    """The review that the rulings add up to, and the checks on each setting that they judge."""
    if not rulings:
        return None, {}
    outcomes = []
    badness_of_settings = []
    checks: dict[int, dict[int, Check]] = {}  # by setting, then by the number of the ruling
    for number, ruling in enumerate(rulings):
        judgements = sorted(ruling.judgements, key=partial(_badness, ruling.rule), reverse=True)
        outcomes.append(_outcome(ruling, judgements))
        for judgement in judgements:
            for index in ruling.shared_by or (judgement.setting,):
                # The worst of a setting's size classes comes first, and stands for it.
                checks.setdefault(index, {}).setdefault(number, _check(ruling, judgement))
                badness_of_settings.append((_badness(ruling.rule, judgement), index))
    badness_of_settings.sort(key=lambda entry: entry[0], reverse=True)
    worst_first = {index: list(checks[index].values()) for _, index in badness_of_settings}
    verdict = worst_of(outcome.verdict for outcome in outcomes)
    return Review(verdict, tuple(outcomes)), worst_first


def criterion_name(rule: Criterion, number: int) -> str:
    """Its own name, or one made of its place in the configuration, counted from 1."""
    return rule.name or f"Criterion {number}"


def worst_of(verdicts: Iterable[Verdict]) -> Verdict:
    """The most severe of one or more verdicts."""
    return max(verdicts, key=SEVERITY.__getitem__)


def verdict_on(checks: Sequence[Check]) -> Verdict | None:
    """The verdict on one setting. It is None, and no pass, unless some check judges accuracy."""
    if not checks:
        return None
    verdict = worst_of(check.verdict for check in checks)
    if verdict == "pass" and not any(check.judges_accuracy for check in checks):
        return None
    return verdict


def _skipped(
    settings: Sequence[Setting], covered: Sequence[int], rule: Criterion, conditions: Conditions
) -> tuple[int, ...]:
    """The settings to pass over. If it selects no group anywhere, all stay, as inconclusive."""
    if not rule.skip_empty:
        return ()
    empty = [index for index in covered if _selects_no_group(settings[index], rule, conditions)]
    return tuple(empty) if len(empty) < len(covered) else ()


def _selects_no_group(setting: Setting, rule: Criterion, conditions: Conditions) -> bool:
    """Whether that is known. Groups that were never counted are missing evidence, not absent."""
    if SIZE_CLASS in conditions:
        return bool(setting.size_classes) and not covered_classes(conditions, setting)
    result = result_for(setting, None, rule)
    return bool(rule.of_groups) and result is not None and result.answers == 0


def _judgements(
    index: int, setting: Setting, rule: Criterion, conditions: Conditions, change: Change | None
) -> list[Judgement]:
    """The judgement of one setting, or one for each of its size classes that `where` names."""
    if rule.metric == RATIO_TO_PREVIOUS:
        return [judge_change(index, setting, change, rule)]
    if SIZE_CLASS not in conditions:
        return [judge(index, setting, None, rule)]
    size_classes = classes_with_figure(rule, conditions, setting)
    if not size_classes:
        return [Judgement(index, None, "inconclusive", "no_figure", None)]
    return [judge(index, setting, size_class, rule) for size_class in size_classes]


def _unless_noise_is_broken(judgement: Judgement, faults: Mapping[int, NoiseFault]) -> Judgement:
    """Broken noise makes the errors look smaller, or surer, than they are."""
    if judgement.verdict == "pass" and judgement.setting in faults:
        grounds = faults[judgement.setting]
        return replace(judgement, verdict="inconclusive", grounds=grounds, trials_passing=None)
    return judgement


def _outcome(ruling: Ruling, worst_first: Sequence[Judgement]) -> Outcome:
    worst = worst_first[0] if worst_first else None
    verdict = worst.verdict if worst else "inconclusive"
    if verdict == "pass" and ruling.unmatched and not ruling.rule.skip_empty:
        verdict = "inconclusive"
    return Outcome(
        name=ruling.name,
        verdict=verdict,
        rule=ruling.rule,
        selected=len(ruling.shared_by or {judgement.setting for judgement in worst_first}),
        worst=worst,
        faults=tuple(judgement for judgement in worst_first if judgement.verdict != "pass"),
        skipped=ruling.skipped,
        unmatched=ruling.unmatched,
    )


def _check(ruling: Ruling, judgement: Judgement) -> Check:
    rule = ruling.rule
    selects_sizes = any(key in rule.where for key in COUNT_KEYS)
    some_sizes_only = selects_sizes or judgement.size_class is not None
    return Check(ruling.name, judgement.verdict, rule.judges_accuracy, some_sizes_only)


def _badness(rule: Criterion, judgement: Judgement) -> tuple[int, float]:
    """The verdict, then how far past its limit the value is, as a share of that limit."""
    severity, value = SEVERITY[judgement.verdict], judgement.value
    if value is None:
        return severity, math.inf if judgement.verdict == "fail" else -math.inf
    excesses = []
    if math.isfinite(rule.high):
        excesses.append((value - rule.high) / (abs(rule.high) or 1))
    if math.isfinite(rule.low):
        excesses.append((rule.low - value) / (abs(rule.low) or 1))
    return severity, max(excesses)
