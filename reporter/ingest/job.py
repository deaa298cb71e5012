"""What all three steps are given: the options, the engines and a folder to work in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from reporter.ingest.engines.duck import Duck
from reporter.ingest.engines.engine import Engine
from reporter.ingest.engines.workspace import Workspace
from reporter.ingest.options import InputOptions
from reporter.ingest.table import SparkData, Table
from reporter.tallies.request import TallyRequest

# How an engine gets a text file that begins cleanly. Where one way fails the next is tried, so
# that only a file that needs it pays for a slower way.
CsvParseMode = Literal["as numbers", "as text", "rewritten"]


@dataclass(frozen=True)
class Job:
    options: InputOptions
    engine: Engine  # does the join, the checks and the reduction
    local: Duck  # looks into files on this machine, whichever engine reduces them
    workspace: Workspace
    asked: TallyRequest
    on_step: Callable[[str], None]
    csv_mode: CsvParseMode

    def numbered_scan(self, table: Table) -> tuple[Engine, str]:
        """One table with `record`, each row's index. A Spark frame's rows have none."""
        if isinstance(table.storage, SparkData):
            return self.engine, f"SELECT *, NULL AS record FROM ({self.engine.scan([table])})"
        scan = self.local.scan([table])
        return self.local, f"SELECT *, row_number() OVER () - 1 AS record FROM ({scan})"
