"""Error as a share of the count, by the size of the count."""

from matplotlib.axes import Axes

from reporter.language.numbers import percent
from reporter.levels import ROUGH_TOLERANCES
from reporter.render.charts import canvas
from reporter.render.charts.specs import SizesChart


def draw_sizes(chart: SizesChart, width: float) -> Axes:
    classes, tolerance, style = chart.classes, chart.tolerance, chart.style
    edges = tolerance, tolerance * ROUGH_TOLERANCES
    shares = [share for _, share in classes]
    span = canvas.log_range([*shares, edges[0] / 2, edges[1] * 2, max(shares) * 2])
    ticks = span.ticks(6, percent)
    axes = canvas.frame(
        width, chart.height, 22 + max(canvas.text_width(text) for _, text in ticks), 8
    )
    count = len(classes)
    band_names = 50 / (axes.bbox.width - 50) * count
    axes.set(xlim=(-0.5 - band_names, count - 0.5), ylim=span.limits)
    names = [(place, name) for place, (name, _) in enumerate(classes)]
    canvas.set_ticks(axes, "x", canvas.uncrowded(names, axes.bbox.width / (count + band_names)))
    canvas.set_ticks(axes, "y", ticks)
    canvas.axis_titles(axes, *chart.titles)
    canvas.bands(axes, span, edges, chart.uses, canvas.BAND_COLOURS[::2])
    heights = [span.place(share) for share in shares]
    axes.plot(range(count), heights, color=style.colour, marker=style.marker, ms=5, lw=1.2)
    for place, share in enumerate(shares):
        text = percent(share, tolerance=tolerance)
        axes.annotate(
            text,
            (place, heights[place]),
            (9, 6),
            textcoords="offset points",
            ha="center",
            weight="semibold",
        )
    return axes
