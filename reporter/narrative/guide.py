"""The guide to how far published counts of each size can be trusted: its table, bar and chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, get_args

from reporter import steps
from reporter.analysis.figures.guide import GuideRow, PublishedStep
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.findings.lean import STRONG
from reporter.levels import Use
from reporter.record.public import FEWEST_GROUPS

Rating = Use | Literal["too_few"]
RATINGS: tuple[Rating, ...] = (*get_args(Use), "too_few")
# What a stretch of the bar stands for: a rating, or the groups that exist but were not published.
Segment = Rating | Literal["unpublished"]
SEGMENTS: tuple[Segment, ...] = (*RATINGS, "unpublished")

ChartCase = Literal["rises", "always_close", "varies"]

COUNTED_SINGLY = 100  # fewer answers are given as "19 of 19"
FEWEST_BARS = 3
# The share within the tolerance rises with size if it never falls by more than LEVEL_SLACK from
# one row to the next, and gains CLEAR_RISE in all.
LEVEL_SLACK = 0.02
CLEAR_RISE = 0.1


@dataclass(frozen=True)
class Sizes:
    """A range of published counts, as in "under 10", "10 to 99" or "1.5 to under 2"."""

    case: Literal["under", "whole", "fractional"]
    low: float
    high: float  # excluded
    last: float  # the last whole count
    is_open: bool = False  # `high` is beyond the number of records, so it reads "100 or more"


@dataclass(frozen=True)
class Hits:
    """How many of some answers are within a limit, such as the tolerance."""

    # How that is worded; "counted" is as in "19 of 19".
    case: Literal["counted", "all", "none", "per_hundred"]
    hits: int
    answers: int

    @property
    def share(self) -> float:
        """The hits, as a share of the answers."""
        return self.hits / self.answers


@dataclass(frozen=True)
class RowFigures:
    """The errors of the counts in one row of the guide."""

    mean_abs_error: float
    leans: Literal["low", "high"] | None
    margin: float | None  # never for the public: of few answers, it is the largest error
    within: Hits  # how many are within the tolerance
    roughly_within: Hits | None  # the same for the rough limit; None if that is not known or shown


@dataclass(frozen=True)
class Typical:
    """A count that stands for a row of the guide, with the average error around it."""

    count: float
    sizes: tuple[Sizes, ...]  # the published counts that the error was counted from
    mean_abs_error: float


@dataclass(frozen=True)
class RowView:
    """One row of the guide: a range of published counts, and how far to trust them."""

    sizes: tuple[Sizes, ...]  # always one range; users' templates expect a list
    share: float  # of the whole bar
    rating: Rating
    figures: RowFigures | None  # None where so few groups would be given away
    typical: Typical | None  # for the example in the brief of release 0.2


@dataclass(frozen=True)
class Bar:
    """One bar of the guide's chart: a step of published size."""

    step: int  # its number, as in `reporter.steps`
    within_share: float  # of its counts, those within the tolerance
    rating: Rating  # of the row that it lies in


@dataclass(frozen=True)
class ZerosView:
    """The guide's line for the counts that were published as exactly 0."""

    case: Literal["all_empty", "some_empty", "none_empty"]
    share: float  # of the published counts
    empty_share: float  # of the zeros, those whose group is truly empty


@dataclass(frozen=True)
class GuideView:
    """How far a setting's published counts can be trusted, by their size."""

    rows: tuple[RowView, ...]  # the largest counts first
    # The bar. It is of the counts published as other than 0, and the groups that were not
    # published. For the public, it is of all published counts.
    shares: tuple[tuple[Segment, float], ...]
    unpublished_share: float  # of the bar
    zeros: ZerosView | None  # None if there are none, or if the rows hold them
    untested: tuple[Sizes, ...]  # the gaps between the sizes that were published
    shows_rough: bool  # the share within the rough limit decides some row's rating
    has_leans: bool  # some row runs high or low
    withholds: bool  # some row's figures are held back
    bars: tuple[Bar, ...]  # none if there are too few for a chart
    chart: ChartCase  # how the share within the tolerance goes with size


def sizes_of(low: float | None, high: float) -> Sizes:
    """The range from `low` to under `high`, with the case that words it."""
    last = int(high) - 1
    if not low:
        return Sizes("under", 0, high, last)
    if low.is_integer() and high.is_integer() and high - low > 1:
        return Sizes("whole", low, high, last)
    return Sizes("fractional", low, high, last)


def sizes_in(setting: Setting, low: float | None, high: float) -> Sizes:
    """A range of a setting's sizes, which are not whole numbers unless they are counts."""
    sizes = sizes_of(low, high)
    if sizes.case == "whole" and not _goes_by_counts(setting):
        return replace(sizes, case="fractional")
    return sizes


