"""How often published counts of each size are close: a bar for each step."""

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from reporter import steps
from reporter.language.numbers import exact, percent
from reporter.render.charts import canvas
from reporter.render.charts.specs import GuideChart

COLOURS = {"dependable": "#1f6f9f", "rough": "#e8b04a", "unreliable": "#b9c0c7", "too_few": "#fff"}
HALF_WIDTH = 0.42
STUB = 1.5  # so that a size that is never close does not look untested
FEW_STEPS = 12


def draw_guide(chart: GuideChart, width: float) -> Axes:
    right = canvas.text_width(chart.coverage_label) + 8
    axes = canvas.frame(width, chart.height, 44, right, bottom=29, top=5)
    first, last = chart.bars[0].step, chart.bars[-1].step
    axes.set(xlim=(first - 0.3, last + 1.3), ylim=(0, 100))
    corners = [
        [(left, 0), (left, top), (left + 2 * HALF_WIDTH, top), (left + 2 * HALF_WIDTH, 0)]
        for bar in chart.bars
        for left, top in [(bar.step + 0.5 - HALF_WIDTH, max(100 * bar.within_share, STUB))]
    ]
    fills = [COLOURS[bar.rating] for bar in chart.bars]
    edges = [canvas.RULE if bar.rating == "too_few" else "none" for bar in chart.bars]
    axes.add_collection(PolyCollection(corners, facecolors=fills, edgecolors=edges, linewidths=0.6))
    line = 100 * chart.coverage
    axes.axhline(line, color=canvas.INK, lw=0.7, ls=(0, (3, 2)))
    axes.text(1.008, line, chart.coverage_label, transform=axes.get_yaxis_transform(), va="center")

    every = range(max(first, 1), last + 2)
    is_few = len(every) <= FEW_STEPS
    marked = [step for step in every if is_few or step % len(steps.MULTIPLES) == 1]
    per_step = axes.bbox.width / (last - first + 1.6)
    ticks = [(float(step), exact(steps.EDGES[step - 1])) for step in marked]
    if chart.threshold and (at := steps.step_of(chart.threshold)) in every:
        own = float(at), exact(chart.threshold)
        ticks = [t for t in ticks if len(canvas.uncrowded(sorted([t, own]), per_step)) == 2] + [own]
    canvas.set_ticks(axes, "x", canvas.uncrowded(sorted(ticks), per_step))
    canvas.set_ticks(axes, "y", [(share, percent(share / 100)) for share in (0, 50, 100)])
    canvas.axis_titles(axes, *chart.titles)
    return axes
