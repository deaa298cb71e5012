"""What each chart shows and how tall it is: enough to lay out the pages before any drawing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from reporter.analysis.findings.sweeps import Sweep
from reporter.narrative.guide import Bar

WIDTH = 498  # points: the width of the text
PHONE_WIDTH = 330


@dataclass(frozen=True)
class LineStyle:
    colour: str
    marker: str
    dashed: bool = False


@dataclass(frozen=True)
class SweepChart:
    sweep: Sweep
    styles: Mapping[str | None, LineStyle]  # a line without a style is greyed
    names: Mapping[str | None, str]
    point_names: Sequence[str]  # for the points of a single line
    titles: tuple[str, str]
    height: int = 208


@dataclass(frozen=True)
class Ranked:
    name: str
    value: float
    note: str  # printed at the right
    style: LineStyle
    parts: Sequence[float] = ()  # small ticks, one per dataset
    interval: Sequence[float] = ()


@dataclass(frozen=True)
class RankingChart:
    rows: Sequence[Ranked]
    title: str
    word: Callable[[float], str]

    @property
    def height(self) -> int:
        return 40 + 15 * len(self.rows)


@dataclass(frozen=True)
class SizesChart:
    classes: Sequence[tuple[str, float]]  # each class's name and relative error
    tolerance: float
    style: LineStyle
    uses: Sequence[str]
    titles: tuple[str, str]
    height: int = 165


@dataclass(frozen=True)
class NoiseChart:
    rows: Sequence[tuple[str, str, float]]  # title, note and relative error
    lean: float  # the sign of a known bias, else 0
    true_count: str
    height: int = 154


@dataclass(frozen=True)
class GuideChart:
    bars: Sequence[Bar]
    threshold: float | None
    coverage: float
    coverage_label: str
    titles: tuple[str, str]
    height: int = 98


@dataclass(frozen=True)
class Curve:
    name: str
    values: Sequence[float]
    style: LineStyle


@dataclass(frozen=True)
class CurvesChart:
    """Errors along dates, or along the values that were tried."""

    places: Sequence[float]
    names: Sequence[str]  # of the places
    curves: Sequence[Curve]
    marks: Sequence[tuple[int, str]]  # points of the first curve, and what is written there
    rule: tuple[float, str] | None  # a level line
    titles: tuple[str, str]
    word: Callable[[float], str]
    height: int


Chart = CurvesChart | GuideChart | SweepChart | RankingChart | SizesChart | NoiseChart
