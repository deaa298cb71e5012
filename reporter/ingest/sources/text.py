"""Unpacks gzip, and turns the bytes of any text format into UTF-8."""

import codecs
import gzip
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

CHUNK = 1 << 20  # bytes that are read at a time
HEAD_BYTES = 4096
UTF8 = ("utf-8", "utf-8-sig")  # without and with a byte-order mark
# What else is read without --encoding, by Python's name for it, and how the report records that.
OTHER_ENCODINGS = {
    "cp1252": Inference("encoding", "Windows-1252", "bytes that are not UTF-8"),
    "utf-16": Inference("encoding", "UTF-16", "the file's first bytes"),
    "utf-16-le": Inference("encoding", "UTF-16LE", "the file's first bytes"),
    "utf-16-be": Inference("encoding", "UTF-16BE", "the file's first bytes"),
    "utf-32": Inference("encoding", "UTF-32", "the file's first bytes"),
}


def head_of(path: Path) -> bytes:
    """Read a file's first bytes, which are enough to tell its format."""
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def chunks(path: Path) -> Iterator[bytes]:
    """Yield a file's bytes in pieces, so that memory never holds all of them."""
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def lines_of(path: Path, origin: Origin) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, with their ends as they are.

    An overlong line is refused before memory holds all of it.
    """
    with path.open(encoding="utf-8-sig", newline="") as file:
        while line := file.readline(limits.LINE_BYTES + 1):
            if len(line) > limits.LINE_BYTES:
                raise limits.line_too_long(origin)
            yield line


def gunzip(path: Path, context: ReaderContext) -> Path:
    """Unpack a gzip file into the workspace. Unlike the engine, this verifies the checksum."""
    target = context.job.workspace.new_path()
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, CHUNK)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise damaged(context.origin, "gzip") from None
    return target


def as_utf8(path: Path, context: ReaderContext) -> tuple[Path, tuple[Inference, ...]]:
    """Return the file itself if it is UTF-8, or else a copy that is, and what was inferred."""
    stated = context.job.options.encoding
    if stated:
        encoding = _stated_encoding(stated)
    elif sample := _sample_beyond_ascii(path):
        encoding = _detected_encoding(sample, context.origin)
    else:
        return path, ()

    pieces = _decoded(path, encoding, context.origin)
    if encoding in UTF8:
        for _ in pieces:
            pass  # only checked
        return path, ()
    target = context.job.workspace.new_path()
    with target.open("w", encoding="utf-8", newline="") as copy:
        copy.writelines(pieces)
    if stated:
        return target, ()
    return target, (OTHER_ENCODINGS[encoding],)


def _sample_beyond_ascii(path: Path) -> bytes:
    """Take the first part of a file that says anything about its encoding. Plain ASCII has none."""
    remaining = dropwhile(lambda chunk: chunk.isascii() and b"\0" not in chunk, chunks(path))
    return b"".join(islice(remaining, 2))  # a character may lie across two chunks


def _detected_encoding(sample: bytes, origin: Origin) -> str:
    import chardet

    detected = chardet.detect(
        sample,
        max_bytes=len(sample),
        include_encodings=[*UTF8, *OTHER_ENCODINGS],
        no_match_encoding=None,
    )
    if detected["encoding"] is None:
        raise InputError(
            f"{origin} is not text in an encoding that can be recognized. If the file is whole, "
            "save it as UTF-8 or give --encoding."
        )
    return codecs.lookup(detected["encoding"]).name


def _stated_encoding(name: str) -> str:
    """Return Python's name for the value of --encoding."""
    try:
        "a".encode(name)  # unlike a look-up, this also refuses codecs such as base64
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(name)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    return codecs.lookup(name).name


def _decoded(path: Path, encoding: str, origin: Origin) -> Iterator[str]:
    """Yield a file's text in pieces, and refuse the first line that is not text."""
    line = 1
    try:
        for text in codecs.iterdecode(chunks(path), encoding):
            before_nul, nul, _ = text.partition("\0")
            line += before_nul.count("\n")
            if nul:
                raise _not_text(origin, line, "a NUL")
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise _not_text(origin, line, f"bytes that are not {encoding} text") from None


def _not_text(origin: Origin, line: int, fault: str) -> InputError:
    return InputError(
        f"{origin}, line {line} has {fault}. If the file is whole, save it as UTF-8 or name "
        "its encoding with --encoding."
    )
