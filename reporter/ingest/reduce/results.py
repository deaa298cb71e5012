"""What reducing some of the inputs gives, before assemble.py puts it all together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin, Table
from reporter.tallies.reading import Inference, Mixture
from reporter.tallies.tables import (
    Columns,
    Flags,
    SettingKey,
    SubgroupSteps,
    TopOverlap,
    WorstQueries,
)


@dataclass(frozen=True)
class PartialTallies:
    """The tallies of one quantity, such as a table's counts, with its settings numbered from 0.

    Its fields are as in `Tallies`, of which it becomes a part.
    """

    origin: Origin  # of the first input, for messages
    settings: list[SettingKey]
    tables: dict[str, Columns]
    uneven_trials: Flags
    is_joined: bool = False
    worst_queries: WorstQueries = field(default_factory=dict)
    subgroups: SubgroupSteps = field(default_factory=dict)
    mixtures: tuple[Mixture, ...] = ()
    rankings: tuple[TopOverlap, ...] = ()


@dataclass(frozen=True)
class Reduction:
    """The tallies of a table's inputs of answers, or of errors, and what came up in reading."""

    partials: list[PartialTallies]  # one for each quantity
    row_counts: Mapping[Table, int]
    hints: tuple[str, ...] = ()  # for the terminal
    near_miss_keys: int = 0  # unmatched keys that would match but for case or spacing
    inferences: tuple[Inference, ...] = ()  # about the join and the true counts
    map_rows: Mapping[Table, int] = field(default_factory=dict)  # of each map that a total used


@dataclass(frozen=True)
class ReducedTable:
    """A table of the release once it is summed: its inputs, and the tallies that they gave."""

    table_name: str | None
    groups: list[ScanGroup]
    truth_groups: list[ScanGroup]
    reductions: list[Reduction]  # of its inputs of answers, of those of errors, or both
    job: Job  # with this table's options
