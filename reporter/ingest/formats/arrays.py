"""Arrays, from .npy files or from memory, laid out as one row per value."""

import warnings
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.formats.frames import arrow_table
from reporter.ingest.formats.opening import Opening
from reporter.ingest.formats.parquet import damaged
from reporter.ingest.formats.staging import no_rows
from reporter.ingest.formats.text import head_of
from reporter.ingest.table import Table


def read_npy(path: Path, opening: Opening) -> Table:
    shown = opening.origin.shown
    limits.check_whole_size(shown, path.stat().st_size)
    try:
        with warnings.catch_warnings(action="ignore"):
            # Mapped, so that a header that claims too much fails before it is allocated.
            values = np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError):
        if b"|O" in head_of(path).split(b"\n")[0]:
            raise pickled(shown) from None
        raise damaged(shown, ".npy") from None
    if values.offset + values.nbytes != path.stat().st_size:
        raise InputError(
            f"{shown} holds more than its header describes, as when several arrays are saved to "
            "one file. Stack them and save once."
        )
    return read_array(np.array(values), "NumPy array", opening)


def pickled(shown: str) -> InputError:
    return InputError(
        f"{shown} holds pickled Python objects, which are never loaded because they can run code. "
        "Save an array of numbers, or a table as CSV or Parquet."
    )


def read_array(values: NDArray[Any], format_name: str, opening: Opening) -> Table:
    shown = opening.origin.shown
    if values.size == 0:
        raise no_rows(shown)
    names = values.dtype.names or ()
    for dtype in [values.dtype[name] for name in names] or [values.dtype]:
        if dtype.kind not in ("iufUSbO" if names else "iuf"):
            raise InputError(f"{shown} holds values of type {dtype}. Save an array of numbers.")
    if names:
        columns = [_native(values[name].ravel()) for name in names]
        return arrow_table(names, columns, format_name, opening)
    table = arrow_table(["count"], [_native(values.ravel())], format_name, opening)
    table.array_shape = values.shape
    table.place = lambda index: f"item {[int(at) for at in np.unravel_index(index, values.shape)]}"
    return table


def _native(values: NDArray[Any]) -> NDArray[Any]:
    """Arrow takes neither the other byte order nor unusual widths of float."""
    is_odd_float = values.dtype.kind == "f" and values.dtype.itemsize not in (4, 8)
    return values.astype(float if is_odd_float else values.dtype.newbyteorder("="), copy=False)
