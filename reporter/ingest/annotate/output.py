"""Writes a release's rows as they were, each with its notes, as CSV or Parquet."""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from reporter.errors import InputError
from reporter.ingest.annotate.counts import CodedScan, PublishedColumn
from reporter.ingest.annotate.csv_text import as_text, write_lines
from reporter.ingest.annotate.originals import Original, original_as_given, originals_as_read
from reporter.ingest.annotate.sequences import SequenceReader, as_columns
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.sources.text import head_of
from reporter.ingest.table import Column, Table, stored_paths

Format = Literal["csv", "parquet"]

CELLS_IN_HAND = 1_000_000  # of the copy, which is what bounds the memory
ROWS_IN_HAND = 120_000
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class Note:
    """What is written beside a published value. A value that was withheld gets neither part."""

    margin: float | None = None  # how far the value may be from the truth
    use: str | None = None  # its rating, or that values of its size were not tested


@dataclass(frozen=True)
class NotedScan:
    """Some published columns, with the code of each cell and the note of each code."""

    scan: CodedScan
    codes: Path  # a stored sequence, with a code for each of the scan's columns, row after row
    notes: Mapping[str, Note]


@dataclass(frozen=True)
class NotedGroup:
    """Neighbouring files that are alike, with all that is added to their rows."""

    group: ScanGroup
    row_counts: Sequence[int]  # of each file
    scans: Sequence[NotedScan]
    decimal: str  # the mark that its margins are written with in a CSV file

    @property
    def columns(self) -> list[PublishedColumn]:
        """The columns that get notes, in the order of those."""
        return [column for noted in self.scans for column in noted.scan.columns]


def write_rows(groups: Sequence[NotedGroup], file_format: Format, job: Job) -> Path:
    """Write the annotated rows to a new file in the workspace, and return its path."""
    tables = [table for noted in groups for table in noted.group.tables]
    path_columns = _columns_from_paths(tables)
    note_names = _added_names(groups[0].columns)
    width = len(tables[0].columns) + len(path_columns) + len(note_names)
    rows = min(ROWS_IN_HAND, CELLS_IN_HAND // width)

    originals = []
    for noted in groups:
        originals.append(originals_as_read(noted.group.tables, keeps_types=file_format != "csv"))
    # An index describes one frame, so that of several frames is written as plain columns.
    if file_format == "parquet" and len(tables) == 1 and (given := original_as_given(tables[0])):
        originals = [[given]]

    def batches() -> Iterator[list[Any]]:
        for noted, parts in zip(groups, originals, strict=True):
            cells = (batch for part in parts for batch in part.batches(rows, job))
            yield from _with_added_columns(cells, noted, path_columns, file_format)

    path = job.workspace.new_path()
    if file_format == "csv":
        added_names = [column.label for column in path_columns] + note_names
        _write_csv(path, tables[0], added_names, batches())
    else:
        schema = _common_schema([part for parts in originals for part in parts])
        added = [pa.field(column.label, _type_of(column)) for column in path_columns]
        note_types = [pa.float64(), pa.string()] * len(groups[0].columns)
        added += map(pa.field, note_names, note_types)
        _write_parquet(path, pa.schema([*schema, *added], schema.metadata), batches())
    return path


def _write_csv(
    path: Path, table: Table, added_names: list[str], batches: Iterable[list[Any]]
) -> None:
    if table.has_header:
        names = [column.name or None for column in table.columns]
    else:
        names = [column.label for column in table.columns]
    header = [pa.array([name], pa.string()) for name in [*names, *added_names]]
    delimiter = ";" if table.delimiter == ";" else ","
    with path.open("wb") as file:
        if _has_byte_order_mark(table):
            file.write(codecs.BOM_UTF8)  # without it, Excel misreads every accent
        write_lines(file, header, delimiter)
        for columns in batches:
            write_lines(file, columns, delimiter)


def _has_byte_order_mark(table: Table) -> bool:
    paths = [table.origin.path, *stored_paths([table])]  # the second is unpacked
    return any(path and head_of(path).startswith(_BYTE_ORDER_MARKS) for path in paths)


def _write_parquet(path: Path, schema: Any, batches: Iterable[list[Any]]) -> None:
    with pq.ParquetWriter(path, schema) as writer:
        for columns in batches:
            for place, field in enumerate(schema):
                if field.type == pa.string() and columns[place].type != field.type:
                    columns[place] = as_text(columns[place])
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))


