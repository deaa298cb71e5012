"""Restores the keys that pandas describes in a Parquet file's metadata, and not in columns."""

import json
from dataclasses import replace
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest.sources.context import ReaderContext, damaged
from reporter.ingest.sources.frames import read_frame
from reporter.ingest.sources.parquet import read_parquet
from reporter.ingest.table import Table
from reporter.ingest.wording import quoted


def read_parquet_with_keys(path: Path, context: ReaderContext) -> Table:
    """Open a Parquet file as a table, through pandas if its keys are a range index or periods.

    Only such a file is read whole.
    """
    table = read_parquet(path, context)
    ranges, has_periods = _described_keys(path, context)
    names = [name for name in ranges if name is not None]
    may_need_index = ranges and len(table.columns) == 1 and context.hints.is_joined
    if not (names or has_periods or may_need_index):
        return table
    import pandas as pd
    import pyarrow as pa

    try:
        with path.open("rb") as file:
            frame = pd.read_parquet(file)
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError) as error:
        raise damaged(context.origin, "Parquet") from error
    # Each part of a partitioned frame describes the range of the whole, which fits none of them.
    if names and frame.index.name is None and len(table.columns) == 1:
        raise InputError(
            f"{context.origin} has lost its index {quoted(names[0])}, which held the keys. "
            "Call reset_index() before saving the frame."
        )
    return replace(read_frame(frame, context), format=table.format, row_name=table.row_name)


def _described_keys(path: Path, context: ReaderContext) -> tuple[list[str | None], bool]:
    """Return the names of any range index, and whether a column holds periods or intervals."""
    local = context.job.local
    file = local.string_literal(str(context.for_engine(path)))
    found = local.rows(f"SELECT value FROM parquet_kv_metadata({file}) WHERE key = 'pandas'")
    if not found:
        return [], False
    try:
        metadata = json.loads(found[0][0])
        ranges = [index["name"] for index in metadata["index_columns"] if isinstance(index, dict)]
        types = [str(column["numpy_type"]) for column in metadata["columns"]]
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(context.origin, "Parquet") from error
    return ranges, any(name.startswith(("period", "interval")) for name in types)
