"""How sure a mean absolute error is, and whether a share of exact answers is beyond chance."""

import math
from statistics import NormalDist

from reporter.analysis.noise.distribution import NoiseDistribution

ALPHA = 0.001  # the chance that any interval of a report misses, on either side
TOO_UNLIKELY = 1e-6
MOST_EXACT = 0.5  # the share of exact answers up to which nothing is suspected
EXACT_MARGIN = 1.5  # times the chance of an exact answer

GAUSSIAN_SPREAD = math.pi / 2 - 1  # the variance of its absolute value ÷ the square of its mean
_HALVINGS = 44
_WIDEST = 1e6  # factor between a mean and an end of its interval


def sigmas_among(settings: int) -> float:
    """The standard errors that an interval spans on each side, if so many share `ALPHA`."""
    return -NormalDist().inv_cdf(ALPHA / 2 / settings)


def mean_interval(
    noise: NoiseDistribution, mean: float, answers: float, sigmas: float
) -> tuple[float, float]:
    """The mean errors of that family of noise from which the measured `mean` could have come."""

    def end_from(start: float, outside: float) -> float:
        inside = start
        for _ in range(_HALVINGS):
            middle = math.sqrt(inside) * math.sqrt(outside)
            if answers < answers_to_rule_out(noise, start, middle, sigmas):
                inside = middle
            else:
                outside = middle
        return outside

    if mean == 0 and not noise.unit:
        return 0, 0
    # Rounded errors add up in steps. Without this allowance, a few would prove too much.
    half_step = noise.unit / 2 / answers
    lower, upper = mean - half_step, mean + half_step
    low = end_from(lower, lower / _WIDEST) if lower > 0 else 0
    return low, end_from(upper, upper * _WIDEST)


def answers_to_rule_out(
    noise: NoiseDistribution, mean: float, candidate: float, sigmas: float
) -> float:
    """How many answers with that `mean` error show that the noise's is not `candidate`.

    This is a likelihood-ratio test. Its variance comes from the family of noise and not from the
    sample, so that a few answers which happen to be alike prove nothing.
    """
    # At a mean μ, an absolute error has a variance of about linear × μ + square × μ². The first
    # term is that of rounded errors, which are rare events where the noise is small.
    square = GAUSSIAN_SPREAD if noise.is_gaussian else 1
    linear = noise.unit**2 / (math.hypot(noise.unit, mean) + mean) if noise.unit else 0

    # The evidence of one answer is the integral of (μ − mean) ÷ variance, up to the candidate.
    growth = math.log1p(square * (candidate - mean) / (linear + square * mean))
    if mean == 0:
        evidence = growth / square
    elif linear < 1e-6 * mean:
        evidence = (growth + mean / candidate - 1) / square
    else:
        evidence = growth / square + mean / linear * (growth - math.log(candidate / mean))
    return sigmas**2 / (2 * evidence) if evidence > 0 else math.inf


def is_too_exact(exact_share: float, answers: float, chance: float) -> bool:
    """Whether most answers are exact, and clearly more of them than noise would leave so.

    `chance` is that of one answer being exact. The test is Chernoff's bound on a binomial tail.
    """
    allowed = max(EXACT_MARGIN * chance, 1e-300)
    if exact_share <= max(MOST_EXACT, allowed):
        return False
    divergence = exact_share * math.log(exact_share / allowed)
    if exact_share < 1:
        divergence += (1 - exact_share) * math.log((1 - exact_share) / (1 - allowed))
    return answers * divergence > -math.log(TOO_UNLIKELY)
