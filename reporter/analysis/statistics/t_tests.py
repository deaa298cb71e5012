"""Student's t: the intervals and tests that the findings share. Trials are the sample."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

from reporter.levels import round_float_noise

Interval = tuple[float, float]


class Estimate(Protocol):
    """A mean error over trials, with its uncertainty. Every `Setting` is one."""

    @property
    def error(self) -> float:
        """The mean of the trials' errors."""

    @property
    def error_spread(self) -> float | None:
        """The standard error of that mean; None for one trial."""

    @property
    def trials(self) -> int:
        """How many trials the mean is of."""


@lru_cache(maxsize=1024)
def t_95(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    from scipy import special  # slow to load, and one trial needs none of it

    return float(special.stdtrit(freedom, 0.975))


def two_sided_p(difference: float, standard_error: float, freedom: float) -> float:
    """The chance of a difference this large, in either direction, if there is really none."""
    if standard_error == 0:
        return 1.0 if difference == 0 else 0.0
    from scipy import special

    return float(2 * special.stdtr(freedom, -abs(difference) / standard_error))


def combined_error(terms: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """The standard error and Satterthwaite's freedom of a sum of (variance, trials) terms."""
    total = math.fsum(variance for variance, _ in terms)
    if total == 0:
        return 0.0, 1.0
    freedom = 1 / math.fsum((variance / total) ** 2 / (trials - 1) for variance, trials in terms)
    return math.sqrt(total), freedom


def log_interval(estimate: float, weights: Iterable[tuple[float, Estimate]]) -> Interval | None:
    """The 95% interval of a weighted sum of log errors; None if a setting has one trial."""
    terms = []
    for weight, setting in weights:
        if setting.error_spread is None:
            return None
        relative_spread = setting.error_spread / setting.error
        terms.append(((weight * relative_spread) ** 2, setting.trials))
    standard_error, freedom = combined_error(terms)
    margin = t_95(freedom) * standard_error
    return estimate - margin, estimate + margin


def welch_p(first: Estimate, second: Estimate) -> float | None:
    """Welch's two-sided test on the errors of trials; None if either side has one trial."""
    if first.error_spread is None or second.error_spread is None:
        return None
    terms = [(first.error_spread**2, first.trials), (second.error_spread**2, second.trials)]
    difference = round_float_noise(first.error) - round_float_noise(second.error)
    return two_sided_p(difference, *combined_error(terms))


def geometric_mean(values: Sequence[float]) -> float:
    """The geometric mean of values above 0."""
    return math.exp(math.fsum(map(math.log, values)) / len(values))


def interval_of(centre: float | None, spread: float | None, trials: int) -> Interval | None:
    """The 95% interval of a mean error, taken on a log scale so that it stays above 0."""
    if centre is None or spread is None:
        return None
    factor = math.exp(t_95(trials - 1) * spread / centre) if spread else 1
    return centre / factor, centre * factor
