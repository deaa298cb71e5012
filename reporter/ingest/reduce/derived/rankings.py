"""How much of the true top of a table is in its published top."""

from itertools import groupby
from operator import itemgetter

from reporter.errors import InputError
from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure
from reporter.ingest.reduce.derived.derive import filter_of, is_of, key_order
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.wording import counted, quoted
from reporter.tallies.request import TopList
from reporter.tallies.tables import TopOverlap


def rankings_of(job: Job, answers: AnswerRelation, settings: str) -> tuple[TopOverlap, ...]:
    """`settings` numbers the settings."""
    quantity = answers.quantity
    if not quantity.derived and quantity.measure_column != count_measure(job.options):
        return ()
    own = (entry for entry in job.asked.rankings if is_of(entry, quantity))
    return tuple(one for entry in own for one in _rank(job, answers, settings, entry))


def _rank(job: Job, answers: AnswerRelation, settings: str, entry: TopList) -> list[TopOverlap]:
    place = f"rankings {quoted(entry.name)}"
    if not answers.keys:
        raise InputError(f"{place}: the table has no keys to tell its rows apart. Leave it out.")
    chosen = filter_of(job, answers, entry.of, f"{place}, of") if entry.of else "TRUE"
    ties = key_order(job.engine, answers.keys)

    def is_top(value: str) -> str:
        order = f"PARTITION BY setting, trial ORDER BY {value} DESC, {ties}"
        return f"row_number() OVER ({order}) <= {entry.top}"

    trials = job.engine.rows(
        f"""SELECT setting, sum(CAST(is_true AND is_published AS INTEGER)), count(*) FROM (
            SELECT setting, trial, {is_top("true_answer")} AS is_true,
                {is_top("coalesce(noisy_answer, 0e0)")} AS is_published
            FROM ({answers.sql}) a JOIN {settings} s ON {same("a", "s", answers.fields)}
            WHERE {chosen})
        GROUP BY setting, trial ORDER BY setting"""
    )
    shortest = min(length for *_, length in trials)
    if shortest < entry.top:
        raise InputError(
            f"{place}: top is {entry.top:,}, but its table has only {counted(shortest, 'row')} to "
            "rank. Lower it."
        )
    rankings = []
    for setting, own in groupby(trials, itemgetter(0)):
        kept = [int(count) for _, count, _ in own]
        rankings.append(
            TopOverlap(entry.name, setting, entry.top, sum(kept) / len(kept), min(kept))
        )
    return rankings
