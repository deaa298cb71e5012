"""Makes answers of the sums, means and further counts that lie beside a table's counts."""

from collections.abc import Iterator
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import other_measures
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.wording import quoted


def zero_if_missing(total: str) -> str:
    """SQL for a true sum, which is 0 where that of an empty group was left blank or NaN."""
    return f"CASE WHEN NOT isnan({total}) THEN {total} ELSE 0e0 END"


def measures_of(job: Job, rows: AnswerRelation, *, has_count: bool) -> Iterator[AnswerRelation]:
    """The answers of each measure but the count. Refuses one without any true value."""
    names = ", ".join([*rows.fields, "trial", *rows.keys, "records", "expected", "source", "fault"])
    for ending, column in other_measures(job.options).items():
        kind = job.options.measure[column]
        quantity = replace(
            rows.quantity,
            measure=job.asked.measure_names.get(column, column),
            measure_column=column,
            kind=kind,
            sized_by_count=has_count and kind != "count",
        )
        true_value = f"true_{ending}"
        if kind == "sum":
            true_value = zero_if_missing(true_value)
        has_truth = f"{true_value} IS NOT NULL"
        if has_count and kind in ("mean", "median"):
            has_truth += " AND true_answer > 0"  # an empty group has no mean that could be missed
        sql = f"""
            SELECT {names}, {true_value} AS true_answer, noisy_{ending} AS noisy_answer,
                true_answer AS true_size, noisy_answer AS noisy_size
            FROM ({rows.sql}) WHERE {has_truth}"""
        if not job.engine.rows(f"SELECT 1 FROM ({sql}) LIMIT 1"):
            raise InputError(
                f"No group has a true value of the measure {quoted(column)}. Fill them in, or "
                "leave the measure out."
            )
        yield replace(rows, sql=sql, quantity=quantity)
