"""The entry point of the ingest stage."""

import errno
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from reporter.errors import InputError, UnfinishedError
from reporter.ingest.account import account
from reporter.ingest.assemble import assemble
from reporter.ingest.engines.duck import DamagedFileError, duck
from reporter.ingest.engines.engine import Engine, MalformedTextError
from reporter.ingest.formats.delimited import long_cells
from reporter.ingest.formats.frames import library_of
from reporter.ingest.formats.parquet import check_decodes
from reporter.ingest.job import Job, Trust
from reporter.ingest.opener import open_all
from reporter.ingest.options import InputOptions
from reporter.ingest.origins import Origin, expand, hash_files, make_rereadable
from reporter.ingest.planning.parts import plan_parts
from reporter.ingest.planning.plan import Part
from reporter.ingest.reduction.answers import reduce_answers
from reporter.ingest.reduction.errors import reduce_errors
from reporter.ingest.table import ParquetFile
from reporter.ingest.tallies import Tallies
from reporter.ingest.wording import first_line, listed
from reporter.ingest.workspace import workspace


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
    skipped: list[str] = []
    releases, truths = _origins(inputs, truth, skipped)
    origins = releases + truths
    with _machine_faults(), ExitStack() as stack:
        space = stack.enter_context(workspace())
        stack.enter_context(long_cells())
        for origin in origins:
            make_rereadable(origin, space)
        hashed = stack.enter_context(_hashing(origins))
        local = stack.enter_context(duck(space, joins=bool(truths)))
        engine: Engine = local
        frames = [origin.frame for origin in origins if library_of(origin.frame) == "pyspark"]
        if frames or options.spark:
            from reporter.ingest.engines.spark import spark

            on_step("Starting Spark")
            engine = stack.enter_context(spark(options.spark, frames, local))
        hints = [f"Not read, for not being data files: {listed(skipped, 3)}."] if skipped else []
        job = Job(options, engine, local, space, tolerance, worst_queries, on_step)
        for trust in get_args(Trust):
            with suppress(MalformedTextError):
                fresh = replace(job, trust=trust, hints=[*hints], row_counts={})
                return _read(releases, truths, fresh, hashed)
    raise InputError(f"{_shown(origins)} cannot be read as a table. Save it again as plain CSV.")


def input_files(inputs: Sequence[object]) -> list[Path]:
    """Every local file that the paths expand to."""
    return [origin.path for origin in expand(inputs, skipped=[]) if origin.path]


def _origins(
    inputs: Sequence[object], truth: object | None, skipped: list[str]
) -> tuple[list[Origin], list[Origin]]:
    given = [] if truth is None else truth if isinstance(truth, list | tuple) else [truth]
    truths = expand(given, skipped)
    for origin in truths:
        origin.is_truth = True
        if origin.frame is not None:
            origin.name = origin.shown = f"truth {origin.name}"
    # A folder or a glob may take in the truth as well. Named outright, it is meant.
    true_paths = {origin.path for origin in truths} - {None}
    releases = expand(inputs, skipped)
    releases = [origin for origin in releases if origin.path not in true_paths] or releases
    if not releases:
        raise InputError("No input is given. Name a file, a folder or a frame.")
    if sum(origin.shown == "standard input" for origin in releases + truths) > 1:
        raise InputError("Standard input can hold the release or the truth, but not both.")
    return releases, truths


def _read(releases: list[Origin], truths: list[Origin], job: Job, hashed: Future[None]) -> Tallies:
    tables, true_tables = open_all(releases, truths, job)
    job.on_step(
        f"Reading {releases[0].name if len(releases) == 1 else f'{len(releases):,} inputs'}"
    )
    try:
        parts, truth_parts = plan_parts(tables, true_tables, job)
        errors = [part for part in parts if part.plan.shape in ("errors", "dpbench")]
        answers = [part for part in parts if part.plan.shape not in ("errors", "dpbench")]
        blocks = [reduce_answers(answers, truth_parts, job)] if answers else []
        blocks += [reduce_errors(errors, job)] if errors else []
    except DamagedFileError as error:
        for table in tables + true_tables:
            if isinstance(table.storage, ParquetFile):
                check_decodes(table, job.local)
        raise InputError(
            f"{_shown(releases + truths)} cannot be read: {error}. Write the data again."
        ) from error
    hashed.result()
    _refuse_copies(parts)
    return assemble(blocks, *account(parts + truth_parts, job), job.hints)


def _refuse_copies(parts: list[Part]) -> None:
    """Where nothing names a query or a trial, a copy of a file would pass for more evidence."""
    for part in parts:
        seen: dict[object, Origin] = {}
        for table in part.tables:
            origin = table.origin
            twin = seen.setdefault((origin.sha256, *table.constants.values()), origin)
            if twin is not origin and table.sample and not origin.in_folder:
                raise InputError(f"{origin.shown} is a copy of {twin.shown}. Leave one out.")


def _shown(origins: list[Origin]) -> str:
    return ("One of " if len(origins) > 1 else "") + listed((o.shown for o in origins), 3)


@contextmanager
def _hashing(origins: list[Origin]) -> Iterator[Future[None]]:
    stop = threading.Event()
    with ThreadPoolExecutor(1) as worker:
        try:
            yield worker.submit(hash_files, origins, stop)
        finally:
            stop.set()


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
