"""Reduces answers, or a release and its truth, to tallies.

Only sums leave the engine, and the single answers that --show-queries lists.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.checks.marks import marked_trials
from reporter.ingest.reduce.checks.mixing import find_mixtures
from reporter.ingest.reduce.checks.repeats import screen_for_repeats
from reporter.ingest.reduce.checks.row_counts import count_rows
from reporter.ingest.reduce.derived.derive import (
    derive,
    has_derivations,
    is_made_from,
    no_counts_error,
)
from reporter.ingest.reduce.derived.inner_cells import margins_to_leave_out
from reporter.ingest.reduce.derived.measures import measures_of
from reporter.ingest.reduce.derived.rankings import rankings_of
from reporter.ingest.reduce.first_pass import FirstPass, first_pass, value_columns
from reporter.ingest.reduce.join.split_budgets import existing_settings
from reporter.ingest.reduce.join.unmatched import check_matches
from reporter.ingest.reduce.results import PartialTallies, Reduction
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.settings import SettingValues, setting_keys, uneven_trials
from reporter.ingest.reduce.sums.aggregate import sum_answers
from reporter.ingest.reduce.sums.fetch import FetchedTallies, fetch_tallies
from reporter.ingest.reduce.sums.margins import Margins
from reporter.ingest.reduce.sums.scales import check_within_scale, summed_scales
from reporter.ingest.reduce.sums.subgroups import subgroup_steps
from reporter.ingest.reduce.sums.worst_queries import worst_queries
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin
from reporter.tallies.declared import BY_TRIAL, TRIALS
from reporter.tallies.reading import Inference
from reporter.tallies.request import Derivation
from reporter.tallies.tables import Quantity

Scales = Mapping[tuple[object, ...], float]  # by the values of a setting, in the settings' order


def reduce_answers(
    groups: list[ScanGroup],
    truth_groups: list[ScanGroup],
    table_name: str | None,
    maps: dict[str, Origin],
    job: Job,
) -> Reduction:
    """Sums the counts, checks and fetches those sums, then sums other measures and totals."""
    first = first_pass(groups, truth_groups, table_name, job)
    reports_counts = bool(count_measure(job.options)) or not job.options.measure
    if has_derivations(job.asked, table_name) and not (first.has_count and reports_counts):
        raise no_counts_error(table_name)
    reduction, existing = _check_rows(first)

    job.on_step("Summing the errors")
    counts = fetch_tallies(job.engine, first.counts, first.request, first.sums, existing)
    _check_counts(first, counts)
    scales, margins = _scales(first, counts)
    rows = first.counts
    if first.keeps_rows:
        rows = _rows_with_scales(job, counts, scales.values())
    margin_labels, margin_notes = _margins_of_derivations(first, table_name)
    derived, map_rows = derive(job, rows, maps, margin_labels)

    partials = []
    if reports_counts:
        partials.append(_partial_of_counts(first, rows, counts, scales))
    for answers in [*measures_of(job, rows, has_count=first.has_count), *derived]:
        fetched = _sum_and_fetch(job, answers)
        _check_further_count(first, fetched, scales)
        partials.append(_partial(first, fetched, scales))
    return replace(
        reduction,
        partials=partials,
        map_rows=map_rows,
        hints=reduction.hints + margins.hints,
        inferences=reduction.inferences + margins.inferences + margin_notes,
    )


def _margins_of_derivations(
    first: FirstPass, table_name: str | None
) -> tuple[dict[str, str], tuple[Inference, ...]]:
    """The table's margins. The search takes a pass, so it is made only for totals and shares."""
    asked = first.scan.job.asked
    derivations: list[Derivation] = [*asked.totals, *asked.shares]
    if any(is_made_from(derivation, Quantity(table=table_name)) for derivation in derivations):
        return margins_to_leave_out(first.truth)
    return {}, ()


def _check_rows(first: FirstPass) -> tuple[Reduction, str]:
    """Refuses faulty rows and keys that do not match.

    Returns what came up in reading, and the sums by trial of the settings that exist.
    """
    join = first.join
    by_trial = first.sums[BY_TRIAL]
    if join is None:
        return Reduction(partials=[], row_counts=count_rows(first.scan, by_trial)), by_trial
    near_miss_keys, key_hints = check_matches(join, by_trial)
    existing, budget_hints = existing_settings(join, by_trial)
    reduction = Reduction(
        partials=[],
        row_counts=join.row_counts,
        hints=join.hints + key_hints + budget_hints,
        near_miss_keys=near_miss_keys,
        inferences=join.inferences,
    )
    return reduction, existing


