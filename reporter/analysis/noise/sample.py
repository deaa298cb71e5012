"""The measured errors that show the noise alone: those clear of a clamp and of a threshold.

Answers are chosen by their true value. Choosing by the published one would choose by the noise.
"""

import math
from dataclasses import dataclass

import numpy as np

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.forecast.pattern import CLEARANCE
from reporter.analysis.statistics.sums import TallyRows
from reporter.tallies.tables import Flags, Floats, Integers

DECIMAL_UNITS = (1, 0.1, 0.01, 0.001)  # that answers are commonly rounded to
FEWEST_FOR_FIVES = 10  # answers, which are all multiples of 5 by chance once in ten million


@dataclass(frozen=True)
class ErrorSample:
    """A histogram of one setting's errors, from answers too large for a clamp or threshold."""

    clear_from: float  # the true size from which answers were taken
    total_error: float
    errors: Floats  # the largest in each bucket
    heights: Integers  # the answers in each bucket
    is_coarse: bool  # the published answers are rounded to fives or coarser

    @property
    def answers(self) -> int:
        """How many answers it has."""
        return int(self.heights.sum())

    @property
    def rounded_to(self) -> float:
        """The unit that all its errors are multiples of; 0 if there is none."""
        if not self.answers:
            return 0
        for unit in DECIMAL_UNITS:
            multiples = self.errors / unit
            if np.allclose(multiples, multiples.round(), rtol=0, atol=1e-6):
                if unit == 1 and self.is_coarse:
                    return math.gcd(*map(round, multiples.tolist())) or 1
                return unit
        return 0

    def answers_above(self, error: float) -> int:
        """How many answers are off by more than an error at which a bucket ends."""
        return int(self.heights[self.errors > error * (1 + 1e-9)].sum())


def clear_sample(
    tallies: SettingTallies, expected_error: float, threshold: float | None
) -> ErrorSample:
    """The errors of the answers that noise of that mean size takes below no clamp or threshold."""
    if not tallies.true_steps:  # a table of errors has no single answers
        return ErrorSample(0, 0, np.zeros(0), np.zeros(0, dtype=np.int64), is_coarse=False)
    reach = CLEARANCE * expected_error
    if tallies.key.sized_by_count:
        # A threshold is on the count, whose noise is not this measure's.
        clear_from = _count_clear_of_zero(tallies, reach)
    else:
        clear_from = steps.edge_at_or_above(max(threshold or 0, _seen_threshold(tallies)) + reach)
    sums = _from_size(tallies.true_steps, clear_from)
    spread = _from_size(tallies.spreads, clear_from)
    answers = spread.total("answers")
    return ErrorSample(
        clear_from=clear_from,
        total_error=sums.total("released_abs_error"),
        errors=spread.array("largest_error"),
        heights=spread.array("answers"),
        is_coarse=FEWEST_FOR_FIVES <= answers == sums.total("multiples_of_five"),
    )


def _from_size(rows: TallyRows, size: float) -> TallyRows:
    if not size:
        return rows
    return rows.where(rows.array("true_step") >= steps.step_of(size))


def _seen_threshold(tallies: SettingTallies) -> float:
    """The highest that a threshold can be, to judge by what was dropped; 0 if nothing was."""
    if not tallies.published_steps:
        return 0
    above_smallest_published = steps.high_of(tallies.published_steps["published_step"][0])
    if tallies.uneven_trials:  # groups may have been left out without a row to show it
        return above_smallest_published
    true_steps = tallies.true_steps.array("true_step")
    with_drops = true_steps[(tallies.true_steps.array("dropped") > 0) & (true_steps != steps.ZERO)]
    if not len(with_drops):
        return 0
    return min(above_smallest_published, steps.high_of(int(with_drops.max())))


def _count_clear_of_zero(tallies: SettingTallies, reach: float) -> float:
    """The size of group from which no true sum or mean is within `reach` of a clamp at 0."""
    if tallies.published_steps.total("negative"):
        return 0
    is_near_zero: Flags = -tallies.sizes.array("negated_smallest_magnitude") < reach
    if not is_near_zero.any():
        return 0
    return steps.high_of(steps.step_of(tallies.sizes.array("largest_size")[is_near_zero].max()))
