"""The colour and marker that each algorithm keeps in all the charts of a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from reporter.analysis.findings.algorithms import AlgorithmFindings


@dataclass(frozen=True)
class LineStyle:
    """How a line and its points are drawn."""

    colour: str
    marker: str  # in matplotlib's notation; empty for none
    dashed: bool = False


# Told apart by colour-blind readers, and dark enough to set text in.
_COLOURS = ("#0072b2", "#00805e", "#c85200", "#a8508c", "#946800", "#5a3fa0", "#1f8a99", "#7a3b2e")
_MARKERS = "os^vP<>ph*"
_BASELINE_STYLES = (LineStyle("#3d444b", "D", dashed=True), LineStyle("#6e767e", "X", dashed=True))

DEFAULT_STYLE = LineStyle(_COLOURS[0], _MARKERS[0])
GREYED = LineStyle("#a3abb3", "")  # for the lines of a crowded chart that are not singled out
# For the chart that splits the total error into its causes.
CAUSE_STYLES = {
    "total": DEFAULT_STYLE,
    "bias": LineStyle(_COLOURS[3], "s", dashed=True),
    "noise": LineStyle(_COLOURS[1], "^", dashed=True),
}


def algorithm_styles(algorithms: Sequence[AlgorithmFindings]) -> dict[str | None, LineStyle]:
    """A style for each algorithm, by its name. Baselines are grey and dashed."""
    coloured_styles = map(LineStyle, cycle(_COLOURS), cycle(_MARKERS))
    baseline_styles = cycle(_BASELINE_STYLES)
    styles = {}
    for findings in algorithms:
        styles[findings.algorithm] = next(baseline_styles if findings.baseline else coloured_styles)
    return styles
