"""The scorecard: a table with a row for each part of a release."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.levels import Use
from reporter.narrative.errors import errors_view
from reporter.narrative.guide import (
    SEGMENTS,
    Segment,
    Sizes,
    guide_view,
    label_of,
    rating_of,
    steps_in,
    without_zeros,
)
from reporter.narrative.headline import HeadlineView, headline_view
from reporter.narrative.rows import Cut
from reporter.narrative.verdict import passes_some_sizes
from reporter.record.report import Report, refocused
from reporter.review.judgement import Verdict

SizedBy = Literal["count", "total", "magnitude"]


@dataclass(frozen=True)
class PartRow:
    """One part of a release in brief: its headline, error, guide and verdict."""

    index: int  # of its setting in the report
    setting: Setting
    is_focus: bool
    headline: HeadlineView
    error: float | None  # the average error of what it published
    leans: Literal["low", "high"] | None
    shares: tuple[tuple[Segment, float], ...]  # its bar, as in `GuideView`
    sizes: dict[Use, tuple[Sizes, ...]]  # its guide in one line
    verdict: Verdict | None  # None if no criterion judges it
    some_sizes_only: bool  # it passes on checks that cover only some sizes of count

    @property
    def is_unfirm(self) -> bool:
        """Whether its dependable sizes hold few groups."""
        return bool(self.headline.trusted and self.headline.trusted.few_groups)


@dataclass(frozen=True)
class Scorecard:
    """The rows of a release's parts, and the columns and notes that they need."""

    rows: Cut[PartRow]
    is_in_order: bool  # of their dates or numbers, and not the worst first
    has_budgets: bool  # the budget is split among tables, or differs among parts
    has_missing: bool  # some published part lacks groups
    has_guides: bool
    has_checks: bool
    has_partial_passes: bool  # some row passes for some sizes of count only
    has_unfirm: bool  # some row's dependable sizes hold few groups
    ratings: tuple[Segment, ...]  # for the legend
    # The absolute tolerances by which parts other than counts are judged.
    share_limits: tuple[float, ...]
    sized_by: frozenset[SizedBy]  # what "size" means for the parts that are not counts


def worst_and_spread(parts: Sequence[int], most: int, kept: int) -> list[int]:
    """At most `most` of the parts, which come worst first.

    Half are `kept` and the worst, and the others are spread evenly over the rest.
    """
    if len(parts) <= most:
        return list(parts)
    kept_first = [kept, *(part for part in parts if part != kept)]
    worst = kept_first[: (most + 1) // 2]
    rest = [part for part in parts if part not in worst]
    spread = [rest[place] for place in evenly_spaced(len(rest), most - len(worst))]
    return [part for part in parts if part in worst or part in spread]


def scorecard(report: Report, most: int, *, public: bool) -> Scorecard:
    """The scorecard, in at most `most` rows. With `public`, figures of few groups are held back."""
    parts, series = report.release, report.series
    shown = worst_and_spread(parts, most, report.focus)
    is_in_order = series is not None and len(series.settings) == len(parts)
    if series and is_in_order:
        shown.sort(key=series.settings.index)
    rows = tuple(part_row(report, part, public=public) for part in shown)
    not_counts = [row.setting for row in rows if row.setting.kind != "count"]
    limits = {setting.absolute_tolerance for setting in not_counts if setting.absolute_tolerance}
    return Scorecard(
        rows=Cut(rows, len(parts) - len(rows)),
        is_in_order=is_in_order,
        has_budgets=_has_budgets(report),
        has_missing=any(row.setting.dropped_share for row in rows if not row.setting.derived),
        has_guides=any(row.shares for row in rows),
        has_checks=report.review is not None,
        has_partial_passes=any(row.some_sizes_only for row in rows),
        has_unfirm=any(row.is_unfirm for row in rows),
        ratings=ratings_in(rows),
        share_limits=tuple(sorted(limits)),
        sized_by=frozenset(map(sized_by, not_counts)),
    )


def _has_budgets(report: Report) -> bool:
    parts = [report.settings[index] for index in report.release]
    published = [part for part in parts if not part.derived]
    if not any(part.budget or part.no_privacy for part in published):
        return False
    budgets = {(part.budget_kind, part.budget, part.no_privacy) for part in published}
    tables = {part.table for part in published}
    return len(budgets) > 1 or len(tables) > 1


def ratings_in(rows: Sequence[PartRow]) -> tuple[Segment, ...]:
    """What the bars of these rows show, in the order of their legend."""
    used = {rating for row in rows for rating, _ in row.shares}
    return tuple(rating for rating in SEGMENTS if rating in used)


def sized_by(setting: Setting) -> SizedBy:
    """What gives a share, a sum or a mean its size in the guide."""
    if setting.derived:
        return "total"
    return "count" if setting.sized_by_count else "magnitude"


def part_row(report: Report, part: int, *, public: bool) -> PartRow:
    """The row of the setting at index `part`, decided as if it were the focus."""
    setting = report.settings[part]
    part_report = refocused(report, part)
    guide = guide_view(setting, public=public)
    errors = errors_view(part_report, guide, public=public)
    return PartRow(
        index=part,
        setting=setting,
        is_focus=part == report.focus,
        headline=headline_view(part_report, public=public),
        error=errors.noise.mean_abs_error if errors.noise else None,
        leans=errors.bias.direction if errors.bias and errors.bias.case == "biased" else None,
        shares=guide.shares if guide else (),
        sizes=_sizes_by_use(setting if public else without_zeros(setting)),
        verdict=part_report.focus_verdict,
        some_sizes_only=passes_some_sizes(part_report.focus_verdict, part_report.focus_checks),
    )


def _sizes_by_use(setting: Setting) -> dict[Use, tuple[Sizes, ...]]:
    sizes: dict[Use, tuple[Sizes, ...]] = {}
    for rating, rows in groupby(setting.guide_rows, lambda row: rating_of(setting, row)):
        if rating != "too_few":
            sizes[rating] = (
                *sizes.get(rating, ()),
                label_of(setting, steps_in(setting, list(rows))),
            )
    return sizes
