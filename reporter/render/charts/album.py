"""The charts of one report. Templates ask for them, and they are drawn once the fonts are known."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG

from reporter.analysis.algorithms import Algorithm
from reporter.analysis.setting import Setting, SizeClass
from reporter.analysis.sweeps import Sweep
from reporter.record.report import Report
from reporter.render import numbers
from reporter.render.charts import canvas
from reporter.render.charts.canvas import Style
from reporter.render.charts.noise import draw_noise
from reporter.render.charts.ranking import Ranked, draw_ranking
from reporter.render.charts.sizes import draw_sizes
from reporter.render.charts.sweep import draw_sweep
from reporter.render.fonts import HOUSE_FAMILY, Fonts
from reporter.render.templates import Templates

MOST_HIGHLIGHTED = 6
MOST_NAMED_POINTS = 5
# Told apart by colour-blind readers, and dark enough to set text in.
_COLOURS = ("#0072b2", "#00805e", "#c85200", "#a8508c", "#946800", "#5a3fa0", "#1f8a99", "#7a3b2e")
_MARKERS = "os^vP<>ph*"
_BASELINE_STYLES = (Style("#3d444b", "D", dashed=True), Style("#6e767e", "X", dashed=True))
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


class Album:
    """Each public method but `svgs` returns the address of a chart, for an `<img>`."""

    def __init__(self, report: Report, templates: Templates) -> None:
        self._report, self._say = report, templates.say
        self._focus = report.settings[report.focus]
        self._styles = _styles(report.algorithms)
        self._drawings: dict[str, Callable[[], Axes]] = {}
        self._drawn: dict[str, Axes] = {}
        self.text = ""  # every user's label in a chart

    def sweep(self, sweep: Sweep) -> str:
        styles = {name: self._styles[name] for name in self._highlighted(sweep)}
        alone = len(self._report.algorithms) == 1
        names = {
            line.algorithm: "" if alone else self._name(line.algorithm) for line in sweep.lines
        }
        points = sweep.lines[0].points
        named = sweep.across_datasets and len(sweep.lines) == 1 and len(points) <= MOST_NAMED_POINTS
        point_names = (
            [self._label("setting", "dataset", p.dataset) for p in points] if named else []
        )
        titles = self._say("charts", "axis", sweep), self._say("charts", "scaled_error")
        return self._add(lambda: draw_sweep(sweep, styles, names, point_names, titles))

    def regret(self, algorithms: Sequence[Algorithm]) -> str:
        rows = [
            Ranked(
                name=self._name(one.algorithm),
                value=one.standing.regret,
                note=self._say("charts", "regret_note", one),
                style=self._styles[one.algorithm],
                parts=[
                    part.regret
                    for part in one.standing.by_dataset
                    if len(one.standing.by_dataset) > 1
                ],
            )
            for one in algorithms
            if one.standing
        ]
        title = self._say("charts", "regret")
        return self._add(lambda: draw_ranking(rows, title, numbers.times))

    def subgroups(self, settings: Sequence[Setting]) -> str:
        rows = [
            Ranked(
                name=self._label("setting", "subgroup", setting),
                value=setting.mean_scaled_error,
                note=f"{numbers.scaled(setting.mean_scaled_error, 3)} {setting.level}",
                style=self._focus_style,
                interval=setting.interval or (),
            )
            for setting in settings
        ]
        title = self._say("charts", "scaled_error")
        return self._add(lambda: draw_ranking(rows, title, numbers.number))

    def sizes(self, classes: Sequence[SizeClass]) -> str:
        shares = [
            (self._say("setting", "size", one.low), one.relative_error or 0) for one in classes
        ]
        uses = [
            self._say("levels", "use", use).lower() for use in ("dependable", "rough", "unreliable")
        ]
        titles = self._label("charts", "true_count"), self._say("charts", "relative_error")
        tolerance = self._report.options.tolerance
        return self._add(lambda: draw_sizes(shares, tolerance, self._focus_style, uses, titles))

    def noise(self, rows: Sequence[tuple[str, str, float]], lean: float, true_count: str) -> str:
        self.text += "".join(title + note for title, note, _ in rows)
        return self._add(lambda: draw_noise(rows, lean, true_count))

    def svgs(self, fonts: Fonts, *, for_pdf: bool) -> dict[str, bytes]:
        # An <img> cannot use the page's fonts, and WeasyPrint does not shape other scripts in SVG.
        as_text = for_pdf and fonts.families == [HOUSE_FAMILY]
        svgs = {}
        with _theme(fonts, as_text=as_text):
            for name, draw in self._drawings.items():
                if name not in self._drawn:
                    self._drawn[name] = draw()
                figure, svg = self._drawn[name].get_figure(root=True), io.BytesIO()
                FigureCanvasSVG(figure).print_svg(  # type: ignore[no-untyped-call]
                    svg, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
                )
                svgs[name] = svg.getvalue()
        return svgs

    @property
    def _focus_style(self) -> Style:
        return self._styles.get(self._focus.algorithm, Style(_COLOURS[0], _MARKERS[0]))

    def _add(self, draw: Callable[[], Axes]) -> str:
        name = f"chart-{len(self._drawings) + 1}"
        self._drawings[name] = draw
        return f"asset:{name}"

    def _label(self, group: str, macro: str, *arguments: object) -> str:
        text = self._say(group, macro, *arguments)
        self.text += text
        return text

    def _name(self, algorithm: str | None) -> str:
        return self._label("setting", "algorithm", algorithm)

    def _highlighted(self, sweep: Sweep) -> list[str | None]:
        """The focus, the best and the baselines; then those that plateau; then by regret."""
        drawn = {line.algorithm for line in sweep.lines}
        ranked = [one for one in self._report.algorithms if one.algorithm in drawn]
        flat = sorted((one for one in ranked if one.plateau), key=lambda one: -len(one.plateaus))
        wanted = [
            *(one for one in ranked if one.algorithm == self._focus.algorithm),
            *ranked[:2],
            *(one for one in ranked if one.baseline),
            *flat,
            *ranked,
        ]
        return list(dict.fromkeys(one.algorithm for one in wanted))[:MOST_HIGHLIGHTED]


def _styles(algorithms: Sequence[Algorithm]) -> dict[str | None, Style]:
    own = map(Style, cycle(_COLOURS), cycle(_MARKERS))
    baseline = cycle(_BASELINE_STYLES)
    return {one.algorithm: next(baseline if one.baseline else own) for one in algorithms}


@contextmanager
def _theme(fonts: Fonts, *, as_text: bool) -> Iterator[None]:
    """Our look, whatever the user's matplotlibrc says, and theirs again afterwards."""
    known = font_manager.fontManager.ttflist
    before = list(known)
    known[:0] = [
        font_manager.FontEntry(
            str(face.path), name=face.family, weight=face.weight, size="scalable"
        )
        for face in fonts.faces
    ]
    font_manager.fontManager._findfont_cached.cache_clear()  # type: ignore[attr-defined]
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
