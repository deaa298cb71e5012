"""What every reader returns: named columns, a sample of rows, and where the rest are."""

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
    """A file, a frame or a cluster's URL. In a message it prints as the user spelt it."""

    name: str  # for the report: no folder above the input
    display_path: str
    path: Path | None = None
    frame: object = None
    url: str | None = None
    in_folder: bool = False
    is_truth: bool = False

    def __str__(self) -> str:
        return self.display_path


@dataclass(frozen=True)
class Column:
    name: str
    kind: ColumnKind = "text"
    index: int | None = None  # None: one value for the whole file, in Table.constants
    element: tuple[int, int] | None = None  # the i-th of n items in a printed tuple
    taken_from: str = ""  # where a constant was found
    metric: str | None = None  # its name inside PipelineDP's MetricsTuple

    @property
    def whole(self) -> "Column":
        """The column of the table that this is, or is a part of."""
        return replace(self, element=None, metric=None) if self.element or self.metric else self

    @property
    def label(self) -> str:
        return self.name or f"column {(self.index or 0) + 1}"


@dataclass(frozen=True)
class CsvFile:
    """UTF-8 and RFC 4180. A staged file was written by us, so its structure is known good."""

    path: Path
    delimiter: str = ","
    has_header: bool = False
    staged: bool = True


@dataclass(frozen=True)
class ParquetFile:
    path: Path


@dataclass(frozen=True, eq=False)
class ArrowData:
    table: Any  # its columns are named c0, c1, ...


@dataclass(frozen=True, eq=False)
class SparkData:
    frame: Any  # its columns are named c0, c1, ...


Storage = CsvFile | ParquetFile | ArrowData | SparkData


@dataclass(frozen=True, eq=False)
class Table:
    origin: Origin
    format: str
    storage: Storage
    columns: tuple[Column, ...]
    load_sample: Callable[[], list[list[str]]]
    row_name: Callable[[int], str] = lambda index: f"row {index + 1}"  # as a user looks it up
    inferences: tuple[Inference, ...] = ()
    constants: Mapping[Column, str] = field(default_factory=dict)
    delimiter: str | None = None  # as the user's file has it
    has_header: bool = True
    has_quotes: bool = True
    known_rows: int | None = None  # to hold the engine's count against
    array_shape: tuple[int, ...] | None = None  # an array, held as one column in row order

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, *self.constants]

    @property
    def sample(self) -> list[list[str]]:
        return self.load_sample()

    def sample_of(self, column: Column) -> list[str]:
        """The column's first cells, without the empty ones."""
        if column.index is None:
            return [self.constants[column]]
        return [row[column.index] for row in self.sample if row[column.index]]

    def place(self, index: int | None) -> str:
        return str(self.origin) if index is None else f"{self.origin}, {self.row_name(index)}"


def lazy_sample(load: Callable[[], Iterable[Iterable[object]]]) -> Callable[[], list[list[str]]]:
    """Loaded once for a table and its copies, and never for most parts of a large folder."""
    return cache(lambda: [["" if c is None else str(c).strip() for c in row] for row in load()])


def numbered(names: Sequence[str], kinds: Sequence[ColumnKind]) -> tuple[Column, ...]:
    pairs = enumerate(zip(names, kinds, strict=True))
    return tuple(Column(name.strip(), kind, index) for index, (name, kind) in pairs)
