"""A ranking as a row of dots per item: the regret of algorithms, the error of subgroups."""

import math

from matplotlib.axes import Axes

from reporter.render.charts import canvas
from reporter.render.charts.specs import RankingChart


def draw_ranking(chart: RankingChart, width: float) -> Axes:
    rows = chart.rows
    names = canvas.fitted_apart([row.name for row in rows], width / 4)
    left = 10 + max(map(canvas.text_width, names))
    right = 14 + max(canvas.text_width(row.note) for row in rows)
    axes = canvas.frame(width, chart.height, left, max(right, 24))
    values = [value for row in rows for value in (row.value, *row.parts)]
    span = canvas.log_range(values, [end for row in rows for end in row.interval], least=0.8)
    axes.set(xlim=span.limits, ylim=(len(rows) - 0.4, -0.6))
    per_decade = axes.bbox.width / (span.limits[1] - span.limits[0])
    canvas.set_ticks(axes, "x", canvas.uncrowded(span.ticks(8, chart.word), per_decade))
    canvas.set_ticks(axes, "y", list(enumerate(names)))
    canvas.axis_titles(axes, chart.title)
    axes.grid(axis="x", color="#e3e7ea", lw=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(axis="y", length=0, labelcolor=canvas.INK)
    for place, row in enumerate(rows):
        colour = row.style.colour
        reach = [span.place(value) for value in (*row.parts, *row.interval)] or [math.nan]
        axes.plot([min(reach), max(reach)], [place] * 2, color=colour, lw=0.8)
        parts = [span.place(value) for value in row.parts]
        axes.plot(parts, [place] * len(parts), ls="", marker="|", ms=5, color=colour)
        axes.plot([span.place(row.value)], [place], marker=row.style.marker, ms=6.5, color=colour)
        axes.text(1.02, place, row.note, transform=axes.get_yaxis_transform(), va="center")
    return axes
