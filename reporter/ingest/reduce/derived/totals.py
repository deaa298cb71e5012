"""Adds a table's counts up to coarser groups, trial by trial, published and true ones alike."""

from collections.abc import Mapping

from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.reduce.derived.keys import keys_named
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.sums.exact import exact_total
from reporter.ingest.wording import quoted
from reporter.tallies.request import Total
from reporter.tallies.tables import Quantity


def total_of(job: Job, source: AnswerRelation, total: Total) -> AnswerRelation:
    """The source's counts, added up by the total's keys. A dropped count adds nothing."""
    keys = keys_named(job, source, total.keys, f"totals {quoted(total.name)}, keys")
    values = {
        "true_answer": "true_answer",
        "noisy_answer": "coalesce(noisy_answer, 0e0)",
        "published_members": "CASE WHEN noisy_answer IS NULL THEN 0e0 ELSE 1e0 END",
    }
    stored = job.engine.materialize(added_up_sql(job.engine, source, keys, values))
    quantity = derived_quantity(source.quantity, total.name)
    ranked = f"""SELECT {", ".join([*source.fields, "trial", *keys])}, true_answer,
        CASE WHEN published_members > 0 THEN noisy_answer END AS noisy_answer FROM {stored}"""
    return AnswerRelation(f"SELECT * FROM {stored}", source.fields, keys, quantity, ranked)


def derived_quantity(source: Quantity, name: str) -> Quantity:
    """The quantity of a table that is made from another, and so in the end from a published one."""
    published_table = source.source_table if source.derived else source.table
    return Quantity(table=name, derived=True, source_table=published_table)


def added_up_sql(
    engine: Engine, source: AnswerRelation, keys: Mapping[str, str], values: Mapping[str, str]
) -> str:
    """A query that sums by setting, trial and `keys`. `values` has the SQL to sum, by column."""
    groups = ", ".join([*source.fields, "trial", *keys])
    sums = ", ".join(f"{_sum(engine, value)} AS {name}" for name, value in values.items())
    return f"""
        SELECT {groups}, {sums},
            max(records) AS records, max(expected) AS expected, 0 AS source, 0 AS fault
        FROM ({source.sql}) GROUP BY {groups}"""


def _sum(engine: Engine, value: str) -> str:
    """SQL for a sum that does not depend on the order of the rows, unless a value is huge."""
    exact = exact_total(engine, f"greatest(least({value}, 1e18), -1e18)")
    return f"CASE WHEN max(abs({value})) <= 1e18 THEN {exact} ELSE sum({value}) END"
