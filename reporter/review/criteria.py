"""A criterion as users write it: one figure, its limit, and the settings that it applies to."""

import math
from dataclasses import replace
from typing import Annotated, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    field_validator,
    model_validator,
)

from reporter.analysis.figures.figure import NumberUnit
from reporter.analysis.figures.identity import SWEPT_FIELDS
from reporter.analysis.figures.metric import WITHIN, MetricRequest
from reporter.analysis.figures.setting import FIGURES, MEANS
from reporter.analysis.filters import suggestion
from reporter.tallies.request import Allowance, GroupFilter, MissKind, Selection

_NUMBERS = [name for name, figure in FIGURES.items() if figure.unit in get_args(NumberUnit)]
_OF_GROUPS = [name for name, figure in FIGURES.items() if figure.scope != "setting"]
# A part's mean_abs_error_released ÷ that of its partner in the previous release.
RATIO_TO_PREVIOUS = "ratio_to_previous"
METRICS = (*_NUMBERS, "answers", *SWEPT_FIELDS, "delta", RATIO_TO_PREVIOUS)
CLASS_METRICS = (*MEANS, "relative_error", "bias", "dropped_share", "answers")  # of a size class
GROUP_METRICS = (*_OF_GROUPS, "answers")  # of any selection of groups
TOTAL_BUDGET = "total_budget"
NOISE_RATIO = "noise_ratio"
# The metrics of the checks that the review makes by itself, each with how a user asks for it.
BUILT_IN_METRICS = {TOTAL_BUDGET: "give max under [budget]", NOISE_RATIO: "give --declared-noise"}
# The keys of `where` that select groups, and not settings.
SIZE_CLASS = "size_class"
COUNT_KEYS = ("true_count", "published_count")
RELEASED = "released"
# What a group must be, to count against a limit on one of these shares.
_MISSES: dict[str, MissKind] = {
    "dropped_share": "dropped",
    "invented_share": "invented",
    "negative_share": "negative",
}

Limit = Annotated[StrictFloat, Field(allow_inf_nan=False)]


def _infinity_as_text(value: int | float | str) -> int | float | str:
    """JSON has no infinity, and as text `epsilon = inf` selects the same settings."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


Value = Annotated[StrictInt | StrictFloat | str, AfterValidator(_infinity_as_text)]


class Bounds(BaseModel):
    """A range that includes both its ends, of which one may be left open."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    min: Limit | None = None
    max: Limit | None = None

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give a limit, with max or min")
        if self.low > self.high:
            raise ValueError("min is above max, so nothing could meet it; swap them")
        return self

    @property
    def low(self) -> float:
        """The lower end, which is minus infinity if open."""
        return -math.inf if self.min is None else self.min

    @property
    def high(self) -> float:
        """The upper end, which is infinity if open."""
        return math.inf if self.max is None else self.max


Condition = Bounds | StrictBool | Value | tuple[Value, ...]
Tolerance = Annotated[StrictFloat, Field(ge=0, allow_inf_nan=False)]


