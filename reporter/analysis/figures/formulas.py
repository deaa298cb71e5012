"""The formulas of the figures that `Setting` declares. docs/method.md defines each in words."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np

from reporter.analysis.figures import thresholds
from reporter.analysis.figures.setting_tallies import SettingTallies, SizeClass, class_of
from reporter.analysis.statistics import sums
from reporter.analysis.statistics.sums import TallyRows, finite_or_none, mean, nearest_rank, ratio
from reporter.analysis.statistics.t_tests import Interval, interval_of
from reporter.levels import Level, level_of
from reporter.signs import Signed
from reporter.tallies.tables import WorstQuery

OUTLYING_SHARE = 0.01  # of the answers
OUTLYING_TIMES = 100  # the 95th percentile


@dataclass(frozen=True)
class GrandTotal:
    """The sum of one setting's true counts, and how far the sum of its published counts is off.

    Each field is averaged over trials.
    """

    true_total: float
    mean_abs_error: float
    bias: Signed


@dataclass(frozen=True)
class Outliers:
    """A few published answers that are so far off that they hold most of the error."""

    largest_error: float
    p95_abs_error: float


# How much was evaluated.


def trials(tallies: SettingTallies) -> int:
    """The number of runs."""
    return len(tallies.trials)


def queries(tallies: SettingTallies) -> int | None:
    """The number of answers in the fullest trial."""
    most = _largest(tallies, "answers")
    return None if most is None else round(most)


# The size of the error.


def mean_scaled_error(tallies: SettingTallies) -> float | None:
    """The mean absolute error ÷ the number of records."""
    return ratio(tallies.mean_abs_error, tallies.key.scale)


def standard_error(tallies: SettingTallies) -> float | None:
    """The standard error of the mean scaled error."""
    return ratio(tallies.abs_standard_error, tallies.key.scale)


def interval(tallies: SettingTallies) -> Interval | None:
    """The 95% interval of the mean scaled error."""
    return interval_of(mean_scaled_error(tallies), standard_error(tallies), trials(tallies))


def level(tallies: SettingTallies) -> Level:
    """The band that the mean scaled error lies in."""
    return level_of(mean_scaled_error(tallies) or 0)


def p95_abs_error(tallies: SettingTallies) -> float | None:
    """The absolute error that 95 in 100 answers stay within."""
    return _percentile(tallies, Fraction(95, 100))


def median_abs_error(tallies: SettingTallies) -> float | None:
    """The absolute error that half of the answers stay within."""
    return _percentile(tallies, Fraction(1, 2))


def max_abs_error(tallies: SettingTallies) -> float | None:
    """The largest absolute error of any answer."""
    if tallies.mean_abs_error is None:
        return None
    return _largest(tallies, "largest_error")


def max_scaled_error(tallies: SettingTallies) -> float | None:
    """The largest absolute error ÷ the number of records."""
    return ratio(_largest(tallies, "largest_error"), tallies.key.scale)


def rmse(tallies: SettingTallies) -> float | None:
    """The root of the mean squared error."""
    return _root(tallies.average("squared_error"))


def relative_error(tallies: SettingTallies) -> float | None:
    """All absolute errors ÷ all true answers."""
    return _per(tallies.true_steps, "abs_error", "true_total")


def mean_relative_error(tallies: SettingTallies) -> float | None:
    """The mean of each answer's absolute error ÷ its true value, where that is not 0."""
    return _per(tallies.true_steps, "relative_error", "rated_answers")


def median_relative_error(tallies: SettingTallies) -> float | None:
    """The median of each answer's absolute error ÷ its true value, where that is not 0."""
    rows = tallies.relatives
    return nearest_rank(rows.array("answers"), rows.array("largest_relative"), Fraction(1, 2))


def within_tolerance_share(tallies: SettingTallies) -> float | None:
    """The share of the groups that exist whose answer is within the tolerance."""
    answers = tallies.total_above_zero("answers")
    if tallies.key.leaves_out_dropped:
        answers -= tallies.total_above_zero("dropped")
    return ratio(tallies.total_above_zero("within"), answers)


def dependable_from(tallies: SettingTallies) -> float | None:
    """The true count from which the error is within the tolerance on average."""
    error = tallies.mean_abs_error
    if error is None or tallies.key.absolute_tolerance:
        return None
    if tallies.true_steps:
        overall_error = None if tallies.key.sized_by_count else error
        return thresholds.dependable_from(tallies.true_steps, overall_error, tallies.allowance)
    supposed = thresholds.count_needed(error, tallies.allowance)
    return supposed if supposed <= tallies.key.scale else None


# Which way the error leans.


def bias(tallies: SettingTallies) -> float | None:
    """The mean signed error: above 0 where answers run high."""
    return tallies.average("signed_error")


def bias_standard_error(tallies: SettingTallies) -> float | None:
    """The standard error of the bias; None for one trial."""
    return sums.standard_error(tallies.trial_means("signed_error"))


def relative_bias(tallies: SettingTallies) -> float | None:
    """All signed errors ÷ all true answers."""
    return _per(tallies.true_steps, "signed_error", "true_total")


def mean_signed_relative_error(tallies: SettingTallies) -> float | None:
    """The mean of each answer's signed error ÷ its true value, where that is not 0."""
    return _per(tallies.true_steps, "signed_relative_error", "rated_answers")


def grand_total(tallies: SettingTallies) -> GrandTotal | None:
    """How far off the sum of all answers is."""
    if not tallies.true_steps:
        return None
    errors = tallies.trials["signed_error"]
    abs_errors = [abs(error) for error in errors]
    return GrandTotal(mean(tallies.trials["true_total"]), mean(abs_errors), mean(errors))


