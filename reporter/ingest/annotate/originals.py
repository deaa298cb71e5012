"""Reads a release's cells as their owner stored them, a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from reporter.ingest.annotate.sequences import (
    SequenceReader,
    as_columns,
    parquet_batches,
    store_sequence,
)
from reporter.ingest.engines.duck import CSV_TYPES, DamagedFileError
from reporter.ingest.job import Job
from reporter.ingest.sources.frames import library_of
from reporter.ingest.table import ArrowData, ParquetFile, Table
from reporter.ingest.wording import first_line

_ARROW_TYPES = {"integer": pa.int64(), "float": pa.float64(), "boolean": pa.bool_()}


@dataclass(frozen=True)
class Original:
    """The cells of a release exactly as the user stored them, for `annotate` to copy unchanged."""

    schema: Any  # Arrow's, with what pandas records of its index and its categories
    cells: Any  # the path of a Parquet file, an Arrow table, or the text files as `Table`s

    def batches(self, rows: int, job: Job) -> Iterator[Any]:
        """Yield the cells in their order, as Arrow tables of at most so many rows."""
        if isinstance(self.cells, Path):
            try:
                yield from parquet_batches(self.cells, rows)
            except (pa.ArrowException, OSError) as error:
                raise DamagedFileError(first_line(error)) from error
        elif isinstance(self.cells, pa.Table):
            for start in range(0, len(self.cells), rows):
                yield self.cells.slice(start, rows)
        else:
            yield from _text_batches(self.cells, self.schema, rows, job)


def originals_as_read(tables: Sequence[Table], *, keeps_types: bool) -> list[Original]:
    """The cells of tables that are alike, in the columns that they were read in.

    Without `keeps_types`, a text file's cells stay text, since a sheet's 5 would become 5.0.
    """
    originals = []
    for table in tables:
        labels = [column.label for column in table.columns]
        if isinstance(table.storage, ParquetFile):
            originals.append(_parquet_original(table.storage.path))
        elif isinstance(table.storage, ArrowData):
            data = table.storage.table.rename_columns(labels)
            originals.append(Original(data.schema, data))
        else:
            types = [pa.string()] * len(labels)
            if keeps_types:
                types = [_ARROW_TYPES.get(column.kind, pa.string()) for column in table.columns]
            return [Original(pa.schema(zip(labels, types, strict=True)), tables)]
    return originals


def original_as_given(table: Table) -> Original | None:
    """A frame or a Parquet file with the index and the categories that reading it took away.

    None if reading took nothing away, or if Arrow cannot hold the frame as it is.
    """
    origin, frame = table.origin, table.origin.frame
    if not isinstance(table.storage, ArrowData):
        return None
    if table.format == "Parquet" and origin.path:
        return _parquet_original(origin.path)
    data = None
    with suppress(pa.ArrowException, AttributeError, OverflowError, TypeError, ValueError):
        if library_of(frame) == "pandas":
            if hasattr(frame, "to_frame"):
                frame = frame.to_frame(table.columns[-1].name)
            data = pa.Table.from_pandas(frame)
        elif library_of(frame) == "polars":
            data = frame.lazy().collect().to_arrow()  # type: ignore[attr-defined]
        elif isinstance(frame, pa.Table | pa.RecordBatch):
            data = pa.table(frame)
    return None if data is None else Original(data.schema, data)


def _parquet_original(path: Path) -> Original:
    try:
        return Original(pq.read_schema(path), path)
    except (pa.ArrowException, OSError) as error:
        raise DamagedFileError(first_line(error)) from error


def _text_batches(tables: Sequence[Table], schema: Any, rows: int, job: Job) -> Iterator[Any]:
    columns = tables[0].columns
    cells = []
    for column, field in zip(columns, schema, strict=True):
        cell = f"c{column.index}"
        if field.type != pa.string():  # the engine spells the value in a way that Arrow reads
            cell = f"CAST(CAST({cell} AS {CSV_TYPES[column.kind]}) AS VARCHAR)"
        cells.append(cell)
    text_columns = tuple(replace(column, kind="text") for column in columns)
    scan = job.local.scan([replace(table, columns=text_columns) for table in tables])
    path = store_sequence(f"SELECT unnest([{', '.join(cells)}]) FROM ({scan})", job)
    reader = SequenceReader(path)
    while len(values := reader.take(rows * len(columns))):
        yield pa.Table.from_arrays(as_columns(values, len(columns)), schema=schema)
