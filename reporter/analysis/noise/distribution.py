"""The errors that a mechanism's noise gives, once its answers are rounded."""

import math
from dataclasses import dataclass, replace

import numpy as np

from reporter.ingest.options import NoiseFamily
from reporter.tallies.tables import Floats

SMOOTH_FROM = 100  # Rounding changes the mean by under 0.01% if the scale is so many units.
TAIL_SCALES = 40  # Beyond so many scales, noise is rarer than a float can tell.


@dataclass(frozen=True)
class NoiseDistribution:
    """Noise of one family and scale, added to a true answer and then perhaps rounded."""

    family: NoiseFamily
    scale: float  # b of Laplace noise, or σ of Gaussian noise
    rounded_to: float = 0  # the unit that answers are rounded to; 0 if they are not

    @property
    def is_gaussian(self) -> bool:
        """Whether the family is a Gaussian, discrete or not."""
        return self.family.endswith("gaussian")

    @property
    def is_discrete(self) -> bool:
        """Whether the noise is drawn from the whole numbers."""
        return self.family.startswith("discrete")

    @property
    def unit(self) -> float:
        """What every error is a multiple of; 0 if errors can take any value."""
        if self.is_discrete:
            return max(self.rounded_to, 1)
        return self.rounded_to

    def share_above(self, errors: Floats) -> Floats:
        """The share of answers that are off by more than each of these errors."""
        if self.unit:
            # An error is rounded up to the next multiple from halfway there.
            errors = (np.floor(errors / self.unit + 1e-9) + 0.5) * self.unit
        return self._share_above_unrounded(errors)

    def mean_abs_error(self) -> float:
        """The error that an answer has on average."""
        if self.unit and self.scale < SMOOTH_FROM * self.unit:
            count = math.ceil(TAIL_SCALES * self.scale / self.unit) + 1
            errors: Floats = np.arange(count, dtype=np.float64) * self.unit
            return float(self.unit * self.share_above(errors).sum())
        if self.is_gaussian:
            return self.scale * math.sqrt(2 / math.pi)
        return self.scale

    def scale_that_gives(self, mean_abs_error: float) -> float:
        """The scale at which this family, rounded alike, has that mean error, which is above 0."""
        from scipy import optimize  # slow to load

        def excess(log_scale: float) -> float:
            return replace(self, scale=math.exp(log_scale)).mean_abs_error() - mean_abs_error

        lowest = math.log(mean_abs_error / 1000)
        highest = math.log(2 * (mean_abs_error + self.unit))
        return math.exp(optimize.brentq(excess, lowest, highest, xtol=1e-12))

    def _share_above_unrounded(self, sizes: Floats) -> Floats:
        from scipy import special  # slow to load

        shares: Floats
        if self.family == "laplace":
            shares = np.exp(-sizes / self.scale)
        elif self.family == "discrete-laplace":
            at_least = np.floor(sizes) + 1
            shares = 2 * np.exp(-at_least / self.scale) / (1 + math.exp(-1 / self.scale))
        elif self.family == "gaussian" or self.scale >= SMOOTH_FROM:
            shares = special.erfc(sizes / (self.scale * math.sqrt(2)))
        else:
            shares = _discrete_gaussian_above(sizes, self.scale)
        return shares


def _discrete_gaussian_above(sizes: Floats, sigma: float) -> Floats:
    values = np.arange(math.ceil(TAIL_SCALES * sigma) + 2)
    weights = np.exp(-0.5 * (values / sigma) ** 2)
    from_each_up = weights[::-1].cumsum()[::-1]
    at_least = np.minimum(np.floor(sizes) + 1, values[-1]).astype(int)
    # Each value but 0 has a negative twin.
    shares: Floats = 2 * from_each_up[at_least] / (2 * from_each_up[0] - 1)
    return shares
