"""What it would take: the budget, or the records, at which error reaches a target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import is_biased
from reporter.analysis.findings.plateau import Lever, fit_tail, levers_varied
from reporter.analysis.findings.warnings import drops_groups
from reporter.analysis.statistics.t_tests import geometric_mean
from reporter.levels import level_of, round_float_noise

# From the most certain to the least.
Basis = Literal["met", "interpolated", "extrapolated", "assumed", "unreachable", "unknown"]
Obstacle = Literal["too_far", "not_falling", "not_noise", "no_privacy"]

NEXT_TARGET = {
    "high": 0.01,
    "substantial": 0.01,
    "moderate": 0.001,
    "slight": 0.0001,
    "low": 0.0001,
}
FURTHEST_EXTRAPOLATION = 10


@dataclass(frozen=True)
class Route:
    """One way to the target: by how many times the signal must grow, and how that is known."""

    basis: Basis
    factor: float | None = None
    varied: bool = False  # the evaluation itself varied this lever
    floor: float | None = None  # the scaled error of the plateau in the way
    obstacle: Obstacle | None = None


@dataclass(frozen=True)
class Advice:
    target: float
    epsilon_needed: float | None
    rho_needed: float | None
    scale_needed: int | None
    basis: Basis
    by_budget: Route | None  # None where the budget is unknown
    by_scale: Route
    pooled: bool  # read from the curve against signal, not from the focus's own row and column


def advise(
    settings: Sequence[Setting], focus: int, target: float | None, *, exchangeable: bool
) -> Advice:
    own = settings[focus]
    goal = NEXT_TARGET[level_of(own.error)] if target is None else target
    met = own.level == "low" if target is None else round_float_noise(own.error) <= goal
    family = [index for index, setting in enumerate(settings) if setting.family == own.family]

    lines: dict[Lever, list[int]] = {
        "scale": [index for index in family if settings[index].budget == own.budget],
        "budget": [index for index in family if settings[index].scale == own.scale],
    }

    def route(lever: Lever, pooled: bool) -> Route:
        if met:
            return Route("met")
        if own.no_privacy:
            return Route("unknown", obstacle="no_privacy")
        return _route(settings, family if pooled else lines[lever], own, goal, lever)

    # Few trials or no pairs can leave a real break unproven. Advice that the focus's own row or
    # column has already been seen to miss must not be given.
    factor = route("scale", pooled=True).factor
    beyond = (settings[i] for line in lines.values() for i in line)
    refuted = factor and any(s.signal >= own.signal * factor and _misses(s, goal) for s in beyond)
    pooled = exchangeable and not refuted
    by_scale = route("scale", pooled)
    by_budget = route("budget", pooled) if own.budget_kind else None
    factor = by_budget.factor if by_budget else None
    return Advice(
        target=goal,
        epsilon_needed=own.epsilon * factor if own.epsilon and factor else None,
        rho_needed=own.rho * factor**2 if own.rho and factor else None,
        scale_needed=math.ceil(round_float_noise(own.scale * by_scale.factor))
        if by_scale.factor
        else None,
        basis=max((one.basis for one in (by_scale, by_budget) if one), key=get_args(Basis).index),
        by_budget=by_budget,
        by_scale=by_scale,
        pooled=pooled,
    )


def _misses(setting: Setting, target: float) -> bool:
    lowest = setting.interval[0] if setting.interval else setting.error / ALIKE
    return lowest > target * ALIKE


def _route(
    settings: Sequence[Setting], sweep: Sequence[int], own: Setting, target: float, lever: Lever
) -> Route:
    points = [settings[index] for index in sweep]
    varied = lever in levers_varied(points)
    curve = _curve_from(own, points, target)
    for (signal, error), (next_signal, next_error) in pairwise(curve):
        if round_float_noise(next_error) <= target:
            # No line reaches 0 on a log axis: the signal that gave 0 is the one known to do.
            part = math.log(error / target) / math.log(error / next_error) if next_error else 1
            return Route(
                "interpolated", signal * (next_signal / signal) ** part / own.signal, varied
            )

    if len({point.signal for point in points}) == 1:
        if drops_groups(own) or is_biased(own, len(private_indices(settings))):
            return Route("unknown", varied=varied, obstacle="not_noise")
        return Route("assumed", own.error / target, varied)
    tail = fit_tail(settings, sweep)
    signal, error = curve[-1]
    if tail is None:  # the signals lie over two decades apart, so only the last two can speak
        before = max((p for p in points if p.signal < signal), key=lambda p: p.signal, default=own)
        if not before.error or before.signal == signal:
            return Route("unknown", varied=varied, obstacle="not_falling")
        slope = math.log(error / before.error) / math.log(signal / before.signal)
    elif tail.is_plateau:
        return Route("unreachable", varied=lever in tail.varied, floor=error)
    else:
        slope = tail.slope
    if slope >= 0:
        return Route("unknown", varied=varied, obstacle="not_falling")
    log_growth = math.log(target / error) / slope
    if round_float_noise(log_growth / math.log(FURTHEST_EXTRAPOLATION)) > 1:
        return Route("unknown", varied=varied, obstacle="too_far")
    return Route("extrapolated", signal * math.exp(log_growth) / own.signal, varied)


def _curve_from(
    own: Setting, points: Sequence[Setting], target: float
) -> list[tuple[float, float]]:
    """(signal, error) from the focus upwards, starting above the target."""
    onwards = sorted((p for p in points if p.signal >= own.signal), key=lambda p: p.signal)
    curve = []
    for signal, group in grouped(onwards, lambda point: point.signal).items():
        errors = [point.error for point in group if point.error]
        curve.append((signal, geometric_mean(errors) if errors else 0.0))
    if round_float_noise(curve[0][1]) <= target:
        curve[0] = own.signal, own.error
    return curve
