"""The one pass over the answers, and sums that do not depend on the order of the rows.

Floats add up differently in another order, so errors are summed as integers. Each error falls
into a band of nine binary orders of magnitude, and is multiplied by the power of two that takes
the top of its band to 2^62. That keeps all 53 bits, for tiny errors and huge ones alike. Bands
are summed apart and put together at the end, in a fixed order.
"""

import math
from collections.abc import Mapping, Sequence

from reporter import steps
from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.declared import BY_TRIAL, GRAINS, Grouping, Tally, column_of, tallies_of

BITS = 62
BAND_BITS = 9
SMALLEST = 1e-100  # stands in for 0 under the logarithm
BANDS = range(-37, 37)  # from there to the largest error allowed, 1e100
# The width of a bucket is the most by which a percentile is rounded up: 0.995% and 6.5%.
ERROR_BUCKETS_PER_LOG, MARGIN_BUCKETS_PER_LOG = 101, 16


def scan_answers(
    engine: Engine, rows: str, setting: Sequence[str], tidied: Mapping[str, str], tolerance: float
) -> dict[Grouping, str]:
    """A table in the engine for each grouping. All have `setting_hash`; BY_TRIAL has the setting.

    `rows` has the setting, trial, true_answer, noisy_answer, key_hash, expected, source and fault.
    `tidied` has SQL for the labels that are still as they were written.
    """
    sums: dict[Grouping, dict[str, str]] = {grain.grouping: {} for grain in GRAINS}
    for grain in GRAINS:
        for tally in tallies_of(grain):
            sums[grain.grouping] |= _sums(engine, tally)
    # Grouping by one integer is much quicker than by a setting's labels.
    keys = {by: ["setting_hash", *(setting if by == BY_TRIAL else ()), *by] for by in sums}
    every = dict.fromkeys(name for by in sums for name in [*keys[by], *sums[by]])
    selects = []
    for number, by in enumerate(sums):
        own = {name: tidied.get(name, name) for name in [*keys[by], *sums[by]]}
        selects.append(
            f"""SELECT {number} AS nth, {", ".join(f"{own.get(n, 'NULL')} AS {n}" for n in every)}
            FROM (
                SELECT {", ".join([*keys[by], *(f"{sql} AS {n}" for n, sql in sums[by].items())])}
                FROM measured GROUP BY {", ".join(keys[by])})"""
        )
    # As one query, so that the engine reads the rows once for all of them.
    measured = _measured(engine, rows, setting, tolerance)
    stored = engine.materialize(f"WITH measured AS ({measured}) {' UNION ALL '.join(selects)}")
    return {
        by: f"(SELECT {', '.join([*keys[by], *sums[by]])} FROM {stored} WHERE nth = {number})"
        for number, by in enumerate(sums)
    }


def _measured(engine: Engine, rows: str, setting: Sequence[str], tolerance: float) -> str:
    sound = f"""
        SELECT {", ".join(setting)}, trial, source, fault, expected, key_hash,
            noisy_answer IS NOT NULL AS released, {engine.literal(tolerance)} AS tolerance,
            CASE WHEN fault = 0 THEN true_answer ELSE 0e0 END AS truth,
            CASE WHEN fault = 0 THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END AS noisy
        FROM ({rows})"""
    logged = f"""
        SELECT *, abs(noisy - truth) AS miss,
            ln(abs(noisy - truth) + {engine.literal(SMALLEST)}) AS log_miss
        FROM ({sound})"""
    band = f"floor(log_miss / {engine.literal(BAND_BITS * math.log(2))})"
    banded = f"SELECT *, CAST({band} AS INTEGER) AS band FROM ({logged})"
    factors = [engine.literal(2.0 ** (BITS - BAND_BITS * (band + 1))) for band in BANDS]
    # Both are otherwise in step 0, and adding is quicker than a CASE.
    true_step = f"{_step(engine, 'truth')} + {steps.ZERO} * CAST(truth = 0 AS INTEGER)"
    published_step = f"{_step(engine, 'noisy')} + {steps.DROPPED} * CAST(NOT released AS INTEGER)"
    return f"""
        SELECT *, {engine.pick(factors, f"band + {-BANDS.start}")} AS unit,
            {engine.hash(setting)} AS setting_hash,
            {engine.hash(["key_hash", "noisy"])} AS answer_hash,
            {true_step} AS true_step,
            {published_step} AS published_step,
            {_bucket(ERROR_BUCKETS_PER_LOG)} AS error_bucket,
            {_bucket(MARGIN_BUCKETS_PER_LOG)} AS margin_bucket
        FROM ({banded})"""


def _bucket(per_log: int) -> str:
    """The second term ends a bucket at each small whole error, so that those come out exact."""
    return f"CAST(ceil(log_miss * {per_log}) + ceil(least(miss, {per_log - 1}e0)) AS INTEGER)"


def _step(engine: Engine, count: str) -> str:
    """Edges are so evenly spaced that a logarithm finds the nearest. A comparison does the rest."""
    per_log = engine.literal(len(steps.MULTIPLES) / math.log(10))
    nearest = f"CAST(floor(ln(greatest({count}, 1e0)) * {per_log} + 5e-1) AS INTEGER)"
    edge = engine.pick([engine.literal(edge) for edge in steps.EDGES], nearest)
    return f"({nearest} + CAST({count} >= {edge} AS INTEGER))"


def _sums(engine: Engine, tally: Tally) -> dict[str, str]:
    name, value, exact = column_of(tally), f"({tally.sql})", engine.exact_sum
    if tally.merge == "total":
        return {
            f"{name}_whole": exact(whole_part(value)),
            f"{name}_fraction": exact(fraction_units(engine, value)),
        }
    units = f"({value} * unit)"
    total = {
        "count": "count(*)" if tally.sql == "TRUE" else f"sum(CAST({value} AS INTEGER))",
        "error": exact(f"CAST({units} AS BIGINT)"),
        "square": exact(f"CAST({units} * {units} / {engine.literal(2.0**BITS)} AS BIGINT)"),
        "hash": exact(value),
        "largest": f"max({value})",
    }
    return {name: total[tally.merge]}


def whole_part(value: str) -> str:
    return f"CAST(floor({value}) AS BIGINT)"


def fraction_units(engine: Engine, value: str) -> str:
    return f"CAST(({value} - floor({value})) * {engine.literal(2.0**BITS)} AS BIGINT)"


def true_total(engine: Engine, whole: str, fraction: str) -> str:
    return f"(CAST({whole} AS DOUBLE) + CAST({fraction} AS DOUBLE) / {engine.literal(2.0**BITS)})"
