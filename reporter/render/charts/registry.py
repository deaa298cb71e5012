"""The charts of one report. Templates ask for them; they are drawn later."""

from collections.abc import Sequence
from itertools import cycle

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.series import position
from reporter.analysis.findings.sweeps import Sweep
from reporter.language import numbers
from reporter.narrative.guide import GuideView
from reporter.narrative.release import SeriesView
from reporter.narrative.sweeps import MOST_HIGHLIGHTED
from reporter.narrative.tuning import TuningView
from reporter.record.report import Report
from reporter.render.charts.specs import (
    Chart,
    Curve,
    CurvesChart,
    GuideChart,
    LineStyle,
    NoiseChart,
    Ranked,
    RankingChart,
    SizesChart,
    SweepChart,
)
from reporter.render.templates import Templates

MOST_NAMED_POINTS = 5
# Told apart by colour-blind readers, and dark enough to set text in.
_COLOURS = ("#0072b2", "#00805e", "#c85200", "#a8508c", "#946800", "#5a3fa0", "#1f8a99", "#7a3b2e")
_MARKERS = "os^vP<>ph*"
_BASELINE_STYLES = (LineStyle("#3d444b", "D", dashed=True), LineStyle("#6e767e", "X", dashed=True))
_CAUSE_STYLES = (
    LineStyle(_COLOURS[0], "o"),
    LineStyle(_COLOURS[3], "s", True),
    LineStyle(_COLOURS[1], "^", True),
)


class ChartRegistry:
    """Each public method returns the address of a chart, for an `<img>`."""

    def __init__(self, report: Report, templates: Templates) -> None:
        self._report, self._say = report, templates.say
        self._focus = report.settings[report.focus]
        self._styles = _styles(report.algorithms)
        self.charts: dict[str, Chart] = {}
        self.text = ""  # every user's label in a chart

    def guide(self, guide: GuideView) -> str:
        titles = self._say("charts", "published_count"), self._say("charts", "within")
        coverage = self._report.options.coverage, self._say("guide", "coverage")
        return self._add(GuideChart(guide.bars, self._focus.trusted_from, *coverage, titles))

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
        return self._add(SweepChart(sweep, styles, names, point_names, titles))

    def regret(self, algorithms: Sequence[AlgorithmFindings]) -> str:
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
        return self._add(RankingChart(rows, title, numbers.times))

    def subgroups(self, settings: Sequence[Setting]) -> str:
        rows = [
            Ranked(
                name=self._label("setting", "part", setting),
                value=setting.error,
                note=self._say("charts", "level_note", setting),
                style=self._focus_style,
                interval=setting.interval or (),
            )
            for setting in settings
        ]
        title = self._say("charts", "scaled_error")
        return self._add(RankingChart(rows, title, numbers.number))

    def series(self, series: SeriesView) -> str:
        points, column = series.points, series.column
        values = [(p.abs_error if series.usual is None else p.relative_error or 0) for p in points]
        names = [self._label("charts", "place", point, column) for point in points]
        marked = [at for at, point in enumerate(points) if point in series.unusual]
        usual = series.usual if series.heading != "plain" else None
        chart = CurvesChart(
            places=[position(point.by[column], series.order) or 0 for point in points],
            names=names,
            curves=[Curve("", values, self._focus_style)],
            marks=[(at, names[at] * (points[at] is series.unusual[0])) for at in marked],
            rule=None if usual is None else (usual, self._say("charts", "median")),
            titles=(self._label("charts", "column", column), self._say("charts", "error", series)),
            word=numbers.number if series.usual is None else numbers.percent,
            height=104,
        )
        return self._add(chart)

    def tuning(self, tuning: TuningView) -> str:
        line, column = tuning.line, tuning.best.tuned[0]
        errors: dict[str, list[float | None]] = {
            "total": [one.mean_abs_error for one in line],
            "bias": [one.bias for one in line],
            "noise": [one.noise for one in line],
        }
        curves = [
            Curve(self._say("charts", "cause", name), [abs(v or 0) for v in values], style)
            for (name, values), style in zip(errors.items(), _CAUSE_STYLES, strict=True)
            if None not in values
        ]
        chart = CurvesChart(
            places=range(len(line)),
            names=[self._label("charts", "place", one, column) for one in line],
            curves=curves,
            marks=[
                (at, self._say("charts", "best")) for at, s in enumerate(line) if s is tuning.best
            ],
            rule=None,
            titles=(self._label("charts", "column", column), self._say("charts", "error")),
            word=numbers.number,
            height=170,
        )
        return self._add(chart)

    def sizes(self, classes: Sequence[SizeClass]) -> str:
        shares = [
            (self._say("setting", "size", one.low), one.relative_error or 0) for one in classes
        ]
        uses = [self._say("charts", "band", use) for use in ("dependable", "rough", "unreliable")]
        titles = self._label("charts", "true_count"), self._say("charts", "relative_error")
        tolerance = self._report.options.tolerance
        return self._add(SizesChart(shares, tolerance, self._focus_style, uses, titles))

    def noise(self, rows: Sequence[tuple[str, str, float]], lean: float, true_count: str) -> str:
        self.text += "".join(title + note for title, note, _ in rows)
        return self._add(NoiseChart(rows, lean, true_count))

    @property
    def _focus_style(self) -> LineStyle:
        return self._styles.get(self._focus.algorithm, LineStyle(_COLOURS[0], _MARKERS[0]))

    def _add(self, chart: Chart) -> str:
        known = (name for name, other in self.charts.items() if other == chart)
        name = next(known, f"chart-{len(self.charts) + 1}")
        self.charts[name] = chart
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


def _styles(algorithms: Sequence[AlgorithmFindings]) -> dict[str | None, LineStyle]:
    own = map(LineStyle, cycle(_COLOURS), cycle(_MARKERS))
    baseline = cycle(_BASELINE_STYLES)
    return {one.algorithm: next(baseline if one.baseline else own) for one in algorithms}
