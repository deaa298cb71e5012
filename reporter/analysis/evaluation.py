"""An evaluation: the figures of every setting, and where they came from."""

from dataclasses import dataclass

from reporter.analysis.comparison import with_ratios
from reporter.analysis.measured import measured_settings
from reporter.analysis.setting import Setting, measure
from reporter.ingest.reading import Reading, Source
from reporter.ingest.tallies import Tallies


@dataclass(frozen=True)
class Evaluation:
    """All findings follow from this, which is why a stored report can be built again."""

    settings: tuple[Setting, ...]
    inputs: tuple[Source, ...]
    reading: Reading


def evaluate(tallies: Tallies, tolerance: float, coverage: float) -> Evaluation:
    settings = [measure(one) for one in measured_settings(tallies, tolerance, coverage)]
    return Evaluation(with_ratios(settings), tallies.sources, tallies.reading)
