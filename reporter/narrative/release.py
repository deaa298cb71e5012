"""A release of several parts: its first page, and the pages that follow on each part."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.thresholds import share_surplus
from reporter.analysis.findings.dates import FirstNumber
from reporter.analysis.findings.noise_faults import lacks_noise
from reporter.analysis.findings.series import FEWEST_DATES, dates_along, positions_along
from reporter.analysis.findings.warnings import drops_groups
from reporter.narrative.rows import Cut, cut, sole
from reporter.narrative.scorecard import PartRow, Scorecard, part_row, scorecard, worst_and_spread
from reporter.record.report import Report

Heading = Literal["unusual", "all_dependable", "one_threshold", "two", "one"]
WhyFirst = Literal["worst", "criteria", "asked", "alarm", "alike"]
SeriesHeading = Literal["unusual", "none_unusual", "plain"]
PartsHeading = Literal["alike", "worst", "worst_by_chance"]

MOST_PARTS = 12  # rows of the scorecard
BESIDE_A_CHART = 7  # rows of the scorecard, where page one also charts a series
BESIDE_A_GUIDE = 6  # rows of the scorecard that leave room for a guide
FEW_GUIDES = 4  # parts that get a guide, where there are more than MOST_PARTS
MOST_CHARTED = 20
FEWEST_FOR_A_LINE = 3


@dataclass(frozen=True)
class SeriesView:
    """The chart of error over parts that have an order, such as dates."""

    column: str  # whose values give the order
    order: Literal["dates", "numbers"]
    points: tuple[Setting, ...]
    unusual: tuple[Setting, ...]  # the points whose error stands out, the worst first
    usual: float | None  # the median relative error; None where the chart shows absolute errors
    heading: SeriesHeading
    places: tuple[float, ...]  # of the points, on the axis
    guess: FirstNumber | None  # what was taken to come first, where day and month look alike


@dataclass(frozen=True)
class ReleaseView:
    """Page one of a release that has several parts."""

    heading: Heading
    first: PartRow  # the part that the headline is about
    second: PartRow | None  # the other part, if the heading names two
    why_first: WhyFirst  # why the headline is about that part
    parts: int  # how many there are
    tables: int | None  # how many are published, if several
    records: int | None  # if all published parts have the same number
    trials: int | None  # likewise
    only_counts: bool  # no part is of sums, means or shares
    scorecard: Scorecard
    published: tuple[Setting, ...]  # one part for each budget that was declared apart
    series: SeriesView | None
    has_room: bool  # for the first part's guide, on page one as release 0.2 laid it out
    guides: Cut[int]  # the indices of the parts whose guides are shown
    other_settings: int  # how many settings of the report are no part of this release


@dataclass(frozen=True)
class PartsView:
    """The comparison of a release's parts: which are served worst, and which best."""

    heading: PartsHeading
    worst: tuple[Setting, ...]  # several if they tie
    best: Setting
    by_share: bool  # ranked by the share within the tolerance, and not by error
    hardest: Setting | None  # the part of highest relative error
    charted: Cut[Setting] | None  # the parts of counts, the highest scaled error first


def release_view(report: Report, *, is_brief: bool, public: bool) -> ReleaseView | None:
    """Decides page one of a release. None if it has a single part.

    With `public`, figures of few groups are held back.
    """
    if report.parts is None:
        return None
    parts, settings = report.parts.settings, report.settings
    published = [index for index in parts if not settings[index].derived]
    series = None if is_brief else _series(report)
    card = scorecard(report, BESIDE_A_CHART if series else MOST_PARTS, public=public)
    first, why_first = _first_part(report, published, public=public)
    others = [index for index in published if index != first.index]
    heading = _heading(report, card, first, len(others))
    tables = len({settings[index].table for index in published})
    other_settings = len(settings) - len(parts)
    return ReleaseView(
        heading=heading,
        first=first,
        second=part_row(report, others[0], public=public) if heading == "two" else None,
        why_first=why_first,
        parts=len(parts),
        tables=tables if tables > 1 else None,
        records=sole(settings[index].scale for index in published),
        trials=sole(settings[index].trials for index in published),
        only_counts=all(settings[index].kind == "count" for index in parts),
        scorecard=card,
        published=_part_for_each_budget(report, published),
        series=series,
        has_room=len(parts) <= BESIDE_A_GUIDE and not series and other_settings == 0,
        guides=_parts_with_guides(parts, report.focus),
        other_settings=other_settings,
    )


def _first_part(report: Report, published: list[int], *, public: bool) -> tuple[PartRow, WhyFirst]:
    """The part that the headline is about, and why."""
    # A part without noise is the best served of all, and yet the first thing to say.
    unprotected = report.options.release.unprotected
    noiseless = [index for index in published if lacks_noise(report.settings[index], unprotected)]
    if noiseless and report.focus not in noiseless:
        return part_row(report, noiseless[0], public=public), "alarm"

    row = part_row(report, report.focus, public=public)
    worst = report.parts.worst if report.parts else ()
    if report.focus in worst:
        return row, "worst" if len(worst) == 1 else "alike"
    if row.verdict in ("fail", "inconclusive") and report.focus_reason != "asked":
        return row, "criteria"
    return row, "asked"


