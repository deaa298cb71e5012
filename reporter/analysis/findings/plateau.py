"""The slope of error at the top of a sweep, and whether it has levelled off."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.statistics.t_tests import Interval, geometric_mean, log_interval, t_95
from reporter.levels import rounded

Lever = Literal["scale", "budget"]

FLAT_SLOPE = -0.3
TAIL_SPAN = 100


@dataclass(frozen=True)
class Tail:
    """A line through log error against log signal, over the top two decades of signal."""

    settings: tuple[int, ...]  # by rising signal
    varied: tuple[Lever, ...]
    slope: float
    interval: Interval | None
    last_error: float  # scaled, at the largest signal

    @property
    def is_plateau(self) -> bool:
        return self.interval is not None and self.interval[0] > FLAT_SLOPE

    @property
    def rises(self) -> bool:
        return self.interval is not None and self.interval[0] > -FLAT_SLOPE


def fit_tail(settings: Sequence[Setting], indices: Sequence[int]) -> Tail | None:
    usable = [index for index in indices if settings[index].error]
    start = rounded(max((settings[i].signal for i in usable), default=0) / TAIL_SPAN, 6)
    tail = sorted(
        (i for i in usable if settings[i].signal >= start), key=lambda i: settings[i].signal
    )
    points = [settings[index] for index in tail]
    signals = len({point.signal for point in points})
    if signals < 2:
        return None
    xs = _centred([math.log(point.signal) for point in points])
    ys = _centred([math.log(point.error) for point in points])
    spread = math.fsum(x * x for x in xs)
    slope = math.fsum(x * y for x, y in zip(xs, ys, strict=True)) / spread
    interval = log_interval(slope, zip((x / spread for x in xs), points, strict=True))
    if interval is None and signals >= 3:
        residual = math.fsum((y - slope * x) ** 2 for x, y in zip(xs, ys, strict=True))
        margin = t_95(len(points) - 2) * math.sqrt(residual / (len(points) - 2) / spread)
        interval = slope - margin, slope + margin
    last = [point.error for point in points if point.signal == points[-1].signal]
    return Tail(tuple(tail), levers_varied(points), slope, interval, geometric_mean(last))


def find_plateaus(
    settings: Sequence[Setting], own: Sequence[int], *, exchangeable: bool
) -> tuple[Tail, ...]:
    """The plateaus among one algorithm's settings, highest first."""
    sweeps: list[list[int]] = []
    for family in grouped(own, lambda index: settings[index].family).values():
        if exchangeable:
            sweeps.append(family)
        else:
            scale = max(settings[index].scale for index in family)
            budget = max(settings[index].budget or 0 for index in family)
            sweeps.append([i for i in family if settings[i].scale == scale])
            sweeps.append([i for i in family if (settings[i].budget or 0) == budget])
    tails = (fit_tail(settings, sweep) for sweep in sweeps if not _ends_exact(settings, sweep))
    return tuple(sorted((t for t in tails if t and t.is_plateau), key=lambda t: -t.last_error))


def levers_varied(points: Sequence[Setting]) -> tuple[Lever, ...]:
    levers: tuple[Lever, ...] = ("scale", "budget")
    return tuple(lever for lever in levers if len({getattr(p, lever) for p in points}) > 1)


def _ends_exact(settings: Sequence[Setting], sweep: Sequence[int]) -> bool:
    """Error that goes on to 0 has not levelled off, whatever the points before it show."""
    return not max((settings[index] for index in sweep), key=lambda s: s.signal).error


def _centred(values: Sequence[float]) -> list[float]:
    mean = math.fsum(values) / len(values)
    return [value - mean for value in values]
