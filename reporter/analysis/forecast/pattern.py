"""Decides whether a setting's errors are plain noise, which shrinks as the budget grows.

They are if, clear of a clamp at 0 and of a threshold, they are about as large for large counts as
for middling ones, are not biased, and do not repeat from trial to trial.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.figures.thresholds import missing_groups
from reporter.analysis.statistics.sums import TallyRows
from reporter.signs import OptionalSigned
from reporter.tallies.declared import FOLDS, SIZE_BUCKETS_PER_LOG
from reporter.tallies.tables import Floats

# Why errors cannot be taken for plain noise.
Departure = Literal[
    "varies_with_size",  # as under contribution bounding
    "biased",
    "repeats",  # as from a model that is fitted the same way each time
    "rounded",  # to fives or coarser, which leaves an error at any budget
    "dropped_groups",  # totals and shares lack them
    "few_answers",  # are clear of the clamp and the threshold
    "no_error",
]

FEWEST_CLEAR = 30  # answers, to tell anything from
CLEARANCE = 6  # times the mean error: a clamp at 0 no longer touches a count of that size
RARELY_DROPPED = Fraction(99, 100)  # the share that is published, clear of a threshold
SIZE_RATIO = 1.5  # between the mean errors of larger and smaller counts
BIAS_SHARE = 0.15  # of the mean absolute error
REPEATED_SHARE = 0.1  # of the squared error
SIGMAS = 4  # by which a departure must stand out. Many splits by size are tried, so 3 is too few
REPEAT_SIGMAS = 3.5  # the same for errors that repeat, which are tested only once
CORRELATION_ALPHA = 0.001


@dataclass(frozen=True)
class ErrorPattern:
    """Whether a setting's errors are plain noise, and what was seen if they are not."""

    departure: Departure | None  # None for plain noise
    # The true size from which answers are clear of the clamp and the threshold; 0 if all are.
    clear_from: float = 0
    is_clamped: bool = False  # no answer is below 0
    drops_groups: bool = False  # some that exist were not published
    # How many answers are worth one independent answer. Overlapping queries share their noise.
    dependence: float = 1
    split_at: float | None = None  # the true size at which the next three were seen
    smaller_error: float | None = None  # the mean absolute error of clear answers below it
    larger_error: float | None = None  # the same, from it up
    larger_bias: OptionalSigned = None  # the mean signed error, from it up
    repeated_share: float | None = None  # of the squared error
    is_inherited: bool = False  # the departure was seen in the counts that it is worked out from

    @property
    def is_plain(self) -> bool:
        """Whether the errors can be rescaled to another budget."""
        return self.departure is None


def pattern_of(tallies: SettingTallies, source: ErrorPattern | None) -> ErrorPattern:
    """The pattern of a setting's errors. `source` is that of its table's counts, if it has any."""
    is_clamped = not tallies.published_steps.total("negative")
    clear, clear_from = _clear_steps(tallies, is_clamped=is_clamped)
    drops_groups = tallies.total_above_zero("dropped") > 0
    base = ErrorPattern(None, clear_from, is_clamped, drops_groups, _dependence(tallies))
    if source and (tallies.key.leaves_out_dropped or tallies.key.derived) and not source.is_plain:
        # A mean divides by its count, as a total or a share is made of counts.
        return replace(base, departure=source.departure, is_inherited=True)
    if source and tallies.key.derived:
        return _derived_pattern(base, source)

    answers = clear.total("answers") - clear.total("dropped")
    if answers < FEWEST_CLEAR:
        return replace(base, departure="few_answers")
    if not clear.total("released_abs_error"):
        return replace(base, departure="no_error")
    if clear.total("multiples_of_five") == answers:
        return replace(base, departure="rounded")
    repeats = _by_trial(tallies, base)
    # An error that comes back in every trial is one piece of evidence, not one for each trial.
    dependence = base.dependence * (len(tallies.trials) if repeats else 1)
    return _by_size(tallies, clear, base, dependence) or repeats or base


def has_whole_errors(histogram: TallyRows) -> bool:
    """Whether the errors are whole numbers, as far as the largest of each bucket shows."""
    errors = histogram.array("largest_error")
    return bool((errors == errors.round()).all())


def _derived_pattern(base: ErrorPattern, source: ErrorPattern) -> ErrorPattern:
    """Totals and shares of plain noise shrink with it, though their errors differ by size."""
    if source.drops_groups:
        return replace(base, departure="dropped_groups")
    return replace(base, is_clamped=source.is_clamped, clear_from=0)


def _clear_steps(tallies: SettingTallies, *, is_clamped: bool) -> tuple[TallyRows, float]:
    """The rows of the true steps that no clamp and no threshold touches, and their lowest size."""
    rows = tallies.true_steps
    published = rows.array("answers") - rows.array("dropped")
    is_clear = published > 0
    if is_clamped and not tallies.key.leaves_out_dropped:
        # Errors are averaged from the smallest count up, so that clipped large counts stay in.
        error_so_far = rows.array("released_abs_error").cumsum() / np.maximum(published.cumsum(), 1)
        magnitude = rows.array("true_total") / rows.array("answers")
        is_clear &= np.maximum.accumulate(is_clear & (magnitude >= CLEARANCE * error_so_far))
    if tallies.total_above_zero("dropped"):
        missing = missing_groups(rows, RARELY_DROPPED)
        lowest = steps.step_of(missing.below) if missing else math.inf
        is_clear &= rows.array("true_step") >= lowest
    clear = rows.where(is_clear)
    if is_clear.all() or not is_clear.any():
        return clear, 0
    return clear, steps.low_of(clear["true_step"][0]) or 0


