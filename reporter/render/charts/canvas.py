"""What all charts share: sizes, colours, log axes and the level bands.

Charts plot logarithms on plain axes with fixed margins, which draws several times faster than
matplotlib's log scale and automatic layout.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from reporter.language.grammar import shortened
from reporter.language.numbers import number
from reporter.levels import EDGES, LEVELS

FONT_SIZE = 9
INK, MUTED, RULE = "#17212b", "#4d5966", "#aab2ba"
BAND_COLOURS = ("#dcebf5", "#eff5fa", "#fefaeb", "#fdebd6", "#f8dbd3")


@dataclass(frozen=True)
class LogRange:
    """An axis of logarithms. Zero, which has none, gets a place of its own below the rest."""

    low: float
    high: float
    zero: float | None

    @property
    def limits(self) -> tuple[float, float]:
        return self.low if self.zero is None else 2 * self.zero - self.low, self.high

    def place(self, value: float) -> float:
        if value <= 0:
            return self.low if self.zero is None else self.zero
        return min(max(math.log10(value), self.low), self.high)

    def ticks(self, most: int, word: Callable[[float], str] = number) -> list[tuple[float, str]]:
        powers = range(math.floor(self.low), math.ceil(self.high) + 1)
        steps = (1, 2, 5) if self.high - self.low < 2.4 else (1,)
        values = [step * 10.0**power for power in powers for step in steps]
        inside = [value for value in values if self.low <= math.log10(value) <= self.high]
        ticks = [(math.log10(v), word(v)) for v in inside[:: math.ceil(len(inside) / most) or 1]]
        return ticks if self.zero is None else [(self.zero, word(0)), *ticks]


def log_range(
    values: Sequence[float], whiskers: Sequence[float] = (), least: float = 1.5
) -> LogRange:
    """Holds all values, and whiskers up to a decade beyond them, over at least `least` decades."""
    logs = [math.log10(value) for value in values if value > 0] or [math.log10(EDGES[0])]
    ends = [math.log10(end) for end in whiskers if end > 0]
    low = max(min(logs + ends), min(logs) - 1)
    high = min(max(logs + ends), max(logs) + 1)
    margin = max((high - low) * 0.07, (least - (high - low)) / 2, 0.12)
    low, high = low - margin, high + margin
    return LogRange(low, high, None if all(values) else low - (high - low) * 0.07)


def frame(
    width: float, height: float, left: float, right: float, bottom: float = 34, top: float = 4
) -> Axes:
    """Axes with those margins, in points."""
    figure = Figure(figsize=(width / 72, height / 72), dpi=72)
    box = left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height
    return figure.add_axes(box)


def set_ticks(axes: Axes, which: str, ticks: Sequence[tuple[float, str]]) -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks])


def axis_titles(axes: Axes, x: str, y: str = "") -> None:
    box, figure = axes.get_position(), axes.figure
    half = text_width(x) / 2 / figure.bbox.width
    figure.text(min((box.x0 + box.x1) / 2, 1 - half), 0.012, x, ha="center", va="bottom")
    if y:
        figure.text(0.002, (box.y0 + box.y1) / 2, y, ha="left", va="center", rotation=90)


def bands(
    axes: Axes, span: LogRange, edges: Sequence[float], names: Sequence[str], colours: Sequence[str]
) -> None:
    """Horizontal bands, each named at its left where there is room."""
    bottom, top = span.limits
    cuts = [bottom, *(min(max(math.log10(edge), span.low), top) for edge in edges), top]
    height = axes.bbox.height / (top - bottom)
    across = axes.get_yaxis_transform()
    for low, high, name, colour in zip(cuts, cuts[1:], names, colours, strict=False):
        if high > low:
            axes.add_artist(
                Rectangle((0, low), 1, high - low, transform=across, color=colour, lw=0, zorder=0)
            )
        if (high - low) * height > FONT_SIZE:
            axes.text(
                0.01, (low + high) / 2, name, transform=across, va="center", size=8, color=MUTED
            )
    if span.zero is not None:
        axes.axhline(span.low, color=RULE, lw=0.8, ls=":")


def level_bands(axes: Axes, span: LogRange) -> None:
    bands(axes, span, EDGES, LEVELS, BAND_COLOURS)


def text_width(text: str) -> float:
    font = FontProperties(size=FONT_SIZE, weight="semibold")
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def fitted(text: str, width: float) -> str:
    length = len(text)
    while length > 3 and (actual := text_width(shortened(text, length))) > width:
        length = min(length - 1, int(length * width / actual) + 1)
    return shortened(text, length)


def fitted_apart(names: Sequence[str], width: float) -> list[str]:
    """Fitted names that still differ: where two would not, what they share is cut instead."""
    short = [fitted(name, width) for name in names]
    for clash in {text for text in short if short.count(text) > 1}:
        places = [place for place, text in enumerate(short) if text == clash]
        letters = zip(*(names[place] for place in places), strict=False)
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, letters)))
        start = max(shared - 10, 0)
        for place in places:
            rest = names[place][start:]
            short[place] = "…" * bool(start) + (rest if len(rest) < 24 else f"{rest[:22]}…")
    return short


def uncrowded(
    ticks: Sequence[tuple[float, str]], points_per_unit: float
) -> list[tuple[float, str]]:
    """The ticks of a horizontal axis whose labels do not touch the one before."""
    kept: list[tuple[float, str]] = []
    free_from = -math.inf
    for place, text in ticks:
        half = text_width(text) / 2 + 1.5
        if place * points_per_unit - half >= free_from:
            kept.append((place, text))
            free_from = place * points_per_unit + half
    return kept
