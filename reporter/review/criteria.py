"""A criterion as users write it: one figure, its limit, and the settings that it applies to."""

import math
from typing import Annotated, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictFloat,
    StrictInt,
    field_validator,
    model_validator,
)

from reporter.analysis.identity import SWEPT_FIELDS
from reporter.analysis.selection import suggestion
from reporter.analysis.setting import FIGURES, MEANS, NumberUnit

_NUMBERS = (name for name, figure in FIGURES.items() if figure.unit in get_args(NumberUnit))
METRICS = (*_NUMBERS, "answers", *SWEPT_FIELDS, "delta")
CLASS_METRICS = (*MEANS, "relative_error", "bias", "dropped_share", "answers")
SIGNED = ("bias", "relative_bias", "bias_released", "relative_bias_released")
SIZE_CLASS = "size_class"

Limit = Annotated[StrictFloat, Field(allow_inf_nan=False)]
# JSON has no infinity, and as text `epsilon = inf` selects the same settings.
Value = Annotated[
    StrictInt | StrictFloat | str,
    AfterValidator(lambda v: str(v) if isinstance(v, float) and not math.isfinite(v) else v),
]


class Bounds(BaseModel):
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
        return -math.inf if self.min is None else self.min

    @property
    def high(self) -> float:
        return math.inf if self.max is None else self.max


Condition = Bounds | Value | tuple[Value, ...]


class Criterion(Bounds):
    name: str | None = None
    metric: str
    min_trials: Annotated[StrictInt, Field(ge=1)] | None = None
    where: dict[str, Condition] = {}

    @property
    def either_way(self) -> bool:
        """A lone `max` on a bias limits its size, or counts far too low would always pass."""
        return self.metric in SIGNED and self.min is None and (self.max or 0) > 0

    @property
    def low(self) -> float:
        return -self.high if self.either_way else super().low

    @property
    def judges_accuracy(self) -> bool:
        return self.metric in FIGURES and FIGURES[self.metric].is_accuracy

    @property
    def trials_required(self) -> int:
        return self.min_trials or (2 if self.metric in MEANS else 1)

    @field_validator("metric")
    @classmethod
    def _known_metric(cls, metric: str) -> str:
        if metric not in METRICS:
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
        return self


def _check_class_edges(condition: Condition) -> None:
    """A limit inside a class would silently take in, or leave out, part of that class."""
    edges = {0, *(10**power for power in range(19))}
    if isinstance(condition, Bounds):
        starts: list[object] = [condition.min or 0, (condition.max or 0) + 1]
    else:
        starts = list(condition) if isinstance(condition, tuple) else [condition]
    if any(start not in edges for start in starts):
        raise ValueError(
            "size classes are 0, 1-9, 10-99, 100-999 and so on; name one by its first count "
            "(size_class = 10) or give whole classes (size_class = { min = 10, max = 999 })"
        )
