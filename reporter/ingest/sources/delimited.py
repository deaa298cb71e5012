"""Reads CSV and its relatives. A clean file goes to the engine as it lies; others are rewritten."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.dialect import DELIMITERS, delimiter_of, stated_delimiter
from reporter.ingest.sources.header import Header, find_header, used_width
from reporter.ingest.sources.notes import MOST_NOTE_ROWS, NoteFinder, notes_set_aside
from reporter.ingest.sources.splitting import CsvError, csv_reader, escape_in, is_blank
from reporter.ingest.sources.staging import stage
from reporter.ingest.sources.text import CHUNK, chunks, lines_of
from reporter.ingest.table import SAMPLE_ROWS, CsvFile, Origin, Table, lazy_sample, numbered
from reporter.ingest.wording import counted, quoted
from reporter.tallies.reading import Inference

HEAD_CHARACTERS = 1 << 16
TAIL_BYTES = 1 << 16

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells


def read_delimited(path: Path, context: ReaderContext) -> Table:
    """Open a UTF-8 file of delimited text as a table, finding its delimiter and its header."""
    origin = context.origin
    head = _head_text(path)
    stated = stated_delimiter(context.job.options.delimiter)
    delimiter = stated or delimiter_of(head, context.hints)
    has_quotes = any(b'"' in chunk for chunk in chunks(path))
    escape = None
    if has_quotes and _has_backslash_quote(path, origin):
        escape = escape_in(lines_of(path, origin), delimiter)

    records = partial(_records, path, delimiter, escape, origin)
    first_rows = _first_rows(records())
    if not first_rows:
        raise no_rows(origin)
    header = find_header(first_rows, context.hints)
    limits.check_width(origin, len(header.names))
    format_name = "TSV" if delimiter == "\t" else "CSV"

    finder = NoteFinder(len(header.names), first_rows[header.rows_above_data :], context, "line")
    note_lines: list[int] = []
    if _may_end_in_notes(path, delimiter, finder):
        note_lines = _note_lines(islice(records(), header.rows_above_data, None), finder)

    def data_records() -> Iterator[Record]:
        rows: Iterator[Record] = islice(records(), header.rows_above_data, None)
        if note_lines:
            rows = takewhile(lambda record: record[0] < note_lines[0], rows)
        return _fitted(rows, header, origin)

    def line_name(row_index: int) -> str:
        line, _ = next(islice(data_records(), row_index, None))
        return f"line {line}"

    if (
        context.job.csv_mode == "rewritten"
        or escape
        or note_lines
        or _has_long_line(path)
        or not _begins_cleanly(head, delimiter, header, first_rows)
    ):
        table = stage(context, format_name, header.names, data_records(), "line")
    else:
        table = Table(
            origin,
            format_name,
            CsvFile(context.for_engine(path), delimiter, header.is_present, staged=False),
            numbered(header.names, ["text"] * len(header.names)),
            lazy_sample(lambda: [cells for _, cells in islice(data_records(), SAMPLE_ROWS)]),
            row_name=line_name,
            known_rows=_rows_to_expect(path, header, has_quotes),
        )
    return replace(
        table,
        inferences=(*_inferences(header, delimiter, stated), *notes_set_aside(len(note_lines))),
        delimiter=delimiter,
        has_header=header.is_present,
        has_quotes=has_quotes,
    )


def _head_text(path: Path) -> str:
    """Read the start of the file, up to the end of a line."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return file.read(HEAD_CHARACTERS) + file.readline(CHUNK) + file.readline(CHUNK)


def _has_backslash_quote(path: Path, origin: Origin) -> bool:
    has_backslash = any(b"\\" in chunk for chunk in chunks(path))  # much quicker than by line
    return has_backslash and any('\\"' in line for line in lines_of(path, origin))


def _has_long_line(path: Path) -> bool:
    return any(len(chunk) == CHUNK and b"\n" not in chunk for chunk in chunks(path))


