"""The way into the ingest stage: opens the inputs, maps their columns and adds up their rows."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import get_args

from reporter.errors import InputError, UnfinishedError
from reporter.ingest.engines.duck import DamagedFileError, Duck, duck
from reporter.ingest.engines.engine import Engine, MalformedTextError
from reporter.ingest.engines.spark import spark
from reporter.ingest.engines.workspace import Workspace, workspace
from reporter.ingest.job import CsvParseMode, Job
from reporter.ingest.options import TableInput
from reporter.ingest.reduce.assemble import assemble
from reporter.ingest.reduce.reduce_table import reduce_table
from reporter.ingest.reduce.results import ReducedTable
from reporter.ingest.schema.groups import map_columns
from reporter.ingest.schema.release import (
    OpenTable,
    check_sources,
    split_by_name,
    with_own_measures,
)
from reporter.ingest.sources.frames import library_of
from reporter.ingest.sources.hashes import hashing
from reporter.ingest.sources.origins import expand, find_origins, rereadable
from reporter.ingest.sources.parquet import check_decodes
from reporter.ingest.sources.records import refuse_records
from reporter.ingest.sources.tables import open_tables
from reporter.ingest.table import Origin
from reporter.ingest.wording import first_line, listed, quoted
from reporter.tallies.request import TallyRequest, Total
from reporter.tallies.tables import Tallies


def read_tallies(
    tables: Sequence[TableInput],
    asked: TallyRequest,
    on_step: Callable[[str], None] = lambda step: None,
) -> Tallies:
    """Read files and frames as one evaluation. Raises InputError or UnfinishedError."""
    found_by_table, skipped = [], []
    for table in tables:
        found, skipped_here = _origins_of(table)
        found_by_table.append(found)
        skipped += skipped_here

    with machine_faults(), workspace() as space, ExitStack() as stack:
        origins_by_table = [_all_rereadable(found, space) for found in found_by_table]
        maps = _maps_of_totals(asked, space)
        origins = [*chain.from_iterable(origins_by_table), *maps.values()]
        hashes = stack.enter_context(hashing(origins))
        joins = any(origin.is_truth for origin in origins) or any(asked.derivations.values())
        local = stack.enter_context(duck(space, joins=joins))
        engine = stack.enter_context(_engine_for(tables, origins, local, on_step))

        # Text that the engine cannot parse is read again, each time in a slower and surer way.
        for mode in get_args(CsvParseMode):
            job = Job(tables[0].options, engine, local, space, asked, on_step, mode)
            with suppress(MalformedTextError):
                read = _read_tables(_open(tables, origins_by_table, job), maps, job)
                return _with_hint_on_skipped(assemble(read, hashes.result()), skipped)
    raise InputError(f"{_one_of(origins)} cannot be read as a table. Save it again as plain CSV.")


def input_files(inputs: Sequence[object]) -> list[Path]:
    """List every local file that the paths, folders and globs stand for."""
    origins, _ = expand(inputs)
    return [origin.path for origin in origins if origin.path]


def _origins_of(table: TableInput) -> tuple[list[Origin], list[str]]:
    """List a table's inputs and truth, and the files in their folders that were left out."""
    with _refusals_naming(table.name):
        if table.options.epsilon and table.options.rho:
            raise InputError(
                "--epsilon and --rho are both given. A release has one budget: keep one."
            )
        return find_origins(table.inputs, table.truth)


def _all_rereadable(origins: list[Origin], space: Workspace) -> list[Origin]:
    return [rereadable(origin, space) for origin in origins]


def _maps_of_totals(asked: TallyRequest, space: Workspace) -> dict[str, Origin]:
    """Find the file or frame that assigns groups to coarser ones, by the name of its total."""
    maps = {}
    for total in asked.totals:
        if total.map is not None:
            maps[total.name] = rereadable(_map_of(total), space)
    return maps


