"""Reduces answers, or a release and its truth, to tallies. Only sums leave the engine."""

import math
from collections import defaultdict
from dataclasses import replace

from reporter.errors import InputError, UnfinishedError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.job import Job
from reporter.ingest.reading import Inference
from reporter.ingest.reduce import sums
from reporter.ingest.reduce.declared import BY_TRIAL, GRAINS, TRIALS, Grouping
from reporter.ingest.reduce.join import Join, check_matches, has_strays_on_both_sides, join_to_truth
from reporter.ingest.reduce.locate import count_rows, place_of
from reporter.ingest.reduce.mixing import Trial, column_marks, find_mixtures, place_marks
from reporter.ingest.reduce.repeats import fingerprint, screen_for_repeats
from reporter.ingest.reduce.respell import matched_by_type, respell
from reporter.ingest.reduce.scan import NormalizedScan
from reporter.ingest.reduce.settings import PartialTallies, Values, setting_keys, uneven_trials
from reporter.ingest.reduce.tables import TRIAL_RANK, fetch_table
from reporter.ingest.reduce.worst import worst_queries
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin
from reporter.ingest.tallies import Columns
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS


def reduce_answers(
    groups: list[ScanGroup], truth_groups: list[ScanGroup], job: Job
) -> PartialTallies:
    engine = job.engine
    values = ["noisy_answer"] if truth_groups else ["true_answer", "noisy_answer"]
    scan = NormalizedScan(job, groups, values, joined_to=truth_groups)
    truth = NormalizedScan(job, truth_groups, ["true_answer"], groups) if truth_groups else scan
    join, summed = _sum_joined(scan, truth) if truth_groups else (None, _sum_answers(scan, None))
    fields = join.fields if join else scan.fields
    by_trial = summed[BY_TRIAL]
    if join:
        near_misses, hints = check_matches(join, f"SELECT * FROM {by_trial}")
        row_counts, hints = join.row_counts, join.hints + hints
    else:
        row_counts, near_misses, hints = count_rows(scan, by_trial), 0, ()

    job.on_step("Summing the errors")
    columns = ", ".join(fields)
    numbered = engine.materialize(
        f"""SELECT *, row_number() OVER (ORDER BY {columns}) - 1 AS setting FROM (
            SELECT {columns}, max(largest_truth) AS top_truth, max(largest_error) AS top_miss
            FROM {by_trial} GROUP BY {columns})"""
    )
    found = engine.rows(
        f"SELECT {columns}, top_truth FROM {numbered} ORDER BY setting LIMIT {limits.SETTINGS + 1}"
    )
    limits.check_settings(len(found))
    settings = [dict(zip(fields, row, strict=False)) for row in found]
    for setting, (*_, largest) in zip(settings, found, strict=True):
        _check_within_scale(truth, setting, largest)

    known = _with_settings(engine, summed, numbered, fields)
    trials = engine.materialize(
        f"""SELECT setting, {columns}, trial,
            CAST(sum(CASE WHEN expected THEN answers ELSE 0 END) AS BIGINT) AS answers,
            {fingerprint("sum(CASE WHEN expected THEN key_hashes ELSE 0 END)")} AS hashes
        FROM {known[BY_TRIAL]} GROUP BY setting, {columns}, trial"""
    )
    if not join:
        screen_for_repeats(scan, trials)
    tables = {grain.name: fetch_table(engine, grain, known[grain.grouping]) for grain in GRAINS}
    if job.options.scale == "sum":
        _set_scales_to_sums(settings, tables[TRIALS.name], truth.tables[0].origin)
    return PartialTallies(
        origin=scan.tables[0].origin,
        row_counts=row_counts,
        hints=hints,
        near_miss_keys=near_misses,
        settings=setting_keys(scan, settings),
        tables=tables,
        uneven_trials=uneven_trials(scan, trials),
        is_joined=bool(join),
        inferences=join.inferences if join else (),
        mixtures=find_mixtures(_marked_trials(scan, by_trial, trials, tables[TRIALS.name])),
        worst_queries=worst_queries(job, (join or scan).sql(), fields, scan.keys, numbered),
    )


