"""The error that each date would have, if its counts did as those of the same size usually do.

The same noise is a larger share of a quiet day's counts, and a bound on contributions takes more
from a busy day's. Neither is a fault of that day.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.figures.setting_tallies import SizeClass

FEWEST_PEERS = 3  # dates with counts of a size class, for their median to say what is usual


@dataclass(frozen=True)
class _UsualErrors:
    """The median errors of one class of true size, over the dates that have it."""

    absolute: float
    relative: float


def usual_errors(dates: Sequence[Setting]) -> list[float]:
    """For each date, the mean absolute error that is usual for its mix of sizes."""
    classes = [size_class for date in dates for size_class in _measured_classes(date)]
    usual = {}
    for low, peers in grouped(classes, lambda size_class: size_class.low).items():
        if len(peers) >= FEWEST_PEERS:
            usual[low] = _UsualErrors(
                absolute=median(peer.mean_abs_error or 0 for peer in peers),
                relative=median(peer.relative_error or 0 for peer in peers),
            )
    return [_usual_error_of(date, usual) for date in dates]


def _measured_classes(date: Setting) -> list[SizeClass]:
    return [size for size in date.size_classes or () if size.mean_abs_error is not None]


def _usual_error_of(date: Setting, usual: dict[int, _UsualErrors]) -> float:
    """Its own error, where there is nothing to compare it with."""
    total = answers = 0.0
    for size_class in _measured_classes(date) if usual else ():
        digits = math.log1p(size_class.low)
        nearest = usual[min(usual, key=lambda low: abs(math.log1p(low) - digits))]
        mean_truth = 0.0
        if size_class.relative_error:
            mean_truth = (size_class.mean_abs_error or 0) / size_class.relative_error
        averaged: float = size_class.answers
        if date.leaves_out_dropped:
            averaged *= 1 - (size_class.dropped_share or 0)
        # A class spans a factor of ten, and errors may be even across it or grow with the count.
        total += averaged * max(nearest.absolute, nearest.relative * mean_truth)
        answers += averaged
    return total / answers if answers else date.abs_error
