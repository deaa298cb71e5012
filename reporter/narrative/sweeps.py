"""What the charts across scale and budget show."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.sweeps import (
    Line,
    Sweep,
    Trend,
    common_trend,
    evenly_spaced,
    panels_of,
)
from reporter.language.numbers import PROSE, TABLE, scaled
from reporter.narrative.names import NAME_PARTS, varying_fields
from reporter.narrative.rows import sole
from reporter.record.report import Report

Heading = Literal[
    "single_value",
    "falls",
    "falls_except",
    "falls_only",
    "falls_for_some",
    "falls_in_places",
    "zero",
    "rises",
    "unsteady",
    "flat",
]

MOST_NAMED = 3  # algorithms in a heading
MOST_PANELS = 42
MOST_HIGHLIGHTED = 6  # lines of a chart; the others are grey


@dataclass(frozen=True)
class Ends:
    """The first and last errors on the focus algorithm's line, which a chart's text quotes."""

    line: Line
    digits: int  # significant digits for the errors at its two ends
    is_typical: bool  # several settings lie at some points


@dataclass(frozen=True)
class SweepView:
    """What one chart of error against scale, budget or their product shows."""

    heading: Heading
    steadily: bool  # some other lines fall too, but not all the way
    # The algorithms for the heading: the exceptions, or those whose error falls.
    named: tuple[str | None, ...]
    falling: int  # how many lines fall
    lines: int  # how many lines have a trend
    larger_datasets: int  # the points of the longest line, less its first
    ends: Ends | None
    free: tuple[str, ...]  # the fields that are not held fixed
    trials: int | None  # if all points have the same
    has_baselines: bool
    has_greyed: bool  # there are too many lines to colour them all
    has_zero: bool  # some point has no error
    panels: tuple[Sweep, ...]  # one for each dataset, as far as they fit
    more_panels: int  # how many do not fit
    panel_fields: tuple[str, ...]  # those that tell the panels apart

    @property
    def has_panels(self) -> bool:
        """Whether the chart is split into a panel for each dataset."""
        return len(self.panels) > 1


def sweep_view(report: Report, sweep: Sweep) -> SweepView:
    """Decides the heading and the notes of one sweep's chart, which hold for all its panels."""
    panels = panels_of(report.settings, sweep)
    all_lines = [line for panel in panels for line in panel.lines]
    lines = [line for line in all_lines if line.trend]
    trends = {
        algorithm: common_trend(line.trend for line in its_lines)
        for algorithm, its_lines in grouped(lines, lambda line: line.algorithm).items()
    }
    falling = tuple(algorithm for algorithm, trend in trends.items() if trend == "falls")
    others = tuple(algorithm for algorithm in trends if algorithm not in falling)
    heading = _heading({line.trend for line in lines}, len(falling), len(others))
    points = [point for line in all_lines for point in line.points]
    algorithm_count = len({line.algorithm for line in all_lines})
    free = _free_fields(sweep, algorithm_count)
    differing = varying_fields([panel.anchor for panel in panels]) - {*free, "algorithm"}
    panel_fields = tuple(field for field in NAME_PARTS if field in differing)
    kept = [panel.anchor.dataset for panel in panels].index(sweep.anchor.dataset)
    shown = tuple(panels[place] for place in evenly_spaced(len(panels), MOST_PANELS, kept))
    return SweepView(
        heading=heading,
        steadily="mixed" in trends.values(),
        named=others if heading == "falls_except" else falling,
        falling=len(falling),
        lines=len(trends),
        larger_datasets=max((len(line.points) for line in lines), default=1) - 1,
        ends=_ends([line for line in sweep.lines if line.trend], sweep.anchor.algorithm),
        free=free + panel_fields,
        trials=sole(point.trials for point in points),
        has_baselines=not sweep.across_datasets and _has_baseline(report, points),
        has_greyed=algorithm_count > MOST_HIGHLIGHTED,
        has_zero=not all(point.error for point in points),
        panels=shown,
        more_panels=len(panels) - len(shown),
        panel_fields=panel_fields,
    )


def _free_fields(sweep: Sweep, algorithm_count: int) -> tuple[str, ...]:
    fields: list[str] = ["scale", "budget"] if sweep.axis == "signal" else [sweep.axis]
    if sweep.across_datasets:
        fields += ["dataset", "delta"]
    if algorithm_count > 1:
        fields.append("algorithm")
    return tuple(fields)


def _has_baseline(report: Report, points: list[Setting]) -> bool:
    baselines = {findings.algorithm for findings in report.algorithms if findings.baseline}
    return any(point.algorithm in baselines for point in points)


def _heading(trends: set[Trend | None], falling: int, others: int) -> Heading:
    """`trends` are those of all lines. `falling` counts algorithms that fall in every panel."""
    if not trends:
        return "single_value"
    if not others:
        return "falls"
    if others <= min(MOST_NAMED, falling):
        return "falls_except"
    if falling:
        return "falls_only" if falling <= MOST_NAMED else "falls_for_some"
    if "falls" in trends:
        return "falls_in_places"
    if trends == {"zero"}:
        return "zero"
    if trends == {"rises"}:
        return "rises"
    return "unsteady" if trends - {"flat", "zero"} else "flat"


def _ends(lines: list[Line], algorithm: str | None) -> Ends | None:
    for line in lines:
        if line.algorithm == algorithm and line.trend != "zero":
            _, first_error = line.path[0]
            _, last_error = line.path[-1]
            digits = TABLE if scaled(first_error) == scaled(last_error) else PROSE
            return Ends(line, digits, is_typical=len(line.points) > len(line.path))
    return None
