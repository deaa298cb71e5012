"""The figures of each setting, from its tallies."""

import math
from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from reporter.analysis.setting import Interval, Setting, SizeClass
from reporter.analysis.student import t_95
from reporter.ingest.tallies import ClassTallies, Tallies, TrialTallies
from reporter.levels import level_of, settled, use_of


def measure(tallies: Tallies, tolerance: float) -> tuple[Setting, ...]:
    count = len(tallies.settings)
    rows = zip(_by_setting(tallies.trials, count), _by_setting(tallies.classes, count), strict=True)
    return tuple(
        _setting(tallies, index, trials, classes, tolerance)
        for index, (trials, classes) in enumerate(rows)
    )


def _by_setting(table: TrialTallies | ClassTallies, count: int) -> list[SimpleNamespace]:
    """Each setting's rows, as plain lists: they are too short for numpy to pay."""
    columns = {field.name: getattr(table, field.name).tolist() for field in fields(table)}
    starts = np.searchsorted(table.setting, np.arange(count + 1)).tolist()
    return [
        SimpleNamespace(**{name: values[start:end] for name, values in columns.items()})
        for start, end in pairwise(starts)
    ]


def _setting(
    tallies: Tallies, index: int, trials: SimpleNamespace, sums: SimpleNamespace, tolerance: float
) -> Setting:
    key = tallies.settings[index]
    no_privacy = key.epsilon == math.inf
    identity: dict[str, Any] = vars(key) | ({"epsilon": None} if no_privacy else {})
    count = len(trials.mean_abs_error)
    error = _mean(trials.mean_abs_error)
    scaled = error / key.scale
    standard_error = _ratio(_standard_error(trials.mean_abs_error), key.scale)
    largest = _known(np.max(trials.max_abs_error))
    queries = _known(np.max(trials.answers))
    classes = _size_classes(sums)

    def total(column: Sequence[float]) -> float:
        """Over the answers whose true count is above 0."""
        return math.fsum(value for value, rank in zip(column, sums.size_class, strict=True) if rank)

    above_zero = sum(sums.released_above_zero)
    return Setting(
        **identity,
        no_privacy=no_privacy,
        trials=count,
        queries=None if queries is None else round(queries),
        mean_abs_error=error,
        mean_scaled_error=scaled,
        standard_error=standard_error,
        interval=_interval(scaled, standard_error, count),
        level=level_of(scaled),
        dependable_from=_dependable_from(error, key.scale, classes, tolerance),
        p95_abs_error=_known(tallies.p95_abs_error[index]),
        max_abs_error=largest,
        max_scaled_error=_ratio(largest, key.scale),
        rmse=_known(math.sqrt(_mean(trials.mean_squared_error))),
        bias=_known(_mean(trials.mean_error)),
        bias_standard_error=_standard_error(trials.mean_error),
        relative_bias=_ratio(math.fsum(sums.signed_error), total(sums.true_total)),
        relative_error=_ratio(math.fsum(sums.abs_error), total(sums.true_total)),
        mean_abs_error_released=_ratio(
            math.fsum(sums.released_abs_error), sum(sums.answers) - sum(sums.dropped)
        ),
        within_tolerance_share=_ratio(total(sums.within_tolerance), total(sums.answers)),
        dropped_share=_ratio(total(sums.dropped), total(sums.answers)),
        invented_share=_ratio(above_zero - total(sums.released_above_zero), above_zero),
        size_classes=classes or None,
        uneven_trials=bool(tallies.uneven_trials[index]),
        joined_to_truth=bool(tallies.joined[index]),
        worst_queries=tallies.worst_queries.get(index),
    )


def _size_classes(sums: SimpleNamespace) -> tuple[SizeClass, ...]:
    return tuple(
        SizeClass(
            low=10 ** (rank - 1) if rank else 0,
            answers=sums.answers[row],
            mean_abs_error=sums.abs_error[row] / sums.answers[row],
            bias=sums.signed_error[row] / sums.answers[row],
            dropped_share=sums.dropped[row] / sums.answers[row] if rank else None,
            relative_error=_ratio(sums.abs_error[row], sums.true_total[row]),
        )
        for row, rank in enumerate(sums.size_class)
    )


def _dependable_from(
    error: float, scale: int, classes: Sequence[SizeClass], tolerance: float
) -> float | None:
    smallest = settled(error / tolerance)
    for size_class in classes:
        if use_of(size_class.relative_error or 0, tolerance) != "dependable":
            if size_class is classes[-1]:
                return None
            smallest = max(smallest, float(size_class.top))
    return smallest if smallest <= scale else None


def _interval(mean: float, standard_error: float | None, trials: int) -> Interval | None:
    if standard_error is None:
        return None
    factor = math.exp(t_95(trials - 1) * standard_error / mean) if standard_error else 1
    return mean / factor, mean * factor


def _mean(values: Sequence[float]) -> float:
    # Identical trials must give exactly their value, and so exactly no variance.
    return values[0] if len(set(values)) == 1 else math.fsum(values) / len(values)


def _standard_error(values: Sequence[float]) -> float | None:
    count, mean = len(values), _mean(values)
    if count < 2:
        return None
    return _known(math.hypot(*(value - mean for value in values)) / math.sqrt(count * (count - 1)))


def _ratio(part: float | None, whole: float) -> float | None:
    return None if part is None or whole == 0 else part / whole


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
