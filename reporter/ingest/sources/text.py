"""Unpacks gzip, and turns the bytes of any text format into UTF-8."""

import codecs
import gzip
import math
import re
import shutil
import zlib
from collections.abc import Iterator
from itertools import dropwhile, islice
from pathlib import Path

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, damaged
from reporter.ingest.table import Origin
from reporter.ingest.wording import quoted
from reporter.tallies.reading import Inference

CHUNK = 1 << 20
# What is read without --encoding, besides UTF-8. Given more, the library garbles short labels.
ENCODINGS = {
    "cp1252": Inference("encoding", "Windows-1252", "bytes that are not UTF-8"),
    "utf_16": Inference("encoding", "UTF-16", "the file's first bytes"),
    "utf_16_le": Inference("encoding", "UTF-16LE", "the file's first bytes"),
    "utf_16_be": Inference("encoding", "UTF-16BE", "the file's first bytes"),
    "utf_32": Inference("encoding", "UTF-32", "the file's first bytes"),
}


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def lines_of(path: Path, origin: Origin) -> Iterator[str]:
    """With their ends as they are. An overlong one is refused before memory holds all of it."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        while line := file.readline(limits.LINE_BYTES + 1):
            if len(line) > limits.LINE_BYTES:
                raise limits.line_too_long(origin)
            yield line


def gunzip(path: Path, context: ReaderContext) -> Path:
    """Unpacked here and not by the engine, so that the checksum is verified."""
    target = context.job.workspace.new_path()
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, CHUNK)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise damaged(context.origin, "gzip") from None
    return target


def as_utf8(path: Path, context: ReaderContext) -> tuple[Path, tuple[Inference, ...]]:
    """The file itself if it is UTF-8, and otherwise a copy that is."""
    stated = context.job.options.encoding
    beyond_ascii = dropwhile(lambda chunk: chunk.isascii() and 0 not in chunk, chunks(path))
    sample = b"".join(islice(beyond_ascii, 2))  # a character may lie across two chunks
    if not (sample or stated):
        return path, ()
    encoding = _codec(stated) if stated else _encoding_of(sample)
    pieces = _decoded(path, encoding, context.origin)
    if encoding == "utf-8":
        for _ in pieces:
            pass  # only checked
        return path, ()
    target = context.job.workspace.new_path()
    with target.open("w", encoding="utf-8", newline="") as copy:
        copy.writelines(pieces)
    return target, () if stated else (ENCODINGS[encoding],)


def _encoding_of(sample: bytes) -> str:
    # The library is not asked about UTF-8, in which it takes a lone € or ε for Windows-1252.
    if 0 not in sample and not sample.decode(errors="ignore").isascii():
        return "utf-8"
    from charset_normalizer import from_bytes

    # Almost any bytes pass for UTF-16, in which every digit would have a zero byte.
    offered = list(ENCODINGS) if 0 in sample else ["cp1252"]
    # A table is no prose, so no reading is dropped as a mess. The right one has digits or lines.
    readings = from_bytes(sample, cp_isolation=offered, threshold=math.inf)
    return next((one.encoding for one in readings if re.search("[0-9\n]", str(one))), "utf-8")


def _codec(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(name)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(name).name


def _decoded(path: Path, encoding: str, origin: Origin) -> Iterator[str]:
    def not_text(line: int, found: str) -> InputError:
        return InputError(
            f"{origin}, line {line} has {found}. If the file is whole, save it as UTF-8 or name "
            "its encoding with --encoding."
        )

    line = 1
    try:
        for text in codecs.iterdecode(chunks(path), encoding):
            line += text.partition("\0")[0].count("\n")
            if "\0" in text:
                raise not_text(line, "a NUL")
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise not_text(line, f"bytes that are not {encoding} text") from None
