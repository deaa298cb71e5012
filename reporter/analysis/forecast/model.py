"""A setting's measured noise, made larger or smaller, and laid on its true sizes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.forecast.pattern import FEWEST_CLEAR, ErrorPattern, has_whole_errors
from reporter.analysis.forecast.shape import NoiseShape
from reporter.analysis.statistics.sums import TallyRows
from reporter.tallies.request import Allowance, GroupFilter
from reporter.tallies.tables import Flags, Floats

FEWEST_DERIVED = 5  # totals or shares. Their counts have already shown that the noise is plain


@dataclass(frozen=True)
class NoiseModel:
    """The true groups of one release, in narrow bins, with the noise that each gets today."""

    shape: NoiseShape
    sizes: Floats  # of each bin: the size that criteria select by
    magnitudes: Floats  # the absolute true answer
    groups: Floats  # how many are in it
    dropped_shares: Floats
    scales: Floats  # its noise is this times that of `shape`
    records: int
    is_whole: bool  # answers are whole numbers
    is_clamped: bool  # at 0
    is_sized_by_count: bool  # so the noise does not move a group to another size

    def where(self, is_kept: Flags) -> "NoiseModel":
        """The model of only some of its bins."""
        return replace(
            self,
            sizes=self.sizes[is_kept],
            magnitudes=self.magnitudes[is_kept],
            groups=self.groups[is_kept],
            dropped_shares=self.dropped_shares[is_kept],
            scales=self.scales[is_kept],
        )

    def allowed(self, allowance: Allowance) -> Floats:
        """The largest error that the allowance grants each bin."""
        absolute = max(allowance.absolute or 0, (allowance.scaled or 0) * self.records)
        return np.maximum(self.magnitudes * (allowance.relative or 0), absolute)


class Rescaled:
    """A model of some groups' errors if today's noise were multiplied by each of several factors.

    Arrays have a row for each factor and a column for each bin. Limits on noise are in units of
    the model's shape.
    """

    def __init__(self, model: NoiseModel, groups: GroupFilter, factors: Floats) -> None:
        is_kept = _within(model.sizes, groups.true_min, groups.true_max)
        if model.is_sized_by_count:
            is_kept &= _within(model.sizes, groups.published_min, groups.published_max)
        model = model.where(is_kept)
        if groups.released:
            model = replace(model, groups=model.groups * (1 - model.dropped_shares))
        self.model = model
        self.scales: Floats = np.outer(factors, model.scales)

        # A group is selected by its published size when its noise lies between these two.
        lowest, highest = -math.inf, math.inf
        if not model.is_sized_by_count:
            lowest, highest = _published_range(model, groups)
        self.lowest: Floats = (lowest - model.sizes) / self.scales
        self.highest: Floats = (highest - model.sizes) / self.scales
        self.selected = np.ones_like(self.scales)
        if (lowest, highest) != (-math.inf, math.inf):
            self.selected = self._between(self.lowest, self.highest)

    def _between(self, low: Floats, high: Floats, power: int = 0) -> Floats:
        shape = self.model.shape
        return (shape.below(high, power) - shape.below(low, power)).clip(min=0)

    def noise_allowed(self, allowance: Allowance) -> Floats:
        """The largest noise that leaves each answer within the allowance."""
        allowed = self.model.allowed(allowance)
        if self.model.is_whole:
            allowed = np.floor(allowed + 1e-9) + 0.5
        return allowed / self.scales

    def missed(self, allowance: Allowance) -> Floats:
        """The chance that a group is selected, and further off than the allowance."""
        model = self.model
        highest = self.noise_allowed(allowance)
        lowest = -highest
        if model.is_clamped:  # such a count is within the allowance even at 0
            lowest = np.where(model.allowed(allowance) >= model.magnitudes, -np.inf, lowest)
        within = self._between(np.maximum(lowest, self.lowest), np.minimum(highest, self.highest))
        return (self.selected - within).clip(min=0)

    def moment(self, power: int, *, signed: bool = False) -> Floats:
        """The mean of each group's absolute error ** power, with 0 where it is not selected."""
        model = self.model
        lowest = self.lowest
        at_zero = np.zeros_like(lowest)  # what the answers add that the clamp raises to 0
        if model.is_clamped:
            clamp = -model.magnitudes / self.scales
            at_zero = model.magnitudes**power * self._between(lowest, clamp)
            lowest = np.maximum(lowest, clamp)
        too_high = self._moment_above_zero(lowest, self.highest, power)
        too_low = self._moment_above_zero(-self.highest, -lowest, power)  # the noise is symmetric
        if signed:
            return too_high - too_low - at_zero
        return too_high + too_low + at_zero

    def _moment_above_zero(self, low: Floats, high: Floats, power: int) -> Floats:
        """The mean of error ** power, counting only noise above 0 that lies between two limits."""
        if not self.model.is_whole:
            return self._between(low.clip(min=0), high, power) * self.scales**power
        # Rounding matters only for the smallest noise, which becomes 0 or 1.
        one_from, one_to = 0.5 / self.scales, 1.5 / self.scales
        ones = self._between(np.maximum(low, one_from), np.minimum(high, one_to))
        return ones + self._between(np.maximum(low, one_to), high, power) * self.scales**power


