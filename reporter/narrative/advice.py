"""What it would take."""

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

CLEARLY_MORE = 1.1


@dataclass(frozen=True)
class RouteView:
    grounds: Grounds
    relies_on_exchange: bool


@dataclass(frozen=True)
class AdviceView:
    heading: Heading
    is_measured: bool  # "would take" rather than "might take"
    budget_needed: float | None
    budget_digits: int
    scale_digits: int
    error_digits: int
    target_abs_error: float
    differs_from_now: bool
    some_unusable: bool
    warnings_remain: bool
    may_still_fail: bool


def advice_view(report: Report, advice: Advice) -> AdviceView:
    focus = report.settings[report.focus]
    has_target, is_met = bool(report.options.target), advice.basis == "met"
    budget = advice.epsilon_needed or advice.rho_needed
    error = advice.target * focus.scale
    return AdviceView(
        heading=_heading(report, advice),
        is_measured=advice.basis == "interpolated",
        budget_needed=budget,
        budget_digits=_digits(budget, focus.budget),
        scale_digits=_digits(advice.scale_needed, focus.scale),
        error_digits=digits_to_tell([focus.error], [advice.target]) if has_target else TABLE,
        target_abs_error=error,
        differs_from_now=not is_met and number(error) != number(focus.abs_error),
        some_unusable=any(row.use != "dependable" for row in focus.guide_rows),
        warnings_remain=is_met
        and any(one.touches_focus and one.kind.outlasts_target for one in report.warnings),
        may_still_fail=report.focus_verdict in ("fail", "inconclusive")
        and not (has_target or is_met),
    )


def route_view(report: Report, route: Route) -> RouteView:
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


def _heading(report: Report, advice: Advice) -> Heading:
    if advice.basis == "met":
        return "met" if report.options.target else "lowest_level"
    # A figure that is merely assumed never stands in a heading.
    by_budget, by_scale = (
        route and route.factor and route.basis != "assumed"
        for route in (advice.by_budget, advice.by_scale)
    )
    if by_budget:
        return "budget_or_records" if by_scale else "budget"
    if by_scale:
        return "records"
    if advice.basis == "unreachable":
        return "unreachable" if advice.by_budget else "unreachable_by_records"
    return "untested" if advice.basis == "assumed" else "unknown"


def _digits(needed: float | None, now: float | None) -> int:
    """Enough to tell what is needed from what there is."""
    if not needed or not now or needed > CLEARLY_MORE * now:
        return PROSE
    return digits_to_tell([needed], [now])
