"""Logarithmic axes that have room for zero.

Charts plot logarithms on plain axes, which draws several times faster than matplotlib's log scale.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reporter.language.numbers import number
from reporter.levels import EDGES

Tick = tuple[float, str]  # a place on an axis, and its label

_FEW_DECADES = 2.4  # a shorter axis has ticks at 2 and 5 as well as at the powers of ten
_MARGIN_SHARE = 0.07
_NARROWEST_MARGIN = 0.12  # decades


@dataclass(frozen=True)
class LogRange:
    """The extent of a logarithmic axis. All its fields are logarithms to base ten."""

    low: float
    high: float
    zero: float | None  # the place below `low` where zeros are drawn, if there are any

    @property
    def limits(self) -> tuple[float, float]:
        """The two ends of the axis, including the room for zeros."""
        if self.zero is None:
            return self.low, self.high
        return 2 * self.zero - self.low, self.high

    @property
    def length(self) -> float:
        """The distance between the limits, in decades."""
        start, end = self.limits
        return end - start

    def place(self, value: float) -> float:
        """Where a value is drawn. A value beyond the range is drawn at its edge."""
        if value <= 0:
            return self.low if self.zero is None else self.zero
        return min(max(math.log10(value), self.low), self.high)

    def ticks(self, most: int, format_tick: Callable[[float], str] = number) -> list[Tick]:
        """Up to `most` ticks at round values, and one more for zero if it has a place."""
        values = self._round_values()
        stride = math.ceil(len(values) / most) or 1
        ticks = [(math.log10(value), format_tick(value)) for value in values[::stride]]
        if self.zero is not None:
            ticks.insert(0, (self.zero, format_tick(0)))
        return ticks

    def _round_values(self) -> list[float]:
        multiples = (1, 2, 5) if self.high - self.low < _FEW_DECADES else (1,)
        values: list[float] = []
        for power in range(math.floor(self.low), math.ceil(self.high) + 1):
            values += [multiple * 10.0**power for multiple in multiples]
        return [value for value in values if self.low <= math.log10(value) <= self.high]


def log_range(
    values: Sequence[float], whisker_ends: Sequence[float] = (), fewest_decades: float = 1.5
) -> LogRange:
    """A range that holds all the values, and their whiskers up to a decade beyond them."""
    logs = [math.log10(value) for value in values if value > 0] or [math.log10(EDGES[0])]
    whisker_logs = [math.log10(end) for end in whisker_ends if end > 0]
    low = max(min(logs + whisker_logs), min(logs) - 1)
    high = min(max(logs + whisker_logs), max(logs) + 1)
    decades = high - low
    margin = max(decades * _MARGIN_SHARE, (fewest_decades - decades) / 2, _NARROWEST_MARGIN)
    low, high = low - margin, high + margin
    if 0 in values:
        return LogRange(low, high, zero=low - (high - low) * _MARGIN_SHARE)
    return LogRange(low, high, zero=None)