def _dependence(tallies: SettingTallies) -> float:
    """How much more the trials' mean errors vary than those of independent answers would."""
    trials = len(tallies.trials)
    mean, spread = tallies.mean_abs_error, tallies.abs_standard_error
    variance = (tallies.average("squared_error") or 0) - (mean or 0) ** 2
    if not spread or variance <= 0:
        return 1
    ratio = spread**2 * tallies.trials.total("answers") / variance
    if ratio <= 1.5:
        return 1
    from scipy import special  # slow to load

    is_beyond_chance = special.chdtrc(trials - 1, ratio * (trials - 1)) < CORRELATION_ALPHA
    return ratio if is_beyond_chance else 1


def _by_size(
    tallies: SettingTallies, clear: TallyRows, base: ErrorPattern, dependence: float
) -> ErrorPattern | None:
    """Cuts the clear answers at each step, and looks at those from the cut up."""
    published = clear.array("answers") - clear.array("dropped")
    larger, larger_error, larger_signed = (
        column[::-1].cumsum()[::-1]
        for column in (
            published,
            clear.array("released_abs_error"),
            clear.array("released_signed_error"),
        )
    )
    smaller = larger[0] - larger
    unit = 1 if has_whole_errors(tallies.spreads) else 0
    with np.errstate(divide="ignore", invalid="ignore"):
        mean_above = larger_error / larger
        mean_below = (larger_error[0] - larger_error) / smaller
        bias = larger_signed / larger
        bias_share = _zero_for_nan(np.abs(bias) / mean_above)
        evidence = _evidence_of_two_scales(smaller, mean_below, larger, mean_above, unit)
        # This is the mean square of Laplace noise. Gaussian noise has less.
        square = 2 * mean_above**2 + unit * mean_above
        bias_sigmas = _zero_for_nan(np.abs(bias) * np.sqrt(larger / dependence / square))
        ratio = mean_above / mean_below
    is_apart = ratio > SIZE_RATIO
    if not tallies.key.leaves_out_dropped:  # the means of larger groups have less error by nature
        is_apart |= ratio < 1 / SIZE_RATIO
    size_sigmas = np.where(is_apart, np.sqrt(2 * evidence / dependence), 0)
    bias_sigmas[bias_share <= BIAS_SHARE] = 0

    found: dict[Departure, Floats] = {"varies_with_size": size_sigmas, "biased": bias_sigmas}
    for departure, sigmas in found.items():
        place = int(sigmas.round(6).argmax())
        if sigmas[place] > SIGMAS:
            return replace(
                base,
                departure=departure,
                split_at=steps.low_of(clear["true_step"][place]) or 0,
                smaller_error=float(mean_below[place]) if place else None,
                larger_error=float(mean_above[place]),
                larger_bias=float(bias[place]),
            )
    return None


def _evidence_of_two_scales(
    first_count: Floats, first_mean: Floats, count: Floats, mean: Floats, unit: int
) -> Floats:
    """The log of how much likelier two means make Laplace errors than one common mean does.

    `unit` is 1 for whole errors, of which many may be 0 by chance, and otherwise 0.
    """

    def misfit(mean: Floats) -> Floats:
        """The negative log-likelihood of one error, geometric if whole and else exponential."""
        mean = np.maximum(mean, 1e-300)
        per_error: Floats = np.log1p(mean) + mean * np.log1p(1 / mean) if unit else np.log(mean)
        return per_error

    common = misfit((first_count * first_mean + count * mean) / (first_count + count))
    evidence = first_count * (common - misfit(first_mean)) + count * (common - misfit(mean))
    return _zero_for_nan(evidence)


def _zero_for_nan(values: Floats) -> Floats:
    """The values, with 0 in place of NaN and of any that is below 0."""
    return np.fmax(values, 0)


def _by_trial(tallies: SettingTallies, base: ErrorPattern) -> ErrorPattern | None:
    """Whether narrow stripes of size err the same way in one fold of trials as in another."""
    rows = tallies.stripes
    if base.clear_from:
        first_bucket = math.log(base.clear_from) * SIZE_BUCKETS_PER_LOG
        rows = rows.where(rows.array("size_bucket") >= first_bucket)
    folds, fold_of = np.unique(rows.array("fold"), return_inverse=True)
    stripes, stripe_of = np.unique(rows.array("size_bucket"), return_inverse=True)
    if len(folds) < 2:
        return None
    errors = np.zeros((len(folds), len(stripes)))
    errors[fold_of, stripe_of] = rows.array("signed_error") / np.sqrt(rows.array("answers"))
    # Each stripe counts the same, however many answers it has and however large their errors.
    lengths = np.sqrt((errors**2).sum(axis=0))
    errors = errors[:, lengths > 0] / lengths[lengths > 0]
    stripe_count = errors.shape[1]
    if stripe_count < 2:
        return None
    correlation = float((errors.sum(axis=0) ** 2 - 1).mean()) / (len(folds) - 1)
    # Under plain noise, a stripe's errors point in a random direction, which gives this variance.
    variance = 2 / ((len(folds) - 1) * (len(folds) + 2))
    sigmas = correlation * math.sqrt(stripe_count / variance / base.dependence)
    # A fold averages several trials' noise, which makes what repeats look larger than it is.
    per_fold = max(len(tallies.trials) / FOLDS, 1)
    share = correlation / (per_fold - correlation * (per_fold - 1))
    if share > REPEATED_SHARE and sigmas > REPEAT_SIGMAS:
        return replace(base, departure="repeats", repeated_share=min(share, 1))
    return None
