"""Lists that are cut to fit a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Row = TypeVar("Row")


@dataclass(frozen=True)
class Cut(Generic[Row]):
    """The rows of a list that are shown, and how many more there are."""

    shown: tuple[Row, ...]
    more: int  # how many are left out

    @property
    def total(self) -> int:
        """How many rows there are, shown or not."""
        return len(self.shown) + self.more


def cut(rows: Iterable[Row], most: int) -> Cut[Row]:
    """Keeps the first `most` rows, and counts the rest."""
    all_rows = tuple(rows)
    return Cut(all_rows[:most], max(0, len(all_rows) - most))


def sole(values: Iterable[Row]) -> Row | None:
    """The value that they all have, if there is one."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
