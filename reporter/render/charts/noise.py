"""The plain brief's picture: what the error does to a large and to a small count."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from reporter.render.charts import canvas
from reporter.render.charts.specs import NoiseChart

COUNT, BLUR = "#0072b2", "#f0a860"


def draw_noise(chart: NoiseChart, width: float) -> Axes:
    rows, lean = chart.rows, chart.lean
    axes = canvas.frame(width, chart.height, 1, 1, bottom=14, top=0)
    axes.set(xlim=(0, 2.02), ylim=(len(rows), 0))
    axes.set_axis_off()
    for place, (title, note, relative_error) in enumerate(rows):
        reach = min(relative_error, 1)
        start, end = 1 - reach * (lean <= 0), 1 + reach * (lean >= 0)
        axes.text(0, place + 0.24, canvas.fitted(title, width * 0.4), size=11, weight="semibold")
        axes.text(1.02, place + 0.24, canvas.fitted(note, width * 0.4), size=11)
        axes.add_artist(Rectangle((start, place + 0.34), end - start, 0.52, color=BLUR, lw=0))
        axes.add_artist(Rectangle((0, place + 0.5), 1, 0.2, color=COUNT, lw=0))
        axes.plot([1, 1], [place + 0.3, place + 0.9], color=canvas.INK, lw=0.8)
    axes.text(
        1, len(rows) - 0.04, chart.true_count, size=10, ha="center", va="top", color=canvas.MUTED
    )
    return axes
