"""Maps every table's columns, and groups the tables that can be scanned together."""

from dataclasses import replace

from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.schema import constants, decimals, patterns, places, requirements, totals
from reporter.ingest.schema.column_map import ColumnMap, MappedTable, ScanGroup, map_each
from reporter.ingest.schema.joins import map_join
from reporter.ingest.schema.noise import check_noise_options
from reporter.ingest.schema.parameters import with_parameters
from reporter.ingest.schema.plain_numbers import with_plain_numbers
from reporter.ingest.schema.shapes import map_alone
from reporter.ingest.schema.stacks import stacked
from reporter.ingest.table import ArrowData, CsvFile, ParquetFile, Storage, Table, lazy_sample


def map_columns(
    tables: list[Table], truths: list[Table], job: Job
) -> tuple[list[ScanGroup], list[ScanGroup]]:
    """Work out what every column means. Return the groups of the input, and those of the truth."""
    options = job.options
    tables, truths = _prepare_and_check(tables, truths, options)
    if truths:
        mapped, mapped_truths = map_join(tables, truths, job)
        _, truth_map = mapped_truths[0]
    else:
        mapped = map_each(tables, lambda table: map_alone(table, options))
        mapped_truths = []
        truth_map = ColumnMap(available=())

    mapped = places.with_place_values(_with_file_names(mapped, options))
    mapped = _with_parameters(mapped)
    for table, mapping in mapped:
        requirements.check_complete(table, mapping, truth_map, options)
    if constants.are_named_apart(truths):
        mapped_truths = _with_file_names(mapped_truths, InputOptions())
    mapped_truths = places.with_place_values(mapped_truths)

    mapped = _with_number_formats(mapped, job)
    mapped_truths = _with_number_formats(mapped_truths, job)
    for table, mapping in mapped:
        totals.refuse_totals(table, mapping)
    if not job.asked.as_before_0_3:
        totals.refuse_pooled_row(*mapped[0])
    # The truth of a released total does add up the other rows.
    if mapped_truths and not any(map(totals.total_label, tables)):
        for table, mapping in mapped_truths:
            totals.refuse_totals(table, mapping)
    return _scan_groups(mapped), _scan_groups(mapped_truths)


def _prepare_and_check(
    tables: list[Table], truths: list[Table], options: InputOptions
) -> tuple[list[Table], list[Table]]:
    """Add the columns that paths and patterns give, and check those that the options name."""
    is_joined = bool(truths)
    both_sides = constants.with_partitions(tables + truths, options)
    both_sides = [
        patterns.with_variable(table, options, is_joined=is_joined) for table in both_sides
    ]
    truths = places.with_place_columns(both_sides[len(tables) :], options, is_truth=True)
    tables = places.with_place_columns(both_sides[: len(tables)], options, is_truth=False)
    if options.suppressed:
        tables = [_without_markers(table, options.suppressed) for table in tables]
    check_noise_options(tables[0], options, is_joined=is_joined)
    requirements.check_named_columns(tables + truths, options)
    requirements.check_measures(both_sides, options, is_joined=is_joined)
    return tables, truths


def _without_markers(table: Table, markers: tuple[str, ...]) -> Table:
    """Blank the marks of suppression in the sample, where they would make counts look like text."""
    hidden = {marker.strip() for marker in markers}

    def blanked(row: list[str]) -> list[str]:
        return ["" if cell in hidden else cell for cell in row]

    return replace(table, load_sample=lazy_sample(lambda: map(blanked, table.sample)))


def _with_file_names(mapped: list[MappedTable], options: InputOptions) -> list[MappedTable]:
    return [constants.with_file_name(table, mapping, options) for table, mapping in mapped]


def _with_parameters(mapped: list[MappedTable]) -> list[MappedTable]:
    """Tables that share a map go on sharing it, so the first of them decides its parameters."""
    completed: dict[ColumnMap, ColumnMap] = {}
    for table, mapping in mapped:
        if mapping not in completed:
            completed[mapping] = with_parameters(table, mapping)
    return [(table, completed[mapping]) for table, mapping in mapped]


def _with_number_formats(mapped: list[MappedTable], job: Job) -> list[MappedTable]:
    formatted = []
    for table, mapping in mapped:
        with_format = decimals.with_number_format(table, mapping, job)
        formatted.append(with_plain_numbers(table, with_format, job))
    return formatted


def _scan_groups(mapped: list[MappedTable]) -> list[ScanGroup]:
    alike: dict[tuple[object, object, ColumnMap], list[Table]] = {}
    for table, unstacked in mapped:
        for mapping in stacked(table, unstacked):
            likeness = storage_likeness(table.storage), table.columns, mapping
            alike.setdefault(likeness, []).append(table)
    return [ScanGroup(mapping, tuple(tables)) for (_, _, mapping), tables in alike.items()]


def storage_likeness(storage: Storage) -> object:
    """A value that is equal for storages that one scan can read together."""
    if isinstance(storage, ParquetFile):
        return ParquetFile
    if isinstance(storage, ArrowData):
        return tuple(storage.table.schema.types)
    if isinstance(storage, CsvFile):
        return storage.delimiter, storage.has_header, storage.staged
    return storage
