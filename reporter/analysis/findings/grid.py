"""The grid that the settings span, and the holes in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from reporter.analysis.figures.identity import KEY_FIELDS
from reporter.analysis.figures.setting import Setting, grouped

MOST_HOLES_LISTED = 10
_BUDGET = ("epsilon", "rho")  # one axis, since a setting has one or the other
_FOLLOWING = (("scale",), _BUDGET, ("delta",))

Cell = tuple[tuple[str, str | float | None], ...]  # (field, value) pairs
GridAxis = tuple[str, ...]


@dataclass(frozen=True)
class SettingGrid:
    axes: list[list[Cell]]  # the values along each axis that has any
    hole_count: int
    holes: list[Cell]  # the first few, by the fields that vary


def grid_of(settings: Sequence[Setting]) -> SettingGrid:
    """Each table has a grid of its own, and so has each subgroup with budgets of its own."""
    values = [list(dict.fromkeys(_cell(s, axis) for s in settings)) for axis in _axes(settings)]
    varying = {field for own in values if own[1:] for cell in own for field, _ in cell}
    count = 0
    holes: list[Cell] = []
    published = (setting for setting in settings if not setting.derived)
    for table in grouped(published, lambda setting: (setting.table, setting.measure)).values():
        parts = list(grouped(table, lambda setting: tuple(setting.by.values())).values())
        for own in parts if _follows_part(parts) else [table]:
            present = dict.fromkeys(tuple(_cell(s, axis) for axis in _axes(table[:1])) for s in own)
            ranges = [list(dict.fromkeys(cells)) for cells in zip(*present, strict=True)]
            count += math.prod(map(len, ranges)) - len(present)
            absent = (point for point in product(*ranges) if point not in present)
            holes += [
                tuple(pair for cell in point for pair in cell if pair[0] in varying)
                for point in islice(absent, MOST_HOLES_LISTED - len(holes))
            ]
    return SettingGrid([axis for axis in values if any(axis)], count, holes)


def _axes(settings: Sequence[Setting]) -> list[GridAxis]:
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    fields = [_BUDGET if f == "epsilon" else (f,) for f in KEY_FIELDS if f != "rho"]
    return list(dict.fromkeys([*fields, *((column,) for column in by_columns)]))


def _follows_part(parts: Sequence[Sequence[Setting]]) -> bool:
    spans = ({frozenset(_cell(s, axis) for s in part) for part in parts} for axis in _FOLLOWING)
    return any(len(own) > 1 and len(set(map(len, own))) == 1 for own in spans)


def _cell(setting: Setting, fields: GridAxis) -> Cell:
    return tuple((f, setting.value_of(f)) for f in fields if setting.value_of(f) is not None)