def _common_schema(originals: Sequence[Original]) -> Any:
    """The first part's schema. A column on which the parts differ is widened, or becomes text."""
    first = originals[0].schema
    if all(original.schema.equals(first) for original in originals):
        return first
    fields = []
    for place, field in enumerate(first):
        alone = [pa.schema([field.with_type(part.schema.types[place])]) for part in originals]
        try:
            kind = pa.unify_schemas(alone, promote_options="permissive").types[0]
        except pa.ArrowException:
            kind = pa.string()
        fields.append(pa.field(field.name, kind))
    return pa.schema(fields, first.metadata)


def _with_added_columns(
    batches: Iterable[Any], noted: NotedGroup, path_columns: Sequence[Column], file_format: Format
) -> Iterator[list[Any]]:
    """Yield each batch's columns, then what the paths say, then the margins and the uses."""
    tables = noted.group.tables
    constants = []
    for column in path_columns:
        texts = [table.constants[_constant_named(table, column.label)] for table in tables]
        constants.append(pa.array(texts).cast(_type_of(column)))
    decimal = noted.decimal if file_format == "csv" else None
    readers = [_NoteReader(scan, decimal) for scan in noted.scans]
    ends = np.cumsum(noted.row_counts)
    start = 0
    for batch in batches:
        files = np.searchsorted(ends, np.arange(start, start + len(batch)), side="right")
        start += len(batch)
        if start > ends[-1]:
            break
        columns = [*batch.columns, *(values.take(files) for values in constants)]
        for reader in readers:
            columns += reader.take(len(batch))
        yield columns
    if start != ends[-1]:
        raise InputError(f"{tables[0].origin} changed while it was being read. Try again.")


class _NoteReader:
    """The margins and the uses of one scan, handed out for a batch of rows at a time."""

    def __init__(self, noted: NotedScan, decimal: str | None) -> None:
        """With a `decimal` mark, the margins are text."""
        notes = noted.notes.values()
        self._sequence = SequenceReader(noted.codes)
        self._width = len(noted.scan.columns)
        self._codes = pa.array(list(noted.notes), pa.large_string())
        self._uses = pa.array([note.use for note in notes], pa.string())
        if decimal:
            texts = [_margin_text(note.margin, decimal) for note in notes]
            self._margins = pa.array(texts, pa.string())
        else:
            self._margins = pa.array([note.margin for note in notes], pa.float64())

    def take(self, rows: int) -> list[Any]:
        """A column of margins and one of uses for each published column, for the next rows."""
        places = pc.index_in(self._sequence.take(rows * self._width), self._codes)
        columns = []
        for column in as_columns(places, self._width):
            columns += [self._margins.take(column), self._uses.take(column)]
        return columns


def _type_of(path_column: Column) -> Any:
    return pa.int64() if path_column.kind == "integer" else pa.string()


def _columns_from_paths(tables: Sequence[Table]) -> list[Column]:
    """What the folders and names of the files say, which would otherwise be lost in one file."""
    folders, _, _ = tables[0].origin.name.rpartition("/")
    columns = []
    for column in tables[0].constants:
        values = {table.constants[_constant_named(table, column.label)] for table in tables}
        is_partition_in_input = f"/{column.name}=" in f"/{folders}"
        if len(values) > 1 or is_partition_in_input:
            columns.append(column)
    return columns


def _constant_named(table: Table, label: str) -> Column:
    return next(column for column in table.constants if column.label == label)


def _added_names(columns: Sequence[PublishedColumn]) -> list[str]:
    """Name the margin and the use of each published column, as in margin_cost and use_cost."""
    # The plain names go to a column that stands alone, or to the count among other measures.
    first = columns[0]
    is_first_plain = len(columns) == 1 or (first.is_count and first.measure is not None)
    names = []
    for published in columns:
        if published is first and is_first_plain:
            names += ["margin", "use"]
        else:
            name = published.column.metric or published.column.label
            names += [f"margin_{name}", f"use_{name}"]
    return names


def _margin_text(margin: float | None, decimal: str) -> str | None:
    """A margin with the file's decimal mark, and with no exponent or trailing zeros."""
    if margin is None:
        return None
    return f"{Decimal(repr(margin)).normalize():f}".replace(".", decimal)
