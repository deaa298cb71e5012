"""Slices through the settings around the focus, and which way error moves along each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from typing import Literal

from reporter.analysis.figures.identity import KEY_FIELDS, SWEPT_FIELDS, BudgetKind
from reporter.analysis.figures.setting import Setting, grouped, scaled_indices
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.focus import typical_setting
from reporter.analysis.findings.plateau import levers_varied, typical_error

Axis = Literal["scale", "budget", "signal"]
Trend = Literal["falls", "flat", "rises", "mixed", "zero"]

MAP_ROWS, MAP_COLUMNS = 5, 5
_FIELDS_ALONG = {"scale": ("scale",), "budget": ("epsilon", "rho"), "signal": SWEPT_FIELDS}
_NEAR_LOWEST = 1.1  # a falling line ends within this factor of its lowest point


@dataclass(frozen=True)
class Line:
    """One algorithm's errors along the axis of a sweep."""

    algorithm: str | None
    points: tuple[Setting, ...]
    path: tuple[tuple[float, float], ...]  # the geometric mean of the errors at each x
    trend: Trend | None  # None for a single x


@dataclass(frozen=True)
class Sweep:
    """Error against scale, budget or signal, with a line for each algorithm."""

    axis: Axis
    anchor: Setting  # the setting whose other fields are held fixed
    lines: tuple[Line, ...]
    across_datasets: bool = False  # the points differ in more than the axis, so are not joined


@dataclass(frozen=True)
class LevelMap:
    """A table of the focus's error as a grid: a row for each scale, a column for each budget."""

    scales: tuple[int, ...]
    budgets: tuple[float | None, ...]
    cells: dict[tuple[int, float | None], Setting]  # by scale and budget
    cut: bool  # some scales or budgets are left out for lack of room
    along_scale: Trend | None
    along_budget: Trend | None


@dataclass(frozen=True)
class LineTrend:
    """Which way one algorithm's error moves along a sweep."""

    algorithm: str | None
    trend: Trend | None


@dataclass(frozen=True)
class SweepTrend:
    """Whether each algorithm's error falls or rises along one sweep, as report.json stores it."""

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
    """The trends of the sweeps and of the level map around the focus."""
    sweeps = []
    for sweep in find_sweeps(settings, algorithms, focus):
        lines = tuple(LineTrend(line.algorithm, line.trend) for line in sweep.lines)
        sweeps.append(SweepTrend(sweep.axis, sweep.anchor.budget_kind, lines))
    levels = level_map(settings, settings[focus])
    if levels is None:
        return Trends(tuple(sweeps), along_scale=None, along_budget=None)
    return Trends(tuple(sweeps), levels.along_scale, levels.along_budget)


def trend_of(errors: Sequence[float]) -> Trend | None:
    """Which way a row of errors moves. Differences within `ALIKE` count as no change."""
    if len(errors) < 2:
        return None
    if max(errors) == 0:
        return "zero"
    if max(errors) <= min(errors) * ALIKE:
        return "flat"
    if _keeps_falling(errors):
        return "falls"
    if _keeps_falling(errors[::-1]):
        return "rises"
    return "mixed"


def _keeps_falling(errors: Sequence[float]) -> bool:
    """Clearly lower at the end, about lowest there, and never far above an earlier point."""
    lowest_so_far = accumulate(errors, min)
    is_steady = all(error <= low * ALIKE for error, low in zip(errors, lowest_so_far, strict=True))
    return is_steady and errors[-1] * ALIKE < errors[0] and errors[-1] <= min(errors) * _NEAR_LOWEST


def common_trend(trends: Iterable[Trend | None]) -> Trend | None:
    """The trend that all known trends agree on, or "mixed". None if none is known."""
    found = {trend for trend in trends if trend}
    if len(found) > 1:
        return "mixed"
    return next(iter(found), None)


def find_sweeps(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], focus: int
) -> list[Sweep]:
    """The sweeps of scale, budget and signal for each kind of budget, the focus's first."""
    sweeps = []
    by_kind = grouped(scaled_indices(settings), lambda index: settings[index].budget_kind)
    for indices in by_kind.values():
        anchor = focus
        if focus not in indices:
            dataset = settings[focus].dataset
            same_dataset = [index for index in indices if settings[index].dataset == dataset]
            anchor = typical_setting(settings, algorithms, same_dataset or indices)
        sweeps += _sweeps_through(settings[anchor], [settings[index] for index in indices])
    return sorted(sweeps, key=lambda sweep: sweep.anchor is not settings[focus])