def _sum_joined(release: NormalizedScan, truth: NormalizedScan) -> tuple[Join, dict[Grouping, str]]:
    """Other spellings of the keys are only looked for where some did not match."""
    join = join_to_truth(release, truth)
    summed = _sum_answers(release, join)
    spellings: list[Inference] = []
    if has_strays_on_both_sides(release.job.engine, f"SELECT * FROM {summed[BY_TRIAL]}"):
        release, spellings = respell(join)
    if spellings:
        join = join_to_truth(release, truth)
        summed = _sum_answers(release, join)
    inferences = dict.fromkeys([*join.inferences, *matched_by_type(join), *spellings])
    return replace(join, inferences=tuple(inferences)), summed


def _sum_answers(scan: NormalizedScan, join: Join | None) -> dict[Grouping, str]:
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
    return sums.scan_answers(engine, hashed, fields, tidied, scan.job.tolerance)


def _with_settings(
    engine: Engine, summed: dict[Grouping, str], numbered: str, fields: list[str]
) -> dict[Grouping, str]:
    """The same tables with `setting`. Labels that were tidied into one have several hashes."""
    hashes = engine.materialize(
        f"""SELECT DISTINCT setting, setting_hash
        FROM {summed[BY_TRIAL]} t JOIN {numbered} s ON {same("t", "s", fields)}"""
    )
    if engine.rows(f"SELECT 1 FROM {hashes} GROUP BY setting_hash HAVING count(*) > 1 LIMIT 1"):
        raise UnfinishedError(
            "Two settings have the same 64-bit hash, by a rare chance. Rename a dataset or an "
            "algorithm, and build again."
        )
    return {
        by: f"(SELECT * FROM {table} t JOIN {hashes} USING (setting_hash))"
        for by, table in summed.items()
    }


def _marked_trials(
    scan: NormalizedScan, by_trial: str, trials: str, tallies: Columns
) -> dict[int, list[Trial]]:
    """Each setting's trials, with those marks that hold for the whole of a trial."""
    places = place_marks(scan)
    if not scan.has_trials or not (scan.labels or any(own != places[0] for own in places)):
        return {}
    names = [*scan.fields, "trial"]
    marks = ["source", *scan.labels]
    rows = f"({scan.sql()})" if scan.labels else by_trial
    ranges = ", ".join(f"{end}(r.{mark})" for end in ("min", "max") for mark in marks)
    found = scan.job.engine.rows(
        f"""SELECT setting, nth, {ranges}
        FROM (SELECT *, {TRIAL_RANK} AS nth FROM {trials}) t
        JOIN {rows} r ON {same("t", "r", names)}
        WHERE source >= 0 GROUP BY setting, nth ORDER BY setting, nth"""
    )
    keys = zip(tallies["setting"].tolist(), tallies["trial"].tolist(), strict=True)
    errors = dict(zip(keys, (tallies["abs_error"] / tallies["weight"]).tolist(), strict=True))
    settings = defaultdict(list)
    for setting, nth, *ends in found:
        low, high = (
            places[source] | column_marks(scan, source, cells)
            for source, *cells in (ends[: len(marks)], ends[len(marks) :])
        )
        fixed = {name: mark for name, mark in low.items() if high.get(name) == mark}
        settings[setting].append(Trial(errors[setting, nth], fixed))
    return settings


def _check_within_scale(truth: NormalizedScan, setting: Values, largest: float) -> None:
    scale = setting["scale"]
    if scale is not None and largest > scale:
        values = {name: setting[name] for name in truth.fields if name not in truth.by}
        raise InputError(
            f"{place_of(truth, values | {'true_answer': largest})}: the true answer "
            f"{largest:.15g} is above the scale of {scale:.0f}. The scale is the number of records "
            "in the dataset, which no count can exceed: correct it, or --scale."
        )


def _set_scales_to_sums(settings: list[Values], trials: Columns, origin: Origin) -> None:
    wholes = [
        tuple(value for name, value in values.items() if not name.startswith("by"))
        for values in settings
    ]
    parts: dict[object, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    columns = (trials[name].tolist() for name in ("setting", "trial", "true_total"))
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
