"""Copies a release in three passes: one checks it, one lists what to look up, and one writes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.annotate.counts import CodedScan, Lookup
from reporter.ingest.annotate.decimal_mark import number_format
from reporter.ingest.annotate.opening import open_release
from reporter.ingest.annotate.output import Format, Note, NotedGroup, NotedScan, write_rows
from reporter.ingest.annotate.sequences import store_sequence
from reporter.ingest.engines.duck import DamagedFileError, duck
from reporter.ingest.engines.engine import MalformedTextError
from reporter.ingest.engines.workspace import workspace
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.read import machine_faults
from reporter.ingest.reduce.checks.row_counts import count_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.column_map import ColumnMap, MappedTable, ScanGroup
from reporter.ingest.schema.columns import find
from reporter.ingest.schema.groups import storage_likeness
from reporter.ingest.schema.patterns import matching
from reporter.ingest.schema.stacks import stacked
from reporter.ingest.schema.totals import refuse_totals
from reporter.ingest.sources.frames import library_of
from reporter.ingest.sources.origins import expand, rereadable
from reporter.ingest.table import ArrowData, Origin, Table
from reporter.ingest.vocabulary.roles import role_of
from reporter.tallies.request import TallyRequest

MANY_COLUMNS = 200  # beyond this, one thread reads: each sets memory aside for every column


@dataclass(frozen=True)
class NotedCopy:
    """The annotated copy of a release: its file, its counts of rows and ratings, and notices."""

    path: Path  # temporary: it lasts as long as the `with` block of `noted_copy`
    rows: int
    uses: dict[str, int]  # for each use, the number of cells that got it
    has_truth: bool  # the release, and so the copy, still holds true answers
    notices: tuple[str, ...]  # on how its numbers were read


@dataclass(frozen=True)
class Noting:
    """How to annotate a release: which note each value gets, and the format of the copy."""

    edges: Sequence[float]  # rising; all sizes between two neighbours get the same note
    note: Callable[[Lookup], Note]  # may raise InputError, to which the row is then added
    format: Format


@contextmanager
def noted_copy(
    release: Sequence[object],
    choices: Sequence[Described],
    noting: Noting,
    on_step: Callable[[str], None],
) -> Iterator[NotedCopy]:
    """Write a temporary copy of a release, with a margin and a use for each published value.

    `release` holds paths or frames, and `choices` are the report's tables that it could be.
    """
    origins, _ = expand(release)
    for origin in origins:
        if origin.url or library_of(origin.frame) == "pyspark":
            raise InputError(f"{origin} is not on this machine. Save it here, and name its folder.")
    with workspace() as space:
        with machine_faults(), duck(space, joins=False) as local:
            origins = [rereadable(origin, space) for origin in origins]
            job = Job(InputOptions(), local, local, space, TallyRequest(), on_step, "as text")
            copy = _open_and_copy(origins, choices, noting, job)
        yield copy


def _open_and_copy(
    origins: list[Origin], choices: Sequence[Described], noting: Noting, job: Job
) -> NotedCopy:
    """Read the files as they are and, if the engine cannot parse their text, rewritten."""
    try:
        for attempt in (job, replace(job, csv_mode="rewritten")):
            with suppress(MalformedTextError):
                described, mapped = open_release(origins, choices, attempt)
                return _copy(described, mapped, noting, attempt)
    except DamagedFileError as error:
        raise InputError(f"{origins[0]} cannot be read: {error}. Write it again.") from error
    raise InputError(f"{origins[0]} cannot be read as a table. Save it again as plain CSV.")


def _copy(described: Described, mapped: list[MappedTable], noting: Noting, job: Job) -> NotedCopy:
    # The recorded budget and labels are those of the report, which the rows are matched against.
    kept = described.options.model_dump(include={"by", "tune", "suppressed", "decimal"})
    job = replace(job, options=InputOptions(**kept))
    if len(mapped[0][0].columns) > MANY_COLUMNS:
        job.local.rows("SET threads = 1")
    formats = {table: number_format(table, mapping, described, job) for table, mapping in mapped}
    mapped = [(table, formats[table].mapping) for table in formats]
    for table, mapping in mapped:
        refuse_totals(table, mapping)
    groups = _scan_groups(mapped)
    job.on_step("Checking the rows")
    rows = _check_and_count_rows(groups, job)

    noted_groups = []
    uses: Counter[str] = Counter()
    for group in groups:
        scans = []
        for mapping in stacked(group.tables[0], group.mapping):
            scan = CodedScan(job.local, replace(group, mapping=mapping), described, noting.edges)
            noted_scan, uses_in_scan = _look_up_notes(scan, noting, job)
            scans.append(noted_scan)
            uses.update(uses_in_scan)
        row_counts = [rows[table] for table in group.tables]
        mark = formats[group.tables[0]].margin_mark
        noted_groups.append(NotedGroup(group, row_counts, scans, mark))

    job.on_step("Writing the copy")
    path = write_rows(noted_groups, noting.format, job)
    has_truth = any(_has_truth(table, described) for table, _ in mapped)
    notices = tuple(found.notice for found in formats.values() if found.notice)
    return NotedCopy(path, sum(rows.values()), dict(uses), has_truth, notices)


def _look_up_notes(scan: CodedScan, noting: Noting, job: Job) -> tuple[NotedScan, Counter[str]]:
    """The note for each code that occurs, and the number of cells that get each use."""
    codes = store_sequence(scan.sql(job.local.scan(scan.group.tables)), job)
    notes = {}
    uses: Counter[str] = Counter()
    for code, lookup, cells in scan.lookups(codes):
        try:
            note = noting.note(lookup)
        except InputError as error:
            raise InputError(f"{scan.place_of(code, job)}: {error}") from None
        notes[code] = note
        if note.use:
            uses[note.use] += cells
    return NotedScan(scan, codes, notes), uses


def _scan_groups(mapped: list[MappedTable]) -> list[ScanGroup]:
    """Only neighbours are scanned together, so that the files keep their order."""
    groups = []
    for (_, _, mapping), neighbours in groupby(mapped, _likeness):
        groups.append(ScanGroup(mapping, tuple(table for table, _ in neighbours)))
    return groups


def _likeness(mapped: MappedTable) -> tuple[object, object, ColumnMap]:
    """A value that is equal for tables that one scan can read together."""
    table, mapping = mapped
    if isinstance(table.storage, ArrowData):  # each frame is scanned on its own
        return table.storage, table.columns, mapping
    return storage_likeness(table.storage), table.columns, mapping


def _check_and_count_rows(groups: list[ScanGroup], job: Job) -> dict[Table, int]:
    """Count each file's rows, and refuse any that an evaluation would refuse."""
    stacked_groups = []
    for group in groups:
        for mapping in stacked(group.tables[0], replace(group.mapping, shape="release")):
            stacked_groups.append(ScanGroup(mapping, group.tables))
    roles = [role for role in stacked_groups[0].mapping.roles if role.startswith("noisy_")]
    scan = NormalizedScan(job, stacked_groups, roles)
    counted = f"(SELECT source, fault, count(*) AS answers FROM ({scan.sql()}) GROUP BY ALL)"
    return count_rows(scan, counted)


def _has_truth(table: Table, described: Described) -> bool:
    """Whether a table has a column that held true values when it was evaluated."""
    if not described.layouts:  # a guide names none, so only a usual name tells
        return any(role_of(column.name) == "true_answer" for column in table.columns)
    for layout in described.layouts:
        for use in layout.columns:
            if use.role.startswith("true_") and _has_column(table, use.name):
                return True
    return False


def _has_column(table: Table, name_or_pattern: str) -> bool:
    if "*" in name_or_pattern:
        return bool(matching(table.all_columns, name_or_pattern))
    return bool(find(table.columns, name_or_pattern))
