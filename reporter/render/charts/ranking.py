"""Draws a ranking as a row of dots per item: the regret of algorithms, the error of subgroups."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from reporter.render.charts import canvas, theme
from reporter.render.charts.log_range import LogRange, log_range
from reporter.render.charts.specs import RankingChart, RankingRow
from reporter.render.charts.text_fit import fitted_apart, text_width, uncrowded

_GRID_COLOUR = "#e3e7ea"


def draw_ranking(chart: RankingChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    rows = chart.rows
    names = fitted_apart([row.name for row in rows], width / 4)
    left = 10 + max(text_width(name) for name in names)
    right = 14 + max(text_width(row.note) for row in rows)
    axes = canvas.new_axes(width, chart.height, left=left, right=max(right, 24))
    span = _range_of(rows)
    axes.set(xlim=span.limits, ylim=(len(rows) - 0.4, -0.6))
    points_per_decade = axes.bbox.width / span.length
    canvas.set_ticks(axes.xaxis, uncrowded(span.ticks(8, chart.format_tick), points_per_decade))
    canvas.set_ticks(axes.yaxis, list(enumerate(names)))
    canvas.draw_axis_titles(axes, chart.x_title)
    axes.grid(axis="x", color=_GRID_COLOUR, lw=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(axis="y", length=0, labelcolor=theme.INK)
    for y, row in enumerate(rows):
        _draw_row(axes, span, row, y)
    return axes


def _range_of(rows: Sequence[RankingRow]) -> LogRange:
    values: list[float] = []
    interval_ends: list[float] = []
    for row in rows:
        values += [row.value, *row.dataset_values]
        interval_ends += row.interval
    return log_range(values, interval_ends, fewest_decades=0.8)


def _draw_row(axes: Axes, span: LogRange, row: RankingRow, y: int) -> None:
    """A dot for the value, on a line that spans its interval or the ticks of its datasets."""
    colour = row.style.colour
    dataset_places = [span.place(value) for value in row.dataset_values]
    interval_places = [span.place(end) for end in row.interval]
    reach = [*dataset_places, *interval_places] or [math.nan]
    axes.plot([min(reach), max(reach)], [y, y], color=colour, lw=0.8)
    axes.plot(dataset_places, [y] * len(dataset_places), ls="", marker="|", ms=5, color=colour)
    axes.plot([span.place(row.value)], [y], marker=row.style.marker, ms=6.5, color=colour)
    axes.text(1.02, y, row.note, transform=axes.get_yaxis_transform(), va="center")
