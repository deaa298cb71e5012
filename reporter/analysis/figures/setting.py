"""A setting with its figures: the value that every finding is computed from.

Each figure is declared here, once. report.json, its schema, errors.csv, the metrics of criteria
and `verify` all follow from these fields. errors.csv keeps their order, so add new ones last, and
with a default, which is what a report stored by an earlier release gets.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from reporter.analysis.figures.guide import GuideRow, PublishedStep, TrustedBasis
from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.metric import MetricResult
from reporter.analysis.figures.setting_tallies import Outliers, SettingTallies, SizeClass
from reporter.analysis.figures.thresholds import MissingGroups
from reporter.analysis.statistics.sums import known, mean, ratio, standard_error
from reporter.analysis.statistics.t_tests import Interval
from reporter.levels import Level, level_of, rounded
from reporter.tallies.tables import WorstQuery

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# Criteria can limit the numbers. errors.csv has all but the details.
NumberUnit = Literal["count", "records", "scaled", "share", "relative", "times"]
Unit = NumberUnit | Literal["interval", "label", "detail"]
# What has the figure: only a whole setting, or any groups of it; and then each trial, or not.
Scope = Literal["setting", "groups", "percentile"]


@dataclass(frozen=True)
class GrandTotal:
    """All of a setting's counts added up, with dropped groups as 0, and averaged over trials."""

    true_total: float
    mean_abs_error: float
    bias: float


@dataclass(frozen=True)
class Figure:
    unit: Unit
    formula: Callable[[SettingTallies], object] | None  # None: `evaluate` fills it in afterwards
    is_accuracy: bool = False  # a limit on it says how far off the counts may be
    scope: Scope = "setting"
    counts_only: bool = False


def _accuracy(
    unit: NumberUnit, formula: Callable[[SettingTallies], float | None], scope: Scope = "groups"
) -> Figure:
    return Figure(unit, formula, is_accuracy=True, scope=scope, counts_only=unit == "scaled")


def _of_counts(
    unit: Unit, formula: Callable[[SettingTallies], object], scope: Scope = "setting"
) -> Figure:
    return Figure(unit, formula, scope=scope, counts_only=True)


def _dropped_share(m: SettingTallies) -> float | None:
    return ratio(m.total_above_zero("dropped"), m.total_above_zero("answers"))


def _within_share(m: SettingTallies) -> float | None:
    left_out = m.total_above_zero("dropped") * m.key.leaves_out_dropped
    return ratio(m.total_above_zero("within"), m.total_above_zero("answers") - left_out)


def _per_rated(m: SettingTallies, tally: str) -> float | None:
    return ratio(m.true_steps.total(tally), m.true_steps.total("rated_answers"))


def _rmse(m: SettingTallies) -> float | None:
    squared = m.average("squared_error")
    return None if squared is None else math.sqrt(squared)


def _rmse_released(m: SettingTallies) -> float | None:
    squared = ratio(m.trials.total("published_squared_error"), m.trials.total("published"))
    return None if squared is None else math.sqrt(squared)


def _largest_error(m: SettingTallies) -> float | None:
    return None if m.mean_abs_error is None else _largest(m, "largest_error")


def _whole(m: SettingTallies) -> GrandTotal | None:
    if not m.true_steps:
        return None
    errors = m.trials["signed_error"]
    return GrandTotal(mean(m.trials["true_total"]), mean(list(map(abs, errors))), mean(errors))


def _per_published(m: SettingTallies, tally: str, per: str = "answers") -> float | None:
    return ratio(m.published_steps.total(tally), m.published_steps.total(per))


def _bias_released(m: SettingTallies) -> float | None:
    if m.is_selection or m.key.leaves_out_dropped:  # pooled, as `bias` then is
        return _per_published(m, "signed_error")
    return mean(m.published_biases) if m.published_biases else None


def _per_true_total(m: SettingTallies, tally: str) -> float | None:
    return ratio(m.true_steps.total(tally), m.true_steps.total("true_total"))


def _largest(m: SettingTallies, tally: str) -> float | None:
    return known(m.trials.array(tally).max())


def _queries(m: SettingTallies) -> int | None:
    most = _largest(m, "answers")
    return None if most is None else round(most)


def _invented_share(m: SettingTallies) -> float | None:
    above_zero = m.true_steps.total("above_zero")
    return ratio(above_zero - m.total_above_zero("above_zero"), above_zero)


Number = float | None


