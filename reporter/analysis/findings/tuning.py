"""The values that `--tune` marks as alternatives, and the best of them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.parts import candidates_beside, parts_beside
from reporter.analysis.findings.series import order_of, position

Unmet = Mapping[int, tuple[int, int]]  # by judged setting: its failed and its open criteria


@dataclass(frozen=True)
class Edge:
    column: str
    end: Literal["lowest", "highest"]


@dataclass(frozen=True)
class Tuning:
    candidates: tuple[int, ...]  # of one part, in the order of their values
    best: int
    passing: tuple[int, ...] | None  # None where no criterion judges a candidate
    edges: tuple[Edge, ...]  # where the best lies at the end of what was tried
    other_parts: int  # that the choice weighs too


def tuning_beside(
    settings: Sequence[Setting], focus: int, unmet: Unmet, broken: Collection[int]
) -> Tuning | None:
    """That of the focus, or else of the first part of its release that is tuned."""
    if not any(setting.tuned for setting in settings):
        return None
    tuned = (index for index in (focus, *parts_beside(settings, focus)) if settings[index].tuned)
    return tune(settings, next(tuned, focus), unmet, broken)


def tune(
    settings: Sequence[Setting], own: int, unmet: Unmet, broken: Collection[int]
) -> Tuning | None:
    candidates = candidates_beside(settings, own) if settings[own].tuned else []
    if len(candidates) < 2:
        return None
    columns = settings[own].tuned
    axes = [in_order({settings[index].by[column] for index in candidates}) for column in columns]
    candidates.sort(key=lambda i: list(map(list.index, axes, settings[i].candidate)))
    is_split = any(setting.part != settings[own].part for setting in settings)
    releases = {i: parts_beside(settings, i) if is_split else [i] for i in candidates}

    def faults(candidate: int) -> tuple[int, ...]:
        each = (unmet.get(part, (0, 0)) for part in releases[candidate])
        return tuple(map(sum, zip(*each, strict=True)))

    def rank(candidate: int) -> tuple[object, ...]:
        """A candidate without noise has the least error, and is no candidate."""
        parts = releases[candidate]
        errors = [settings[part].mean_abs_error for part in parts if not settings[part].derived]
        # Parts have units of their own, so their errors are averaged as ratios.
        logs = [math.inf if error is None else math.log(error or 1e-300) for error in errors]
        return any(part in broken for part in parts), faults(candidate), fmean(logs)

    best = min(candidates, key=rank)
    judged = [index for index in candidates if any(part in unmet for part in releases[index])]
    ends: tuple[tuple[Literal["lowest", "highest"], int], ...] = (("lowest", 0), ("highest", -1))
    return Tuning(
        candidates=tuple(candidates),
        best=best,
        passing=tuple(index for index in judged if not any(faults(index))) if judged else None,
        edges=tuple(
            Edge(column, end)
            for column, axis in zip(columns, axes, strict=True)
            for end, place in ends
            if axis[1:] and order_of(axis) and settings[best].by[column] == axis[place]
        ),
        other_parts=sum(not settings[part].derived for part in releases[best] if part != best),
    )


def in_order(values: Collection[str]) -> list[str]:
    """What is no number, such as a clamp of "none", comes last."""
    order = order_of(values) or "numbers"
    places = {value: position(value, order) for value in values}
    return sorted(values, key=lambda value: (places[value] is None, places[value] or 0, value))
