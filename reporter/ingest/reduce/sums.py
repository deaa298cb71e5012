"""The one pass over the answers, and sums that do not depend on the order of the rows.

Floats add up differently in another order, so errors are summed as integers. Each error falls
into a band of nine binary orders of magnitude, and is multiplied by the power of two that takes
the top of its band to 2^62. That keeps all 53 bits, for tiny errors and huge ones alike. Bands
are summed apart and put together at the end, in a fixed order.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.engines.engine import Engine
from reporter.ingest.tallies import Floats, Integers

BITS = 62
BAND_BITS = 9
SMALLEST = 1e-100  # stands in for 0 under the logarithm
BANDS = range(-37, 37)  # from there to the largest error allowed, 1e100
# Buckets are 0.995% wide, which is the most by which the 95th percentile is rounded up.
BUCKETS_PER_LOG = 101
SIZE_CLASSES = 19


def cells_sql(
    engine: Engine, rows: str, setting: Sequence[str], tidied: Mapping[str, str], tolerance: float
) -> str:
    """Two summaries of one scan: sums where `bucket` is null, and otherwise a histogram.

    `rows` has the setting, trial, true_answer, noisy_answer, key_hash, expected, source and fault.
    `tidied` has SQL for the labels that are still as they were written.
    """
    exact, fields = engine.exact_sum, ", ".join(setting)
    classes = " ".join(f"WHEN truth < 1e{power} THEN {power}" for power in range(1, SIZE_CLASSES))
    sound = f"""
        SELECT {fields}, trial, source, fault, expected, key_hash,
            noisy_answer IS NOT NULL AS released,
            CASE WHEN fault = 0 THEN true_answer ELSE 0e0 END AS truth,
            CASE WHEN fault = 0 THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END AS noisy
        FROM ({rows})"""
    measured = f"""
        SELECT *, abs(noisy - truth) AS miss,
            ln(abs(noisy - truth) + {engine.literal(SMALLEST)}) AS log_miss
        FROM ({sound})"""
    banded = f"""
        SELECT *,
            CAST(floor(log_miss / {engine.literal(BAND_BITS * math.log(2))}) AS INTEGER) AS band,
            CASE WHEN truth = 0 THEN 0 {classes} ELSE {SIZE_CLASSES} END AS size_class
        FROM measured"""
    factors = [engine.literal(2.0 ** (BITS - BAND_BITS * (band + 1))) for band in BANDS]
    scaled = f"""
        SELECT *, miss * {engine.pick(factors, f"band + {-BANDS.start}")} AS units
        FROM ({banded})"""
    groups = ["trial", "source", "fault", "expected", "released", "size_class", "band"]
    # A few ulps of slack, since 0.29 * 100 comes out below 29 and 1.1 - 1 above 0.1.
    within = f"miss <= truth * {engine.literal(tolerance)} + (truth + miss) * 4e-16"
    sums = {
        "abs_units": exact("CAST(units AS BIGINT)"),
        "signed_units": exact("CAST(sign(noisy - truth) * units AS BIGINT)"),
        "square_units": exact(f"CAST(units * units / {engine.literal(2.0**BITS)} AS BIGINT)"),
        "true_whole": exact(whole_part("truth")),
        "true_fraction": exact(fraction_units(engine, "truth")),
        "key_hashes": exact("key_hash"),
        "within_tolerance": f"sum(CAST({within} AS INTEGER))",
        "above_zero": "sum(CAST(noisy > 0 AS INTEGER))",
        "largest_truth": "max(truth)",
    }
    # The second term ends a bucket at each whole error up to 100, so that those come out exact.
    bucket = f"CAST(ceil(log_miss * {BUCKETS_PER_LOG}) + ceil(least(miss, 1e2)) AS INTEGER)"
    labels = {name: f"{tidied.get(name, name)} AS {name}" for name in [*setting, *groups]}
    common = f"{', '.join(labels[name] for name in setting)}, answers, largest_miss"
    counts = f"{fields}, count(*) AS answers, max(miss) AS largest_miss"
    return f"""
        WITH measured AS ({measured})
        SELECT {common}, NULL AS bucket, {", ".join([*(labels[name] for name in groups), *sums])}
        FROM (
            SELECT {counts}, {", ".join(groups)},
                {", ".join(f"{total} AS {name}" for name, total in sums.items())}
            FROM ({scaled}) GROUP BY {fields}, {", ".join(groups)}
        ) UNION ALL
        SELECT {common}, bucket, {", ".join(f"NULL AS {name}" for name in [*groups, *sums])}
        FROM (
            SELECT {counts}, bucket FROM (SELECT *, {bucket} AS bucket FROM measured)
            GROUP BY {fields}, bucket
        )"""


def whole_part(value: str) -> str:
    return f"CAST(floor({value}) AS BIGINT)"


def fraction_units(engine: Engine, value: str) -> str:
    return f"CAST(({value} - floor({value})) * {engine.literal(2.0**BITS)} AS BIGINT)"


def true_total(engine: Engine, whole: str, fraction: str) -> str:
    return f"(CAST({whole} AS DOUBLE) + CAST({fraction} AS DOUBLE) / {engine.literal(2.0**BITS)})"


def from_units(units: Floats, band: Integers) -> Floats:
    return np.ldexp(units, BAND_BITS * (band + 1) - BITS)


def from_square_units(units: Floats, band: Integers) -> Floats:
    return np.ldexp(units, 2 * BAND_BITS * (band + 1) - BITS)


def group_starts(*keys: NDArray[Any]) -> Integers:
    """Where each run of equal keys begins, in sorted arrays."""
    changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.concatenate([[True], changes]))
