"""What ingest hands on: sums per trial and per size class, with no answer left in them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.reading import Reading, Source

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class SettingKey:
    algorithm: str | None
    dataset: str | None
    workload: str | None
    domain_size: int | str | None  # text for a shape such as "256x256"
    scale: int
    epsilon: float | None  # may be infinite; never set together with rho
    rho: float | None
    delta: float | None
    by: dict[str, str]


@dataclass(frozen=True)
class TrialTallies:
    """A row per trial, sorted by setting and then in a fixed order. NaN: the input cannot say."""

    setting: Integers  # index into Tallies.settings; every setting has a row
    answers: Floats
    mean_abs_error: Floats  # never NaN
    mean_error: Floats  # signed: noisy - true
    mean_squared_error: Floats
    max_abs_error: Floats


@dataclass(frozen=True)
class ClassTallies:
    """Sums over all trials: a row per setting and size class that has answers, in that order.

    Settings that came as errors, without answers, have no rows.
    """

    setting: Integers
    size_class: Integers  # 0: the true answer is 0; 1: below 10; 2: below 100; ...
    answers: Integers
    true_total: Floats
    abs_error: Floats
    signed_error: Floats
    dropped: Integers  # not released, whatever the true answer
    released_abs_error: Floats
    within_tolerance: Integers  # error at most tolerance x true
    released_above_zero: Integers


@dataclass(frozen=True)
class WorstQuery:
    query: str
    true_answer: float  # mean over trials
    mean_abs_error: float
    dropped_share: float


@dataclass(frozen=True)
class Tallies:
    settings: tuple[SettingKey, ...]  # in an order that does not depend on the order of rows
    trials: TrialTallies
    classes: ClassTallies
    p95_abs_error: Floats  # per setting; NaN without answers
    uneven_trials: Flags  # per setting: its trials differ in their queries or have gaps
    joined: Flags  # per setting: a release joined to its truth
    worst_queries: dict[int, tuple[WorstQuery, ...]]  # by setting, worst first; only on request
    sources: tuple[Source, ...]
    reading: Reading
    hints: tuple[str, ...]  # for the terminal alone, because they may quote a key
