"""CSV and its relatives. A clean file goes to the engine as it lies; any other is rewritten."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Inference
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.header import Header, find_header
from reporter.ingest.sources.staging import stage
from reporter.ingest.sources.text import CHUNK, count_lines, survey_lines
from reporter.ingest.table import SAMPLE_ROWS, CsvFile, Origin, Table, lazy_sample, numbered
from reporter.ingest.wording import counted, quoted

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
HEAD_CHARACTERS = 1 << 16
HEAD_LINES = 200

Record = tuple[int, list[str]]  # its first line, and its cells


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module's limit on a cell is global, so it is put back afterwards."""
    before = csv.field_size_limit(limits.LINE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def read_delimited(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    longest_line, has_quotes = survey_lines(path, origin)
    with path.open(encoding="utf-8-sig", newline="") as file:
        head = file.read(HEAD_CHARACTERS) + file.readline(CHUNK) + file.readline(CHUNK)
    stated = stated_delimiter(context.job.options.delimiter)
    delimiter = stated or _detected_delimiter(head)
    escape = _escape(head, delimiter, origin)

    def records() -> Iterator[Record]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from _records(file, delimiter, escape, origin)

    first = [[cell.strip() for cell in cells] for _, cells in islice(records(), SAMPLE_ROWS)]
    if not first:
        raise no_rows(origin)
    header = find_header(first, context.hints)
    limits.check_width(origin, len(header.names))
    format_name = "TSV" if delimiter == "\t" else "CSV"

    def data() -> Iterator[Record]:
        return _fitted(islice(records(), header.rows_above_data, None), header, origin)

    is_clean = longest_line <= CHUNK and not escape and _is_clean(head, delimiter, header, first)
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
            known_rows=count_lines(path) - header.is_present if may_lose_rows else None,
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


def stated_delimiter(option: str | None) -> str | None:
    spelt_out = {name: delimiter for delimiter, name in DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = spelt_out.get(option or "", option)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\\\r\n\0'):
        raise InputError(
            f"--delimiter {quoted(option)} cannot separate cells. "
            f"Give one character, or one of: {', '.join(DELIMITERS.values())}."
        )
    return delimiter


def _detected_delimiter(head: str) -> str:
    unquoted = re.sub('"[^"]*"', "x", head).splitlines()
    upwards = [line.strip(" ") for line in unquoted if line.strip()][:HEAD_LINES][::-1]
    # A delimiter stands in every row, so it is in the lines from the last one up to any title.
    rows = {one: [*takewhile(re.compile(re.escape(one)).search, upwards)] for one in DELIMITERS}
    if 2 * len(rows[" "]) <= len(upwards) or any(len(rows[one]) > 1 for one in "\t;|,"):
        del rows[" "]  # labels have spaces too
    candidates = [one for one in rows if rows[one]]
    # A last line without any is at fault, and is refused by its number once the rest are split.
    candidates = candidates or [c for c in rows if 2 * sum(c in u for u in upwards) > len(upwards)]
    if len(candidates) < 2:
        return "".join(candidates) or ","
    from clevercsv import Detector  # takes longer to import than most files take to read

    # Only the rows' outline, since the library takes ' for a quote and / for an escape.
    lines = upwards[: max(map(len, rows.values()))]
    outline = re.sub(f"[^{''.join(candidates)}\n]+", "1", "\n".join(lines))
    found = Detector().detect(outline, delimiters=candidates)
    return (found and found.delimiter) or candidates[0]


def _escape(head: str, delimiter: str, origin: Origin) -> str | None:
    """Spark puts a backslash before a quote inside a value, where others double the quote."""
    try:
        if '\\"' in head:
            list(_records(io.StringIO(head, newline=""), delimiter, None, origin))
    except InputError:
        return "\\"
    return None


def _records(
    lines: Iterable[str], delimiter: str, escape: str | None, origin: Origin
) -> Iterator[Record]:
    """Every row that is not blank."""
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(
        lines, delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{origin}, line {line}: a quoted value does not end where its cell does. "
            "Close the quote, and write a quote inside a value twice."
        ) from None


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
        and header.title_rows == 0
        and bool(first_line.strip(f'{delimiter} \t\r"'))
        and first_line.count('"') % 2 == 0
        and all(len(row) == len(header.names) for row in first)
        and head.count("\r") == head.count("\r\n")
        and head.count("\r") in (0, head.count("\n"))
        and not (' "' in head and re.search(f'(^|[{delimiter}\n]) +"', head))
    )
