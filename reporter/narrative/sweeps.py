"""What the charts across scale and budget show."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.sweeps import Line, Sweep
from reporter.language.numbers import PROSE, TABLE, scaled
from reporter.narrative.rows import sole
from reporter.record.report import Report

Heading = Literal[
    "single_value",
    "falls",
    "falls_except",
    "falls_only",
    "falls_for_some",
    "zero",
    "rises",
    "unsteady",
    "flat",
]

MOST_NAMED = 3  # algorithms in a heading
MOST_HIGHLIGHTED = 6  # lines of a chart; the others are grey


@dataclass(frozen=True)
class Ends:
    """The focus algorithm's line, from end to end."""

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


def sweep_view(report: Report, sweep: Sweep) -> SweepView:
    """Decides the heading and the notes of one sweep's chart."""
    lines = [line for line in sweep.lines if line.trend]
    falling = tuple(line.algorithm for line in lines if line.trend == "falls")
    others = tuple(line.algorithm for line in lines if line.trend != "falls")
    heading = _heading(lines, len(falling), len(others))
    points = [point for line in sweep.lines for point in line.points]
    return SweepView(
        heading=heading,
        steadily=any(line.trend == "mixed" for line in lines),
        named=others if heading == "falls_except" else falling,
        falling=len(falling),
        lines=len(lines),
        larger_datasets=max((len(line.points) for line in lines), default=1) - 1,
        ends=_ends(lines, sweep.anchor.algorithm),
        free=_free_fields(sweep),
        trials=sole(point.trials for point in points),
        has_baselines=not sweep.across_datasets and _has_baseline(report, points),
        has_greyed=len(sweep.lines) > MOST_HIGHLIGHTED,
        has_zero=not all(point.error for point in points),
    )


def _free_fields(sweep: Sweep) -> tuple[str, ...]:
    fields: list[str] = ["scale", "budget"] if sweep.axis == "signal" else [sweep.axis]
    if sweep.across_datasets:
        fields += ["dataset", "delta"]
    if len(sweep.lines) > 1:
        fields.append("algorithm")
    return tuple(fields)


def _has_baseline(report: Report, points: list[Setting]) -> bool:
    baselines = {findings.algorithm for findings in report.algorithms if findings.baseline}
    return any(point.algorithm in baselines for point in points)


def _heading(lines: list[Line], falling: int, others: int) -> Heading:
    trends = {line.trend for line in lines}
    if not lines:
        return "single_value"
    if not others:
        return "falls"
    if others <= min(MOST_NAMED, falling):
        return "falls_except"
    if falling:
        return "falls_only" if falling <= MOST_NAMED else "falls_for_some"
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
