"""A release of several parts: its first page, and the pages that follow on each part."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.thresholds import share_surplus
from reporter.analysis.findings.noise_faults import lacks_noise
from reporter.analysis.findings.series import FEWEST_DATES
from reporter.analysis.findings.warnings import drops_groups
from reporter.narrative.rows import Cut, cut, sole
from reporter.narrative.scorecard import PartRow, Scorecard, part_row, scorecard, worst_and_spread
from reporter.record.report import Report

Heading = Literal["unusual", "all_dependable", "one_threshold", "two", "one"]

BESIDE_A_GUIDE = 6
MOST_PARTS, BESIDE_A_CHART = 12, 7
FEW_GUIDES, MOST_CHARTED = 4, 20
FEWEST_FOR_A_LINE = 3


@dataclass(frozen=True)
class SeriesView:
    column: str
    order: Literal["dates", "numbers"]
    points: tuple[Setting, ...]
    unusual: tuple[Setting, ...]  # the worst first
    usual: float | None  # the median relative error; None where the chart shows absolute errors
    heading: Literal["unusual", "none_unusual", "plain"]


@dataclass(frozen=True)
class ReleaseView:
    heading: Heading
    first: PartRow  # the part that the headline is about
    second: PartRow | None
    why_first: Literal["worst", "criteria", "asked", "alarm", "alike"]
    parts: int
    tables: int | None  # published, if several
    records: int | None  # if all parts have the same
    trials: int | None
    only_counts: bool
    scorecard: Scorecard
    published: tuple[Setting, ...]  # one part for each budget that was declared apart
    series: SeriesView | None
    has_room: bool  # on page one, for the first part's guide
    guides: Cut[int]
    other_settings: int


@dataclass(frozen=True)
class PartsView:
    heading: Literal["alike", "worst", "worst_by_chance"]
    worst: tuple[Setting, ...]
    best: Setting
    by_share: bool  # ranked by the share within the tolerance, and not by error
    hardest: Setting | None  # of highest relative error
    charted: Cut[Setting] | None


def release_view(report: Report, *, is_brief: bool, public: bool) -> ReleaseView | None:
    if report.parts is None:
        return None
    order, settings = report.parts.settings, report.settings
    published = [index for index in order if not settings[index].derived]
    series = None if is_brief else _series(report)
    card = scorecard(report, BESIDE_A_CHART if series else MOST_PARTS, public=public)
    first, why = _first(report, published, public=public)
    others = [index for index in published if index != first.index]
    is_plain = not (first.headline.alarm or first.headline.caveat)
    heading: Heading = "one"
    if report.series and first.index in report.series.unusual and not first.headline.alarm:
        heading = "unusual"
    elif not card.rows.more and all(_is_flawless(row) for row in card.rows.shown):
        heading = "all_dependable"
    elif is_plain and first.headline.case == "from" and _holds_for_all(report, first.setting):
        heading = "one_threshold"
    elif len(others) == 1 and is_plain and not report.tuning:
        heading = "two"
    guides = (
        order if len(order) <= MOST_PARTS else worst_and_spread(order, FEW_GUIDES, report.focus)
    )
    tables = len({settings[index].table for index in published})
    budgets = {
        (s.table, s.budget_kind, s.budget, s.delta): s
        for s in (settings[i] for i in sorted(published, reverse=True))
    }
    return ReleaseView(
        heading=heading,
        first=first,
        second=part_row(report, others[0], public=public) if heading == "two" else None,
        why_first=why,
        parts=len(order),
        tables=tables if tables > 1 else None,
        records=sole(settings[index].scale for index in published),
        trials=sole(settings[index].trials for index in published),
        only_counts=all(settings[index].kind == "count" for index in order),
        scorecard=card,
        published=tuple(reversed(budgets.values())),
        series=series,
        has_room=len(order) <= BESIDE_A_GUIDE and not series and len(order) == len(settings),
        guides=Cut(tuple(guides), len(order) - len(guides)),
        other_settings=len(settings) - len(order),
    )


def _is_flawless(row: PartRow) -> bool:
    return row.headline.case == "all" and not (row.headline.alarm or row.headline.caveat)


def _holds_for_all(report: Report, first: Setting) -> bool:
    """Whether its threshold is one for every subgroup of a table, and nothing else is amiss."""
    coverage, start = Fraction(repr(report.options.coverage)), first.trusted_from or 0

    def holds(part: Setting) -> bool:
        above = [step for step in part.published_steps or () if (step.low or 0) >= start]
        surplus = share_surplus([s.within for s in above], [s.answers for s in above], coverage)
        is_alike = (part.table, part.measure) == (first.table, first.measure)
        is_sound = not (part.outliers or drops_groups(part)) and part.kind == "count"
        is_enough = sum(step.answers for step in above) >= FEWEST_ANSWERS
        return (
            is_alike
            and is_sound
            and is_enough
            and min(accumulate(surplus)) >= 0
            and not part.ceiling
        )

    return len(report.release) > 2 and all(holds(report.settings[at]) for at in report.release)


def _first(
    report: Report, published: list[int], *, public: bool
) -> tuple[PartRow, Literal["worst", "criteria", "asked", "alarm", "alike"]]:
    """A part without noise is the best served of all, and yet the first thing to say."""
    unprotected = report.options.release.unprotected
    broken = [index for index in published if lacks_noise(report.settings[index], unprotected)]
    if broken and report.focus not in broken:
        return part_row(report, broken[0], public=public), "alarm"
    row, worst = (
        part_row(report, report.focus, public=public),
        report.parts.worst if report.parts else (),
    )
    if report.focus in worst:
        return row, "worst" if len(worst) == 1 else "alike"
    is_at_fault = row.verdict in ("fail", "inconclusive") and report.focus_reason != "asked"
    return row, "criteria" if is_at_fault else "asked"


def _series(report: Report) -> SeriesView | None:
    series = report.series
    if series is None or len(series.settings) < FEWEST_FOR_A_LINE:
        return None
    points = tuple(report.settings[index] for index in series.settings)
    unusual = [report.settings[index] for index in series.unusual]
    is_relative = all(point.relative_error is not None for point in points)
    is_tested = series.order == "dates" and is_relative and len(points) >= FEWEST_DATES
    return SeriesView(
        series.column,
        series.order,
        points,
        unusual=tuple(sorted(unusual, key=lambda one: -(one.relative_error or 0))),
        usual=series.median_relative_error if is_relative else None,
        heading="unusual" if unusual else "none_unusual" if is_tested else "plain",
    )


def parts_view(report: Report) -> PartsView | None:
    if report.parts is None:
        return None
    parts = [report.settings[index] for index in report.parts.settings]
    heading: Literal["alike", "worst", "worst_by_chance"] = "alike"
    if len(report.parts.worst) < len(parts):
        heading = "worst_by_chance" if report.parts.could_be_chance else "worst"
    relative = [part for part in parts if part.relative_error]
    counts = sorted((p for p in parts if p.kind == "count"), key=lambda part: -part.error)
    has_shares = any(part.kind == "share" for part in parts)
    is_charted = len(counts) >= FEWEST_FOR_A_LINE and not _series(report)
    return PartsView(
        heading=heading,
        worst=tuple(parts[: len(report.parts.worst)]),
        best=parts[-1],
        by_share=parts[0].within_tolerance_share != parts[-1].within_tolerance_share
        and None not in (parts[0].within_tolerance_share, parts[-1].within_tolerance_share),
        # A share is judged in points, so its relative error would only confuse.
        hardest=None
        if has_shares
        else max(relative, key=lambda p: p.relative_error or 0, default=None),
        charted=cut(counts, MOST_CHARTED) if is_charted else None,
    )
