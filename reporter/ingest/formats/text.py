"""Turns the bytes of any text format into UTF-8: the one place that knows gzip and encodings."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Inference
from reporter.ingest.wording import quoted
from reporter.ingest.workspace import Workspace

CHUNK = 1 << 20
LINE_END = re.compile(rb"[\r\n]")
# UTF-32 first: its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}


def head_of(path: Path, size: int = 4096) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


@dataclass(frozen=True)
class Lines:
    longest: int  # exact only where that is longer than a chunk
    has_quotes: bool


def survey_lines(path: Path, shown: str) -> Lines:
    """Refuses an overlong line as its bytes go by, before anything holds it in memory."""
    length = longest = 0
    has_quotes = False
    for chunk in _chunks(path):
        first = LINE_END.search(chunk)
        length += first.start() if first else len(chunk)
        longest = max(longest, length)
        if longest > limits.LINE_BYTES:
            raise InputError(
                f"{shown} has a line of more than {limits.LINE_BYTES // limits.MEGABYTE} MB, which "
                "is the limit. Check that it is a table with one row to a line."
            )
        if first:
            length = len(chunk) - 1 - max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
        has_quotes = has_quotes or b'"' in chunk
    return Lines(longest, has_quotes)


def count_lines(path: Path) -> int:
    """Without the empty ones at the end."""
    breaks = trailing = 0
    for chunk in _chunks(path):
        breaks += chunk.count(b"\n")
        trailing = chunk.count(b"\n", len(chunk.rstrip(b"\r\n")))
    return breaks - trailing + 1


def gunzip(path: Path, shown: str, space: Workspace) -> Path:
    """Unpacked here and not by the engine, so that the checksum is verified."""
    target = space.new_path()
    size = unbroken = 0
    with gzip.open(path) as packed, target.open("wb") as unpacked:
        try:
            while chunk := packed.read(CHUNK):
                size += len(chunk)
                unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
                # So much without a line break can only be a format that is read whole.
                limits.check_whole_size(shown, unbroken)
                unpacked.write(chunk)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(
                f"{shown} is cut short or damaged: gzip stops after {size:,} bytes. "
                "Copy or write the file again."
            ) from None
    return target


def as_utf8(
    path: Path, shown: str, stated: str | None, space: Workspace
) -> tuple[Path, list[Inference]]:
    """The file itself if it is UTF-8 already, and otherwise a copy that is."""
    if marked := _marked_encoding(head_of(path)) if not stated else None:
        inference = Inference("encoding", marked, "the file's first bytes")
        return _transcode(path, shown, marked, space), [inference]
    if stated and _codec(stated) != "utf-8":
        return _transcode(path, shown, stated, space), []
    if _is_utf8(path, shown, is_stated=bool(stated)):
        return path, []
    inference = Inference("encoding", "Windows-1252", "bytes that are not UTF-8")
    return _transcode(path, shown, "Windows-1252", space), [inference]


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(name)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(name).name


def _marked_encoding(head: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    for encoding, high, low in (("UTF-16LE", 1, 0), ("UTF-16BE", 0, 1)):
        if head[high::2].count(0) > len(head) / 4 > 8 * head[low::2].count(0):
            return encoding
    return None


def _is_utf8(path: Path, shown: str, *, is_stated: bool) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    has_accents = False
    offset = 0
    try:
        for chunk in _chunks(path):
            if b"\0" in chunk:
                raise _not_text(path, shown, offset + chunk.index(0))
            if not chunk.isascii() or decoder.getstate()[0]:
                has_accents |= not decoder.decode(chunk).isascii()
            offset += len(chunk)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        # Partly UTF-8: any one reading would spell some label in two ways.
        if is_stated or has_accents or not error.object.decode(errors="ignore").isascii():
            raise _undecodable(f"{shown}, line {_line_at(path, offset + error.start)}") from None
        return False
    return True


def _transcode(path: Path, shown: str, encoding: str, space: Workspace) -> Path:
    target = space.new_path()
    decoder = codecs.getincrementaldecoder(encoding)()
    with target.open("w", encoding="utf-8", newline="") as copy:
        try:
            for chunk in _chunks(path):
                copy.write(decoder.decode(chunk))
            copy.write(decoder.decode(b"", final=True))
        except UnicodeError:
            raise _undecodable(shown, encoding) from None
    _is_utf8(target, shown, is_stated=True)
    return target


def _line_at(path: Path, offset: int) -> int:
    line = 1
    for start, chunk in zip(range(0, offset, CHUNK), _chunks(path), strict=False):
        line += chunk.count(b"\n", 0, offset - start)
    return line


def _undecodable(place: str, encoding: str = "UTF-8") -> InputError:
    return InputError(
        f"{place} has bytes that are not {encoding} text. If the file is whole, name its encoding "
        "with --encoding or save it as UTF-8."
    )


def _not_text(path: Path, shown: str, offset: int) -> InputError:
    return InputError(
        f"{shown}, line {_line_at(path, offset)} has a NUL byte, so the file is damaged or is not "
        "text. Save it again as CSV, JSON, Parquet or Excel, or name its --encoding."
    )
