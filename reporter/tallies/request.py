"""What is to be counted, beyond the figures that every setting has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from reporter.levels import DEFAULT_TOLERANCE

Name = Annotated[str, Field(min_length=1)]
KeyValue = StrictInt | StrictFloat | str
# The value, or the values, that each of some key columns must have.
Filter = Annotated[dict[str, KeyValue | tuple[KeyValue, ...]], Field(min_length=1)]
# What makes a group miss a criterion's limit.
MissKind = Literal[
    "far",  # its error is more than is allowed
    "existing_and_far",  # the same, and its true count is not 0
    "dropped",  # its true count is not 0, and it was not published
    "invented",  # its true count is 0, and it was published as above 0
    "negative",  # it was published as below 0
]

SHARE_TOLERANCE = 5.0  # percentage points


@dataclass(frozen=True)
class GroupFilter:
    """A choice of groups by their true and their published size. Both ends are included."""

    true_min: float | None = None
    true_max: float | None = None
    published_min: float | None = None
    published_max: float | None = None
    released: bool = False  # only groups that were published


@dataclass(frozen=True)
class Allowance:
    """How far off an answer may be. It is enough to be within any one of these limits."""

    relative: float | None = None  # as a fraction of the true answer
    absolute: float | None = None  # in the answer's units
    scaled: float | None = None  # as a fraction of the number of records


@dataclass(frozen=True)
class Selection:
    """The groups that a criterion is about, which are tallied apart from the rest."""

    groups: GroupFilter
    allowance: Allowance | None = None  # None: that of the setting
    miss: MissKind | None = None  # what a group must be, to count as missing a limit
    has_percentiles: bool = False  # its errors are also counted in buckets, which costs time


class Derivation(BaseModel):
    """The base of requests to measure a total, share or top list made from published counts."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name
    table: Name | None = None  # the table or total that it is made from; None: the published table


class Total(Derivation):
    """A request to add a table's counts up to coarser groups, such as tracts to districts."""

    keys: tuple[str, ...]  # of the coarser groups
    # A path or a frame that gives each group further keys. A report records only its name.
    map: Any = None


class Share(Derivation):
    """A request for a part as a percentage of its whole, such as each area's share of children."""

    keys: tuple[str, ...]  # of the whole
    of: Filter | Literal["largest"]  # the part; "largest" is the group of largest true count
    absolute_tolerance: Annotated[StrictFloat, Field(gt=0, le=100)] = SHARE_TOLERANCE


class TopList(Derivation):
    """A request to compare the largest groups as published with those that truly are largest."""

    top: Annotated[StrictInt, Field(ge=1)] = 10  # the length of the list
    of: Filter | None = None  # the groups that are ranked; None: all


@dataclass(frozen=True)
class TallyRequest:
    """Everything that ingest is asked to count, besides the sums that it always takes."""

    tolerance: float = DEFAULT_TOLERANCE  # the relative error that an answer may have
    absolute_tolerance: float | None = None  # the error that a count may have at any size
    worst_queries: int = 0  # how many queries of largest error to name in each setting
    selections: tuple[Selection, ...] = ()
    measure_names: Mapping[str, str] = field(default_factory=dict)  # in the report, by column
    totals: tuple[Total, ...] = ()
    shares: tuple[Share, ...] = ()
    rankings: tuple[TopList, ...] = ()
    every_group_at_every_budget: bool = False  # as release 0.1 read them, for `verify`
    # For `verify`: levels and margins add to the records, and pooled rows and maps go unchecked.
    as_before_0_3: bool = False

    @property
    def derivations(self) -> dict[str, Sequence[Derivation]]:
        """The totals, shares and rankings, by the name of their list in the configuration."""
        return {"totals": self.totals, "shares": self.shares, "rankings": self.rankings}
