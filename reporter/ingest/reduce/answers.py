"""Reduces answers, or a release and its truth, to tallies. Only sums leave the engine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reporter.ingest.asked import Asked
from reporter.ingest.engines.engine import same
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reading import Inference
from reporter.ingest.reduce import sums
from reporter.ingest.reduce.declared import BY_TRIAL, TRIALS, Grouping
from reporter.ingest.reduce.derived import derive, is_source
from reporter.ingest.reduce.join import Join, check_matches, has_strays_on_both_sides, join_to_truth
from reporter.ingest.reduce.locate import count_rows
from reporter.ingest.reduce.mixing import find_mixtures, marked_trials
from reporter.ingest.reduce.rankings import rankings_of
from reporter.ingest.reduce.relation import Answers
from reporter.ingest.reduce.repeats import screen_for_repeats
from reporter.ingest.reduce.respell import matched_by_type, respell
from reporter.ingest.reduce.scales import check_within_scale, summed_scales
from reporter.ingest.reduce.scan import NormalizedScan
from reporter.ingest.reduce.settings import (
    BUDGET_FIELDS,
    PartialTallies,
    Reduction,
    setting_keys,
    uneven_trials,
)
from reporter.ingest.reduce.tallied import Tallied, fetch_tallies
from reporter.ingest.reduce.worst import worst_queries
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Origin
from reporter.ingest.tallies import Quantity
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS


@dataclass(frozen=True)
class _Pass:
    """The one pass over the inputs. It sums the counts, and keeps the rows if more is asked."""

    counts: Answers
    asked: Asked
    summed: dict[Grouping, str]


def reduce_answers(
    groups: list[ScanGroup],
    truth_groups: list[ScanGroup],
    name: str | None,
    maps: dict[str, Origin],
    job: Job,
) -> Reduction:
    endings = ["answer", *other_measures(job.options)]
    true, noisy = ([f"{side}_{ending}" for ending in endings] for side in ("true", "noisy"))
    scan = NormalizedScan(job, groups, noisy if truth_groups else true + noisy, truth_groups)
    truth = NormalizedScan(job, truth_groups, true, groups) if truth_groups else scan
    join, first = (
        _read_joined(scan, truth, name) if truth_groups else (None, _read(scan, None, name))
    )
    by_trial = among = first.summed[BY_TRIAL]
    if join:
        near_misses, hints = check_matches(join, f"SELECT * FROM {by_trial}")
        among, remarks = _at_own_budgets(join, by_trial)
        read = Reduction(
            [], join.row_counts, join.hints + hints + remarks, near_misses, join.inferences
        )
    else:
        read = Reduction([], count_rows(scan, by_trial))

    job.on_step("Summing the errors")
    counts = fetch_tallies(job.engine, first.counts, first.asked, first.summed, among)
    for setting, largest in zip(counts.settings, counts.largest_truths, strict=True):
        check_within_scale(truth, "true_answer", setting, largest)
    if not join:
        screen_for_repeats(scan, counts.trials)
    scales = [values["scale"] for values in counts.settings]
    if job.options.scale == "sum":
        scales = summed_scales(truth, counts)
    scale_of = {(*v.values(),): scale for v, scale in zip(counts.settings, scales, strict=True)}

    def tallied(answers: Answers) -> PartialTallies:
        own = counts
        if answers.quantity != first.counts.quantity or first.asked != job.asked:
            summed = sums.scan_answers(job.engine, answers, job.asked, {})
            own = fetch_tallies(job.engine, answers, job.asked, summed, summed[BY_TRIAL])
        settings = [values | {"scale": scale_of[*values.values()]} for values in own.settings]
        if own is not counts and (ending := _ending_of_count(answers.quantity, job)):
            for setting, largest in zip(settings, own.largest_truths, strict=True):
                check_within_scale(truth, f"true_{ending}", setting, largest)
        return PartialTallies(
            origin=scan.tables[0].origin,
            settings=setting_keys(scan, settings, answers.quantity),
            tables=own.tables,
            uneven_trials=uneven_trials(scan, own.trials),
            is_joined=bool(join),
            worst_queries=worst_queries(job, answers, own.numbered),
            rankings=rankings_of(job, answers, own.numbered),
        )

    has_count = all(
        value in group.mapping.roles
        for side, value in ((scan, "noisy_answer"), (truth, "true_answer"))
        for group in side.groups
    )
    rows = replace(first.counts, sql=(join or scan).sql())
    if _keeps_rows(job, name):
        rows = _with_scales(job, counts, scales)
    else:
        rows = replace(rows, sql=_as_answers(rows.sql, is_joined=bool(join)))
    is_reported = count_measure(job.options) or not job.options.measure
    published = [*([rows] if is_reported else []), *_measures(rows, job, has_count=has_count)]
    derived, map_rows = derive(job, rows, maps, has_count=has_count, is_reported=bool(is_reported))
    partials = list(map(tallied, [*published, *derived]))
    if is_reported:
        marked = marked_trials(scan, by_trial, counts.trials, counts.tables[TRIALS.name])
        partials[0] = replace(partials[0], mixtures=find_mixtures(marked))
    return replace(read, partials=partials, maps=map_rows)


def _read_joined(
    release: NormalizedScan, truth: NormalizedScan, name: str | None
) -> tuple[Join, _Pass]:
    """Other spellings of the keys are only looked for where some did not match."""
    join = join_to_truth(release, truth)
    first = _read(release, join, name)
    spellings: list[Inference] = []
    if has_strays_on_both_sides(release.job.engine, f"SELECT * FROM {first.summed[BY_TRIAL]}"):
        release, spellings = respell(join)
    if spellings:
        join = join_to_truth(release, truth)
        first = _read(release, join, name)
    inferences = dict.fromkeys([*join.inferences, *matched_by_type(join), *spellings])
    return replace(join, inferences=tuple(inferences)), first


def _read(scan: NormalizedScan, join: Join | None, name: str | None) -> _Pass:
    job, keeps_rows = scan.job, _keeps_rows(scan.job, name)
    # Tidying a label costs more than all the sums, so it is done for groups and not for rows.
    untidy = [label for label in [*scan.fields, "trial"] if label not in NUMBER_FIELDS]
    untidy = [] if join or keeps_rows else untidy
    rows = _as_answers((join or replace(scan, untidy=untidy)).sql(), is_joined=bool(join))
    if keeps_rows:
        rows = f"SELECT * FROM {job.engine.materialize(rows)}"
    column = count_measure(job.options)
    measure = job.asked.measure_names.get(column or "", column)
    quantity = Quantity(table=name, measure=measure, measure_column=column)
    counts = Answers(rows, (join or scan).fields, scan.key_names, quantity)
    asked = replace(job.asked, selections=()) if _awaits_scale(job) else job.asked
    tidied = {label: scan.tidied(label) for label in untidy}
    return _Pass(counts, asked, sums.scan_answers(job.engine, counts, asked, tidied))


def _as_answers(rows: str, *, is_joined: bool) -> str:
    return f"SELECT *, scale AS records{'' if is_joined else ', TRUE AS expected'} FROM ({rows})"


def _keeps_rows(job: Job, name: str | None) -> bool:
    return bool(other_measures(job.options)) or is_source(job.asked, name) or _awaits_scale(job)


def _awaits_scale(job: Job) -> bool:
    """A limit on scaled errors can be held against each answer only once the scale is summed."""
    allowances = (selection.allowance for selection in job.asked.selections)
    return job.options.scale == "sum" and any(one and one.scaled for one in allowances)


def _at_own_budgets(join: Join, by_trial: str) -> tuple[str, tuple[str, ...]]:
    """Without the settings of a subgroup at the budgets that were spent on other subgroups."""
    engine, fields = join.release.job.engine, join.fields
    budget = [name for name in fields if name in BUDGET_FIELDS]
    if not (join.truth.by and budget):
        return by_trial, ()
    part = ", ".join(name for name in fields if name not in budget)
    marked = f"""
        SELECT *, max(source) OVER (PARTITION BY {", ".join(fields)}) >= 0 AS is_here,
            max(source) OVER (PARTITION BY {part}) >= 0 AS is_anywhere
        FROM {by_trial}"""
    is_elsewhere = "is_anywhere AND NOT is_here"
    hint = (
        f"{join.release.tables[0].origin} has some --by groups only at some of its budgets. "
        "They are reported at those, and not as dropped at the others."
    )
    has_such = engine.rows(f"SELECT 1 FROM ({marked}) WHERE {is_elsewhere} LIMIT 1")
    return f"(SELECT * FROM ({marked}) WHERE NOT ({is_elsewhere}))", (hint,) if has_such else ()


def _with_scales(job: Job, counts: Tallied, scales: Sequence[float]) -> Answers:
    """The kept rows of the settings that exist, with `records` as it was summed."""
    rows, engine = counts.answers, job.engine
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
        JOIN (SELECT *, {scale} AS records FROM {counts.numbered}) s
        ON {same("r", "s", rows.fields)}""",
    )


def _measures(rows: Answers, job: Job, *, has_count: bool) -> Iterator[Answers]:
    names = ", ".join([*rows.fields, "trial", *rows.keys, "records", "expected", "source", "fault"])
    for ending, column in other_measures(job.options).items():
        kind = job.options.measure[column]
        quantity = replace(
            rows.quantity,
            measure=job.asked.measure_names.get(column, column),
            measure_column=column,
            kind=kind,
            sized_by_count=has_count and kind != "count",
        )
        # An empty group has no mean that could be missed.
        exists = f"true_{ending} IS NOT NULL" + " AND true_answer > 0" * (
            has_count and kind == "mean"
        )
        sql = f"""
            SELECT {names}, true_{ending} AS true_answer, noisy_{ending} AS noisy_answer,
                true_answer AS true_size, noisy_answer AS noisy_size
            FROM ({rows.sql}) WHERE {exists}"""
        yield replace(rows, sql=sql, quantity=quantity)


def _ending_of_count(quantity: Quantity, job: Job) -> str | None:
    endings = {column: ending for ending, column in other_measures(job.options).items()}
    return endings.get(quantity.measure_column or "") if quantity.kind == "count" else None
