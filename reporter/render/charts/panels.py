"""Draws a sweep for each dataset, as small panels.

All panels lie on one set of axes that is measured in points. That draws many times faster than
axes for each.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from reporter.analysis.findings.sweeps import Line, Sweep
from reporter.levels import EDGES, LEVELS
from reporter.render.charts import canvas, theme
from reporter.render.charts.line_styles import GREYED, LineStyle
from reporter.render.charts.log_range import LogRange, Tick, log_range
from reporter.render.charts.specs import PanelsChart
from reporter.render.charts.sweep import x_ticks
from reporter.render.charts.text_fit import fitted_apart, spread_out, text_width

# All lengths are in points.
_SMALL_TYPE = 7.5
_SMALL_SHARE = _SMALL_TYPE / theme.FONT_SIZE
_GAP = 7  # between panels
_TITLE_HEIGHT = 14
_LEGEND_ROW_HEIGHT = 12
_KEY_LENGTH = 20  # of a line's sample in the legend
_ROOM_BELOW = 28  # for the ticks and the title of the horizontal axis
_ROOM_FOR_LEVELS = 42
_ROOM_FOR_Y_TITLE = 17
_NARROW = 80  # a panel that is narrower has finer lines and smaller type
_HOLLOW_MARKERS = ("s", "v", "<", "p")  # small shapes look alike in greyscale unless fills differ


@dataclass(frozen=True)
class _Frame:
    """A panel's place in the figure, and the values that its axes span."""

    left: float
    bottom: float
    width: float
    height: float
    x_span: LogRange
    y_span: LogRange

    def x(self, place: float) -> float:
        """Where a place on the horizontal axis lies in the figure."""
        return self.left + self.width * (place - self.x_span.low) / self.x_span.length

    def y(self, place: float) -> float:
        """Where a place on the vertical axis lies in the figure."""
        lowest, _ = self.y_span.limits
        return self.bottom + self.height * (place - lowest) / self.y_span.length

    def point(self, value: float, error: float) -> tuple[float, float]:
        """Where an error at a swept value lies in the figure."""
        return self.x(math.log10(value)), self.y(self.y_span.place(error))


