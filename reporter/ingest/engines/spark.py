"""The Spark engine, for results that live on a cluster. PySpark is imported only if used."""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.errors import UnfinishedError
from reporter.ingest.engines.duck import DamagedFileError, Duck
from reporter.ingest.engines.engine import Engine, MalformedTextError
from reporter.ingest.table import Column, CsvFile, ParquetFile, SparkData, Table, stored_paths
from reporter.ingest.wording import first_line

# Java also reads "1d" and "0x1p3" as numbers.
PLAIN_NUMBER = r"(?i)^\s*[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity|nan)\s*$"
# Unicode's space separators, which are what DuckDB trims.
SPACES = " \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# What turns Java's 1.0E-5, 2.0E21 and Infinity, in lower case, into Python's: patterns and texts.
AS_PYTHON_PRINTS = (("[.]0e", "e"), (r"e-(?=\d$)", "e-0"), (r"e(?=\d)", "e+"), ("inity", ""))
LOOPBACK = "127.0.0.1"
NUMPY_TYPES = {"boolean": "bool", "int": "int32", "bigint": "int64", "double": "float64"}


@contextmanager
def spark(master: str | None, frames: Sequence[Any], local: Duck) -> Iterator["Spark"]:
    """Provide Spark for the length of the block, in the frames' session or the running one.

    Without either, a session is started on `master`, and stopped afterwards.
    """
    with ExitStack() as cleanup:
        session = frames[0].sparkSession if frames else _session(str(master), cleanup)
        yield Spark(session, local, cleanup)


def _session(master: str, cleanup: ExitStack) -> Any:
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise UnfinishedError(
            "--spark needs PySpark. Install it with: pip install 'scaled-error-reporter[spark]'"
        ) from None
    if running := SparkSession.getActiveSession():
        return running
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise UnfinishedError("Spark needs Java 17 or later. Install it, or set JAVA_HOME.")
    builder = SparkSession.Builder().appName("reporter").master(master)
    builder.config("spark.ui.showConsoleProgress", "false").config("spark.log.level", "OFF")
    builder.config("spark.sql.session.timeZone", "UTC")
    if master.startswith("local"):
        builder.config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", "8")
        builder.config(map={"spark.driver.bindAddress": LOOPBACK, "spark.driver.host": LOOPBACK})
        # Otherwise the workers run the python3 on the PATH, which may be another version.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        return cleanup.enter_context(builder.getOrCreate())
    except Exception as error:
        raise UnfinishedError(
            f"Spark did not start on {master}: {cause_of(error)} "
            "Check the master's URL, and that Java is version 17 or later."
        ) from error


def _has_arrow_frames() -> bool:
    """Tell whether PySpark takes and gives Arrow tables, which 3.5 does not."""
    import pyspark

    return not pyspark.__version__.startswith("3.")


