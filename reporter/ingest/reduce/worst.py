"""Each setting's queries of largest error: the only answers that leave this stage, on request."""

from collections import defaultdict
from collections.abc import Sequence

from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.reduce import sums
from reporter.ingest.tallies import WorstQuery


def worst_queries(
    job: Job, answers: str, fields: Sequence[str], keys: Sequence[str], settings: str
) -> dict[int, tuple[WorstQuery, ...]]:
    """`settings` numbers the settings, and has the largest error of each as `top_miss`."""
    if not job.worst_queries or not keys:
        return {}
    job.on_step("Finding the worst queries")
    engine, columns = job.engine, ", ".join(keys)
    exact = engine.exact_sum
    # Integer sums again, here in units that suit the setting's largest error.
    magnitude = f"ceil(log2(greatest(top_miss, {engine.literal(sums.SMALLEST)})))"
    units = f"SELECT *, power(2e0, {sums.BITS - 1} - {magnitude}) AS unit FROM {settings}"
    miss = "CAST(floor(abs(coalesce(noisy_answer, 0e0) - true_answer) * unit) AS BIGINT)"
    truth = sums.true_total(
        engine,
        exact(sums.whole_part("true_answer")),
        exact(sums.fraction_units(engine, "true_answer")),
    )
    per_query = f"""
        SELECT setting, {columns}, {truth} / count(*) AS truth,
            CAST({exact(miss)} AS DOUBLE) / unit / count(*) AS miss,
            CAST(count(*) - count(noisy_answer) AS DOUBLE) / count(*) AS dropped
        FROM ({answers}) a JOIN ({units}) s ON {same("a", "s", fields)}
        GROUP BY setting, unit, {columns}"""
    ties = ", ".join(f"coalesce(CAST({key} AS STRING), '')" for key in keys)
    rows = engine.rows(
        f"""SELECT setting, truth, miss, dropped, {columns} FROM (
            SELECT *, row_number() OVER (PARTITION BY setting ORDER BY miss DESC, {ties}) AS nth
            FROM ({per_query})
        ) WHERE nth <= {job.worst_queries} ORDER BY setting, nth"""
    )
    worst = defaultdict(list)
    for setting, true_answer, error, dropped, *key in rows:
        name = ", ".join(str(part) for part in key if part not in (None, ""))
        worst[setting].append(WorstQuery(name, true_answer, error, dropped))
    return {setting: tuple(queries) for setting, queries in worst.items()}
