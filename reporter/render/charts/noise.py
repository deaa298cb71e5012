"""Draws the plain brief's picture: what the error does to a large and to a small count.

`draw_noise` is the picture of release 0.2, which users' copies of its templates ask for.
"""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from reporter.render.charts import canvas, theme
from reporter.render.charts.specs import MarginChart, NoiseChart
from reporter.render.charts.text_fit import fitted, text_width

_COUNT_COLOUR = "#0072b2"
_BLUR_COLOUR = "#f0a860"
_BAR_COLOUR = "#b4bec8"  # the colours of the ratings mean something else
_TYPE_SIZE = 10
_TEXT_GAP = 8  # points


def draw_margins(chart: MarginChart, width: float) -> Axes:
    """Draws each count as a bar from 0, with a line over its range, in a row that is 1 high."""
    left, right = (
        _TEXT_GAP + 1.1 * _TYPE_SIZE / theme.FONT_SIZE * max(map(text_width, column))
        for column in zip(*chart.texts, strict=True)
    )
    right = min(right, width * 0.4)
    axes = canvas.new_axes(width, chart.height, left=left, right=right, bottom=0, top=0)
    longest = max(high for _, _, high in chart.counts)
    axes.set(xlim=(0, longest), ylim=(len(chart.counts), 0))
    axes.set_axis_off()
    gap = _TEXT_GAP * longest / (width - left - right)
    for top, (count, low, high) in enumerate(chart.counts):
        middle = top + 0.5
        name, likely_range = chart.texts[top]
        axes.add_artist(Rectangle((0, middle - 0.28), count, 0.56, color=_BAR_COLOUR, lw=0))
        axes.plot([low, high], [middle, middle], color=theme.INK, lw=1.3, clip_on=False)
        for end in (low, high):
            cap = [middle - 0.2, middle + 0.2]
            axes.plot([end, end], cap, color=theme.INK, lw=1.3, clip_on=False)
        axes.text(-gap, middle, name, size=_TYPE_SIZE, weight="semibold", ha="right", va="center")
        axes.text(high + gap, middle, likely_range, size=_TYPE_SIZE, va="center")
    return axes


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
