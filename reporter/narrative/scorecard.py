"""A row for each part of a release."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.levels import Use
from reporter.narrative.errors import errors_view
from reporter.narrative.guide import (
    RATINGS,
    Rating,
    Sizes,
    guide_view,
    rating_of,
    steps_in,
    tested_sizes,
)
from reporter.narrative.headline import HeadlineView, headline_view
from reporter.narrative.rows import Cut
from reporter.narrative.verdict import passes_some_sizes
from reporter.record.report import Report, refocused
from reporter.review.judgement import Verdict


@dataclass(frozen=True)
class PartRow:
    index: int
    setting: Setting
    is_focus: bool
    headline: HeadlineView
    error: float | None  # of what it published
    leans: Literal["low", "high"] | None
    shares: tuple[tuple[Rating, float], ...]
    sizes: dict[Use, tuple[Sizes, ...]]  # its guide in one line
    verdict: Verdict | None
    some_sizes_only: bool

    @property
    def is_unfirm(self) -> bool:
        """Whether its dependable sizes hold few groups."""
        return bool(self.headline.trusted and self.headline.trusted.few_groups)


@dataclass(frozen=True)
class Scorecard:
    rows: Cut[PartRow]
    is_in_order: bool  # of their dates or numbers, and not the worst first
    has_budgets: bool
    has_missing: bool
    has_guides: bool
    has_checks: bool
    has_partial_passes: bool
    has_unfirm: bool
    ratings: tuple[Rating, ...]  # for the legend
    share_limits: tuple[float, ...]
    sized_by: frozenset[Literal["count", "total", "magnitude"]]  # where not by itself


def worst_and_spread(parts: Sequence[int], most: int, kept: int) -> list[int]:
    if len(parts) <= most:
        return list(parts)
    worst = list(dict.fromkeys([kept, *parts]))[: (most + 1) // 2]
    rest = [part for part in parts if part not in worst]
    shown = {*worst, *(rest[place] for place in evenly_spaced(len(rest), most - len(worst)))}
    return [part for part in parts if part in shown]


def scorecard(report: Report, most: int, *, public: bool) -> Scorecard:
    parts, series = report.release, report.series
    shown = worst_and_spread(parts, most, report.focus)
    is_in_order = series is not None and len(series.settings) == len(parts)
    if series and is_in_order:
        shown.sort(key=series.settings.index)
    rows = tuple(part_row(report, part, public=public) for part in shown)
    published = [report.settings[part] for part in parts if not report.settings[part].derived]
    budgets = {(one.budget_kind, one.budget, one.no_privacy) for one in published}
    is_split = len(budgets) > 1 or len({one.table for one in published}) > 1
    others = [row.setting for row in rows if row.setting.kind != "count"]
    return Scorecard(
        rows=Cut(rows, len(parts) - len(rows)),
        is_in_order=is_in_order,
        has_budgets=is_split and any(one.budget or one.no_privacy for one in published),
        has_missing=any(row.setting.dropped_share for row in rows if not row.setting.derived),
        has_guides=any(row.shares for row in rows),
        has_checks=report.review is not None,
        has_partial_passes=any(row.some_sizes_only for row in rows),
        has_unfirm=any(row.is_unfirm for row in rows),
        ratings=tuple(r for r in RATINGS if any(r in dict(row.shares) for row in rows)),
        share_limits=tuple(sorted({t for one in others if (t := one.absolute_tolerance)})),
        sized_by=frozenset(map(sized_by, others)),
    )


def sized_by(setting: Setting) -> Literal["count", "total", "magnitude"]:
    return "total" if setting.derived else "count" if setting.sized_by_count else "magnitude"


def part_row(report: Report, part: int, *, public: bool) -> PartRow:
    own, setting = refocused(report, part), report.settings[part]
    guide = guide_view(setting, public=public)
    errors = errors_view(own, guide, public=public)
    sizes: dict[Use, tuple[Sizes, ...]] = {}
    for rating, rows in groupby(setting.guide_rows, lambda row: rating_of(setting, row)):
        if rating != "too_few":
            sizes[rating] = (*sizes.get(rating, ()), *tested_sizes(steps_in(setting, list(rows))))
    return PartRow(
        index=part,
        setting=setting,
        is_focus=part == report.focus,
        headline=headline_view(own, public=public),
        error=errors.noise.mean_abs_error if errors.noise else None,
        leans=errors.bias.direction if errors.bias and errors.bias.case == "biased" else None,
        shares=guide.shares if guide else (),
        sizes=sizes,
        verdict=own.focus_verdict,
        some_sizes_only=passes_some_sizes(own.focus_verdict, own.focus_checks),
    )
