"""The focus among the other settings: the map of scale × budget, or its neighbours."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.sweeps import LevelMap, evenly_spaced
from reporter.narrative.rows import Cut
from reporter.record.report import Report

MapTrend = Literal[
    "falls", "rises", "flat", "zero", "only_scale", "only_budget", "not_always", "single"
]

MOST_NEIGHBOURS = 5
MOST_REMARKED = 3


@dataclass(frozen=True)
class MapView:
    trend: MapTrend
    levers: Literal["both", "scale", "budget"]
    columns: tuple[tuple[float | None, Literal["strongest", "weakest"] | None], ...]


@dataclass(frozen=True)
class NeighboursView:
    heading: Literal["same_level", "same_error", "range"]
    rows: Cut[Setting]  # from the lowest error to the highest


def map_view(grid: LevelMap) -> MapView:
    trends = {grid.along_scale, grid.along_budget} - {None}
    trend: MapTrend = "not_always" if trends else "single"
    if len(trends) > 1 and "falls" in trends:
        trend = "only_scale" if grid.along_scale == "falls" else "only_budget"
    elif len(trends) == 1 and (only := trends.pop()) and only != "mixed":
        trend = only
    remarks: list[Literal["strongest", "weakest"] | None] = [None] * len(grid.budgets)
    if 1 < len(remarks) <= MOST_REMARKED:
        remarks[0], remarks[-1] = "strongest", "weakest"
    return MapView(
        trend,
        "budget" if not grid.along_scale else "both" if grid.along_budget else "scale",
        tuple(zip(grid.budgets, remarks, strict=True)),
    )


def neighbours_view(report: Report) -> NeighboursView:
    counts = (setting for setting in report.settings if setting.kind == "count")
    ordered = sorted(counts, key=lambda setting: setting.error)
    kept = ordered.index(report.settings[report.focus])
    shown = tuple(ordered[place] for place in evenly_spaced(len(ordered), MOST_NEIGHBOURS, kept))
    rows = Cut(shown, len(ordered) - len(shown))
    if shown[0].level == shown[-1].level:
        return NeighboursView("same_level", rows)
    is_same = len({setting.mean_abs_error for setting in ordered}) == 1
    return NeighboursView("same_error" if is_same else "range", rows)
