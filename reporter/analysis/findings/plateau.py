"""The slope of error at the top of a sweep, and whether it has levelled off."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.statistics.t_tests import Interval, geometric_mean, log_interval, t_95
from reporter.levels import rounded

Lever = Literal["scale", "budget"]  # the two ways to raise the signal

FLAT_SLOPE = -0.3  # on log axes, where error that is all noise has a slope of -1
TAIL_SPAN = 100  # the largest signal of a tail ÷ the smallest, at most


@dataclass(frozen=True)
class Tail:
    """The slope of error at the largest signals tested, which shows whether it stops falling."""

    settings: tuple[int, ...]  # by rising signal
    varied: tuple[Lever, ...]
    slope: float
    interval: Interval | None  # of the slope
    last_error: float  # scaled, at the largest signal

    @property
    def is_plateau(self) -> bool:
        """Whether error has clearly stopped falling as the signal grows."""
        return self.interval is not None and self.interval[0] > FLAT_SLOPE

    @property
    def rises(self) -> bool:
        """Whether error clearly grows with the signal."""
        return self.interval is not None and self.interval[0] > -FLAT_SLOPE


def fit_tail(settings: Sequence[Setting], indices: Sequence[int]) -> Tail | None:
    """Fit the tail of a sweep by least squares. None if it holds fewer than two signals."""
    tail = _top_of_sweep(settings, indices)
    points = [settings[index] for index in tail]
    signal_count = len({point.signal for point in points})
    if signal_count < 2:
        return None
    xs = _centred([math.log(point.signal) for point in points])
    ys = _centred([math.log(point.error) for point in points])
    spread = math.fsum(x * x for x in xs)
    slope = math.fsum(x * y for x, y in zip(xs, ys, strict=True)) / spread
    weights = [x / spread for x in xs]
    interval = log_interval(slope, zip(weights, points, strict=True))
    if interval is None and signal_count >= 3:
        # Without repeated trials, the scatter about the line shows how uncertain it is.
        residual = math.fsum((y - slope * x) ** 2 for x, y in zip(xs, ys, strict=True))
        freedom = len(points) - 2
        margin = t_95(freedom) * math.sqrt(residual / freedom / spread)
        interval = slope - margin, slope + margin
    last = [point for point in points if point.signal == points[-1].signal]
    return Tail(tuple(tail), levers_varied(points), slope, interval, typical_error(last))


def _top_of_sweep(settings: Sequence[Setting], indices: Sequence[int]) -> list[int]:
    """The settings of the tail, by rising signal. An error of 0 has no place on a log axis."""
    signals = {index: settings[index].signal for index in indices if settings[index].error}
    start = rounded(max(signals.values(), default=0) / TAIL_SPAN, 6)
    top = [index for index, signal in signals.items() if signal >= start]
    return sorted(top, key=lambda index: signals[index])


def find_plateaus(
    settings: Sequence[Setting], indices: Sequence[int], *, exchangeable: bool
) -> tuple[Tail, ...]:
    """The plateaus among one algorithm's settings, which are those at `indices`, highest first."""
    plateaus = []
    for sweep in _sweeps(settings, indices, exchangeable=exchangeable):
        if _ends_exact(settings, sweep):
            continue
        tail = fit_tail(settings, sweep)
        if tail and tail.is_plateau:
            plateaus.append(tail)
    return tuple(sorted(plateaus, key=lambda tail: -tail.last_error))


def _sweeps(
    settings: Sequence[Setting], indices: Sequence[int], *, exchangeable: bool
) -> Iterator[list[int]]:
    """Each family whole, or else its largest scale and its largest budget apart."""
    for family in grouped(indices, lambda index: settings[index].family).values():
        if exchangeable:
            yield family
            continue
        scale = max(settings[index].scale for index in family)
        budget = max(settings[index].budget or 0 for index in family)
        yield [index for index in family if settings[index].scale == scale]
        yield [index for index in family if (settings[index].budget or 0) == budget]


def levers_varied(points: Sequence[Setting]) -> tuple[Lever, ...]:
    """Which of scale and budget take more than one value among the settings."""
    levers: list[Lever] = []
    if len({point.scale for point in points}) > 1:
        levers.append("scale")
    if len({point.budget for point in points}) > 1:
        levers.append("budget")
    return tuple(levers)


def typical_error(points: Iterable[Setting]) -> float:
    """The geometric mean of the settings' errors that are above 0, or 0 if none is."""
    errors = [point.error for point in points if point.error]
    if not errors:
        return 0.0
    return geometric_mean(errors)


def _ends_exact(settings: Sequence[Setting], sweep: Sequence[int]) -> bool:
    """Error that goes on to 0 has not levelled off, whatever the points before it show."""
    last = max(sweep, key=lambda index: settings[index].signal)
    return not settings[last].error


def _centred(values: Sequence[float]) -> list[float]:
    mean = math.fsum(values) / len(values)
    return [value - mean for value in values]
