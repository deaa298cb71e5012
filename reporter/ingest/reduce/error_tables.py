"""Tables that hold errors already. A row is a trial, so there is nothing to sum."""

import math
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.reduce.checks.mixing import Trial, column_marks, find_mixtures, place_marks
from reporter.ingest.reduce.checks.repeats import refuse_repeats
from reporter.ingest.reduce.results import PartialTallies, Reduction
from reporter.ingest.reduce.rows.locate import count_rows, place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import (
    check_setting_count,
    setting_keys,
    uneven_trials,
)
from reporter.ingest.reduce.sums.aggregate import grains_for
from reporter.ingest.reduce.sums.merge import TRIAL_NUMBER, blank_table
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.schema.places import PLACES
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import ERROR_FIGURES, MEAN_ERRORS, names_replicates
from reporter.ingest.wording import argument, each_with, listed, quoted, spelt_out, suggesting
from reporter.tallies.declared import TRIALS
from reporter.tallies.tables import Quantity

Row = dict[str, Any]


def reduce_errors(groups: list[ScanGroup], name: str | None, job: Job) -> Reduction:
    scan = NormalizedScan(job, groups, [*ERROR_FIGURES, *(f"written_{r}" for r in MEAN_ERRORS)])
    fields = ", ".join(scan.fields)
    rows = job.engine.materialize(
        f"SELECT *, dense_rank() OVER (ORDER BY {fields}) - 1 AS setting FROM ({scan.sql()})"
    )
    check_setting_count(job.engine, "setting", rows)
    row_counts = count_rows(scan, f"(SELECT source, fault, 1 AS answers FROM {rows})")
    refuse_repeats(scan, f"SELECT * FROM {rows} WHERE CAST(trial AS STRING) <> ''")

    names = [*scan.names, "source", "setting"]
    order = ", ".join(["setting", f"{TRIAL_NUMBER} NULLS LAST", *ERROR_FIGURES])
    found = job.engine.rows(f"SELECT {', '.join(names)} FROM {rows} ORDER BY {order}")
    trials = [dict(zip(names, row, strict=True)) for row in found]
    settings = [list(members) for _, members in groupby(trials, itemgetter("setting"))]
    places = place_marks(scan)
    for row in trials:
        cells = [row[label] for label in scan.labels]
        row["marks"] = column_marks(scan, row["source"], cells) | places[row["source"]]
    if not scan.has_trials:
        _refuse_repeated_seeds(scan, settings)
    for members in settings:
        _check_labels(scan, members)
    error, answers, squared, largest = np.array([_figures(scan, row) for row in trials]).T.copy()
    index = np.array([row["setting"] for row in trials], np.int64)
    marked = defaultdict(list)
    for row, its_error in zip(trials, error.tolist(), strict=True):
        marked[row["setting"]].append(Trial(its_error, row["marks"]))
    sizes = f"(SELECT setting, trial, queries AS answers, 0 AS hashes FROM {rows})"
    per_trial = blank_table(TRIALS, len(index)) | {
        "setting": index,
        "answers": answers,
        "weight": np.ones(len(index)),  # so that each mean stands for its sum
        "abs_error": error,
        "signed_error": np.full(len(index), np.nan),
        "squared_error": squared,
        "largest_error": largest,
    }
    values = [{n: first[n] for n in scan.fields} for first, *_ in settings]
    blank = {grain.name: blank_table(grain) for grain in grains_for(job.asked.selections)}
    partial = PartialTallies(
        origin=scan.tables[0].origin,
        settings=setting_keys(scan, values, Quantity(table=name)),
        tables=blank | {TRIALS.name: per_trial},
        uneven_trials=uneven_trials(scan, sizes),
        mixtures=find_mixtures(marked),
    )
    return Reduction([partial], row_counts)


def _figures(scan: NormalizedScan, row: Row) -> tuple[float, float, float, float]:
    """Mean absolute error, answers, mean squared error and largest error."""
    scale = row["scale"]
    queries, largest, l2 = (
        math.nan if row[name] is None else row[name]
        for name in ("queries", "max_scaled_error", "scaled_l2_error")
    )
    # DPBench's L2 is RMSE ÷ scale ÷ √queries.
    return _mean_error(scan, row), queries, (l2 * scale) ** 2 * queries, largest * scale


def _mean_error(scan: NormalizedScan, row: Row) -> float:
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
    slack, scaled_slack = (_rounding(row[f"written_{role}"], row[role]) for role in MEAN_ERRORS)
    if abs(absolute - implied) > (slack + scaled_slack * scale) * (1 + 1e-9):
        place = place_of(scan, {name: row[name] for name in [*scan.fields, *MEAN_ERRORS]})
        raise InputError(
            f"{place}: a mean absolute error of {absolute:.10g} at scale {scale:.0f} is a scaled "
            f"error of {absolute / scale:.6g}, but the row says {scaled:.10g}. Correct one, or "
            "leave a column out with --ignore."
        )
    return implied if scaled_slack * scale < slack else abs(absolute)


def _rounding(text: str, value: float) -> float:
    """Half a unit of the last digit written, whatever the marks between the digits."""
    mantissa = text.lower().partition("e")[0]
    digits = "".join(filter(str.isdigit, mantissa))
    if value:
        return 0.5 * 10.0 ** (Decimal(repr(value)).adjusted() - len(digits.lstrip("0")) + 1)
    return 0.5 * 10.0 ** (1 - len(digits))


def _refuse_repeated_seeds(scan: NormalizedScan, settings: list[list[Row]]) -> None:
    """A seed that comes again under another value of a column, or in another file, is one trial."""
    found = [(members, names) for members in settings if (names := _dividing_seeds(members))]
    if not found:
        return
    names = list(dict.fromkeys(name for _, each in found for name in each))
    members = found[0][0]
    place = place_of(scan, {name: members[0][name] for name in scan.fields})
    by = each_with("--by", names)
    raise suggesting(
        f"{place}: the same seeds come again in one setting, under other values of "
        f"{listed(map(quoted, names))}. Give {spelt_out(by)} to report them apart, or "
        f"{spelt_out(each_with('--ignore', names))} if they are all trials of one setting.",
        by,
    )


def _dividing_seeds(members: list[Row]) -> list[str]:
    """The marks with few values in which rows of one seed differ: columns, or else a place."""
    names = list(members[0]["marks"])
    seeds = list(filter(names_replicates, names))

    def distinct(*marks: str) -> int:
        return len({tuple(map(row["marks"].get, marks)) for row in members})

    if not 1 < distinct(*seeds) < len(members):
        return []
    dividing = [
        name
        for name in names
        if distinct(*seeds, name) > distinct(*seeds) and 2 * distinct(name) <= len(members)
    ]
    columns = [name for name in dividing if all(name != place.name for place in PLACES)]
    return columns or dividing[:1]


def _check_labels(scan: NormalizedScan, members: list[Row]) -> None:
    """Refuses rows that would be taken for trials of one setting, and are not."""
    setting = {name: members[0][name] for name in scan.fields}
    seen: dict[Column, object] = {}
    for row in members if scan.labels else ():
        labels = scan.mappings[scan.tables[row["source"]]].labels
        for column, label in zip(labels, scan.labels, strict=False):
            if seen.setdefault(replace(column, index=None), row[label]) != row[label]:
                name, place = argument(column.label), place_of(scan, setting | {label: row[label]})
                raise InputError(
                    f"{place}: column {quoted(column.label)} varies within one setting. Give "
                    f"--by {name} if it tells settings apart, --column trial={name} if it names "
                    f"trials, or --ignore {name}."
                )
