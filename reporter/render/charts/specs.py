"""What each chart shows and how tall it is: enough to lay out the pages before any drawing.

Widths and heights are in points.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from reporter.analysis.findings.sweeps import Sweep
from reporter.narrative.guide import Bar
from reporter.narrative.noise import NoiseCurve
from reporter.render.charts.line_styles import LineStyle

WIDTH = 498  # the width of the text
PHONE_WIDTH = 330


@dataclass(frozen=True)
class SweepChart:
    """A line chart of scaled error across scale, budget or their product: a line per algorithm."""

    sweep: Sweep
    styles: Mapping[str | None, LineStyle]  # by algorithm; a line without a style is greyed
    line_names: Mapping[str | None, str]  # by algorithm; empty for a line that needs no label
    point_names: Sequence[str]  # for the points of a single line
    x_title: str
    y_title: str
    height: int = 208


@dataclass(frozen=True)
class PanelsChart:
    """A sweep for each dataset, as small line charts that share their axes and a legend."""

    panels: Sequence[Sweep]
    titles: Sequence[str]
    styles: Mapping[str | None, LineStyle]  # by algorithm; a line without a style is greyed
    line_names: Mapping[str | None, str]  # by algorithm; empty for a line that needs no label
    others_name: str  # stands for the greyed lines in the legend
    x_title: str
    y_title: str
    is_overview: bool  # it is lower, and has no whiskers and only one point at each place

    def grid(self, width: float) -> tuple[int, int]:
        """How many rows and columns of panels there are, in rows that are about equally full."""
        count = len(self.panels)
        if width < WIDTH:
            most_columns = 2 if count <= 12 else 3
        elif count <= 12 and not self.is_overview:
            most_columns = 4
        else:
            most_columns = 5 if count <= 15 else 7
        rows = math.ceil(count / most_columns)
        return rows, math.ceil(count / rows)

    def height_at(self, width: float) -> int:
        """Room for the rows, the legend and the axis. On paper, many rows share one page."""
        rows, _ = self.grid(width)
        if width < WIDTH:
            return 70 + 112 * rows
        if self.is_overview:
            return 48 + min(60 + 65 * rows, max(250, 56 * rows), 500)
        return 48 + min(55 + 105 * rows, 500)

    @property
    def height(self) -> int:
        """Its height at the width of the text."""
        return self.height_at(WIDTH)


@dataclass(frozen=True)
class RankingRow:
    """An item of a ranking chart, such as an algorithm, and the value at which its dot lies."""

    name: str
    value: float
    note: str  # printed at the right
    style: LineStyle
    dataset_values: Sequence[float] = ()  # drawn as small ticks
    interval: Sequence[float] = ()  # its two ends, if the value has one


@dataclass(frozen=True)
class RankingChart:
    """A dot chart with a row for each item, on a logarithmic axis."""

    rows: Sequence[RankingRow]
    x_title: str
    format_tick: Callable[[float], str]
    subject: str  # what is ranked, for the name of its file

    @property
    def height(self) -> int:
        """Room for the axis and for every row."""
        return 40 + 15 * len(self.rows)


@dataclass(frozen=True)
class SizesChart:
    """A line chart of relative error by the size of the true count, over bands of usability."""

    classes: Sequence[tuple[str, float]]  # each size class's name and relative error
    tolerance: float
    style: LineStyle
    band_names: Sequence[str]  # for dependable, rough and unreliable
    x_title: str
    y_title: str
    height: int = 165


@dataclass(frozen=True)
class NoiseChart:
    """The plain brief's picture of a large and a small count, each blurred by its error."""

    rows: Sequence[tuple[str, str, float]]  # each count's title, note and relative error
    lean: float  # has the sign of a known bias, and is otherwise 0
    true_count_label: str
    height: int = 154


@dataclass(frozen=True)
class MarginChart:
    """The plain brief's picture of a large and a small count, each with its likely range."""

    counts: Sequence[tuple[float, float, float]]  # each count, and the two ends of its range
    texts: Sequence[tuple[str, str]]  # the same in words: the count, and its range
    height: int = 62


@dataclass(frozen=True)
class GuideChart:
    """A bar chart of how often published counts of each size are within the tolerance."""

    bars: Sequence[Bar]
    threshold: float | None  # the count from which they are dependable, which gets a tick
    coverage: float  # the share that makes them dependable, drawn as a dashed line
    coverage_label: str
    x_title: str
    y_title: str
    height: int = 98


@dataclass(frozen=True)
class Curve:
    """A line of a `CurvesChart`, with a value for each of the chart's places."""

    name: str  # empty for a line that needs no label
    values: Sequence[float]
    style: LineStyle


@dataclass(frozen=True)
class CurvesChart:
    """A line chart of errors along dates, or along the values of a parameter that were tried."""

    places: Sequence[float]  # on the horizontal axis, in rising order
    place_names: Sequence[str]
    curves: Sequence[Curve]
    marks: Sequence[tuple[int, str]]  # the index and label of each ringed point of the first curve
    rule: tuple[float, str] | None  # the value and label of a level line
    x_title: str
    y_title: str
    format_tick: Callable[[float], str]  # for the vertical axis
    height: int
    subject: str  # what lies along the axis, for the name of its file


@dataclass(frozen=True)
class BudgetChart:
    """A line chart of the share of counts within the tolerance, against the budget."""

    budgets: Sequence[float]  # rising
    shares: Sequence[float]
    today: tuple[float, float]  # the budget that was run, and the share that was measured
    today_label: str
    needed: tuple[float, str] | None  # the budget and the label of an upright line
    x_title: str
    y_title: str
    height: int = 140


@dataclass(frozen=True)
class DeclaredNoiseChart:
    """A line chart of how many answers are off by more than each error, over the declared curve."""

    curve: NoiseCurve
    line_names: Sequence[str]  # for the measured line and the declared one
    x_title: str
    y_title: str
    height: int = 140


Chart = (
    BudgetChart
    | CurvesChart
    | DeclaredNoiseChart
    | GuideChart
    | PanelsChart
    | SweepChart
    | RankingChart
    | SizesChart
    | NoiseChart
    | MarginChart
)
