"""How the release, and each of its parts, stands against the checks that are about it."""

from dataclasses import replace

from reporter.narrative.verdict import Standing
from reporter.record.report import Report
from reporter.review.criteria import TOTAL_BUDGET
from reporter.review.judgement import Judgement
from reporter.review.verdict import SEVERITY, Check, Outcome, verdict_on, worst_of


def checks_of_part(report: Report, part: int) -> list[Check]:
    """The checks on one part, without the limit on the total budget, which is no part's fault."""
    outcomes = report.review.criteria if report.review else ()
    of_total = {outcome.name for outcome in outcomes if outcome.rule.metric == TOTAL_BUDGET}
    for judged in report.part_checks:
        if judged.setting == part:
            return [
                check
                for check in judged.checks
                if check.judges_accuracy or check.name not in of_total
            ]
    return []


def standing_of_part(report: Report, part: int) -> Standing:
    """The verdict on one part by the checks that judge it alone."""
    return verdict_on(checks_of_part(report, part)) or "unchecked"


def outcomes_for_release(report: Report) -> list[Outcome]:
    """The review's outcomes, the worst first, without the faults of candidates that lost."""
    if report.review is None:
        return []
    outcomes = []
    for outcome in report.review.criteria:
        faults = tuple(fault for fault in outcome.faults if not _is_of_loser(report, fault))
        if len(faults) == len(outcome.faults):
            outcomes.append(outcome)
        elif faults:
            verdict = worst_of(fault.verdict for fault in faults)
            outcomes.append(replace(outcome, verdict=verdict, worst=faults[0], faults=faults))
        elif outcome.unmatched and not outcome.rule.skip_empty:
            outcomes.append(replace(outcome, verdict="inconclusive", worst=None, faults=()))
        elif _covers_release(report, outcome):
            outcomes.append(replace(outcome, verdict="pass", worst=None, faults=()))
    return sorted(outcomes, key=lambda outcome: -SEVERITY[outcome.verdict])


def _is_of_loser(report: Report, fault: Judgement) -> bool:
    """Whether a fault lies with a candidate that tuning did not choose."""
    if report.tuning is None or fault.setting in report.release:
        return False
    setting = report.settings[fault.setting]
    chosen = report.settings[report.tuning.best].candidate
    return bool(setting.tuned) and setting.candidate != chosen


def _covers_release(report: Report, outcome: Outcome) -> bool:
    return any(check.name == outcome.name for part in report.part_checks for check in part.checks)
