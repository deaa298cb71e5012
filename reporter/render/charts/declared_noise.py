"""Draws the measured errors over the curve of the noise that was declared."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reporter.language.numbers import number, percent
from reporter.render.charts import canvas, theme
from reporter.render.charts.specs import DeclaredNoiseChart

_MEASURED_COLOUR = "#1f6f9f"
_DECLARED_FILL = "#e6eaee"


def draw_declared_noise(chart: DeclaredNoiseChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    curve = chart.curve
    axes = canvas.new_axes(width, chart.height, left=48, right=14, bottom=29, top=6)
    largest = curve.errors[-1]
    axes.set(xlim=(0, largest), ylim=(0, 1))
    axes.fill_between(curve.errors, curve.declared, color=_DECLARED_FILL, lw=0)
    (declared,) = axes.plot(curve.errors, curve.declared, color=theme.INK, lw=0.9, ls=theme.DASHES)
    (measured,) = axes.plot(
        curve.errors, curve.measured, color=_MEASURED_COLOUR, lw=1.2, marker="o", ms=3.5
    )
    measured.set_clip_on(False)  # dots on the axes would be cut in half
    axes.legend([measured, declared], chart.line_names, loc="upper right", frameon=False)

    is_whole = all(error.is_integer() for error in curve.errors)
    places = MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_whole).tick_values(0, largest)
    canvas.set_ticks(axes.xaxis, [(place, number(place)) for place in places if place <= largest])
    canvas.set_ticks(axes.yaxis, [(share, percent(share)) for share in (0, 0.5, 1)])
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    return axes
