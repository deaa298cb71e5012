"""What the steps of one reading share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from reporter.ingest.engines.duck import Duck
from reporter.ingest.engines.engine import Engine
from reporter.ingest.options import InputOptions
from reporter.ingest.table import SparkData, Table
from reporter.ingest.workspace import Workspace

# What a text file that begins cleanly is trusted to keep to. Each level that fails is retried at
# the next, so that only a file that needs it pays for a slower way.
Trust = Literal["plain numbers", "structure", "nothing"]


@dataclass
class Job:
    options: InputOptions
    engine: Engine  # does the join, the checks and the reduction
    local: Duck  # looks into files on this machine, whichever engine reduces them
    space: Workspace
    tolerance: float
    worst_queries: int
    on_step: Callable[[str], None]
    trust: Trust = "plain numbers"
    hints: list[str] = field(default_factory=list)
    row_counts: dict[Table, int] = field(default_factory=dict)
    near_miss_keys: int = 0

    def numbered_scan(self, table: Table) -> tuple[Engine, str]:
        """One table with `record`, each row's index. A Spark frame's rows have none."""
        if isinstance(table.storage, SparkData):
            return self.engine, f"SELECT *, NULL AS record FROM ({self.engine.scan([table])})"
        scan = self.local.scan([table])
        return self.local, f"SELECT *, row_number() OVER () - 1 AS record FROM ({scan})"


def place_of(table: Table, record: int | None) -> str:
    return table.origin.shown + ("" if record is None else f", {table.place(record)}")
