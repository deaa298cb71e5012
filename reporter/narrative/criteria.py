"""The verdict, and each criterion with its reasons."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.metric import Misses
from reporter.analysis.figures.setting import FIGURES
from reporter.config.options import Audience
from reporter.language.numbers import digits_to_tell
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.review.criteria import WITHIN, Bounds, Criterion
from reporter.review.judgement import Judgement, Verdict
from reporter.review.verdict import SEVERITY, Outcome
from reporter.tallies.request import Allowance

Limit = Literal["between", "either_way", "at_most", "at_least"]
Reason = Literal[
    "nothing_selected",
    "no_threshold",
    "no_figure",
    "few_trials",
    "no_noise",
    "repeated_trials",
    "not_dependable",
    "no_groups",
    "not_counted",
    "observed",
    "more_trials",
    "too_close",
    "within",
    "beyond",
]

MOST_AT_A_GLANCE = 6
MOST_FAULTS = 12
FAULTS_IN_A_REVIEW, ROWS_IN_A_REVIEW = 5, 14
FEWEST_WORTH_A_TABLE = 3
FAULTS_IN_A_TERMINAL = 10
EXACT_TRIALS = 99
MOST_SIZES = 4
THRESHOLDS = ("dependable_from", "trusted_from")


@dataclass(frozen=True)
class Condition:
    field: str
    case: Literal["values", "between", "from", "up_to", "released"]
    values: tuple[str | float, ...]


@dataclass(frozen=True)
class MissesView:
    """In the worst case, over all its trials."""

    case: Literal["far", "beyond_limit", "dropped", "invented", "negative"]
    answers: int
    of: int
    groups: float | None  # in an average trial, if there are several
    sizes: Cut[Misses]  # the commonest first


@dataclass(frozen=True)
class OutcomeView:
    outcome: Outcome
    reason: Reason
    selection: Literal["some_fail", "both_pass", "all_pass"] | None
    at_fault: int  # settings
    place: Literal["worst", "only"] | None
    trials_digits: int
    faults: Cut[Judgement] | None  # for a table
    terminal_faults: Cut[Judgement] | None
    trials_passing: tuple[int, int] | None  # in the worst case, and its trials
    misses: MissesView | None


@dataclass(frozen=True)
class CriteriaView:
    verdict: Verdict
    decided_by: int  # how many criteria have the review's verdict
    at_a_glance: Cut[Outcome]
    also_open: int
    outcomes: tuple[OutcomeView, ...]  # the worst first


def criteria_view(report: Report, audience: Audience) -> CriteriaView | None:
    if report.review is None:
        return None
    verdict, outcomes = report.review.verdict, report.review.criteria
    counts = Counter(outcome.verdict for outcome in outcomes)
    ordered = sorted(outcomes, key=lambda outcome: -SEVERITY[outcome.verdict])
    return CriteriaView(
        verdict=verdict,
        decided_by=counts[verdict],
        at_a_glance=cut(ordered, MOST_AT_A_GLANCE),
        also_open=counts["inconclusive"] if verdict == "fail" else 0,
        outcomes=tuple(outcome_view(report, audience, outcome) for outcome in ordered),
    )


def outcome_view(report: Report, audience: Audience, outcome: Outcome) -> OutcomeView:
    worst, several = outcome.worst, len(outcome.faults) > 1
    at_fault = len({fault.setting for fault in outcome.faults})
    most, trials = MOST_FAULTS, report.settings[worst.setting].trials if worst else 0
    if audience != "audit" and report.review:  # the review stays short, so criteria share its rows
        faulty = sum(bool(one.faults) for one in report.review.criteria)
        most = min(FAULTS_IN_A_REVIEW, ROWS_IN_A_REVIEW // max(faulty, 1))
    has_table = several and worst and worst.value is not None and most >= FEWEST_WORTH_A_TABLE
    selection: Literal["some_fail", "both_pass", "all_pass"] | None = None
    if outcome.selected > 1:
        selection = (
            "some_fail" if at_fault else "both_pass" if outcome.selected == 2 else "all_pass"
        )
    return OutcomeView(
        outcome=outcome,
        reason=_reason(report, outcome),
        selection=selection,
        at_fault=at_fault,
        place=_place(outcome, at_fault),
        trials_digits=2 if worst and (worst.trials_needed or 0) > EXACT_TRIALS else 12,
        faults=cut(outcome.faults, most) if has_table else None,
        terminal_faults=cut(outcome.faults, FAULTS_IN_A_TERMINAL) if several else None,
        trials_passing=(worst.trials_passing, trials)
        if worst and worst.trials_passing is not None and trials > 1
        else None,
        misses=_misses(outcome, trials),
    )


def _misses(outcome: Outcome, trials: int) -> MissesView | None:
    worst, question = outcome.worst, outcome.rule.question
    if not (worst and worst.misses and question and worst.verdict == "fail"):
        return None
    case: Literal["far", "beyond_limit", "dropped", "invented", "negative"] = "beyond_limit"
    if outcome.rule.metric == WITHIN:
        case = "far"
    elif (miss := question.selection.miss) in ("dropped", "invented", "negative"):
        case = miss
    sizes = sorted(worst.misses, key=lambda one: -one.answers)
    answers = sum(one.answers for one in sizes)
    groups = answers / trials if trials > 1 else None
    return MissesView(case, answers, worst.answers or 0, groups, cut(sizes, MOST_SIZES))


def tolerance_of(report: Report, rule: Criterion) -> Allowance | None:
    """None where the settings that it may select have tolerances of different kinds."""
    if rule.own_allowance:
        return rule.own_allowance
    outcomes = report.review.criteria if report.review else ()
    worst = next((one.worst for one in outcomes if one.rule == rule and one.selected == 1), None)
    limits = {
        s.absolute_tolerance
        for s in ([report.settings[worst.setting]] if worst else report.settings)
    }
    if len(limits) > 1:
        return None
    limit = limits.pop()
    return Allowance(absolute=limit) if limit else Allowance(relative=report.options.tolerance)


def limit_of(rule: Criterion) -> Limit:
    if rule.max is None:
        return "at_least"
    return "between" if rule.min is not None else "either_way" if rule.either_way else "at_most"


def is_share(rule: Criterion) -> bool:
    return rule.metric in FIGURES and FIGURES[rule.metric].unit in ("share", "relative")


def digits_of(judged: Judgement, rule: Criterion) -> int:
    return digits_to_tell((judged.value, *(judged.interval or ())), (rule.low, rule.high))


def conditions_of(rule: Criterion) -> list[Condition]:
    conditions = []
    for field, wanted in rule.where.items():
        if wanted is True:
            conditions.append(Condition(field, "released", ("",)))
        elif not isinstance(wanted, Bounds):
            values = wanted if isinstance(wanted, tuple) else (wanted,)
            conditions.append(Condition(field, "values", values))
        elif wanted.max is None:
            conditions.append(Condition(field, "from", (wanted.low,)))
        elif wanted.min is None:
            conditions.append(Condition(field, "up_to", (wanted.high,)))
        else:
            conditions.append(Condition(field, "between", (wanted.low, wanted.high)))
    return conditions


def _reason(report: Report, outcome: Outcome) -> Reason:
    worst = outcome.worst
    if worst is None:
        return "nothing_selected"
    if worst.grounds == "no_figure" and outcome.rule.metric in THRESHOLDS:
        setting = report.settings[worst.setting]
        was_counted = setting.guide is not None or outcome.rule.metric == "dependable_from"
        return "no_threshold" if was_counted else "no_figure"
    if worst.grounds != "interval":
        return worst.grounds
    if worst.verdict == "inconclusive":
        return "more_trials" if worst.trials_needed else "too_close"
    return "within" if worst.verdict == "pass" else "beyond"


def _place(outcome: Outcome, at_fault: int) -> Literal["worst", "only"] | None:
    """Nothing where the settings all stand alike, so that none is the worst."""
    worst = outcome.worst
    if worst is None or (worst.grounds == "no_figure" and at_fault > 1):
        return None
    if worst.value == 0 and worst.verdict == "pass":
        return None
    return "worst" if outcome.selected > 1 or worst.size_class is not None else "only"