class Spark(Engine):
    """The engine that runs our SQL in a Spark session, so that rows stay on the cluster."""

    name = "Spark"

    def __init__(self, session: Any, local: Duck, cleanup: ExitStack) -> None:
        self._session = session
        self._local = local  # reads what only this machine can
        self._cleanup = cleanup
        self._scans: dict[tuple[Table, ...], str] = {}  # the names of their views

    def reader(self) -> Any:
        """Return a fresh DataFrameReader of the session."""
        return self._session.read

    def csv_reader(self, delimiter: str, *, has_header: bool) -> Any:
        """Return a DataFrameReader that fails at a malformed row of CSV."""
        return self.reader().options(
            sep=delimiter, header=has_header, escape='"', mode="FAILFAST", columnPruning=False
        )

    def scan(self, tables: Sequence[Table]) -> str:
        """Write a query on a temporary view of the tables, which is made once."""
        key = tuple(tables)
        if key not in self._scans:
            with spark_errors():
                self._scans[key] = self._view(self._frame(tables))
        return f"SELECT * FROM {self._scans[key]}"

    def _frame(self, tables: Sequence[Table]) -> Any:
        storage = tables[0].storage
        if isinstance(storage, SparkData):
            return storage.frame.selectExpr("*", "0 AS file")
        cells = [f"c{column.index}" for column in tables[0].columns]
        paths = stored_paths(tables)
        if isinstance(storage, ParquetFile):
            frame = self.reader().parquet(*map(str, paths))
            return self._with_file_index(frame, cells, paths)
        if isinstance(storage, CsvFile) and not storage.staged:
            reader = self.csv_reader(storage.delimiter, has_header=storage.has_header)
            schema = ", ".join(f"{cell} STRING" for cell in cells)
            frame = reader.csv(list(map(str, paths)), schema)
            return self._with_file_index(frame, cells, paths).where(self.is_filled(cells))
        return self._uploaded(tables)

    def _uploaded(self, tables: Sequence[Table]) -> Any:
        """Send the executors what was decoded on this machine, and so is out of their reach."""
        cells = ", ".join(map(_in_type_for_spark, tables[0].columns))
        table = self._local.arrow(f"SELECT {cells}, file FROM ({self._local.scan(tables)})")
        if _has_arrow_frames():
            return self._session.createDataFrame(table)
        from pyspark.sql.pandas.types import from_arrow_schema

        # As rows, since on the way through pandas a NaN would become an empty cell.
        rows = list(zip(*(column.to_pylist() for column in table.columns), strict=True))
        return self._session.createDataFrame(rows, from_arrow_schema(table.schema))

    def _with_file_index(self, frame: Any, cells: list[str], paths: list[Path]) -> Any:
        """Rename a frame's columns to `cells`, and add the index of each row's file."""
        stored = ["`" + name.replace("`", "``") + "`" for name in frame.columns]
        named = [f"{name} AS {cell}" for name, cell in zip(stored, cells, strict=False)]
        if len(paths) == 1:
            return frame.selectExpr(*named, "0 AS file")
        row_path = "substring_index(url_decode(replace(_metadata.file_path, '+', '%2B')), ':', -1)"
        files = ", ".join(
            f"({self.string_literal(path.as_posix()[len(path.drive) :].lstrip('/'))}, {number})"
            for number, path in enumerate(paths)
        )
        numbers = self._session.sql(f"SELECT * FROM VALUES {files} AS files(path, file)")
        frame = frame.selectExpr(*named, f"ltrim('/', {row_path}) AS path")
        file_index = "CAST(coalesce(file, raise_error('unlisted file')) AS INT) AS file"
        return frame.join(numbers.hint("broadcast"), "path", "left").selectExpr(*cells, file_index)

    def _view(self, frame: Any) -> str:
        name = f"reporter_{uuid.uuid4().hex}"
        frame.createTempView(name)
        self._cleanup.callback(self._session.catalog.dropTempView, name)
        return name

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        with spark_errors():
            return [tuple(row) for row in self._session.sql(query).collect()]

    def arrays(self, query: str) -> dict[str, NDArray[Any]]:
        with spark_errors():
            frame = self._session.sql(query)
            if _has_arrow_frames():
                table = frame.toArrow()
                return {name: np.asarray(table[name]) for name in table.column_names}
            rows = frame.collect()
            arrays = {}
            for index, (name, kind) in enumerate(frame.dtypes):
                values = [row[index] for row in rows]
                arrays[name] = np.array(values, NUMPY_TYPES.get(kind, object))
            return arrays

    def materialize(self, query: str) -> str:
        with spark_errors():
            # Unlike a cache, this cuts the lineage, which every later query would plan again.
            return self._view(self._session.sql(query).localCheckpoint())

    def string_literal(self, value: str) -> str:
        # As bytes, since escapes and ${variables} in a literal depend on the session's settings.
        return f"CAST(X'{value.encode(errors='replace').hex()}' AS STRING)"

    def tidy(self, text: str) -> str:
        return f"btrim({text}, {self.string_literal(SPACES)})"

    def plain_number(self, text: str) -> str:
        number = f"coalesce(TRY_CAST({text} AS DOUBLE), CAST('nan' AS DOUBLE))"  # it lacks "-nan"
        return f"CASE WHEN {self.matches(text, PLAIN_NUMBER)} THEN {number} END"

    def double_as_text(self, value: str) -> str:
        # Java writes an exponent below 0.001 and from 10 million, where Python still writes digits.
        digits = self.without(f"CAST(CAST({value} AS DECIMAL(38, 21)) AS STRING)", r"(?<![.])0+$")
        text = f"lower(CAST({value} AS STRING))"
        for pattern, replacement in AS_PYTHON_PRINTS:
            text = f"regexp_replace({text}, {self._pattern(pattern)}, '{replacement}')"
        has_no_exponent = f"abs({value}) >= 1e-4 AND abs({value}) < 1e16"
        return f"CASE WHEN {has_no_exponent} THEN {digits} ELSE {text} END"

    def matches(self, text: str, pattern: str) -> str:
        return f"regexp_like({text}, {self._pattern(pattern)})"

    def without(self, text: str, pattern: str) -> str:
        return f"regexp_replace({text}, {self._pattern(pattern)}, '')"

    def _pattern(self, pattern: str) -> str:
        """Write a regular expression whose final $ does not, as Java's does, skip a line break."""
        return self.string_literal(re.sub(r"(?<!\\)[$]$", r"\\z", pattern))

    def pick(self, values: Sequence[str], index: str) -> str:
        return f"array({', '.join(values)})[{index}]"

    def unnest(self, lists: Mapping[str, Sequence[str]]) -> str:
        arrays = ", ".join(f"array({', '.join(values)})" for values in lists.values())
        return f"inline(arrays_zip({arrays})) AS ({', '.join(lists)})"

    def instant(self, text: str) -> str:
        return f"TRY_CAST({text} AS TIMESTAMP)"

    def hash(self, columns: Sequence[str]) -> str:
        # A null leaves Spark's hash as it was, so (null, 1) would equal (1, null).
        arguments = ", ".join(f"{name}, isnull({name})" for name in columns)
        return f"xxhash64({arguments})"

    def exact_sum(self, integer: str) -> str:
        return f"sum({self.wide(integer)})"

    def wide(self, integer: str) -> str:
        return f"CAST({integer} AS DECIMAL(38, 0))"


