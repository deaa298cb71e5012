"""The guide: which published counts can be used, counted from the counts of each size."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Literal

from reporter import steps
from reporter.analysis.figures.thresholds import holds_from, share_surplus
from reporter.analysis.statistics.sums import TallyRows, nearest_rank
from reporter.levels import Use, round_float_noise

TrustedBasis = Literal["measured", "estimated"]
Span = tuple[int, int]  # places among the occupied steps; the end is excluded

MOST_ROWS = 7
FEWEST_ANSWERS = 10
SHORTFALL_ALPHA = 0.01
TRUSTED_RANGE = 10


@dataclass(frozen=True)
class PublishedStep:
    low: float | None  # None below 1
    answers: int
    within: int
    mean_abs_error: float

    @property
    def step(self) -> int:
        return steps.step_of(self.low or 0)


@dataclass(frozen=True)
class GuideRow:
    low: float | None  # None if it reaches below 1
    high: float  # excluded
    answers: int
    within_share: float
    mean_abs_error: float
    bias: float
    empty_share: float
    margin: float
    use: Use

    def holds(self, count: float) -> bool:
        return (self.low is None or self.low <= count) and count < self.high


@dataclass(frozen=True)
class Guide:
    steps: tuple[PublishedStep, ...] | None = None
    rows: tuple[GuideRow, ...] | None = None
    trusted_from: float | None = None
    trusted_to: float | None = None
    basis: TrustedBasis | None = None
    doubted_from: float | None = None  # the largest counts fall short, but give no `trusted_to`
    last_row_apart: tuple[GuideRow, GuideRow] | None = None  # below `doubted_from`, and from it


class _Counts:
    """The occupied steps of published count, summed over any span of them."""

    def __init__(self, published: TallyRows, coverage: Fraction) -> None:
        self.coverage = coverage
        self.occupied: list[int] = published["published_step"]
        self.columns = {
            name: published[name]
            for name in (
                "answers",
                "within",
                "roughly_within",
                "empty",
                "abs_error",
                "signed_error",
            )
        }
        answers = self.columns["answers"]
        self.surplus = share_surplus(self.columns["within"], answers, coverage)
        self.rough_surplus = share_surplus(self.columns["roughly_within"], answers, coverage)
        self.after_gaps = {
            place
            for place, (lower, upper) in enumerate(pairwise(self.occupied), start=1)
            if upper > lower + 1 and steps.is_gap(lower, upper)
        }
        self._running = [
            [0, *accumulate(values)] for values in (answers, self.surplus, self.rough_surplus)
        ]

    def answers(self, span: Span) -> int:
        count: int = self._running[0][span[1]] - self._running[0][span[0]]
        return count

    def mean(self, name: str, span: Span) -> float:
        return math.fsum(self.columns[name][slice(*span)]) / self.answers(span)

    def use(self, span: Span) -> Use:
        _, close, rough = self._running
        if close[span[1]] >= close[span[0]]:
            return "dependable"
        return "rough" if rough[span[1]] >= rough[span[0]] else "unreliable"

    def threshold(self, surplus: list[int], end: int) -> int | None:
        start = holds_from(self.occupied[:end], surplus[:end])
        enough = start is not None and self.answers((start, end)) >= FEWEST_ANSWERS
        return start if enough else None

    def low(self, place: int) -> float:
        return steps.low_of(self.occupied[place]) or 0


def build_guide(
    published: TallyRows, margins: TallyRows, tolerance: float | None, coverage: Fraction
) -> Guide:
    """From the tallies by step of published count, to the threshold and the rows around it.

    `start`, `end` and `weak` are places among the occupied steps. Counts are dependable from
    `start` to before `end`; from `weak` up they clearly fall short.
    """
    counts = _Counts(published, coverage)
    weak = _weak_top(counts)
    start, end = _trusted_span(counts, weak)
    spans = _row_spans(counts, start, end)
    rows = _rows(counts, spans, margins)
    tallies = (published[name] for name in ("published_step", "answers", "within", "abs_error"))
    found = tuple(
        PublishedStep(steps.low_of(step), answers, within, error / answers)
        for step, answers, within, error in zip(*tallies, strict=True)
    )
    if start is None:
        return Guide(found, rows)
    trusted_to = counts.low(end) if end < len(counts.occupied) else None
    guide = Guide(found, rows, counts.low(start), trusted_to, "measured")
    if weak and not trusted_to:
        sound, doubted = _rows(counts, [(spans[-1][0], weak), (weak, end)], margins)
        guide = replace(guide, doubted_from=counts.low(weak), last_row_apart=(sound, doubted))
    if start not in counts.after_gaps or tolerance is None:
        return guide
    above = [first for first, _ in spans].index(start)
    margin = max(rows[above - 1].margin, rows[above].margin)
    estimate = steps.edge_at_or_above(round_float_noise(margin / tolerance))
    inside_gap = min(max(estimate, rows[above - 1].high), counts.low(start))
    return replace(guide, trusted_from=inside_gap, basis="estimated")


def _weak_top(counts: _Counts) -> int | None:
    """Where the largest counts begin to be clearly worse, as when they are clipped."""
    top = first = len(counts.occupied)
    while first and counts.surplus[first - 1] < 0:
        first -= 1
    if first == top:
        return None
    from scipy import special  # slow to load

    answers, within = counts.answers((first, top)), sum(counts.columns["within"][first:])
    binomial_p = special.betainc(answers - within, within + 1, 1 - float(counts.coverage))
    return first if binomial_p < SHORTFALL_ALPHA else None


def _trusted_span(counts: _Counts, weak: int | None) -> tuple[int | None, int]:
    top = len(counts.occupied)
    if weak and counts.answers((weak, top)) >= FEWEST_ANSWERS:
        start = counts.threshold(counts.surplus, weak)
        if start is not None and counts.low(start) * TRUSTED_RANGE <= counts.low(weak):
            return start, weak
    return counts.threshold(counts.surplus, top), top


def _row_spans(counts: _Counts, start: int | None, end: int) -> list[Span]:
    occupied = counts.occupied
    thresholds = {0, start or 0, end, len(occupied)}
    rough = counts.threshold(counts.rough_surplus, end)
    decades = enumerate(pairwise(map(steps.decade_of, occupied)), start=1)
    natural = {place for place, (lower, upper) in decades if lower != upper or place == rough}
    cuts = sorted(thresholds | natural | counts.after_gaps)

    def worth(at: int) -> tuple[bool, bool, bool, int]:
        """What a reader would lose if the rows on both sides of `cuts[at]` were one."""
        lower, upper = (cuts[at - 1], cuts[at]), (cuts[at], cuts[at + 1])
        differ = counts.use(lower) != counts.use(upper)
        size = counts.answers((lower[0], upper[1]))
        return cuts[at] in counts.after_gaps, differ, cuts[at] == rough, size

    def removable() -> list[int]:
        return [at for at, place in enumerate(cuts) if place not in thresholds]

    def is_small(at: int) -> bool:
        return counts.answers((cuts[at], cuts[at + 1])) < FEWEST_ANSWERS

    while beside_small := [at for at in removable() if is_small(at - 1) or is_small(at)]:
        del cuts[min(beside_small, key=worth)]
    # Every range that starts at the threshold holds, so merging downwards always ends.
    for at in reversed(removable()):
        is_trusted = start is not None and start < cuts[at] < end
        if is_trusted and counts.use((cuts[at], cuts[at + 1])) != "dependable":
            del cuts[at]
    # Unusable counts below 1 need no row of their own beside unusable ones below 10.
    if cuts[1:2] == [1] and 1 not in thresholds and occupied[0] == steps.BELOW_ONE:
        alike = counts.use((0, 1)) == counts.use((1, cuts[2])) == "unreliable"
        if alike and steps.decade_of(occupied[cuts[2] - 1]) == 0 and 1 not in counts.after_gaps:
            del cuts[1]
    while len(cuts) > MOST_ROWS + 1:
        del cuts[min(removable(), key=worth)]
    return list(pairwise(cuts))


def _rows(counts: _Counts, spans: list[Span], margins: TallyRows) -> tuple[GuideRow, ...]:
    bounds = [(counts.occupied[start], counts.occupied[end - 1] + 1) for start, end in spans]
    places = margins.array("published_step").searchsorted(bounds).tolist() if bounds else []
    answers, errors = margins.array("answers"), margins.array("largest_error")
    return tuple(
        GuideRow(
            low=steps.low_of(first),
            high=steps.high_of(above - 1),
            answers=counts.answers(span),
            within_share=counts.mean("within", span),
            mean_abs_error=counts.mean("abs_error", span),
            bias=counts.mean("signed_error", span),
            empty_share=counts.mean("empty", span),
            margin=nearest_rank(answers[start:end], errors[start:end], counts.coverage) or 0.0,
            use=counts.use(span),
        )
        for span, (first, above), (start, end) in zip(spans, bounds, places, strict=True)
    )
