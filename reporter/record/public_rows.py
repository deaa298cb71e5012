"""Cuts a table's published counts into the one set of rows that the public may see figures of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from reporter import steps
from reporter.analysis.figures.guide import GuideRow
from reporter.analysis.figures.setting import Setting
from reporter.levels import Use, round_float_noise

FIRM_GROUPS = 50  # a rating that rests on fewer is said to rest on few
# A row of few groups joins a neighbour unless that would widen its margin by more than this.
MOST_WIDENING = 2
# Below this, a close count is an exact one, so whether a few such joined a row would tell them.
TINY = 10
_BEST_FIRST = ("dependable", "rough", "unreliable", None)


@dataclass(frozen=True)
class PublicRow:
    """A range of published sizes, with all that the public may learn of its errors."""

    low: float | None  # included; None if it reaches below 1
    high: float  # excluded. In the last row, it is where the tested sizes end
    # The next two are None together, in a row of too few groups to say anything of.
    use: Use | None
    # At least `coverage` of the row's values were this close to the truth. It is rounded up to
    # 1, 1.5, 2, 3, 5 or 7 times a power of ten, and is never 0.
    margin: float | None
    has_few_groups: bool  # under FIRM_GROUPS, so that a fresh release may be rated otherwise

    def holds(self, size: float) -> bool:
        """Whether a published size lies in this row."""
        return (self.low is None or self.low <= size) and size < self.high


@dataclass(frozen=True)
class _Stretch:
    """Neighbouring rows of the guide, while they are being joined."""

    low: float | None
    high: float
    use: Use | None
    margin: float
    answers: int


def public_rows(setting: Setting, fewest_answers: int) -> tuple[PublicRow, ...]:
    """The rows from the smallest sizes up. One with under `fewest_answers` gets no figures."""
    stretches = [stretch for row in setting.guide_rows for stretch in _stretches_of(row, setting)]
    stretches = _with_small_ones_joined(stretches, fewest_answers)
    for place, stretch in enumerate(stretches):
        if stretch.answers < fewest_answers:
            stretches[place] = replace(stretch, use=None, margin=0)
    stretches = _without_narrow_gaps(_with_equals_joined(stretches))
    return tuple(
        PublicRow(
            low=stretch.low,
            high=stretch.high,
            use=stretch.use,
            margin=stretch.margin if stretch.use else None,
            has_few_groups=stretch.answers < FIRM_GROUPS * setting.trials,
        )
        for stretch in stretches
    )


def coarse(error: float, *, is_whole: bool) -> float:
    """An error rounded up to a step's edge. An error of 0 becomes 1, as it would tell the truth."""
    error = round_float_noise(error)
    if is_whole or not error:
        return float(math.ceil(steps.edge_at_or_above(error)))
    if error >= 1:
        return steps.edge_at_or_above(error)
    unit = 10.0 ** math.floor(math.log10(error))
    return round_float_noise(unit * steps.edge_at_or_above(round_float_noise(error / unit)))


def _stretches_of(row: GuideRow, setting: Setting) -> list[_Stretch]:
    """A row of the guide, cut wherever it spans sizes that were not tested."""
    margin = coarse(row.margin, is_whole=setting.kind == "count")
    stretches: list[_Stretch] = []
    for step in setting.published_steps or ():
        if not row.holds(step.low or 0):
            continue
        stretch = _Stretch(step.low, steps.high_of(step.step), row.use, margin, step.answers)
        if stretches and not _is_gap(stretches[-1], stretch):
            stretch = _joined(stretches.pop(), stretch)
        stretches.append(stretch)
    return stretches


def _joined(lower: _Stretch, upper: _Stretch) -> _Stretch:
    """Two stretches of one rating as one. The wider margin holds for both."""
    margin = max(lower.margin, upper.margin)
    return _Stretch(lower.low, upper.high, lower.use, margin, lower.answers + upper.answers)


def _with_small_ones_joined(stretches: Sequence[_Stretch], fewest_answers: int) -> list[_Stretch]:
    joined: list[_Stretch] = []
    for _, rated_alike in groupby(stretches, lambda stretch: stretch.use):
        first, *others = rated_alike
        joined.append(first)
        for stretch in others:
            if _may_join(joined[-1], stretch, fewest_answers):
                joined[-1] = _joined(joined[-1], stretch)
            else:
                joined.append(stretch)
    return joined


def _may_join(lower: _Stretch, upper: _Stretch, fewest_answers: int) -> bool:
    smaller, larger = sorted((lower, upper), key=lambda stretch: stretch.answers)
    if smaller.answers >= fewest_answers or _is_gap(lower, upper):
        return False
    if any(side.answers < fewest_answers and side.high <= TINY for side in (lower, upper)):
        return False
    return larger.answers < fewest_answers or smaller.margin <= MOST_WIDENING * larger.margin


def _with_equals_joined(stretches: Sequence[_Stretch]) -> list[_Stretch]:
    joined: list[_Stretch] = []
    for stretch in stretches:
        is_equal = joined and (joined[-1].use, joined[-1].margin) == (stretch.use, stretch.margin)
        if is_equal and not _is_gap(joined[-1], stretch):
            joined[-1] = _joined(joined[-1], stretch)
        else:
            joined.append(stretch)
    return joined


def _without_narrow_gaps(stretches: Sequence[_Stretch]) -> list[_Stretch]:
    """Gives the few sizes between two neighbours to the one that is rated worse."""
    closed = list(stretches)
    for place in range(1, len(closed)):
        lower, upper = closed[place - 1], closed[place]
        if _is_gap(lower, upper):
            continue
        if _BEST_FIRST.index(upper.use) > _BEST_FIRST.index(lower.use):
            closed[place] = replace(upper, low=lower.high)
        else:
            closed[place - 1] = replace(lower, high=upper.low or lower.high)
    return closed


def _is_gap(lower: _Stretch, upper: _Stretch) -> bool:
    """Whether the sizes between two stretches count as untested."""
    return lower.high * steps.GAP < (upper.low or 0)
