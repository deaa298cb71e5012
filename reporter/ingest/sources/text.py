"""Turns the bytes of any text format into UTF-8: the one place that knows gzip and encodings."""

import codecs
import gzip
import math
import re
import shutil
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Inference
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.table import Origin
from reporter.ingest.wording import quoted

CHUNK = 1 << 20
LINE_END = re.compile(rb"[\r\n]")
# What is read without --encoding. Given more to choose from, the library garbles short labels.
ENCODINGS = {
    "cp1252": Inference("encoding", "Windows-1252", "bytes that are not UTF-8"),
    "utf_16": Inference("encoding", "UTF-16", "the file's first bytes"),
    "utf_16_le": Inference("encoding", "UTF-16LE", "the file's first bytes"),
    "utf_16_be": Inference("encoding", "UTF-16BE", "the file's first bytes"),
    "utf_32": Inference("encoding", "UTF-32", "the file's first bytes"),
}


def head_of(path: Path, size: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def survey_lines(path: Path, origin: Origin) -> tuple[int, bool]:
    """The longest line, if that is longer than a chunk, and whether there is any quote.

    An overlong line is refused as its bytes go by, before anything holds it in memory.
    """
    length = longest = 0
    has_quotes = False
    for chunk in _chunks(path):
        first = LINE_END.search(chunk)
        length += first.start() if first else len(chunk)
        longest = max(longest, length)
        if longest > limits.LINE_BYTES:
            raise InputError(
                f"{origin} has a line of more than {limits.LINE_BYTES // limits.MEGABYTE} MB, "
                "which is the limit. Check that it is a table with one row to a line."
            )
        if first:
            length = len(chunk) - 1 - max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
        has_quotes = has_quotes or b'"' in chunk
    return longest, has_quotes


def count_lines(path: Path) -> int:
    """Without the empty ones at the end."""
    breaks = trailing = 0
    for chunk in _chunks(path):
        breaks += chunk.count(b"\n")
        trailing = chunk.count(b"\n", len(chunk.rstrip(b"\r\n")))
    return breaks - trailing + 1


def gunzip(path: Path, context: ReaderContext) -> Path:
    """Unpacked here and not by the engine, so that the checksum is verified."""
    origin, target = context.origin, context.job.workspace.new_path()
    size = unbroken = 0
    with gzip.open(path) as packed, target.open("wb") as unpacked:
        try:
            while chunk := packed.read(CHUNK):
                size += len(chunk)
                unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
                # So much without a line break can only be a format that is read whole.
                limits.check_whole_size(origin, unbroken)
                unpacked.write(chunk)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(
                f"{origin} is cut short or damaged: gzip stops after {size:,} bytes. "
                "Copy or write the file again."
            ) from None
    return target


def as_utf8(path: Path, context: ReaderContext) -> tuple[Path, tuple[Inference, ...]]:
    """The file itself if the engines can take it as it is, and otherwise a copy that they can."""
    origin, stated = context.origin, context.job.options.encoding
    encoding = _codec(stated) if stated else "utf-8"
    fault = _first_fault(path)
    if fault is None and encoding == "utf-8":
        return path, ()
    if fault is not None and not stated:
        encoding = _detected_encoding(path, fault) or encoding
    if encoding != "utf-8":
        path = _transcode(path, encoding, context)
        fault = _first_fault(path)
    if fault is not None:
        raise InputError(
            f"{origin}, line {_line_at(path, fault)} has a NUL or bytes that are not UTF-8 text. "
            "If the file is whole, name its encoding with --encoding or save it as UTF-8."
        )
    return path, () if stated else (ENCODINGS[encoding],)


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(name)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(name).name


def _first_fault(path: Path) -> int | None:
    """The offset of a byte that an engine would stop at: a NUL, or one that is not UTF-8."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    offset = 0
    try:
        for chunk in _chunks(path):
            if b"\0" in chunk:
                return offset + chunk.index(0)
            if not chunk.isascii() or decoder.getstate()[0]:
                decoder.decode(chunk)
            offset += len(chunk)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return offset + error.start
    return None


def _detected_encoding(path: Path, fault: int) -> str | None:
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        file.seek(fault - fault % CHUNK)
        sample = file.read(CHUNK)
    # Almost any bytes pass for UTF-16, in which every digit would have a zero byte.
    possible = list(ENCODINGS) if 0 in sample else ["cp1252"]
    # A table is no prose, so no reading is dropped as a mess. The right one has digits or lines.
    ranked = from_bytes(sample, cp_isolation=possible, threshold=math.inf)
    encoding = next((match.encoding for match in ranked if re.search("[0-9\n]", str(match))), None)
    # In a file that is partly UTF-8, any one reading would spell some label in two ways.
    so_far = islice(_chunks(path), fault // CHUNK + 1)
    is_mixed = encoding == "cp1252" and not all(c.decode(errors="ignore").isascii() for c in so_far)
    return None if is_mixed else encoding


def _transcode(path: Path, encoding: str, context: ReaderContext) -> Path:
    target = context.job.workspace.new_path()
    try:
        with (
            path.open(encoding=encoding, newline="") as text,
            target.open("w", encoding="utf-8", newline="") as copy,
        ):
            shutil.copyfileobj(text, copy, CHUNK)
    except UnicodeError:
        raise InputError(
            f"{context.origin} has bytes that are not {encoding} text. If the file is whole, name "
            "its encoding with --encoding or save it as UTF-8."
        ) from None
    return target


def _line_at(path: Path, offset: int) -> int:
    chunks = zip(range(0, offset, CHUNK), _chunks(path), strict=False)
    return 1 + sum(chunk.count(b"\n", 0, offset - start) for start, chunk in chunks)
