"""What ingest hands on: tables of sums, with no answer left in them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.reading import Reading, Source

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
# A table: `setting`, which is an index into Tallies.settings, its other keys, and its tallies.
# It is sorted by those keys. NaN stands for what the input cannot say.
Columns = dict[str, NDArray[Any]]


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
class WorstQuery:
    query: str
    true_answer: float  # mean over trials
    mean_abs_error: float
    dropped_share: float


@dataclass(frozen=True)
class Tallies:
    settings: tuple[SettingKey, ...]  # in an order that does not depend on the order of rows
    tables: dict[str, Columns]  # by the name of their grain, as in reduce/declared.py
    uneven_trials: Flags  # per setting: its trials differ in their queries or have gaps
    joined: Flags  # per setting: a release joined to its truth
    worst_queries: dict[int, tuple[WorstQuery, ...]]  # by setting, worst first; only on request
    sources: tuple[Source, ...]
    reading: Reading
    hints: tuple[str, ...]  # for the terminal alone, because they may quote a key
