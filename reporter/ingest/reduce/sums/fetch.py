"""Numbers the settings that were summed, and fetches their tables of tallies from the engine."""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.errors import UnfinishedError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.reduce.checks.repeats import fingerprint
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.settings import SettingValues
from reporter.ingest.reduce.sums.aggregate import EngineSums, grains_for
from reporter.ingest.reduce.sums.merge import merge_sums
from reporter.tallies.declared import BY_TRIAL
from reporter.tallies.request import TallyRequest
from reporter.tallies.tables import Columns


@dataclass(frozen=True)
class FetchedTallies:
    """The sums of one quantity's errors, copied out of the SQL engine into arrays.

    It also names the tables left in the engine, which later steps query.
    """

    answers: AnswerRelation  # what was summed
    settings: list[SettingValues]  # in the order of their numbers
    largest_truths: list[float]  # for each setting
    settings_table: str  # in the engine: `setting`, its fields, `top_truth` and `top_abs_error`
    trials_table: str  # in the engine: `setting`, its fields, `trial`, `answers` and `hashes`
    tables: dict[str, Columns]  # by the name of their grain


def fetch_tallies(
    engine: Engine,
    answers: AnswerRelation,
    request: TallyRequest,
    sums: EngineSums,
    existing: str,
) -> FetchedTallies:
    """Fetches the table of each grain that the request needs.

    `existing` is the part of the sums by trial whose settings are to be reported.
    """
    fields = ", ".join(answers.fields)
    settings_table = engine.materialize(
        f"""SELECT *, row_number() OVER (ORDER BY {fields}) - 1 AS setting FROM (
            SELECT {fields}, max(largest_truth) AS top_truth, max(largest_error) AS top_abs_error
            FROM {existing} GROUP BY {fields})"""
    )
    rows = engine.rows(
        f"""SELECT {fields}, top_truth FROM {settings_table}
        ORDER BY setting LIMIT {limits.SETTINGS + 1}"""
    )
    limits.check_settings(len(rows))
    settings = []
    largest_truths = []
    for *values, largest_truth in rows:
        settings.append(dict(zip(answers.fields, values, strict=True)))
        largest_truths.append(largest_truth)

    numbered_sums = _with_setting_numbers(engine, sums, settings_table, answers.fields)
    trials_table = engine.materialize(
        f"""SELECT setting, {fields}, trial,
            CAST(sum(CASE WHEN expected THEN answers ELSE 0 END) AS BIGINT) AS answers,
            {fingerprint("sum(CASE WHEN expected THEN key_hashes ELSE 0 END)")} AS hashes
        FROM {numbered_sums[BY_TRIAL]} GROUP BY setting, {fields}, trial"""
    )
    tables = {
        grain.name: merge_sums(engine, grain, numbered_sums[grain.grouping])
        for grain in grains_for(request.selections)
    }
    return FetchedTallies(answers, settings, largest_truths, settings_table, trials_table, tables)


def _with_setting_numbers(
    engine: Engine, sums: EngineSums, settings_table: str, fields: Sequence[str]
) -> EngineSums:
    """The same tables with `setting`. Labels that were tidied into one have several hashes."""
    hashes = engine.materialize(
        f"""SELECT DISTINCT setting, setting_hash
        FROM {sums[BY_TRIAL]} t JOIN {settings_table} s ON {same("t", "s", fields)}"""
    )
    if engine.rows(f"SELECT 1 FROM {hashes} GROUP BY setting_hash HAVING count(*) > 1 LIMIT 1"):
        raise UnfinishedError(
            "Two settings have the same 64-bit hash, by a rare chance. Rename a dataset or an "
            "algorithm, and build again."
        )
    return {
        grouping: f"(SELECT * FROM {table} t JOIN {hashes} USING (setting_hash))"
        for grouping, table in sums.items()
    }
