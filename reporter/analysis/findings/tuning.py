"""The values that `--tune` marks as alternatives, and the best of them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.parts import candidates_beside, parts_beside
from reporter.analysis.findings.series import Order, order_of, positions

Unmet = Mapping[int, tuple[int, int]]  # by judged setting: its failed and its open criteria


_NEARLY_ZERO = 1e-300  # stands in for an error of 0, which has no logarithm


@dataclass(frozen=True)
class Edge:
    """A sign that tuning stopped too soon: the best value tried is the lowest or the highest."""

    column: str
    end: Literal["lowest", "highest"]


@dataclass(frozen=True)
class Tuning:
    """The comparison of the values that were tried for the `--tune` columns, and its winner."""

    candidates: tuple[int, ...]  # the settings of one part, in the order of their values
    best: int
    passing: tuple[int, ...] | None  # None where no criterion judges a candidate
    edges: tuple[Edge, ...]
    other_parts: int  # how many the choice weighs too


def tuning_beside(
    settings: Sequence[Setting], focus: int, unmet: Unmet, broken: Collection[int]
) -> Tuning | None:
    """The tuning of the focus, or else of the first part of its release that is tuned."""
    if not any(setting.tuned for setting in settings):
        return None
    for index in (focus, *parts_beside(settings, focus)):
        if settings[index].tuned:
            return tune(settings, index, unmet, broken)
    return None


def tune(
    settings: Sequence[Setting], anchor: int, unmet: Unmet, broken: Collection[int]
) -> Tuning | None:
    """Compare the setting at `anchor` with its alternatives, each by its whole release.

    `broken` has the settings whose noise is faulty. None if there is no alternative.
    """
    columns = settings[anchor].tuned
    if not columns:
        return None
    candidates = candidates_beside(settings, anchor)
    if len(candidates) < 2:
        return None
    tried = {}
    for column in columns:
        tried[column] = in_order({settings[index].by[column] for index in candidates})
    candidates.sort(key=lambda index: _places_among(tried, settings[index]))

    releases = {index: [index] for index in candidates}
    if any(setting.part != settings[anchor].part for setting in settings):
        releases = {index: parts_beside(settings, index) for index in candidates}
    # A tie goes to the first by number or text, so that the winner never depends on how dates read.
    by_label = {column: _sorted_as(values, "numbers") for column, values in tried.items()}
    contenders = sorted(candidates, key=lambda index: _places_among(by_label, settings[index]))
    best = min(contenders, key=lambda index: _rank(settings, releases[index], unmet, broken))
    others = [part for part in releases[best] if part != best and not settings[part].derived]
    return Tuning(
        candidates=tuple(candidates),
        best=best,
        passing=_passing(releases, unmet),
        edges=_edges(tried, settings[best]),
        other_parts=len(others),
    )


def _places_among(tried: Mapping[str, list[str]], setting: Setting) -> list[int]:
    return [values.index(setting.by[column]) for column, values in tried.items()]


def _rank(
    settings: Sequence[Setting], release: Sequence[int], unmet: Unmet, broken: Collection[int]
) -> tuple[bool, tuple[int, int], float]:
    """A sort key that puts the best release first: by sound noise, by criteria, then by error."""
    # A release without noise has the least error, but must not win.
    is_broken = any(part in broken for part in release)
    # Parts have different units, so their errors are averaged as ratios.
    logs = [_log_error(settings[part]) for part in release if not settings[part].derived]
    return is_broken, _total_unmet(release, unmet), fmean(logs)


def _log_error(setting: Setting) -> float:
    if setting.mean_abs_error is None:
        return math.inf
    return math.log(setting.mean_abs_error or _NEARLY_ZERO)


def _total_unmet(release: Sequence[int], unmet: Unmet) -> tuple[int, int]:
    counts = [unmet[part] for part in release if part in unmet]
    return sum(failed for failed, _ in counts), sum(unsettled for _, unsettled in counts)


def _passing(releases: Mapping[int, Sequence[int]], unmet: Unmet) -> tuple[int, ...] | None:
    judged = []
    for candidate, release in releases.items():
        if any(part in unmet for part in release):
            judged.append(candidate)
    if not judged:
        return None
    return tuple(index for index in judged if _total_unmet(releases[index], unmet) == (0, 0))


def _edges(tried: Mapping[str, list[str]], best: Setting) -> tuple[Edge, ...]:
    edges = []
    for column, labels in tried.items():
        order = order_of(labels)
        values = in_order(positions(labels, order)) if order else []  # without a blank date
        if len(values) < 2:
            continue
        if best.by[column] == values[0]:
            edges.append(Edge(column, "lowest"))
        elif best.by[column] == values[-1]:
            edges.append(Edge(column, "highest"))
    return tuple(edges)


def in_order(values: Collection[str]) -> list[str]:
    """Labels sorted as dates or numbers. What is neither, such as a clamp of "none", comes last."""
    return _sorted_as(values, order_of(values) or "numbers")


def _sorted_as(values: Collection[str], order: Order) -> list[str]:
    places = positions(values, order)
    return sorted(values, key=lambda value: (value not in places, places.get(value, 0), value))