def _sweeps_through(anchor: Setting, settings: Sequence[Setting]) -> list[Sweep]:
    plane = sharing(settings, anchor, "algorithm", *SWEPT_FIELDS)
    same_budget = [setting for setting in plane if setting.budget == anchor.budget]
    same_scale = [setting for setting in plane if setting.scale == anchor.scale]
    along_scale = _sweep("scale", anchor, same_budget) or _across_datasets(anchor, settings)
    along_budget = _sweep("budget", anchor, same_scale)
    sweeps = [sweep for sweep in (along_scale, along_budget) if sweep]
    if levers_varied(plane) == ("scale", "budget"):
        sweeps.append(Sweep("signal", anchor, _lines("signal", plane)))
    return sweeps


def sweep_through(settings: Sequence[Setting], anchor: Setting, axis: Axis) -> Sweep:
    """The sweep along `axis` that holds the anchor's other fields fixed. It may be one point."""
    points = sharing(settings, anchor, "algorithm", *_FIELDS_ALONG[axis])
    return Sweep(axis, anchor, _lines(axis, points))


def panels_of(settings: Sequence[Setting], sweep: Sweep) -> tuple[Sweep, ...]:
    """A sweep like this one for each dataset that has its kind of budget, itself among them.

    A dataset that lacks the values which the sweep holds fixed takes the nearest that it has.
    """
    if sweep.across_datasets:
        return (sweep,)
    anchor = sweep.anchor
    counts = [settings[index] for index in scaled_indices(settings)]
    same_kind = [setting for setting in counts if setting.budget_kind == anchor.budget_kind]
    panels = []
    for dataset, members in grouped(same_kind, lambda setting: setting.dataset).items():
        if dataset == anchor.dataset:
            panels.append(sweep)
        else:
            nearest = min(members, key=lambda setting: _distance(setting, anchor, sweep.axis))
            panels.append(sweep_through(members, nearest, sweep.axis))
    return tuple(panels)


def _distance(setting: Setting, anchor: Setting, axis: Axis) -> tuple[int, float]:
    """How many fixed fields differ from the anchor's, and then how far the signal does."""
    fixed = set(KEY_FIELDS) - {"algorithm", *_FIELDS_ALONG[axis]} | {"by"}
    differences = sum(getattr(setting, field) != getattr(anchor, field) for field in fixed)
    return differences, abs(math.log(setting.signal / anchor.signal))


def sharing(settings: Iterable[Setting], anchor: Setting, *free: str) -> list[Setting]:
    """The settings that differ from `anchor` only in the `free` fields."""
    key = anchor.key_without(*free)
    return [setting for setting in settings if setting.key_without(*free) == key]


def level_map(settings: Sequence[Setting], focus: Setting) -> LevelMap | None:
    """The map of the focus's family. None if the focus is alone in it, or has no privacy."""
    family = sharing(settings, focus, *SWEPT_FIELDS)
    if len(family) < 2 or focus.no_privacy:
        return None
    cells = {(setting.scale, setting.budget): setting for setting in family}
    all_scales = sorted({setting.scale for setting in family})
    all_budgets = sorted({setting.budget for setting in family}, key=lambda budget: budget or 0)
    rows = evenly_spaced(len(all_scales), MAP_ROWS, all_scales.index(focus.scale))
    scales = [all_scales[row] for row in rows]
    columns = evenly_spaced(len(all_budgets), MAP_COLUMNS, all_budgets.index(focus.budget))
    budgets = [all_budgets[column] for column in columns]

    def trend(keys: Iterable[tuple[int, float | None]]) -> Trend | None:
        return trend_of([cells[key].error for key in keys if key in cells])

    return LevelMap(
        scales=tuple(scales),
        budgets=tuple(budgets),
        cells=cells,
        cut=len(scales) < len(all_scales) or len(budgets) < len(all_budgets),
        along_scale=common_trend(trend(product(scales, [budget])) for budget in budgets),
        along_budget=common_trend(trend(product([scale], budgets)) for scale in scales),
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
    """The sweep through `points`, if some algorithm has two places on the axis."""
    if not getattr(anchor, axis):
        return None
    lines = _lines(axis, points)
    if not any(line.trend for line in lines):
        return None
    return Sweep(axis, anchor, lines)


def _across_datasets(anchor: Setting, settings: Sequence[Setting]) -> Sweep | None:
    """The sweep of scale that datasets of different sizes give, at the anchor's budget."""
    points = sharing(settings, anchor, "algorithm", "dataset", "scale", "delta")
    sweep = _sweep("scale", anchor, points)
    if sweep is None:
        return None
    return replace(sweep, across_datasets=True)


def _lines(axis: Axis, points: Sequence[Setting]) -> tuple[Line, ...]:
    def x_of(setting: Setting) -> float:
        return float(getattr(setting, axis))

    lines = []
    by_algorithm = grouped(sorted(points, key=x_of), lambda setting: setting.algorithm)
    for algorithm, members in by_algorithm.items():
        path = tuple((x, typical_error(group)) for x, group in grouped(members, x_of).items())
        trend = trend_of([error for _, error in path])
        lines.append(Line(algorithm, tuple(members), path, trend))
    return tuple(lines)