def _records(path: Path, delimiter: str, escape: str | None, origin: Origin) -> Iterator[Record]:
    """Yield every row that is not blank."""
    reader = csv_reader(lines_of(path, origin), delimiter, escape)
    line = 1
    try:
        for cells in reader:
            if not is_blank(cells):
                yield line, cells
            line = reader.line_num + 1
    except CsvError:
        raise InputError(
            f"{origin}, line {line}: a quoted value does not end where its cell does. "
            "Close the quote, and write a quote inside a value twice."
        ) from None


def _first_rows(records: Iterable[Record]) -> list[list[str]]:
    rows = []
    for _, cells in islice(records, SAMPLE_ROWS):
        rows.append([cell.strip() for cell in cells])
    return rows


def _may_end_in_notes(path: Path, delimiter: str, finder: NoteFinder) -> bool:
    """Look for notes in the last bytes, which spares most files a slow pass through every row.

    Those bytes may begin inside a quoted value, so only `_note_lines` can tell for sure.
    """
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        tail = file.read().decode("utf-8-sig", errors="replace")
    lines = io.StringIO(tail, newline="").readlines()[-2 * MOST_NOTE_ROWS :]
    reader = csv_reader(lines, delimiter, strict=False)
    try:
        records = [(reader.line_num, cells) for cells in reader if not is_blank(cells)]
        return bool(_note_lines(records, finder))
    except (CsvError, InputError):
        return True  # the full pass names the right line


def _note_lines(records: Iterable[Record], finder: NoteFinder) -> list[int]:
    """List the line on which each note below the table begins."""
    last_rows = []
    for line, cells in deque(records, maxlen=MOST_NOTE_ROWS):
        last_rows.append((line, [cell.strip() for cell in cells]))
    first_note = len(last_rows) - finder.count_notes(last_rows)
    return [line for line, _ in last_rows[first_note:]]


def _fitted(records: Iterable[Record], header: Header, origin: Origin) -> Iterator[Record]:
    """Pad or cut rows to the header's width. Only cells without a name or a value may be absent."""
    width = len(header.names)
    least_width = used_width(header.names) or width
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < least_width or not is_blank(cells[width:]):
                model = "the header" if header.is_present else "the first row"
                raise InputError(
                    f"{origin}, line {line} has {counted(len(cells), 'cell')} where "
                    f"{model} has {width}, and begins {quoted(cells[0])}. Complete or remove the "
                    "line, quote any value that holds the delimiter, or give --delimiter."
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _begins_cleanly(head: str, delimiter: str, header: Header, first_rows: list[list[str]]) -> bool:
    """Tell whether the start of the file is plain enough for every engine to read it alike."""
    if delimiter not in ",;\t|" or header.title_rows > 0 or header.lines > 1:
        return False
    first_line = head.split("\n", 1)[0]
    is_first_line_blank = not first_line.strip(f'{delimiter} \t\r"')
    ends_inside_quotes = first_line.count('"') % 2 == 1
    if is_first_line_blank or ends_inside_quotes:
        return False
    if any(len(row) != len(header.names) for row in first_rows):
        return False
    if "\r" in head and not head.count("\r") == head.count("\r\n") == head.count("\n"):
        return False  # the lines end neither all in LF nor all in CRLF
    has_space_before_quote = ' "' in head and re.search(f'(^|[{delimiter}\n]) +"', head)
    return not has_space_before_quote


def _rows_to_expect(path: Path, header: Header, has_quotes: bool) -> int | None:
    """Count the lines of data, if the engine could lose a row of this file.

    DuckDB can lose a row that outgrows its buffer, as one with a stray quote does, and not say so.
    """
    if has_quotes and path.stat().st_size > CHUNK:
        return _count_lines(path) - header.lines
    return None


def _count_lines(path: Path) -> int:
    """Count a file's lines, without the empty ones at its end."""
    breaks = 0
    trailing_breaks = 0
    for chunk in chunks(path):
        breaks += chunk.count(b"\n")
        trailing_breaks = chunk.count(b"\n", len(chunk.rstrip(b"\r\n")))
    return breaks - trailing_breaks + 1


def _inferences(header: Header, delimiter: str, stated: str | None) -> tuple[Inference, ...]:
    if stated or delimiter == ",":
        return header.inferences()
    chosen = Inference("delimiter", DELIMITERS[delimiter], "the file's content")
    return (chosen, *header.inferences())