def label_of(setting: Setting, published: Sequence[PublishedStep]) -> Sizes:
    """The one range that these steps span, cut down to the sizes that can occur."""
    low, high = published[0].low, steps.high_of(published[-1].step)
    if low:
        low = lowest_possible(setting, low)
    sizes = sizes_in(setting, low, high)
    is_open = bool(low) and _goes_by_counts(setting) and sizes.last > setting.scale
    return replace(sizes, is_open=is_open)


def lowest_possible(setting: Setting, edge: float) -> float:
    """A step's edge, or the declared threshold if that lies in the step and nothing lies below."""
    threshold, published = setting.threshold, setting.published_steps
    if threshold and published and published[0].step == steps.step_of(threshold):
        return max(edge, float(threshold))
    return edge


def _goes_by_counts(setting: Setting) -> bool:
    return setting.kind == "count" or setting.sized_by_count


def size_class_of(low: float, settings: Sequence[Setting]) -> tuple[int, int]:
    """The first and the last true answer of a class. No count exceeds the number of records."""
    last = max(int(low) * 10 - 1, 0)
    if all(map(_goes_by_counts, settings)):
        last = min(last, max(setting.scale for setting in settings))
    return int(low), max(last, int(low))


def hits_in(published: Sequence[PublishedStep]) -> Hits:
    """How many of the answers in these steps are within the tolerance."""
    return _hits(sum(step.within for step in published), sum(step.answers for step in published))


def _rough_hits(setting: Setting, published: Sequence[PublishedStep]) -> Hits | None:
    if setting.roughly_within is None:
        return None
    by_step = dict(zip(setting.nonzero_steps, setting.roughly_within, strict=True))
    return _hits(sum(by_step[step] for step in published), sum(step.answers for step in published))


def _hits(hits: int, answers: int) -> Hits:
    if answers < COUNTED_SINGLY:
        return Hits("counted", hits, answers)
    if hits == answers:
        return Hits("all", hits, answers)
    if hits == 0:
        return Hits("none", hits, answers)
    return Hits("per_hundred", hits, answers)


def rating_of(setting: Setting, row: GuideRow) -> Rating:
    """A row's use, or "too_few" where its answers are too few to tell."""
    if row.answers >= FEWEST_ANSWERS:
        return row.use
    # A handful of answers can show that counts fall short, but not that others will be close.
    falls_short = row.use == "unreliable" or row.high > (setting.ceiling or math.inf)
    if falls_short and setting.published_answers >= FEWEST_ANSWERS:
        return row.use
    return "too_few"


def leaning(bias: float, mean_abs_error: float) -> Literal["low", "high"] | None:
    """Which way counts run, if their bias is a large part of their error."""
    if not bias or abs(bias) < STRONG * mean_abs_error:
        return None
    return "low" if bias < 0 else "high"


def steps_in(setting: Setting, rows: Sequence[GuideRow]) -> list[PublishedStep]:
    """The steps of published size that lie in these rows of the guide."""
    published = setting.published_steps or ()
    return [step for step in published if any(row.holds(step.low or 0) for row in rows)]


def tested_sizes(published: Sequence[PublishedStep]) -> tuple[Sizes, ...]:
    """The ranges that these steps cover, parted where sizes were not tested."""
    stretches = [[published[0].step]]
    for lower, upper in pairwise(step.step for step in published):
        if steps.is_gap(lower, upper):
            stretches.append([])
        stretches[-1].append(upper)
    return tuple(
        sizes_of(steps.low_of(stretch[0]), steps.high_of(stretch[-1])) for stretch in stretches
    )


def guide_view(setting: Setting, *, public: bool) -> GuideView | None:
    """A setting's guide, if it has one. With `public`, figures of few groups are held back."""
    if not setting.guide:
        return None
    zeros = None
    unpublished = 0
    if public:
        groups = joined_if_small(setting)
    else:
        zeros = _zeros_view(setting)
        unpublished = setting.dropped_answers
        setting = without_zeros(setting)
        groups = [[row] for row in setting.guide_rows]
    whole = setting.published_answers + unpublished
    rows = [_row_view(setting, group, whole, public=public) for group in groups]
    unpublished_share = unpublished / whole if unpublished else 0
    return GuideView(
        rows=tuple(reversed(rows)),
        shares=_segments(rows, unpublished_share),
        unpublished_share=unpublished_share,
        zeros=zeros,
        untested=_untested_sizes(setting),
        shows_rough=any(_is_decided_by_rough_limit(row) for row in rows),
        has_leans=any(row.figures and row.figures.leans for row in rows),
        withholds=not all(row.figures for row in rows),
        bars=() if public else _bars(setting),
        chart=_chart(setting),
    )


def _is_decided_by_rough_limit(row: RowView) -> bool:
    is_known = row.figures is not None and row.figures.roughly_within is not None
    return is_known and row.rating in ("rough", "unreliable")


