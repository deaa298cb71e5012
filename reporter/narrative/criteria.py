"""The section on criteria: the outcome of each, with its reasons and the settings at fault."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.metric import WITHIN, Misses
from reporter.analysis.figures.setting import FIGURES, Setting, grouped
from reporter.config.options import Audience
from reporter.language.numbers import ALL_DIGITS, PROSE, digits_to_tell
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.review.criteria import Bounds, Criterion
from reporter.review.judgement import Judgement, Verdict
from reporter.review.verdict import SEVERITY, Outcome
from reporter.tallies.request import Allowance

Limit = Literal["between", "either_way", "at_most", "at_least"]
MissCase = Literal["far", "beyond_limit", "dropped", "invented", "negative"]
SelectionCase = Literal["some_fail", "both_pass", "all_pass"]
Reason = Literal[
    "nothing_selected",
    "no_threshold",
    "no_figure",
    "few_trials",
    "no_noise",
    "too_little_noise",
    "repeated_trials",
    "not_dependable",
    "no_groups",
    "not_counted",
    "no_partner",
    "observed",
    "more_trials",
    "too_close",
    "within",
    "beyond",
]

MOST_AT_A_GLANCE = 6
MOST_FAULTS = 12
FAULTS_IN_A_REVIEW = 5  # for each criterion
ROWS_IN_A_REVIEW = 14  # for all criteria together
FEWEST_WORTH_A_TABLE = 3
FAULTS_IN_A_TERMINAL = 10
EXACT_TRIALS = 99  # a larger number of trials needed is rounded
MOST_SIZES = 4
MOST_SKIPPED = 6
THRESHOLDS = ("dependable_from", "trusted_from")  # the metrics that are a size of count


@dataclass(frozen=True)
class Condition:
    """One entry of a criterion's `where`, such as a scale between two values."""

    field: str
    case: Literal["values", "between", "from", "up_to", "released"]
    values: tuple[str | float, ...]  # those that are listed, or the ends of the range


@dataclass(frozen=True)
class MissesView:
    """The answers that miss a failed criterion in its worst case, over all trials."""

    case: MissCase  # in what way they miss
    answers: int  # how many miss
    of: int  # how many were judged
    groups: float | None  # how many miss in an average trial, if there are several
    sizes: Cut[Misses]  # the misses by size of count, the commonest first


@dataclass(frozen=True)
class OutcomeView:
    """One criterion's outcome, and what is said to explain it."""

    outcome: Outcome
    reason: Reason  # why the worst case has its verdict
    selection: SelectionCase | None  # how the selected settings fare, if there are several
    at_fault: int  # how many settings do not pass
    place: Literal["worst", "only"] | None  # whether the case quoted is the worst or the only one
    trials_digits: int  # significant digits for the number of trials needed
    faults: Cut[Judgement] | None  # for a table; None if there is none
    terminal_faults: Cut[Judgement] | None  # for the terminal, if there are several
    trials_passing: tuple[int, int] | None  # in the worst case, how many trials pass, of how many
    misses: MissesView | None
    skipped: Cut[Setting]  # those that `skip_empty` let it pass over
    unmatched: tuple[Condition, ...]  # the values in its `where` that match nothing


@dataclass(frozen=True)
class CriteriaView:
    """The review's verdict, with the outcomes of all criteria."""

    verdict: Verdict
    decided_by: int  # how many criteria have the review's verdict
    at_a_glance: Cut[Outcome]  # for the summary, the worst first
    also_open: int  # how many criteria are inconclusive, where the review fails
    outcomes: tuple[OutcomeView, ...]  # the worst first


def criteria_view(report: Report, audience: Audience) -> CriteriaView | None:
    """Orders the outcomes and explains each. None if there are no criteria."""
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
    """Decides how one criterion's outcome is explained to this audience."""
    worst = outcome.worst
    at_fault = len({fault.setting for fault in outcome.faults})
    trials = report.settings[worst.setting].trials if worst else 0
    needs_many_trials = worst is not None and (worst.trials_needed or 0) > EXACT_TRIALS
    trials_passing = None
    if worst and worst.trials_passing is not None and trials > 1:
        trials_passing = (worst.trials_passing, trials)
    terminal_faults = None
    if len(outcome.faults) > 1:
        terminal_faults = cut(outcome.faults, FAULTS_IN_A_TERMINAL)
    return OutcomeView(
        outcome=outcome,
        reason=_reason(report, outcome),
        selection=_selection(outcome),
        at_fault=at_fault,
        place=_place(outcome, at_fault),
        trials_digits=PROSE if needs_many_trials else ALL_DIGITS,
        faults=_table_of_faults(report, audience, outcome),
        terminal_faults=terminal_faults,
        trials_passing=trials_passing,
        misses=_misses(outcome, trials),
        skipped=cut((report.settings[index] for index in outcome.skipped), MOST_SKIPPED),
        unmatched=_unmatched(outcome),
    )


