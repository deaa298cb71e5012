"""An opened input: its named columns, a sample of its rows, and where the rest are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from reporter.tallies.reading import Inference

ColumnKind = Literal["text", "integer", "float", "float32", "boolean", "other"]
NUMBER_KINDS = ("integer", "float", "float32")
SAMPLE_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a table comes from: a file, a frame or a cluster's URL.

    Standard input has none of the three until it is copied to a file.
    """

    name: str  # for the report: no folder above the input
    display_path: str  # for messages: as the user spelt it
    path: Path | None = None
    frame: object = None
    url: str | None = None
    in_folder: bool = False  # it was found in a folder, and not named itself
    is_truth: bool = False

    def __str__(self) -> str:
        return self.display_path


@dataclass(frozen=True)
class Column:
    """A column of a table, a part of its printed tuples, or a constant that stands for one."""

    name: str  # empty if the header gives none
    kind: ColumnKind = "text"  # the type in which it is stored
    index: int | None = None  # None: one value for the whole file, in Table.constants
    element: tuple[int, int] | None = None  # the i-th of n items in a printed tuple
    taken_from: str = ""  # where a constant was found
    metric: str | None = None  # its name inside PipelineDP's MetricsTuple

    @property
    def whole(self) -> "Column":
        """The column of the table that this is, or is a part of."""
        if self.element or self.metric:
            return replace(self, element=None, metric=None)
        return self

    @property
    def label(self) -> str:
        """What users call it: its name, or else its place, as in "column 2"."""
        return self.name or f"column {(self.index or 0) + 1}"


@dataclass(frozen=True)
class CsvFile:
    """Rows that lie in a UTF-8 file that follows RFC 4180."""

    path: Path
    delimiter: str = ","
    has_header: bool = False
    staged: bool = True  # we wrote it, so its structure is known to be good


@dataclass(frozen=True)
class ParquetFile:
    """Rows that lie in a Parquet file on this machine."""

    path: Path


@dataclass(frozen=True, eq=False)
class ArrowData:
    """Rows that are held in memory, as an Arrow table."""

    table: Any  # its columns are named c0, c1, ...


@dataclass(frozen=True, eq=False)
class SparkData:
    """Rows that only Spark can reach, as a Spark frame."""

    frame: Any  # its columns are named c0, c1, ...


Storage = CsvFile | ParquetFile | ArrowData | SparkData


@dataclass(frozen=True, eq=False)
class Table:
    """An opened file or frame: its columns, its first rows, and where an engine finds all rows."""

    origin: Origin
    format: str  # as the report names it, such as "CSV (gzip)"
    storage: Storage
    columns: tuple[Column, ...]
    load_sample: Callable[[], list[list[str]]]
    row_name: Callable[[int], str] = lambda index: f"row {index + 1}"  # as a user looks it up
    inferences: tuple[Inference, ...] = ()  # what was worked out in order to open it
    # Values that hold for every row, and come from the path or from an option.
    constants: Mapping[Column, str] = field(default_factory=dict)
    delimiter: str | None = None  # as the user's file has it
    has_header: bool = True
    has_quotes: bool = True  # False only for a text file known to have none
    known_rows: int | None = None  # to hold the engine's count against
    array_shape: tuple[int, ...] | None = None  # an array, held as one column in row order

    @property
    def all_columns(self) -> list[Column]:
        """The stored columns, followed by the constants."""
        return [*self.columns, *self.constants]

    @property
    def sample(self) -> list[list[str]]:
        """The first rows as stripped text, with "" for an empty cell."""
        return self.load_sample()

    def sample_of(self, column: Column) -> list[str]:
        """List a column's first cells, without the empty ones."""
        if column.index is None:
            return [self.constants[column]]
        return [row[column.index] for row in self.sample if row[column.index]]

    def place(self, index: int | None) -> str:
        """Name the file for a message, and the row at this index if there is one."""
        if index is None:
            return str(self.origin)
        return f"{self.origin}, {self.row_name(index)}"


def lazy_sample(load: Callable[[], Iterable[Iterable[object]]]) -> Callable[[], list[list[str]]]:
    """Make a table's `load_sample` from a function that fetches its first rows.

    They are fetched once for a table and its copies, and never for most parts of a large folder.
    """

    @cache
    def load_sample() -> list[list[str]]:
        return [list(map(_cell_text, row)) for row in load()]

    return load_sample


def _cell_text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def numbered(names: Sequence[str], kinds: Sequence[ColumnKind]) -> tuple[Column, ...]:
    """Make the columns of a table from their names and kinds, indexed in that order."""
    pairs = enumerate(zip(names, kinds, strict=True))
    return tuple(Column(name.strip(), kind, index) for index, (name, kind) in pairs)


def stored_paths(tables: Iterable[Table]) -> list[Path]:
    """List the files that hold the rows of these tables. A frame has none."""
    storages = [table.storage for table in tables]
    return [storage.path for storage in storages if isinstance(storage, CsvFile | ParquetFile)]