def without_zeros(setting: Setting) -> Setting:
    """The setting with a guide that leaves out the counts published as exactly 0."""
    if setting.zeros is None:
        return setting
    return replace(
        setting,
        guide=setting.nonzero_rows,
        published_steps=setting.nonzero_steps,
        last_row_apart=None,
        zeros=None,
    )


def _zeros_view(setting: Setting) -> ZerosView | None:
    zeros = setting.zeros
    if zeros is None:
        return None
    share = zeros.answers / setting.published_answers
    if zeros.empty_share == 1:
        return ZerosView("all_empty", share, 1)
    return ZerosView("some_empty" if zeros.empty_share else "none_empty", share, zeros.empty_share)


def is_public(setting: Setting, answers: int) -> bool:
    """Whether so many answers are of enough groups for the public to see their figures."""
    return answers >= FEWEST_GROUPS * setting.trials


def joined_if_small(setting: Setting) -> list[list[GuideRow]]:
    """The guide's rows in groups: one too small for the public joins a neighbour rated alike."""
    groups: list[list[GuideRow]] = []
    for row in setting.guide_rows:
        if groups and _joins(setting, row, groups[-1]):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _joins(setting: Setting, row: GuideRow, group: Sequence[GuideRow]) -> bool:
    if rating_of(setting, group[0]) != rating_of(setting, row):
        return False
    group_answers = sum(member.answers for member in group)
    return not is_public(setting, min(row.answers, group_answers))


def _segments(rows: Sequence[RowView], unpublished: float) -> tuple[tuple[Segment, float], ...]:
    shares: list[tuple[Segment, float]] = []
    for rating in RATINGS:
        share = sum(row.share for row in rows if row.rating == rating)
        if share:
            shares.append((rating, share))
    if unpublished:
        shares.append(("unpublished", unpublished))
    return tuple(shares)


def _untested_sizes(setting: Setting) -> tuple[Sizes, ...]:
    occupied = [step.step for step in setting.published_steps or ()]
    gaps = []
    for lower, upper in pairwise(occupied):
        if steps.is_gap(lower, upper):
            gaps.append(sizes_in(setting, steps.high_of(lower), steps.high_of(upper - 1)))
    return tuple(gaps)


def _bars(setting: Setting) -> tuple[Bar, ...]:
    bars = []
    for row in setting.guide_rows:
        for step in steps_in(setting, [row]):
            bars.append(Bar(step.step, step.within / step.answers, rating_of(setting, row)))
    return tuple(bars) if len(bars) >= FEWEST_BARS else ()


def _row_view(setting: Setting, rows: Sequence[GuideRow], whole: int, *, public: bool) -> RowView:
    """One row as it is shown, from one or more joined rows. The bar has `whole` answers."""
    published = steps_in(setting, rows)
    answers = sum(row.answers for row in rows)
    figures = None
    if not public or is_public(setting, answers):
        error = sum(row.mean_abs_error * (row.answers / answers) for row in rows)
        bias = sum(row.bias * (row.answers / answers) for row in rows)
        figures = RowFigures(
            mean_abs_error=error,
            leans=leaning(bias, error),
            margin=None if public else rows[0].margin,
            within=hits_in(published),
            roughly_within=None if public else _rough_hits(setting, published),
        )
    return RowView(
        sizes=(label_of(setting, published),),
        share=answers / whole,
        rating=rating_of(setting, rows[0]),
        figures=figures,
        typical=_typical(setting, published) if public else None,
    )


def _typical(setting: Setting, published: Sequence[PublishedStep]) -> Typical | None:
    """The narrowest range of whole counts, tenfold at most, that the public may see figures of."""
    whole_steps = [step for step in published if step.low and step.low.is_integer()]
    for width in range(1, len(steps.MULTIPLES) + 1):
        ranges = [_steps_from(published, first, width) for first in whole_steps]
        fullest = max(ranges, key=lambda some_steps: hits_in(some_steps).answers, default=[])
        answers = hits_in(fullest).answers
        if is_public(setting, answers):
            error = sum(step.mean_abs_error * (step.answers / answers) for step in fullest)
            candidates = [step for step in fullest if step in whole_steps]
            commonest = max(candidates, key=lambda step: step.answers)
            return Typical(commonest.low or 0, tested_sizes(fullest), error)
    return None


def _steps_from(
    published: Sequence[PublishedStep], first: PublishedStep, width: int
) -> list[PublishedStep]:
    return [step for step in published if first.step <= step.step < first.step + width]


def _chart(setting: Setting) -> ChartCase:
    if all(rating_of(setting, row) == "dependable" for row in setting.guide_rows):
        return "always_close"
    shares = [row.within_share for row in setting.guide_rows]
    never_falls = all(upper >= lower - LEVEL_SLACK for lower, upper in pairwise(shares))
    if never_falls and shares[-1] >= shares[0] + CLEAR_RISE:
        return "rises"
    return "varies"