def _unmatched(outcome: Outcome) -> tuple[Condition, ...]:
    if outcome.worst is None:
        return ()  # its reason already says that no setting fits
    conditions = []
    for field, entries in grouped(outcome.unmatched, lambda entry: entry.field).items():
        conditions.append(Condition(field, "values", tuple(entry.value for entry in entries)))
    return tuple(conditions)


def _selection(outcome: Outcome) -> SelectionCase | None:
    if outcome.selected <= 1:
        return None
    if outcome.faults:
        return "some_fail"
    return "both_pass" if outcome.selected == 2 else "all_pass"


def _table_of_faults(report: Report, audience: Audience, outcome: Outcome) -> Cut[Judgement] | None:
    if len(outcome.faults) <= 1 or outcome.worst is None or outcome.worst.value is None:
        return None
    most = MOST_FAULTS
    if audience != "audit" and report.review:  # the review stays short, so criteria share its rows
        faulty_criteria = sum(bool(other.faults) for other in report.review.criteria)
        most = min(FAULTS_IN_A_REVIEW, ROWS_IN_A_REVIEW // max(faulty_criteria, 1))
    if most < FEWEST_WORTH_A_TABLE:
        return None
    return cut(outcome.faults, most)


def _misses(outcome: Outcome, trials: int) -> MissesView | None:
    worst, request = outcome.worst, outcome.rule.question
    if not (worst and worst.misses and request and worst.verdict == "fail"):
        return None
    case: MissCase = "beyond_limit"
    if outcome.rule.metric == WITHIN:
        case = "far"
    elif (miss := request.selection.miss) in ("dropped", "invented", "negative"):
        case = miss
    by_size = sorted(worst.misses, key=lambda misses: -misses.answers)
    answers = sum(misses.answers for misses in by_size)
    return MissesView(
        case=case,
        answers=answers,
        of=worst.answers or 0,
        groups=answers / trials if trials > 1 else None,
        sizes=cut(by_size, MOST_SIZES),
    )


def tolerance_of(report: Report, rule: Criterion) -> Allowance | None:
    """The error that a criterion allows each answer. None if that differs among its settings."""
    if rule.own_allowance:
        return rule.own_allowance
    allowances = {
        setting.allowance(report.options.tolerance, setting.tolerated_error)
        for setting in _settings_in_reach(report, rule)
    }
    return allowances.pop() if len(allowances) == 1 else None


def _settings_in_reach(report: Report, rule: Criterion) -> Sequence[Setting]:
    """The setting that a criterion selects, if it selects just one. Otherwise all settings."""
    outcomes = report.review.criteria if report.review else ()
    for outcome in outcomes:
        if outcome.rule == rule and outcome.selected == 1 and outcome.worst:
            return [report.settings[outcome.worst.setting]]
    return report.settings


def limit_of(rule: Criterion) -> Limit:
    """Which kind of limit a criterion sets."""
    if rule.max is None:
        return "at_least"
    if rule.min is not None:
        return "between"
    return "either_way" if rule.either_way else "at_most"


def is_share(rule: Criterion) -> bool:
    """Whether a criterion's figure is written as a percentage."""
    return rule.metric in FIGURES and FIGURES[rule.metric].unit in ("share", "relative")


def digits_of(judged: Judgement, rule: Criterion) -> int:
    """The significant digits that tell a measured value and its interval from the limits."""
    return digits_to_tell((judged.value, *(judged.interval or ())), (rule.low, rule.high))


def fewest_digits(judged: Judgement, rule: Criterion) -> int:
    """The significant digits for prose: two, unless it takes more to tell value from limit."""
    for digits in range(PROSE, ALL_DIGITS):
        rounded = {f"{limit:.{digits}g}" for limit in (rule.low, rule.high, 1)}
        if f"{judged.value or 0:.{digits}g}" not in rounded:
            return digits
    return PROSE


def conditions_of(rule: Criterion) -> list[Condition]:
    """The entries of a criterion's `where`, each with the case that words it."""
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
    """How the quoted case is introduced. None where all stand alike, so that none is the worst."""
    worst = outcome.worst
    if worst is None or (worst.grounds in ("no_figure", "no_partner") and at_fault > 1):
        return None
    if worst.value == 0 and worst.verdict == "pass":
        return None
    return "worst" if outcome.selected > 1 or worst.size_class is not None else "only"
