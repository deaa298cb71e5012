"""The one pass over a table's inputs. It sums the counts, and keeps the rows if more is asked."""

from dataclasses import dataclass, replace

from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.derived.derive import is_source
from reporter.ingest.reduce.join.match import Join, has_strays_on_both_sides, join_to_truth
from reporter.ingest.reduce.join.respell import matched_by_type, respell
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums import aggregate
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS
from reporter.tallies.declared import BY_TRIAL, Grouping
from reporter.tallies.reading import Inference
from reporter.tallies.request import TallyRequest
from reporter.tallies.tables import Quantity


@dataclass(frozen=True)
class FirstPass:
    scan: NormalizedScan
    truth: NormalizedScan  # the same as `scan`, without a join
    join: Join | None
    counts: AnswerRelation
    is_kept: bool  # in the engine; otherwise the SQL of `counts` reads the inputs again
    asked: TallyRequest
    summed: dict[Grouping, str]  # the name of each table of sums, still in the engine

    @property
    def has_count(self) -> bool:
        sides = (self.scan, "noisy_answer"), (self.truth, "true_answer")
        return all(role in group.mapping.roles for side, role in sides for group in side.groups)


def first_pass(
    groups: list[ScanGroup], truth_groups: list[ScanGroup], name: str | None, job: Job
) -> FirstPass:
    endings = ["answer", *other_measures(job.options)]
    true, noisy = ([f"{side}_{ending}" for ending in endings] for side in ("true", "noisy"))
    if not truth_groups:
        return _sum_counts(NormalizedScan(job, groups, true + noisy), None, name)
    release = NormalizedScan(job, groups, noisy, truth_groups)
    join = join_to_truth(release, NormalizedScan(job, truth_groups, true, groups))
    first = _sum_counts(release, join, name)
    # Other spellings of the keys are only looked for where some did not match.
    spellings: list[Inference] = []
    if has_strays_on_both_sides(job.engine, f"SELECT * FROM {first.summed[BY_TRIAL]}"):
        release, spellings = respell(join)
    if spellings:
        join = join_to_truth(release, join.truth)
        first = _sum_counts(release, join, name)
    inferences = dict.fromkeys([*join.inferences, *matched_by_type(join), *spellings])
    return replace(first, join=replace(join, inferences=tuple(inferences)))


def _sum_counts(scan: NormalizedScan, join: Join | None, name: str | None) -> FirstPass:
    """Runs the scan: every row, as `scan.sql()` gives it, goes into the declared tallies."""
    job, is_kept = scan.job, _keeps_rows(scan.job, name)
    # Tidying a label costs more than all the sums, so it is done for groups and not for rows.
    untidy = [label for label in [*scan.fields, "trial"] if label not in NUMBER_FIELDS]
    untidy = [] if join or is_kept else untidy

    def rows_of(source: Join | NormalizedScan) -> str:
        expected = "" if join else ", TRUE AS expected"
        return f"SELECT *, scale AS records{expected} FROM ({source.sql()})"

    rows = rows_of(join or scan)
    rows = f"SELECT * FROM {job.engine.materialize(rows)}" if is_kept else rows
    column = count_measure(job.options)
    measure = job.asked.measure_names.get(column or "", column)
    quantity = Quantity(table=name, measure=measure, measure_column=column)
    counts = AnswerRelation(rows, (join or scan).fields, scan.key_names, quantity)
    asked = replace(job.asked, selections=()) if _awaits_scale(job) else job.asked
    as_written = replace(counts, sql=rows_of(replace(scan, untidy=untidy))) if untidy else counts
    tidied = {label: scan.tidied(label) for label in untidy}
    merged = bool(join and join.has_few_values)
    summed = aggregate.scan_answers(job.engine, as_written, asked, tidied, merged)
    return FirstPass(scan, join.truth if join else scan, join, counts, is_kept, asked, summed)


def _keeps_rows(job: Job, name: str | None) -> bool:
    asked = job.asked
    names_misses = asked.worst_queries and any(one.miss for one in asked.selections)
    is_used_again = names_misses or other_measures(job.options) or is_source(asked, name)
    return bool(is_used_again) or _awaits_scale(job)


def _awaits_scale(job: Job) -> bool:
    """A limit on scaled errors can be held against each answer only once the scale is summed."""
    allowances = (selection.allowance for selection in job.asked.selections)
    return job.options.scale == "sum" and any(one and one.scaled for one in allowances)
