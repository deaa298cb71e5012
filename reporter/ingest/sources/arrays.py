"""Arrays, from .npy files or from memory, laid out as one row per value."""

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
from reporter.ingest.table import Table


def read_npy(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    limits.check_whole_size(origin, path.stat().st_size)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Mapped, so that a header that claims too much fails before it is allocated.
            values = np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError):
        if b"|O" in head_of(path).split(b"\n")[0]:
            raise pickled(origin) from None
        raise damaged(origin, ".npy") from None
    if values.offset + values.nbytes != path.stat().st_size:
        raise InputError(
            f"{origin} holds more than its header describes, as when several arrays are saved to "
            "one file. Stack them and save once."
        )
    return read_array(np.array(values), context)


def read_array(values: NDArray[Any], context: ReaderContext) -> Table:
    origin = context.origin
    if np.ma.is_masked(values):
        raise InputError(f"{origin} has masked values. Fill them first.")
    values = np.asarray(values)
    if values.size == 0:
        raise no_rows(origin)
    names = values.dtype.names or ()
    for dtype in [values.dtype[name] for name in names] or [values.dtype]:
        if dtype.kind not in ("iufUSbO" if names else "iuf"):
            raise InputError(f"{origin} holds values of type {dtype}. Save an array of numbers.")
    if names:
        columns = [_native(values[name].ravel()) for name in names]
        return arrow_table(names, columns, "NumPy array", context)
    return replace(
        arrow_table(["count"], [_native(values.ravel())], "NumPy array", context),
        array_shape=values.shape,
        row_name=lambda index: f"item {[int(at) for at in np.unravel_index(index, values.shape)]}",
    )


def _native(values: NDArray[Any]) -> NDArray[Any]:
    """Arrow takes neither the other byte order nor unusual widths of float."""
    is_odd_float = values.dtype.kind == "f" and values.dtype.itemsize not in (4, 8)
    return values.astype(float if is_odd_float else values.dtype.newbyteorder("="), copy=False)
