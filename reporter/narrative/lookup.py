"""Answers an analyst's three questions of one table, each with a range and a sentence."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

from reporter.errors import InputError
from reporter.language.numbers import exact
from reporter.levels import Use
from reporter.narrative import ranges
from reporter.record.disclosure import Disclosure, PublicTable

SentenceCase = Literal[
    "count",
    "group",
    "real",
    "not_real",
    "total",
    "untested",
    "too_few",
    "dependable",
    "rough",
    "unreliable",
    "likely",
    "negative",
    "per_cent",
    "piles_up",
    "missing",
    "weak",
    "fault",
    "fail",
]

LARGEST_VALUE = 1e15  # whole numbers up to here are exact, in Python and in a browser


@dataclass(frozen=True, kw_only=True)
class Range:
    """Where the truth likely lies. Both ends are None where nothing can be said."""

    published: float  # the value, the gap or the total, as the published figures give it
    low: float | None = None
    high: float | None = None
    sentence: str  # the answer in words, to quote
    notes: tuple[str, ...] = ()  # what else a reader of that sentence should know


@dataclass(frozen=True, kw_only=True)
class CountRange(Range):
    """The interval in which the truth behind one published value likely lies."""

    use: Use | Literal["too_few", "untested"]
    margin: float | None = None  # as the brief has it for this size


@dataclass(frozen=True, kw_only=True)
class GapRange(Range):
    """The range of the first true value less the second."""

    is_real: bool | None = None  # the range leaves out 0. None where there is no range


def table_notes(table: PublicTable) -> list[SentenceCase]:
    """What must be said beside any answer about a table."""
    applies: dict[SentenceCase, bool] = {
        "fault": table.fault is not None,
        "fail": table.verdict == "fail",
        "weak": bool(table.weak_subgroups),
        "per_cent": table.kind == "share",
    }
    return [case for case in applies if applies[case]]


class Lookup:
    """The ranges of one table of a release. `reporter.lookup` makes it.

    The accuracy of a sum, a mean or a share goes by the size of its group. For those, give the
    published count of each value's group as `group` or `groups`.
    """

    def __init__(
        self, release: Disclosure, table: PublicTable, name: str, word: Callable[..., str]
    ) -> None:
        """`word` gives the sentence of a case, from its numbers as text."""
        self.name = name  # empty where the report has only one table and one setting
        self.coverage = release.coverage
        self.table = table
        self._rule = ranges.range_rule(table, release.tolerance)
        self._word = word

    def count(self, value: float, group: float | None = None) -> CountRange:
        """What a published value could really be.

        Where a group is needed and none is given, `value` is taken for the group's count, and
        the answer has a margin but no range.
        """
        is_group_alone = self._rule.needs_group and group is None
        if is_group_alone:
            group = value
        [value], [size] = self._checked([value], None if group is None else [group])
        row = self._rule.row_of(size)
        figure = ranges.figure_of(self._rule, value, size)
        if row is None or row.use is None or figure is None:
            sentence = self._no_range([size])
            use: Literal["too_few", "untested"] = "too_few" if row else "untested"
            return CountRange(published=value, use=use, sentence=sentence, notes=self._notes())

        low = high = None
        if is_group_alone:
            sentence = self._say("group", size=size, margin=figure.margin)
        else:
            low, high = ranges.value_range(self._rule, figure)
            sentence = self._say("count", value=value, low=low, high=high)
        cases: list[SentenceCase] = [row.use]
        if self._rule.is_whole and value < 0:
            cases.append("negative")
        return CountRange(
            published=value,
            low=low,
            high=high,
            use=row.use,
            margin=figure.margin,
            sentence=sentence,
            notes=self._notes(*cases),
        )

    def gap(self, first: float, second: float, groups: Iterable[float] | None = None) -> GapRange:
        """Whether two published values really differ, and by how much."""
        (first, second), sizes = self._checked([first, second], groups)
        gap = ranges.without_float_noise(first - second)
        figures = self._figures([first, second], sizes)
        if figures is None:
            return GapRange(published=gap, sentence=self._no_range(sizes), notes=self._notes())
        low, high = ranges.gap_range(self._rule, *figures)
        is_real = low > 0 or high < 0
        pair = {"value": first, "other": second}
        if is_real:
            least, most = sorted((abs(low), abs(high)))
            sentence = self._say("real", **pair, low=least, high=most)
        else:
            sentence = self._say("not_real", **pair, low=abs(low), high=high)
        return GapRange(
            published=gap,
            low=low,
            high=high,
            is_real=is_real,
            sentence=sentence,
            notes=self._notes(),
        )

    def total(self, values: Iterable[float], groups: Iterable[float] | None = None) -> Range:
        """What the true values of these published rows could add up to."""
        if not self._rule.can_add:
            raise InputError(
                f"A total of {self.table.kind}s means nothing. Choose a table of counts or sums."
            )
        values, sizes = self._checked(values, groups)
        total = ranges.without_float_noise(math.fsum(values))
        figures = self._figures(values, sizes)
        if figures is None:
            return Range(published=total, sentence=self._no_range(sizes), notes=self._notes())
        low, high = ranges.total_range(self._rule, figures)
        cases: list[SentenceCase] = []
        has_small = self._rule.clear_from > 0 and min(sizes) < self._rule.clear_from
        if len(values) > 1 and (has_small or not self._rule.total_is_independent):
            cases.append("piles_up")
        if self.table.leaves_out_groups:
            cases.append("missing")
        sentence = self._say("total", value=total, low=low, high=high)
        notes = self._notes(*cases)
        return Range(published=total, low=low, high=high, sentence=sentence, notes=notes)

    def _checked(
        self, values: Iterable[float], groups: Iterable[float] | None
    ) -> tuple[list[float], list[float]]:
        """The values as numbers, and the size that each is looked up by."""
        numbers = _numbers(values)
        if not self._rule.needs_group:
            if groups is not None:
                raise InputError("This table goes by its own values, so leave out the group.")
            return numbers, numbers
        sizes = [] if groups is None else _numbers(groups)
        if len(sizes) != len(numbers):
            raise InputError(
                f"The accuracy of a {self.table.kind} goes by the size of its group. Give the "
                "published count of each value's group, with --group or `groups`."
            )
        return numbers, sizes

    def _figures(
        self, values: Sequence[float], sizes: Sequence[float]
    ) -> list[ranges.Figure] | None:
        """The values with their margins. None if any has none."""
        figures = []
        for value, size in zip(values, sizes, strict=True):
            figure = ranges.figure_of(self._rule, value, size)
            if figure is None:
                return None
            figures.append(figure)
        return figures

    def _no_range(self, sizes: Sequence[float]) -> str:
        """Why there is no range, naming the first size that has no margin."""
        size = next(size for size in sizes if not ranges.figure_of(self._rule, size, size))
        return self._say("too_few" if self._rule.row_of(size) else "untested", size=size)

    def _notes(self, *cases: SentenceCase) -> tuple[str, ...]:
        return tuple(self._say(case) for case in (*cases, *table_notes(self.table)))

    def _say(self, case: SentenceCase, **numbers: float) -> str:
        return self._word(case, **{name: _text(number) for name, number in numbers.items()})


def _text(number: float) -> str:
    return exact(int(number) if float(number).is_integer() else number)


def _numbers(values: Any) -> list[float]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{values!r} is not a list of numbers. Give one, as in [420, 431].")
    numbers = [_number(value) for value in values]
    if not numbers:
        raise InputError("There are no values. Give at least one, as in [420, 431].")
    return numbers


def _number(value: Any) -> float:
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
    if not is_number:
        raise InputError(f"{value!r} is not a number. Give published values, as in 420.")
    if value != value:
        raise InputError("A value is missing (NaN). Leave out rows that were not published.")
    if abs(value) > LARGEST_VALUE:
        raise InputError(f"{value} is too large. Give values of up to 15 digits.")
    return float(value)
