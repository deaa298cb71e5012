"""CSV and its relatives. A clean file goes to the engine as it lies; any other is rewritten."""

import importlib.util
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Inference
from reporter.ingest.sources.context import ReaderContext, no_rows
from reporter.ingest.sources.header import Header, find_header
from reporter.ingest.sources.staging import stage
from reporter.ingest.sources.text import CHUNK, chunks, lines_of
from reporter.ingest.table import SAMPLE_ROWS, CsvFile, Origin, Table, lazy_sample, numbered
from reporter.ingest.wording import counted, quoted

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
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
    has_quotes = any(b'"' in chunk for chunk in chunks(path))
    sample = head + _first_escaped_line(path, origin) if has_quotes else head
    offered = [stated] if stated else context.hints.best_splits(head, _delimiters_in(head))
    delimiter, escape = dialect_of(sample, offered)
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


def stated_delimiter(option: str | None) -> str | None:
    spelt_out = {name: delimiter for delimiter, name in DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = spelt_out.get(option or "", option)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\\\r\n\0'):
        raise InputError(
            f"--delimiter {quoted(option)} cannot separate cells. "
            f"Give one character, or one of: {', '.join(DELIMITERS.values())}."
        )
    return delimiter


def _delimiters_in(head: str) -> list[str]:
    """Those that stand in the last rows, which lie below any title. Labels have spaces too."""
    lines = [line.strip(" ") for line in re.sub('"[^"]*"', "x", head).splitlines() if line.strip()]
    last = lines[-3:]
    found = [one for one in "\t;|," if 2 * sum(one in line for line in last) >= len(last)]
    return found or [" " if all(" " in line for line in last[-2:]) else ","]


def _first_escaped_line(path: Path, origin: Origin) -> str:
    """It may lie far below the head."""
    if not any(b"\\" in chunk for chunk in chunks(path)):
        return ""
    return next(("\n" + line for line in lines_of(path, origin) if '\\"' in line), "")


def dialect_of(head: str, delimiters: list[str]) -> tuple[str, str | None]:
    """The delimiter, and the backslash if that is what escapes a quote, as in Spark's files."""
    if len(delimiters) == 1 and '\\"' not in head:
        return delimiters[0], None
    from clevercsv import Detector  # takes longer to import than most files take to read

    # Only the outline, since the library takes ' for a quote, and / or the \ of \"" for an escape.
    ends = re.escape("".join(delimiters)) + "\r\n"
    outline = re.sub(rf'\\""(?=[^{ends}])|[^{ends}"\\]+', "1", head)
    # It also favours many columns, and so the bars of a key such as a|b|c over one comma.
    outline = re.sub(rf"(1[{ends}])\1+", r"\1", outline)
    found = Detector().detect(outline, delimiters=delimiters)
    return (found and found.delimiter) or delimiters[0], (found and found.escapechar) or None


def _records(path: Path, delimiter: str, escape: str | None, origin: Origin) -> Iterator[Record]:
    """Every row that is not blank."""
    lines = lines_of(path, origin)
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = _csv.reader(
        lines, delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=True
    )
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
