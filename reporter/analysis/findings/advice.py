"""What it would take: the budget, or the records, at which error reaches a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import is_biased
from reporter.analysis.findings.plateau import Lever, fit_tail, levers_varied, typical_error
from reporter.analysis.findings.warnings import drops_groups
from reporter.levels import level_of, round_float_noise

# From the most certain to the least.
Basis = Literal["met", "interpolated", "extrapolated", "assumed", "unreachable", "unknown"]
Obstacle = Literal["too_far", "not_falling", "not_noise", "no_privacy"]
Curve = list[tuple[float, float]]  # (signal, error), by rising signal

# The scaled error to aim for from each level, where the user gives no target.
NEXT_TARGET = {
    "high": 0.01,
    "substantial": 0.01,
    "moderate": 0.001,
    "slight": 0.0001,
    "low": 0.0001,
}
FURTHEST_EXTRAPOLATION = 10  # times the largest signal that was evaluated


@dataclass(frozen=True)
class Route:
    """One way to reach the target error: the factor by which budget or records must grow."""

    basis: Basis
    factor: float | None = None
    varied: bool = False  # the evaluation itself varied this lever
    floor: float | None = None  # the scaled error of the plateau in the way
    obstacle: Obstacle | None = None  # why the basis is "unknown"


@dataclass(frozen=True)
class Advice:
    """The budget, or else the number of records, at which the focus would meet the target error."""

    target: float  # a scaled error
    epsilon_needed: float | None
    rho_needed: float | None
    scale_needed: int | None
    basis: Basis  # that of the less certain route
    by_budget: Route | None  # None where the budget is unknown
    by_scale: Route
    pooled: bool  # read from the curve against signal, not from the focus's own row and column


def advise(
    settings: Sequence[Setting], focus: int, target: float | None, *, exchangeable: bool
) -> Advice:
    """Work out what the focus needs to reach `target`, or else the next better level."""
    start = settings[focus]
    if target is None:
        target = NEXT_TARGET[level_of(start.error)]
        is_met = start.level == "low"
    else:
        is_met = round_float_noise(start.error) <= target

    def route(lever: Lever, sweep: Sequence[int]) -> Route:
        if is_met:
            return Route("met")
        return _route(settings, sweep, start, target, lever)

    family = [index for index, setting in enumerate(settings) if setting.family == start.family]
    scale_sweep = [index for index in family if settings[index].budget == start.budget]
    budget_sweep = [index for index in family if settings[index].scale == start.scale]

    # Few trials or no pairs can leave a real break unproven. Advice that the focus's own row or
    # column has already been seen to miss must not be given.
    neighbours = [settings[index] for index in scale_sweep + budget_sweep]
    pooled = exchangeable and not _is_refuted(route("scale", family), start, neighbours, target)
    if pooled:
        scale_sweep = budget_sweep = family

    by_budget = None
    if start.budget_kind:
        by_budget = route("budget", budget_sweep)
    return _advice(start, target, route("scale", scale_sweep), by_budget, pooled=pooled)


def _advice(
    start: Setting, target: float, by_scale: Route, by_budget: Route | None, *, pooled: bool
) -> Advice:
    """Turn each route's growth in signal into a budget or a number of records."""
    epsilon = rho = scale = None
    if by_budget and by_budget.factor:
        if start.epsilon:
            epsilon = start.epsilon * by_budget.factor
        if start.rho:
            rho = start.rho * by_budget.factor**2
    if by_scale.factor:
        scale = math.ceil(round_float_noise(start.scale * by_scale.factor))
    bases = [route.basis for route in (by_scale, by_budget) if route]
    return Advice(
        target=target,
        epsilon_needed=epsilon,
        rho_needed=rho,
        scale_needed=scale,
        basis=max(bases, key=get_args(Basis).index),
        by_budget=by_budget,
        by_scale=by_scale,
        pooled=pooled,
    )


def _is_refuted(route: Route, start: Setting, neighbours: Sequence[Setting], target: float) -> bool:
    """Whether a neighbour has the signal that the route calls for, and yet misses the target."""
    if not route.factor:
        return False
    signal = start.signal * route.factor
    return any(other.signal >= signal and _clearly_misses(other, target) for other in neighbours)


def _clearly_misses(setting: Setting, target: float) -> bool:
    lowest = setting.interval[0] if setting.interval else setting.error / ALIKE
    return lowest > target * ALIKE


def _route(
    settings: Sequence[Setting], sweep: Sequence[int], start: Setting, target: float, lever: Lever
) -> Route:
    """The way from `start` to a target that it misses, as the settings of `sweep` show it."""
    if start.no_privacy:
        return Route("unknown", obstacle="no_privacy")
    points = [settings[index] for index in sweep]
    varied = lever in levers_varied(points)
    curve = _curve_from(start, points, target)
    crossing = _signal_at_target(curve, target)
    if crossing is not None:
        return Route("interpolated", crossing / start.signal, varied)

    if len({point.signal for point in points}) == 1:
        if drops_groups(start) or not _is_plain_noise(start, settings):
            return Route("unknown", varied=varied, obstacle="not_noise")
        return Route("assumed", start.error / target, varied)

    tail = fit_tail(settings, sweep)
    signal, error = curve[-1]
    if tail and tail.is_plateau:
        return Route("unreachable", varied=lever in tail.varied, floor=error)
    slope = tail.slope if tail else _last_slope(start, points, curve)
    if slope is None or slope >= 0:
        return Route("unknown", varied=varied, obstacle="not_falling")
    log_growth = math.log(target / error) / slope
    if round_float_noise(log_growth / math.log(FURTHEST_EXTRAPOLATION)) > 1:
        return Route("unknown", varied=varied, obstacle="too_far")
    return Route("extrapolated", signal * math.exp(log_growth) / start.signal, varied)


def _is_plain_noise(setting: Setting, settings: Sequence[Setting]) -> bool:
    """Too few answers, a table of errors and an earlier release's report can only show a bias."""
    pattern = setting.error_pattern
    if pattern is None or pattern.departure == "few_answers":
        return not is_biased(setting, len(private_indices(settings)))
    return pattern.is_plain


def _curve_from(start: Setting, points: Sequence[Setting], target: float) -> Curve:
    """The curve from the focus upwards, which starts above the target."""
    onwards = [point for point in points if point.signal >= start.signal]
    by_signal = grouped(onwards, lambda point: point.signal)
    curve = [(signal, typical_error(by_signal[signal])) for signal in sorted(by_signal)]
    _, first_error = curve[0]
    if round_float_noise(first_error) <= target:
        curve[0] = start.signal, start.error
    return curve


def _signal_at_target(curve: Curve, target: float) -> float | None:
    """Where the curve first comes down to the target, interpolated on log axes."""
    for (signal, error), (next_signal, next_error) in pairwise(curve):
        if round_float_noise(next_error) > target:
            continue
        # No line reaches 0 on a log axis: the signal that gave 0 is the one known to do.
        share_of_step = 1.0
        if next_error:
            share_of_step = math.log(error / target) / math.log(error / next_error)
        crossing: float = signal * (next_signal / signal) ** share_of_step
        return crossing
    return None


def _last_slope(start: Setting, points: Sequence[Setting], curve: Curve) -> float | None:
    """The slope between the last two signals, for when they lie too far apart to fit a tail."""
    signal, error = curve[-1]
    earlier = [point for point in points if point.signal < signal]
    before = max(earlier, key=lambda point: point.signal, default=start)
    if not before.error or before.signal == signal:
        return None
    return math.log(error / before.error) / math.log(signal / before.signal)