def _within(sizes: Floats, low: float | None, high: float | None) -> Flags:
    is_within = np.ones(len(sizes), bool)
    if low is not None:
        is_within &= sizes >= low
    if high is not None:
        is_within &= sizes <= high
    return is_within


def _published_range(model: NoiseModel, groups: GroupFilter) -> tuple[float, float]:
    """The filter's range of published sizes, as they were before any rounding and clamp."""
    low, high = groups.published_min, groups.published_max
    if low is None or (model.is_clamped and low <= 0):
        low = -math.inf
    elif model.is_whole:
        low = math.ceil(low) - 0.5
    if high is None:
        high = math.inf
    elif model.is_whole:
        high = math.floor(high) + 0.5
    return low, high


def model_of(tallies: SettingTallies, pattern: ErrorPattern) -> NoiseModel | None:
    """The model of a setting whose errors are plain noise; None if too few errors show it."""
    key = tallies.key
    rows = _rows_of_noise(tallies, pattern)
    errors, answers = rows.array("largest_error"), rows.array("answers").astype(float)
    if answers.sum() < FEWEST_DERIVED or not errors.any():
        return None
    is_whole = key.kind != "share" and has_whole_errors(rows)
    if is_whole:
        errors = errors + 0.5  # the largest noise that rounds to each

    exponent = 0.0
    if key.derived or key.leaves_out_dropped:
        step_sizes = np.array([_middle_of(step) for step in rows["true_step"]])
        exponent = _exponent(step_sizes, errors, answers, is_ratio=key.leaves_out_dropped)
        errors = errors / step_sizes**exponent

    # Half of a bin's groups stand at each of its ends.
    bins = tallies.sizes
    sizes = np.concatenate([-bins.array("negated_smallest_size"), bins.array("largest_size")])
    magnitudes = [-bins.array("negated_smallest_magnitude"), bins.array("largest_magnitude")]
    dropped_shares = np.tile(1 - bins.array("released_answers") / bins.array("answers"), 2)
    scales = np.maximum(sizes, 1) ** exponent
    scales[(sizes == 0) & (dropped_shares > 0.5)] = 1e-9  # an empty group left out has no error
    return NoiseModel(
        shape=NoiseShape(errors, answers),
        sizes=sizes,
        magnitudes=np.concatenate(magnitudes),
        groups=np.tile(bins.array("answers") / (2 * len(tallies.trials)), 2),
        dropped_shares=dropped_shares,
        scales=scales,
        records=key.scale,
        is_whole=is_whole,
        is_clamped=pattern.is_clamped and not (key.derived or key.leaves_out_dropped),
        is_sized_by_count=key.sized_by_count,
    )


def _rows_of_noise(tallies: SettingTallies, pattern: ErrorPattern) -> TallyRows:
    """The histogram of the errors that show the noise as it was drawn."""
    rows = tallies.spreads
    if pattern.clear_from:
        rows = rows.where(rows.array("true_step") >= steps.step_of(pattern.clear_from))
    if tallies.key.leaves_out_dropped and len(rows):
        # The mean of a small group divides by a noisy count, which distorts its noise.
        from_top = rows.array("answers")[::-1].cumsum()
        wanted = min(max(from_top[-1] / 2, 2 * FEWEST_CLEAR), from_top[-1])
        lowest_step = rows.array("true_step")[::-1][from_top.searchsorted(wanted)]
        rows = rows.where(rows.array("true_step") >= lowest_step)
    return rows


def _middle_of(step: int) -> float:
    return math.sqrt((steps.low_of(step) or 1) * steps.high_of(step))


def _exponent(sizes: Floats, errors: Floats, answers: Floats, *, is_ratio: bool) -> float:
    """The power of the size that the errors follow most closely.

    A larger total may have more parts, each with its noise. A mean or share divides by the size.
    """
    candidates = (-1.0, -0.5, 0.0) if is_ratio else (0.0, 0.25, 0.5, 0.75, 1.0)
    mean_log_size = float(np.average(np.log(sizes), weights=answers))

    def misfit(exponent: float) -> float:
        """The negative log-likelihood of Laplace errors, less a constant."""
        scale = float(np.average(errors / sizes**exponent, weights=answers))
        return round(math.log(scale) + exponent * mean_log_size, 9)

    return min(candidates, key=misfit)
