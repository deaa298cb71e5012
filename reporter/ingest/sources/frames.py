"""Reads pandas, Polars, Arrow and Spark frames. A library is imported only for its frames."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.engines.spark import spark_errors
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.parquet import kind_of
from reporter.ingest.table import SAMPLE_ROWS, ArrowData, SparkData, Table, lazy_sample, numbered
from reporter.ingest.wording import first_line

LIBRARIES = ("pandas", "polars", "pyarrow", "pyspark", "numpy")


def library_of(frame: object) -> str | None:
    """Name the library that a frame or array belongs to, without importing any."""
    for base in type(frame).__mro__:
        package = base.__module__.split(".")[0]
        if package in LIBRARIES:
            return package
    return None


def read_frame(frame: Any, context: ReaderContext) -> Table:
    """Open a pandas or Polars frame or series, or anything that Arrow takes, as a table."""
    import pyarrow as pa

    library = library_of(frame)
    if library in ("pandas", "polars") and hasattr(frame, "to_frame"):
        frame = frame.to_frame("count" if frame.name in (None, "") else frame.name)
    if library == "pandas":
        return _read_pandas(frame, context)
    if library == "polars":
        frame = frame.lazy().collect().to_arrow()
    elif isinstance(frame, pa.Array | pa.ChunkedArray):
        frame = {"count": frame}
    try:
        data = pa.table(frame)
    except (TypeError, ValueError, AttributeError, pa.ArrowException):
        raise InputError(
            f"A value of type {type(frame).__name__} cannot be read. Pass a path, a NumPy array, "
            "or a pandas, Polars, Arrow or Spark frame."
        ) from None
    format_name = "Polars frame" if library == "polars" else "Arrow table"
    return arrow_table(data.column_names, data.columns, format_name, context)


def _read_pandas(frame: Any, context: ReaderContext) -> Table:
    index = frame.index
    # Plain row numbers matter only where the other side's index may hold the same keys.
    may_hold_keys = context.hints.is_joined and len(frame.columns) == 1
    keeps_unnamed_index = type(index).__name__ != "RangeIndex" or may_hold_keys
    names, columns = [], []
    for level, name in enumerate(index.names):
        if name not in frame.columns and (name is not None or keeps_unnamed_index):
            names.append("" if name is None else str(name))
            columns.append(_as_arrow(index.get_level_values(level)))
    for name, values in frame.items():
        names.append(str(name))
        columns.append(_as_arrow(values))
    table = arrow_table(names, columns, "pandas frame", context)
    return replace(table, row_name=lambda position: f"row {position + 1} (position {position})")


def _as_arrow(values: Any) -> Any:
    """Convert a pandas column. Mixed cells, tuples, intervals and periods become their text."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        column = pa.array(values, from_pandas=True)
        kind = getattr(column.type, "value_type", column.type)  # that of a category
        if not (pa.types.is_nested(column.type) or isinstance(kind, pa.BaseExtensionType)):
            return column
    cells = zip(values, values.isna(), strict=True)
    return pa.array([None if missing else str(cell) for cell, missing in cells], "string")


def arrow_table(
    names: Sequence[str], columns: Sequence[Any], format_name: str, context: ReaderContext
) -> Table:
    """Make a table in memory from Arrow or NumPy columns."""
    import pyarrow as pa

    origin, local = context.origin, context.job.local
    if not names:
        raise InputError(f"{origin} is empty: it has no columns.")
    limits.check_width(origin, len(names))
    try:
        data = pa.table(
            {f"c{index}": _in_type_for_engine(column) for index, column in enumerate(columns)}
        )
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(
            f"{origin} has a column that cannot be read: {first_line(error)}"
        ) from None
    table = Table(origin, format_name, ArrowData(data), (), load_sample=list)
    kinds = [kind_of(type_name) for type_name in local.types_of(data)]

    def load_sample() -> list[tuple[object, ...]]:
        cells = "CAST(COLUMNS(* EXCLUDE file) AS VARCHAR)"
        return local.rows(f"SELECT {cells} FROM ({local.scan([table])}) LIMIT {SAMPLE_ROWS}")

    return replace(table, columns=numbered(names, kinds), load_sample=lazy_sample(load_sample))


def _in_type_for_engine(column: Any) -> Any:
    """Make an Arrow column in which categories are text, and half floats are doubles."""
    import pyarrow as pa

    if not isinstance(column, pa.Array | pa.ChunkedArray):
        column = pa.array(column)
    if pa.types.is_dictionary(column.type):
        return column.cast(pa.dictionary(pa.int32(), pa.large_string())).cast(pa.large_string())
    if pa.types.is_float16(column.type):
        return column.cast(pa.float64())
    return column


def read_spark_frame(frame: Any, format_name: str, context: ReaderContext) -> Table:
    """Open a Spark frame as a table. Only its sample ever comes to this machine."""
    columns = numbered(frame.columns, [kind_of(type_name) for _, type_name in frame.dtypes])
    renamed = frame.toDF(*(f"c{column.index}" for column in columns))

    def load_sample() -> list[tuple[object, ...]]:
        with spark_errors():
            return [tuple(row) for row in renamed.take(SAMPLE_ROWS)]

    return Table(context.origin, format_name, SparkData(renamed), columns, lazy_sample(load_sample))