def _in_type_for_spark(column: Column) -> str:
    """Write DuckDB's SQL for a column in a type that Spark has, which no unsigned one is."""
    cell = f"c{column.index}"
    if column.kind == "integer":
        return f"CAST({cell} AS BIGINT) AS {cell}"
    if column.kind in ("text", "other"):
        return f"CAST({cell} AS STRING) AS {cell}"
    return cell


@contextmanager
def spark_errors() -> Iterator[None]:
    """Turn the errors that Spark raises in the block into ours."""
    try:
        yield
    except Exception as error:
        if not is_from_spark(error):
            raise
        if "MALFORMED_RECORD" in str(error) or "MALFORMED_CSV" in str(error):
            raise MalformedTextError(cause_of(error)) from error
        # Spark 3.5 has no class for this error, but its trace shows where it arose.
        if "FAILED_READ_FILE" in str(error) or "at org.apache.parquet." in str(error):
            raise DamagedFileError(cause_of(error)) from error
        raise UnfinishedError(f"Spark could not finish: {cause_of(error)}") from error


def is_from_spark(error: Exception) -> bool:
    """Tell whether PySpark or its bridge to Java raised an error, without importing either."""
    return type(error).__module__.startswith(("pyspark", "py4j"))


def cause_of(error: Exception) -> str:
    """Return Java's message, which follows the bridge's "An error occurred while calling"."""
    return first_line(Exception(str(error).split("\n: ", 1)[-1]))
