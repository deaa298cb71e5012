"""The grid that the settings span, and the holes in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product

from reporter.analysis.figures.identity import KEY_FIELDS
from reporter.analysis.figures.setting import Setting, grouped
from reporter.ingest.vocabulary.roles import BUDGETS

MOST_HOLES_LISTED = 10
_AXES_THAT_MAY_FOLLOW_PART = (("scale",), BUDGETS, ("delta",))

Cell = tuple[tuple[str, str | float | None], ...]  # (field, value) pairs
GridAxis = tuple[str, ...]  # the fields that it stands for


@dataclass(frozen=True)
class SettingGrid:
    """The values that each field of the settings takes, and the combinations that were not run."""

    axes: list[list[Cell]]  # the values along each axis that has any
    hole_count: int
    holes: list[Cell]  # the first few, by the fields that vary


def grid_of(settings: Sequence[Setting]) -> SettingGrid:
    """Lay the settings out as a grid, and find its holes."""
    axis_values = [_values_along(settings, axis) for axis in _axes(settings)]
    varying_fields = set()
    for cells in axis_values:
        if len(cells) > 1:
            for field, _ in chain.from_iterable(cells):
                varying_fields.add(field)

    hole_count = 0
    holes: list[Cell] = []
    for members, axes in _separate_grids(settings):
        present = {_point(setting, axes) for setting in members}
        ranges = [_values_along(members, axis) for axis in axes]
        hole_count += math.prod(map(len, ranges)) - len(present)
        absent = (point for point in product(*ranges) if point not in present)
        for point in islice(absent, MOST_HOLES_LISTED - len(holes)):
            pairs = chain.from_iterable(point)
            holes.append(tuple((field, value) for field, value in pairs if field in varying_fields))
    return SettingGrid([cells for cells in axis_values if any(cells)], hole_count, holes)


def _separate_grids(settings: Sequence[Setting]) -> Iterator[tuple[list[Setting], list[GridAxis]]]:
    """The settings and axes of each table, or of each subgroup where those differ in budget."""
    published = [setting for setting in settings if not setting.derived]
    for table in grouped(published, lambda setting: (setting.table, setting.measure)).values():
        axes = _axes(table[:1])
        parts = list(grouped(table, lambda setting: tuple(setting.by.values())).values())
        if any(_follows_part(axis, parts) for axis in _AXES_THAT_MAY_FOLLOW_PART):
            for part in parts:
                yield part, axes
        else:
            yield table, axes


def _axes(settings: Sequence[Setting]) -> list[GridAxis]:
    axes: list[GridAxis] = []
    for field in KEY_FIELDS:
        # The budgets are one axis, since a setting has one or the other.
        axes.append(BUDGETS if field in BUDGETS else (field,))
    for setting in settings:
        axes += [(column,) for column in setting.by]
    return list(dict.fromkeys(axes))


def _follows_part(axis: GridAxis, parts: Sequence[Sequence[Setting]]) -> bool:
    """Whether the parts have equally many values along the axis, but not the same ones."""
    value_sets = {frozenset(_values_along(part, axis)) for part in parts}
    sizes = {len(values) for values in value_sets}
    return len(value_sets) > 1 and len(sizes) == 1


def _values_along(settings: Sequence[Setting], axis: GridAxis) -> list[Cell]:
    return list(dict.fromkeys(_cell(setting, axis) for setting in settings))


def _point(setting: Setting, axes: Sequence[GridAxis]) -> tuple[Cell, ...]:
    return tuple(_cell(setting, axis) for axis in axes)


def _cell(setting: Setting, axis: GridAxis) -> Cell:
    pairs = [(field, setting.value_of(field)) for field in axis]
    return tuple((field, value) for field, value in pairs if value is not None)
