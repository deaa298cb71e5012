"""A setting with its figures: the value that every finding is computed from."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields
from typing import Literal, TypeVar

from reporter.ingest.tallies import SettingKey, WorstQuery
from reporter.levels import Level, rounded

BudgetKind = Literal["epsilon", "rho"]
Interval = tuple[float, float]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

KEY_FIELDS = tuple(field.name for field in fields(SettingKey) if field.name != "by")
SWEPT_FIELDS = ("scale", "epsilon", "rho")
MEANS = ("mean_abs_error", "mean_scaled_error")
SHARES = ("within_tolerance_share", "dropped_share", "invented_share")
# The numeric figures besides the two means, as errors.csv lists them and criteria can limit them.
DETAILS = (
    "dependable_from",
    "p95_abs_error",
    "max_abs_error",
    "max_scaled_error",
    "rmse",
    "bias",
    "relative_bias",
    "relative_error",
    "mean_abs_error_released",
    *SHARES,
    "standard_error",
    "bias_standard_error",
    "ratio_to_best",
)


@dataclass(frozen=True)
class SizeClass:
    """The answers whose true count is at least `low` and below `top`; 0 is a class alone."""

    low: int
    answers: int
    mean_abs_error: float
    bias: float
    dropped_share: float | None
    relative_error: float | None

    @property
    def top(self) -> int:
        return max(1, self.low * 10)


@dataclass(frozen=True)
class Identity(SettingKey):
    """What tells settings apart. JSON has no infinity, so ε = ∞ is a flag and `epsilon` null."""

    no_privacy: bool

    @property
    def budget_kind(self) -> BudgetKind | None:
        if self.epsilon is not None:
            return "epsilon"
        return None if self.rho is None else "rho"

    @property
    def budget(self) -> float | None:
        return self.rho if self.epsilon is None else self.epsilon

    @property
    def signal(self) -> float:
        """Scale × ε or scale × √ρ, to six digits. Without a budget, the scale stands in."""
        strength = math.sqrt(self.rho) if self.rho else self.epsilon or 1
        return rounded(self.scale * strength, 6)

    def value_of(self, field: str) -> str | float | None:
        """A key field or a `by` column, as a user would select it."""
        if field == "epsilon" and self.no_privacy:
            return math.inf
        value: str | float | None = (
            getattr(self, field) if field in KEY_FIELDS else self.by.get(field)
        )
        return value

    def key_without(self, *left_out: str) -> tuple[Hashable, ...]:
        """Equal for settings that differ only in those fields, and never across ε and ρ."""
        kept = (getattr(self, field) for field in KEY_FIELDS if field not in left_out)
        by = () if "by" in left_out else tuple(self.by.items())
        return (*kept, by, self.budget_kind, self.no_privacy)

    @property
    def family(self) -> tuple[Hashable, ...]:
        """Shared by the settings that differ only in scale and budget."""
        return self.key_without(*SWEPT_FIELDS)


@dataclass(frozen=True)
class Setting(Identity):
    trials: int
    queries: int | None
    mean_abs_error: float
    mean_scaled_error: float
    standard_error: float | None  # of mean_scaled_error
    interval: Interval | None
    level: Level
    dependable_from: float | None
    p95_abs_error: float | None
    max_abs_error: float | None
    max_scaled_error: float | None
    rmse: float | None
    bias: float | None
    bias_standard_error: float | None
    relative_bias: float | None  # sum of signed errors ÷ sum of true answers
    relative_error: float | None  # sum of absolute errors ÷ sum of true answers
    mean_abs_error_released: float | None
    within_tolerance_share: float | None
    dropped_share: float | None
    invented_share: float | None
    size_classes: tuple[SizeClass, ...] | None
    uneven_trials: bool
    joined_to_truth: bool
    worst_queries: tuple[WorstQuery, ...] | None
    ratio_to_best: float | None = None
    competitive: bool | None = None

    @property
    def answers(self) -> int:
        return sum(size_class.answers for size_class in self.size_classes or ())

    @property
    def spread(self) -> float | None:
        """The part of the RMSE that is not bias."""
        if self.rmse is None or self.bias is None:
            return None
        return math.sqrt(max(0.0, rounded(self.rmse**2, 12) - rounded(self.bias**2, 12)))

    def class_of(self, count: float) -> SizeClass | None:
        classes = self.size_classes or ()
        return next((one for one in classes if one.low and one.low <= count < one.top), None)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def private_indices(settings: Iterable[Setting]) -> list[int]:
    """Runs without privacy are listed, but take no part in charts and findings."""
    return [index for index, setting in enumerate(settings) if not setting.no_privacy]
