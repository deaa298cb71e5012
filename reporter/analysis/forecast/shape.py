"""The distribution of the noise, read from a histogram of the errors that were measured."""

import math

import numpy as np

from reporter.tallies.tables import Floats

# The noise is kept as its quantiles. At a rarity of r, a share of e^-r of it is larger.
RARITIES = np.concatenate([np.linspace(0, 6, 49), np.linspace(6.5, 30, 48)])
# The tail is fitted to the largest errors: twice the root of their number, and at least so many.
TAIL_ANSWERS = 30
LARGEST_TAIL = 0.5  # as a share of all answers

_SHARES_ABOVE = np.exp(-RARITIES)
_SHARES_BETWEEN = -np.diff(_SHARES_ABOVE)


class NoiseShape:
    """Noise that is symmetric about 0, as measured up to its tail, and exponential beyond."""

    def __init__(self, errors: Floats, answers: Floats) -> None:
        """`errors` are the upper ends of a histogram's buckets, and `answers` their heights."""
        errors, bucket_of = np.unique(errors, return_inverse=True)
        answers = np.bincount(bucket_of, answers).astype(float)
        self.answers = float(answers.sum())
        ends = np.concatenate([[0], errors])
        shares_above = 1 - np.concatenate([[0], answers.cumsum()]) / self.answers

        tail_answers = max(2 * math.sqrt(self.answers), TAIL_ANSWERS)
        tail_share = min(tail_answers / self.answers, LARGEST_TAIL)
        # The last bucket has nothing above it, and so no rarity. It always lies in the tail.
        tail_share = max(tail_share, shares_above[-2])
        self.tail_rarity = -math.log(tail_share)
        quantiles = np.interp(RARITIES, -np.log(shares_above[:-1]), ends[:-1])
        tail_start = np.interp(self.tail_rarity, -np.log(shares_above[:-1]), ends[:-1])
        excess = ((ends[:-1] + ends[1:]) / 2 - tail_start).clip(min=0)
        mean_excess = float(excess @ answers) / (tail_share * self.answers)
        in_tail = self.tail_rarity < RARITIES
        quantiles[in_tail] = tail_start + mean_excess * (RARITIES[in_tail] - self.tail_rarity)
        self.quantiles: Floats = quantiles

    def rarity(self, size: Floats) -> Floats:
        """How rare noise of more than each absolute size is."""
        rarities: Floats = np.interp(size, self.quantiles, RARITIES)
        return rarities

    def below(self, limit: Floats, power: int = 0) -> Floats:
        """The mean of |noise| ** power, counting only signed noise below each limit.

        At the power 0, that is the chance of such noise.
        """
        if power:
            middles = (self.quantiles[:-1] + self.quantiles[1:]) / 2
            parts = middles**power * _SHARES_BETWEEN
            beyond_quantile = np.append(parts[::-1].cumsum()[::-1], 0)
            whole = beyond_quantile[0]
            beyond = np.interp(np.abs(limit), self.quantiles, beyond_quantile)
        else:
            whole = 1
            beyond = np.exp(-self.rarity(np.abs(limit)))
        below: Floats = np.where(limit < 0, beyond / 2, whole - beyond / 2)
        return below

    def luck(self, rarity: float) -> float:
        """By what share the quantile at that rarity may be off, for resting on few answers."""
        rarity = max(rarity, 1)
        measured = min(rarity, self.tail_rarity)
        variance = (
            math.expm1(measured) + (rarity - measured) ** 2 * math.exp(measured)
        ) / rarity**2
        return math.sqrt(max(variance, 1) / self.answers)
