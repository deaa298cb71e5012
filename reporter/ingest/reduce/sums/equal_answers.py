"""Tells whether so many answers are equal that it is quicker to merge them before they are summed.

Real counts are whole and mostly small, so a million of them may hold only a few thousand pairs of
a true and a noisy value. The choice changes the speed and never a figure.
"""

from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.table import SAMPLE_ROWS

PROBED_ROWS = 250_000
ROWS_PER_MERGED_ROW = 3  # from there, merging saves more than it costs


def has_many_equal_answers(scan: NormalizedScan, answers: AnswerRelation) -> bool:
    """Whether the first rows of `answers`, which come from `scan`, would merge into far fewer."""
    if not _starts_with_repeated_values(scan):
        return False
    alike = ", ".join([*answers.fields, "trial", "true_answer", "noisy_answer"])
    first_rows = f"SELECT {alike} FROM ({answers.sql}) LIMIT {PROBED_ROWS}"
    [(rows, merged_rows)] = scan.job.engine.rows(
        f"""SELECT sum(copies), count(*)
        FROM (SELECT count(*) AS copies FROM ({first_rows}) GROUP BY {alike})"""
    )
    return bool(rows and rows >= ROWS_PER_MERGED_ROW * merged_rows)


def _starts_with_repeated_values(scan: NormalizedScan) -> bool:
    """Whether the sample already at hand gives any hope, which spares most inputs the query."""
    for table, column in scan.columns_behind("noisy_answer"):
        if column.index is None or len(table.sample) < SAMPLE_ROWS:
            continue
        values = table.sample_of(column)
        if len(set(values)) < len(values):
            return True
    return False
