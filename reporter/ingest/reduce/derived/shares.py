"""Works out a part's percentage of its whole, trial by trial, from published and true counts."""

from collections.abc import Mapping
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.reduce.derived.keys import filter_keys, filter_sql, key_order, keys_named
from reporter.ingest.reduce.derived.totals import added_up_sql, derived_quantity
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.wording import quoted
from reporter.tallies.request import Share

_SUMS = {
    "true_size": "true_answer",
    "noisy_size": "coalesce(noisy_answer, 0e0)",
    "true_part": "CASE WHEN is_part THEN true_answer ELSE 0e0 END",
    "noisy_part": "CASE WHEN is_part THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END",
}


def share_of(job: Job, source: AnswerRelation, share: Share) -> AnswerRelation:
    """The share of each whole that truly has members, in percent.

    It counts as dropped where the published whole is not above 0.
    """
    engine = job.engine
    place = f"shares {quoted(share.name)}"
    whole_keys = keys_named(job, source, share.keys, f"{place}, keys")
    is_part = _is_part_sql(job, source, share, whole_keys, place)
    marked = replace(source, sql=f"SELECT *, {is_part} AS is_part FROM ({source.sql})")
    stored = engine.materialize(
        f"""SELECT *, CASE WHEN true_size > 0 THEN 1e2 * true_part / true_size END AS true_answer,
            CASE WHEN noisy_size > 0 THEN 1e2 * noisy_part / noisy_size END AS noisy_answer
        FROM ({added_up_sql(engine, marked, whole_keys, _SUMS)})"""
    )
    existing = f"SELECT * FROM {stored} WHERE true_size > 0"
    if not engine.rows(f"{existing} LIMIT 1"):
        raise InputError(f"{place}: every true total is 0, so there is no share. Check the truth.")
    quantity = replace(
        derived_quantity(source.quantity, share.name),
        kind="share",
        sized_by_count=True,
        absolute_tolerance=share.absolute_tolerance,
    )
    return AnswerRelation(existing, source.fields, whole_keys, quantity, f"SELECT * FROM {stored}")


def _is_part_sql(
    job: Job, source: AnswerRelation, share: Share, whole_keys: Mapping[str, str], place: str
) -> str:
    """SQL for whether a row belongs to the part."""
    other_keys = {key: name for key, name in source.keys.items() if key not in whole_keys}
    if not other_keys:
        raise InputError(
            f"{place}: its keys are all that the table has, so each share would be 100%. Name "
            "only the keys of the whole, such as the area."
        )
    if share.of == "largest":
        whole = ", ".join([*source.fields, "trial", *whole_keys])
        order = f"true_answer DESC, {key_order(job.engine, other_keys)}"
        return f"row_number() OVER (PARTITION BY {whole} ORDER BY {order}) = 1"

    in_both = whole_keys.keys() & filter_keys(job, source, share.of, f"{place}, of")
    if in_both:
        raise InputError(
            f"{place}: {quoted(whole_keys[min(in_both)])} is in both keys and of. Take it out of "
            "keys, which are those of the whole."
        )
    return filter_sql(job, source, share.of, f"{place}, of")
