"""Chooses the reader for a file by its first bytes, and for a frame by its type."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from reporter.errors import InputError
from reporter.ingest.formats.arrays import pickled, read_array, read_npy
from reporter.ingest.formats.delimited import read_delimited
from reporter.ingest.formats.frames import library_of, read_frame, read_spark_frame
from reporter.ingest.formats.json_text import read_json
from reporter.ingest.formats.opening import Opening
from reporter.ingest.formats.parquet import damaged, read_parquet
from reporter.ingest.formats.text import as_utf8, gunzip, head_of
from reporter.ingest.table import Table


def _read_excel(path: Path, opening: Opening) -> Table:
    from reporter.ingest.formats.excel import read_excel  # keeps calamine out of other runs

    return read_excel(path, opening)


READERS: dict[bytes, Callable[[Path, Opening], Table]] = {
    b"PAR1": read_parquet,
    b"\x93NUMPY": read_npy,
    b"PK\x03\x04": _read_excel,
    b"\xd0\xcf\x11\xe0": _read_excel,
}
GZIP = b"\x1f\x8b"
PICKLE = re.compile(rb"\x80[\x02-\x05]")
OTHER_FORMATS = {
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ": "compressed with xz",
    b"BZh91AY": "compressed with bzip2",
    b"ARROW1": "an Arrow (Feather) file",
    b"SQLite format": "an SQLite database",
    b"%PDF-": "a PDF",
    b"version https://git-lfs": "a Git LFS pointer, not the file itself",
}
BINARY_SUFFIXES = {".parquet": "Parquet", ".npy": ".npy", ".xlsx": "Excel"}
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[\[{]|\[[-+\d\s.,eE]*(\]\s*)?$)')


def open_table(opening: Opening) -> Table:
    frame, path = opening.origin.frame, opening.origin.path
    if path is None:
        if library_of(frame) == "pyspark":
            return read_spark_frame(frame, "Spark frame", opening)
        if isinstance(frame, np.ndarray):
            if np.ma.is_masked(frame):
                raise InputError(f"{opening.origin.shown} has masked values. Fill them first.")
            return read_array(np.asarray(frame), "NumPy array", opening)
        return read_frame(frame, opening)
    if not head_of(path).startswith(GZIP):
        return _open_file(path, opening)
    table = _open_file(gunzip(path, opening.origin.shown, opening.space), opening)
    table.format += " (gzip)"
    return table


def _open_file(path: Path, opening: Opening) -> Table:
    shown = opening.origin.shown
    head = head_of(path)
    for signature, reader in READERS.items():
        if head.startswith(signature):
            return reader(path, opening)
    if PICKLE.match(head):
        raise pickled(shown)
    for signature, description in OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(
                f"{shown} is {description}. Give the results as CSV, JSON, Parquet, Excel or "
                ".npy, plain or gzipped."
            )
    suffix = Path(opening.origin.name.lower().removesuffix(".gz")).suffix
    if head and suffix in BINARY_SUFFIXES:
        raise damaged(shown, BINARY_SUFFIXES[suffix])
    text, inferences = as_utf8(path, shown, opening.options.encoding, opening.space)
    is_json = suffix in JSON_SUFFIXES or JSON_START.match(head_of(text))
    table = (read_json if is_json else read_delimited)(text, opening)
    table.inferences[:0] = inferences
    return table
