"""A criterion's limit on the error, and what is stored of how it would fare at other budgets."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.metric import MetricRequest
from reporter.signs import OptionalSigned
from reporter.tallies.request import GroupFilter, Selection

# Why a limit has no forecast, although the errors are plain noise.
Obstacle = Literal[
    "dropped_groups",  # the criterion turns on them
    "few_answers",  # there are too few of the sizes that it is about
    "poor_fit",  # rescaling does not give what was measured today
    "out_of_range",  # it would take a budget very far from today's
    "other_metric",  # the figure does not follow from the size of the noise
]


@dataclass(frozen=True)
class ErrorLimit:
    """What a criterion asks of a figure that more budget can improve."""

    metric: str
    value: float  # the least for within_tolerance_share, and otherwise the most
    request: MetricRequest | None  # what is counted for it; None for a figure of a whole setting
    trials: int  # the fewest that can decide it

    @property
    def selection(self) -> Selection:
        """The groups that it is about, with any allowance of its own."""
        return self.request.selection if self.request else Selection(GroupFilter())

    @property
    def by_class(self) -> bool:
        """Whether each size class must meet it."""
        return self.request is not None and self.request.by_class


@dataclass(frozen=True)
class Promise:
    """A weaker accuracy claim that holds today: a criterion's limit, for larger groups only."""

    size: float  # from which it is met
    is_published: bool  # that is a published count, and not a true one
    groups_share: float  # of the groups that exist, those of that size and up
    total_share: float  # of the sum of all true answers, what they hold


@dataclass(frozen=True)
class Forecast:
    """How the noise must change for a fresh release of one setting to meet a limit."""

    question: ErrorLimit
    size_class: int | None = None  # by its first count, where the limit is by class
    # The logarithm of how many times too large the noise is, for an even chance of meeting it.
    # It is below 0 where there is room for more. None where there is no forecast.
    excess: OptionalSigned = None
    luck: float = 0  # its standard deviation, from the luck of a release and of this evaluation
    most_noise: float = 1  # the forecast holds for up to so many times today's noise
    obstacle: Obstacle | None = None
    promise: Promise | None = None


@dataclass(frozen=True)
class CurvePoint:
    """The share of existing counts that would be within the tolerance, under other noise."""

    noise: float  # as a factor of today's
    within_share: float
