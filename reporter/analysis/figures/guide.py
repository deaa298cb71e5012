"""The guide: which published counts can be used, counted from the counts of each size."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from reporter import steps
from reporter.analysis.figures.guide_cuts import row_spans
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS, Span, StepCounts
from reporter.analysis.figures.thresholds import count_needed
from reporter.analysis.statistics.sums import TallyRows, nearest_rank
from reporter.levels import Use
from reporter.signs import Signed
from reporter.tallies.request import Allowance

TrustedBasis = Literal["measured", "estimated"]

SHORTFALL_ALPHA = 0.01
TRUSTED_RANGE = 10  # times: the narrowest dependable range that is given an upper end


@dataclass(frozen=True)
class PublishedStep:
    """The published answers of one narrow step of size, such as 100 to 149."""

    low: float | None  # None below 1
    answers: int
    within: int  # how many of them are within the tolerance of the truth
    mean_abs_error: float

    @property
    def step(self) -> int:
        """Its number, as in reporter.steps."""
        return steps.step_of(self.low or 0)


@dataclass(frozen=True)
class GuideRow:
    """A range of published counts, with how far off they were and whether they can be used."""

    low: float | None  # None if it reaches below 1
    high: float  # excluded
    answers: int
    within_share: float  # of its answers, those within the tolerance
    mean_abs_error: float
    bias: Signed
    empty_share: float  # of its answers, those whose true count is 0
    margin: float  # the absolute error that `coverage` of its answers stay within
    use: Use

    def holds(self, count: float) -> bool:
        """Whether a published count lies in this row."""
        return (self.low is None or self.low <= count) and count < self.high


@dataclass(frozen=True)
class Guide:
    """A setting's advice by size of published count: the rows, and the range that is dependable.

    All fields are None for a table of errors, which has no counts to sort.
    """

    steps: tuple[PublishedStep, ...] | None = None
    rows: tuple[GuideRow, ...] | None = None
    trusted_from: float | None = None
    trusted_to: float | None = None  # excluded; None where the largest counts are dependable too
    basis: TrustedBasis | None = None  # of `trusted_from`
    doubted_from: float | None = None  # the largest counts fall short, but give no `trusted_to`
    last_row_apart: tuple[GuideRow, GuideRow] | None = None  # below `doubted_from`, and from it


def build_guide(
    published: TallyRows, margins: TallyRows, allowance: Allowance | None, coverage: Fraction
) -> Guide:
    """Makes the guide from the tallies by step of published count.

    Without an `allowance`, no threshold is estimated among sizes that were not tested.
    """
    counts = StepCounts(published, coverage)
    # These are places among the occupied steps. Counts are dependable from `start` to before
    # `end`, and from `weak_start` up they clearly fall short.
    weak_start = _weak_top(counts)
    start, end = _trusted_span(counts, weak_start)
    spans = row_spans(counts, start, end)
    rows = tuple(guide_row(counts, span, margins) for span in spans)
    guide = Guide(published_steps(published), rows)
    if start is None:
        return guide

    guide = replace(guide, trusted_from=counts.low(start), basis="measured")
    if end < len(counts.occupied):
        guide = replace(guide, trusted_to=counts.low(end))
    elif weak_start:
        last_row_start, _ = spans[-1]
        sound = guide_row(counts, (last_row_start, weak_start), margins)
        doubted = guide_row(counts, (weak_start, end), margins)
        guide = replace(guide, doubted_from=counts.low(weak_start), last_row_apart=(sound, doubted))
    if start in counts.after_gaps and allowance is not None:
        above = [first for first, _ in spans].index(start)
        estimate = _threshold_in_gap(rows[above - 1], rows[above], allowance)
        guide = replace(guide, trusted_from=min(estimate, counts.low(start)), basis="estimated")
    return guide


def published_steps(published: TallyRows) -> tuple[PublishedStep, ...]:
    """The figures of each step that holds answers."""
    columns = [published[name] for name in ("published_step", "answers", "within", "abs_error")]
    return tuple(
        PublishedStep(steps.low_of(step), answers, within, error / answers)
        for step, answers, within, error in zip(*columns, strict=True)
    )


def _threshold_in_gap(below: GuideRow, above: GuideRow, allowance: Allowance) -> float:
    """The size of which the larger margin beside a gap is within the tolerance."""
    margin = max(below.margin, above.margin)
    needed = count_needed(margin, allowance)
    return max(steps.edge_at_or_above(needed), below.high)


def _weak_top(counts: StepCounts) -> int | None:
    """The place from which the largest counts are clearly worse, as when they are clipped."""
    top = len(counts.occupied)
    first = top
    while first and counts.surplus[first - 1] < 0:
        first -= 1
    if first == top:
        return None
    from scipy import special  # slow to load

    answers = counts.answers((first, top))
    within = sum(counts.columns["within"][first:])
    binomial_p = special.betainc(answers - within, within + 1, 1 - float(counts.coverage))
    return first if binomial_p < SHORTFALL_ALPHA else None


def _trusted_span(counts: StepCounts, weak_start: int | None) -> tuple[int | None, int]:
    """It ends below the weak counts only if they are many, and a wide range is left."""
    top = len(counts.occupied)
    if weak_start and counts.answers((weak_start, top)) >= FEWEST_ANSWERS:
        start = counts.threshold(counts.surplus, weak_start)
        if start is not None and counts.low(start) * TRUSTED_RANGE <= counts.low(weak_start):
            return start, weak_start
    return counts.threshold(counts.surplus, top), top


def guide_row(counts: StepCounts, span: Span, margins: TallyRows) -> GuideRow:
    """The figures and the rating of the answers in a span of steps."""
    start, end = span
    first_step = counts.occupied[start]
    last_step = counts.occupied[end - 1]
    buckets = slice(*margins.array("published_step").searchsorted([first_step, last_step + 1]))
    margin = nearest_rank(
        margins.array("answers")[buckets], margins.array("largest_error")[buckets], counts.coverage
    )
    return GuideRow(
        low=steps.low_of(first_step),
        high=steps.high_of(last_step),
        answers=counts.answers(span),
        within_share=counts.mean("within", span),
        mean_abs_error=counts.mean("abs_error", span),
        bias=counts.mean("signed_error", span),
        empty_share=counts.mean("empty", span),
        margin=margin or 0.0,
        use=counts.use(span),
    )
