"""Draws scaled error across scale, budget or their product: a line per algorithm."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes

from reporter.analysis.findings.sweeps import Line, Sweep
from reporter.language.numbers import exact, number
from reporter.levels import EDGES, LEVELS
from reporter.render.charts import canvas, theme
from reporter.render.charts.line_styles import GREYED, LineStyle
from reporter.render.charts.log_range import LogRange, Tick, log_range
from reporter.render.charts.specs import SweepChart
from reporter.render.charts.text_fit import fitted, fitted_apart, spread_out, text_width, uncrowded

_LABEL_GAP = 10.5  # points
_ROOM_FOR_BAND_NAMES = 46  # points
_MOST_LABELS = 14
_MOST_VALUE_TICKS = 8


def draw_sweep(chart: SweepChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    sweep = chart.sweep
    span = _error_range(chart)
    y_ticks = span.ticks(most=9)
    labels = _line_labels(chart, width / 4)
    right = max((text_width(text) + 26 for text in labels.values()), default=8)
    axes = canvas.new_axes(width, chart.height, left=canvas.left_margin(y_ticks), right=right)
    # Lines run close to their labels, but the name of a point needs room on both sides.
    _set_x_axis(axes, sweep, margin=0.04 if labels and not chart.point_names else 0.14)
    axes.set(ylim=span.limits)
    canvas.set_ticks(axes.yaxis, y_ticks)
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    canvas.draw_bands(axes, span, EDGES, LEVELS, theme.BAND_COLOURS)

    greyed_first = sorted(sweep.lines, key=lambda line: line.algorithm in chart.styles)
    for line in greyed_first:
        _draw_line(axes, span, sweep, line, chart.styles.get(line.algorithm, GREYED))
    _draw_point_names(axes, span, chart)
    _draw_line_labels(axes, span, chart, labels)
    return axes


def _error_range(chart: SweepChart) -> LogRange:
    """The vertical range, for all points and for the whiskers of the lines that are not greyed."""
    errors: list[float] = []
    whisker_ends: list[float] = []
    for line in chart.sweep.lines:
        for point in line.points:
            errors.append(point.error)
            if point.interval and point.algorithm in chart.styles:
                whisker_ends += point.interval
    return log_range(errors, whisker_ends)


def _line_labels(chart: SweepChart, width: float) -> dict[str | None, str]:
    """The labels by algorithm. In a crowded chart, greyed lines have none."""
    names = {algorithm: name for algorithm, name in chart.line_names.items() if name}
    if len(chart.sweep.lines) > _MOST_LABELS:
        names = {algorithm: name for algorithm, name in names.items() if algorithm in chart.styles}
    return dict(zip(names, fitted_apart(list(names.values()), width), strict=True))


def _set_x_axis(axes: Axes, sweep: Sweep, margin: float) -> None:
    """`margin` is the room at each end of the lines, as a share of their length."""
    values = _swept_values(sweep)
    first, last = math.log10(values[0]), math.log10(values[-1])
    decades = last - first or 1
    share_for_band_names = _ROOM_FOR_BAND_NAMES / (axes.bbox.width - _ROOM_FOR_BAND_NAMES)
    left = first - decades * (share_for_band_names + margin)
    right = first + decades * (1 + margin)
    axes.set(xlim=(left, right))
    points_per_decade = axes.bbox.width / (right - left)
    canvas.set_ticks(axes.xaxis, uncrowded(x_ticks(sweep, values), points_per_decade))


def _swept_values(sweep: Sweep) -> list[float]:
    values: set[float] = set()
    for line in sweep.lines:
        values.update(value for value, _ in line.path)
    return sorted(values)


def x_ticks(sweep: Sweep, values: Sequence[float]) -> list[Tick]:
    """A tick at each swept value, or at round numbers if the values are many."""
    if len(values) > _MOST_VALUE_TICKS:
        span = LogRange(math.log10(values[0]) - 0.01, math.log10(values[-1]) + 0.01, zero=None)
        round_ticks = span.ticks(_MOST_VALUE_TICKS)
        if round_ticks:
            return round_ticks
    if sweep.axis == "signal":
        return [(math.log10(value), number(value, 3)) for value in values]
    return [(math.log10(value), exact(value)) for value in values]


def _draw_line(axes: Axes, span: LogRange, sweep: Sweep, line: Line, style: LineStyle) -> None:
    is_greyed = style is GREYED
    if not sweep.across_datasets:
        axes.plot(
            [math.log10(value) for value, _ in line.path],
            [span.place(error) for _, error in line.path],
            color=style.colour,
            lw=0.8 if is_greyed else 1.5,
            ls=(0, (4, 2)) if style.dashed else "-",
        )
    xs = [math.log10(getattr(point, sweep.axis)) for point in line.points]
    ys = [span.place(point.error) for point in line.points]
    if sweep.across_datasets or len(line.path) == 1:  # no line joins the points
        axes.plot(xs, ys, ls="", marker=style.marker or ".", ms=6, color=style.colour)
    elif not is_greyed:
        axes.plot(xs, ys, ls="", marker=style.marker, ms=4, color=style.colour)
    if not is_greyed:
        _draw_whiskers(axes, span, line, xs, style.colour)


def _draw_whiskers(
    axes: Axes, span: LogRange, line: Line, xs: Sequence[float], colour: str
) -> None:
    """Draws the intervals of a line's points as a single path, which NaN breaks between them."""
    corners: list[tuple[float, float]] = []
    for x, point in zip(xs, line.points, strict=True):
        if point.interval:
            corners += [(x, span.place(end)) for end in point.interval]
            corners.append((math.nan, math.nan))
    if corners:
        axes.plot([x for x, _ in corners], [y for _, y in corners], color=colour, lw=0.9)


