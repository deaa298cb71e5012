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
    """Open all origins, and return the tables of the input and those of the truth."""
    stated_names = [name for _, name in named_columns(job.options)]
    names = frozenset(map(header_key, [*stated_names, *job.options.measure]))

    truth_origins = [origin for origin in origins if origin.is_truth]
    truths = open_side(truth_origins, HeaderHints(names, is_truth=True, is_joined=True), job)

    input_origins = [origin for origin in origins if not origin.is_truth]
    inputs = open_side(input_origins, _hints_from(truths, names), job)
    return inputs, truths


def _hints_from(truths: list[Table], stated_names: frozenset[str]) -> HeaderHints:
    """Gather the truth's column names and first labels, which a release is likely to share."""
    if not truths:
        return HeaderHints(stated_names)
    names = set(stated_names)
    for truth in truths:
        names.update(header_key(column.name) for column in truth.columns if column.name)
    labels: set[str] = set()
    for column in truths[0].columns:
        if column.kind == "text":
            labels.update(truths[0].sample_of(column))
    return HeaderHints(frozenset(names), frozenset(labels), is_joined=True)


def open_side(origins: list[Origin], hints: HeaderHints, job: Job) -> list[Table]:
    """Open the origins of a release, or those of a truth, in their order.

    An empty part takes the columns of the first file that has any.
    """
    opened = {}
    for origin in origins:
        if not _is_empty_part(origin):
            opened[origin] = _open(ReaderContext(origin, hints, job))
    if origins and not opened:
        raise no_rows(origins[0])

    tables = []
    for origin in origins:
        if origin in opened:
            tables += opened[origin]
            continue
        model = next(iter(opened.values()))[0]
        if model.format == "Parquet":  # which has a footer even if it has no rows
            raise damaged(origin, "Parquet")
        tables.append(empty_like(model, ReaderContext(origin, hints, job)))
    return tables


def _open(context: ReaderContext) -> list[Table]:
    origin = context.origin
    context.job.on_step(f"Opening {origin.name}")
    if origin.url:
        return read_url(origin.url, context)
    return [open_table(context)]


def _is_empty_part(origin: Origin) -> bool:
    """Spot the text file of no bytes that Spark writes for a partition without rows."""
    path = origin.path
    if path is None or path.suffix in BINARY_SUFFIXES:
        return False
    return path.name.startswith("part-") and path.stat().st_size == 0
