"""A setting's published answers by step of size, summed and rated over any span of steps."""

import math
from fractions import Fraction
from itertools import accumulate, pairwise

from reporter import steps
from reporter.analysis.figures.thresholds import holds_from, share_surplus
from reporter.analysis.statistics.sums import TallyRows
from reporter.levels import Use

Span = tuple[int, int]  # places among the occupied steps; the end is excluded

FEWEST_ANSWERS = 10  # that a threshold, or a row of the guide, may rest on


class StepCounts:
    """The steps of published count that hold answers, with how many of each were close.

    A "place" is an index into `occupied`.
    """

    def __init__(self, published: TallyRows, coverage: Fraction) -> None:
        self.coverage = coverage
        self.occupied: list[int] = published["published_step"]
        names = ("answers", "within", "roughly_within", "empty", "abs_error", "signed_error")
        self.columns = {name: published[name] for name in names}
        answers = self.columns["answers"]
        self.surplus = share_surplus(self.columns["within"], answers, coverage)
        self.rough_surplus = share_surplus(self.columns["roughly_within"], answers, coverage)
        self.after_gaps = set()  # the places that have untested sizes just below them
        for place, (lower, upper) in enumerate(pairwise(self.occupied), start=1):
            if upper > lower + 1 and steps.is_gap(lower, upper):
                self.after_gaps.add(place)
        self._answers_below: list[int] = [0, *accumulate(answers)]
        self._surplus_below = [0, *accumulate(self.surplus)]
        self._rough_surplus_below = [0, *accumulate(self.rough_surplus)]

    def answers(self, span: Span) -> int:
        """How many answers the span holds."""
        start, end = span
        return self._answers_below[end] - self._answers_below[start]

    def mean(self, tally: str, span: Span) -> float:
        """A tally of the span, per answer."""
        start, end = span
        return math.fsum(self.columns[tally][start:end]) / self.answers(span)

    def use(self, span: Span) -> Use:
        """The rating of the span's answers taken together."""
        start, end = span
        if self._surplus_below[end] >= self._surplus_below[start]:
            return "dependable"
        if self._rough_surplus_below[end] >= self._rough_surplus_below[start]:
            return "rough"
        return "unreliable"

    def threshold(self, surplus: list[int], end: int) -> int | None:
        """The place from which every range up to `end` holds, if enough answers show it."""
        start = holds_from(self.occupied[:end], surplus[:end])
        if start is None or self.answers((start, end)) < FEWEST_ANSWERS:
            return None
        return start

    def low(self, place: int) -> float:
        """The smallest count of the step at that place."""
        return steps.low_of(self.occupied[place]) or 0
