"""Errors along dates, or along the values that were tried."""

from matplotlib.axes import Axes

from reporter.render.charts import canvas
from reporter.render.charts.specs import CurvesChart

ALERT = "#c85200"
MOST_MARKERS, MOST_TICKS = 40, 12
LINE_HEIGHT = 11


def draw_curves(chart: CurvesChart, width: float) -> Axes:
    places, rule = chart.places, [chart.rule] if chart.rule else []
    values = [value for curve in chart.curves for value in curve.values]
    span = canvas.log_range([*values, *(level for level, _ in rule)], least=1)
    ticks = span.ticks(5, chart.word)
    ends = [(curve.values[-1], curve.name, curve.style.colour) for curve in chart.curves]
    ends = [end for end in ends if end[1]] + [(level, name, canvas.MUTED) for level, name in rule]
    left = 22 + max(canvas.text_width(text) for _, text in ticks)
    right = 10 + max((canvas.text_width(name) for _, name, _ in ends), default=20)
    axes = canvas.frame(width, chart.height, left, right, bottom=30, top=14)
    room = (places[-1] - places[0]) * 0.04 or 1
    axes.set(xlim=(places[0] - room, places[-1] + room), ylim=span.limits)
    every = -(-len(places) // MOST_TICKS)
    names = [canvas.fitted(name, width / 5) for name in chart.names[::every]]
    per_unit = axes.bbox.width / (places[-1] - places[0] + 2 * room)
    named = list(zip(places[::every], names, strict=True))
    canvas.set_ticks(axes, "x", canvas.uncrowded(named, per_unit))
    canvas.set_ticks(axes, "y", ticks)
    canvas.axis_titles(axes, *chart.titles)
    for level, _ in rule:
        axes.axhline(span.place(level), color=canvas.RULE, lw=0.8, ls=(0, (3, 2)))
    for curve in reversed(chart.curves):
        style = curve.style
        axes.plot(
            places,
            [span.place(value) for value in curve.values],
            color=style.colour,
            marker=style.marker if len(places) <= MOST_MARKERS else "",
            ms=3.5,
            lw=1.3,
            ls="--" if style.dashed else "-",
        )
    for at, text in chart.marks:
        point = places[at], span.place(chart.curves[0].values[at])
        axes.plot(*point, marker="o", ms=9, mfc="none", mec=ALERT, mew=1.5, clip_on=False)
        share = (point[0] - places[0]) / (places[-1] - places[0] or 1)
        side = "left" if share < 0.15 else "right" if share > 0.85 else "center"
        is_dip = chart.curves[0].values[at] < max(chart.curves[0].values)
        axes.annotate(
            text, point, (0, -14 if is_dip else 7), textcoords="offset points", ha=side, color=ALERT
        )
    # The names stand beside the ends of their lines, pushed apart where those meet.
    step, free_from = (
        LINE_HEIGHT * (span.limits[1] - span.limits[0]) / axes.bbox.height,
        span.limits[0],
    )
    for value, name, colour in sorted(ends):
        height = max(span.place(value), free_from)
        axes.text(
            1.01, height, name, transform=axes.get_yaxis_transform(), va="center", color=colour
        )
        free_from = height + step
    return axes
