"""Reduces answers, or a release and its truth, to tallies.

Only sums leave the engine, and the single answers that --show-queries lists.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.checks.mixing import find_mixtures, marked_trials
from reporter.ingest.reduce.checks.repeats import screen_for_repeats
from reporter.ingest.reduce.derived.derive import derive, is_source, no_counts
from reporter.ingest.reduce.derived.measures import measures_of
from reporter.ingest.reduce.derived.rankings import rankings_of
from reporter.ingest.reduce.first_pass import FirstPass, first_pass
from reporter.ingest.reduce.join.match import check_matches
from reporter.ingest.reduce.join.split_budgets import at_own_budgets
from reporter.ingest.reduce.rows.locate import count_rows
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.settings import PartialTallies, Reduction, setting_keys, uneven_trials
from reporter.ingest.reduce.sums import aggregate
from reporter.ingest.reduce.sums.fetch import FetchedTallies, fetch_tallies
from reporter.ingest.reduce.sums.scales import check_within_scale, summed_scales
from reporter.ingest.reduce.sums.worst_queries import worst_queries
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin
from reporter.tallies.declared import BY_TRIAL, TRIALS

Scales = Mapping[tuple[object, ...], float]  # by the values of a setting, in the settings' order


def reduce_answers(
    groups: list[ScanGroup],
    truth_groups: list[ScanGroup],
    name: str | None,
    maps: dict[str, Origin],
    job: Job,
) -> Reduction:
    """Sums the counts, checks and fetches those sums, then sums other measures and totals."""
    first = first_pass(groups, truth_groups, name, job)
    is_reported = bool(count_measure(job.options)) or not job.options.measure
    if is_source(job.asked, name) and not (first.has_count and is_reported):
        raise no_counts(name)
    read, existing_sql = _checked(first)

    job.on_step("Summing the errors")
    tallied = fetch_tallies(job.engine, first.counts, first.asked, first.summed, existing_sql)
    scales = _scales(first, tallied)
    rows = _with_scales(job, tallied, [*scales.values()]) if first.is_kept else first.counts
    derived, map_rows = derive(job, rows, maps)
    partials = [_of_counts(first, rows, tallied, scales)] if is_reported else []
    for answers in [*measures_of(job, rows, has_count=first.has_count), *derived]:
        own = _tally(job, answers)
        _check_further_count(first, own, scales)
        partials.append(_partial(first, own, scales))
    return replace(read, partials=partials, maps=map_rows)


def _checked(first: FirstPass) -> tuple[Reduction, str]:
    """What came up in reading, and the sums by trial of the settings that exist."""
    join, by_trial = first.join, first.summed[BY_TRIAL]
    if join is None:
        return Reduction([], count_rows(first.scan, by_trial)), by_trial
    near_misses, unmatched = check_matches(join, f"SELECT * FROM {by_trial}")
    existing_sql, holes = at_own_budgets(join, by_trial)
    hints = join.hints + unmatched + holes
    return Reduction([], join.row_counts, hints, near_misses, join.inferences), existing_sql


def _scales(first: FirstPass, tallied: FetchedTallies) -> Scales:
    for setting, largest in zip(tallied.settings, tallied.largest_truths, strict=True):
        check_within_scale(first.truth, "true_answer", setting, largest)
    if not first.join:  # a repeated row would be added to the scale
        screen_for_repeats(first.scan, tallied.trials)
    scales = [values["scale"] for values in tallied.settings]
    if first.scan.job.options.scale == "sum":
        scales = summed_scales(first.truth, tallied)
    return {(*v.values(),): scale for v, scale in zip(tallied.settings, scales, strict=True)}


def _with_scales(job: Job, tallied: FetchedTallies, scales: Sequence[float]) -> AnswerRelation:
    """The kept rows of the settings that exist, with `records` as it was summed."""
    rows, engine = tallied.answers, job.engine
    values = [
        f"{side}_{ending}"
        for side in ("true", "noisy")
        for ending in ("answer", *other_measures(job.options))
    ]
    names = [*rows.fields, "trial", *rows.keys, *values, "expected", "source", "fault"]
    scale = engine.pick([engine.literal(float(one)) for one in scales], "CAST(setting AS INTEGER)")
    return replace(
        rows,
        sql=f"""SELECT {", ".join(f"r.{name}" for name in names)}, s.records FROM ({rows.sql}) r
        JOIN (SELECT *, {scale} AS records FROM {tallied.numbered}) s
        ON {same("r", "s", rows.fields)}""",
    )


def _tally(job: Job, answers: AnswerRelation) -> FetchedTallies:
    summed = aggregate.scan_answers(job.engine, answers, job.asked, {})
    return fetch_tallies(job.engine, answers, job.asked, summed, summed[BY_TRIAL])


def _of_counts(
    first: FirstPass, rows: AnswerRelation, tallied: FetchedTallies, scales: Scales
) -> PartialTallies:
    scan, job = first.scan, first.scan.job
    own = replace(tallied, answers=rows) if first.asked == job.asked else _tally(job, rows)
    marked = marked_trials(
        scan, first.summed[BY_TRIAL], tallied.trials, tallied.tables[TRIALS.name]
    )
    return replace(_partial(first, own, scales), mixtures=find_mixtures(marked))


def _check_further_count(first: FirstPass, own: FetchedTallies, scales: Scales) -> None:
    quantity = own.answers.quantity
    for ending, column in other_measures(first.scan.job.options).items():
        if (column, "count") == (quantity.measure_column, quantity.kind):
            for values, largest in zip(own.settings, own.largest_truths, strict=True):
                setting = values | {"scale": scales[*values.values()]}
                check_within_scale(first.truth, f"true_{ending}", setting, largest)


def _partial(first: FirstPass, own: FetchedTallies, scales: Scales) -> PartialTallies:
    scan, answers = first.scan, own.answers
    settings = [values | {"scale": scales[*values.values()]} for values in own.settings]
    return PartialTallies(
        origin=scan.tables[0].origin,
        settings=setting_keys(scan, settings, answers.quantity),
        tables=own.tables,
        uneven_trials=uneven_trials(scan, own.trials),
        is_joined=bool(first.join),
        worst_queries=worst_queries(scan.job, answers, own.numbered),
        rankings=rankings_of(scan.job, answers, own.numbered),
    )
