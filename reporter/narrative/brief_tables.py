"""What the plain brief says of one table: which sizes to use, its rows, and an example."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from reporter import steps
from reporter.levels import Use
from reporter.record.disclosure import PublicTable
from reporter.record.public_rows import PublicRow

# What a table's figures are called, and so what its sizes are the sizes of.
Noun = Literal["counts", "totals", "groups", "values"]
AdviceCase = Literal[
    "some",  # sizes are dependable, or all are
    "supposed",  # sizes should be, going by the average error alone
    "rough",  # sizes are a rough guide at best
    "none",
    "too_few",
    "unpublished",
]

SMALL_EXAMPLE = 5  # times smaller than the large one, so that the picture shows a contrast


@dataclass(frozen=True)
class Span:
    """A range of published sizes, as it is printed."""

    case: Literal["any", "under", "from", "whole", "fractional"]
    low: float  # 0 where it has no lower end
    high: float  # excluded; infinite where it has no upper end

    @property
    def last(self) -> float:
        """The last whole size in it."""
        return self.high - 1


@dataclass(frozen=True)
class Line:
    """A row of the plain brief's table of count sizes, margins and ratings."""

    span: Span
    use: Use | None  # None, as the margin is, where there are too few groups to tell
    margin: float | None


@dataclass(frozen=True)
class Advice:
    """Which of a table's figures to use, and which to avoid."""

    case: AdviceCase
    spans: tuple[Span, ...] = ()  # the sizes that the case speaks of, the smallest first
    avoid: Span | None = None  # the unreliable sizes at the lower end, or else at the upper

    @property
    def avoids_all_smaller(self) -> bool:
        """Whether the sizes to avoid end where the sizes to use begin."""
        return self.avoid is not None and self.avoid.high == self.spans[0].low


@dataclass(frozen=True)
class Example:
    """A count that a reader might meet, with the range that its true value is likely in."""

    count: float
    low: float
    high: float
    line: Line  # that it lies in


@dataclass(frozen=True)
class TableView:
    """The content that the plain brief shows for one published table."""

    public: PublicTable
    noun: Noun
    advice: Advice
    lines: tuple[Line, ...]  # the largest sizes first
    has_zero_line: bool
    has_untested: bool  # sizes between two lines
    margin: float | None  # the widest among the lines that the advice speaks of
    rests_on_few: bool  # the smallest dependable sizes are those of few groups
    examples: tuple[Example, ...]  # a count that is best used, and perhaps a small one


def table_view(table: PublicTable) -> TableView:
    """Decides what is said of one table."""
    is_counts = table.kind == "count"
    has_zero_line = is_counts and bool(table.rows) and table.rows[0].low is None
    rows = list(table.rows)
    if has_zero_line and rows[0].high == 1 and not table.has_negatives and len(rows) > 1:
        del rows[0]  # the line on zeros takes its place
    lines = [_line(row, table, is_last=row is rows[-1]) for row in rows]
    advice = _advice(table, lines)
    best_use = "rough" if advice.case == "rough" else "dependable"
    margins = [line.margin for line in lines if line.margin and line.use == best_use]
    dependable = [row for row in rows if row.use == "dependable"]
    return TableView(
        public=table,
        noun=_noun(table),
        advice=advice,
        lines=tuple(reversed(lines)),
        has_zero_line=has_zero_line,
        has_untested=any(lower.high != upper.low for lower, upper in pairwise(rows)),
        margin=max(margins, default=None),
        rests_on_few=bool(dependable) and dependable[0].has_few_groups,
        examples=_examples(rows, lines) if is_counts else (),
    )


def span_of(low: float, high: float = math.inf) -> Span:
    """The sizes from `low` to under `high`, with the case that words them."""
    if math.isinf(high):
        return Span("from" if low else "any", low, high)
    if not low:
        return Span("under", low, high)
    is_whole = float(low).is_integer() and float(high).is_integer() and high - low > 1
    return Span("whole" if is_whole else "fractional", low, high)


def _noun(table: PublicTable) -> Noun:
    if table.kind == "count":
        return "totals" if table.derived else "counts"
    return "groups" if table.goes_by_group else "values"


def _line(row: PublicRow, table: PublicTable, *, is_last: bool) -> Line:
    low = row.low or 0
    if table.threshold and steps.step_of(table.threshold) == steps.step_of(low):
        low = table.threshold  # nothing smaller is published
    return Line(span_of(low, math.inf if is_last else row.high), row.use, row.margin)


def _advice(table: PublicTable, lines: Sequence[Line]) -> Advice:
    if table.supposed_from:
        return Advice("supposed", (span_of(table.supposed_from),))
    if table.typical_error:
        return Advice("none")
    if not lines:
        return Advice("unpublished")
    if not any(line.use for line in lines):
        return Advice("too_few")
    dependable = _runs(lines, "dependable")
    usable = dependable or _runs(lines, "rough")
    if not usable:
        return Advice("none")
    return Advice("some" if dependable else "rough", usable, _sizes_to_avoid(lines))


def _runs(lines: Sequence[Line], use: Use) -> tuple[Span, ...]:
    """The sizes that have this rating, with neighbouring lines taken together."""
    spans = []
    for rating, group in groupby(lines, lambda line: line.use):
        run = list(group)
        if rating == use:
            spans.append(span_of(run[0].span.low, run[-1].span.high))
    return tuple(spans)


def _sizes_to_avoid(lines: Sequence[Line]) -> Span | None:
    unreliable = _runs(lines, "unreliable")
    if lines[0].use == "unreliable":
        return span_of(0, unreliable[0].high)
    return unreliable[-1] if lines[-1].use == "unreliable" else None


def _examples(rows: Sequence[PublicRow], lines: Sequence[Line]) -> tuple[Example, ...]:
    """The count is one that a reader can use, if there is any. The small one is rated worse."""
    choices = [
        _example(count, line)
        for row, line in zip(rows, lines, strict=True)
        for count in _round_counts(line.span.low, row.high)
        if line.margin
    ]
    if not choices:
        return ()
    large = choices[-1]
    for use in ("rough", "dependable"):
        rated = [choice for choice in choices if choice.line.use == use]
        if rated:
            in_first_line = [choice for choice in rated if choice.line == rated[0].line]
            large = in_first_line[:2][-1]  # not on the line's edge, if it has another
    small = [
        choice
        for choice in choices
        if choice.count * SMALL_EXAMPLE <= large.count and choice.line.use != large.line.use
    ]
    return (large, small[-1]) if small else (large,)


def _round_counts(low: float, high: float) -> list[float]:
    return [edge for edge in steps.EDGES if low <= edge < high and edge.is_integer()]


def _example(count: float, line: Line) -> Example:
    margin = line.margin or 0
    return Example(count, max(count - margin, 0), count + margin, line)
