"""The verdict on a setting's noise: its measured error against that of the noise declared."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.forecast.pattern import FEWEST_CLEAR
from reporter.analysis.noise.declaration import Declaration
from reporter.analysis.noise.distribution import NoiseDistribution
from reporter.analysis.noise.evidence import (
    answers_to_rule_out,
    is_too_exact,
    mean_interval,
    sigmas_among,
)
from reporter.analysis.noise.sample import ErrorSample, clear_sample
from reporter.ingest.options import NoiseFamily
from reporter.tallies.declared import MARGIN_BUCKETS_PER_LOG
from reporter.tallies.tables import SettingKey

NoiseVerdict = Literal["too_little", "too_much", "matches", "unclear"]

# Limits on the ratio, which its whole interval must clear.
TOO_LITTLE_BELOW = 0.9
MATCHES_FROM = 0.8
TOO_MUCH_ABOVE = 1.25

ROUNDS_TO_TRUTH = 0.5  # the error below which an answer does
MOST_ANSWERS = 10**9  # that are ever suggested
SMALLEST_EXPECTED = 1e-100  # error that a ratio can be taken to
CURVE_POINTS = 15
CURVE_REACH = 4  # times the mean error


@dataclass(frozen=True)
class TailPoint:
    """The share of the measured answers that are off by more than some error."""

    error: float
    share: float


@dataclass(frozen=True)
class NoiseCheck:
    """The errors measured in one setting, beside those that its declared noise should give."""

    declared: NoiseFamily
    noise_scale: float  # b or σ, as declared or as the sensitivity and the budget give it
    rounded_to: float  # the unit that all errors are multiples of, which is allowed for; or 0
    clear_from: float  # the true size from which published answers were measured
    clear_answers: int  # how many those are, in all trials together
    expected_abs_error: float
    verdict: NoiseVerdict | None  # None where the answers were post-processed
    # The rest is None or empty where no answer is clear.
    measured_abs_error: float | None = None
    ratio: float | None = None  # measured ÷ expected
    interval: tuple[float, float] | None = None  # of the ratio; None for too few answers
    implied_scale: float | None = None  # of the noise that would give the measured error
    implied_budget: float | None = None  # the ε or ρ that goes with that scale
    exact_share: float | None = None  # of the answers that round to the truth
    expected_exact_share: float | None = None
    # Far too many are exact. That is too little noise, even if clipping has raised the ratio.
    is_too_exact: bool = False
    # Answers are rounded to fives or coarser, an error that could pass for noise.
    is_coarse: bool = False
    answers_needed: int | None = None  # about how many would settle an unclear verdict
    tail: tuple[TailPoint, ...] = ()

    @property
    def distribution(self) -> NoiseDistribution:
        """The declared noise, rounded as the answers are."""
        return NoiseDistribution(self.declared, self.noise_scale, self.rounded_to)


def check_noise(
    tallies: SettingTallies,
    declaration: Declaration,
    threshold: float | None,
    dependence: float,
    among: int,
) -> NoiseCheck:
    """Measures a setting's noise and judges it.

    `dependence` is how many of its answers are worth one independent answer. `among` is the
    number of settings that are checked, which share the chance of a false alarm.
    """
    noise = NoiseDistribution(declaration.family, declaration.scale)
    sample = clear_sample(tallies, noise.mean_abs_error(), threshold)
    noise = replace(noise, rounded_to=sample.rounded_to)
    check = _measured(sample, noise, tallies.key)
    check = _judged(check, dependence, sigmas_among(among))
    if declaration.post_processed:
        return replace(check, verdict=None, is_too_exact=False, answers_needed=None)
    return check


def verdict_on_ratio(low: float, high: float) -> NoiseVerdict:
    """The verdict on a ratio whose interval has these ends."""
    if high < TOO_LITTLE_BELOW:
        return "too_little"
    if low > TOO_MUCH_ABOVE:
        return "too_much"
    if low >= MATCHES_FROM and high <= TOO_MUCH_ABOVE:
        return "matches"
    return "unclear"


def _measured(sample: ErrorSample, noise: NoiseDistribution, key: SettingKey) -> NoiseCheck:
    """A check with the figures of the sample, which is not yet judged."""
    expected = noise.mean_abs_error()
    check = NoiseCheck(
        declared=noise.family,
        noise_scale=noise.scale,
        rounded_to=noise.rounded_to,
        clear_from=sample.clear_from,
        clear_answers=sample.answers,
        expected_abs_error=expected,
        verdict="unclear",
        is_coarse=sample.is_coarse,
    )
    if not sample.answers:
        return check
    measured = sample.total_error / sample.answers
    implied_scale = noise.scale_that_gives(measured) if measured > SMALLEST_EXPECTED else None
    exact = int(sample.heights[sample.errors < ROUNDS_TO_TRUTH].sum())
    inexact_share = float(noise.share_above(np.array([ROUNDS_TO_TRUTH]))[0])
    return replace(
        check,
        measured_abs_error=measured,
        ratio=measured / expected if expected > SMALLEST_EXPECTED else None,
        implied_scale=implied_scale,
        implied_budget=_implied_budget(key, noise, implied_scale),
        exact_share=exact / sample.answers,
        expected_exact_share=1 - inexact_share,
        tail=_tail(sample, noise.unit, max(expected, min(measured, CURVE_REACH * expected))),
    )


def _implied_budget(key: SettingKey, noise: NoiseDistribution, scale: float | None) -> float | None:
    """The budget at which the declared mechanism has that scale. σ gives no one ε."""
    if scale is None:
        return None
    if key.rho:
        return key.rho * (noise.scale / scale) ** 2
    if key.epsilon and not noise.is_gaussian:
        return key.epsilon * noise.scale / scale
    return None


def _tail(sample: ErrorSample, unit: float, mean_error: float) -> tuple[TailPoint, ...]:
    """Points up to a few times `mean_error`, each where a bucket of the histogram ends."""
    reach = max(CURVE_REACH * mean_error, 3 * unit)
    if unit == 1 and reach <= CURVE_POINTS:  # small whole errors have a bucket each
        errors = np.arange(math.ceil(reach) + 1.0)
    else:
        even = np.linspace(0, reach, CURVE_POINTS + 1)[1:]
        buckets = np.unique((np.log(even) * MARGIN_BUCKETS_PER_LOG).round())
        errors = np.append(0, np.exp(buckets / MARGIN_BUCKETS_PER_LOG))
    return tuple(
        TailPoint(error, sample.answers_above(error) / sample.answers) for error in errors.tolist()
    )


def _judged(check: NoiseCheck, dependence: float, sigmas: float) -> NoiseCheck:
    """The check with its interval and its verdict."""
    expected, measured = check.expected_abs_error, check.measured_abs_error
    if expected <= SMALLEST_EXPECTED:
        return check
    answers = check.clear_answers / dependence
    if measured is None or answers < FEWEST_CLEAR:
        return _unclear(check, 1, dependence, sigmas)

    low, high = mean_interval(check.distribution, measured, answers, sigmas)
    interval = low / expected, high / expected
    verdict = verdict_on_ratio(*interval)
    check = replace(check, interval=interval, verdict=verdict)
    if verdict == "too_little":
        return check
    if is_too_exact(check.exact_share or 0, answers, check.expected_exact_share or 0):
        return replace(check, verdict="too_little", is_too_exact=True)
    if verdict == "unclear" or check.is_coarse:
        return _unclear(check, measured / expected, dependence, sigmas)
    return check


def _unclear(check: NoiseCheck, ratio: float, dependence: float, sigmas: float) -> NoiseCheck:
    """The check without a verdict, and with the answers that would give one at that ratio."""
    check = replace(check, verdict="unclear")
    if check.is_coarse:
        return check

    def to_rule_out(limit: float) -> float:
        expected = check.expected_abs_error
        return answers_to_rule_out(check.distribution, ratio * expected, limit * expected, sigmas)

    ways = []
    if ratio < TOO_LITTLE_BELOW:
        ways.append(to_rule_out(TOO_LITTLE_BELOW))
    if ratio > TOO_MUCH_ABOVE:
        ways.append(to_rule_out(TOO_MUCH_ABOVE))
    elif ratio >= MATCHES_FROM:
        ways.append(max(to_rule_out(MATCHES_FROM), to_rule_out(TOO_MUCH_ABOVE)))
    needed = max(min(ways) * dependence, FEWEST_CLEAR * dependence, check.clear_answers + 1)
    if needed > MOST_ANSWERS:
        return check
    second_digit = 10 ** (len(str(int(needed))) - 2)
    return replace(check, answers_needed=math.ceil(needed / second_digit) * second_digit)
