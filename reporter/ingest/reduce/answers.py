"""Reduces answers, or a release and its truth, to tallies. Only sums leave the engine."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.job import Job
from reporter.ingest.reduce import sums
from reporter.ingest.reduce.join import Join, check_matches, join_to_truth
from reporter.ingest.reduce.locate import count_rows, place_of
from reporter.ingest.reduce.repeats import fingerprint, screen_for_repeats
from reporter.ingest.reduce.scan import NormalizedScan
from reporter.ingest.reduce.settings import (
    PartialTallies,
    Values,
    check_setting_count,
    has_gaps,
    setting_keys,
    trials_are_seeds,
)
from reporter.ingest.reduce.worst import worst_queries
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin
from reporter.ingest.tallies import ClassTallies, Floats, TrialTallies
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS

Arrays = dict[str, NDArray[Any]]

LARGE_INPUT_BYTES = 50 * limits.MEGABYTE


def reduce_answers(
    groups: list[ScanGroup], truth_groups: list[ScanGroup], job: Job
) -> PartialTallies:
    engine = job.engine
    values = ["noisy_answer"] if truth_groups else ["true_answer", "noisy_answer"]
    scan = NormalizedScan(job, groups, values, joined_to=truth_groups)
    _refuse_many_settings_early(scan)
    truth = NormalizedScan(job, truth_groups, ["true_answer"], groups) if truth_groups else scan
    join = join_to_truth(scan, truth) if truth_groups else None
    fields = join.fields if join else scan.fields
    cells = _sum_cells(scan, join)
    if join:
        near_misses, hints = check_matches(join, f"SELECT * FROM {cells} WHERE bucket IS NULL")
        row_counts, hints = join.row_counts, join.hints + hints
    else:
        row_counts, near_misses, hints = count_rows(scan, cells), 0, ()

    job.on_step("Summing the errors")
    columns = ", ".join(fields)
    numbered = engine.materialize(
        f"""SELECT *, row_number() OVER (ORDER BY {columns}) - 1 AS setting FROM (
            SELECT {columns}, max(largest_truth) AS top_truth, max(largest_miss) AS top_miss
            FROM {cells} WHERE bucket IS NULL GROUP BY {columns})"""
    )
    found = engine.rows(
        f"SELECT {columns}, top_truth FROM {numbered} ORDER BY setting LIMIT {limits.SETTINGS + 1}"
    )
    limits.check_settings(len(found))
    settings = [dict(zip(fields, row, strict=False)) for row in found]
    for setting, (*_, largest) in zip(settings, found, strict=True):
        _check_within_scale(truth, setting, largest)

    known = f"SELECT s.setting, c.* FROM {cells} c JOIN {numbered} s ON {same('c', 's', fields)}"
    totals = f"({known} WHERE bucket IS NULL)"
    trials = engine.materialize(
        f"""SELECT setting, {columns}, trial,
            CAST(sum(CASE WHEN expected THEN answers ELSE 0 END) AS BIGINT) AS answers,
            {fingerprint("sum(CASE WHEN expected THEN key_hashes ELSE 0 END)")} AS hashes,
            {sums.true_total(engine, "sum(true_whole)", "sum(true_fraction)")} AS true_total
        FROM {totals} GROUP BY setting, {columns}, trial"""
    )
    if not join:
        screen_for_repeats(scan, trials)
    per_trial = _trial_facts(engine, trials)
    if job.options.scale == "sum":
        _set_scales_to_sums(settings, per_trial, truth.tables[0].origin)
    return PartialTallies(
        origin=scan.tables[0].origin,
        row_counts=row_counts,
        hints=hints,
        near_miss_keys=near_misses,
        settings=setting_keys(scan, settings),
        trials=_trial_tallies(engine, totals),
        classes=_class_tallies(engine, totals),
        p95_abs_error=_percentiles(engine, f"({known} WHERE bucket IS NOT NULL)"),
        uneven_trials=_uneven(per_trial, are_seeds=trials_are_seeds(scan)),
        is_joined=bool(join),
        worst_queries=worst_queries(job, (join or scan).sql(), fields, scan.keys, numbered),
    )


def _sum_cells(scan: NormalizedScan, join: Join | None) -> str:
    engine = scan.job.engine
    if join:
        answers, untidy = join.sql(), []
    else:
        # Tidying a label costs more than all the sums, so it is done for groups and not for rows.
        untidy = [name for name in [*scan.fields, "trial"] if name not in NUMBER_FIELDS]
        answers = f"SELECT *, TRUE AS expected FROM ({replace(scan, untidy=untidy).sql()})"
    key_hash = engine.hash(scan.keys) if scan.keys else "0"
    hashed = f"SELECT *, {key_hash} AS key_hash FROM ({answers})"
    tidied = {name: scan.tidied(name) for name in untidy}
    fields = (join or scan).fields
    return engine.materialize(sums.cells_sql(engine, hashed, fields, tidied, scan.job.tolerance))


def _refuse_many_settings_early(scan: NormalizedScan) -> None:
    """Spares a long scan where the first rows already show too many."""
    paths = [table.origin.path for table in scan.tables if table.origin.path]
    if scan.fields and sum(path.stat().st_size for path in paths) > LARGE_INPUT_BYTES:
        fields = ", ".join(scan.fields)
        first = f"(SELECT {fields} FROM ({scan.sql()}) LIMIT {2 * limits.SETTINGS})"
        check_setting_count(scan.job.engine, fields, first)


def _check_within_scale(truth: NormalizedScan, setting: Values, largest: float) -> None:
    scale = setting["scale"]
    if scale is not None and largest > scale:
        values = {name: setting[name] for name in truth.fields if name not in truth.by}
        raise InputError(
            f"{place_of(truth, values | {'true_answer': largest})}: the true answer "
            f"{largest:.15g} is above the scale of {scale:.0f}. The scale is the number of records "
            "in the dataset, which no count can exceed: correct it, or --scale."
        )


_TRIAL_NUMBER = "TRY_CAST(trial AS DOUBLE)"
_TRIAL_RANK = f"dense_rank() OVER (ORDER BY {_TRIAL_NUMBER} NULLS LAST, trial NULLS LAST)"


def _trial_facts(engine: Engine, trials: str) -> Arrays:
    return engine.arrays(
        f"""SELECT setting, {_TRIAL_RANK} AS nth, answers, hashes, true_total,
            coalesce({_TRIAL_NUMBER}, CAST('nan' AS DOUBLE)) AS number
        FROM {trials} ORDER BY setting, nth"""
    )


def _uneven(trials: Arrays, *, are_seeds: bool) -> NDArray[np.bool_]:
    starts = sums.group_starts(trials["setting"])
    uneven = has_gaps(trials["number"], starts) & (not are_seeds)
    for name in ("answers", "hashes"):
        values = trials[name]
        uneven |= np.minimum.reduceat(values, starts) != np.maximum.reduceat(values, starts)
    return uneven


def _set_scales_to_sums(settings: list[Values], trials: Arrays, origin: Origin) -> None:
    wholes = [
        tuple(value for name, value in values.items() if not name.startswith("by"))
        for values in settings
    ]
    parts: dict[object, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    columns = (trials[name].tolist() for name in ("setting", "nth", "true_total"))
    for setting, trial, total in zip(*columns, strict=True):
        parts[wholes[setting]][trial].append(total)
    totals = {whole: sorted(map(math.fsum, each.values())) for whole, each in parts.items()}
    for values, whole in zip(settings, wholes, strict=True):
        low, high, scale = totals[whole][0], totals[whole][-1], round(totals[whole][0])
        if not math.isclose(low, high, rel_tol=1e-12, abs_tol=1e-6):
            problem = f"{low:.15g} in one trial and {high:.15g} in another"
        elif scale < 1 or not math.isclose(low, scale, rel_tol=1e-12, abs_tol=1e-6):
            problem = f"{low:.15g}, which is no number of records"
        elif values["scale"] not in (None, scale):
            problem = f"{scale}, but the scale column says {values['scale']:.0f}"
        else:
            values["scale"] = scale
            continue
        raise InputError(
            f"{origin}: for --scale sum the true counts add up to {problem}. "
            "Give the number of records with --scale N or in a column."
        )


def _double(column: str) -> str:
    return f"CAST(sum({column}) AS DOUBLE) AS {column}"


def _count(column: str, name: str = "") -> str:
    return f"CAST(sum({column}) AS BIGINT) AS {name or column}"


def _trial_tallies(engine: Engine, totals: str) -> TrialTallies:
    bands = engine.arrays(
        f"""SELECT setting, {_TRIAL_RANK} AS nth, band, {_count("answers")},
            {_double("abs_units")}, {_double("signed_units")}, {_double("square_units")},
            max(largest_miss) AS largest
        FROM {totals} GROUP BY setting, trial, band ORDER BY setting, nth, band"""
    )
    starts, band = sums.group_starts(bands["setting"], bands["nth"]), bands["band"]
    answers = np.add.reduceat(bands["answers"], starts).astype(np.float64)

    def mean(values: Floats) -> Floats:
        means: Floats = np.add.reduceat(values, starts) / answers
        return means

    return TrialTallies(
        setting=bands["setting"][starts].astype(np.int64),
        answers=answers,
        mean_abs_error=mean(sums.from_units(bands["abs_units"], band)),
        mean_error=mean(sums.from_units(bands["signed_units"], band)),
        mean_squared_error=mean(sums.from_square_units(bands["square_units"], band)),
        max_abs_error=np.maximum.reduceat(bands["largest"], starts),
    )


def _class_tallies(engine: Engine, totals: str) -> ClassTallies:
    bands = engine.arrays(
        f"""SELECT setting, size_class, band, {_count("answers")}, {_count("within_tolerance")},
            {_count("above_zero")},
            {_count("CASE WHEN released THEN 0 ELSE answers END", "dropped")},
            {_double("abs_units")}, {_double("signed_units")},
            CAST(sum(CASE WHEN released THEN abs_units ELSE 0 END) AS DOUBLE) AS released_units,
            {sums.true_total(engine, "sum(true_whole)", "sum(true_fraction)")} AS true_total
        FROM {totals} GROUP BY setting, size_class, band ORDER BY setting, size_class, band"""
    )
    starts = sums.group_starts(bands["setting"], bands["size_class"])

    def total(name: str) -> NDArray[Any]:
        in_units = name.endswith("_units")
        values = sums.from_units(bands[name], bands["band"]) if in_units else bands[name]
        return np.add.reduceat(values, starts)

    return ClassTallies(
        setting=bands["setting"][starts].astype(np.int64),
        size_class=bands["size_class"][starts].astype(np.int64),
        answers=total("answers"),
        true_total=total("true_total"),
        abs_error=total("abs_units"),
        signed_error=total("signed_units"),
        dropped=total("dropped"),
        released_abs_error=total("released_units"),
        within_tolerance=total("within_tolerance"),
        released_above_zero=total("above_zero"),
    )


def _percentiles(engine: Engine, histogram: str) -> Floats:
    """The largest error in the bucket that holds the nearest rank."""
    return engine.arrays(
        f"""SELECT setting, min(largest_miss) AS p95 FROM (
            SELECT setting, largest_miss,
                sum(answers) OVER (PARTITION BY setting ORDER BY bucket ROWS UNBOUNDED PRECEDING)
                    AS so_far,
                sum(answers) OVER (PARTITION BY setting) AS total
            FROM (
                SELECT setting, bucket, sum(answers) AS answers, max(largest_miss) AS largest_miss
                FROM {histogram} GROUP BY setting, bucket
            )
        ) WHERE 100 * so_far >= 95 * total GROUP BY setting ORDER BY setting"""
    )["p95"]
