"""The charts of one report. Templates ask for them; they are drawn later."""

from collections.abc import Sequence

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.ranking import Names
from reporter.analysis.findings.sweeps import Sweep
from reporter.language import numbers
from reporter.narrative.benchmark import BenchmarkView
from reporter.narrative.brief_tables import Example
from reporter.narrative.guide import GuideView
from reporter.narrative.noise import NoiseCurve
from reporter.narrative.plan import CurveView
from reporter.narrative.release import SeriesView
from reporter.narrative.sweeps import MOST_HIGHLIGHTED, sweep_view
from reporter.narrative.tuning import TuningView
from reporter.record.report import Report
from reporter.render.charts import specs
from reporter.render.charts.line_styles import (
    CAUSE_STYLES,
    DEFAULT_STYLE,
    LineStyle,
    algorithm_styles,
)
from reporter.render.templates import Templates

_MOST_NAMED_POINTS = 5


class ChartRegistry:
    """The variable `charts` of templates, which collects the charts that a page asks for.

    Each public method but `height` describes a chart, and returns its address for an `<img>`.
    """

    def __init__(self, report: Report, templates: Templates) -> None:
        self._report = report
        self._say = templates.say
        self._focus = report.settings[report.focus]
        self._styles = algorithm_styles(report.algorithms)
        self.charts: dict[str, specs.Chart] = {}  # by the name in their address
        self.text = ""  # all the users' labels in the charts, which the fonts must cover

    def guide(self, guide: GuideView) -> str:
        """A chart of how often published counts of each size are within the tolerance."""
        chart = specs.GuideChart(
            bars=guide.bars,
            threshold=self._focus.trusted_from,
            coverage=self._report.options.coverage,
            coverage_label=self._say("guide", "coverage"),
            x_title=self._say("charts", "published_count"),
            y_title=self._say("charts", "within"),
        )
        return self._add(chart)

    def budget(self, curve: CurveView) -> str:
        """A chart of the share of counts within the tolerance against the budget."""
        chart = specs.BudgetChart(
            budgets=curve.budgets,
            shares=curve.shares,
            today=(curve.setting.budget or 0, curve.today),
            today_label=self._say("plan", "today"),
            needed=(curve.needed, self._say("plan", "needed")) if curve.needed else None,
            x_title=self._say("plan", "curve_axis", curve.setting),
            y_title=self._say("charts", "within"),
        )
        return self._add(chart)

    def sweep(self, sweep: Sweep) -> str:
        """A chart of each algorithm's scaled error across scale, budget or their product."""
        return self._add(self._sweep_chart(sweep, named=(), is_overview=False))

    def overview(self, page: BenchmarkView) -> str:
        """The chart of a benchmark's first page, in which the algorithms it names stand out."""
        return self._add(self._sweep_chart(page.sweep, page.named, is_overview=True))

    def regret(self, algorithms: Sequence[AlgorithmFindings]) -> str:
        """A chart of each algorithm's regret, overall and on each dataset."""
        rows = []
        for findings in algorithms:
            if findings.standing is None:
                continue
            regrets = [dataset.regret for dataset in findings.standing.by_dataset]
            row = specs.RankingRow(
                name=self._label("setting", "algorithm", findings.algorithm),
                value=findings.standing.regret,
                note=self._say("charts", "regret_note", findings),
                style=self._styles[findings.algorithm],
                dataset_values=regrets if len(regrets) > 1 else [],
            )
            rows.append(row)
        title = self._say("charts", "regret")
        return self._add(specs.RankingChart(rows, title, numbers.times, "regret-by-algorithm"))

    def subgroups(self, settings: Sequence[Setting]) -> str:
        """A chart of the scaled error of each part of a release, with its interval."""
        rows = [
            specs.RankingRow(
                name=self._label("setting", "part", setting),
                value=setting.error,
                note=self._say("charts", "level_note", setting),
                style=self._focus_style,
                interval=setting.interval or (),
            )
            for setting in settings
        ]
        title = self._say("charts", "scaled_error")
        return self._add(specs.RankingChart(rows, title, numbers.number, "scaled-error-by-part"))

    def series(self, series: SeriesView) -> str:
        """A chart of the error of a release's parts in their order, with unusual parts ringed."""
        points, column = series.points, series.column
        names = [self._label("charts", "place", point, column) for point in points]
        is_relative = series.usual is not None
        if is_relative:
            errors = [point.relative_error or 0 for point in points]
        else:
            errors = [point.abs_error for point in points]
        rule = None
        if series.usual is not None and series.heading != "plain":
            rule = series.usual, self._say("charts", "median")
        chart = specs.CurvesChart(
            places=series.places,
            place_names=names,
            curves=[specs.Curve("", errors, self._focus_style)],
            marks=_unusual_marks(series, names),
            rule=rule,
            x_title=self._label("charts", "column", column),
            y_title=self._say("charts", "error", series),
            format_tick=numbers.percent if is_relative else numbers.number,
            height=104,
            subject="error-along-series",
        )
        return self._add(chart)

    def tuning(self, tuning: TuningView) -> str:
        """A chart of the error and its causes at each value of a parameter that was tried."""
        tried, column = tuning.line, tuning.best.tuned[0]
        best_indexes = [index for index, setting in enumerate(tried) if setting is tuning.best]
        chart = specs.CurvesChart(
            places=range(len(tried)),
            place_names=[self._label("charts", "place", setting, column) for setting in tried],
            curves=self._cause_curves(tried),
            marks=[(index, self._say("charts", "best")) for index in best_indexes],
            rule=None,
            x_title=self._label("charts", "column", column),
            y_title=self._say("charts", "error"),
            format_tick=numbers.number,
            height=170,
            subject="error-by-tuned-value",
        )
        return self._add(chart)

    def sizes(self, classes: Sequence[SizeClass]) -> str:
        """A chart of relative error by the size of the true count."""
        named_errors = [
            (self._say("setting", "size", size_class.low), size_class.relative_error or 0)
            for size_class in classes
        ]
        uses = ("dependable", "rough", "unreliable")
        chart = specs.SizesChart(
            classes=named_errors,
            tolerance=self._report.options.tolerance,
            style=self._focus_style,
            band_names=[self._say("charts", "band", use) for use in uses],
            x_title=self._label("charts", "true_count"),
            y_title=self._say("charts", "relative_error"),
        )
        return self._add(chart)

    def declared_noise(self, curve: NoiseCurve) -> str:
        """A chart of the measured errors over the curve of the noise that was declared."""
        chart = specs.DeclaredNoiseChart(
            curve=curve,
            line_names=[self._say("noise", "measured_line"), self._say("noise", "declared_line")],
            x_title=self._say("noise", "error_axis"),
            y_title=self._say("noise", "share_axis"),
        )
        return self._add(chart)

    def noise(self, rows: Sequence[tuple[str, str, float]], lean: float, true_count: str) -> str:
        """A picture of counts blurred by their errors. `NoiseChart` explains the arguments."""
        for title, note, _ in rows:
            self.text += title + note
        return self._add(specs.NoiseChart(rows, lean, true_count))

    def margins(self, examples: Sequence[Example]) -> str:
        """A picture of counts as bars on one scale, each with the range that its truth lies in."""
        counts = [(example.count, example.low, example.high) for example in examples]
        texts = [
            (numbers.exact(example.count), self._label("brief", "likely_range", example))
            for example in examples
        ]
        return self._add(specs.MarginChart(counts, texts))

    def height(self, address: str) -> int:
        """The height on paper of the chart at an address, in points."""
        return self.charts[address.removeprefix("asset:")].height

    @property
    def _focus_style(self) -> LineStyle:
        return self._styles.get(self._focus.algorithm, DEFAULT_STYLE)

    def _add(self, chart: specs.Chart) -> str:
        """The address of a chart. A page may be filled twice, so equal charts share an address."""
        for name, known_chart in self.charts.items():
            if known_chart == chart:
                return f"asset:{name}"
        name = f"chart-{len(self.charts) + 1}"
        self.charts[name] = chart
        return f"asset:{name}"

    def _label(self, group: str, macro: str, *arguments: object) -> str:
        """A phrase that may hold a user's text, and so is noted for the choice of fonts."""
        text = self._say(group, macro, *arguments)
        self.text += text
        return text

    def _sweep_chart(
        self, sweep: Sweep, named: Names, *, is_overview: bool
    ) -> specs.SweepChart | specs.PanelsChart:
        """A single chart, or a panel for each dataset where there are several."""
        view = sweep_view(self._report, sweep)
        drawn = [line.algorithm for panel in view.panels for line in panel.lines]
        styles = {name: self._styles[name] for name in self._highlighted(drawn, named)}
        line_names = self._line_names(drawn)
        x_title = self._say("charts", "axis", sweep)
        y_title = self._say("charts", "scaled_error")
        if not view.has_panels:
            point_names = self._point_names(sweep)
            return specs.SweepChart(sweep, styles, line_names, point_names, x_title, y_title)
        fields = view.panel_fields
        return specs.PanelsChart(
            panels=view.panels,
            titles=[self._label("charts", "panel", panel, fields) for panel in view.panels],
            styles=styles,
            line_names=line_names,
            others_name=self._say("charts", "others") if view.has_greyed else "",
            x_title=x_title,
            y_title=y_title,
            is_overview=is_overview,
        )

    def _line_names(self, algorithms: Sequence[str | None]) -> dict[str | None, str]:
        if len(self._report.algorithms) == 1:
            return dict.fromkeys(algorithms, "")
        distinct = dict.fromkeys(algorithms)
        return {name: self._label("setting", "algorithm", name) for name in distinct}

    def _point_names(self, sweep: Sweep) -> list[str]:
        """The dataset of each point, if the sweep is a single line across a few datasets."""
        points = sweep.lines[0].points
        if not sweep.across_datasets or len(sweep.lines) > 1 or len(points) > _MOST_NAMED_POINTS:
            return []
        return [self._label("setting", "dataset", point.dataset) for point in points]

    def _highlighted(self, drawn: Sequence[str | None], named: Names) -> list[str | None]:
        """The algorithms to draw in colour.

        Those that the text names, the focus, the best two and the baselines come first; then
        those that plateau; then the others by regret.
        """
        ranked = [findings for findings in self._report.algorithms if findings.algorithm in drawn]
        focus = [findings for findings in ranked if findings.algorithm == self._focus.algorithm]
        baselines = [findings for findings in ranked if findings.baseline]
        plateauing = [findings for findings in ranked if findings.plateau]
        plateauing.sort(key=lambda findings: -len(findings.plateaus))
        in_text = [findings for findings in ranked if findings.algorithm in named]
        by_priority = [*in_text, *focus, *ranked[:2], *baselines, *plateauing, *ranked]
        algorithms = dict.fromkeys(findings.algorithm for findings in by_priority)
        return list(algorithms)[:MOST_HIGHLIGHTED]

    def _cause_curves(self, tried: Sequence[Setting]) -> list[specs.Curve]:
        """The total error, the bias and the noise, each only if every setting has it."""
        errors_by_cause: dict[str, list[float | None]] = {
            "total": [setting.mean_abs_error for setting in tried],
            "bias": [setting.bias for setting in tried],
            "noise": [setting.noise for setting in tried],
        }
        curves = []
        for cause, errors in errors_by_cause.items():
            sizes = [abs(error) for error in errors if error is not None]
            if len(sizes) == len(tried):
                name = self._say("charts", "cause", cause)
                curves.append(specs.Curve(name, sizes, CAUSE_STYLES[cause]))
        return curves


def _unusual_marks(series: SeriesView, names: Sequence[str]) -> list[tuple[int, str]]:
    """A mark for each unusual point of a series. Only the most unusual is named."""
    marks = []
    for index, point in enumerate(series.points):
        if point in series.unusual:
            is_named = point is series.unusual[0]
            marks.append((index, names[index] if is_named else ""))
    return marks
