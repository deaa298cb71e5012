"""What the charts across scale and budget show."""

from dataclasses import dataclass
from typing import Literal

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

MOST_NAMED = 3
MOST_HIGHLIGHTED = 6


@dataclass(frozen=True)
class Ends:
    """The focus algorithm's line, from end to end."""

    line: Line
    digits: int
    is_typical: bool  # several settings lie at some points


@dataclass(frozen=True)
class SweepView:
    heading: Heading
    steadily: bool  # some other lines fall too, but not all the way
    named: tuple[str | None, ...]
    falling: int
    lines: int
    larger_datasets: int
    ends: Ends | None
    free: tuple[str, ...]  # the fields that are not held fixed
    trials: int | None  # if all points have the same
    has_baselines: bool
    has_greyed: bool
    has_zero: bool


def sweep_view(report: Report, sweep: Sweep) -> SweepView:
    lines = [line for line in sweep.lines if line.trend]
    falling = tuple(line.algorithm for line in lines if line.trend == "falls")
    others = tuple(line.algorithm for line in lines if line.trend != "falls")
    heading = _heading(lines, len(falling), len(others))
    points = [point for line in sweep.lines for point in line.points]
    baselines = {one.algorithm for one in report.algorithms if one.baseline}
    own = (line for line in lines if line.algorithm == sweep.anchor.algorithm)
    return SweepView(
        heading=heading,
        steadily=any(line.trend == "mixed" for line in lines),
        named=others if heading == "falls_except" else falling,
        falling=len(falling),
        lines=len(lines),
        larger_datasets=max((len(line.points) for line in lines), default=1) - 1,
        ends=next((_ends(line) for line in own if line.trend != "zero"), None),
        free=(
            *(("scale", "budget") if sweep.axis == "signal" else (sweep.axis,)),
            *(("dataset", "delta") if sweep.across_datasets else ()),
            *(("algorithm",) if len(sweep.lines) > 1 else ()),
        ),
        trials=sole(point.trials for point in points),
        has_baselines=not sweep.across_datasets and any(p.algorithm in baselines for p in points),
        has_greyed=len(sweep.lines) > MOST_HIGHLIGHTED,
        has_zero=not all(point.error for point in points),
    )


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


def _ends(line: Line) -> Ends:
    look_alike = scaled(line.path[0][1]) == scaled(line.path[-1][1])
    return Ends(line, TABLE if look_alike else PROSE, len(line.points) > len(line.path))
