"""What is to be counted, beyond the figures that every setting has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from reporter.levels import DEFAULT_TOLERANCE

Name = Annotated[str, Field(min_length=1)]
KeyValue = StrictInt | StrictFloat | str
Filter = Annotated[dict[str, KeyValue | tuple[KeyValue, ...]], Field(min_length=1)]
MissKind = Literal["far", "existing_and_far", "dropped", "invented", "negative"]

SHARE_TOLERANCE = 5.0  # percentage points


@dataclass(frozen=True)
class GroupFilter:
    """Both ends are included."""

    true_min: float | None = None
    true_max: float | None = None
    published_min: float | None = None
    published_max: float | None = None
    released: bool = False


@dataclass(frozen=True)
class Allowance:
    """How far off an answer may be. Any one of them suffices."""

    relative: float | None = None
    absolute: float | None = None
    scaled: float | None = None


@dataclass(frozen=True)
class Selection:
    groups: GroupFilter
    allowance: Allowance | None = None  # None: that of the setting
    miss: MissKind | None = None  # what a group must be, to count as missing a limit
    has_percentiles: bool = False


class Derivation(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name
    table: Name | None = None


class Total(Derivation):
    keys: tuple[str, ...]
    map: Any = None  # a path or a frame; a report records only its name


class Share(Derivation):
    keys: tuple[str, ...]
    of: Filter | Literal["largest"]
    absolute_tolerance: Annotated[StrictFloat, Field(gt=0, le=100)] = SHARE_TOLERANCE


class TopList(Derivation):
    top: Annotated[StrictInt, Field(ge=1)] = 10
    of: Filter | None = None


@dataclass(frozen=True)
class TallyRequest:
    tolerance: float = DEFAULT_TOLERANCE
    worst_queries: int = 0
    selections: tuple[Selection, ...] = ()
    measure_names: Mapping[str, str] = field(default_factory=dict)  # by column
    totals: tuple[Total, ...] = ()
    shares: tuple[Share, ...] = ()
    rankings: tuple[TopList, ...] = ()
    every_group_at_every_budget: bool = False  # as release 0.1 read them, for `verify`

    @property
    def derivations(self) -> dict[str, Sequence[Derivation]]:
        return {"totals": self.totals, "shares": self.shares, "rankings": self.rankings}
