"""Releases 0.1 and 0.2 let a criterion pass though a value in its `where` matched nothing."""

from dataclasses import replace

from reporter.compat.second_format import lacks_third_figures
from reporter.record.report import Report
from reporter.review.verdict import Review, worst_of


def as_judged_then(fresh: Report, recorded: Report) -> Report:
    """`fresh` with the verdicts of that rule, if `recorded` was judged by it."""
    if not (lacks_third_figures(recorded) and fresh.review and recorded.review):
        return fresh
    if any(outcome.unmatched for outcome in recorded.review.criteria):
        return fresh  # it was built again since, by today's rule
    outcomes = []
    for outcome in fresh.review.criteria:
        verdict = outcome.worst.verdict if outcome.worst else outcome.verdict
        outcomes.append(replace(outcome, verdict=verdict, unmatched=()))
    overall = worst_of(outcome.verdict for outcome in outcomes)
    return replace(fresh, review=Review(overall, tuple(outcomes)))
