"""CSV and its relatives. A clean file goes to the engine as it lies; any other is rewritten."""

import importlib.util
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.dialect import DELIMITERS, delimiter_of, stated_delimiter
from reporter.ingest.sources.header import Header, find_header
from reporter.ingest.sources.staging import stage
from reporter.ingest.sources.text import CHUNK, chunks, lines_of
from reporter.ingest.table import SAMPLE_ROWS, CsvFile, Origin, Table, lazy_sample, numbered
from reporter.ingest.wording import counted, quoted
from reporter.tallies.reading import Inference

HEAD_CHARACTERS = 1 << 16

Record = tuple[int, list[str]]  # its first line, and its cells

# The csv module's limit on a cell holds for the whole process, so we raise it in a copy of ours.
_spec: Any = importlib.util.find_spec("_csv")
_csv = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(limits.LINE_BYTES)


def read_delimited(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = file.read(HEAD_CHARACTERS) + file.readline(CHUNK) + file.readline(CHUNK)
    stated = stated_delimiter(context.job.options.delimiter)
    delimiter = stated or delimiter_of(head, context.hints)
    has_quotes = any(b'"' in chunk for chunk in chunks(path))
    may_escape = has_quotes and _has_backslash_quote(path, origin)
    escape = escape_in(lines_of(path, origin), delimiter) if may_escape else None
    records = partial(_records, path, delimiter, escape, origin)
    first = [[cell.strip() for cell in cells] for _, cells in islice(records(), SAMPLE_ROWS)]
    if not first:
        raise no_rows(origin)
    header = find_header(first, context.hints)
    limits.check_width(origin, len(header.names))
    format_name = "TSV" if delimiter == "\t" else "CSV"

    def data() -> Iterator[Record]:
        return _fitted(islice(records(), header.rows_above_data, None), header, origin)

    has_long_line = any(len(chunk) == CHUNK and b"\n" not in chunk for chunk in chunks(path))
    is_clean = not (has_long_line or escape) and _is_clean(head, delimiter, header, first)
    if context.job.csv_mode == "rewritten" or not is_clean:
        table = stage(context, format_name, header.names, data(), "line")
    else:
        # DuckDB can lose a row that outgrows its buffer, as one with a stray quote does, and not
        # say so. Where that could happen, the rows must turn out as many as the lines.
        may_lose_rows = has_quotes and path.stat().st_size > CHUNK
        table = Table(
            origin,
            format_name,
            CsvFile(context.for_engine(path), delimiter, header.is_present, staged=False),
            numbered(header.names, ["text"] * len(header.names)),
            lazy_sample(lambda: [cells for _, cells in islice(data(), SAMPLE_ROWS)]),
            row_name=lambda index: f"line {next(islice(data(), index, None))[0]}",
            known_rows=_count_lines(path) - header.is_present if may_lose_rows else None,
        )
    inferences = header.inferences()
    if not stated and delimiter != ",":
        name = DELIMITERS[delimiter]
        inferences = (Inference("delimiter", name, "the file's content"), *inferences)
    return replace(
        table,
        inferences=inferences,
        delimiter=delimiter,
        has_header=header.is_present,
        has_quotes=has_quotes,
    )


def escape_in(lines: Iterable[str], delimiter: str) -> str | None:
    """Spark writes a quote inside a value as \\", and its lines then parse in no other way."""
    try:
        deque(_reader(lines, delimiter, None), maxlen=0)
    except _csv.Error:
        return "\\"
    return None


def _has_backslash_quote(path: Path, origin: Origin) -> bool:
    has_backslash = any(b"\\" in chunk for chunk in chunks(path))  # much quicker than by line
    return has_backslash and any('\\"' in line for line in lines_of(path, origin))


def _reader(lines: Iterable[str], delimiter: str, escape: str | None) -> Any:
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    return _csv.reader(
        lines, delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=True
    )


def _records(path: Path, delimiter: str, escape: str | None, origin: Origin) -> Iterator[Record]:
    """Every row that is not blank."""
    reader = _reader(lines_of(path, origin), delimiter, escape)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except _csv.Error:
        raise InputError(
            f"{origin}, line {line}: a quoted value does not end where its cell does. "
            "Close the quote, and write a quote inside a value twice."
        ) from None


def _count_lines(path: Path) -> int:
    """Without the empty ones at the end."""
    breaks = trailing = 0
    for chunk in chunks(path):
        breaks += chunk.count(b"\n")
        trailing = chunk.count(b"\n", len(chunk.rstrip(b"\r\n")))
    return breaks - trailing + 1


def _fitted(records: Iterable[Record], header: Header, origin: Origin) -> Iterator[Record]:
    """Rows of the header's width. Only cells without a name or without a value may be absent."""
    width = len(header.names)
    least = max((at + 1 for at, name in enumerate(header.names) if name), default=width)
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < least or "".join(cells[width:]).strip():
                model = "the header" if header.is_present else "the first row"
                raise InputError(
                    f"{origin}, line {line} has {counted(len(cells), 'cell')} where "
                    f"{model} has {width}, and begins {quoted(cells[0])}. Complete or remove the "
                    "line, quote any value that holds the delimiter, or give --delimiter."
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _is_clean(head: str, delimiter: str, header: Header, first: list[list[str]]) -> bool:
    """Whether the start of the file is plain enough for every engine to read it alike."""
    first_line = head.split("\n", 1)[0]
    return (
        delimiter in ",;\t|"
        and header.rows_above_data == header.is_present
        and bool(first_line.strip(f'{delimiter} \t\r"'))
        and first_line.count('"') % 2 == 0
        and all(len(row) == len(header.names) for row in first)
        and head.count("\r") == head.count("\r\n")
        and head.count("\r") in (0, head.count("\n"))
        and not (' "' in head and re.search(f'(^|[{delimiter}\n]) +"', head))
    )
