"""Opens every input as a table: the truth first, since its header helps to find the release's."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.formats.detect import open_table
from reporter.ingest.formats.frames import read_spark_frame
from reporter.ingest.formats.header import Expected
from reporter.ingest.formats.opening import Opening
from reporter.ingest.formats.staging import no_rows, stage
from reporter.ingest.job import Job
from reporter.ingest.origins import Origin
from reporter.ingest.planning.columns import named_in
from reporter.ingest.roles import normal
from reporter.ingest.table import Table


def open_all(
    inputs: list[Origin], truths: list[Origin], job: Job
) -> tuple[list[Table], list[Table]]:
    names = {normal(name) for _, name in named_in(job.options)}
    true = _open_side(truths, Expected(frozenset(names), is_truth=True), job)
    names |= {normal(column.name) for table in true for column in table.columns if column.name}
    texts = [column for table in true[:1] for column in table.columns if column.kind == "text"]
    labels = frozenset(cell for column in texts for cell in true[0].sample_of(column))
    return _open_side(inputs, Expected(frozenset(names), labels), job), true


def _open_side(origins: list[Origin], expected: Expected, job: Job) -> list[Table]:
    tables = {}
    for origin in origins:
        if not _is_empty_part(origin):
            job.on_step(f"Opening {origin.name}")
            rewrite = job.trust == "nothing"
            opening = Opening(origin, job.options, expected, job.space, job.local, rewrite)
            tables[origin] = _open_url(opening, job) if origin.url else open_table(opening)
    if origins and not tables:
        raise no_rows(origins[0].shown)
    return [
        tables.get(origin) or _like(next(iter(tables.values())), origin, job) for origin in origins
    ]


def _is_empty_part(origin: Origin) -> bool:
    """Spark writes a file of no bytes for a partition without rows."""
    path = origin.path
    return path is not None and path.name.startswith("part-") and path.stat().st_size == 0


def _like(model: Table, origin: Origin, job: Job) -> Table:
    names = [column.name for column in model.columns]
    empty = stage(origin, model.format, names, [], "line", job.space)
    return replace(
        empty, columns=model.columns, has_header=model.has_header, inferences=[*model.inferences]
    )


def _open_url(opening: Opening, job: Job) -> Table:
    if job.engine is job.local:
        raise InputError(
            f"{opening.origin.shown} is not on this machine. Download it, or let a cluster read "
            "it with --spark MASTER."
        )
    from reporter.ingest.engines.spark import Spark

    assert isinstance(job.engine, Spark)
    frame = job.engine.open_url(str(opening.origin.url), job.options)
    return read_spark_frame(frame, "files read by Spark", opening)
