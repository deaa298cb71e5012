"""Lists that are cut to fit a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Row = TypeVar("Row")


@dataclass(frozen=True)
class Cut(Generic[Row]):
    shown: tuple[Row, ...]
    more: int

    @property
    def total(self) -> int:
        return len(self.shown) + self.more


def cut(rows: Iterable[Row], most: int) -> Cut[Row]:
    every = tuple(rows)
    return Cut(every[:most], max(0, len(every) - most))


def sole(values: Iterable[Row]) -> Row | None:
    """The value that they all have, if there is one."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None
