"""What ingest hands on: tables of sums, with no answer left in them."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from reporter.signs import Signed
from reporter.tallies.reading import Reading, Source
from reporter.tallies.request import Allowance

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
# A table: `setting`, which is an index into Tallies.settings, its other keys, and its tallies.
# It is sorted by those keys. NaN stands for what the input cannot say.
Columns = dict[str, NDArray[Any]]


QuantityKind = Literal["count", "sum", "mean", "median", "share"]


@dataclass(frozen=True, kw_only=True)
class Quantity:
    """What a setting's answers measure: which table and column, and what kind of number."""

    table: str | None = None
    measure: str | None = None  # its name in the report
    measure_column: str | None = None  # its column in the input
    kind: QuantityKind = "count"
    sized_by_count: bool = False  # by its group's count, and not by its own magnitude
    derived: bool = False  # worked out from the counts of `source_table`, and not published
    source_table: str | None = None
    absolute_tolerance: float | None = None  # takes the place of the relative one

    @property
    def leaves_out_dropped(self) -> bool:
        """Whether dropped answers have no error, since nobody takes a missing mean for 0."""
        return self.kind in ("mean", "median", "share")

    @property
    def is_published_count(self) -> bool:
        """Whether the answers are counts as they were published, and not totals of those."""
        return self.kind == "count" and not self.derived

    def allowance(self, tolerance: float, count_tolerance: float | None) -> Allowance:
        """How far off an answer may be. `count_tolerance` is absolute, and only for counts."""
        if self.absolute_tolerance:
            return Allowance(absolute=self.absolute_tolerance)
        if self.kind == "count":
            return Allowance(relative=tolerance, absolute=count_tolerance)
        return Allowance(relative=tolerance)


@dataclass(frozen=True)
class RunParameters:
    """What a mechanism was run with: its name, its data, its queries and its privacy budget."""

    algorithm: str | None
    dataset: str | None
    workload: str | None
    domain_size: int | str | None  # text for a shape such as "256x256"
    scale: int  # the number of records in the dataset
    epsilon: float | None  # may be infinite; never set together with rho
    rho: float | None
    delta: float | None
    by: dict[str, str]  # its value in each column named by --by or --tune


@dataclass(frozen=True, kw_only=True)
class SettingKey(Quantity, RunParameters):
    """All that tells one setting from another: what was measured, and how it was run."""

    tuned: tuple[str, ...] = ()  # the columns of `by` whose values are alternatives


@dataclass(frozen=True)
class WorstQuery:
    """A query that is among those of largest mean error in its setting."""

    query: str  # the parts of its key, with commas between them
    true_answer: Signed  # mean over trials
    mean_abs_error: float
    dropped_share: float  # of the trials


@dataclass(frozen=True)
class TopOverlap:
    """How many of a setting's truly largest groups are also among its largest as published."""

    name: str  # of the ranking
    setting: int  # its index
    top: int  # the length of both lists
    kept: float  # the groups that are on both, averaged over trials
    fewest: int  # the same, in the worst trial


@dataclass(frozen=True)
class SubgroupStep:
    """The published answers of one step of size, among the groups that share a key's value."""

    key: str  # its name in the input
    value: str
    step: int  # of the published count
    answers: int
    within: int  # the tolerance
    roughly_within: int


# By setting. Only of keys that have few values.
SubgroupSteps = dict[int, list[SubgroupStep]]

# By setting, and then by the index of a selection, or None for all of its groups. Worst first.
WorstQueries = dict[int, dict[int | None, tuple[WorstQuery, ...]]]


@dataclass(frozen=True)
class Tallies:
    """All that ingest gives to analysis: the settings, their sums, and how the input was read."""

    settings: tuple[SettingKey, ...]  # in an order that does not depend on the order of rows
    tables: dict[str, Columns]  # by the name of their grain, as in declared.py
    uneven_trials: Flags  # per setting: its trials differ in their queries or have gaps
    joined: Flags  # per setting: a release joined to its truth
    worst_queries: WorstQueries  # only on request
    subgroups: SubgroupSteps
    rankings: tuple[TopOverlap, ...]
    sources: tuple[Source, ...]
    reading: Reading
    hints: tuple[str, ...]  # for the terminal alone, because they may quote a key
