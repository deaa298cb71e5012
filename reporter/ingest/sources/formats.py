"""Chooses the reader for a file by its first bytes, and for a frame by its type."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from reporter.ingest.sources.arrays import read_array, read_npy
from reporter.ingest.sources.context import ReaderContext, damaged
from reporter.ingest.sources.delimited import read_delimited
from reporter.ingest.sources.excel import read_excel
from reporter.ingest.sources.foreign import refuse_foreign
from reporter.ingest.sources.frames import library_of, read_frame, read_spark_frame
from reporter.ingest.sources.json_text import read_json
from reporter.ingest.sources.pandas_metadata import read_parquet_with_keys
from reporter.ingest.sources.text import as_utf8, gunzip, head_of
from reporter.ingest.table import Table

# By the first bytes of the file.
READERS: dict[bytes, Callable[[Path, ReaderContext], Table]] = {
    b"PAR1": read_parquet_with_keys,
    b"\x93NUMPY": read_npy,
    b"PK\x03\x04": read_excel,  # a zip archive
    b"\xd0\xcf\x11\xe0": read_excel,  # .xls
}
GZIP = b"\x1f\x8b"
BINARY_SUFFIXES = {".parquet": "Parquet", ".npy": ".npy", ".xlsx": "Excel"}
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# An object, a list of objects or lists, or a list of numbers, but no header such as "[km]".
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[\[{]|\[[-+\d\s.,eE]*(\]\s*)?$)')


def open_table(context: ReaderContext) -> Table:
    """Open a frame, or a file on this machine, with the reader for its format."""
    frame, path = context.origin.frame, context.origin.path
    if library_of(frame) == "pyspark":
        return read_spark_frame(frame, "Spark frame", context)
    if isinstance(frame, np.ndarray):
        return read_array(frame, context)
    if path is None:
        return read_frame(frame, context)
    if not head_of(path).startswith(GZIP):
        return _open_file(path, context)
    table = _open_file(gunzip(path, context), context)
    return replace(table, format=f"{table.format} (gzip)")


def _open_file(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    head = head_of(path)
    for signature, reader in READERS.items():
        if head.startswith(signature):
            return reader(path, context)
    suffix = Path(origin.name.lower().removesuffix(".gz")).suffix
    refuse_foreign(head, suffix, origin)
    if suffix in BINARY_SUFFIXES:
        raise damaged(origin, BINARY_SUFFIXES[suffix])
    utf8_path, inferences = as_utf8(path, context)
    if suffix in JSON_SUFFIXES or JSON_START.match(head_of(utf8_path)):
        table = read_json(utf8_path, context)
    else:
        table = read_delimited(utf8_path, context)
    return replace(table, inferences=inferences + table.inferences)
