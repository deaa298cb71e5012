"""SQL that gives each answer the columns that tallies/declared.py lists: error, steps and buckets.

The query is built in layers, each of which adds columns to the one below, so that nothing is
worked out twice. It runs for every row, and CASE is quicker there than `least` and `greatest`.
"""

import math
from collections.abc import Sequence

from reporter import steps
from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.sums import exact
from reporter.ingest.reduce.sums.selections import (
    allowed_error,
    allowed_in_selection,
    is_chosen,
    is_missed,
)
from reporter.tallies.declared import MARGIN_BUCKETS_PER_LOG, SIZE_BUCKETS_PER_LOG
from reporter.tallies.request import Selection, TallyRequest
from reporter.tallies.tables import Quantity

# The width of a bucket is the most by which a percentile is rounded up.
ERROR_BUCKETS_PER_LOG = 101  # 0.995%
MAGNITUDE_BUCKETS_PER_LOG = 4  # 28%
USUAL_STEPS = 48  # those of counts below 100 million


def per_answer_sql(
    engine: Engine, answers: AnswerRelation, request: TallyRequest, merge_equal: bool = False
) -> str:
    """A query for the answers, with every column that a tally or a grouping reads.

    With `merge_equal`, equal answers become one row without keys, and `copies` is their number.
    """
    rows = _with_values(engine, answers)
    if merge_equal:
        rows = _merge_equal_answers(engine, answers.fields, rows)
    else:
        rows = f"SELECT *, 1 AS copies FROM ({rows})"
    rows = _with_errors(answers.quantity, rows)
    rows = _with_logarithms(engine, rows)
    rows = _with_nearest_edges(engine, rows)
    return _with_steps_and_buckets(engine, answers, request, rows)


def per_selection_sql(
    engine: Engine, table: str, quantity: Quantity, selections: Sequence[Selection]
) -> str:
    """A query with each answer once for each selection that takes it.

    `table` names the result of `per_answer_sql`.
    """
    lists: dict[str, list[str]] = {
        "selection": [],
        "chosen": [],
        "allowed_in_selection": [],
        "missed": [],
    }
    for index, selection in enumerate(selections):
        lists["selection"].append(str(index))
        lists["chosen"].append(is_chosen(engine, selection.groups))
        lists["allowed_in_selection"].append(allowed_in_selection(engine, selection, quantity))
        lists["missed"].append(is_missed(engine, selection, quantity))
    return f"""
        SELECT setting_hash, selection, trial, expected, released, rated, band, unit, truth, noisy,
            abs_error, magnitude, relative, missed, key_hash, answer_hash, error_bucket,
            relative_bucket, copies, allowed_in_selection AS allowed,
            is_zero, true_step, least(published_step, 0) AS published_step
        FROM (SELECT *, {engine.unnest(lists)} FROM {table}) WHERE chosen"""


def _with_values(engine: Engine, answers: AnswerRelation) -> str:
    """Adds `released`, the hashes, and `truth` and `noisy`, which are never null."""
    # A faulty row is refused after the sums, and must not overflow them first.
    has_error = "fault = 0"
    if answers.quantity.leaves_out_dropped:
        has_error += " AND noisy_answer IS NOT NULL"
    key_hash = engine.hash(list(answers.keys)) if answers.keys else "0"
    rows = f"""
        SELECT *, noisy_answer IS NOT NULL AS released,
            {key_hash} AS key_hash,
            CASE WHEN {has_error} THEN coalesce(true_answer, 0e0) ELSE 0e0 END AS truth,
            CASE WHEN {has_error} THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END AS noisy
        FROM ({answers.sql})"""
    return f"SELECT *, {engine.hash(['key_hash', 'noisy'])} AS answer_hash FROM ({rows})"


def _merge_equal_answers(engine: Engine, fields: Sequence[str], rows: str) -> str:
    alike = f"{', '.join(fields)}, trial, records, source, fault, expected, released, truth, noisy"
    return f"""SELECT {alike}, {engine.exact_sum("key_hash")} AS key_hash,
            {engine.exact_sum("answer_hash")} AS answer_hash, count(*) AS copies
        FROM ({rows}) GROUP BY {alike}"""


def _with_errors(quantity: Quantity, rows: str) -> str:
    """Adds the errors, and the scopes: the true and the noisy size that steps and filters go by."""
    if quantity.sized_by_count:
        true_scope = "true_size"
        noisy_scope = "coalesce(noisy_size, 0e0)"
    elif quantity.kind == "count":
        true_scope = "truth"
        noisy_scope = "noisy"
    else:
        true_scope = "abs(true_answer)"
        noisy_scope = "abs(noisy)"
    magnitude = "truth" if quantity.kind == "count" else "abs(truth)"
    return f"""
        SELECT *, abs(noisy - truth) AS abs_error, {magnitude} AS magnitude,
            {true_scope} AS true_scope, {noisy_scope} AS noisy_scope, truth <> 0 AS rated,
            CASE WHEN truth <> 0 THEN (noisy - truth) / abs(truth) ELSE 0e0 END AS ratio
        FROM ({rows})"""


