"""The section "What it would take": the budget or the records that would reach a target error."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.findings.advice import Advice, Route
from reporter.language.numbers import PROSE, TABLE, digits_to_tell, number
from reporter.record.report import Report

Heading = Literal[
    "lowest_level",
    "met",
    "budget_or_records",
    "budget",
    "records",
    "untested",
    "unreachable",
    "unreachable_by_records",
    "unknown",
]
Grounds = Literal[
    "interpolated",
    "interpolated_by_signal",
    "extrapolated",
    "assumed",
    "unreachable",
    "probably_unreachable",
    "too_far",
    "not_falling",
    "not_noise",
    "no_privacy",
    "met",
]

CLEARLY_MORE = 1.1  # times today's value, beyond which the usual digits tell the two apart


@dataclass(frozen=True)
class RouteView:
    """The evidence that the page cites for reaching the target error by more budget or records."""

    grounds: Grounds
    relies_on_exchange: bool  # it was read from a sweep of the other of the two


@dataclass(frozen=True)
class AdviceView:
    """The content of the section on how much budget or data would reach the target error."""

    is_shown: bool
    heading: Heading
    is_measured: bool  # "would take" rather than "might take"
    budget_needed: float | None  # as epsilon or rho, whichever the focus has
    budget_digits: int  # significant digits that tell what is needed from what there is
    scale_digits: int  # the same for the number of records
    error_digits: int  # the same for the scaled error and its target
    target_abs_error: float  # the target as an average error of a count
    differs_from_now: bool  # that error, as printed, is not today's
    some_unusable: bool  # some sizes of count are not dependable
    warnings_remain: bool  # the target is met, but that does not lift a warning on the focus
    may_still_fail: bool  # the target is only a level's edge, and the focus does not pass


def advice_view(report: Report, advice: Advice) -> AdviceView:
    """Decides how the advice is headed, rounded and qualified."""
    focus = report.settings[report.focus]
    has_target = bool(report.options.target)
    is_met = advice.basis == "met"
    budget_needed = advice.epsilon_needed or advice.rho_needed
    target_abs_error = advice.target * focus.scale
    has_lasting_warning = any(
        warning.touches_focus and warning.kind.outlasts_target for warning in report.warnings
    )
    is_at_fault = report.focus_verdict in ("fail", "inconclusive")
    return AdviceView(
        is_shown=_is_shown(report, advice),
        heading=_heading(report, advice),
        is_measured=advice.basis == "interpolated",
        budget_needed=budget_needed,
        budget_digits=_digits(budget_needed, focus.budget),
        scale_digits=_digits(advice.scale_needed, focus.scale),
        error_digits=digits_to_tell([focus.error], [advice.target]) if has_target else TABLE,
        target_abs_error=target_abs_error,
        differs_from_now=not is_met and number(target_abs_error) != number(focus.abs_error),
        some_unusable=any(row.use != "dependable" for row in focus.guide_rows),
        warnings_remain=is_met and has_lasting_warning,
        may_still_fail=is_at_fault and not has_target and not is_met,
    )


def route_view(report: Report, route: Route) -> RouteView:
    """Decides which grounds are given for one way to the target."""
    pooled = report.advice and report.advice.pooled
    by_signal = pooled and route.varied and report.settings[report.focus].budget
    grounds: Grounds
    if route.basis == "unknown":
        grounds = route.obstacle or "not_falling"
    elif route.basis == "interpolated" and by_signal:
        grounds = "interpolated_by_signal"
    elif route.basis == "unreachable" and not route.varied:
        grounds = "probably_unreachable"
    else:
        grounds = route.basis
    from_a_sweep = route.basis in ("interpolated", "extrapolated", "unreachable")
    return RouteView(grounds, from_a_sweep and not route.varied)


def _is_shown(report: Report, advice: Advice) -> bool:
    """It is for a sweep or a target. Beside a review that does not pass, "met" would mislead."""
    if advice.basis == "met" and report.review and report.review.verdict != "pass":
        return False
    family = report.settings[report.focus].family
    is_sweep = sum(setting.family == family for setting in report.settings) > 1
    return is_sweep or bool(report.options.target)


def _heading(report: Report, advice: Advice) -> Heading:
    if advice.basis == "met":
        return "met" if report.options.target else "lowest_level"
    by_budget = _has_evidence(advice.by_budget)
    by_scale = _has_evidence(advice.by_scale)
    if by_budget:
        return "budget_or_records" if by_scale else "budget"
    if by_scale:
        return "records"
    if advice.basis == "unreachable":
        return "unreachable" if advice.by_budget else "unreachable_by_records"
    return "untested" if advice.basis == "assumed" else "unknown"


def _has_evidence(route: Route | None) -> bool:
    """Whether a route's figure may stand in a heading. One that is merely assumed never does."""
    return route is not None and bool(route.factor) and route.basis != "assumed"


def _digits(needed: float | None, now: float | None) -> int:
    """Enough to tell what is needed from what there is."""
    if not needed or not now or needed > CLEARLY_MORE * now:
        return PROSE
    return digits_to_tell([needed], [now])
