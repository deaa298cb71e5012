"""The entry point of the ingest stage."""

import errno
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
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
from reporter.ingest.options import InputOptions
from reporter.ingest.reduce.assemble import reduce_to_tallies
from reporter.ingest.schema.groups import map_columns
from reporter.ingest.sources.frames import library_of
from reporter.ingest.sources.hashes import hashing
from reporter.ingest.sources.origins import expand, find_origins, rereadable
from reporter.ingest.sources.parquet import check_decodes
from reporter.ingest.sources.records import refuse_records
from reporter.ingest.sources.tables import open_tables
from reporter.ingest.table import Origin
from reporter.ingest.tallies import Tallies
from reporter.ingest.wording import first_line, listed


def read_tallies(
    inputs: Sequence[object],
    truth: object | None,
    options: InputOptions,
    *,
    tolerance: float = 0.1,
    worst_queries: int = 0,
    on_step: Callable[[str], None] = lambda step: None,
) -> Tallies:
    """Reads files and frames as one evaluation. Raises InputError or UnfinishedError."""
    if options.epsilon and options.rho:
        raise InputError("--epsilon and --rho are both given. A release has one budget: keep one.")
    origins, skipped = find_origins(inputs, truth)
    with _machine_faults(), workspace() as space, ExitStack() as stack:
        origins = [rereadable(origin, space) for origin in origins]
        hashes = stack.enter_context(hashing(origins))
        local = stack.enter_context(duck(space, joins=any(origin.is_truth for origin in origins)))
        engine: Engine = local
        frames = [origin.frame for origin in origins if library_of(origin.frame) == "pyspark"]
        if frames or options.spark:
            on_step("Starting Spark")
            engine = stack.enter_context(spark(options.spark, frames, local))
        hints = [f"Not read, for not being data files: {listed(skipped, 3)}."] if skipped else []
        for mode in get_args(CsvParseMode):
            job = Job(options, engine, local, space, tolerance, worst_queries, on_step, mode)
            with suppress(MalformedTextError):
                tallies = _run_steps(origins, hashes, job)
                return replace(tallies, hints=(*hints, *tallies.hints))
    raise InputError(f"{_one_of(origins)} cannot be read as a table. Save it again as plain CSV.")


def input_files(inputs: Sequence[object]) -> list[Path]:
    """Every local file that the paths expand to."""
    origins, _ = expand(inputs)
    return [origin.path for origin in origins if origin.path]


def _run_steps(origins: list[Origin], hashes: Future[dict[Origin, str]], job: Job) -> Tallies:
    tables, truths = open_tables(origins, job)
    name = tables[0].origin.name if len(tables) == 1 else f"{len(tables):,} inputs"
    job.on_step(f"Reading {name}")
    try:
        groups, truth_groups = map_columns(tables, truths, job)
        return reduce_to_tallies(groups, truth_groups, hashes, job)
    except DamagedFileError as error:
        check_decodes(tables + truths, job.local)
        raise InputError(
            f"{_one_of(origins)} cannot be read: {error}. Write the data again."
        ) from error
    except InputError as error:
        refuse_records(tables + truths, job.options, error)
        raise


def _one_of(origins: list[Origin]) -> str:
    return ("One of " if len(origins) > 1 else "") + listed(map(str, origins), 3)


@contextmanager
def _machine_faults() -> Iterator[None]:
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
