"""Draws errors along dates, or along the values that were tried."""

import math

from matplotlib.axes import Axes

from reporter.render.charts import canvas, theme
from reporter.render.charts.log_range import LogRange, log_range
from reporter.render.charts.specs import Curve, CurvesChart
from reporter.render.charts.text_fit import fitted, text_width, uncrowded

_MARK_COLOUR = "#c85200"
_MOST_MARKERS = 40
_MOST_TICKS = 12
_LINE_HEIGHT = 11  # points

_EndLabel = tuple[float, str, str]  # the last value of a line, its name and its colour


def draw_curves(chart: CurvesChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    span = log_range(_all_values(chart), fewest_decades=1)
    y_ticks = span.ticks(5, chart.format_tick)
    end_labels = _end_labels(chart)
    left = canvas.left_margin(y_ticks)
    right = 10 + max((text_width(name) for _, name, _ in end_labels), default=20)
    axes = canvas.new_axes(width, chart.height, left=left, right=right, bottom=30, top=14)
    _set_x_axis(axes, chart, width)
    axes.set(ylim=span.limits)
    canvas.set_ticks(axes.yaxis, y_ticks)
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)

    if chart.rule:
        level, _ = chart.rule
        axes.axhline(span.place(level), color=theme.RULE, lw=0.8, ls=theme.DASHES)
    for curve in reversed(chart.curves):  # the first lies on top
        _draw_curve(axes, span, chart, curve)
    for index, text in chart.marks:
        _draw_mark(axes, span, chart, index, text)
    _draw_end_labels(axes, span, end_labels)
    return axes


def _all_values(chart: CurvesChart) -> list[float]:
    values: list[float] = []
    for curve in chart.curves:
        values += curve.values
    if chart.rule:
        level, _ = chart.rule
        values.append(level)
    return values


def _end_labels(chart: CurvesChart) -> list[_EndLabel]:
    named_curves = [curve for curve in chart.curves if curve.name]
    labels = [(curve.values[-1], curve.name, curve.style.colour) for curve in named_curves]
    if chart.rule:
        level, name = chart.rule
        labels.append((level, name, theme.MUTED))
    return labels


def _set_x_axis(axes: Axes, chart: CurvesChart, width: float) -> None:
    first, last = chart.places[0], chart.places[-1]
    margin = (last - first) * 0.04 or 1
    axes.set(xlim=(first - margin, last + margin))
    stride = math.ceil(len(chart.places) / _MOST_TICKS)
    names = [fitted(name, width / 5) for name in chart.place_names[::stride]]
    ticks = list(zip(chart.places[::stride], names, strict=True))
    points_per_unit = axes.bbox.width / (last - first + 2 * margin)
    canvas.set_ticks(axes.xaxis, uncrowded(ticks, points_per_unit))


def _draw_curve(axes: Axes, span: LogRange, chart: CurvesChart, curve: Curve) -> None:
    style = curve.style
    axes.plot(
        chart.places,
        [span.place(value) for value in curve.values],
        color=style.colour,
        marker=style.marker if len(chart.places) <= _MOST_MARKERS else "",
        ms=3.5,
        lw=1.3,
        ls="--" if style.dashed else "-",
    )


def _draw_mark(axes: Axes, span: LogRange, chart: CurvesChart, index: int, text: str) -> None:
    """Rings a point of the first curve. The text goes above the peak, and below any other."""
    places, values = chart.places, chart.curves[0].values
    point = places[index], span.place(values[index])
    axes.plot(*point, marker="o", ms=9, mfc="none", mec=_MARK_COLOUR, mew=1.5, clip_on=False)
    share_of_axis = (places[index] - places[0]) / (places[-1] - places[0] or 1)
    if share_of_axis < 0.15:
        alignment = "left"
    elif share_of_axis > 0.85:
        alignment = "right"
    else:
        alignment = "center"
    offset = (0, -14) if values[index] < max(values) else (0, 7)
    axes.annotate(text, point, offset, textcoords="offset points", ha=alignment, color=_MARK_COLOUR)


def _draw_end_labels(axes: Axes, span: LogRange, labels: list[_EndLabel]) -> None:
    """Writes the names beside the ends of their lines, pushed apart where those meet."""
    line_height = _LINE_HEIGHT * span.length / axes.bbox.height
    across = axes.get_yaxis_transform()
    free_from, _ = span.limits
    for value, name, colour in sorted(labels):
        place = max(span.place(value), free_from)
        axes.text(1.01, place, name, transform=across, va="center", color=colour)
        free_from = place + line_height
