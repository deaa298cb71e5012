"""The focus among the other settings: the map of scale × budget, the parts, or its neighbours."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.setting import Setting
from reporter.analysis.sweeps import LevelMap, evenly_spaced
from reporter.analysis.usability import supposed_threshold
from reporter.narrative.guide import Rating, Sizes, guide_view, sizes_of
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

MapTrend = Literal[
    "falls", "rises", "flat", "zero", "only_scale", "only_budget", "not_always", "single"
]

MOST_NEIGHBOURS = 5
MOST_REMARKED = 3
PARTS_ON_PAGE_ONE, MOST_PARTS, MOST_CHARTED = 5, 12, 20


@dataclass(frozen=True)
class MapView:
    trend: MapTrend
    levers: Literal["both", "scale", "budget"]
    columns: tuple[tuple[float | None, Literal["strongest", "weakest"] | None], ...]


@dataclass(frozen=True)
class NeighboursView:
    heading: Literal["same_level", "same_error", "range"]
    rows: Cut[Setting]  # from the lowest error to the highest


@dataclass(frozen=True)
class PartRow:
    setting: Setting
    error: float | None  # of its published counts
    dependable: Literal["all", "from", "estimated", "between", "none"]
    threshold: float | None
    shares: tuple[tuple[Rating, float], ...]

    @property
    def sizes(self) -> Sizes:
        """Where it has a ceiling: the tested sizes up to there."""
        rows = [row for row in self.setting.guide_rows if row.high <= (self.setting.ceiling or 0)]
        return sizes_of(self.threshold, rows[-1].high)

    @property
    def dependable_share(self) -> float:
        return dict(self.shares).get("dependable", 0)


@dataclass(frozen=True)
class PartsView:
    heading: Literal["alike", "worst", "worst_by_chance"]
    worst: tuple[Setting, ...]
    best: Setting
    by_share: bool  # ranked by the share within the tolerance, and not by error
    hardest: Setting | None  # of highest relative error
    rows: Cut[PartRow]
    first_rows: Cut[PartRow]
    charted: Cut[Setting]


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
    ordered = sorted(report.settings, key=lambda setting: setting.error)
    kept = ordered.index(report.settings[report.focus])
    shown = tuple(ordered[place] for place in evenly_spaced(len(ordered), MOST_NEIGHBOURS, kept))
    rows = Cut(shown, len(ordered) - len(shown))
    if shown[0].level == shown[-1].level:
        return NeighboursView("same_level", rows)
    is_same = len({setting.mean_abs_error for setting in ordered}) == 1
    return NeighboursView("same_error" if is_same else "range", rows)


def parts_view(report: Report) -> PartsView | None:
    if report.parts is None:
        return None
    parts = [report.settings[index] for index in report.parts.settings]
    heading: Literal["alike", "worst", "worst_by_chance"] = "alike"
    if len(report.parts.worst) < len(parts):
        heading = "worst_by_chance" if report.parts.could_be_chance else "worst"
    # The worst served, and then a spread of the others.
    rest = parts[MOST_PARTS // 2 :]
    spread = [rest[place] for place in evenly_spaced(len(rest), MOST_PARTS // 2)]
    rows = tuple(_part_row(report, part) for part in [*parts[: MOST_PARTS // 2], *spread])
    first = rows[:PARTS_ON_PAGE_ONE]
    relative = [part for part in parts if part.relative_error]
    return PartsView(
        heading=heading,
        worst=tuple(parts[: len(report.parts.worst)]),
        best=parts[-1],
        by_share=parts[0].within_tolerance_share != parts[-1].within_tolerance_share
        and parts[-1].within_tolerance_share is not None,
        hardest=max(relative, key=lambda part: part.relative_error or 0, default=None),
        rows=Cut(rows, len(parts) - len(rows)),
        first_rows=Cut(first, len(parts) - len(first)),
        charted=cut(sorted(parts, key=lambda part: -part.error), MOST_CHARTED),
    )


def _part_row(report: Report, part: Setting) -> PartRow:
    guide = guide_view(part, public=False)
    error = part.mean_abs_error_released if part.dropped_share else part.mean_abs_error
    shares = guide.shares if guide else ()
    if part.guide is None:
        supposed = supposed_threshold(part, report.options.tolerance)
        return PartRow(part, error, "none" if supposed is None else "estimated", supposed, shares)
    if part.trusted_from is None:
        return PartRow(part, error, "none", None, shares)
    if [rating for rating, _ in shares] == ["dependable"]:
        return PartRow(part, error, "all", part.trusted_from, shares)
    if part.ceiling:
        return PartRow(part, error, "between", part.trusted_from, shares)
    is_estimate = part.trusted_basis == "estimated"
    return PartRow(part, error, "estimated" if is_estimate else "from", part.trusted_from, shares)
