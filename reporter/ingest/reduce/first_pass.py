"""Reads a table's inputs for the first time: joins them to their truth, and sums the counts.

If more is asked than those sums can tell, the rows are kept in the engine for later passes.
"""

from dataclasses import dataclass, replace

from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.derived.derive import has_derivations
from reporter.ingest.reduce.join.joined_rows import Join
from reporter.ingest.reduce.join.match import join_to_truth
from reporter.ingest.reduce.join.respell import matched_by_type, respell
from reporter.ingest.reduce.join.unmatched import has_unmatched_on_both_sides
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.aggregate import EngineSums, sum_answers
from reporter.ingest.reduce.sums.equal_answers import has_many_equal_answers
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.vocabulary.roles import NOISE, NUMBER_FIELDS
from reporter.tallies.declared import BY_TRIAL
from reporter.tallies.reading import Inference
from reporter.tallies.request import TallyRequest
from reporter.tallies.tables import Quantity


@dataclass(frozen=True)
class FirstPass:
    """The sums of a table's counts, not yet checked or fetched, and the rows that they are of."""

    scan: NormalizedScan  # of the inputs with the noisy answers
    truth: NormalizedScan  # of those with the true answers: the same as `scan`, without a join
    join: Join | None
    counts: AnswerRelation
    keeps_rows: bool  # in the engine; otherwise the SQL of `counts` reads the inputs again
    request: TallyRequest  # what was summed: the job's, unless its selections wait for the scale
    sums: EngineSums

    @property
    def has_count(self) -> bool:
        """Whether every input gives a count, and not only other measures."""
        noisy_roles = {"noisy_answer", NOISE}
        has_noisy = all(noisy_roles & group.mapping.roles.keys() for group in self.scan.groups)
        has_true = all("true_answer" in group.mapping.roles for group in self.truth.groups)
        return has_noisy and has_true


def first_pass(
    groups: list[ScanGroup], truth_groups: list[ScanGroup], table_name: str | None, job: Job
) -> FirstPass:
    """Sums the counts of one table, joined to its truth if that is given apart."""
    true_columns = value_columns(job, "true")
    noisy_columns = value_columns(job, "noisy")
    if not truth_groups:
        if any(NOISE in group.mapping.roles for group in groups):
            noisy_columns.append(NOISE)
        scan = NormalizedScan(job, groups, true_columns + noisy_columns)
        return _sum_counts(scan, None, table_name)

    release = NormalizedScan(job, groups, noisy_columns, joined_to=truth_groups)
    truth = NormalizedScan(job, truth_groups, true_columns, joined_to=groups)
    join = join_to_truth(release, truth)
    first = _sum_counts(release, join, table_name)

    # Other spellings of the keys are only looked for where some did not match.
    spellings: list[Inference] = []
    if has_unmatched_on_both_sides(job.engine, first.sums[BY_TRIAL]):
        release, spellings = respell(join)
    if spellings:
        join = join_to_truth(release, truth)
        first = _sum_counts(release, join, table_name)

    inferences = dict.fromkeys([*join.inferences, *matched_by_type(join), *spellings])
    return replace(first, join=replace(join, inferences=tuple(inferences)))


def value_columns(job: Job, side: str) -> list[str]:
    """The names in SQL of the "true" or the "noisy" count and other measures."""
    return [f"{side}_{ending}" for ending in ("answer", *other_measures(job.options))]


def _sum_counts(scan: NormalizedScan, join: Join | None, table_name: str | None) -> FirstPass:
    """Runs the query that reads every row into the declared tallies."""
    job = scan.job
    source = join or scan
    keeps_rows = _needs_rows_again(job, table_name)
    rows = _answers_sql(source)
    if keeps_rows:
        rows = f"SELECT * FROM {job.engine.materialize(rows)}"
    counts = AnswerRelation(rows, source.fields, scan.key_names, _count_quantity(job, table_name))

    request = job.asked
    if _awaits_scale(job):
        request = replace(request, selections=())

    if join:
        sums = sum_answers(job.engine, counts, request, {}, merge_equal=join.has_few_values)
    elif keeps_rows:
        merge_equal = has_many_equal_answers(scan, counts)
        sums = sum_answers(job.engine, counts, request, {}, merge_equal)
    else:
        sums = _sum_before_tidying(scan, counts, request)
    truth = join.truth if join else scan
    return FirstPass(scan, truth, join, counts, keeps_rows, request, sums)


def _sum_before_tidying(
    scan: NormalizedScan, counts: AnswerRelation, request: TallyRequest
) -> EngineSums:
    """Sums by the labels as they are written, and then tidies those of each group.

    Tidying the labels of every row would cost more than all the sums.
    """
    labels = [name for name in [*scan.fields, "trial"] if name not in NUMBER_FIELDS]
    as_written = replace(counts, sql=_answers_sql(replace(scan, as_written=labels)))
    tidied = {label: scan.tidied(label) for label in labels}
    merge_equal = has_many_equal_answers(scan, as_written)
    return sum_answers(scan.job.engine, as_written, request, tidied, merge_equal)


def _answers_sql(source: Join | NormalizedScan) -> str:
    """The source's rows, with the columns that they lack to be an `AnswerRelation`."""
    if isinstance(source, Join):
        return f"SELECT *, scale AS records FROM ({source.sql()})"
    columns = ["*"]
    if NOISE in source.values:
        columns = [name for name in [*source.names, "source", "fault"] if name != "noisy_answer"]
        columns.append(f"coalesce(noisy_answer, true_answer + {NOISE}) AS noisy_answer")
    return f"SELECT {', '.join(columns)}, scale AS records, TRUE AS expected FROM ({source.sql()})"


def _count_quantity(job: Job, table_name: str | None) -> Quantity:
    column = count_measure(job.options)
    measure = job.asked.measure_names.get(column or "", column)
    return Quantity(table=table_name, measure=measure, measure_column=column)


def _needs_rows_again(job: Job, table_name: str | None) -> bool:
    request = job.asked
    if request.worst_queries and any(selection.miss for selection in request.selections):
        return True
    if other_measures(job.options) or has_derivations(request, table_name):
        return True
    return _awaits_scale(job)


def _awaits_scale(job: Job) -> bool:
    """Whether a selection limits scaled errors, which are unknown until the scale is summed."""
    if job.options.scale != "sum":
        return False
    allowances = [selection.allowance for selection in job.asked.selections]
    return any(allowance.scaled for allowance in allowances if allowance)