class Criterion(Bounds):
    """One of `[[criteria]]`: a limit on a figure, and the settings and groups that must meet it."""

    name: str | None = None
    metric: str
    min_trials: Annotated[StrictInt, Field(ge=1)] | None = None
    where: dict[str, Condition] = {}
    # For within_tolerance_share, in place of the report's tolerance. Either one suffices.
    tolerance: Tolerance | None = None
    absolute_tolerance: Tolerance | None = None
    # Passes over parts in which `where` selects no group, and over values that match nothing.
    skip_empty: StrictBool = False

    @property
    def of_groups(self) -> dict[str, Condition]:
        """The conditions that select groups, and not settings."""
        return {
            key: condition
            for key, condition in self.where.items()
            if key in COUNT_KEYS or (key == RELEASED and isinstance(condition, bool))
        }

    @property
    def own_allowance(self) -> Allowance | None:
        """The tolerances that it sets for itself, if any."""
        if self.tolerance is None and self.absolute_tolerance is None:
            return None
        return Allowance(relative=self.tolerance, absolute=self.absolute_tolerance)

    @property
    def groups(self) -> GroupFilter:
        """The groups that it selects within each setting."""
        true_min, true_max = self._ends_of("true_count")
        published_min, published_max = self._ends_of("published_count")
        released = self.where.get(RELEASED) is True
        return GroupFilter(true_min, true_max, published_min, published_max, released)

    def _ends_of(self, key: str) -> tuple[float | None, float | None]:
        condition = self.where.get(key)
        if isinstance(condition, Bounds):
            return condition.min, condition.max
        return None, None

    @property
    def needs_counting(self) -> bool:
        """Whether no figure of a setting gives its value."""
        return self.groups != GroupFilter() or bool(self.own_allowance)

    @property
    def question(self) -> MetricRequest | None:
        """What the scan must count for it, also to say which trials pass and which groups miss."""
        if self.metric not in GROUP_METRICS:
            return None
        groups = self.groups
        if self.metric.endswith("_released"):
            groups = replace(groups, released=True)
        is_percentile = self.metric in FIGURES and FIGURES[self.metric].scope == "percentile"
        allowance, miss = self._miss_test()
        selection = Selection(groups, allowance, miss, has_percentiles=is_percentile)
        return MetricRequest(self.metric, selection, by_class=SIZE_CLASS in self.where)

    def _miss_test(self) -> tuple[Allowance | None, MissKind | None]:
        """How far off one answer may be, and what it must be to miss the limit on its own."""
        if self.metric == WITHIN:
            return self.own_allowance, "existing_and_far" if self.max is None else None
        if self.max is None or self.max < 0 or self.min is not None:
            return None, None
        unit = FIGURES[self.metric].unit if self.metric in FIGURES else "count"
        if unit == "relative":
            return Allowance(relative=self.max), "existing_and_far"
        if unit == "scaled":
            return Allowance(scaled=self.max), "far"
        if unit == "records":
            return Allowance(absolute=self.max), "far"
        return None, _MISSES.get(self.metric)

    @property
    def either_way(self) -> bool:
        """Whether it is a lone `max` on a bias. That limits its size, or too low would pass."""
        is_signed = self.metric in FIGURES and FIGURES[self.metric].is_signed
        return is_signed and self.min is None and (self.max or 0) > 0

    @property
    def low(self) -> float:
        """The lowest value that meets it."""
        return -self.high if self.either_way else super().low

    @property
    def judges_accuracy(self) -> bool:
        """Whether it limits how far off the answers are, and not, say, the budget."""
        return self.metric in FIGURES and FIGURES[self.metric].is_accuracy

    @property
    def trials_required(self) -> int:
        """The fewest trials that can decide it. A mean needs two, for its interval."""
        if self.min_trials:
            return self.min_trials
        return 2 if self.metric in MEANS else 1

    @field_validator("metric")
    @classmethod
    def _known_metric(cls, metric: str) -> str:
        if metric not in METRICS and metric not in BUILT_IN_METRICS:
            raise ValueError(f"{metric!r} is not a figure. {suggestion(metric, METRICS)}")
        return metric

    @model_validator(mode="after")
    def _sensible(self) -> Self:
        is_share = self.metric in FIGURES and FIGURES[self.metric].unit == "share"
        if is_share and max(self.min or 0, self.max or 0) > 1:
            raise ValueError(f"{self.metric} lies between 0 and 1; write 5% as 0.05")
        if SIZE_CLASS in self.where:
            if self.metric not in CLASS_METRICS:
                raise ValueError(
                    f"a size class has no {self.metric}; use one of: {', '.join(CLASS_METRICS)}"
                )
            _check_class_edges(self.where[SIZE_CLASS])
        if self.own_allowance and self.metric != WITHIN:
            raise ValueError(f"only {WITHIN} has a tolerance of its own; leave it out")
        for key, condition in self.where.items():
            self._check_selection(key, condition)
        return self

    def _check_selection(self, key: str, condition: Condition) -> None:
        if key in COUNT_KEYS and not isinstance(condition, Bounds):
            raise ValueError(f"where.{key} is a range; write it as {{ min = 100, max = 999 }}")
        if key == RELEASED and condition is False:
            raise ValueError(f"where.{key} can only be true; to take all groups, leave it out")
        if key != RELEASED and isinstance(condition, bool):
            is_misspelt = key.startswith(RELEASED[:3])
            remedy = suggestion(key, [RELEASED]) if is_misspelt else "Put it in quotes."
            raise ValueError(f"where.{key} cannot be true or false. {remedy}")
        if key in self.of_groups and SIZE_CLASS in self.where:
            raise ValueError(f"where.{key} and size_class both select groups; use true_count")
        if key in self.of_groups and self.metric not in GROUP_METRICS:
            raise ValueError(
                f"{self.metric} is a figure of a whole setting, so where.{key} cannot select "
                f"groups for it. {suggestion(self.metric, GROUP_METRICS)}"
            )


def listed_values(condition: Condition) -> tuple[str | float, ...]:
    """The values that a condition of `where` names. A range names none."""
    if isinstance(condition, Bounds):
        return ()
    return condition if isinstance(condition, tuple) else (condition,)


def _check_class_edges(condition: Condition) -> None:
    """A limit inside a class would silently take in, or leave out, part of that class."""
    edges = {0, *(10**power for power in range(19))}
    if isinstance(condition, Bounds):
        starts: list[object] = [condition.min or 0, (condition.max or 0) + 1]
    else:
        starts = list(listed_values(condition))
    if any(start not in edges for start in starts):
        raise ValueError(
            "size classes are 0, 1-9, 10-99, 100-999 and so on; name one by its first count "
            "(size_class = 10) or give whole classes (size_class = { min = 10, max = 999 })"
        )
