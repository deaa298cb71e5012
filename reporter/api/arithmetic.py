"""Scaled error for numbers that are already at hand."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reporter.errors import InputError


def scaled_error(
    true: ArrayLike, noisy: ArrayLike, scale: ArrayLike
) -> float | NDArray[np.float64]:
    """|noisy − true| ÷ scale: a number for numbers, and an array of the same shape for arrays."""
    if _have_different_indexes(true, noisy):
        raise InputError(
            "true and noisy have different indexes, so their rows may not belong together. "
            "Align them, or use reporter.analyze(noisy, truth=true), which keeps dropped groups."
        )
    try:
        # As floats first: unsigned counts would wrap around when subtracted.
        trues = np.asarray(true, dtype=np.float64)
        noisies = np.asarray(noisy, dtype=np.float64)
        scales = np.asarray(scale, dtype=np.float64)
        shape = np.broadcast_shapes(trues.shape, noisies.shape, scales.shape)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"true, noisy and scale must be numbers of matching shapes: {error}"
        ) from error
    if shape not in (trues.shape, noisies.shape, scales.shape):
        raise InputError(
            f"true has shape {trues.shape} and noisy {noisies.shape}. Make them match."
        )
    if not (np.isfinite(trues).all() and np.isfinite(noisies).all()):
        raise InputError("true and noisy must be finite. Give a dropped count as 0.")
    if not (np.isfinite(scales) & (scales > 0)).all():
        raise InputError("scale is the number of records, so it must be above 0.")
    errors: NDArray[np.float64] = np.abs(noisies - trues) / scales
    return errors if errors.ndim else float(errors)


def _have_different_indexes(true: object, noisy: object) -> bool:
    """Whether both are pandas objects, and their rows are labelled differently."""
    true_index: Any = getattr(true, "index", None)
    noisy_index: Any = getattr(noisy, "index", None)
    if not (hasattr(true_index, "equals") and hasattr(noisy_index, "equals")):
        return False  # the `index` of a list is a method
    return not true_index.equals(noisy_index)
