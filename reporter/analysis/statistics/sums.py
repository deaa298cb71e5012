"""One setting's tallies, and the arithmetic on them that several figures share."""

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
    """One setting's rows of a table of tallies."""

    columns: Columns
    span: slice

    def __getitem__(self, name: str) -> list[Any]:
        """As a plain list: most are too short for numpy to pay."""
        values: list[Any] = self.columns[name][self.span].tolist()
        return values

    def __len__(self) -> int:
        return int(self.span.stop - self.span.start)

    def array(self, name: str) -> NDArray[Any]:
        return self.columns[name][self.span]

    def total(self, name: str) -> float:
        return math.fsum(self[name])

    def where(self, is_kept: NDArray[np.bool_]) -> "TallyRows":
        kept = {name: self.array(name)[is_kept] for name in self.columns}
        return TallyRows(kept, slice(0, int(is_kept.sum())))

    def runs(self, key: str) -> Iterator["TallyRows"]:
        """The rows with each value of a key that they are sorted by."""
        starts = (np.flatnonzero(np.diff(self.array(key))) + self.span.start + 1).tolist()
        bounds = pairwise([self.span.start, *starts, self.span.stop]) if len(self) else ()
        return (TallyRows(self.columns, slice(*span)) for span in bounds)


def rows_by_setting(columns: Columns, settings: int) -> Iterator[TallyRows]:
    starts = np.searchsorted(columns["setting"], np.arange(settings + 1)).tolist()
    return (TallyRows(columns, slice(*span)) for span in pairwise(starts))


def nearest_rank(answers: NDArray[Any], errors: NDArray[Any], share: Fraction) -> float | None:
    """From a histogram: the largest error of the bucket that holds that rank."""
    if not len(answers):
        return None
    order = errors.argsort()
    so_far = answers[order].cumsum()
    rank = -(-int(so_far[-1]) * share.numerator // share.denominator)
    return float(errors[order[so_far.searchsorted(rank)]])


def mean(values: Sequence[float]) -> float:
    # Identical trials must give exactly their value, and so exactly no variance.
    return values[0] if len(set(values)) == 1 else math.fsum(values) / len(values)


def standard_error(values: Sequence[float]) -> float | None:
    count = len(values)
    if count < 2:
        return None
    centre = mean(values)
    return known(math.hypot(*(value - centre for value in values)) / math.sqrt(count * (count - 1)))


def ratio(part: float | None, whole: float) -> float | None:
    return None if part is None or whole == 0 else part / whole


def known(value: float) -> float | None:
    """A table of errors has NaN for what it cannot say."""
    return float(value) if math.isfinite(value) else None
