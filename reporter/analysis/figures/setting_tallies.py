"""What the formulas of the figures are written in: one setting's tallies, ready to use."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

import numpy as np

from reporter import steps
from reporter.analysis.figures import thresholds
from reporter.analysis.figures.guide import Guide, build_guide
from reporter.analysis.statistics.sums import (
    TallyRows,
    known,
    mean,
    nearest_rank,
    ratio,
    rows_by_setting,
    standard_error,
)
from reporter.analysis.statistics.t_tests import Interval, interval_of
from reporter.levels import round_float_noise
from reporter.tallies.declared import GRAINS
from reporter.tallies.tables import SettingKey, Tallies, WorstQuery

OUTLYING_SHARE = 0.01
OUTLYING_TIMES = 100


@dataclass(frozen=True)
class SizeClass:
    """The answers whose true count is at least `low` and below `top`; 0 is a class alone."""

    low: int
    answers: int
    mean_abs_error: float | None  # None for means, where all were dropped
    bias: float | None
    dropped_share: float | None
    relative_error: float | None

    @property
    def top(self) -> int:
        return max(1, self.low * 10)


@dataclass(frozen=True)
class Outliers:
    """Of the published answers."""

    largest_error: float
    p95_abs_error: float


@dataclass(frozen=True)
class SettingTallies:
    key: SettingKey
    tolerance: float
    coverage: Fraction
    uneven_trials: bool
    joined_to_truth: bool
    worst_queries: tuple[WorstQuery, ...] | None
    # One for each grain of the tallies. A table of errors has rows in the first alone.
    trials: TallyRows
    true_steps: TallyRows
    published_steps: TallyRows
    errors: TallyRows
    margins: TallyRows
    relatives: TallyRows
    is_selection: bool

    def trial_means(self, tally: str, per: str = "weight") -> list[float]:
        per = "published" if self.key.leaves_out_dropped else per
        pairs = zip(self.trials[tally], self.trials[per], strict=True)
        return [total / count for total, count in pairs if count]

    def total_above_zero(self, tally: str) -> float:
        """Over the answers whose true count is above 0."""
        pairs = zip(self.true_steps["true_step"], self.true_steps[tally], strict=True)
        return math.fsum(total for step, total in pairs if step != steps.ZERO)

    def average(self, tally: str) -> float | None:
        """Of the trials' means; but pooled where the noise decides which answers take part."""
        means = self.trial_means(tally)
        if means and (self.is_selection or self.key.leaves_out_dropped):
            per = "published" if self.key.leaves_out_dropped else "weight"
            return self.trials.total(tally) / self.trials.total(per)
        return known(mean(means)) if means else None

    def percentile(self, hundredths: int) -> float | None:
        errors = self.errors
        if self.key.leaves_out_dropped:
            errors = errors.where(errors.array("released") == 1)
        histogram = errors.array("answers"), errors.array("largest_error")
        return nearest_rank(*histogram, Fraction(hundredths, 100))

    @property
    def median_relative_error(self) -> float | None:
        histogram = self.relatives.array("answers"), self.relatives.array("largest_relative")
        return nearest_rank(*histogram, Fraction(1, 2))

    @cached_property
    def mean_abs_error(self) -> float | None:
        return self.average("abs_error")

    @property
    def mean_scaled_error(self) -> float | None:
        return ratio(self.mean_abs_error, self.key.scale)

    @cached_property
    def abs_standard_error(self) -> float | None:
        return standard_error(self.trial_means("abs_error"))

    @property
    def standard_error(self) -> float | None:
        return ratio(self.abs_standard_error, self.key.scale)

    @property
    def interval(self) -> Interval | None:
        return interval_of(self.mean_scaled_error, self.standard_error, len(self.trials))

    @cached_property
    def published_biases(self) -> list[float]:
        """Of each trial that published something."""
        return self.trial_means("published_signed_error", "published") if self.true_steps else []

    @cached_property
    def guide(self) -> Guide:
        if not self.true_steps:
            return Guide()
        # Only a size that the error is a share of can be estimated from the error.
        tolerance = None if self.key.sized_by_count else self.tolerance
        return build_guide(self.published_steps, self.margins, tolerance, self.coverage)

    @cached_property
    def missing(self) -> thresholds.MissingGroups | None:
        return thresholds.missing_groups(self.true_steps, self.coverage)

    @property
    def dependable_from(self) -> float | None:
        error = self.mean_abs_error
        if error is None or self.key.absolute_tolerance:
            return None
        if self.true_steps:
            overall = None if self.key.sized_by_count else error
            return thresholds.dependable_from(self.true_steps, overall, self.tolerance)
        supposed = round_float_noise(error / self.tolerance)
        return supposed if supposed <= self.key.scale else None

    @property
    def size_classes(self) -> tuple[SizeClass, ...] | None:
        names = ("true_step", "answers", "abs_error", "signed_error", "dropped", "true_total")
        rows = zip(*(self.true_steps[name] for name in names), strict=True)
        classes = []
        for low, own in groupby(rows, lambda row: class_of(row[0])):
            _, answers, error, signed, dropped, true = map(math.fsum, zip(*own, strict=True))
            share = dropped / answers if low else None
            counted = answers - dropped if self.key.leaves_out_dropped else answers
            sizes = low, round(answers), ratio(error, counted), ratio(signed, counted)
            classes.append(SizeClass(*sizes, share, ratio(error, true)))
        return tuple(classes) or None

    @property
    def identical_trials(self) -> bool:
        return (
            len(self.trials) > 1
            and len(set(self.trials["answer_hashes"])) == 1
            and (bool(self.true_steps))
        )

    @property
    def outliers(self) -> Outliers | None:
        is_published = self.errors.array("released") == 1
        answers, errors = (self.errors.array(n)[is_published] for n in ("answers", "largest_error"))
        # The mean of a small group is far off by its nature.
        if not len(errors) or errors[-1] <= OUTLYING_TIMES or self.key.leaves_out_dropped:
            return None
        p95 = nearest_rank(answers, errors, Fraction(95, 100)) or 0
        if errors[-1] <= OUTLYING_TIMES * p95:
            return None
        worse = answers.sum() - answers.cumsum()
        among_worst = np.clip(math.ceil(OUTLYING_SHARE * answers.sum()) - worse, 0, answers)
        holds_half = 2 * (among_worst * errors).sum() > (answers * errors).sum()
        return Outliers(float(errors[-1]), p95) if holds_half else None


def split_by_setting(
    tallies: Tallies, tolerance: float, coverage: float
) -> Iterator[SettingTallies]:
    count, share = len(tallies.settings), Fraction(repr(coverage))
    own = {grain.name: tallies.tables[grain.name] for grain in GRAINS}
    tables = {name: rows_by_setting(table, count) for name, table in own.items()}
    for index, key in enumerate(tallies.settings):
        yield SettingTallies(
            key,
            tolerance,
            share,
            uneven_trials=bool(tallies.uneven_trials[index]),
            joined_to_truth=bool(tallies.joined[index]),
            worst_queries=tallies.worst_queries.get(index, {}).get(None),
            is_selection=False,
            **{name: next(rows) for name, rows in tables.items()},
        )


def class_of(step: int) -> int:
    return 0 if step == steps.ZERO else int(10 ** max(steps.decade_of(step), 0))
