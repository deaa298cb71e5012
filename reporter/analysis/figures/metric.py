"""A criterion's metric: what must be counted for it, and the value that came out."""

from dataclasses import dataclass
from typing import Annotated

from reporter.signs import SIGNED, OptionalSigned
from reporter.tallies.request import Selection
from reporter.tallies.tables import WorstQuery

WITHIN = "within_tolerance_share"  # the metric that most criteria limit


@dataclass(frozen=True)
class MetricRequest:
    """A request to work out one figure over some of a setting's groups, as a criterion needs."""

    metric: str  # the name of a figure of `Setting`, or "answers"
    selection: Selection
    by_class: bool = False  # once for each size class, in place of once in all


@dataclass(frozen=True)
class Misses:
    """How many answers of one size class miss a criterion's limit on their own."""

    size_class: int  # by its first count
    answers: int


@dataclass(frozen=True)
class MetricResult:
    """The value of a requested figure in one setting: over all its trials, and in each."""

    question: MetricRequest
    size_class: int | None  # by its first count, where the request was by class
    answers: int  # how many were selected, in all trials together
    value: OptionalSigned
    abs_standard_error: float | None  # of the selected answers' mean absolute error
    # Of the trials that have a value. None for a percentile, which is not counted by trial.
    trial_values: Annotated[tuple[float, ...] | None, SIGNED]
    misses: tuple[Misses, ...]
    queries: tuple[WorstQuery, ...] | None  # the worst of those that miss; only on request
