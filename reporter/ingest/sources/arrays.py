"""Reads NumPy arrays, from .npy files or from memory, as tables of one row per value."""

import warnings
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, damaged, no_rows
from reporter.ingest.sources.foreign import pickled
from reporter.ingest.sources.frames import arrow_table
from reporter.ingest.sources.text import head_of
from reporter.ingest.table import Origin, Table

NUMBER_DTYPE_KINDS = "iuf"
FIELD_DTYPE_KINDS = "iufUSbO"  # a field may also be a key: text, bytes, booleans or objects


def read_npy(path: Path, context: ReaderContext) -> Table:
    """Open a .npy file as a table, without ever unpickling."""
    origin = context.origin
    limits.check_whole_size(origin, path.stat().st_size)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Mapped, so that a header that claims too much fails before it is allocated.
            values = np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError):
        npy_header = head_of(path).split(b"\n")[0]
        if b"|O" in npy_header:  # the type of Python objects
            raise pickled(origin) from None
        raise damaged(origin, ".npy") from None
    if values.offset + values.nbytes != path.stat().st_size:
        raise InputError(
            f"{origin} holds more than its header describes, as when several arrays are saved to "
            "one file. Stack them and save once."
        )
    return read_array(np.array(values), context)


def read_array(values: NDArray[Any], context: ReaderContext) -> Table:
    """Open an array as a column of counts, or a structured array as a column for each field."""
    origin = context.origin
    if np.ma.is_masked(values):
        raise InputError(f"{origin} has masked values. Fill them first.")
    values = np.asarray(values)
    if values.size == 0:
        raise no_rows(origin)

    fields = values.dtype.names
    if fields:
        for field in fields:
            _check_type(values.dtype[field], FIELD_DTYPE_KINDS, origin)
        columns = [_for_arrow(values[field].ravel()) for field in fields]
        return arrow_table(fields, columns, "NumPy array", context)

    def item_name(index: int) -> str:
        position = np.unravel_index(index, values.shape)
        return f"item {list(map(int, position))}"

    _check_type(values.dtype, NUMBER_DTYPE_KINDS, origin)
    table = arrow_table(["count"], [_for_arrow(values.ravel())], "NumPy array", context)
    return replace(table, array_shape=values.shape, row_name=item_name)


def _check_type(dtype: np.dtype[Any], allowed_kinds: str, origin: Origin) -> None:
    if dtype.kind not in allowed_kinds:
        raise InputError(f"{origin} holds values of type {dtype}. Save an array of numbers.")


def _for_arrow(values: NDArray[Any]) -> NDArray[Any]:
    """Convert what Arrow does not take: unusual widths of float, and the other byte order."""
    if values.dtype.kind == "f" and values.dtype.itemsize not in (4, 8):
        return values.astype(float)
    return values.astype(values.dtype.newbyteorder("="), copy=False)