def _with_logarithms(engine: Engine, rows: str) -> str:
    """Adds what bands, buckets and steps are found from, and caps the relative error."""
    return f"""
        SELECT *, ln(abs_error + {engine.literal(exact.SMALLEST)}) AS log_abs_error,
            CASE WHEN abs(ratio) <= 1e18 THEN ratio ELSE sign(ratio) * 1e18 END AS relative,
            {_log_of_size("true_scope")} AS log_true_scope,
            {_log_of_size("noisy_scope")} AS log_noisy_scope
        FROM ({rows})"""


def _log_of_size(count: str) -> str:
    return f"ln(CASE WHEN {count} > 1 THEN {count} ELSE 1e0 END)"


def _with_nearest_edges(engine: Engine, rows: str) -> str:
    """Adds the index of the nearest edge of a step. Edges are evenly spaced in logarithms."""
    per_log = engine.literal(len(steps.MULTIPLES) / math.log(10))
    return f"""
        SELECT *, {exact.band_of(engine, "log_abs_error")} AS band,
            CAST(floor(log_true_scope * {per_log} + 5e-1) AS INTEGER) AS true_edge,
            CAST(floor(log_noisy_scope * {per_log} + 5e-1) AS INTEGER) AS noisy_edge
        FROM ({rows})"""


def _with_steps_and_buckets(
    engine: Engine, answers: AnswerRelation, request: TallyRequest, rows: str
) -> str:
    """Adds the rest of what answers are grouped by, with `unit` and `allowed`."""
    quantity = answers.quantity
    allowance = quantity.allowance(request.tolerance, request.absolute_tolerance)
    # A true 0 is otherwise in step 0, and adding is quicker than a CASE.
    true_step = f"{_step(engine, 'true')} + {steps.ZERO} * CAST(true_scope = 0 AS INTEGER)"
    published_step = f"CASE WHEN released THEN {_step(engine, 'noisy')} ELSE {steps.DROPPED} END"
    smallest = engine.literal(exact.SMALLEST)
    log_relative = f"ln(abs(relative) + {smallest})"
    # A true 0 has a bucket to itself.
    size_bucket = f"""CAST(floor(log_true_scope * {SIZE_BUCKETS_PER_LOG}) AS INTEGER)
        - CAST(true_scope = 0 AS INTEGER)"""
    magnitude_bucket = "0"  # the size says it all
    if quantity.sized_by_count:
        log_magnitude = f"ln(magnitude + {smallest})"
        magnitude_bucket = f"CAST(floor({log_magnitude} * {MAGNITUDE_BUCKETS_PER_LOG}) AS INTEGER)"
    return f"""
        SELECT *, {exact.unit_of(engine, "band")} AS unit,
            {allowed_error(engine, allowance, quantity)} AS allowed,
            {engine.hash(answers.fields)} AS setting_hash,
            {true_step} AS true_step,
            {published_step} AS published_step,
            released AND noisy = 0 AS is_zero,
            {size_bucket} AS size_bucket,
            {magnitude_bucket} AS magnitude_bucket,
            {_bucket(ERROR_BUCKETS_PER_LOG)} AS error_bucket,
            {_bucket(MARGIN_BUCKETS_PER_LOG)} AS margin_bucket,
            CAST(ceil({log_relative} * {ERROR_BUCKETS_PER_LOG}) AS INTEGER) AS relative_bucket
        FROM ({rows})"""


def _bucket(per_log: int) -> str:
    """SQL for the bucket of the absolute error, with so many to each factor of e."""
    # This term ends a bucket at each small whole error, so that those come out exact.
    small_error = f"CASE WHEN abs_error < {per_log - 1} THEN abs_error ELSE {per_log - 1}e0 END"
    return f"CAST(ceil(log_abs_error * {per_log}) + ceil({small_error}) AS INTEGER)"


def _step(engine: Engine, side: str) -> str:
    """SQL for the step of the "true" or the "noisy" size: below or above its nearest edge."""
    nearest = f"{side}_edge"
    edges = [engine.literal(edge) for edge in steps.EDGES]
    # DuckDB copies a list for each block of rows, so usual counts get a short one.
    edge = f"""CASE WHEN {nearest} < {USUAL_STEPS} THEN {engine.pick(edges[:USUAL_STEPS], nearest)}
        ELSE {engine.pick(edges, nearest)} END"""
    return f"({nearest} + CAST({side}_scope >= {edge} AS INTEGER))"
