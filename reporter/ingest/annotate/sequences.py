"""Carries a table's values from the engine to Arrow as one long column, row after row.

The engine sets memory aside for every column of every step of a query. One column costs the same
however wide the table is.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from reporter.ingest.job import Job


def store_sequence(query: str, job: Job) -> Path:
    """Write the result of a query of one column to a file in the workspace, in its order."""
    engine, path = job.local, job.workspace.new_path()
    engine.rows("SET threads = 1")  # several would hold finished rows back, to keep their order
    target = engine.string_literal(str(path))[1:-1]  # COPY takes no brackets around it
    engine.rows(f"COPY ({query}) TO {target} (FORMAT parquet)")
    return path


def parquet_batches(path: Path, rows: int) -> Iterator[Any]:
    """Yield a Parquet file as Arrow tables of at most so many rows."""
    with pq.ParquetFile(path, buffer_size=1 << 14, pre_buffer=False) as file:
        for batch in file.iter_batches(rows, use_threads=False):
            yield pa.Table.from_batches([batch])


class SequenceReader:
    """A stored sequence of texts, which is handed out in pieces of any length."""

    def __init__(self, path: Path) -> None:
        self._batches = parquet_batches(path, 1 << 16)
        self._left_over = pa.array([], pa.large_string())

    def take(self, count: int) -> Any:
        """The next `count` values, or as many as are left."""
        pieces = [self._left_over]
        held = len(self._left_over)
        while held < count and (batch := next(self._batches, None)) is not None:
            pieces += batch.column(0).cast(pa.large_string()).chunks
            held += len(batch)
        values = pa.concat_arrays(pieces)
        self._left_over = pa.concat_arrays([values[count:]])  # a copy, which lets the rest go
        return values[:count]


def as_columns(values: Any, width: int) -> list[Any]:
    """Cut values that run row after row into the columns of their table."""
    return [values.take(np.arange(place, len(values), width)) for place in range(width)]
