"""Reduces tables that hold errors already. A row is a trial, so there is nothing to sum."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from operator import itemgetter

import numpy as np

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.reduce.checks.error_trials import (
    ErrorRow,
    SettingRows,
    refuse_repeated_seeds,
    refuse_varying_labels,
)
from reporter.ingest.reduce.checks.marks import MarkedTrial, Marks, column_marks, place_marks
from reporter.ingest.reduce.checks.mixing import find_mixtures
from reporter.ingest.reduce.checks.repeats import refuse_repeats
from reporter.ingest.reduce.checks.row_counts import count_rows
from reporter.ingest.reduce.results import PartialTallies, Reduction
from reporter.ingest.reduce.rows.locate import place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import check_setting_count, setting_keys, uneven_trials
from reporter.ingest.reduce.sums.aggregate import grains_for
from reporter.ingest.reduce.sums.merge import blank_table, trial_number
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.vocabulary.roles import ERROR_FIGURES, MEAN_ERRORS
from reporter.tallies.declared import TRIALS
from reporter.tallies.tables import Columns, Quantity


def reduce_errors(groups: list[ScanGroup], table_name: str | None, job: Job) -> Reduction:
    """Checks the rows, and gives them as the table of trials. All other tables stay empty."""
    written = [f"written_{role}" for role in MEAN_ERRORS]
    scan = NormalizedScan(job, groups, [*ERROR_FIGURES, *written])
    fields = ", ".join(scan.fields)
    stored = job.engine.materialize(
        f"SELECT *, dense_rank() OVER (ORDER BY {fields}) - 1 AS setting FROM ({scan.sql()})"
    )
    check_setting_count(job.engine, "setting", stored)
    row_counts = count_rows(scan, f"(SELECT source, fault, 1 AS answers FROM {stored})")
    refuse_repeats(scan, f"SELECT * FROM {stored} WHERE CAST(trial AS STRING) <> ''")

    settings = _fetch_settings(scan, stored)
    if not scan.has_trials:
        refuse_repeated_seeds(scan, settings)
    for setting in settings:
        refuse_varying_labels(scan, setting)

    rows: list[ErrorRow] = []
    errors: list[float] = []
    marked_trials = {}
    for index, setting in enumerate(settings):
        setting_errors = [_mean_abs_error(scan, row) for row in setting.rows]
        marked_trials[index] = list(map(MarkedTrial, setting_errors, setting.marks))
        rows += setting.rows
        errors += setting_errors

    tables = {grain.name: blank_table(grain) for grain in grains_for(job.asked.selections)}
    tables[TRIALS.name] = _trial_tallies(rows, errors)
    values = [setting.values for setting in settings]
    trial_sizes = f"(SELECT setting, trial, queries AS answers, 0 AS hashes FROM {stored})"
    partial = PartialTallies(
        origin=scan.tables[0].origin,
        settings=setting_keys(scan, values, Quantity(table=table_name)),
        tables=tables,
        uneven_trials=uneven_trials(scan, trial_sizes),
        mixtures=find_mixtures(marked_trials),
    )
    return Reduction([partial], row_counts)


def _fetch_settings(scan: NormalizedScan, stored: str) -> list[SettingRows]:
    """All rows by setting, in an order that does not depend on that of the input."""
    names = [*scan.names, "source", "setting"]
    order = ", ".join(["setting", f"{trial_number(scan.job.engine)} NULLS LAST", *ERROR_FIGURES])
    fetched = scan.job.engine.rows(f"SELECT {', '.join(names)} FROM {stored} ORDER BY {order}")
    all_rows = [dict(zip(names, row, strict=True)) for row in fetched]
    places = place_marks(scan)

    def marks_of(row: ErrorRow) -> Marks:
        cells = [row[name] for name in scan.carried]
        return column_marks(scan, row["source"], cells) | places[row["source"]]

    settings = []
    for _, group in groupby(all_rows, itemgetter("setting")):
        rows = list(group)
        values = {name: rows[0][name] for name in scan.fields}
        settings.append(SettingRows(values, rows, [marks_of(row) for row in rows]))
    return settings


def _trial_tallies(rows: list[ErrorRow], mean_abs_errors: list[float]) -> Columns:
    """The table of trials, with NaN for what the rows do not say."""
    answers = []
    squared_errors = []
    largest_errors = []
    for row in rows:
        queries = _or_nan(row["queries"])
        answers.append(queries)
        # DPBench's L2 is RMSE ÷ scale ÷ √queries.
        squared_errors.append((_or_nan(row["scaled_l2_error"]) * row["scale"]) ** 2 * queries)
        largest_errors.append(_or_nan(row["max_scaled_error"]) * row["scale"])
    return blank_table(TRIALS, len(rows)) | {
        "setting": np.array([row["setting"] for row in rows], np.int64),
        "answers": np.array(answers),
        "weight": np.ones(len(rows)),  # so that each mean stands for its sum
        "abs_error": np.array(mean_abs_errors),
        "signed_error": np.full(len(rows), np.nan),
        "squared_error": np.array(squared_errors),
        "largest_error": np.array(largest_errors),
    }


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def _mean_abs_error(scan: NormalizedScan, row: ErrorRow) -> float:
    """The row's mean absolute error, as it is given or as its scaled error implies.

    If it has both, they must agree as far as they were rounded, and the more precise one counts.
    """
    scale: float = row["scale"]
    absolute: float | None = row["mean_abs_error"]
    scaled: float | None = row["mean_scaled_error"]
    if scaled is None:
        return abs(absolute or 0.0)
    # Exactly, so that 0.07 of 100 records is 7 and not 7.000000000000001.
    implied = abs(float(Fraction(repr(scaled)) * int(scale)))
    if absolute is None:
        return implied
    if math.isclose(absolute, implied, rel_tol=1e-9):
        return abs(absolute)

    absolute_slack = _rounding_slack(row["written_mean_abs_error"], absolute)
    implied_slack = _rounding_slack(row["written_mean_scaled_error"], scaled) * scale
    if abs(absolute - implied) > (absolute_slack + implied_slack) * (1 + 1e-9):
        place = place_of(scan, {name: row[name] for name in [*scan.fields, *MEAN_ERRORS]})
        raise InputError(
            f"{place}: a mean absolute error of {absolute:.10g} at scale {scale:.0f} is a scaled "
            f"error of {absolute / scale:.6g}, but the row says {scaled:.10g}. Correct one, or "
            "leave a column out with --ignore."
        )
    if implied_slack < absolute_slack:
        return implied
    return abs(absolute)


def _rounding_slack(text: str, value: float) -> float:
    """Half a unit of the last digit written, whatever the marks between the digits."""
    mantissa = text.lower().partition("e")[0]
    digits = "".join(filter(str.isdigit, mantissa))
    if value == 0:
        return 0.5 * 10.0 ** (1 - len(digits))
    first_digit_exponent = Decimal(repr(value)).adjusted()
    return 0.5 * 10.0 ** (first_digit_exponent - len(digits.lstrip("0")) + 1)
