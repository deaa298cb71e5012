"""Draws charts as SVG or PNG, in our own theme."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG

from reporter.render.charts import canvas, specs
from reporter.render.charts.curves import draw_curves
from reporter.render.charts.guide import draw_guide
from reporter.render.charts.noise import draw_noise
from reporter.render.charts.ranking import draw_ranking
from reporter.render.charts.sizes import draw_sizes
from reporter.render.charts.sweep import draw_sweep
from reporter.render.fonts import BOLD, HOUSE_FAMILY, Fonts

_DRAW: dict[type, Callable[[Any, float], Axes]] = {
    specs.CurvesChart: draw_curves,
    specs.GuideChart: draw_guide,
    specs.SweepChart: draw_sweep,
    specs.RankingChart: draw_ranking,
    specs.SizesChart: draw_sizes,
    specs.NoiseChart: draw_noise,
}
_MATPLOTLIB = threading.Lock()  # its settings and its list of fonts are global
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_THEME: dict[Any, Any] = {
    "font.size": canvas.FONT_SIZE,
    "text.color": canvas.INK,
    "text.parse_math": False,
    "svg.hashsalt": "reporter",
    "figure.facecolor": "white",
    "axes.edgecolor": canvas.RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": canvas.MUTED,
    "ytick.color": canvas.MUTED,
    "lines.markeredgewidth": 0.8,
}


class Drawings:
    def __init__(self, charts: Mapping[str, specs.Chart], fonts: Fonts, width: float) -> None:
        self._fonts = fonts
        with _MATPLOTLIB, _theme(fonts, as_text=False):
            self._axes = {name: _DRAW[type(chart)](chart, width) for name, chart in charts.items()}

    def svgs(self, *, for_pdf: bool) -> dict[str, bytes]:
        # An <img> cannot use the page's fonts, and WeasyPrint does not shape other scripts in SVG.
        as_text = for_pdf and self._fonts.families == [HOUSE_FAMILY]
        with _MATPLOTLIB, _theme(self._fonts, as_text=as_text):
            drawn = {name: _svg(axes) for name, axes in self._axes.items()}
        return {name: _plain(svg) for name, svg in drawn.items()} if for_pdf else drawn

    def pngs(self) -> dict[str, bytes]:
        with _MATPLOTLIB, _theme(self._fonts, as_text=False):
            return {name: _png(axes) for name, axes in self._axes.items()}


def _png(axes: Axes) -> bytes:
    png = io.BytesIO()
    agg = FigureCanvasAgg(axes.get_figure(root=True))
    agg.print_figure(png, format="png", dpi=250, metadata={"Software": None})
    return png.getvalue()


def _svg(axes: Axes) -> bytes:
    svg = io.BytesIO()
    FigureCanvasSVG(axes.get_figure(root=True)).print_svg(svg, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    return svg.getvalue()


def _plain(svg: bytes) -> bytes:
    """Without CSS and idle groups, on which WeasyPrint would spend a third of a chart's time."""
    root = ElementTree.fromstring(svg)
    for parent in reversed(list(root.iter())):
        children: list[ElementTree.Element] = []
        for child in parent:
            if child.tag.endswith("}style"):  # its one rule is for everything
                root.set("style", (child.text or "").strip("*{}"))
            elif child.tag.endswith("}g") and child.attrib.keys() <= {"id"}:
                children += child
            else:
                children.append(child)
        parent[:] = children
    for element in root.iter():
        element.attrib |= re.findall(r"([\w-]+): ([^;]+)", element.attrib.pop("style", ""))
    plain: bytes = ElementTree.tostring(root)
    return plain


@contextmanager
def _theme(fonts: Fonts, *, as_text: bool) -> Iterator[None]:
    """Our look, whatever the user's matplotlibrc says, and theirs again afterwards."""
    known = font_manager.fontManager.ttflist
    before = list(known)
    # A family without a bold face lends its regular one, or matplotlib complains on the terminal.
    paths = {(face.family, BOLD): face.path for face in fonts.faces}
    paths |= {(face.family, face.weight): face.path for face in fonts.faces}
    known[:0] = [
        font_manager.FontEntry(str(path), name=family, weight=weight, size="scalable")
        for (family, weight), path in paths.items()
    ]
    # This also drops remembered look-ups, in which the same family may have been another file.
    font_manager.fontManager.addfont(paths[HOUSE_FAMILY, BOLD])
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    own: dict[Any, Any] = {
        "font.family": fonts.families,
        "svg.fonttype": "none" if as_text else "path",
    }
    try:
        with matplotlib.rc_context(defaults | _THEME | own), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the report names them itself
            yield
    finally:
        known[:] = before