def draw_panels(chart: PanelsChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    height = chart.height_at(width)
    axes = canvas.new_axes(width, height, left=0, right=0, bottom=0, top=0)
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    lines = [line for panel in chart.panels for line in panel.lines]
    values = sorted({value for line in lines for value, _ in line.path})
    y_span = log_range([point.error for line in lines for point in line.points])

    top = _draw_legend(axes, chart, width, height - 1)
    rows, columns = chart.grid(width)
    row_height = (top - _ROOM_BELOW) / rows
    y_ticks = y_span.ticks(most=max(2, int((row_height - _TITLE_HEIGHT) / 15)))
    tick_width = max(text_width(text) for _, text in y_ticks) * _SMALL_SHARE
    left = _ROOM_FOR_Y_TITLE + tick_width
    column_width = (width - left - _ROOM_FOR_LEVELS + _GAP) / columns
    title_size = _SMALL_TYPE if column_width - _GAP < _NARROW else theme.FONT_SIZE
    titles = fitted_apart(chart.titles, (column_width - 3) * theme.FONT_SIZE / title_size)

    for index, panel in enumerate(chart.panels):
        row, column = divmod(index, columns)
        frame = _Frame(
            left=left + column * column_width,
            bottom=top - (row + 1) * row_height,
            width=column_width - _GAP,
            height=row_height - _TITLE_HEIGHT,
            x_span=_x_span(values),
            y_span=y_span,
        )
        title_y = frame.bottom + frame.height + 3
        axes.text(frame.left, title_y, titles[index], size=title_size, weight="semibold")
        _draw_bands(axes, frame)
        _draw_lines(axes, frame, chart, panel)
        if column == 0:
            _draw_y_ticks(axes, frame, y_ticks)
        if column == columns - 1 or index == len(chart.panels) - 1:
            _draw_level_names(axes, frame)
        if index + columns >= len(chart.panels):  # no panel lies below it
            _draw_x_ticks(axes, frame, x_ticks(panel, values))
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    return axes


def _x_span(values: Sequence[float]) -> LogRange:
    first, last = math.log10(values[0]), math.log10(values[-1])
    margin = (last - first or 1) * 0.07
    return LogRange(first - margin, last + margin, zero=None)


def _draw_legend(axes: Axes, chart: PanelsChart, width: float, top: float) -> float:
    """Writes the lines' names in rows from `top` down, and returns where they end."""
    named = [algorithm for algorithm in chart.styles if chart.line_names[algorithm]]
    names = fitted_apart([chart.line_names[algorithm] for algorithm in named], width / 3)
    entries = list(zip(names, (chart.styles[algorithm] for algorithm in named), strict=True))
    if chart.others_name:
        entries.append((chart.others_name, GREYED))
    x = width  # so that the first entry starts a row
    for name, style in entries:
        entry_width = _KEY_LENGTH + 3 + text_width(name)
        if x + entry_width > width:
            x, top = 2, top - _LEGEND_ROW_HEIGHT
        y = top + _LEGEND_ROW_HEIGHT / 2
        _draw_path(axes, [(x, y), (x + _KEY_LENGTH, y)], style, weight=1)
        _draw_markers(axes, [(x + _KEY_LENGTH / 2, y)], style, size=4.5)
        colour = theme.MUTED if style is GREYED else style.colour
        axes.text(x + _KEY_LENGTH + 3, y, name, va="center", color=colour, weight="semibold")
        x += entry_width + 11
    return top


def _bands(frame: _Frame) -> list[tuple[float, float, str, str]]:
    """The bottom, top, name and colour of each level that the panel shows."""
    lowest, highest = frame.y_span.limits
    cuts = [frame.y(place) for place in (lowest, *map(frame.y_span.place, EDGES), highest)]
    bands = zip(cuts, cuts[1:], LEVELS, theme.BAND_COLOURS, strict=False)
    return [(bottom, top, name, colour) for bottom, top, name, colour in bands if top > bottom]


def _draw_bands(axes: Axes, frame: _Frame) -> None:
    for bottom, top, _, colour in _bands(frame):
        # The white edges part the bands in greyscale too.
        band = Rectangle((frame.left, bottom), frame.width, top - bottom, zorder=0)
        band.set(facecolor=colour, edgecolor="white", linewidth=0.6)
        axes.add_artist(band)
    outline = Rectangle((frame.left, frame.bottom), frame.width, frame.height, zorder=1)
    outline.set(fill=False, edgecolor=theme.RULE, linewidth=0.4)
    axes.add_artist(outline)
    if frame.y_span.zero is not None:
        y = frame.y(frame.y_span.low)
        ends = [(frame.left, y), (frame.left + frame.width, y)]
        _add_line(axes, ends, color=theme.RULE, lw=0.8, ls=":")


def _draw_level_names(axes: Axes, frame: _Frame) -> None:
    bands = _bands(frame)
    middles = [(bottom + top) / 2 for bottom, top, _, _ in bands]
    places = spread_out(middles, _SMALL_TYPE, frame.bottom + 2, frame.bottom + frame.height - 2)
    for (_, _, name, _), y in zip(bands, places, strict=True):
        _write_small(axes, frame.left + frame.width + 3, y, name, ha="left")


def _draw_y_ticks(axes: Axes, frame: _Frame, ticks: Sequence[Tick]) -> None:
    for place, text in ticks:
        y = frame.y(place)
        _add_line(axes, [(frame.left - 2, y), (frame.left, y)], color=theme.MUTED, lw=0.5)
        _write_small(axes, frame.left - 3.5, y, text, ha="right")


def _draw_x_ticks(axes: Axes, frame: _Frame, ticks: Sequence[Tick]) -> None:
    """Labels the two ends, and the middle if it fits. Each label stays under its own panel."""
    taken: list[tuple[float, float]] = []
    for place, text in dict.fromkeys([ticks[0], ticks[-1], ticks[len(ticks) // 2]]):
        x, length = frame.x(place), text_width(text) * _SMALL_SHARE
        start = max(frame.left, min(x - length / 2, frame.left + frame.width - length))
        if all(start > end + 3 or start + length < begin - 3 for begin, end in taken):
            taken.append((start, start + length))
            _add_line(axes, [(x, frame.bottom), (x, frame.bottom - 2)], color=theme.MUTED, lw=0.5)
            _write_small(axes, start + length / 2, frame.bottom - 7.5, text, ha="center")


def _write_small(axes: Axes, x: float, y: float, text: str, ha: str) -> None:
    axes.text(x, y, text, ha=ha, va="center", size=_SMALL_TYPE, color=theme.MUTED)


def _draw_lines(axes: Axes, frame: _Frame, chart: PanelsChart, panel: Sweep) -> None:
    """Draws the greyed lines first, and the most important last, so that it lies on top."""
    order = list(chart.styles)
    greyed = [line for line in panel.lines if line.algorithm not in chart.styles]
    styled = [line for line in panel.lines if line.algorithm in chart.styles]
    styled.sort(key=lambda line: order.index(line.algorithm), reverse=True)
    weight = 0.7 if frame.width < _NARROW else 1
    for line in [*greyed, *styled]:
        style = chart.styles.get(line.algorithm, GREYED)
        points = [frame.point(value, error) for value, error in line.path]
        _draw_path(axes, points, style, weight)
        if style is not GREYED and not chart.is_overview:
            _draw_whiskers(axes, frame, panel, line, style)
            points = [frame.point(getattr(at, panel.axis), at.error) for at in line.points]
        if len(line.path) == 1:
            _draw_markers(axes, points, style, size=5.5 * weight)
        elif style is not GREYED:
            _draw_markers(axes, points, style, size=3 * weight)


def _draw_whiskers(axes: Axes, frame: _Frame, panel: Sweep, line: Line, style: LineStyle) -> None:
    corners: list[tuple[float, float]] = []
    for point in line.points:
        if point.interval:
            corners += [frame.point(getattr(point, panel.axis), end) for end in point.interval]
            corners.append((math.nan, math.nan))  # breaks the path
    if corners:
        _add_line(axes, corners, color=style.colour, lw=0.6)


def _draw_path(
    axes: Axes, points: Sequence[tuple[float, float]], style: LineStyle, weight: float
) -> None:
    _add_line(
        axes,
        points,
        color=style.colour,
        lw=weight * (0.6 if style is GREYED else 1.2),
        ls=theme.DASHES if style.dashed else "-",
    )


def _draw_markers(
    axes: Axes, points: Sequence[tuple[float, float]], style: LineStyle, size: float
) -> None:
    _add_line(
        axes,
        points,
        ls="",
        marker=style.marker or ".",
        ms=size,
        mew=size / 6,
        color=style.colour,
        mfc="white" if style.marker in _HOLLOW_MARKERS else style.colour,
    )


def _add_line(axes: Axes, points: Sequence[tuple[float, float]], **look: Any) -> None:
    """Like `Axes.plot`, without the time that it spends on units and on fitting the limits."""
    axes.add_artist(Line2D([x for x, _ in points], [y for _, y in points], **look))
