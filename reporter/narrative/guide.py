"""The guide as a table, a bar and a chart."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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

COUNTED_SINGLY = 100  # fewer answers are given as "19 of 19"
FEWEST_BARS = 3
LEVEL_SLACK, CLEAR_RISE = 0.02, 0.1


@dataclass(frozen=True)
class Sizes:
    """A range of published counts, as in "under 10", "10 to 99" or "1.5 to under 2"."""

    case: Literal["under", "whole", "fractional"]
    low: float
    high: float  # excluded
    last: float  # the last whole count


@dataclass(frozen=True)
class Hits:
    case: Literal["counted", "all", "none", "per_hundred"]
    hits: int
    answers: int

    @property
    def share(self) -> float:
        return self.hits / self.answers


@dataclass(frozen=True)
class RowFigures:
    mean_abs_error: float
    leans: Literal["low", "high"] | None
    margin: float | None  # never for the public: of few answers, it is the largest error
    within: Hits


@dataclass(frozen=True)
class Typical:
    count: float
    sizes: tuple[Sizes, ...]  # around it
    mean_abs_error: float


@dataclass(frozen=True)
class RowView:
    sizes: tuple[Sizes, ...]  # several if the row spans sizes that were not tested
    share: float  # of the published counts
    rating: Rating
    figures: RowFigures | None  # None where so few groups would be given away
    typical: Typical | None  # for the brief's example


@dataclass(frozen=True)
class Bar:
    step: int
    within_share: float
    rating: Rating


@dataclass(frozen=True)
class GuideView:
    rows: tuple[RowView, ...]  # the largest counts first
    shares: tuple[tuple[Rating, float], ...]
    untested: tuple[Sizes, ...]
    has_leans: bool
    withholds: bool
    bars: tuple[Bar, ...]  # none if there are too few for a chart
    chart: Literal["rises", "always_close", "varies"]


def sizes_of(low: float | None, high: float) -> Sizes:
    is_whole = low and low.is_integer() and high.is_integer() and high - low > 1
    case: Literal["under", "whole", "fractional"] = "whole" if is_whole else "fractional"
    return Sizes(case if low else "under", low or 0, high, int(high) - 1)


def size_class_of(low: float) -> tuple[int, int]:
    """The first and the last count of a class of true answers."""
    return int(low), max(int(low) * 10 - 1, 0)


def hits_in(own: Iterable[PublishedStep]) -> Hits:
    pairs = [(step.within, step.answers) for step in own]
    hits, answers = sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    if answers < COUNTED_SINGLY:
        return Hits("counted", hits, answers)
    return Hits("all" if hits == answers else "per_hundred" if hits else "none", hits, answers)


def rating_of(setting: Setting, row: GuideRow) -> Rating:
    """A handful of close answers is no evidence that others of their size will be."""
    falls_short = row.use == "unreliable" or row.high > (setting.ceiling or math.inf)
    is_known = falls_short and setting.published_answers >= FEWEST_ANSWERS
    return row.use if is_known or row.answers >= FEWEST_ANSWERS else "too_few"


def leaning(bias: float, mean_abs_error: float) -> Literal["low", "high"] | None:
    if not bias or abs(bias) < STRONG * mean_abs_error:
        return None
    return "low" if bias < 0 else "high"


def steps_in(setting: Setting, rows: Sequence[GuideRow]) -> list[PublishedStep]:
    every = setting.published_steps or ()
    return [step for step in every if any(row.holds(step.low or 0) for row in rows)]


def tested_sizes(own: Sequence[PublishedStep]) -> tuple[Sizes, ...]:
    """The ranges that these steps cover, parted where sizes were not tested."""
    stretches = [[own[0].step]]
    for lower, upper in pairwise(step.step for step in own):
        if steps.is_gap(lower, upper):
            stretches.append([])
        stretches[-1].append(upper)
    return tuple(sizes_of(steps.low_of(one[0]), steps.high_of(one[-1])) for one in stretches)


def guide_view(setting: Setting, *, public: bool) -> GuideView | None:
    if not setting.guide:
        return None
    groups = joined_if_small(setting) if public else [[row] for row in setting.guide_rows]
    rows = [_row_view(setting, group, public=public) for group in groups]
    shares = [
        (rating, sum(row.share for row in rows if row.rating == rating)) for rating in RATINGS
    ]
    occupied = [step.step for step in setting.published_steps or ()]
    bars = [
        Bar(step.step, step.within / step.answers, rating_of(setting, row))
        for row in setting.guide_rows
        for step in steps_in(setting, [row])
    ]
    return GuideView(
        rows=tuple(reversed(rows)),
        shares=tuple((rating, share) for rating, share in shares if share),
        untested=tuple(
            sizes_of(steps.high_of(lower), steps.high_of(upper - 1))
            for lower, upper in pairwise(occupied)
            if steps.is_gap(lower, upper)
        ),
        has_leans=any(row.figures and row.figures.leans for row in rows),
        withholds=not all(row.figures for row in rows),
        bars=tuple(bars) if len(bars) >= FEWEST_BARS and not public else (),
        chart=_chart(setting),
    )


def is_public(setting: Setting, answers: int) -> bool:
    return answers >= FEWEST_GROUPS * setting.trials


def joined_if_small(setting: Setting) -> list[list[GuideRow]]:
    """Rows of too few groups for the public join a neighbour that is rated alike."""
    groups: list[list[GuideRow]] = []
    for row in setting.guide_rows:
        last = groups[-1] if groups else []
        fewest = min(row.answers, sum(one.answers for one in last))
        is_alike = last and rating_of(setting, last[0]) == rating_of(setting, row)
        if is_alike and not is_public(setting, fewest):
            last.append(row)
        else:
            groups.append([row])
    return groups


def _row_view(setting: Setting, rows: Sequence[GuideRow], *, public: bool) -> RowView:
    own = steps_in(setting, rows)
    answers = sum(row.answers for row in rows)
    error = sum(row.mean_abs_error * (row.answers / answers) for row in rows)
    bias = sum(row.bias * (row.answers / answers) for row in rows)
    figures = RowFigures(
        error, leaning(bias, error), None if public else rows[0].margin, hits_in(own)
    )
    return RowView(
        sizes=tested_sizes(own),
        share=answers / setting.published_answers,
        rating=rating_of(setting, rows[0]),
        figures=figures if not public or is_public(setting, answers) else None,
        typical=_typical(setting, own) if public else None,
    )


def _typical(setting: Setting, own: Sequence[PublishedStep]) -> Typical | None:
    """The narrowest range of whole counts, tenfold at most, that the public may see figures of."""
    whole = [step for step in own if step.low and step.low.is_integer()]
    for width in range(1, len(steps.MULTIPLES) + 1):
        ranges = ([s for s in own if 0 <= s.step - first.step < width] for first in whole)
        fullest = max(ranges, key=lambda some: hits_in(some).answers, default=[])
        if is_public(setting, answers := hits_in(fullest).answers):
            error = sum(step.mean_abs_error * (step.answers / answers) for step in fullest)
            count = max((s for s in fullest if s in whole), key=lambda step: step.answers).low
            return Typical(count or 0, tested_sizes(fullest), error)
    return None


def _chart(setting: Setting) -> Literal["rises", "always_close", "varies"]:
    if all(rating_of(setting, row) == "dependable" for row in setting.guide_rows):
        return "always_close"
    shares = [row.within_share for row in setting.guide_rows]
    steady = all(upper >= lower - LEVEL_SLACK for lower, upper in pairwise(shares))
    return "rises" if steady and shares[-1] >= shares[0] + CLEAR_RISE else "varies"
