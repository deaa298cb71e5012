"""Draws error as a share of the count, by the size of the count."""

from matplotlib.axes import Axes

from reporter.language.numbers import percent
from reporter.levels import ROUGH_TOLERANCES
from reporter.render.charts import canvas, theme
from reporter.render.charts.log_range import log_range
from reporter.render.charts.specs import SizesChart
from reporter.render.charts.text_fit import uncrowded

_ROOM_FOR_BAND_NAMES = 50  # points
_BAND_COLOURS = theme.BAND_COLOURS[::2]


def draw_sizes(chart: SizesChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    tolerance, style = chart.tolerance, chart.style
    rough_limit = tolerance * ROUGH_TOLERANCES
    errors = [error for _, error in chart.classes]
    # All three bands show, and the highest point has room for its label.
    span = log_range([*errors, tolerance / 2, rough_limit * 2, max(errors) * 2])
    y_ticks = span.ticks(6, percent)
    axes = canvas.new_axes(width, chart.height, left=canvas.left_margin(y_ticks), right=8)
    _set_x_axis(axes, [name for name, _ in chart.classes])
    axes.set(ylim=span.limits)
    canvas.set_ticks(axes.yaxis, y_ticks)
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    canvas.draw_bands(axes, span, (tolerance, rough_limit), chart.band_names, _BAND_COLOURS)

    heights = [span.place(error) for error in errors]
    axes.plot(range(len(errors)), heights, color=style.colour, marker=style.marker, ms=5, lw=1.2)
    for index, error in enumerate(errors):
        axes.annotate(
            percent(error, tolerance=tolerance),
            (index, heights[index]),
            (9, 6),
            textcoords="offset points",
            ha="center",
            weight="semibold",
        )
    return axes


def _set_x_axis(axes: Axes, class_names: list[str]) -> None:
    """A unit for each size class, to the right of the bands' names."""
    count = len(class_names)
    units_for_band_names = _ROOM_FOR_BAND_NAMES / (axes.bbox.width - _ROOM_FOR_BAND_NAMES) * count
    axes.set(xlim=(-0.5 - units_for_band_names, count - 0.5))
    points_per_unit = axes.bbox.width / (count + units_for_band_names)
    canvas.set_ticks(axes.xaxis, uncrowded(list(enumerate(class_names)), points_per_unit))
