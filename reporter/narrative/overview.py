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

Levers = Literal["both", "scale", "budget"]
Remark = Literal["strongest", "weakest"]

MOST_NEIGHBOURS = 5
MOST_REMARKED = 3  # with more budgets than this, the columns have no room for remarks


@dataclass(frozen=True)
class MapView:
    """What the map of error by scale and budget shows."""

    trend: MapTrend  # how the error goes as they grow
    levers: Levers  # which of the two vary
    # Each budget, with a remark on its privacy.
    columns: tuple[tuple[float | None, Remark | None], ...]


@dataclass(frozen=True)
class NeighboursView:
    """A short table that sets the focus's error beside that of a few other settings."""

    heading: Literal["same_level", "same_error", "range"]
    rows: Cut[Setting]  # from the lowest error to the highest


def map_view(grid: LevelMap) -> MapView:
    """Decides how the map is headed, and what is said of its columns."""
    remarks: list[Remark | None] = [None] * len(grid.budgets)
    if 1 < len(remarks) <= MOST_REMARKED:
        remarks[0], remarks[-1] = "strongest", "weakest"
    columns = tuple(zip(grid.budgets, remarks, strict=True))
    return MapView(_trend(grid), _levers(grid), columns)


def _trend(grid: LevelMap) -> MapTrend:
    trends = {trend for trend in (grid.along_scale, grid.along_budget) if trend}
    if not trends:
        return "single"
    if len(trends) == 1:
        trend = trends.pop()
        return "not_always" if trend == "mixed" else trend
    if grid.along_scale == "falls":
        return "only_scale"
    if grid.along_budget == "falls":
        return "only_budget"
    return "not_always"


def _levers(grid: LevelMap) -> Levers:
    if not grid.along_scale:
        return "budget"
    return "both" if grid.along_budget else "scale"


def neighbours_view(report: Report) -> NeighboursView:
    """Chooses a few settings that span the range of error, the focus among them."""
    counts = (setting for setting in report.settings if setting.kind == "count")
    ordered = sorted(counts, key=lambda setting: setting.error)
    focus_place = ordered.index(report.settings[report.focus])
    places = evenly_spaced(len(ordered), MOST_NEIGHBOURS, focus_place)
    shown = tuple(ordered[place] for place in places)
    rows = Cut(shown, len(ordered) - len(shown))
    if shown[0].level == shown[-1].level:
        return NeighboursView("same_level", rows)
    is_same = len({setting.mean_abs_error for setting in ordered}) == 1
    return NeighboursView("same_error" if is_same else "range", rows)