@dataclass(frozen=True, kw_only=True)
class Setting(SettingId):
    trials: Annotated[int, Figure("count", lambda m: len(m.trials))]
    queries: Annotated[int | None, Figure("count", _queries, scope="groups")]
    mean_abs_error: Annotated[Number, _accuracy("records", lambda m: m.mean_abs_error)]
    mean_scaled_error: Annotated[Number, _accuracy("scaled", lambda m: m.mean_scaled_error)]
    interval: Annotated[Interval | None, _of_counts("interval", lambda m: m.interval)]
    level: Annotated[
        Level | None, _of_counts("label", lambda m: level_of(m.mean_scaled_error or 0))
    ]
    dependable_from: Annotated[Number, _accuracy("records", lambda m: m.dependable_from, "setting")]
    p95_abs_error: Annotated[Number, _accuracy("records", lambda m: m.percentile(95), "percentile")]
    max_abs_error: Annotated[Number, _accuracy("records", _largest_error)]
    max_scaled_error: Annotated[
        Number, _accuracy("scaled", lambda m: ratio(_largest(m, "largest_error"), m.key.scale))
    ]
    rmse: Annotated[
        Number,
        _accuracy("records", _rmse),
    ]
    bias: Annotated[Number, _accuracy("records", lambda m: m.average("signed_error"))]
    relative_bias: Annotated[
        Number, _accuracy("relative", lambda m: _per_true_total(m, "signed_error"))
    ]
    relative_error: Annotated[
        Number, _accuracy("relative", lambda m: _per_true_total(m, "abs_error"))
    ]
    mean_abs_error_released: Annotated[
        Number, _accuracy("records", lambda m: _per_published(m, "abs_error"))
    ]
    within_tolerance_share: Annotated[Number, _accuracy("share", _within_share)]
    dropped_share: Annotated[Number, Figure("share", _dropped_share, scope="groups")]
    invented_share: Annotated[Number, _of_counts("share", _invented_share, "groups")]
    standard_error: Annotated[Number, _of_counts("scaled", lambda m: m.standard_error)]
    bias_standard_error: Annotated[
        Number, Figure("records", lambda m: standard_error(m.trial_means("signed_error")))
    ]
    ratio_to_best: Annotated[Number, Figure("times", None)] = None
    competitive: Annotated[bool | None, Figure("label", None)] = None
    size_classes: Annotated[
        tuple[SizeClass, ...] | None, Figure("detail", lambda m: m.size_classes)
    ]
    uneven_trials: Annotated[bool, Figure("detail", lambda m: m.uneven_trials)]
    joined_to_truth: Annotated[bool, Figure("detail", lambda m: m.joined_to_truth)]
    worst_queries: Annotated[
        tuple[WorstQuery, ...] | None, Figure("detail", lambda m: m.worst_queries)
    ]
    median_abs_error: Annotated[
        Number, _accuracy("records", lambda m: m.percentile(50), "percentile")
    ] = None
    # The published count from which counts are dependable: the number in the headline.
    trusted_from: Annotated[
        Number, _accuracy("records", lambda m: m.guide.trusted_from, "setting")
    ] = None
    trusted_to: Annotated[Number, Figure("label", lambda m: m.guide.trusted_to)] = None
    trusted_basis: Annotated[TrustedBasis | None, Figure("label", lambda m: m.guide.basis)] = None
    missing_below: Annotated[Number, Figure("records", lambda m: m.missing and m.missing.below)] = (
        None
    )
    negative_share: Annotated[
        Number, _of_counts("share", lambda m: _per_published(m, "negative"), "groups")
    ] = None
    bias_released: Annotated[Number, _accuracy("records", _bias_released)] = None
    relative_bias_released: Annotated[
        Number, _accuracy("relative", lambda m: _per_published(m, "signed_error", "true_total"))
    ] = None
    bias_released_standard_error: Annotated[
        Number, Figure("records", lambda m: standard_error(m.published_biases))
    ] = None
    guide: Annotated[tuple[GuideRow, ...] | None, Figure("detail", lambda m: m.guide.rows)] = None
    published_steps: Annotated[
        tuple[PublishedStep, ...] | None, Figure("detail", lambda m: m.guide.steps)
    ] = None
    doubted_from: Annotated[Number, Figure("detail", lambda m: m.guide.doubted_from)] = None
    last_row_apart: Annotated[
        tuple[GuideRow, GuideRow] | None, Figure("detail", lambda m: m.guide.last_row_apart)
    ] = None
    missing: Annotated[MissingGroups | None, Figure("detail", lambda m: m.missing)] = None
    outliers: Annotated[Outliers | None, Figure("detail", lambda m: m.outliers)] = None
    identical_trials: Annotated[bool, Figure("detail", lambda m: m.identical_trials)] = False
    has_unknown_keys: Annotated[bool, Figure("detail", lambda m: m.trials.total("unknown") > 0)] = (
        False
    )
    mean_relative_error: Annotated[
        Number, _accuracy("relative", lambda m: _per_rated(m, "relative_error"))
    ] = None
    mean_signed_relative_error: Annotated[
        Number, _accuracy("relative", lambda m: _per_rated(m, "signed_relative_error"))
    ] = None
    median_relative_error: Annotated[
        Number, _accuracy("relative", lambda m: m.median_relative_error, "percentile")
    ] = None
    abs_standard_error: Annotated[Number, Figure("detail", lambda m: m.abs_standard_error)] = None
    rmse_released: Annotated[Number, Figure("detail", _rmse_released)] = None
    whole: Annotated[GrandTotal | None, _of_counts("detail", _whole)] = None
    counted: Annotated[tuple[MetricResult, ...], Figure("detail", None)] = ()
    # Smaller counts are left out on purpose; the share is of the groups of twice that size and up.
    threshold: Annotated[Number, Figure("detail", None)] = None
    dropped_large_share: Annotated[Number, Figure("detail", None)] = None

    @property
    def abs_error(self) -> float:
        """0 in place of the None of means that were all dropped."""
        return self.mean_abs_error or 0

    @property
    def error(self) -> float:
        """What settings of one measure are compared by: for counts, the scaled error."""
        return self.abs_error if self.mean_scaled_error is None else self.mean_scaled_error

    @property
    def error_spread(self) -> float | None:
        """The standard error of `error`."""
        return self.standard_error if self.kind == "count" else self.abs_standard_error

    @property
    def answers(self) -> int:
        return sum(size_class.answers for size_class in self.size_classes or ())

    @property
    def spread(self) -> float | None:
        """The part of the RMSE that is not bias."""
        if self.rmse is None or self.bias is None:
            return None
        return math.sqrt(max(0.0, rounded(self.rmse**2, 12) - rounded(self.bias**2, 12)))

    @property
    def noise(self) -> float | None:
        """The part of the mean absolute error that is not bias."""
        return (
            None if self.bias is None else rounded(self.abs_error, 12) - rounded(abs(self.bias), 12)
        )

    @property
    def published_answers(self) -> int:
        return sum(row.answers for row in self.guide or ())

    @property
    def ceiling(self) -> float | None:
        """From where the largest published counts clearly fall short, be they many or few."""
        return self.trusted_to or self.doubted_from

    @property
    def guide_rows(self) -> tuple[GuideRow, ...]:
        """As pages show them: the many good counts of a row must not hide a few clipped ones."""
        rows = self.guide or ()
        return (*rows[:-1], *self.last_row_apart) if self.last_row_apart else rows

    def class_of(self, count: float) -> SizeClass | None:
        classes = self.size_classes or ()
        return next((one for one in classes if one.low and one.low <= count < one.top), None)


FIGURES: dict[str, Figure] = {
    name: hint.__metadata__[0] for name, hint in Setting.__annotations__.items()
}
MEANS = ("mean_abs_error", "mean_scaled_error")  # the figures that have an interval


def setting_of(measured: SettingTallies) -> Setting:
    no_privacy = measured.key.epsilon == math.inf
    values: dict[str, Any] = vars(measured.key) | ({"epsilon": None} if no_privacy else {})
    values |= {name: figure_of(one, measured) for name, one in FIGURES.items() if one.formula}
    return Setting(**values, no_privacy=no_privacy)


def figure_of(figure: Figure, measured: SettingTallies) -> object:
    applies = measured.key.kind == "count" or not figure.counts_only
    return figure.formula(measured) if figure.formula and applies else None


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def private_indices(settings: Iterable[Setting]) -> list[int]:
    """Runs without privacy, totals and shares are listed, but no part of charts and findings."""
    return [at for at, one in enumerate(settings) if not (one.no_privacy or one.derived)]


def scaled_indices(settings: Sequence[Setting]) -> list[int]:
    return [index for index in private_indices(settings) if settings[index].kind == "count"]
