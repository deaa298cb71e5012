"""Scaled error for numbers that are already at hand."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reporter.errors import InputError


def scaled_error(
    true: ArrayLike, noisy: ArrayLike, scale: ArrayLike
) -> float | NDArray[np.float64]:
    """|noisy − true| ÷ scale: a number for numbers, and an array of the same shape for arrays."""
    true_labels, noisy_labels = (getattr(values, "index", None) for values in (true, noisy))
    if _differently_labelled(true_labels, noisy_labels):
        raise InputError(
            "true and noisy have different indexes, so their rows may not belong together. "
            "Align them, or use reporter.analyze(noisy, truth=true), which keeps dropped groups."
        )
    try:
        # As floats first: unsigned counts would wrap around when subtracted.
        trues, noisies, scales = (np.asarray(v, dtype=np.float64) for v in (true, noisy, scale))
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


def _differently_labelled(one: Any, other: Any) -> bool:
    return hasattr(one, "equals") and hasattr(other, "equals") and not one.equals(other)