def _heading(report: Report, card: Scorecard, first: PartRow, other_published: int) -> Heading:
    headline = first.headline
    if report.series and first.index in report.series.unusual and not headline.alarm:
        return "unusual"
    if not card.rows.more and all(_is_flawless(row) for row in card.rows.shown):
        return "all_dependable"
    if headline.alarm or headline.caveat:
        return "one"
    if headline.case == "from" and _threshold_holds_for_all(report, first.setting):
        return "one_threshold"
    if other_published == 1 and not report.tuning:
        return "two"
    return "one"


def _is_flawless(row: PartRow) -> bool:
    headline = row.headline
    return headline.case == "all" and not (headline.alarm or headline.caveat or headline.exceptions)


def _threshold_holds_for_all(report: Report, first: Setting) -> bool:
    """Whether the first part's threshold serves every part, of three or more."""
    if len(report.release) <= 2:
        return False
    coverage = Fraction(repr(report.options.coverage))
    return all(_threshold_holds(first, report.settings[part], coverage) for part in report.release)


def _threshold_holds(first: Setting, part: Setting, coverage: Fraction) -> bool:
    """Whether a part is of the same counts, is dependable from there up, and has nothing amiss."""
    if (part.table, part.measure) != (first.table, first.measure) or part.kind != "count":
        return False
    if part.outliers or part.ceiling or part.weak_subgroups or drops_groups(part):
        return False
    threshold = first.trusted_from or 0
    above = [step for step in part.published_steps or () if (step.low or 0) >= threshold]
    within = [step.within for step in above]
    answers = [step.answers for step in above]
    if sum(answers) < FEWEST_ANSWERS:
        return False
    return min(accumulate(share_surplus(within, answers, coverage))) >= 0


def _part_for_each_budget(report: Report, published: list[int]) -> tuple[Setting, ...]:
    """The earliest part of each table at each of its budgets."""
    parts = {}
    for index in sorted(published, reverse=True):
        part = report.settings[index]
        parts[part.table, part.budget_kind, part.budget, part.delta] = part
    return tuple(reversed(parts.values()))


def _parts_with_guides(parts: tuple[int, ...], focus: int) -> Cut[int]:
    if len(parts) <= MOST_PARTS:
        return Cut(parts, 0)
    shown = worst_and_spread(parts, FEW_GUIDES, focus)
    return Cut(tuple(shown), len(parts) - len(shown))


def _series(report: Report) -> SeriesView | None:
    series = report.series
    if series is None or len(series.settings) < FEWEST_FOR_A_LINE:
        return None
    points = tuple(report.settings[index] for index in series.settings)
    unusual = [report.settings[index] for index in series.unusual]
    unusual.sort(key=lambda point: -(point.relative_error or 0))
    is_relative = all(point.relative_error is not None for point in points)
    heading: SeriesHeading = "plain"
    if unusual:
        heading = "unusual"
    elif series.order == "dates" and is_relative and len(points) >= FEWEST_DATES:
        heading = "none_unusual"
    places = positions_along(report.settings, series.column, series.order, series.settings)
    dates = dates_along(report.settings, series.column, series.settings)
    return SeriesView(
        column=series.column,
        order=series.order,
        points=points,
        unusual=tuple(unusual),
        usual=series.median_relative_error if is_relative else None,
        heading=heading,
        places=tuple(places[point.by[series.column]] for point in points),
        guess=dates.guess if dates else None,
    )


def parts_view(report: Report) -> PartsView | None:
    """Decides how a release's parts are compared. None if it has a single part."""
    if report.parts is None:
        return None
    parts = [report.settings[index] for index in report.parts.settings]
    heading: PartsHeading = "alike"
    if len(report.parts.worst) < len(parts):
        heading = "worst_by_chance" if report.parts.could_be_chance else "worst"
    worst_share = parts[0].within_tolerance_share
    best_share = parts[-1].within_tolerance_share
    counts = [part for part in parts if part.kind == "count"]
    counts.sort(key=lambda part: -part.error)
    is_charted = len(counts) >= FEWEST_FOR_A_LINE and not _series(report)
    return PartsView(
        heading=heading,
        worst=tuple(parts[: len(report.parts.worst)]),
        best=parts[-1],
        by_share=None not in (worst_share, best_share) and worst_share != best_share,
        hardest=_highest_relative_error(parts),
        charted=cut(counts, MOST_CHARTED) if is_charted else None,
    )


def _highest_relative_error(parts: list[Setting]) -> Setting | None:
    # A share is judged in points, so its relative error would only confuse.
    if any(part.kind == "share" for part in parts):
        return None
    with_error = [part for part in parts if part.relative_error]
    return max(with_error, key=lambda part: part.relative_error or 0, default=None)
