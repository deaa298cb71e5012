"""Slices through the settings around the focus, and which way error moves along each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from reporter.analysis.figures.identity import SWEPT_FIELDS, BudgetKind
from reporter.analysis.figures.setting import Setting, grouped, scaled_indices
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.focus import typical_setting
from reporter.analysis.statistics.t_tests import geometric_mean

Axis = Literal["scale", "budget", "signal"]
Trend = Literal["falls", "flat", "rises", "mixed", "zero"]

MAP_ROWS, MAP_COLUMNS = 5, 5


@dataclass(frozen=True)
class Line:
    algorithm: str | None
    points: tuple[Setting, ...]
    path: tuple[tuple[float, float], ...]  # the geometric mean of the errors at each x
    trend: Trend | None  # None for a single x


@dataclass(frozen=True)
class Sweep:
    axis: Axis
    anchor: Setting  # the setting whose other fields are held fixed
    lines: tuple[Line, ...]
    across_datasets: bool = False  # the points differ in more than the axis, so are not joined


@dataclass(frozen=True)
class LevelMap:
    scales: tuple[int, ...]
    budgets: tuple[float | None, ...]
    cells: dict[tuple[int, float | None], Setting]
    cut: bool
    along_scale: Trend | None
    along_budget: Trend | None


@dataclass(frozen=True)
class LineTrend:
    algorithm: str | None
    trend: Trend | None


@dataclass(frozen=True)
class SweepTrend:
    axis: Axis
    budget_kind: BudgetKind | None
    lines: tuple[LineTrend, ...]


@dataclass(frozen=True)
class Trends:
    """Which way error moves: in each chart, and over the map of the focus's family."""

    sweeps: tuple[SweepTrend, ...]
    along_scale: Trend | None
    along_budget: Trend | None


def find_trends(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], focus: int
) -> Trends:
    sweeps = tuple(
        SweepTrend(
            sweep.axis,
            sweep.anchor.budget_kind,
            tuple(LineTrend(line.algorithm, line.trend) for line in sweep.lines),
        )
        for sweep in find_sweeps(settings, algorithms, focus)
    )
    grid = level_map(settings, settings[focus])
    return Trends(sweeps, grid.along_scale if grid else None, grid.along_budget if grid else None)


def trend_of(errors: Sequence[float]) -> Trend | None:
    """Differences under 1.25× count as no change."""
    if len(errors) < 2:
        return None
    if max(errors) <= min(errors) * ALIKE:
        return "flat" if max(errors) else "zero"
    if _keeps_falling(errors):
        return "falls"
    if _keeps_falling(errors[::-1]):
        return "rises"
    return "mixed"


def _keeps_falling(errors: Sequence[float]) -> bool:
    """Clearly lower at the end, about lowest there, and never far above an earlier point."""
    steady = all(
        error <= low * ALIKE for error, low in zip(errors, accumulate(errors, min), strict=True)
    )
    return steady and errors[-1] * ALIKE < errors[0] and errors[-1] <= min(errors) * 1.1


def common_trend(trends: Iterable[Trend | None]) -> Trend | None:
    found = {trend for trend in trends if trend}
    return "mixed" if len(found) > 1 else next(iter(found), None)


def find_sweeps(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], focus: int
) -> list[Sweep]:
    """Across scale, budget and signal; ε and ρ each get their own."""
    private = scaled_indices(settings)
    sweeps: list[Sweep | None] = []
    for indices in grouped(private, lambda index: settings[index].budget_kind).values():
        near = [i for i in indices if settings[i].dataset == settings[focus].dataset] or indices
        anchor = settings[
            focus if focus in indices else typical_setting(settings, algorithms, near)
        ]
        same_kind = [settings[index] for index in indices]
        plane = sharing(same_kind, anchor, "algorithm", *SWEPT_FIELDS)
        same_budget = [setting for setting in same_kind if setting.budget == anchor.budget]
        sweeps += [
            _sweep("scale", anchor, [s for s in plane if s.budget == anchor.budget])
            or _across_datasets(anchor, same_budget),
            _sweep("budget", anchor, [s for s in plane if s.scale == anchor.scale]),
        ]
        if len({s.scale for s in plane}) > 1 and len({s.budget for s in plane}) > 1:
            sweeps.append(Sweep("signal", anchor, _lines("signal", plane)))
    return sorted(filter(None, sweeps), key=lambda sweep: sweep.anchor is not settings[focus])


def sharing(settings: Iterable[Setting], anchor: Setting, *free: str) -> list[Setting]:
    """The settings that differ from `anchor` only in the `free` fields."""
    key = anchor.key_without(*free)
    return [setting for setting in settings if setting.key_without(*free) == key]


def level_map(settings: Sequence[Setting], focus: Setting) -> LevelMap | None:
    family = sharing(settings, focus, *SWEPT_FIELDS)
    if len(family) < 2 or focus.no_privacy:
        return None
    cells = {(setting.scale, setting.budget): setting for setting in family}
    all_scales = sorted({setting.scale for setting in family})
    all_budgets = sorted({setting.budget for setting in family}, key=lambda budget: budget or 0)
    rows = evenly_spaced(len(all_scales), MAP_ROWS, all_scales.index(focus.scale))
    scales = [all_scales[i] for i in rows]
    columns = evenly_spaced(len(all_budgets), MAP_COLUMNS, all_budgets.index(focus.budget))
    budgets = [all_budgets[i] for i in columns]

    def trend(keys: Iterable[tuple[int, float | None]]) -> Trend | None:
        return trend_of([cells[key].error for key in keys if key in cells])

    return LevelMap(
        scales=tuple(scales),
        budgets=tuple(budgets),
        cells=cells,
        cut=len(scales) < len(all_scales) or len(budgets) < len(all_budgets),
        along_scale=common_trend(trend((s, b) for s in scales) for b in budgets),
        along_budget=common_trend(trend((s, b) for b in budgets) for s in scales),
    )


def evenly_spaced(count: int, most: int, kept: int = 0) -> list[int]:
    """At most `most` places out of `count`: the two ends, `kept`, and even steps between."""
    if count <= most:
        return list(range(count))
    places = [round(step * (count - 1) / (most - 1)) for step in range(most)]
    if kept not in places:
        places.remove(min(places[1:-1], key=lambda place: abs(place - kept)))
        places.append(kept)
    return sorted(places)


def _sweep(axis: Axis, anchor: Setting, points: Sequence[Setting]) -> Sweep | None:
    lines = _lines(axis, points) if getattr(anchor, axis) else ()
    return Sweep(axis, anchor, lines) if any(line.trend for line in lines) else None


def _across_datasets(anchor: Setting, points: Sequence[Setting]) -> Sweep | None:
    sweep = _sweep(
        "scale", anchor, sharing(points, anchor, "algorithm", "dataset", "scale", "delta")
    )
    return sweep and Sweep("scale", anchor, sweep.lines, across_datasets=True)


def _lines(axis: Axis, points: Sequence[Setting]) -> tuple[Line, ...]:
    lines = []
    ordered = sorted(points, key=lambda setting: getattr(setting, axis))
    for algorithm, own in grouped(ordered, lambda setting: setting.algorithm).items():
        path = []
        for x, group in grouped(own, lambda setting: float(getattr(setting, axis))).items():
            errors = [setting.error for setting in group if setting.error]
            path.append((x, geometric_mean(errors) if errors else 0.0))
        lines.append(Line(algorithm, tuple(own), tuple(path), trend_of([y for _, y in path])))
    return tuple(lines)
