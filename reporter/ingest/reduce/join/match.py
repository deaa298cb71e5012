"""Checks a release and its truth, each by itself and against the other, and sets up their join."""

from reporter.ingest.reduce.checks.repeats import refuse_repeats
from reporter.ingest.reduce.checks.row_counts import count_rows
from reporter.ingest.reduce.join.finer_truth import added_up_truth, refuse_finer_subgroups
from reporter.ingest.reduce.join.joined_rows import Join, JoinColumns
from reporter.ingest.reduce.join.runs import (
    Survey,
    number_runs,
    refuse_ambiguous_truth,
    refuse_runs_without_truth,
    survey,
    unused_truth_hints,
)
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.vocabulary.labels import POOLED
from reporter.ingest.wording import counted
from reporter.tallies.reading import Inference

ROWS_PER_VALUE = 200  # from there, merging equal answers is quicker than measuring each


def join_to_truth(release: NormalizedScan, truth: NormalizedScan) -> Join:
    """The join of the two. Refuses faulty or repeated rows, and a truth that does not fit."""
    columns = _join_columns(release, truth)
    release_survey = survey(release, columns)
    truth_survey = survey(truth, columns)
    row_counts = count_rows(release, release_survey.table) | count_rows(truth, truth_survey.table)

    refuse_runs_without_truth(release_survey, truth_survey, columns)
    hints = unused_truth_hints(release_survey, truth_survey, columns)
    refuse_ambiguous_truth(truth_survey, columns)
    refuse_repeats(truth, truth.sql(), truth_survey.answers)
    refuse_repeats(release, release.sql(), release_survey.answers)

    true_counts, inferences = added_up_truth(truth)
    refuse_finer_subgroups(truth, true_counts, columns)

    # Where the truth has a * too, it is a label like any other.
    has_pool = release_survey.pooled_rows > 0 and truth_survey.pooled_rows == 0
    skips_pooled_rows = has_pool and not release.job.asked.as_before_0_3
    if skips_pooled_rows:
        rows = f"{counted(release_survey.pooled_rows, 'row')} with the key {POOLED}"
        inferences += (
            Inference("pooled groups", f"{rows} (set aside)", "the truth's lack of that key"),
        )
        hints += (
            f"Set aside {rows}, which the truth lacks. Such a row pools the suppressed groups, "
            "and those count as dropped.",
        )
    runs_table = number_runs(release_survey, truth_survey, columns)
    [(runs,)] = release.job.engine.rows(f"SELECT count(*) FROM {runs_table}")
    return Join(
        release=release,
        truth=truth,
        columns=columns,
        true_counts=true_counts,
        runs_table=runs_table,
        has_one_run=runs == 1,
        row_counts=row_counts,
        hints=hints,
        inferences=inferences,
        has_few_values=_has_few_values(truth_survey) and _has_few_values(release_survey),
        skips_pooled_rows=skips_pooled_rows,
    )


def _join_columns(release: NormalizedScan, truth: NormalizedScan) -> JoinColumns:
    in_release = _fields_and_trial(release)
    in_truth = _fields_and_trial(truth)
    divisions = list(truth.by)
    if truth.has_trials and release.has_trials:
        divisions.append("trial")
    run_fields = [name for name in in_release if name not in divisions]
    return JoinColumns(
        divisions=divisions,
        run_fields=run_fields,
        shared=[name for name in run_fields if name in in_truth],
        inherited=[name for name in in_truth if name not in in_release + divisions],
        keys=[name for name in divisions if name in in_release] + release.keys,
    )


def _fields_and_trial(scan: NormalizedScan) -> list[str]:
    if scan.has_trials:
        return [*scan.fields, "trial"]
    return scan.fields


def _has_few_values(side: Survey) -> bool:
    return side.answers > 0 and side.answers >= ROWS_PER_VALUE * side.distinct_values
