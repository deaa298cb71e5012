"""Each setting's queries of largest error: the only answers that leave this stage, on request."""

from collections import defaultdict
from collections.abc import Sequence

from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.reduce.rows.relation import AnswerRelation, is_chosen, is_missed
from reporter.ingest.reduce.sums import aggregate
from reporter.tallies.tables import WorstQueries, WorstQuery


def worst_queries(job: Job, answers: AnswerRelation, settings: str) -> WorstQueries:
    """`settings` numbers the settings, and has the largest error of each as `top_miss`."""
    if not job.asked.worst_queries or not answers.keys:
        return {}
    job.on_step("Finding the worst queries")
    engine, quantity = job.engine, answers.quantity
    rows = aggregate.per_answer_sql(engine, answers, job.asked.tolerance)
    among: dict[int | None, str] = {None: "released" if quantity.leaves_out_dropped else "TRUE"}
    for place, one in enumerate(job.asked.selections):
        if one.miss:
            among[place] = f"{is_chosen(engine, one.groups)} AND {is_missed(engine, one, quantity)}"
    worst: WorstQueries = defaultdict(dict)
    for selection, test in among.items():
        own = f"SELECT * FROM ({rows}) WHERE {test}"
        found = _worst(job, own, answers.fields, list(answers.keys), settings)
        # A report is known to name queries by its settings' own lists.
        for setting in found.keys() if selection is None else found.keys() & worst.keys():
            worst[setting][selection] = found[setting]
    return dict(worst)


def _worst(
    job: Job, answers: str, fields: Sequence[str], keys: Sequence[str], settings: str
) -> dict[int, tuple[WorstQuery, ...]]:
    engine, columns = job.engine, ", ".join(keys)
    exact = engine.exact_sum
    # Integer sums again, here in units that suit the setting's largest error.
    magnitude = f"ceil(log2(greatest(top_miss, {engine.literal(aggregate.SMALLEST)})))"
    units = f"SELECT *, power(2e0, {aggregate.BITS - 1} - {magnitude}) AS top_unit FROM {settings}"
    miss = "CAST(floor(miss * top_unit) AS BIGINT)"
    truth = aggregate.exact_total(engine, "true_answer")
    per_query = f"""
        SELECT setting, {columns}, {truth} / count(*) AS truth,
            CAST({exact(miss)} AS DOUBLE) / top_unit / count(*) AS miss,
            CAST(count(*) - count(noisy_answer) AS DOUBLE) / count(*) AS dropped
        FROM ({answers}) a JOIN ({units}) s ON {same("a", "s", fields)}
        GROUP BY setting, top_unit, {columns}"""
    ties = ", ".join(f"coalesce(CAST({key} AS STRING), '')" for key in keys)
    rows = engine.rows(
        f"""SELECT setting, truth, miss, dropped, {columns} FROM (
            SELECT *, row_number() OVER (PARTITION BY setting ORDER BY miss DESC, {ties}) AS nth
            FROM ({per_query})
        ) WHERE nth <= {job.asked.worst_queries} ORDER BY setting, nth"""
    )
    worst = defaultdict(list)
    for setting, true_answer, error, dropped, *key in rows:
        name = ", ".join(str(part) for part in key if part not in (None, ""))
        worst[setting].append(WorstQuery(name, true_answer, error, dropped))
    return {setting: tuple(queries) for setting, queries in worst.items()}
