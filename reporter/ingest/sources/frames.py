"""pandas, Polars, Arrow and Spark frames. A library is imported only if its frame is given."""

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


def library_of(frame: object) -> str | None:
    modules = {base.__module__.split(".")[0] for base in type(frame).__mro__}
    return next(iter(modules & {"pandas", "polars", "pyarrow", "pyspark", "numpy"}), None)


def read_frame(frame: Any, context: ReaderContext) -> Table:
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
    is_row_number = type(index).__name__ == "RangeIndex" and not (
        context.hints.is_joined and len(frame.columns) == 1
    )
    levels = [
        ("" if name is None else str(name), index.get_level_values(level))
        for level, name in enumerate(index.names)
        if name not in frame.columns and (name is not None or not is_row_number)
    ]
    series = levels + [(str(name), values) for name, values in frame.items()]
    columns = [_as_arrow(values) for _, values in series]
    table = arrow_table([name for name, _ in series], columns, "pandas frame", context)
    return replace(table, row_name=lambda at: f"row {at + 1} (position {at})")


def _as_arrow(values: Any) -> Any:
    """Mixed cells, tuples, intervals and periods are read as they print."""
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
    import pyarrow as pa

    def plain(column: Any) -> Any:
        column = column if isinstance(column, pa.Array | pa.ChunkedArray) else pa.array(column)
        if pa.types.is_dictionary(column.type):
            return column.cast(pa.dictionary(pa.int32(), pa.large_string())).cast(pa.large_string())
        return column.cast(pa.float64()) if pa.types.is_float16(column.type) else column

    origin, local = context.origin, context.job.local
    if not names:
        raise InputError(f"{origin} is empty: it has no columns.")
    limits.check_width(origin, len(names))
    try:
        data = pa.table({f"c{index}": plain(column) for index, column in enumerate(columns)})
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


def read_spark_frame(frame: Any, format_name: str, context: ReaderContext) -> Table:
    columns = numbered(frame.columns, [kind_of(type_name) for _, type_name in frame.dtypes])
    renamed = frame.toDF(*(f"c{column.index}" for column in columns))

    def load_sample() -> list[tuple[object, ...]]:
        with spark_errors():
            return [tuple(row) for row in renamed.take(SAMPLE_ROWS)]

    return Table(context.origin, format_name, SparkData(renamed), columns, lazy_sample(load_sample))
