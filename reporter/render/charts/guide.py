"""Draws how often published counts of each size are close: a bar for each step."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from reporter import steps
from reporter.language.numbers import exact, percent
from reporter.narrative.guide import Bar
from reporter.render.charts import canvas, theme
from reporter.render.charts.log_range import Tick
from reporter.render.charts.specs import GuideChart
from reporter.render.charts.text_fit import text_width, uncrowded

_FILLS = {"dependable": "#1f6f9f", "rough": "#e8b04a", "unreliable": "#4a2617", "too_few": "#fff"}
_BAR_WIDTH = 0.84  # steps
_SHORTEST_BAR = 1.5  # percent, so that a size that is never close does not look untested
_FEW_STEPS = 12  # up to this many all get a tick; of more, only the powers of ten


def draw_guide(chart: GuideChart, width: float) -> Axes:
    """Draws the chart in a new figure that is `width` points wide."""
    right = text_width(chart.coverage_label) + 8
    axes = canvas.new_axes(width, chart.height, left=44, right=right, bottom=29, top=5)
    first, last = chart.bars[0].step, chart.bars[-1].step
    axes.set(xlim=(first - 0.3, last + 1.3), ylim=(0, 100))
    _draw_bars(axes, chart.bars)

    coverage = 100 * chart.coverage
    across = axes.get_yaxis_transform()
    axes.axhline(coverage, color=theme.INK, lw=0.7, ls=theme.DASHES)
    axes.text(1.008, coverage, chart.coverage_label, transform=across, va="center")

    points_per_step = axes.bbox.width / (last - first + 1.6)
    canvas.set_ticks(axes.xaxis, _count_ticks(chart, points_per_step))
    canvas.set_ticks(axes.yaxis, [(share, percent(share / 100)) for share in (0, 50, 100)])
    canvas.draw_axis_titles(axes, chart.x_title, chart.y_title)
    return axes


def _draw_bars(axes: Axes, bars: Sequence[Bar]) -> None:
    shapes = [_corners(bar) for bar in bars]
    fills = [_FILLS[bar.rating] for bar in bars]
    edges = [theme.RULE if bar.rating == "too_few" else "none" for bar in bars]
    axes.add_collection(PolyCollection(shapes, facecolors=fills, edgecolors=edges, linewidths=0.6))


def _corners(bar: Bar) -> list[tuple[float, float]]:
    left = bar.step + 0.5 - _BAR_WIDTH / 2
    right = left + _BAR_WIDTH
    top = max(100 * bar.within_share, _SHORTEST_BAR)
    return [(left, 0), (left, top), (right, top), (right, 0)]


def _count_ticks(chart: GuideChart, points_per_step: float) -> list[Tick]:
    """Ticks at the edges between bars. The threshold's tick displaces any that it would touch."""
    shown_steps = range(max(chart.bars[0].step, 1), chart.bars[-1].step + 2)
    marked_steps = list(shown_steps)
    if len(shown_steps) > _FEW_STEPS:
        marked_steps = [step for step in shown_steps if step % len(steps.MULTIPLES) == 1]
    ticks = [(float(step), exact(steps.EDGES[step - 1])) for step in marked_steps]
    if chart.threshold and steps.step_of(chart.threshold) in shown_steps:
        threshold_tick = float(steps.step_of(chart.threshold)), exact(chart.threshold)
        ticks = [tick for tick in ticks if _are_apart(tick, threshold_tick, points_per_step)]
        ticks.append(threshold_tick)
    return uncrowded(sorted(ticks), points_per_step)


def _are_apart(tick: Tick, other: Tick, points_per_step: float) -> bool:
    return len(uncrowded(sorted([tick, other]), points_per_step)) == 2
