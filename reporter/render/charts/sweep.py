"""Scaled error across scale, budget or their product: a line per algorithm."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes

from reporter.analysis.findings.sweeps import Line, Sweep
from reporter.language.numbers import exact, number
from reporter.render.charts import canvas
from reporter.render.charts.canvas import LogRange
from reporter.render.charts.specs import LineStyle, SweepChart

LABEL_GAP = 10.5
MOST_LABELS = 14
MOST_VALUE_TICKS = 8
BACKGROUND = LineStyle("#a3abb3", "")
ROOM_FOR_BAND_NAMES = 46


def draw_sweep(chart: SweepChart, width: float) -> Axes:
    sweep, styles, names, point_names = chart.sweep, chart.styles, chart.names, chart.point_names
    points = [point for line in sweep.lines for point in line.points]
    ends = [end for p in points if p.algorithm in styles for end in p.interval or ()]
    span = canvas.log_range([point.error for point in points], ends)
    crowded = len(sweep.lines) > MOST_LABELS
    labelled = [key for key, name in names.items() if name and (key in styles or not crowded)]
    labels = dict(
        zip(labelled, canvas.fitted_apart([names[key] for key in labelled], width / 4), strict=True)
    )
    y_ticks = span.ticks(most=9)
    left = 22 + max(canvas.text_width(text) for _, text in y_ticks)
    right = max((canvas.text_width(text) + 26 for text in labels.values()), default=8)
    axes = canvas.frame(width, chart.height, left, right)

    xs = sorted({x for line in sweep.lines for x, _ in line.path})
    first, last = math.log10(xs[0]), math.log10(xs[-1])
    decades = last - first or 1
    margin = 0.04 if labels and not point_names else 0.14
    band_names = ROOM_FOR_BAND_NAMES / (axes.bbox.width - ROOM_FOR_BAND_NAMES)
    limits = first - decades * (band_names + margin), first + decades * (1 + margin)
    axes.set(xlim=limits, ylim=span.limits)
    x_ticks = [(math.log10(x), number(x, 3) if sweep.axis == "signal" else exact(x)) for x in xs]
    if len(xs) > MOST_VALUE_TICKS:
        x_ticks = LogRange(first - 0.01, last + 0.01, None).ticks(MOST_VALUE_TICKS) or x_ticks
    canvas.set_ticks(
        axes, "x", canvas.uncrowded(x_ticks, axes.bbox.width / (limits[1] - limits[0]))
    )
    canvas.set_ticks(axes, "y", y_ticks)
    canvas.axis_titles(axes, *chart.titles)
    canvas.level_bands(axes, span)

    for line in sorted(sweep.lines, key=lambda line: line.algorithm in styles):
        _draw_line(axes, span, sweep, line, styles.get(line.algorithm, BACKGROUND))
    for point, name in zip(points, point_names, strict=False):
        place = math.log10(point.scale), span.place(point.error)
        above = place[1] < (span.low + span.high) / 2
        axes.annotate(
            canvas.fitted(name, 80),
            place,
            (0, 11 if above else -11),
            textcoords="offset points",
            ha="center",
            va="center",
        )
    _label_lines(
        axes, span, [line for line in sweep.lines if line.algorithm in labels], labels, styles
    )
    return axes


def _draw_line(axes: Axes, span: LogRange, sweep: Sweep, line: Line, style: LineStyle) -> None:
    if not sweep.across_datasets:
        path = [math.log10(x) for x, _ in line.path], [span.place(y) for _, y in line.path]
        dashes = (0, (4, 2)) if style.dashed else "-"
        axes.plot(*path, color=style.colour, lw=1.5 if style.marker else 0.8, ls=dashes)
    xs = [math.log10(getattr(point, sweep.axis)) for point in line.points]
    ys = [span.place(point.error) for point in line.points]
    lone = sweep.across_datasets or len(line.path) == 1
    if style.marker or lone:
        axes.plot(
            xs, ys, ls="", marker=style.marker or ".", ms=6 if lone else 4, color=style.colour
        )
    whiskers = [
        corner
        for x, point in zip(xs, line.points, strict=True)
        if point.interval and style.marker
        for corner in (*((x, span.place(end)) for end in point.interval), (math.nan, math.nan))
    ]
    if whiskers:
        axes.plot(*zip(*whiskers, strict=True), color=style.colour, lw=0.9)


def _label_lines(
    axes: Axes,
    span: LogRange,
    lines: Sequence[Line],
    labels: Mapping[str | None, str],
    styles: Mapping[str | None, LineStyle],
) -> None:
    """Beside each line's end, moved apart as little as will do, with its marker for greyscale."""
    ordered = sorted(lines, key=lambda line: line.path[-1][1])
    bottom, top = span.limits
    gap = LABEL_GAP * (top - bottom) / axes.bbox.height
    wanted = [span.place(line.path[-1][1]) for line in ordered]
    left, right = axes.get_xlim()
    point = (right - left) / axes.bbox.width
    places = _spread_out(wanted, gap, bottom + gap / 2, top - gap / 2)
    for line, end, place in zip(ordered, wanted, places, strict=True):
        style = styles.get(line.algorithm, BACKGROUND)
        leader = [math.log10(line.path[-1][0]), right + 11 * point], [end, place]
        axes.plot(
            *leader,
            color=style.colour,
            lw=0.5,
            ls=":",
            marker=style.marker,
            ms=4,
            markevery=[1],
            clip_on=False,
        )
        axes.text(
            right + 17 * point,
            place,
            labels[line.algorithm],
            va="center",
            color=style.colour if style.marker else canvas.MUTED,
            weight="semibold" if style.marker else "normal",
        )


def _spread_out(wanted: Sequence[float], gap: float, bottom: float, top: float) -> list[float]:
    places = list(wanted)
    for index in range(len(places)):
        places[index] = max(places[index], places[index - 1] + gap if index else bottom)
    for index in reversed(range(len(places))):
        places[index] = min(
            places[index], places[index + 1] - gap if index + 1 < len(places) else top
        )
    return places
