"""Where the truth likely lies, for a published value, a gap between two, and a total of many.

templates/lookup/ranges.js does the same in the browser, and a test holds the two together.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.levels import Use, rough_limit, round_float_noise
from reporter.record.disclosure import AMOUNTS, PublicTable

# Of its margin: how far a count that was clamped at 0 lies below the truth on average, at most.
ZERO_SHORTFALL = 1 / 3


@dataclass(frozen=True)
class RangeRow:
    """A range of published sizes, with how far its values may lie from the truth."""

    low: float | None  # included; None if it reaches below 1
    high: float  # excluded
    use: Use | None  # None, as the margin is, where there were too few groups
    margin: float | None
    # The share of a published value by which the truth may lie above it, if that is more than
    # the margin. Bounding takes most from the very largest counts, which one margin misses.
    shortfall: float


@dataclass(frozen=True)
class RangeRule:
    """One table's margins and bounds, from which the likely range of a true value is worked out."""

    rows: tuple[RangeRow, ...]
    is_whole: bool  # its true values are whole numbers
    lowest: float | None  # that a true value can be
    highest: float | None
    needs_group: bool  # a value's row goes by the published count of its group
    can_add: bool  # a total of its values means something
    gap_is_independent: bool  # the two errors of a gap partly cancel
    total_is_independent: bool  # so do the many errors of a total
    clear_from: float  # below this size, a clamp or a threshold makes values run high

    def row_of(self, size: float) -> RangeRow | None:
        """The row that a published size lies in. None if that size was not tested."""
        if not (self.is_whole or self.needs_group):
            size = abs(size)
        for row in self.rows:
            if (row.low is None or row.low <= size) and size < row.high:
                return row
        return None


@dataclass(frozen=True)
class Figure:
    """A published value whose size was tested."""

    value: float
    size: float  # the value itself, or the published count of its group
    margin: float
    excess: float  # how much further than the margin the truth may lie above it


def range_rule(table: PublicTable, tolerance: float) -> RangeRule:
    """How the ranges of a table are worked out."""
    rated = [row for row in table.rows if row.use]
    rows = []
    for row in table.rows:
        is_top = bool(rated) and row is rated[-1]
        shortfall = _shortfall(table, row.use, tolerance) if is_top else 0
        rows.append(RangeRow(row.low, row.high, row.use, row.margin, shortfall))
    return RangeRule(
        rows=tuple(rows),
        is_whole=table.kind == "count",
        lowest=0 if table.kind in ("count", "share") else None,
        highest=100 if table.kind == "share" else None,
        needs_group=table.goes_by_group,
        can_add=table.kind in ("count", "sum"),
        gap_is_independent=table.has_independent_noise,
        # A configured total may hold clamped counts at any size, and their errors pile up.
        total_is_independent=table.has_independent_noise and not table.derived,
        clear_from=table.clear_from,
    )


def figure_of(rule: RangeRule, value: float, size: float) -> Figure | None:
    """A value with its margin. None if nothing can be said of its size."""
    row = rule.row_of(size)
    if row is None or row.margin is None:
        return None
    return Figure(value, size, row.margin, max(value * row.shortfall - row.margin, 0))


def value_range(rule: RangeRule, figure: Figure) -> tuple[float, float]:
    """The range of one true value. It never shrinks to 0 alone, which would name an empty group."""
    nearest = _possible(rule, figure.value)
    low = min(figure.value, nearest) - figure.margin
    high = max(figure.value, nearest) + figure.margin + figure.excess
    return _outwards(rule, _possible(rule, low), _possible(rule, high))


def gap_margin(first: float, second: float, *, is_independent: bool, is_whole: bool) -> float:
    """How far apart two values with these margins must be, rounded up to a number to remember."""
    margin = math.hypot(first, second) if is_independent else first + second
    return _rounded_up(margin, parts=2, is_whole=is_whole)


def gap_range(rule: RangeRule, first: Figure, second: Figure) -> tuple[float, float]:
    """The range of the first true value less the second."""
    margin = gap_margin(
        first.margin, second.margin, is_independent=rule.gap_is_independent, is_whole=rule.is_whole
    )
    gap = first.value - second.value
    excess = first.excess - second.excess  # what shrinks both values shrinks their gap too
    return _outwards(rule, gap - margin + min(excess, 0), gap + margin + max(excess, 0))


def total_range(rule: RangeRule, figures: Sequence[Figure]) -> tuple[float, float]:
    """The range of the sum of the true values."""
    if len(figures) == 1:
        return value_range(rule, figures[0])
    if rule.total_is_independent:
        below, above = _independent_reach(rule, figures)
    else:
        below = sum(figure.margin for figure in figures)
        above = below + sum(figure.excess for figure in figures)
    total = math.fsum(figure.value for figure in figures)
    low = total - _rounded_up(below, parts=10, is_whole=rule.is_whole)
    high = _possible(rule, total) + _rounded_up(above, parts=10, is_whole=rule.is_whole)
    return _outwards(rule, _possible(rule, low), high)


def _independent_reach(rule: RangeRule, figures: Sequence[Figure]) -> tuple[float, float]:
    """How far below and above a total the truth may lie, where its noise partly cancels."""
    clear_squares = small_squares = piled_up = lost = 0.0
    for figure in figures:
        if not rule.clear_from or figure.size >= rule.clear_from:
            clear_squares += figure.margin**2
            continue
        small_squares += figure.margin**2
        # It may have been published only because its noise was upward, so that does not cancel.
        piled_up += min(figure.margin, max(figure.value, 0)) if rule.is_whole else figure.margin
        if figure.size < ZERO_SHORTFALL * figure.margin:
            lost += ZERO_SHORTFALL * figure.margin
    return math.sqrt(clear_squares) + piled_up, math.sqrt(clear_squares + small_squares) + lost


def _shortfall(table: PublicTable, use: Use | None, tolerance: float) -> float:
    lean = table.lean
    if table.kind != "count" or table.has_independent_noise or not lean or lean.direction != "low":
        return 0
    start = AMOUNTS[lean.amount]
    share = min((edge for edge in AMOUNTS.values() if edge > start), default=start)
    # The lean counts missing groups too, so the row's rating may well be the closer limit.
    if use == "dependable":
        share = min(share, tolerance)
    elif use == "rough":
        share = min(share, rough_limit(tolerance))
    return share / (1 - share)


def _possible(rule: RangeRule, value: float) -> float:
    """The nearest number that a true value can be."""
    if rule.lowest is not None:
        value = max(value, rule.lowest)
    if rule.highest is not None:
        value = min(value, rule.highest)
    return value


def _rounded_up(margin: float, *, parts: int, is_whole: bool) -> float:
    """A margin rounded up to one of so many `parts` of its power of ten."""
    if not margin:
        return 0
    unit = 10.0 ** math.floor(math.log10(round_float_noise(margin))) / parts
    if is_whole:
        unit = max(unit, 1)
    return round_float_noise(unit * math.ceil(round_float_noise(margin / unit)))


def without_float_noise(value: float) -> float:
    """A sum or a difference as it would be in decimals. Whole numbers keep all their digits."""
    return value if float(value).is_integer() else round_float_noise(value)


def _outwards(rule: RangeRule, low: float, high: float) -> tuple[float, float]:
    low, high = without_float_noise(low), without_float_noise(high)
    if rule.is_whole:
        return math.floor(low), math.ceil(high)
    return low, high