def _map_of(total: Total) -> Origin:
    place = f"totals {quoted(total.name)}"
    origins, _ = expand([total.map])
    if len(origins) > 1 or origins[0].url or isinstance(total.map, int | float | dict | list):
        raise InputError(f"{place}: its map must be one file or frame. Name that.")
    if origins[0].frame is None:
        return origins[0]
    return replace(origins[0], display_path=f"the map of {place}")


def _engine_for(
    tables: Sequence[TableInput], origins: list[Origin], local: Duck, on_step: Callable[[str], None]
) -> AbstractContextManager[Engine]:
    """Choose Spark if an option or a frame calls for it, and otherwise the local engine."""
    master = next((table.options.spark for table in tables if table.options.spark), None)
    frames = [origin.frame for origin in origins if library_of(origin.frame) == "pyspark"]
    if not (frames or master):
        return nullcontext(local)
    on_step("Starting Spark")
    return spark(master, frames, local)


@contextmanager
def _refusals_naming(table: str | None) -> Iterator[None]:
    """Put a table's name before any refusal, since frames have no names to tell them apart.

    The suggested command is dropped, because its options would hold for every table.
    """
    try:
        yield
    except InputError as error:
        if table:
            error.args = (f"table {quoted(table)}: {error}",)
            error.suggested = ()
        raise


def _open(
    tables: Sequence[TableInput], origins_by_table: list[list[Origin]], job: Job
) -> list[OpenTable]:
    opened = []
    for table, origins in zip(tables, origins_by_table, strict=True):
        with _refusals_naming(table.name):
            inputs, truths = open_tables(origins, replace(job, options=table.options))
        opened += split_by_name(OpenTable(table.name, inputs, truths, table.options))
    check_sources(job.asked, [table.name for table in opened])
    return with_own_measures(opened)


def _read_tables(opened: list[OpenTable], maps: dict[str, Origin], job: Job) -> list[ReducedTable]:
    read = []
    for table in opened:
        with _refusals_naming(table.name):
            read.append(_read_table(table, maps, job))
    return read


def _read_table(table: OpenTable, maps: dict[str, Origin], job: Job) -> ReducedTable:
    """Give a table's columns their roles, and reduce its rows."""
    job = replace(job, options=table.options)
    inputs = table.inputs
    both_sides = table.inputs + table.truths
    name = inputs[0].origin.name if len(inputs) == 1 else f"{len(inputs):,} inputs"
    job.on_step(f"Reading {name}")
    try:
        groups, truth = map_columns(inputs, table.truths, job)
        return reduce_table(groups, truth, table.name, maps, job)
    except DamagedFileError as error:
        check_decodes(both_sides, job.local)
        origins = list(dict.fromkeys(opened.origin for opened in both_sides))
        raise InputError(
            f"{_one_of(origins)} cannot be read: {error}. Write the data again."
        ) from error
    except InputError as error:
        refuse_records(both_sides, job.options, error)
        raise


def _with_hint_on_skipped(tallies: Tallies, skipped: list[str]) -> Tallies:
    if not skipped:
        return tallies
    hint = f"Not read, for not being data files: {listed(skipped, 3)}."
    return replace(tallies, hints=(hint, *tallies.hints))


def _one_of(origins: list[Origin]) -> str:
    """Begin a sentence about a fault that could lie in any of these files."""
    names = listed(map(str, origins), 3)
    return f"One of {names}" if len(origins) > 1 else names


@contextmanager
def machine_faults() -> Iterator[None]:
    """Turn a lack of memory or a failure of the disk in the block into an UnfinishedError."""
    try:
        yield
    except MemoryError:
        raise UnfinishedError(
            "Ran out of memory while reading the input. Save it as Parquet or CSV, which are "
            "read piece by piece."
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            problem = f"{error.strerror}. Free some space, or set TMPDIR to another disk"
        else:
            problem = first_line(error)
        raise UnfinishedError(f"Could not finish reading the input: {problem}.") from error
