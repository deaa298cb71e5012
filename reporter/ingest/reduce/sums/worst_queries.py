"""Each setting's queries of largest error: the only answers that leave this stage, on request."""

from collections import defaultdict

from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.job import Job
from reporter.ingest.reduce.rows.cells import as_text
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.sums import exact
from reporter.ingest.reduce.sums.per_answer import per_answer_sql
from reporter.ingest.reduce.sums.selections import is_chosen, is_missed
from reporter.tallies.tables import WorstQueries, WorstQuery


def worst_queries(job: Job, answers: AnswerRelation, settings_table: str) -> WorstQueries:
    """The worst queries of each setting, and the worst that miss each selection's limit.

    `settings_table` is that of `FetchedTallies`.
    """
    if not job.asked.worst_queries or not answers.keys:
        return {}
    job.on_step("Finding the worst queries")
    engine = job.engine
    quantity = answers.quantity

    has_error = "released" if quantity.leaves_out_dropped else "TRUE"
    worst: WorstQueries = {}
    for setting, queries in _worst_where(job, answers, has_error, settings_table).items():
        worst[setting] = {None: queries}

    for index, selection in enumerate(job.asked.selections):
        if not selection.miss:
            continue
        chosen = is_chosen(engine, selection.groups)
        missed = f"{chosen} AND {is_missed(engine, selection, quantity)}"
        for setting, queries in _worst_where(job, answers, missed, settings_table).items():
            # Whether a report names queries is told from its settings' lists, so none goes alone.
            if setting in worst:
                worst[setting][index] = queries
    return worst


def _worst_where(
    job: Job, answers: AnswerRelation, condition: str, settings_table: str
) -> dict[int, tuple[WorstQuery, ...]]:
    """Each setting's worst queries, going by the answers that meet the condition."""
    per_answer = per_answer_sql(job.engine, answers, job.asked)
    chosen = f"SELECT * FROM ({per_answer}) WHERE {condition}"
    per_query = _per_query_sql(job.engine, answers, chosen, settings_table)
    order = ", ".join(["mean_abs_error DESC", *map(as_text, answers.keys)])
    rows = job.engine.rows(
        f"""SELECT setting, mean_truth, mean_abs_error, dropped, {", ".join(answers.keys)} FROM (
            SELECT *, row_number() OVER (PARTITION BY setting ORDER BY {order}) AS nth
            FROM ({per_query})
        ) WHERE nth <= {job.asked.worst_queries} ORDER BY setting, nth"""
    )
    worst = defaultdict(list)
    for setting, true_answer, error, dropped, *key in rows:
        name = ", ".join(str(part) for part in key if part not in (None, ""))
        worst[setting].append(WorstQuery(name, true_answer, error, dropped))
    return {setting: tuple(queries) for setting, queries in worst.items()}


def _per_query_sql(engine: Engine, answers: AnswerRelation, rows: str, settings_table: str) -> str:
    """A query for the means over the trials of each query of each setting."""
    keys = ", ".join(answers.keys)
    # Errors are summed as integers here too, in a unit that suits the setting's largest error.
    top_bits = f"ceil(log2(greatest(top_abs_error, {engine.literal(exact.SMALLEST)})))"
    units = f"SELECT *, power(2e0, {exact.BITS - 1} - {top_bits}) AS top_unit FROM {settings_table}"
    error_sum = engine.exact_sum("CAST(floor(abs_error * top_unit) AS BIGINT)")
    return f"""
        SELECT setting, {keys}, {exact.exact_total(engine, "true_answer")} / count(*) AS mean_truth,
            CAST({error_sum} AS DOUBLE) / top_unit / count(*) AS mean_abs_error,
            CAST(count(*) - count(noisy_answer) AS DOUBLE) / count(*) AS dropped
        FROM ({rows}) a JOIN ({units}) s ON {same("a", "s", answers.fields)}
        GROUP BY setting, top_unit, {keys}"""
