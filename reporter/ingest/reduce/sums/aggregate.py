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
from reporter.ingest.reduce.rows.relation import (
    AnswerRelation,
    allowed,
    is_chosen,
    is_missed,
    own_allowed,
)
from reporter.tallies.declared import (
    BY_TRIAL,
    GRAINS,
    SELECTED,
    SELECTED_GRAINS,
    Grain,
    Grouping,
    Tally,
    column_of,
    tallies_of,
)
from reporter.tallies.request import Allowance, Selection, TallyRequest

BITS = 62
BAND_BITS = 9
SMALLEST = 1e-100  # stands in for 0 under the logarithm
BANDS = range(-37, 37)  # from there to the largest error allowed, 1e100
# The width of a bucket is the most by which a percentile is rounded up: 0.995% and 6.5%.
ERROR_BUCKETS_PER_LOG, MARGIN_BUCKETS_PER_LOG = 101, 16
USUAL_STEPS = 48


def grains_for(selections: Sequence[Selection]) -> tuple[Grain, ...]:
    if any(selection.has_percentiles for selection in selections):
        return *GRAINS, *SELECTED_GRAINS
    return (*GRAINS, SELECTED) if selections else GRAINS


def scan_answers(
    engine: Engine,
    answers: AnswerRelation,
    asked: TallyRequest,
    tidied: Mapping[str, str],
    merged: bool = False,
) -> dict[Grouping, str]:
    """A table in the engine for each grouping. All have `setting_hash`; BY_TRIAL has the setting.

    `tidied` has SQL for the labels that are still as they were written. `merged` changes only the
    speed: equal answers are then measured once, and weighed by their `copies`.
    """
    sums: dict[Grouping, dict[str, str]] = {}
    for grain in grains_for(asked.selections):
        for tally in tallies_of(grain):
            sums.setdefault(grain.grouping, {}).update(_sums(engine, tally, merged))
    queries = {}
    for by, totals in sums.items():
        # Grouping by one integer is much quicker than by a setting's labels.
        keys = [*(answers.fields if by == BY_TRIAL else ["setting_hash"]), *by]
        setting = engine.hash(answers.fields) if by == BY_TRIAL else "setting_hash"
        shown = {"setting_hash": setting} | {n: tidied.get(n, n) for n in [*keys, *totals]}
        query = f"""SELECT {_named(shown)} FROM (
            SELECT {", ".join(keys)}, {_named(totals)}
            FROM {"selected" if "selection" in by else "measured"} GROUP BY {", ".join(keys)})"""
        queries[query] = list(shown)
    shared = f"measured AS ({per_answer_sql(engine, answers, asked.tolerance, merged)})"
    if asked.selections:
        shared += f", selected AS ({_selected(engine, answers, asked.selections)})"
    return dict(zip(sums, engine.materialize_each(shared, queries), strict=True))


def _named(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} AS {name}" for name, sql in columns.items())


def per_answer_sql(
    engine: Engine, answers: AnswerRelation, tolerance: float, merged: bool = False
) -> str:
    """Each answer with the values that declared.py lists, and the scopes by which it is sized."""
    quantity, is_count = answers.quantity, answers.quantity.kind == "count"
    counts = "fault = 0" + " AND noisy_answer IS NOT NULL" * quantity.leaves_out_dropped
    true_scope, noisy_scope = "truth", "noisy"
    if quantity.sized_by_count:
        true_scope, noisy_scope = "true_size", "coalesce(noisy_size, 0e0)"
    elif not is_count:
        true_scope, noisy_scope = "abs(true_answer)", "abs(noisy)"
    sound = f"""
        SELECT *, noisy_answer IS NOT NULL AS released,
            {engine.hash(list(answers.keys)) if answers.keys else "0"} AS key_hash,
            CASE WHEN {counts} THEN coalesce(true_answer, 0e0) ELSE 0e0 END AS truth,
            CASE WHEN {counts} THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END AS noisy
        FROM ({answers.sql})"""
    sound = f"SELECT *, {engine.hash(['key_hash', 'noisy'])} AS answer_hash FROM ({sound})"
    sound = _merged(engine, answers, sound) if merged else f"SELECT *, 1 AS copies FROM ({sound})"
    # In layers, so that nothing is worked out twice. CASE is quicker than `least` and `greatest`.
    tiny = engine.literal(SMALLEST)
    errors = f"""
        SELECT *, abs(noisy - truth) AS miss, {"truth" if is_count else "abs(truth)"} AS magnitude,
            {true_scope} AS true_scope, {noisy_scope} AS noisy_scope, truth <> 0 AS rated,
            CASE WHEN truth <> 0 THEN (noisy - truth) / abs(truth) ELSE 0e0 END AS ratio
        FROM ({sound})"""
    logged = f"""
        SELECT *, ln(miss + {tiny}) AS log_miss,
            CASE WHEN abs(ratio) <= 1e18 THEN ratio ELSE sign(ratio) * 1e18 END AS relative,
            {_nearest_edge(engine, "true_scope")} AS true_edge,
            {_nearest_edge(engine, "noisy_scope")} AS noisy_edge
        FROM ({errors})"""
    band = f"floor(log_miss / {engine.literal(BAND_BITS * math.log(2))})"
    banded = f"SELECT *, CAST({band} AS INTEGER) AS band FROM ({logged})"
    factors = [engine.literal(2.0 ** (BITS - BAND_BITS * (band + 1))) for band in BANDS]
    # A true 0 is otherwise in step 0, and adding is quicker than a CASE.
    true_step = f"{_step(engine, 'true')} + {steps.ZERO} * CAST(true_scope = 0 AS INTEGER)"
    published_step = f"CASE WHEN released THEN {_step(engine, 'noisy')} ELSE {steps.DROPPED} END"
    absolute = quantity.absolute_tolerance
    allowance = Allowance(absolute=absolute) if absolute else Allowance(relative=tolerance)
    log_relative = f"ln(abs(relative) + {tiny})"
    return f"""
        SELECT *, {engine.pick(factors, f"band + {-BANDS.start}")} AS unit,
            {allowed(engine, allowance, quantity)} AS allowed,
            {engine.hash(answers.fields)} AS setting_hash,
            {true_step} AS true_step,
            {published_step} AS published_step,
            {_bucket(ERROR_BUCKETS_PER_LOG)} AS error_bucket,
            {_bucket(MARGIN_BUCKETS_PER_LOG)} AS margin_bucket,
            CAST(ceil({log_relative} * {ERROR_BUCKETS_PER_LOG}) AS INTEGER) AS relative_bucket
        FROM ({banded})"""


