"""A setting with its figures: the value that every finding is computed from.

Each figure is declared here, once. report.json, its schema, errors.csv, the metrics of criteria
and `verify` all follow from these fields. errors.csv keeps their order, so add new ones last, and
with a default, which is what a report stored by an earlier release gets.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Any, TypeVar

from pydantic import Field

from reporter.analysis.figures import formulas
from reporter.analysis.figures.exactness import Exactness, exactness_by_size
from reporter.analysis.figures.factor import find_constant_factor
from reporter.analysis.figures.figure import Figure, Formula, NumberUnit, Scope
from reporter.analysis.figures.formulas import GrandTotal, Outliers
from reporter.analysis.figures.guide import GuideRow, PublishedStep, TrustedBasis
from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.metric import MetricResult
from reporter.analysis.figures.setting_tallies import SettingTallies, SizeClass
from reporter.analysis.figures.subgroups import WeakSubgroup, find_weak_subgroups
from reporter.analysis.figures.thresholds import MissingGroups
from reporter.analysis.figures.zeros import Zeros, published_zeros
from reporter.analysis.forecast.limits import CurvePoint, Forecast
from reporter.analysis.forecast.pattern import ErrorPattern
from reporter.analysis.noise.check import NoiseCheck
from reporter.analysis.statistics.t_tests import Interval
from reporter.levels import Level, rough_limit, round_float_noise
from reporter.tallies.tables import WorstQuery

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Number = float | None


def _accuracy(unit: NumberUnit, formula: Formula, scope: Scope = "groups", **flags: bool) -> Figure:
    """A figure that says how far off the answers are. Only counts have a scaled one."""
    return Figure(unit, formula, scope, is_accuracy=True, counts_only=unit == "scaled", **flags)


@dataclass(frozen=True, kw_only=True)
class Setting(SettingId):
    """One configuration of a mechanism, on one table, with every figure measured of its errors.

    formulas.py says what each figure is. One that the input cannot give is None.
    """

    trials: Annotated[int, Figure("count", formulas.trials, is_public=True)]
    queries: Annotated[int | None, Figure("count", formulas.queries, "groups", is_public=True)]
    mean_abs_error: Annotated[Number, _accuracy("records", attrgetter("mean_abs_error"))]
    mean_scaled_error: Annotated[Number, _accuracy("scaled", formulas.mean_scaled_error)]
    interval: Annotated[Interval | None, Figure("interval", formulas.interval, counts_only=True)]
    level: Annotated[Level | None, Figure("label", formulas.level, counts_only=True)]
    dependable_from: Annotated[Number, _accuracy("records", formulas.dependable_from, "setting")]
    p95_abs_error: Annotated[Number, _accuracy("records", formulas.p95_abs_error, "percentile")]
    max_abs_error: Annotated[Number, _accuracy("records", formulas.max_abs_error)]
    max_scaled_error: Annotated[Number, _accuracy("scaled", formulas.max_scaled_error)]
    rmse: Annotated[Number, _accuracy("records", formulas.rmse)]
    bias: Annotated[Number, _accuracy("records", formulas.bias, is_signed=True)]
    relative_bias: Annotated[Number, _accuracy("relative", formulas.relative_bias, is_signed=True)]
    relative_error: Annotated[Number, _accuracy("relative", formulas.relative_error)]
    mean_abs_error_released: Annotated[
        Number, _accuracy("records", formulas.mean_abs_error_released, is_public=True)
    ]
    within_tolerance_share: Annotated[
        Number, _accuracy("share", formulas.within_tolerance_share, is_public=True)
    ]
    dropped_share: Annotated[
        Number, Figure("share", formulas.dropped_share, "groups", is_public=True)
    ]
    invented_share: Annotated[
        Number, Figure("share", formulas.invented_share, "groups", counts_only=True, is_public=True)
    ]
    standard_error: Annotated[Number, Figure("scaled", formulas.standard_error, counts_only=True)]
    bias_standard_error: Annotated[Number, Figure("records", formulas.bias_standard_error)]
    # Beside the other algorithms of its case: its error ÷ the lowest, and "not shown to be worse".
    ratio_to_best: Annotated[Number, Figure("times", None)] = None
    competitive: Annotated[bool | None, Figure("label", None)] = None
    size_classes: Annotated[tuple[SizeClass, ...] | None, Figure("detail", formulas.size_classes)]
    uneven_trials: Annotated[bool, Figure("detail", attrgetter("uneven_trials"), is_public=True)]
    joined_to_truth: Annotated[
        bool, Figure("detail", attrgetter("joined_to_truth"), is_public=True)
    ]
    worst_queries: Annotated[
        tuple[WorstQuery, ...] | None, Figure("detail", formulas.worst_queries)
    ]
    median_abs_error: Annotated[
        Number, _accuracy("records", formulas.median_abs_error, "percentile")
    ] = None
    # The published count from which counts are dependable: the number in the headline.
    trusted_from: Annotated[
        Number, _accuracy("records", attrgetter("guide.trusted_from"), "setting", is_public=True)
    ] = None
    trusted_to: Annotated[
        Number, Figure("label", attrgetter("guide.trusted_to"), is_public=True)
    ] = None
    trusted_basis: Annotated[
        TrustedBasis | None, Figure("label", attrgetter("guide.basis"), is_public=True)
    ] = None
    missing_below: Annotated[Number, Figure("records", formulas.missing_below)] = None
    negative_share: Annotated[
        Number, Figure("share", formulas.negative_share, "groups", counts_only=True, is_public=True)
    ] = None
    bias_released: Annotated[
        Number, _accuracy("records", formulas.bias_released, is_signed=True, is_public=True)
    ] = None
    relative_bias_released: Annotated[
        Number,
        _accuracy("relative", formulas.relative_bias_released, is_signed=True, is_public=True),
    ] = None
    bias_released_standard_error: Annotated[
        Number, Figure("records", formulas.bias_released_standard_error, is_public=True)
    ] = None
    guide: Annotated[
        tuple[GuideRow, ...] | None, Figure("detail", attrgetter("guide.rows"), is_public=True)
    ] = None
    published_steps: Annotated[
        tuple[PublishedStep, ...] | None,
        Figure("detail", attrgetter("guide.steps"), is_public=True),
    ] = None
    doubted_from: Annotated[
        Number, Figure("detail", attrgetter("guide.doubted_from"), is_public=True)
    ] = None
    last_row_apart: Annotated[
        tuple[GuideRow, GuideRow] | None,
        Figure("detail", attrgetter("guide.last_row_apart"), is_public=True),
    ] = None
    missing: Annotated[MissingGroups | None, Figure("detail", attrgetter("missing"))] = None
    outliers: Annotated[Outliers | None, Figure("detail", formulas.outliers, is_public=True)] = None
    identical_trials: Annotated[
        bool, Figure("detail", formulas.identical_trials, is_public=True)
    ] = False
    has_unknown_keys: Annotated[
        bool, Figure("detail", formulas.has_unknown_keys, is_public=True)
    ] = False
    mean_relative_error: Annotated[Number, _accuracy("relative", formulas.mean_relative_error)] = (
        None
    )
    mean_signed_relative_error: Annotated[
        Number, _accuracy("relative", formulas.mean_signed_relative_error, is_signed=True)
    ] = None
    median_relative_error: Annotated[
        Number, _accuracy("relative", formulas.median_relative_error, "percentile")
    ] = None
    abs_standard_error: Annotated[Number, Figure("detail", attrgetter("abs_standard_error"))] = None
    rmse_released: Annotated[Number, Figure("detail", formulas.rmse_released, is_public=True)] = (
        None
    )
    whole: Annotated[
        GrandTotal | None, Figure("detail", formulas.grand_total, counts_only=True)
    ] = None
    # The metrics that criteria asked for, over the groups that they select.
    counted: Annotated[tuple[MetricResult, ...], Figure("detail", None)] = ()
    # The declared count below which groups are left out on purpose.
    threshold: Annotated[Number, Figure("detail", None, is_public=True)] = None
    # The share that was dropped all the same, of the groups of twice that size and up.
    dropped_large_share: Annotated[Number, Figure("detail", None)] = None
    # Whether its errors are plain noise, and for each limit, what another budget would give.
    error_pattern: Annotated[ErrorPattern | None, Figure("detail", None)] = None
    forecasts: Annotated[tuple[Forecast, ...] | None, Figure("detail", None)] = None
    budget_curve: Annotated[tuple[CurvePoint, ...] | None, Figure("detail", None)] = None
    exactness: Annotated[
        tuple[Exactness, ...] | None, Figure("detail", exactness_by_size, counts_only=True)
    ] = None
    # None unless noise was declared. It is `noise` in report.json; here that name is a property.
    noise_check: Annotated[NoiseCheck | None, Figure("detail", None), Field(alias="noise")] = None
    # For counts, the option `absolute_tolerance`: an error that is close whatever the count's size.
    tolerated_error: Annotated[
        Number, Figure("detail", attrgetter("tolerated_error"), is_public=True)
    ] = None
    false_zero_share: Annotated[
        Number,
        Figure("share", formulas.false_zero_share, "groups", counts_only=True, is_public=True),
    ] = None
    zeros: Annotated[
        Zeros | None, Figure("detail", published_zeros, counts_only=True, is_public=True)
    ] = None
    weak_subgroups: Annotated[
        tuple[WeakSubgroup, ...] | None, Figure("detail", find_weak_subgroups, is_public=True)
    ] = None
    constant_factor: Annotated[Number, Figure("detail", find_constant_factor, counts_only=True)] = (
        None
    )
    # For each of `nonzero_steps`, how many of its answers are close enough for a rough guide.
    roughly_within: Annotated[tuple[int, ...] | None, Figure("detail", formulas.roughly_within)] = (
        None
    )

    @property
    def abs_error(self) -> float:
        """The mean absolute error, with 0 in place of the None of means that were all dropped."""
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
        """The number of answers in all trials together; 0 for a table of errors."""
        return sum(size_class.answers for size_class in self.size_classes or ())

    @property
    def dependence(self) -> float:
        """How many of its answers are worth one independent answer."""
        if self.identical_trials:
            return self.trials
        return self.error_pattern.dependence if self.error_pattern else 1

    @property
    def spread(self) -> float | None:
        """The part of the RMSE that is not bias."""
        if self.rmse is None or self.bias is None:
            return None
        variance = round_float_noise(self.rmse**2) - round_float_noise(self.bias**2)
        return math.sqrt(max(0.0, variance))

    @property
    def noise(self) -> float | None:
        """The part of the mean absolute error that is not bias."""
        if self.bias is None:
            return None
        return round_float_noise(self.abs_error) - round_float_noise(abs(self.bias))

    @property
    def published_answers(self) -> int:
        """The number of answers that were not dropped, in all trials together."""
        return sum(row.answers for row in self.guide or ())

    @property
    def ceiling(self) -> float | None:
        """The published count from which the largest counts clearly fall short, if they do."""
        return self.trusted_to or self.doubted_from

    @property
    def guide_rows(self) -> tuple[GuideRow, ...]:
        """The guide as pages show it, where a row's many good counts hide no clipped ones."""
        rows = self.guide or ()
        return (*rows[:-1], *self.last_row_apart) if self.last_row_apart else rows

    @property
    def rough_error(self) -> float | None:
        """The absolute error up to which a count of any size is a rough guide, if there is one."""
        return rough_limit(self.tolerated_error) if self.tolerated_error else None

    @property
    def nonzero_rows(self) -> tuple[GuideRow, ...]:
        """`guide_rows` without the counts that were published as exactly 0."""
        if self.zeros is None:
            return self.guide_rows
        first = (self.zeros.other_row,) if self.zeros.other_row else ()
        return (*first, *self.guide_rows[1:])

    @property
    def nonzero_steps(self) -> tuple[PublishedStep, ...]:
        """`published_steps` without the counts that were published as exactly 0."""
        published = self.published_steps or ()
        if self.zeros is None:
            return published
        first = (self.zeros.other_step,) if self.zeros.other_step else ()
        return (*first, *published[1:])

    @property
    def dropped_answers(self) -> int:
        """The number of answers of groups that exist which were not published."""
        classes = self.size_classes or ()
        return sum(round(size.answers * (size.dropped_share or 0)) for size in classes)

    def class_of(self, count: float) -> SizeClass | None:
        """The size class that a true count above 0 falls in, if that has answers."""
        for size_class in self.size_classes or ():
            if size_class.low and size_class.low <= count < size_class.top:
                return size_class
        return None


FIGURES: dict[str, Figure] = {
    name: annotation.__metadata__[0] for name, annotation in Setting.__annotations__.items()
}
MEANS = ("mean_abs_error", "mean_scaled_error")  # the figures that have an interval


def setting_of(tallies: SettingTallies) -> Setting:
    """Runs the formula of each figure on one setting's tallies."""
    values: dict[str, Any] = dict(vars(tallies.key))
    no_privacy = tallies.key.epsilon == math.inf
    if no_privacy:
        values["epsilon"] = None
    for name, figure in FIGURES.items():
        if figure.formula:
            values[name] = figure.value_in(tallies)
    return Setting(**values, no_privacy=no_privacy)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """The items by their key. Both keep the order in which they came."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def private_indices(settings: Iterable[Setting]) -> list[int]:
    """The settings that findings are about: all but totals, shares and runs without privacy."""
    return [
        index
        for index, setting in enumerate(settings)
        if not (setting.no_privacy or setting.derived)
    ]


def scaled_indices(settings: Sequence[Setting]) -> list[int]:
    """Those of `private_indices` that are of counts, and so have a scaled error."""
    return [index for index in private_indices(settings) if settings[index].kind == "count"]
