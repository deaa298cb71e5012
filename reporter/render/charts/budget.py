"""Draws the share of counts that would be within the tolerance, against the budget."""

import math

from matplotlib.axes import Axes

from reporter.language.numbers import number, percent
from reporter.render.charts import canvas, theme
from reporter.render.charts.specs import BudgetChart

_LINE_COLOUR = "#1f6f9f"


def draw_budget(chart: BudgetChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide. The budget's axis is in logs."""
    axes = canvas.new_axes(width, chart.height, left=44, right=24, bottom=30, top=16)
    places = [math.log(budget) for budget in chart.budgets]
    axes.set(xlim=(places[0], places[-1]), ylim=(0, 1))
    axes.plot(places, chart.shares, color=_LINE_COLOUR, lw=1.5, clip_on=False)

    if chart.needed:
        budget, label = chart.needed
        axes.axvline(math.log(budget), color=theme.MUTED, lw=0.8, ls=theme.DASHES)
        is_near_end = math.log(budget) > places[-3]
        alignment = "right" if is_near_end else "center"
        axes.text(math.log(budget), 1.04, label, ha=alignment, color=theme.MUTED)
    budget, share = chart.today
    today = math.log(budget), share
    axes.plot(*today, marker="o", ms=6, color=theme.INK, clip_on=False)
    # The line rises, so there is room below it on the right, and above it on the left.
    offset, alignment = ((6, -12), "left") if share > 0.2 else ((-6, 6), "right")
    axes.annotate(chart.today_label, today, offset, textcoords="offset points", ha=alignment)

    ticks = zip(places[::2], chart.budgets[::2], strict=True)
    canvas.set_ticks(axes.xaxis, [(place, number(budget)) for place, budget in ticks])
    canvas.set_ticks(axes.yaxis, [(share, percent(share)) for share in (0, 0.5, 1)])
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    return axes
