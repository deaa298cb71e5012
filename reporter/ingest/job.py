"""The options, engines and temporary folder that every step of ingest is given."""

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
    """The options, SQL engines and temporary folder that every step of reading an input needs."""

    options: InputOptions  # of the table that is being read
    engine: Engine  # does the join, the checks and the reduction
    local: Duck  # looks into files on this machine, whichever engine reduces them
    workspace: Workspace
    asked: TallyRequest  # what the analysis needs to have added up
    on_step: Callable[[str], None]  # is told of each step, to show progress
    csv_mode: CsvParseMode

    def numbered_scan(self, table: Table) -> tuple[Engine, str]:
        """Return an engine, and its query for a table's rows with their index as `record`.

        A Spark frame's rows have no order, so their `record` is null.
        """
        if isinstance(table.storage, SparkData):
            return self.engine, f"SELECT *, NULL AS record FROM ({self.engine.scan([table])})"
        scan = self.local.scan([table])
        return self.local, f"SELECT *, row_number() OVER () - 1 AS record FROM ({scan})"
