"""Draws the plain brief's picture: what the error does to a large and to a small count."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from reporter.render.charts import canvas, theme
from reporter.render.charts.specs import NoiseChart
from reporter.render.charts.text_fit import fitted

_COUNT_COLOUR = "#0072b2"
_BLUR_COLOUR = "#f0a860"


def draw_noise(chart: NoiseChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide.

    Every count is a bar from 0 to 1, in a row that is 1 high.
    """
    axes = canvas.new_axes(width, chart.height, left=1, right=1, bottom=14, top=0)
    axes.set(xlim=(0, 2.02), ylim=(len(chart.rows), 0))
    axes.set_axis_off()
    for top, (title, note, relative_error) in enumerate(chart.rows):
        start, end = _blur(relative_error, chart.lean)
        axes.text(0, top + 0.24, fitted(title, width * 0.4), size=11, weight="semibold")
        axes.text(1.02, top + 0.24, fitted(note, width * 0.4), size=11)
        axes.add_artist(Rectangle((start, top + 0.34), end - start, 0.52, color=_BLUR_COLOUR, lw=0))
        axes.add_artist(Rectangle((0, top + 0.5), 1, 0.2, color=_COUNT_COLOUR, lw=0))
        axes.plot([1, 1], [top + 0.3, top + 0.9], color=theme.INK, lw=0.8)
    bottom = len(chart.rows) - 0.04
    axes.text(1, bottom, chart.true_count_label, size=10, ha="center", va="top", color=theme.MUTED)
    return axes


def _blur(relative_error: float, lean: float) -> tuple[float, float]:
    """Where the blur starts and ends. With a known bias, it lies on that side of the count only."""
    reach = min(relative_error, 1)
    if lean > 0:
        return 1, 1 + reach
    if lean < 0:
        return 1 - reach, 1
    return 1 - reach, 1 + reach
