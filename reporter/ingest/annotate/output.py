"""Writes a release's rows as they were, each with its notes, as CSV or Parquet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from reporter.ingest.annotate.counts import CodedScan, PublishedColumn
from reporter.ingest.engines.duck import CSV_TYPES
from reporter.ingest.engines.engine import Engine, union
from reporter.ingest.job import Job
from reporter.ingest.reduce.rows.raw import cell_of
from reporter.ingest.table import Column, CsvFile, Table

Format = Literal["csv", "parquet"]


@dataclass(frozen=True)
class Note:
    """What is written beside a published value. A value that was withheld gets neither part."""

    margin: float | None = None  # how far the value may be from the truth
    use: str | None = None  # its rating, or that values of its size were not tested


def write_rows(
    scans: Sequence[CodedScan], notes: Sequence[Mapping[str, Note]], file_format: Format, job: Job
) -> Path:
    """Write the annotated rows to a new file in the workspace, and return its path.

    `notes` has, for each of `scans`, the note of every code that occurs in it.
    """
    engine, path = job.local, job.workspace.new_path()
    tables: list[Table] = []
    for scan in scans:
        tables += scan.group.tables
    columns = [*tables[0].columns, *_columns_from_paths(tables)]
    added_names = _added_names(scans[0].columns)
    rows = []
    for index, (scan, notes_by_code) in enumerate(zip(scans, notes, strict=True)):
        rows.append(_noted_rows_sql(scan, notes_by_code, f"codes{index}", columns, file_format))

    if file_format == "csv":
        query = union([_header_sql(engine, tables[0], columns, added_names), *rows])
        delimiter = ";" if tables[0].delimiter == ";" else ","
        copy_options = f"FORMAT csv, HEADER false, DELIMITER '{delimiter}'"
    else:
        labels = [column.label for column in columns] + added_names
        aliases = ", ".join('"' + label.replace('"', '""') + '"' for label in labels)
        query = f"SELECT * FROM ({union(rows)}) AS noted({aliases})"
        copy_options = "FORMAT parquet"
    engine.rows("SET threads = 1")  # several would hold finished rows back, to keep their order
    target = engine.string_literal(str(path))[1:-1]  # COPY takes no brackets around it
    engine.rows(f"COPY ({query}) TO {target} ({copy_options})")
    return path


def _header_sql(engine: Engine, table: Table, columns: list[Column], added_names: list[str]) -> str:
    """The header as a row, since the engine would rename a column that has no name."""
    if table.has_header:
        names = [column.name or None for column in columns]
    else:
        names = [column.label for column in columns]
    cells = [f"CAST({engine.literal(name)} AS VARCHAR)" for name in [*names, *added_names]]
    return f"SELECT {', '.join(cells)}"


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


def _noted_rows_sql(
    scan: CodedScan,
    notes: Mapping[str, Note],
    enum_name: str,
    columns: Sequence[Column],
    file_format: Format,
) -> str:
    """A query of each row's cells, followed by a margin and a use for each published column."""
    engine, group = scan.engine, scan.group
    source, prefix = _source_sql(scan, as_written=file_format == "csv")
    values = []
    for column in columns:
        if column.index is None:
            value = cell_of(engine, group, _constant_named(group.tables[0], column.label))
        else:
            value = f"{prefix}{column.index}"
        if file_format == "csv":
            value = f"CAST({value} AS VARCHAR)"
        values.append(value)
    values += _notes_sql(scan, notes, enum_name, file_format)
    return f"SELECT {', '.join(values)} FROM ({scan.sql(source)})"


def _notes_sql(
    scan: CodedScan, notes: Mapping[str, Note], enum_name: str, file_format: Format
) -> list[str]:
    """The expressions for the margins and the uses. It creates the enumeration that they need."""
    engine = scan.engine
    notes = notes or {"": Note()}  # an enumeration needs a member, though a file has no rows
    # An enumeration of the codes finds each note without a join, which could reorder the rows.
    engine.rows(f"CREATE TYPE {enum_name} AS ENUM ({', '.join(map(repr, notes))})")
    uses = [engine.literal(note.use) for note in notes.values()]
    if file_format == "csv":
        decimal = scan.group.mapping.decimal
        margins = [engine.literal(_as_text(note.margin, decimal)) for note in notes.values()]
        margin_type = "VARCHAR"
    else:
        margins = [engine.literal(note.margin) for note in notes.values()]
        margin_type = "DOUBLE"
    expressions = []
    for index in range(len(scan.columns)):
        position = f"CAST(enum_code(CAST(code{index} AS {enum_name})) AS BIGINT)"
        expressions.append(f"CAST({engine.pick(margins, position)} AS {margin_type})")
        expressions.append(f"CAST({engine.pick(uses, position)} AS VARCHAR)")
    return expressions


def _as_text(margin: float | None, decimal: str) -> str | None:
    """A margin with the file's decimal mark, and with no exponent or trailing zeros."""
    if margin is None:
        return None
    return f"{Decimal(repr(margin)).normalize():f}".replace(".", decimal)


def _source_sql(scan: CodedScan, *, as_written: bool) -> tuple[str, str]:
    """A query of the release's rows, and how the names of the cells to be copied begin.

    `as_written` copies the text of each cell, since a sheet's 5 would otherwise become 5.0.
    """
    tables = scan.group.tables
    if not (as_written and isinstance(tables[0].storage, CsvFile)):
        return scan.engine.scan(tables), "c"
    typed_columns = tables[0].columns
    text_columns = tuple(replace(column, kind="text") for column in typed_columns)
    text_tables = [replace(table, columns=text_columns) for table in tables]
    cells = []
    for index, column in enumerate(typed_columns):
        sql_type = CSV_TYPES.get(column.kind, "VARCHAR")
        cells.append(f"c{index} AS w{index}, CAST(c{index} AS {sql_type}) AS c{index}")
    return f"SELECT file, {', '.join(cells)} FROM ({scan.engine.scan(text_tables)})", "w"
