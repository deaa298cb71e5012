"""CSV and its relatives. A clean file goes to the engine as it lies; any other is rewritten."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.formats.header import MOST_TITLE_ROWS, Expected, Header, find_header
from reporter.ingest.formats.opening import Opening
from reporter.ingest.formats.staging import check_width, no_rows, stage
from reporter.ingest.formats.text import CHUNK, count_lines, survey_lines
from reporter.ingest.numerals import is_number
from reporter.ingest.reading import Inference
from reporter.ingest.table import SAMPLE_ROWS, CsvFile, Table, numbered
from reporter.ingest.wording import quoted

if TYPE_CHECKING:
    from _csv import Reader

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
HEAD_CHARACTERS = 1 << 16

Record = tuple[int, list[str]]  # its first line, and its cells


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    escape: str | None = None  # Spark writes a quote inside a value as \"

    def reader(self, lines: Iterable[str], *, strict: bool) -> "Reader":
        if self.delimiter == " ":
            lines = (line.strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module's limit on a cell is global, so it is put back afterwards."""
    before = csv.field_size_limit(limits.LINE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def read_delimited(path: Path, opening: Opening) -> Table:
    origin, expected = opening.origin, opening.expected
    lines = survey_lines(path, origin.shown)
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = file.read(HEAD_CHARACTERS) + file.readline(CHUNK) + file.readline(CHUNK)
    stated = stated_delimiter(opening.options.delimiter)
    dialect = _dialect(head, stated, expected)
    first = [
        [cell.strip() for cell in cells]
        for _, cells in islice(_records(path, dialect, origin.shown), SAMPLE_ROWS)
    ]
    if not first:
        raise no_rows(origin.shown)
    header = find_header(first, expected)
    check_width(origin.shown, len(header.names))
    format_name = "TSV" if dialect.delimiter == "\t" else "CSV"

    def data() -> Iterator[Record]:
        records = islice(_records(path, dialect, origin.shown), header.rows_above_data, None)
        return _fitted(records, header, origin.shown)

    if opening.rewrite or lines.longest > CHUNK or not _is_clean(head, dialect, header, first):
        table = stage(origin, format_name, header.names, data(), "line", opening.space)
    else:
        table = Table(
            origin,
            format_name,
            CsvFile(opening.for_engine(path), dialect.delimiter, header.is_present, staged=False),
            numbered(header.names, ["text"] * len(header.names)),
            load_sample=lambda: [cells for _, cells in islice(data(), SAMPLE_ROWS)],
            place=lambda index: f"line {next(islice(data(), index, None))[0]}",
        )
        # DuckDB can lose a row that outgrows its buffer, as one with a stray quote does, and not
        # say so. Where that could happen, the rows must turn out as many as the lines.
        if lines.has_quotes and path.stat().st_size > CHUNK:
            table.known_rows = count_lines(path) - header.is_present
    table.has_quotes = lines.has_quotes
    table.delimiter, table.has_header = dialect.delimiter, header.is_present
    if not stated and dialect.delimiter != ",":
        name = DELIMITERS[dialect.delimiter]
        table.inferences.append(Inference("delimiter", name, "the file's content"))
    table.inferences += header.inferences()
    return table


def stated_delimiter(option: str | None) -> str | None:
    spelt_out = {name: delimiter for delimiter, name in DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = spelt_out.get(option or "", option)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\\\r\n\0'):
        raise InputError(
            f"--delimiter {quoted(option)} cannot separate cells. "
            f"Give one character, or one of: {', '.join(DELIMITERS.values())}."
        )
    return delimiter


def _dialect(head: str, stated: str | None, expected: Expected) -> Dialect:
    def fit(delimiter: str) -> tuple[bool, int, float]:
        rows = _peek(head, Dialect(delimiter))
        if not rows:
            return False, 0, 0
        width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
        wide = [row for row in rows[:MOST_TITLE_ROWS] if len(row) >= max(width, 2)]
        known = max(map(expected.count_in, wide), default=0)
        if delimiter == " ":  # only where nothing else splits the rows
            return False, 0, width > 1 and count > len(rows) / 2 and is_number(rows[-1][-1])
        splits = width > 1 or known > 1
        return splits, known * splits, count / len(rows) * splits

    present = [delimiter for delimiter in DELIMITERS if delimiter in head and not stated]
    fits = {delimiter: fit(delimiter) for delimiter in present}
    fitting = [delimiter for delimiter, score in fits.items() if any(score)]
    delimiter = stated or max(fitting, key=fits.__getitem__, default=",")
    if '\\"' in head:
        try:
            list(Dialect(delimiter).reader(io.StringIO(head, newline=""), strict=True))
        except csv.Error:
            return Dialect(delimiter, escape="\\")
    return Dialect(delimiter)


def _peek(head: str, dialect: Dialect) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in islice(dialect.reader(io.StringIO(head, newline=""), strict=False), 200):
            if "".join(row).strip():
                rows.append([cell.strip() for cell in row])
    return rows


def _records(path: Path, dialect: Dialect, shown: str) -> Iterator[Record]:
    """Every row that is not blank."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = dialect.reader(file, strict=True)
        line = 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{shown}, line {line}: a quoted value does not end where its cell does. "
                "Close the quote, and write a quote inside a value twice."
            ) from None


def _fitted(records: Iterable[Record], header: Header, shown: str) -> Iterator[Record]:
    """Rows of the header's width. Only cells without a name or without a value may be absent."""
    width = len(header.names)
    least = max((at + 1 for at, name in enumerate(header.names) if name), default=width)
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < least or "".join(cells[width:]).strip():
                model = "the header" if header.is_present else "the first row"
                raise InputError(
                    f"{shown}, line {line} has {len(cells)} cell{'s' * (len(cells) > 1)} where "
                    f"{model} has {width}, and begins {quoted(cells[0])}. Complete or remove the "
                    "line, quote any value that holds the delimiter, or give --delimiter."
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _is_clean(head: str, dialect: Dialect, header: Header, first: list[list[str]]) -> bool:
    """Whether the start of the file is plain enough for every engine to read it alike."""
    first_line = head.split("\n", 1)[0]
    return (
        dialect.escape is None
        and dialect.delimiter in ",;\t|"
        and header.title_rows == 0
        and bool(first_line.strip(f'{dialect.delimiter} \t\r"'))
        and first_line.count('"') % 2 == 0
        and all(len(row) == len(header.names) for row in first)
        and head.count("\r") == head.count("\r\n")
        and head.count("\r") in (0, head.count("\n"))
        and not (' "' in head and re.search(f'(^|[{dialect.delimiter}\n]) +"', head))
    )
