"""Opens Parquet files. Only the schema and a sample are read here; the engine reads the rest."""

import re
from pathlib import Path
from typing import Any

from reporter.ingest import limits
from reporter.ingest.engines.duck import DamagedFileError, Duck
from reporter.ingest.sources.context import ReaderContext, damaged
from reporter.ingest.table import (
    SAMPLE_ROWS,
    ColumnKind,
    Origin,
    ParquetFile,
    Table,
    lazy_sample,
    numbered,
)

# Type names as DuckDB and Spark print them.
KINDS: dict[str, ColumnKind] = {
    r"varchar|string": "text",
    r"u?(tinyint|smallint|int|integer)|bigint": "integer",
    r"double|decimal\(.*\)": "float",
    r"float": "float32",
    r"boolean": "boolean",
}


def kind_of(type_name: str) -> ColumnKind:
    """Classify a column by an engine's name for its type.

    Unsigned 64-bit integers are "other", and so pass through text, where none can wrap.
    """
    for pattern, kind in KINDS.items():
        if re.fullmatch(pattern, type_name.lower()):
            return kind
    return "other"


def read_parquet(path: Path, context: ReaderContext) -> Table:
    """Open a Parquet file as a table whose rows stay in the file."""
    local, origin = context.job.local, context.origin
    path = context.for_engine(path)
    stored = f"read_parquet({local.string_literal(str(path))}, hive_partitioning = false)"
    schema = _rows(f"DESCRIBE SELECT * FROM {stored}", origin, local)
    limits.check_width(origin, len(schema))
    sample_query = f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM {stored} LIMIT {SAMPLE_ROWS}"
    sample = lazy_sample(lambda: _rows(sample_query, origin, local))
    names, kinds = [], []
    for index, (name, type_name, *_) in enumerate(schema):
        is_unnamed = name == f"C{index}"  # DuckDB's stand-in
        names.append("" if is_unnamed else name)
        kinds.append(kind_of(type_name))
    columns = numbered(names, kinds)
    return Table(origin, "Parquet", ParquetFile(path), columns, sample)


def check_decodes(tables: list[Table], local: Duck) -> None:
    """Read every value of the Parquet files, to refuse the one that the engine failed on."""
    for table in tables:
        if isinstance(table.storage, ParquetFile):
            _rows(f"SELECT max(hash(COLUMNS(*))) FROM ({local.scan([table])})", table.origin, local)


def _rows(query: str, origin: Origin, local: Duck) -> list[tuple[Any, ...]]:
    try:
        return local.rows(query)
    except DamagedFileError as error:
        raise damaged(origin, "Parquet") from error
