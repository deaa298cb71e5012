"""The DuckDB engine, kept off the network, within a memory limit and open to Ctrl-C."""

import itertools
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import numpy as np
from numpy.typing import NDArray

from reporter.errors import InputError, UnfinishedError
from reporter.ingest import limits
from reporter.ingest.engines.engine import Engine, MalformedTextError
from reporter.ingest.engines.workspace import Workspace
from reporter.ingest.table import ArrowData, Column, CsvFile, Table, stored_paths
from reporter.ingest.wording import first_line

Result = TypeVar("Result")

MOST_THREADS = 8
MEGABYTES_PER_THREAD = 160
MEGABYTES = 512  # the least memory limit
MEGABYTES_FOR_JOIN = 1100
MEGABYTES_PER_CSV_COLUMN = 0.2  # buffers that each thread sets aside, and that cannot be spilled
BYTES_PER_SORTED_ROW = 20
CSV_TYPES = {"integer": "BIGINT", "float": "DOUBLE", "boolean": "BOOLEAN"}
# Whether this version of DuckDB allows an INSERT as a clause of WITH.
INSERTS_IN_WITH = int(duckdb.__version__.partition(".")[0]) >= 2
DISK_FULL = "(?i)could not write|no space left|quota"  # in DuckDB's messages


class DamagedFileError(InputError):
    """A file that an engine could not decode. The engine does not always say which."""


@contextmanager
def duck(space: Workspace, *, joins: bool) -> Iterator["Duck"]:
    """Start DuckDB for the length of the block. It gets more memory if it has to join tables."""
    threads = min(_cores(), MOST_THREADS)
    least_megabytes = MEGABYTES_FOR_JOIN if joins else MEGABYTES
    megabytes = max(least_megabytes, threads * MEGABYTES_PER_THREAD)
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "enable_external_file_cache": False,
        "python_enable_replacements": False,
        "memory_limit": f"{megabytes}MB",
        "temp_directory": str(space.new_path()),
        "threads": threads,
    }
    with duckdb.connect(config=config) as connection, ThreadPoolExecutor(1) as worker:
        # Jupyter without ipywidgets has no progress bar, and there DuckDB refuses to turn it off.
        with suppress(duckdb.InvalidInputException):
            connection.execute("SET enable_progress_bar = false")
        connection.execute("SET TimeZone = 'UTC'")
        yield Duck(connection, worker, megabytes)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Duck(Engine):
    """The engine that runs inside this process, and can read any file on this machine."""

    name = "DuckDB"

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, worker: ThreadPoolExecutor, megabytes: int
    ) -> None:
        self._megabytes = megabytes
        self._connection = connection
        self._worker = worker
        self._views: dict[tuple[ArrowData, ...], str] = {}
        self._types: dict[Any, list[str]] = {}  # by Arrow schema
        self._plain_files: set[Path] = set()  # known to hold nothing like 1_4
        self._names = (f"kept{number}" for number in itertools.count())

    def scan(self, tables: Sequence[Table]) -> str:
        """Write a query that reads the files where they lie, or the Arrow tables in memory."""
        storage, columns = tables[0].storage, tables[0].columns
        if isinstance(storage, ArrowData):
            return f"SELECT * FROM {self._arrow_view(tables)}"
        files = stored_paths(tables)
        paths = ", ".join(self.string_literal(str(path)) for path in files)
        file_index = "CAST(file_index AS INTEGER)" if len(files) > 1 else "0"
        cells = [f"c{column.index}" for column in columns]
        select = f"SELECT *, {file_index} AS file"
        if not isinstance(storage, CsvFile):
            reader = f"read_parquet([{paths}], hive_partitioning = false)"
            return f"{select} FROM {reader} AS stored({', '.join(cells)})"
        if not storage.staged and any(column.kind != "text" for column in columns):
            self._check_numbers_are_plain(files)
        self._make_room_for(len(columns))
        query = f"{select} FROM {self._csv_reader(paths, storage, columns)}"
        if storage.staged:
            return query
        is_filled = self.is_filled(cells, starts_with_number=columns[0].kind != "text")
        return f"{query} WHERE {is_filled}"

    def _check_numbers_are_plain(self, files: Sequence[Path]) -> None:
        """Have files read again as text if DuckDB's parser could take a 1_4 in them for 14."""
        for path in set(files) - self._plain_files:
            if _has_odd_number(path):
                raise MalformedTextError(path)
            self._plain_files.add(path)

    def _csv_reader(self, paths: str, storage: CsvFile, columns: Sequence[Column]) -> str:
        """Write the call that reads CSV files, leaving nothing for DuckDB to guess."""
        types = ", ".join(
            f"c{column.index}: '{CSV_TYPES.get(column.kind, 'VARCHAR')}'" for column in columns
        )
        # Rewriting can double a line's quotes. A file read as it lies gets smaller buffers.
        longest = 2 * limits.LINE_BYTES + len(columns) if storage.staged else 2 * limits.MEGABYTE
        return f"""read_csv(
            [{paths}], auto_detect = false, hive_partitioning = false, compression = 'none',
            header = {storage.has_header}, delim = {self.string_literal(storage.delimiter)},
            quote = '"', escape = '"', comment = '', strict_mode = true, columns = {{{types}}},
            max_line_size = {longest}, buffer_size = {4 * longest})"""

    def _make_room_for(self, csv_columns: int) -> None:
        needed = int(min(_cores(), MOST_THREADS) * csv_columns * MEGABYTES_PER_CSV_COLUMN)
        if needed > self._megabytes:
            self._megabytes = needed
            self.rows(f"SET memory_limit = '{needed}MB'")

    def _arrow_view(self, tables: Sequence[Table]) -> str:
        """Register Arrow tables as one, since planning a query slows with every table in it."""
        import pyarrow as pa

        parts = tuple(table.storage for table in tables if isinstance(table.storage, ArrowData))
        if parts not in self._views:
            numbered = []
            for index, part in enumerate(parts):
                file_column = pa.repeat(pa.scalar(index, "int32"), len(part.table))
                numbered.append(part.table.append_column("file", file_column))
            name = next(self._names)
            self._run(lambda: self._connection.register(name, pa.concat_tables(numbered)))
            self._views[parts] = name
        return self._views[parts]

    def types_of(self, data: Any) -> list[str]:
        """List DuckDB's types for the columns of an Arrow table, asking once for each schema."""
        if data.schema not in self._types:
            types = self._run(lambda: self._connection.from_arrow(data.slice(0, 0)).types)
            self._types[data.schema] = list(map(str, types))
        return self._types[data.schema]

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._run(lambda: self._connection.execute(query).fetchall())

    def arrays(self, query: str) -> dict[str, NDArray[Any]]:
        columns: dict[str, Any] = self._run(lambda: self._connection.execute(query).fetchnumpy())
        return columns

    def arrow(self, query: str) -> Any:
        """Run a query, and fetch its result as an Arrow table."""
        return self._run(lambda: self._connection.sql(query).to_arrow_table())

    def materialize(self, query: str) -> str:
        name = next(self._names)
        self.rows(f"CREATE TEMPORARY TABLE {name} AS {query}")
        return name

    def materialize_each(self, shared: str, queries: Mapping[str, Sequence[str]]) -> list[str]:
        """Fill a table for each query, since the nulls that pad a union outweigh its values."""
        if not INSERTS_IN_WITH:
            return super().materialize_each(shared, queries)
        without_rows = {f"{query} LIMIT 0": columns for query, columns in queries.items()}
        empty_results = super().materialize_each(shared, without_rows)
        tables = [self.materialize(f"SELECT * FROM {result}") for result in empty_results]
        inserts = (
            f"fill_{table} AS (INSERT INTO {table} {query})"
            for table, query in zip(tables, queries, strict=True)
        )
        self.rows(f"WITH {shared}, {', '.join(inserts)} SELECT 1")
        return tables

    def repeated(self, query: str, rows: int | None, most: int) -> list[int]:
        """Sort the values if they fit in memory, which takes a quarter of the time of grouping."""
        if rows is None or rows * BYTES_PER_SORTED_ROW > self._megabytes * limits.MEGABYTE:
            return super().repeated(query, rows, most)
        values = self.arrays(query)["value"]
        values.sort()
        equals_previous = values[1:] == values[:-1]
        repeats = np.unique(values[1:][equals_previous])
        return [int(value) for value in repeats[:most]]

    def _run(self, work: Callable[[], Result]) -> Result:
        """Call DuckDB on the worker thread, so that a signal's exception arrives unchanged."""
        running = self._worker.submit(work)
        try:
            while not wait([running], timeout=0.1).done:
                pass  # a signal that reached another thread is only noticed between waits
            return running.result()
        except duckdb.Error as error:
            raise _explained(error) from error
        except UnicodeDecodeError as error:  # DuckDB's message quoted bytes of the file
            raise _explained(duckdb.Error(error.object.decode(errors="replace"))) from error
        finally:
            while not running.done():
                self._connection.interrupt()
                wait([running], timeout=0.05)


