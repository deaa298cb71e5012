"""Parquet. Only the schema is read here."""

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
    """Unsigned 64-bit integers are "other", and so pass through text, where none can wrap."""
    found = (kind for name, kind in KINDS.items() if re.fullmatch(name, type_name.lower()))
    return next(found, "other")


def read_parquet(path: Path, context: ReaderContext) -> Table:
    local, origin = context.job.local, context.origin
    path = context.for_engine(path)
    stored = f"read_parquet({local.string_literal(str(path))}, hive_partitioning = false)"
    schema = _rows(f"DESCRIBE SELECT * FROM {stored}", origin, local)
    limits.check_width(origin, len(schema))
    first = f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM {stored} LIMIT {SAMPLE_ROWS}"
    sample = lazy_sample(lambda: _rows(first, origin, local))
    # DuckDB calls a column without a name C0.
    names = ["" if row[0] == f"C{index}" else row[0] for index, row in enumerate(schema)]
    columns = numbered(names, [kind_of(row[1]) for row in schema])
    return Table(origin, "Parquet", ParquetFile(path), columns, sample)


def check_decodes(tables: list[Table], local: Duck) -> None:
    """Reads every value, to learn which file the engine failed on."""
    for table in tables:
        if isinstance(table.storage, ParquetFile):
            _rows(f"SELECT max(hash(COLUMNS(*))) FROM ({local.scan([table])})", table.origin, local)


def _rows(query: str, origin: Origin, local: Duck) -> list[tuple[Any, ...]]:
    try:
        return local.rows(query)
    except DamagedFileError as error:
        raise damaged(origin, "Parquet") from error
