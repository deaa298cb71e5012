"""The one pass over the answers, and sums that do not depend on the order of the rows.

Floats add up differently in another order, so errors are summed as integers. Each error falls
into a band of nine binary orders of magnitude, and is multiplied by the power of two that takes
the top of its band to 2^62. That keeps all 53 bits, for tiny errors and huge ones alike. Bands
are summed apart and put together at the end, in a fixed order.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.engines.engine import Engine
from reporter.ingest.tallies import Floats, Integers

BITS = 62
BAND_BITS = 9
SMALLEST = 1e-280  # stands in for 0 under the logarithm
# Buckets are 0.995% wide, which is the most by which the 95th percentile is rounded up.
BUCKETS_PER_LOG = 101
SIZE_CLASSES = 19


def cells_sql(engine: Engine, rows: str, fields: Sequence[str], tolerance: float) -> str:
    """Two summaries in one scan: sums where `bucket` is null, and otherwise a histogram.

    `rows` has the fields, trial, true_answer, noisy_answer, key_hash, expected, source and fault.
    """
    exact, top = engine.exact_sum, engine.literal(2.0**BITS)
    setting = ", ".join(fields)
    groups = "trial, source, fault, expected, released, size_class, band"
    classes = " ".join(f"WHEN truth < 1e{power} THEN {power}" for power in range(1, SIZE_CLASSES))
    sound = f"""
        SELECT {setting}, trial, source, fault, expected, key_hash,
            noisy_answer IS NOT NULL AS released,
            CASE WHEN fault = 0 THEN true_answer ELSE 0e0 END AS truth,
            CASE WHEN fault = 0 THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END AS noisy
        FROM ({rows})"""
    measured = f"""
        SELECT *, abs(noisy - truth) AS miss,
            ln(greatest(abs(noisy - truth), {engine.literal(SMALLEST)})) AS log_miss
        FROM ({sound})"""
    # The second term of `bucket` ends a bucket at each whole error up to 100.
    banded = f"""
        SELECT *,
            CAST(floor(log_miss / {engine.literal(BAND_BITS * math.log(2))}) AS INTEGER) AS band,
            CAST(ceil(log_miss * {BUCKETS_PER_LOG}) + ceil(least(miss, 1e2)) AS INTEGER) AS bucket,
            CASE WHEN truth = 0 THEN 0 {classes} ELSE {SIZE_CLASSES} END AS size_class
        FROM ({measured})"""
    scaled = f"""
        SELECT *, miss * power(2e0, {BITS - BAND_BITS} - {BAND_BITS} * band) AS units
        FROM ({banded})"""
    # A few ulps of slack, since 0.29 * 100 comes out below 29 and 1.1 - 1 above 0.1.
    within = f"miss <= truth * {engine.literal(tolerance)} + (truth + miss) * 4e-16"
    return f"""
        SELECT {setting}, {groups}, bucket,
            count(*) AS answers,
            {exact("CAST(units AS BIGINT)")} AS abs_units,
            {exact("CAST(CASE WHEN noisy < truth THEN -units ELSE units END AS BIGINT)")}
                AS signed_units,
            {exact(f"CAST(units * units / {top} AS BIGINT)")} AS square_units,
            {exact(whole_part("truth"))} AS true_whole,
            {exact(fraction_units(engine, "truth"))} AS true_fraction,
            {exact("key_hash")} AS key_hashes,
            count(CASE WHEN {within} THEN 1 END) AS within_tolerance,
            count(CASE WHEN noisy > 0 THEN 1 END) AS above_zero,
            max(miss) AS largest_miss,
            max(truth) AS largest_truth
        FROM ({scaled})
        GROUP BY GROUPING SETS (({setting}, {groups}), ({setting}, bucket))"""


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
