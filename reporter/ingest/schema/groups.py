"""Maps every table's columns, and groups the tables that can be scanned together."""

from collections.abc import Callable
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, count_measure, named_columns, subgroup_names
from reporter.ingest.schema import constants, decimals, pairing, patterns, places, positions, totals
from reporter.ingest.schema.column_map import ColumnMap, MappedTable, ScanGroup
from reporter.ingest.schema.columns import find, labels_of
from reporter.ingest.schema.measures import check_measures, has_measure, no_such_measure
from reporter.ingest.schema.parameters import with_parameters
from reporter.ingest.schema.shapes import map_alone
from reporter.ingest.schema.stacks import stacked
from reporter.ingest.table import ArrowData, CsvFile, ParquetFile, Table, lazy_sample
from reporter.ingest.wording import quoted


def map_columns(
    tables: list[Table], truths: list[Table], job: Job
) -> tuple[list[ScanGroup], list[ScanGroup]]:
    """The groups of the input, and those of the truth."""
    options = job.options
    both = constants.with_partitions(tables + truths, options)
    both = [patterns.with_variable(table, options, is_joined=bool(truths)) for table in both]
    truths = places.with_place_columns(both[len(tables) :], options, is_truth=True)
    tables = places.with_place_columns(both[: len(tables)], options, is_truth=False)
    if options.suppressed:
        tables = [_without_markers(table, options.suppressed) for table in tables]
    _check_named_columns(tables + truths, options)
    check_measures(options)
    count = count_measure(options)
    named = (has_measure(t, count or "", "count", is_joined=bool(truths)) for t in both)
    if count and not any(named) and not all(map(positions.is_unnamed, both)):
        raise no_such_measure(both, count)
    if truths:
        mapped, true = _map_join(tables, truths, job)
    else:
        mapped, true = _map_each(tables, lambda table: map_alone(table, options)), []
    mapped = places.with_place_values([constants.with_file_name(*one, options) for one in mapped])
    models = {mapping: table for table, mapping in reversed(mapped)}
    completed = {mapping: with_parameters(table, mapping) for mapping, table in models.items()}
    mapped = [(table, completed[mapping]) for table, mapping in mapped]
    for one in mapped:
        _check_complete(*one, true[0][1] if true else ColumnMap(()), options)
    if constants.are_named_apart(truths):
        true = [constants.with_file_name(*one, InputOptions()) for one in true]
    true = places.with_place_values(true)
    mapped, true = ([_with_numbers(*one, job) for one in side] for side in (mapped, true))
    total_is_released = true and any(map(totals.total_label, tables)) and options.scale != "sum"
    for one in mapped + ([] if total_is_released else true):
        totals.refuse_totals(*one)
    return _group(mapped), _group(true)


def _without_markers(table: Table, markers: tuple[str, ...]) -> Table:
    """Keeps them out of the sample, where they would make a column of counts look like text."""
    hidden = {marker.strip() for marker in markers}
    rows = lazy_sample(lambda: ([None if c in hidden else c for c in row] for row in table.sample))
    return replace(table, load_sample=rows)


def _with_numbers(table: Table, mapping: ColumnMap, job: Job) -> MappedTable:
    return decimals.with_plain_numbers(table, decimals.with_number_format(table, mapping, job), job)


def _map_each(tables: list[Table], make: Callable[[Table], ColumnMap]) -> list[MappedTable]:
    """Tables with the same columns share a map, made from the first of them that has rows."""
    alike: dict[object, list[Table]] = {}
    for table in tables:
        alike.setdefault((*table.all_columns, table.has_header), []).append(table)
    maps = [(group, make(_model(group))) for group in alike.values()]
    return [(table, mapping) for group, mapping in maps for table in group]


def _model(tables: list[Table]) -> Table:
    return next((table for table in tables[:-1] if table.sample), tables[-1])


def _map_join(
    releases: list[Table], truths: list[Table], job: Job
) -> tuple[list[MappedTable], list[MappedTable]]:
    if all(positions.match_by_position(one, _model(truths), job.options) for one in releases):
        releases, truths = positions.with_positions(releases, truths, job)
    for side, other in ((releases, _model(truths)), (truths, _model(releases))):
        for table in side:
            pairing.refuse_doubtful_header(table, other)
    releases = [pairing.with_borrowed_names(table, _model(truths)) for table in releases]
    release = _model(releases)
    truths = [pairing.with_borrowed_names(table, release) for table in truths]
    truth = _model(truths)
    mapped = _map_each(releases, lambda table: pairing.map_pair(table, truth, job.options)[0])
    true = _map_each(truths, lambda table: pairing.map_pair(release, table, job.options)[1])
    first, model = mapped[0]
    for table, mapping in mapped + true:
        if mapping.keys.keys() != model.keys.keys():
            raise InputError(
                f"{first.origin} is joined on {labels_of(model.keys.values())} but {table.origin} "
                f"on {labels_of(mapping.keys.values())}. Give every file the same keys, or choose "
                "them with --key."
            )
    order = true[0][1].keys
    mapped, true = (
        [(table, replace(its, keys={key: its.keys[key] for key in order})) for table, its in side]
        for side in (mapped, true)
    )
    return mapped, true


def _check_named_columns(tables: list[Table], options: InputOptions) -> None:
    columns = list({c.label: c for table in tables for c in table.all_columns}.values())
    for option, name in named_columns(options):
        is_pattern = name in patterns.stated_patterns(tables[0], options).values()
        if not (patterns.matching(columns, name) if is_pattern else find(columns, name)):
            raise InputError(
                f"{option} names {quoted(name)}, but {tables[0].origin} has no such column. "
                f"The columns are {labels_of(columns)}."
            )


def _check_complete(
    table: Table, mapping: ColumnMap, truth: ColumnMap, options: InputOptions
) -> None:
    origin = table.origin
    limits.check_keys(origin, len(mapping.keys))
    if options.scale is None and "scale" not in {*mapping.roles, *truth.roles}:
        offer = ", or use --scale sum if each record is in exactly one group"
        raise InputError(
            f"{origin} does not give the scale, the number of records in the dataset. Give it with "
            f"--scale N or --column scale=NAME{'' if mapping.shape == 'errors' else offer}."
        )
    if options.scale == "sum" and "true_answer" not in {*mapping.roles, *truth.roles}:
        raise InputError(
            f"{origin} has no true counts for --scale sum to add up. Name them with "
            "--measure COLUMN=count, or give the number of records with --scale N."
        )
    for name in subgroup_names(options):
        if name not in {*mapping.by, *truth.by}:
            raise InputError(f"{origin} has no column {quoted(name)} for --by. Add it to the file.")


def _group(mapped: list[MappedTable]) -> list[ScanGroup]:
    alike: dict[object, list[MappedTable]] = {}
    for table, whole in mapped:
        for mapping in stacked(table, whole):
            storage = table.storage
            stored: object = type(storage) if isinstance(storage, ParquetFile) else storage
            if isinstance(storage, ArrowData):
                stored = tuple(storage.table.schema.types)
            if isinstance(storage, CsvFile):
                stored = storage.delimiter, storage.has_header, storage.staged
            alike.setdefault((stored, table.columns, mapping), []).append((table, mapping))
    return [ScanGroup(each[0][1], tuple(table for table, _ in each)) for each in alike.values()]