def _has_odd_number(path: Path) -> bool:
    """Search a file for "+-" and for "_" between digits. A regular expression would be slower."""
    with path.open("rb") as file:
        overlap = b""
        while chunk := file.read(limits.MEGABYTE):
            chunk = overlap + chunk
            overlap = chunk[-2:]
            if b"+" in chunk and b"+-" in chunk:
                return True
            if b"_" not in chunk:
                continue
            codes = np.frombuffer(chunk, np.uint8)
            before = np.flatnonzero(codes[1:-1] == ord("_"))
            neighbours = np.stack([codes[before], codes[before + 2]])
            if ((neighbours >= ord("0")) & (neighbours <= ord("9"))).all(axis=0).any():
                return True
    return False


def _explained(error: duckdb.Error) -> Exception:
    """Turn an error of DuckDB's into the one that says what to do. A fault in our SQL stays."""
    message = str(error)
    is_disk_full = isinstance(error, duckdb.IOException) and re.search(DISK_FULL, message)
    if is_disk_full or isinstance(error, duckdb.OutOfMemoryException):
        return UnfinishedError(
            "Ran out of memory or of temporary space while reading the input. "
            "Free some space, or set TMPDIR to a larger disk."
        )
    if isinstance(error, duckdb.ParserException | duckdb.BinderException | duckdb.CatalogException):
        return error
    if "CSV" in message:
        return MalformedTextError(first_line(error))
    return DamagedFileError(first_line(error))
