"""Counts how often answers are close, for each value of each key that has few values.

This reads the answers once more, but works out little for each. Every answer is counted, so the
result depends neither on the order of the rows nor on the engine.
"""

from collections import defaultdict

from reporter import steps
from reporter.ingest.engines.engine import same, union
from reporter.ingest.reduce.rows.cells import as_text
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.equal_answers import PROBED_ROWS
from reporter.ingest.reduce.sums.per_answer import per_answer_sql
from reporter.tallies.declared import IS_ROUGHLY_WITHIN, IS_WITHIN
from reporter.tallies.tables import SubgroupStep, SubgroupSteps

MOST_VALUES = 50  # of a key whose values are told apart


def subgroup_steps(
    scan: NormalizedScan, answers: AnswerRelation, settings_table: str
) -> SubgroupSteps:
    """Each setting's published answers, by key, value and step of size.

    `settings_table` is that of `FetchedTallies`.
    """
    # A value of a lone key is a single group.
    if answers.quantity.derived or len(answers.keys) < 2:
        return {}
    keys = _keys_with_few_values(scan, list(answers.keys))
    if not keys:
        return {}
    engine = scan.job.engine
    sums = engine.materialize(_sums_sql(scan, answers, keys))
    queries = []
    for place, key in enumerate(keys):
        of_key = f"(SELECT * FROM {sums} WHERE without_{key} = 0)"
        [(values,)] = engine.rows(f"SELECT count(DISTINCT {key}) FROM {of_key}")
        if 1 < values <= MOST_VALUES:
            queries.append(
                f"""SELECT setting, {place} AS place, coalesce({as_text(key)}, '') AS label,
                    published_step, answers, close_answers, rough_answers
                FROM {of_key} a JOIN {settings_table} s ON {same("a", "s", answers.fields)}
                WHERE published_step <> {steps.DROPPED}"""
            )
    if not queries:
        return {}
    found = defaultdict(list)
    for setting, place, value, *counts in sorted(engine.rows(union(queries))):
        found[setting].append(SubgroupStep(answers.keys[keys[place]], value, *map(int, counts)))
    return dict(found)


def _keys_with_few_values(scan: NormalizedScan, keys: list[str]) -> list[str]:
    """The keys that the first rows do not rule out. Counting by any other would be wasted."""
    counts = ", ".join(f"count(DISTINCT {key})" for key in keys)
    first_rows = f"SELECT {', '.join(keys)} FROM ({scan.sql()}) LIMIT {PROBED_ROWS}"
    [values] = scan.job.engine.rows(f"SELECT {counts} FROM ({first_rows})")
    # One more, since a row that pools suppressed groups is still among these.
    return [key for key, count in zip(keys, values, strict=True) if count <= MOST_VALUES + 1]


def _sums_sql(scan: NormalizedScan, answers: AnswerRelation, keys: list[str]) -> str:
    """A query for the sums by each key in turn. `without_KEY` is 0 in the rows that are by KEY."""
    shared = ", ".join([*answers.fields, "published_step"])
    groupings = ", ".join(f"({shared}, {key})" for key in keys)
    marks = ", ".join(f"{key}, grouping({key}) AS without_{key}" for key in keys)
    return f"""SELECT {shared}, {marks}, count(*) AS answers,
            count_if({IS_WITHIN}) AS close_answers, count_if({IS_ROUGHLY_WITHIN}) AS rough_answers
        FROM ({per_answer_sql(scan.job.engine, answers, scan.job.asked)})
        GROUP BY GROUPING SETS ({groupings})"""
