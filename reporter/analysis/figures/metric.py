"""A figure as it was counted for a criterion: of the groups that it selects, and in each trial."""

from dataclasses import dataclass

from reporter.tallies.request import Selection
from reporter.tallies.tables import WorstQuery


@dataclass(frozen=True)
class MetricRequest:
    metric: str
    selection: Selection
    by_class: bool = False


@dataclass(frozen=True)
class Misses:
    """The answers of one size class that miss a limit on their own."""

    size_class: int
    answers: int


@dataclass(frozen=True)
class MetricResult:
    question: MetricRequest
    size_class: int | None
    answers: int
    value: float | None
    abs_standard_error: float | None
    trial_values: tuple[float, ...] | None  # of the trials that have one; None for a percentile
    misses: tuple[Misses, ...]
    queries: tuple[WorstQuery, ...] | None  # the worst of those that miss; only on request
