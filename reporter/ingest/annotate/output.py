"""Writes a release's rows as they were, each with its notes, as CSV or Parquet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from reporter.ingest.annotate.counts import Coded, Published
from reporter.ingest.engines.duck import CSV_TYPES
from reporter.ingest.engines.engine import union
from reporter.ingest.job import Job
from reporter.ingest.reduce.rows.raw import cell_of
from reporter.ingest.table import Column, CsvFile, Table

Format = Literal["csv", "parquet"]


@dataclass(frozen=True)
class Note:
    margin: float | None = None
    use: str | None = None


def write_rows(
    coded: Sequence[Coded], notes: Sequence[Mapping[str, Note]], kind: Format, job: Job
) -> Path:
    """`notes` has, for each of `coded`, the note of every code that occurs in it."""
    engine, path = job.local, job.workspace.new_path()
    tables = [table for each in coded for table in each.group.tables]
    columns = [*tables[0].columns, *_from_paths(tables)]
    added = list(_added_names(coded[0].columns))
    rows = [
        _noted(each, own, f"codes{at}", columns, kind)
        for at, (each, own) in enumerate(zip(coded, notes, strict=True))
    ]
    if kind == "csv":
        # As a row, since the engine would rename a column that has no name.
        names = [(c.name if tables[0].has_header else c.label) or None for c in columns] + added
        header = f"SELECT {', '.join(f'CAST({engine.literal(n)} AS VARCHAR)' for n in names)}"
        query = union([header, *rows])
        delimiter = ";" if tables[0].delimiter == ";" else ","
        manner = f"FORMAT csv, HEADER false, DELIMITER '{delimiter}'"
    else:
        labels = [column.label for column in columns] + added
        aliases = ", ".join('"' + label.replace('"', '""') + '"' for label in labels)
        query, manner = f"SELECT * FROM ({union(rows)}) AS noted({aliases})", "FORMAT parquet"
    engine.rows("SET threads = 1")  # several would hold finished rows back, to keep their order
    engine.rows(f"COPY ({query}) TO {engine.string_literal(str(path))[1:-1]} ({manner})")
    return path


def _from_paths(tables: Sequence[Table]) -> list[Column]:
    """What the folders and names of the files say would otherwise be lost in one file."""
    return [
        column
        for column in tables[0].constants
        if len({_constant(table, column.label)[1] for table in tables}) > 1
        or f"/{column.name}=" in f"/{tables[0].origin.name.rpartition('/')[0]}"
    ]


def _constant(table: Table, label: str) -> tuple[Column, str]:
    return next(item for item in table.constants.items() if item[0].label == label)


def _added_names(published: Sequence[Published]) -> Iterator[str]:
    """The plain names go to a column that stands alone, or to the count among other measures."""
    has_plain = len(published) == 1 or (published[0].is_count and published[0].measure is not None)
    for at, one in enumerate(published):
        ending = "" if has_plain and not at else f"_{one.column.metric or one.column.label}"
        yield from (f"margin{ending}", f"use{ending}")


def _noted(
    coded: Coded, notes: Mapping[str, Note], name: str, columns: Sequence[Column], kind: Format
) -> str:
    """An enumeration finds each note without a join, which could reorder the rows."""
    engine, group = coded.engine, coded.group
    notes = notes or {"": Note()}
    engine.rows(f"CREATE TYPE {name} AS ENUM ({', '.join(map(repr, notes))})")
    margins = [_margin(note.margin, group.mapping.decimal, kind) for note in notes.values()]
    uses = [note.use for note in notes.values()]
    scan, written = _scan(coded, as_written=kind == "csv")
    values = [
        f"{written}{column.index}"
        if column.index is not None
        else cell_of(engine, group, _constant(group.tables[0], column.label)[0])
        for column in columns
    ]
    if kind == "csv":
        values = [f"CAST({value} AS VARCHAR)" for value in values]
    for at in range(len(coded.columns)):
        place = f"CAST(enum_code(CAST(code{at} AS {name})) AS BIGINT)"
        margin, use = (engine.pick(list(map(engine.literal, v)), place) for v in (margins, uses))
        values += [
            f"CAST({margin} AS {'VARCHAR' if kind == 'csv' else 'DOUBLE'})",
            f"CAST({use} AS VARCHAR)",
        ]
    return f"SELECT {', '.join(values)} FROM ({coded.sql(scan)})"


def _margin(margin: float | None, decimal: str, kind: Format) -> str | float | None:
    if margin is None or kind != "csv":
        return margin
    return f"{Decimal(repr(margin)).normalize():f}".replace(".", decimal)


def _scan(coded: Coded, *, as_written: bool) -> tuple[str, str]:
    """The rows, and how the names of their cells begin. Typed, a sheet's 5 would become 5.0."""
    tables = coded.group.tables
    typed = tables[0].columns
    if not (as_written and isinstance(tables[0].storage, CsvFile)):
        return coded.engine.scan(tables), "c"
    texts = [replace(t, columns=tuple(replace(c, kind="text") for c in typed)) for t in tables]
    both = (
        f"c{at} AS w{at}, CAST(c{at} AS {CSV_TYPES.get(column.kind, 'VARCHAR')}) AS c{at}"
        for at, column in enumerate(typed)
    )
    return f"SELECT file, {', '.join(both)} FROM ({coded.engine.scan(texts)})", "w"
