"""Rows of a table of tallies, and the arithmetic on them that several figures share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.tallies.tables import Columns


@dataclass(frozen=True)
class TallyRows:
    """A run of rows in a table of tallies, usually those of one setting. It copies nothing."""

    columns: Columns  # the whole table
    span: slice

    def __getitem__(self, name: str) -> list[Any]:
        """A column as a plain list: most are too short for numpy to pay."""
        values: list[Any] = self.columns[name][self.span].tolist()
        return values

    def __len__(self) -> int:
        return int(self.span.stop - self.span.start)

    def array(self, name: str) -> NDArray[Any]:
        """A column as a numpy array."""
        return self.columns[name][self.span]

    def total(self, name: str) -> float:
        """The sum of a column, which does not depend on the order of its rows."""
        return math.fsum(self[name])

    def where(self, is_kept: NDArray[np.bool_]) -> "TallyRows":
        """A copy of the rows for which `is_kept` is true."""
        kept = {name: self.array(name)[is_kept] for name in self.columns}
        return TallyRows(kept, slice(0, int(is_kept.sum())))

    def runs(self, key: str) -> Iterator["TallyRows"]:
        """The rows with each value of a key that they are sorted by."""
        if not len(self):
            return
        changes = np.flatnonzero(np.diff(self.array(key))) + self.span.start + 1
        for start, stop in pairwise([self.span.start, *changes.tolist(), self.span.stop]):
            yield TallyRows(self.columns, slice(start, stop))


def rows_by_setting(columns: Columns, setting_count: int) -> Iterator[TallyRows]:
    """The rows of each setting in turn. A setting that has none gets an empty run."""
    starts = np.searchsorted(columns["setting"], np.arange(setting_count + 1)).tolist()
    for start, stop in pairwise(starts):
        yield TallyRows(columns, slice(start, stop))


def nearest_rank(answers: NDArray[Any], errors: NDArray[Any], share: Fraction) -> float | None:
    """A percentile from a histogram: the largest error of the bucket that holds that rank.

    Each bucket has its number of `answers` and the largest of their `errors`.
    """
    if not len(answers):
        return None
    order = errors.argsort()
    answers_so_far = answers[order].cumsum()
    # The share of all answers, rounded up. Multiplying by a Fraction takes longer than the rest.
    rank = -(-int(answers_so_far[-1]) * share.numerator // share.denominator)
    return float(errors[order[answers_so_far.searchsorted(rank)]])


def mean(values: Sequence[float]) -> float:
    """The mean. Identical values give exactly that value, and so exactly no variance."""
    if len(set(values)) == 1:
        return values[0]
    return math.fsum(values) / len(values)


def standard_error(values: Sequence[float]) -> float | None:
    """The standard error of the values' mean; None for fewer than two."""
    count = len(values)
    if count < 2:
        return None
    centre = mean(values)
    deviations = [value - centre for value in values]
    return finite_or_none(math.hypot(*deviations) / math.sqrt(count * (count - 1)))


def ratio(part: float | None, whole: float) -> float | None:
    """`part` ÷ `whole`; None where the part is unknown or the whole is 0."""
    if part is None or whole == 0:
        return None
    return part / whole


def finite_or_none(value: float) -> float | None:
    """None in place of the NaN that a table of errors has for what it cannot say."""
    return float(value) if math.isfinite(value) else None