def _merged(engine: Engine, counts: AnswerRelation, sound: str) -> str:
    alike = ", ".join(counts.fields)
    alike += ", trial, records, source, fault, expected, released, truth, noisy"
    hashes = {name: engine.exact_sum(name) for name in ("key_hash", "answer_hash")}
    return f"SELECT {alike}, {_named(hashes)}, count(*) AS copies FROM ({sound}) GROUP BY {alike}"


def _selected(engine: Engine, answers: AnswerRelation, selections: Sequence[Selection]) -> str:
    lists = {
        "selection": list(map(str, range(len(selections)))),
        "chosen": [is_chosen(engine, one.groups) for one in selections],
        "own_allowed": [own_allowed(engine, one, answers.quantity) for one in selections],
        "missed": [is_missed(engine, one, answers.quantity) for one in selections],
    }
    per_decade = len(steps.MULTIPLES)
    decade = f"CASE WHEN true_step > 0 THEN true_step - (true_step - 1) % {per_decade}"
    return f"""
        SELECT setting_hash, selection, trial, expected, released, rated, band, unit, truth, noisy,
            miss, magnitude, relative, missed, key_hash, answer_hash, error_bucket, relative_bucket,
            copies, own_allowed AS allowed, {decade} ELSE true_step END AS true_step,
            least(published_step, 0) AS published_step
        FROM (SELECT *, {engine.unnest(lists)} FROM measured) WHERE chosen"""


def _bucket(per_log: int) -> str:
    """The second term ends a bucket at each small whole error, so that those come out exact."""
    whole = f"CASE WHEN miss < {per_log - 1} THEN miss ELSE {per_log - 1}e0 END"
    return f"CAST(ceil(log_miss * {per_log}) + ceil({whole}) AS INTEGER)"


def _nearest_edge(engine: Engine, count: str) -> str:
    """Edges are so evenly spaced that a logarithm finds the nearest."""
    per_log = engine.literal(len(steps.MULTIPLES) / math.log(10))
    log = f"ln(CASE WHEN {count} > 1 THEN {count} ELSE 1e0 END)"
    return f"CAST(floor({log} * {per_log} + 5e-1) AS INTEGER)"


def _step(engine: Engine, side: str) -> str:
    # DuckDB copies a list for each block of rows, so usual counts get a short one.
    nearest, edges = f"{side}_edge", [engine.literal(edge) for edge in steps.EDGES]
    edge = f"""CASE WHEN {nearest} < {USUAL_STEPS} THEN {engine.pick(edges[:USUAL_STEPS], nearest)}
        ELSE {engine.pick(edges, nearest)} END"""
    return f"({nearest} + CAST({side}_scope >= {edge} AS INTEGER))"


def _sums(engine: Engine, tally: Tally, merged: bool) -> dict[str, str]:
    def exact(integer: str) -> str:
        return engine.exact_sum(f"{engine.wide(integer)} * copies" if merged else integer)

    name, value = column_of(tally), f"({tally.sql})"
    if tally.merge == "total":
        return {
            f"{name}_whole": exact(whole_part(value)),
            f"{name}_fraction": exact(fraction_units(engine, value)),
        }
    units = f"({value} * unit)"
    count = "count(*)" if tally.sql == "TRUE" else f"count_if({value})"
    total = {
        "count": f"sum(CASE WHEN {value} THEN copies ELSE 0 END)" if merged else count,
        "error": exact(f"CAST({units} AS BIGINT)"),
        "square": exact(f"CAST({units} * {units} / {engine.literal(2.0**BITS)} AS BIGINT)"),
        "hash": engine.exact_sum(value),
        "largest": f"max({value})",
    }
    return {name: total[tally.merge]}


def whole_part(value: str) -> str:
    return f"CAST(floor({value}) AS BIGINT)"


def fraction_units(engine: Engine, value: str) -> str:
    return f"CAST(({value} - floor({value})) * {engine.literal(2.0**BITS)} AS BIGINT)"


def exact_total(engine: Engine, value: str) -> str:
    """The sum of values of up to 1e18."""
    whole, fraction = whole_part(value), fraction_units(engine, value)
    return true_total(engine, engine.exact_sum(whole), engine.exact_sum(fraction))


def true_total(engine: Engine, whole: str, fraction: str) -> str:
    return f"(CAST({whole} AS DOUBLE) + CAST({fraction} AS DOUBLE) / {engine.literal(2.0**BITS)})"
