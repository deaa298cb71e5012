"""The parts that charts are drawn on: axes, ticks, titles and coloured bands.

Margins are fixed, which draws several times faster than matplotlib's automatic layout.
"""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from reporter.render.charts.log_range import LogRange, Tick
from reporter.render.charts.text_fit import text_width
from reporter.render.charts.theme import FONT_SIZE, MUTED, RULE

_POINTS_PER_INCH = 72
_ROOM_FOR_Y_TITLE = 22  # points


def new_axes(
    width: float, height: float, *, left: float, right: float, bottom: float = 34, top: float = 4
) -> Axes:
    """Empty axes in a new figure. Its size and the four margins are in points."""
    inches = width / _POINTS_PER_INCH, height / _POINTS_PER_INCH
    figure = Figure(figsize=inches, dpi=_POINTS_PER_INCH)
    box = left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height
    return figure.add_axes(box)


def left_margin(y_ticks: Sequence[Tick]) -> float:
    """The points that a vertical axis needs for its title and the labels of its ticks."""
    return _ROOM_FOR_Y_TITLE + max(text_width(text) for _, text in y_ticks)


def set_ticks(axis: Axis, ticks: Sequence[Tick]) -> None:
    """Gives an axis these ticks and no others."""
    axis.set_ticks([place for place, _ in ticks], [text for _, text in ticks])


def draw_axis_titles(axes: Axes, x_title: str, y_title: str = "") -> None:
    """Writes the titles at the figure's edges, each centred on its axis if there is room."""
    box, figure = axes.get_position(), axes.figure
    half_width = text_width(x_title) / 2 / figure.bbox.width
    centre = min((box.x0 + box.x1) / 2, 1 - half_width)
    bottom = min(0.012, 3 / figure.bbox.height)  # at most 3 points, however tall the figure is
    figure.text(centre, bottom, x_title, ha="center", va="bottom")
    if y_title:
        figure.text(0.002, (box.y0 + box.y1) / 2, y_title, ha="left", va="center", rotation=90)


def draw_bands(
    axes: Axes, span: LogRange, edges: Sequence[float], names: Sequence[str], colours: Sequence[str]
) -> None:
    """Shades horizontal bands that meet at `edges`, and names those that are tall enough."""
    bottom, top = span.limits
    inner_cuts = [min(max(math.log10(edge), span.low), top) for edge in edges]
    cuts = [bottom, *inner_cuts, top]
    points_per_decade = axes.bbox.height / span.length
    across = axes.get_yaxis_transform()
    for low, high, name, colour in zip(cuts, cuts[1:], names, colours, strict=False):
        if high > low:
            axes.add_artist(
                Rectangle((0, low), 1, high - low, transform=across, color=colour, lw=0, zorder=0)
            )
        if (high - low) * points_per_decade > FONT_SIZE:
            middle = (low + high) / 2
            axes.text(0.01, middle, name, transform=across, va="center", size=8, color=MUTED)
    if span.zero is not None:
        axes.axhline(span.low, color=RULE, lw=0.8, ls=":")
