"""The entry point of the ingest stage."""

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from reporter.errors import InputError, UnfinishedError
from reporter.ingest.engines.duck import DamagedFileError, duck
from reporter.ingest.engines.engine import Engine, MalformedTextError
from reporter.ingest.engines.spark import spark
from reporter.ingest.engines.workspace import workspace
from reporter.ingest.job import CsvParseMode, Job
from reporter.ingest.options import TableInput
from reporter.ingest.reduce.answers import reduce_answers
from reporter.ingest.reduce.assemble import assemble
from reporter.ingest.reduce.derived.derive import is_source, no_counts
from reporter.ingest.reduce.error_tables import reduce_errors
from reporter.ingest.reduce.provenance import ReadTable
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
    """Reads files and frames as one evaluation. Raises InputError or UnfinishedError."""
    found = list(map(_origins_of, tables))
    skipped = [name for _, names in found for name in names]
    master = next((one.options.spark for one in tables if one.options.spark), None)
    with machine_faults(), workspace() as space, ExitStack() as stack:
        sides = [[rereadable(origin, space) for origin in own] for own, _ in found]
        maps = {t.name: rereadable(_map_of(t), space) for t in asked.totals if t.map is not None}
        origins = [*(origin for own in sides for origin in own), *maps.values()]
        hashes = stack.enter_context(hashing(origins))
        joins = any(origin.is_truth for origin in origins) or any(asked.derivations.values())
        local = stack.enter_context(duck(space, joins=joins))
        engine: Engine = local
        frames = [origin.frame for origin in origins if library_of(origin.frame) == "pyspark"]
        if frames or master:
            on_step("Starting Spark")
            engine = stack.enter_context(spark(master, frames, local))
        hints = [f"Not read, for not being data files: {listed(skipped, 3)}."] if skipped else []
        # Text that the engine cannot parse is read again, each time in a slower and surer way.
        for mode in get_args(CsvParseMode):
            job = Job(tables[0].options, engine, local, space, asked, on_step, mode)
            with suppress(MalformedTextError):
                read = []
                for one in _open(tables, sides, job):
                    with _naming(one.name):
                        read.append(_read_table(one, maps, job))
                tallies = assemble(read, hashes.result())
                return replace(tallies, hints=(*hints, *tallies.hints))
    raise InputError(f"{_one_of(origins)} cannot be read as a table. Save it again as plain CSV.")


def input_files(inputs: Sequence[object]) -> list[Path]:
    """Every local file that the paths expand to."""
    origins, _ = expand(inputs)
    return [origin.path for origin in origins if origin.path]


def _origins_of(table: TableInput) -> tuple[list[Origin], list[str]]:
    with _naming(table.name):
        if table.options.epsilon and table.options.rho:
            raise InputError(
                "--epsilon and --rho are both given. A release has one budget: keep one."
            )
        return find_origins(table.inputs, table.truth)


def _map_of(total: Total) -> Origin:
    place = f"totals {quoted(total.name)}"
    origins, _ = expand([total.map])
    if len(origins) > 1 or origins[0].url or isinstance(total.map, int | float | dict | list):
        raise InputError(f"{place}: its map must be one file or frame. Name that.")
    is_frame = origins[0].frame is not None
    return replace(origins[0], display_path=f"the map of {place}") if is_frame else origins[0]


@contextmanager
def _naming(table: str | None) -> Iterator[None]:
    """Frames have no names, and the options that a message suggests belong to one table."""
    try:
        yield
    except InputError as error:
        if table:
            error.args, error.suggested = (f"table {quoted(table)}: {error}",), ()
        raise


def _open(tables: Sequence[TableInput], sides: list[list[Origin]], job: Job) -> list[OpenTable]:
    opened = []
    for one, origins in zip(tables, sides, strict=True):
        with _naming(one.name):
            inputs, truths = open_tables(origins, replace(job, options=one.options))
        opened += split_by_name(OpenTable(one.name, inputs, truths, one.options))
    check_sources(job.asked, [one.name for one in opened])
    return with_own_measures(opened)


def _read_table(table: OpenTable, maps: dict[str, Origin], job: Job) -> ReadTable:
    job = replace(job, options=table.options)
    inputs, every = table.inputs, table.inputs + table.truths
    name = inputs[0].origin.name if len(inputs) == 1 else f"{len(inputs):,} inputs"
    job.on_step(f"Reading {name}")
    try:
        groups, truth = map_columns(inputs, table.truths, job)
        answers = [group for group in groups if group.mapping.has_answers]
        errors = [group for group in groups if not group.mapping.has_answers]  # already computed
        if errors and is_source(job.asked, table.name):
            raise no_counts(table.name)
        reductions = [reduce_answers(answers, truth, table.name, maps, job)] if answers else []
        reductions += [reduce_errors(errors, table.name, job)] if errors else []
        return ReadTable(groups, truth, reductions, job)
    except DamagedFileError as error:
        check_decodes(every, job.local)
        origins = list(dict.fromkeys(one.origin for one in every))
        raise InputError(
            f"{_one_of(origins)} cannot be read: {error}. Write the data again."
        ) from error
    except InputError as error:
        refuse_records(every, job.options, error)
        raise


def _one_of(origins: list[Origin]) -> str:
    return ("One of " if len(origins) > 1 else "") + listed(map(str, origins), 3)


@contextmanager
def machine_faults() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UnfinishedError(
            "Ran out of memory while reading the input. Save it as Parquet or CSV, which are "
            "read piece by piece."
        ) from None
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = " Free some space, or set TMPDIR to another disk." if is_full else ""
        reason = error.strerror if is_full else first_line(error)
        raise UnfinishedError(f"Could not finish reading the input: {reason}.{remedy}") from error
