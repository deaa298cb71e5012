"""The grid that the settings span, and the holes in it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from reporter.analysis.identity import KEY_FIELDS
from reporter.analysis.setting import Setting

MOST_HOLES_LISTED = 10

Cell = tuple[tuple[str, str | float | None], ...]  # (field, value) pairs


@dataclass(frozen=True)
class Grid:
    axes: list[list[Cell]]  # the values along each axis that has any
    hole_count: int
    holes: list[Cell]  # the first few, by the fields that vary


def grid_of(settings: Sequence[Setting]) -> Grid:
    by_columns = dict.fromkeys(column for setting in settings for column in setting.by)
    # ε and ρ are one axis, since a setting has one or the other.
    fields = [("epsilon", "rho") if f == "epsilon" else (f,) for f in KEY_FIELDS if f != "rho"]
    fields += [(column,) for column in by_columns]
    points = [tuple(_cell(setting, names) for names in fields) for setting in settings]
    axes = [list(dict.fromkeys(values)) for values in zip(*points, strict=True)]
    present = set(points)
    absent = (point for point in product(*axes) if point not in present)
    holes = [
        tuple(
            pair for cell, axis in zip(point, axes, strict=True) if len(axis) > 1 for pair in cell
        )
        for point in islice(absent, MOST_HOLES_LISTED)
    ]
    return Grid(
        [axis for axis in axes if any(axis)], math.prod(map(len, axes)) - len(present), holes
    )


def _cell(setting: Setting, fields: Sequence[str]) -> Cell:
    return tuple((f, setting.value_of(f)) for f in fields if setting.value_of(f) is not None)