def _check_counts(first: FirstPass, counts: FetchedTallies) -> None:
    """Refuses a count above a stated scale, and a repeated row, which would be added to one."""
    for setting, largest in zip(counts.settings, counts.largest_truths, strict=True):
        check_within_scale(first.truth, "true_answer", setting, largest)
    if not first.join:  # a join has looked for repeats already
        screen_for_repeats(first.scan, counts.trials_table)


def _scales(first: FirstPass, counts: FetchedTallies) -> tuple[Scales, Margins]:
    """Each setting's scale, as it was stated or as its true counts add up without their margins."""
    margins = Margins()
    if first.scan.job.options.scale == "sum":
        scales, margins = summed_scales(first.truth, counts)
    else:
        scales = [values["scale"] for values in counts.settings]
    settings = [tuple(values.values()) for values in counts.settings]
    return dict(zip(settings, scales, strict=True)), margins


def _with_scale(setting: SettingValues, scales: Scales) -> SettingValues:
    return setting | {"scale": scales[tuple(setting.values())]}


def _rows_with_scales(job: Job, counts: FetchedTallies, scales: Iterable[float]) -> AnswerRelation:
    """The kept rows of the settings that exist, with `records` as it was summed."""
    rows = counts.answers
    values = value_columns(job, "true") + value_columns(job, "noisy")
    names = [*rows.fields, "trial", *rows.keys, *values, "expected", "source", "fault"]
    literals = [job.engine.literal(float(scale)) for scale in scales]
    records = job.engine.pick(literals, "CAST(setting AS INTEGER)")
    sql = f"""SELECT {", ".join(f"r.{name}" for name in names)}, s.records FROM ({rows.sql}) r
        JOIN (SELECT *, {records} AS records FROM {counts.settings_table}) s
        ON {same("r", "s", rows.fields)}"""
    return replace(rows, sql=sql)


def _sum_and_fetch(job: Job, answers: AnswerRelation) -> FetchedTallies:
    sums = sum_answers(job.engine, answers, job.asked, {})
    return fetch_tallies(job.engine, answers, job.asked, sums, sums[BY_TRIAL])


def _partial_of_counts(
    first: FirstPass, rows: AnswerRelation, counts: FetchedTallies, scales: Scales
) -> PartialTallies:
    """The result for the counts, which alone are searched for mixed settings."""
    job = first.scan.job
    if first.request == job.asked:
        complete = replace(counts, answers=rows)
    else:
        # The first pass left out the selections, which needed the scale.
        complete = _sum_and_fetch(job, rows)
    trials = marked_trials(
        first.scan, first.sums[BY_TRIAL], counts.trials_table, counts.tables[TRIALS.name]
    )
    return replace(_partial(first, complete, scales), mixtures=find_mixtures(trials))


def _check_further_count(first: FirstPass, fetched: FetchedTallies, scales: Scales) -> None:
    """Refuses a count above the scale in a measure that is a count too."""
    quantity = fetched.answers.quantity
    if quantity.kind != "count":
        return
    for ending, column in other_measures(first.scan.job.options).items():
        if column != quantity.measure_column:
            continue
        for setting, largest in zip(fetched.settings, fetched.largest_truths, strict=True):
            check_within_scale(first.truth, f"true_{ending}", _with_scale(setting, scales), largest)


def _partial(first: FirstPass, fetched: FetchedTallies, scales: Scales) -> PartialTallies:
    """The result for one quantity: its tallies, worst queries, subgroups and rankings."""
    scan = first.scan
    answers = fetched.answers
    settings = [_with_scale(setting, scales) for setting in fetched.settings]
    return PartialTallies(
        origin=scan.tables[0].origin,
        settings=setting_keys(scan, settings, answers.quantity),
        tables=fetched.tables,
        uneven_trials=uneven_trials(scan, fetched.trials_table),
        is_joined=first.join is not None,
        worst_queries=worst_queries(scan.job, answers, fetched.settings_table),
        subgroups=subgroup_steps(scan, answers, fetched.settings_table),
        rankings=rankings_of(scan.job, answers, fetched.settings_table),
    )