def _draw_point_names(axes: Axes, span: LogRange, chart: SweepChart) -> None:
    """Writes each name on the side of its point that faces the middle of the chart."""
    middle = (span.low + span.high) / 2
    for point, name in zip(chart.sweep.lines[0].points, chart.point_names, strict=False):
        x, y = math.log10(point.scale), span.place(point.error)
        offset = (0, 11) if y < middle else (0, -11)
        axes.annotate(
            fitted(name, 80), (x, y), offset, textcoords="offset points", ha="center", va="center"
        )


def _draw_line_labels(
    axes: Axes, span: LogRange, chart: SweepChart, labels: Mapping[str | None, str]
) -> None:
    """Writes each label beside its line's end, with the line's marker for greyscale printing."""
    lines = [line for line in chart.sweep.lines if line.algorithm in labels]
    lines.sort(key=_last_error)
    bottom, top = span.limits
    gap = _LABEL_GAP * span.length / axes.bbox.height
    line_ends = [span.place(_last_error(line)) for line in lines]
    label_places = spread_out(line_ends, gap, bottom + gap / 2, top - gap / 2)
    left, right = axes.get_xlim()
    decades_per_point = (right - left) / axes.bbox.width
    for line, line_end, label_place in zip(lines, line_ends, label_places, strict=True):
        style = chart.styles.get(line.algorithm, GREYED)
        last_value, _ = line.path[-1]
        axes.plot(
            [math.log10(last_value), right + 11 * decades_per_point],
            [line_end, label_place],
            color=style.colour,
            lw=0.5,
            ls=":",
            marker=style.marker,
            ms=4,
            markevery=[1],
            clip_on=False,
        )
        axes.text(
            right + 17 * decades_per_point,
            label_place,
            labels[line.algorithm],
            va="center",
            color=theme.MUTED if style is GREYED else style.colour,
            weight="normal" if style is GREYED else "semibold",
        )


def _last_error(line: Line) -> float:
    _, error = line.path[-1]
    return error
