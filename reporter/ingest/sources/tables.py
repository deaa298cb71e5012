"""Opens every input as a table: the truth first, since its header helps to find the release's."""

from dataclasses import replace

from reporter.ingest.job import Job
from reporter.ingest.options import named_columns
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.formats import open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.sources.staging import stage
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.roles import header_key


def open_tables(origins: list[Origin], job: Job) -> tuple[list[Table], list[Table]]:
    """The tables of the input, and those of the truth."""
    names = frozenset(header_key(name) for _, name in named_columns(job.options))
    true = _open_side([o for o in origins if o.is_truth], HeaderHints(names, is_truth=True), job)
    names |= {header_key(column.name) for table in true for column in table.columns if column.name}
    texts = [column for table in true[:1] for column in table.columns if column.kind == "text"]
    labels = frozenset(cell for column in texts for cell in true[0].sample_of(column))
    return _open_side([o for o in origins if not o.is_truth], HeaderHints(names, labels), job), true


def _open_side(origins: list[Origin], hints: HeaderHints, job: Job) -> list[Table]:
    tables = {}
    for origin in origins:
        if not _is_empty_part(origin):
            job.on_step(f"Opening {origin.name}")
            tables[origin] = open_table(ReaderContext(origin, hints, job))
    if origins and not tables:
        raise no_rows(origins[0])
    return [
        tables.get(origin) or _empty_like(next(iter(tables.values())), origin, job)
        for origin in origins
    ]


def _is_empty_part(origin: Origin) -> bool:
    """Spark writes a file of no bytes for a partition without rows."""
    path = origin.path
    return path is not None and path.name.startswith("part-") and path.stat().st_size == 0


def _empty_like(model: Table, origin: Origin, job: Job) -> Table:
    empty = stage(ReaderContext(origin, HeaderHints(), job), model.format, [], [], "line")
    return replace(
        empty, columns=model.columns, has_header=model.has_header, inferences=model.inferences
    )
