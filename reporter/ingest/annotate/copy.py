"""Copies a release in three passes: one checks it, one lists what to look up, and one writes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.annotate.counts import Coded, Lookup
from reporter.ingest.annotate.opening import open_release
from reporter.ingest.annotate.output import Format, Note, write_rows
from reporter.ingest.engines.duck import DamagedFileError, duck
from reporter.ingest.engines.engine import MalformedTextError
from reporter.ingest.engines.workspace import workspace
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.read import machine_faults
from reporter.ingest.reduce.checks.row_counts import count_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.column_map import MappedTable, ScanGroup
from reporter.ingest.schema.columns import find
from reporter.ingest.schema.decimals import with_number_format
from reporter.ingest.schema.patterns import matching
from reporter.ingest.schema.stacks import stacked
from reporter.ingest.schema.totals import refuse_totals
from reporter.ingest.sources.frames import library_of
from reporter.ingest.sources.origins import expand, rereadable
from reporter.ingest.table import ArrowData, CsvFile, Origin, Table
from reporter.tallies.request import TallyRequest


@dataclass(frozen=True)
class Copy:
    path: Path  # temporary
    rows: int
    uses: dict[str, int]  # how many cells got each
    has_truth: bool


@dataclass(frozen=True)
class Noting:
    """`note` is the same for all sizes between two `edges`, and may raise InputError."""

    edges: Sequence[float]
    note: Callable[[Lookup], Note]
    format: Format


@contextmanager
def noted_copy(
    release: Sequence[object],
    choices: Sequence[Described],
    noting: Noting,
    on_step: Callable[[str], None],
) -> Iterator[Copy]:
    found, _ = expand(release)
    if far := next((o for o in found if o.url or library_of(o.frame) == "pyspark"), None):
        raise InputError(f"{far} is not on this machine. Save it here, and name its folder.")
    with workspace() as space:
        with machine_faults(), duck(space, joins=False) as local:
            origins = [rereadable(origin, space) for origin in found]
            job = Job(InputOptions(), local, local, space, TallyRequest(), on_step, "as text")
            copy = _copy_either_way(origins, choices, noting, job)
        yield copy


def _copy_either_way(
    origins: list[Origin], choices: Sequence[Described], noting: Noting, job: Job
) -> Copy:
    try:
        for attempt in (job, replace(job, csv_mode="rewritten")):
            with suppress(MalformedTextError):
                return _copy(*open_release(origins, choices, attempt), noting, attempt)
    except DamagedFileError as error:
        raise InputError(f"{origins[0]} cannot be read: {error}. Write it again.") from error
    raise InputError(f"{origins[0]} cannot be read as a table. Save it again as plain CSV.")


def _copy(described: Described, mapped: list[MappedTable], noting: Noting, job: Job) -> Copy:
    # The recorded budget and labels are those of the report, which the rows are matched against.
    kept = described.options.model_dump(include={"by", "tune", "suppressed", "decimal"})
    job, engine = replace(job, options=InputOptions(**kept)), job.local
    mapped = [(table, with_number_format(table, mapping, job)) for table, mapping in mapped]
    for one in mapped:
        refuse_totals(*one)
    groups = _groups(mapped)
    job.on_step("Checking the rows")
    rows = _count_sound_rows(groups, job)

    coded = [Coded(engine, group, described, noting.edges) for group in groups]
    uses: Counter[str] = Counter()
    notes: list[dict[str, Note]] = [{} for _ in coded]
    for each, own in zip(coded, notes, strict=True):
        for code, lookup, count in each.lookups():
            try:
                own[code] = noting.note(lookup)
            except InputError as error:
                raise InputError(f"{each.place_of(code, job)}: {error}") from None
            uses[own[code].use or ""] += count
    job.on_step("Writing the copy")
    path = write_rows(coded, notes, noting.format, job)
    del uses[""]
    return Copy(path, rows, dict(uses), any(_has_truth(one, described) for one, _ in mapped))


def _groups(mapped: list[MappedTable]) -> list[ScanGroup]:
    """Only neighbours are scanned together, so that the files keep their order."""

    def manner(one: MappedTable) -> object:
        table, storage = one[0], one[0].storage
        stored: object = storage if isinstance(storage, ArrowData) else type(storage)
        if isinstance(storage, CsvFile):
            stored = storage.delimiter, storage.has_header, storage.staged
        return stored, table.columns, one[1]

    runs = (list(run) for _, run in groupby(mapped, manner))
    return [ScanGroup(run[0][1], tuple(table for table, _ in run)) for run in runs]


def _count_sound_rows(groups: list[ScanGroup], job: Job) -> int:
    each = [
        ScanGroup(mapping, group.tables)
        for group in groups
        for mapping in stacked(group.tables[0], replace(group.mapping, shape="release"))
    ]
    scan = NormalizedScan(job, each, [r for r in each[0].mapping.roles if r.startswith("noisy_")])
    counted = f"(SELECT source, fault, count(*) AS answers FROM ({scan.sql()}) GROUP BY ALL)"
    return sum(count_rows(scan, counted).values())


def _has_truth(table: Table, described: Described) -> bool:
    uses = (use for layout in described.layouts for use in layout.columns)
    true = [use.name for use in uses if use.role.startswith("true_")]
    return any(
        matching(table.all_columns, name) if "*" in name else find(table.columns, name)
        for name in true
    )
