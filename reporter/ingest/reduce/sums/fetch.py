"""Numbers the settings of a scan, and fetches their tables of tallies."""

from dataclasses import dataclass

from reporter.errors import UnfinishedError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.reduce.checks.repeats import fingerprint
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.settings import Values
from reporter.ingest.reduce.sums.aggregate import grains_for
from reporter.ingest.reduce.sums.merge import fetch_table
from reporter.tallies.declared import BY_TRIAL, Grouping
from reporter.tallies.request import TallyRequest
from reporter.tallies.tables import Columns


@dataclass(frozen=True)
class FetchedTallies:
    answers: AnswerRelation
    settings: list[Values]
    largest_truths: list[float]
    numbered: str  # in the engine: the settings, with `setting` and `top_miss`
    trials: str  # in the engine: `setting`, its fields, `trial`, `answers` and `hashes`
    tables: dict[str, Columns]


def fetch_tallies(
    engine: Engine,
    answers: AnswerRelation,
    asked: TallyRequest,
    summed: dict[Grouping, str],
    among: str,
) -> FetchedTallies:
    """`among` is the part of the sums by trial whose settings exist."""
    fields, columns = list(answers.fields), ", ".join(answers.fields)
    numbered = engine.materialize(
        f"""SELECT *, row_number() OVER (ORDER BY {columns}) - 1 AS setting FROM (
            SELECT {columns}, max(largest_truth) AS top_truth, max(largest_error) AS top_miss
            FROM {among} GROUP BY {columns})"""
    )
    found = engine.rows(
        f"SELECT {columns}, top_truth FROM {numbered} ORDER BY setting LIMIT {limits.SETTINGS + 1}"
    )
    limits.check_settings(len(found))
    known = _with_settings(engine, summed, numbered, fields)
    trials = engine.materialize(
        f"""SELECT setting, {columns}, trial,
            CAST(sum(CASE WHEN expected THEN answers ELSE 0 END) AS BIGINT) AS answers,
            {fingerprint("sum(CASE WHEN expected THEN key_hashes ELSE 0 END)")} AS hashes
        FROM {known[BY_TRIAL]} GROUP BY setting, {columns}, trial"""
    )
    grains = grains_for(asked.selections)
    return FetchedTallies(
        answers,
        settings=[dict(zip(fields, row, strict=False)) for row in found],
        largest_truths=[row[-1] for row in found],
        numbered=numbered,
        trials=trials,
        tables={grain.name: fetch_table(engine, grain, known[grain.grouping]) for grain in grains},
    )


def _with_settings(
    engine: Engine, summed: dict[Grouping, str], numbered: str, fields: list[str]
) -> dict[Grouping, str]:
    """The same tables with `setting`. Labels that were tidied into one have several hashes."""
    hashes = engine.materialize(
        f"""SELECT DISTINCT setting, setting_hash
        FROM {summed[BY_TRIAL]} t JOIN {numbered} s ON {same("t", "s", fields)}"""
    )
    if engine.rows(f"SELECT 1 FROM {hashes} GROUP BY setting_hash HAVING count(*) > 1 LIMIT 1"):
        raise UnfinishedError(
            "Two settings have the same 64-bit hash, by a rare chance. Rename a dataset or an "
            "algorithm, and build again."
        )
    return {
        by: f"(SELECT * FROM {table} t JOIN {hashes} USING (setting_hash))"
        for by, table in summed.items()
    }