# The published answers alone.


def mean_abs_error_released(tallies: SettingTallies) -> float | None:
    """The mean absolute error of the published answers."""
    return _per(tallies.published_steps, "abs_error", "answers")


def rmse_released(tallies: SettingTallies) -> float | None:
    """The root of the mean squared error of the published answers."""
    return _root(_per(tallies.trials, "published_squared_error", "published"))


def bias_released(tallies: SettingTallies) -> float | None:
    """The mean signed error of the published answers."""
    if tallies.is_selection or tallies.key.leaves_out_dropped:  # pooled, as `bias` then is
        return _per(tallies.published_steps, "signed_error", "answers")
    return mean(tallies.published_biases) if tallies.published_biases else None


def bias_released_standard_error(tallies: SettingTallies) -> float | None:
    """The standard error of the published answers' bias; None for one trial."""
    return sums.standard_error(tallies.published_biases)


def relative_bias_released(tallies: SettingTallies) -> float | None:
    """The published answers' signed errors ÷ their true answers."""
    return _per(tallies.published_steps, "signed_error", "true_total")


def negative_share(tallies: SettingTallies) -> float | None:
    """The share of the published answers that are below 0."""
    return _per(tallies.published_steps, "negative", "answers")


# Groups that were lost or made up.


def dropped_share(tallies: SettingTallies) -> float | None:
    """The share of the groups that exist which were not published."""
    return ratio(tallies.total_above_zero("dropped"), tallies.total_above_zero("answers"))


def false_zero_share(tallies: SettingTallies) -> float | None:
    """The share of the groups that exist which were published as exactly 0."""
    return ratio(tallies.total_above_zero("zeros"), tallies.total_above_zero("answers"))


def missing_below(tallies: SettingTallies) -> float | None:
    """The true count below which groups tend to be dropped."""
    return tallies.missing.below if tallies.missing else None


def invented_share(tallies: SettingTallies) -> float | None:
    """The share of the answers published above 0 whose true count is 0."""
    above_zero = tallies.true_steps.total("above_zero")
    return ratio(above_zero - tallies.total_above_zero("above_zero"), above_zero)


def has_unknown_keys(tallies: SettingTallies) -> bool:
    """Whether the release has groups that its truth does not list."""
    return tallies.trials.total("unknown") > 0


# Details.


def size_classes(tallies: SettingTallies) -> tuple[SizeClass, ...] | None:
    """The errors by number of digits of the true count; None for a table of errors."""
    names = ("true_step", "answers", "abs_error", "signed_error", "dropped", "true_total")
    rows = zip(*(tallies.true_steps[name] for name in names), strict=True)
    classes = []
    for low, class_rows in groupby(rows, lambda row: class_of(row[0])):
        totals = map(math.fsum, zip(*class_rows, strict=True))
        _, answers, abs_error, signed_error, dropped, true_total = totals
        averaged = answers - dropped if tallies.key.leaves_out_dropped else answers
        classes.append(
            SizeClass(
                low=low,
                answers=round(answers),
                mean_abs_error=ratio(abs_error, averaged),
                bias=ratio(signed_error, averaged),
                dropped_share=dropped / answers if low else None,
                relative_error=ratio(abs_error, true_total),
            )
        )
    return tuple(classes) or None


def roughly_within(tallies: SettingTallies) -> tuple[int, ...] | None:
    """The answers within the rough limit, by published step. Counts of exactly 0 are left out."""
    if not tallies.true_steps:
        return None
    rows = tallies.nonzero_steps if tallies.key.kind == "count" else tallies.published_steps
    return tuple(rows["roughly_within"])


def worst_queries(tallies: SettingTallies) -> tuple[WorstQuery, ...] | None:
    """The queries of largest error, if they were asked for."""
    return tallies.worst_queries.get(None)


def identical_trials(tallies: SettingTallies) -> bool:
    """Whether several trials all gave the same answers, as when they share a seed."""
    if len(tallies.trials) < 2 or not tallies.true_steps:
        return False
    return len(set(tallies.trials["answer_hashes"])) == 1


def outliers(tallies: SettingTallies) -> Outliers | None:
    """The largest error, if it is far above the rest and the worst few hold half of all error."""
    if tallies.key.leaves_out_dropped:  # the mean of a small group is far off by its nature
        return None
    is_published = tallies.errors.array("released") == 1
    answers = tallies.errors.array("answers")[is_published]
    errors = tallies.errors.array("largest_error")[is_published]
    if not len(errors) or errors[-1] <= OUTLYING_TIMES:
        return None
    p95 = nearest_rank(answers, errors, Fraction(95, 100)) or 0
    if errors[-1] <= OUTLYING_TIMES * p95:
        return None
    answers_above = answers.sum() - answers.cumsum()
    among_worst = np.clip(math.ceil(OUTLYING_SHARE * answers.sum()) - answers_above, 0, answers)
    if 2 * (among_worst * errors).sum() > (answers * errors).sum():
        return Outliers(float(errors[-1]), p95)
    return None


def _per(rows: TallyRows, tally: str, divisor: str) -> float | None:
    return ratio(rows.total(tally), rows.total(divisor))


def _root(square: float | None) -> float | None:
    return None if square is None else math.sqrt(square)


def _largest(tallies: SettingTallies, tally: str) -> float | None:
    return finite_or_none(tallies.trials.array(tally).max())


def _percentile(tallies: SettingTallies, share: Fraction) -> float | None:
    rows = tallies.errors
    if tallies.key.leaves_out_dropped:
        rows = rows.where(rows.array("released") == 1)
    return nearest_rank(rows.array("answers"), rows.array("largest_error"), share)
