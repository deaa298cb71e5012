"""Draws the charts of a report, and saves them as SVG or PNG."""

import io
import re
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG

from reporter.render.charts import specs
from reporter.render.charts.budget import draw_budget
from reporter.render.charts.curves import draw_curves
from reporter.render.charts.declared_noise import draw_declared_noise
from reporter.render.charts.flat_svg import flatten_svg
from reporter.render.charts.guide import draw_guide
from reporter.render.charts.noise import draw_margins, draw_noise
from reporter.render.charts.panels import draw_panels
from reporter.render.charts.ranking import draw_ranking
from reporter.render.charts.sizes import draw_sizes
from reporter.render.charts.sweep import draw_sweep
from reporter.render.charts.theme import themed
from reporter.render.fonts import HOUSE_FAMILY, Fonts

_DRAW: dict[type, Callable[[Any, float], Axes]] = {
    specs.BudgetChart: draw_budget,
    specs.CurvesChart: draw_curves,
    specs.DeclaredNoiseChart: draw_declared_noise,
    specs.GuideChart: draw_guide,
    specs.PanelsChart: draw_panels,
    specs.SweepChart: draw_sweep,
    specs.RankingChart: draw_ranking,
    specs.SizesChart: draw_sizes,
    specs.NoiseChart: draw_noise,
    specs.MarginChart: draw_margins,
}
_FONT_FAMILIES = re.compile(rb'(<text style="[^"]*?font(?:-family)?: [^";]*)')
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))


class Drawings:
    """A report's charts as matplotlib figures of the same width, ready to be saved.

    Each method gives a file's content for every chart, by the chart's name.
    """

    def __init__(self, charts: Mapping[str, specs.Chart], fonts: Fonts, width: float) -> None:
        self._fonts = fonts
        with themed(fonts):
            self._axes = {name: _DRAW[type(chart)](chart, width) for name, chart in charts.items()}

    def svgs(self) -> dict[str, bytes]:
        """SVGs with their letters as outlines, since an `<img>` cannot use the page's fonts."""
        with themed(self._fonts):
            return {name: _svg(axes) for name, axes in self._axes.items()}

    def svgs_for_pdf(self) -> dict[str, bytes]:
        """SVGs that WeasyPrint paints quickly, with real text where it can set that."""
        # WeasyPrint does not shape other scripts in SVG.
        is_house_font_only = self._fonts.families == [HOUSE_FAMILY]
        with themed(self._fonts, keep_svg_text=is_house_font_only):
            svgs = {name: _svg(axes) for name, axes in self._axes.items()}
        return {name: flatten_svg(svg) for name, svg in svgs.items()}

    def svgs_with_text(self) -> dict[str, bytes]:
        """SVGs whose text can be searched and edited, in the viewer's font if it lacks ours."""
        with themed(self._fonts, keep_svg_text=True):
            svgs = {name: _svg(axes) for name, axes in self._axes.items()}
        return {name: _FONT_FAMILIES.sub(rb"\1, sans-serif", svg) for name, svg in svgs.items()}

    def pngs(self) -> dict[str, bytes]:
        """PNGs that are fine enough to print."""
        with themed(self._fonts):
            return {name: _png(axes) for name, axes in self._axes.items()}


def _png(axes: Axes) -> bytes:
    png = io.BytesIO()
    backend = FigureCanvasAgg(axes.get_figure(root=True))
    backend.print_figure(png, format="png", dpi=250, metadata={"Software": None})
    return png.getvalue()


def _svg(axes: Axes) -> bytes:
    svg = io.BytesIO()
    backend = FigureCanvasSVG(axes.get_figure(root=True))
    backend.print_svg(svg, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    return svg.getvalue()
