"""Opens every input as a table: the truth first, since its header helps to find the release's."""

from reporter.ingest.job import Job
from reporter.ingest.options import named_columns
from reporter.ingest.sources.context import ReaderContext, damaged, no_rows
from reporter.ingest.sources.formats import BINARY_SUFFIXES, open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.sources.staging import empty_like
from reporter.ingest.sources.urls import read_url
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.roles import header_key


def open_tables(origins: list[Origin], job: Job) -> tuple[list[Table], list[Table]]:
    """The tables of the input, and those of the truth."""
    names = frozenset(header_key(name) for _, name in named_columns(job.options))
    names |= frozenset(map(header_key, job.options.measure))
    true = open_side(
        [o for o in origins if o.is_truth], HeaderHints(names, is_truth=True, is_joined=True), job
    )
    names |= {header_key(column.name) for table in true for column in table.columns if column.name}
    texts = [column for table in true[:1] for column in table.columns if column.kind == "text"]
    labels = frozenset(cell for column in texts for cell in true[0].sample_of(column))
    hints = HeaderHints(names, labels, is_joined=bool(true))
    return open_side([o for o in origins if not o.is_truth], hints, job), true


def open_side(origins: list[Origin], hints: HeaderHints, job: Job) -> list[Table]:
    opened = {o: _open(ReaderContext(o, hints, job)) for o in origins if not _is_empty_part(o)}
    if origins and not opened:
        raise no_rows(origins[0])
    for origin in origins:
        if origin not in opened:
            model = next(iter(opened.values()))[0]
            if model.format == "Parquet":  # which has a footer even if it has no rows
                raise damaged(origin, "Parquet")
            opened[origin] = [empty_like(model, ReaderContext(origin, hints, job))]
    return [table for origin in origins for table in opened[origin]]


def _open(context: ReaderContext) -> list[Table]:
    origin = context.origin
    context.job.on_step(f"Opening {origin.name}")
    return read_url(origin.url, context) if origin.url else [open_table(context)]


def _is_empty_part(origin: Origin) -> bool:
    """Spark writes a text file of no bytes for a partition without rows."""
    path = origin.path
    if path is None or path.suffix in BINARY_SUFFIXES:
        return False
    return path.name.startswith("part-") and path.stat().st_size == 0
