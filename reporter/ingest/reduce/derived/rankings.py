"""Counts how many of a table's truly largest groups are among its largest as published."""

from collections import defaultdict
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure
from reporter.ingest.reduce.derived.derive import is_made_from
from reporter.ingest.reduce.derived.keys import filter_sql, key_order
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.wording import counted, quoted
from reporter.tallies.request import TopList
from reporter.tallies.tables import TopOverlap


def rankings_of(job: Job, answers: AnswerRelation, settings_table: str) -> tuple[TopOverlap, ...]:
    """The overlap in each setting, for each ranking that is asked of these answers.

    `settings_table` is that of `FetchedTallies`.
    """
    quantity = answers.quantity
    is_count = quantity.measure_column == count_measure(job.options)
    if not (is_count or quantity.derived):
        return ()
    if answers.ranked_sql and not job.asked.as_before_0_3:
        answers = replace(answers, sql=answers.ranked_sql)
    overlaps = []
    for ranking in job.asked.rankings:
        if is_made_from(ranking, quantity):
            overlaps += _overlaps(job, answers, settings_table, ranking)
    return tuple(overlaps)


def _overlaps(
    job: Job, answers: AnswerRelation, settings_table: str, ranking: TopList
) -> list[TopOverlap]:
    place = f"rankings {quoted(ranking.name)}"
    if not answers.keys:
        raise InputError(f"{place}: the table has no keys to tell its rows apart. Leave it out.")
    is_ranked = filter_sql(job, answers, ranking.of, f"{place}, of") if ranking.of else "TRUE"
    ties = key_order(job.engine, answers.keys)

    def is_in_top(value: str) -> str:
        order = f"PARTITION BY setting, trial ORDER BY {value} DESC NULLS LAST, {ties}"
        return f"{value} IS NOT NULL AND row_number() OVER ({order}) <= {ranking.top}"

    # Releases before 0.3 ranked a group that was not published as if it were 0.
    published = "coalesce(noisy_answer, 0e0)" if job.asked.as_before_0_3 else "noisy_answer"

    trials = job.engine.rows(
        f"""SELECT setting, sum(CAST(is_true AND is_published AS INTEGER)), count(*) FROM (
            SELECT setting, trial, {is_in_top("true_answer")} AS is_true,
                {is_in_top(published)} AS is_published
            FROM ({answers.sql}) a JOIN {settings_table} s ON {same("a", "s", answers.fields)}
            WHERE {is_ranked})
        GROUP BY setting, trial ORDER BY setting"""
    )
    fewest_rows = min(row_count for _, _, row_count in trials)
    if fewest_rows < ranking.top:
        raise InputError(
            f"{place}: top is {ranking.top:,}, but its table has only "
            f"{counted(fewest_rows, 'row')} to rank. Lower it."
        )
    kept_by_setting = defaultdict(list)
    for setting, kept_in_trial, _ in trials:
        kept_by_setting[setting].append(int(kept_in_trial))
    return [
        TopOverlap(ranking.name, setting, ranking.top, kept=sum(kept) / len(kept), fewest=min(kept))
        for setting, kept in kept_by_setting.items()
    ]
