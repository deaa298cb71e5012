"""What a size of error means: the five levels, and whether one count can be used."""

from typing import Literal

Level = Literal["low", "slight", "moderate", "substantial", "high"]
Use = Literal["dependable", "rough", "unreliable"]

LEVELS: tuple[Level, ...] = ("low", "slight", "moderate", "substantial", "high")
EDGES = (0.0001, 0.001, 0.01, 0.1)  # the scaled errors at which one level gives way to the next
DEFAULT_TOLERANCE = 0.1
DEFAULT_COVERAGE = 0.95
ROUGH_TOLERANCES = 3  # a count is still rough when it is off by this many tolerances


def rounded(value: float, digits: int) -> float:
    """`value` rounded to `digits` significant digits."""
    return float(f"{value:.{digits - 1}e}")


def round_float_noise(value: float) -> float:
    """`value` without the rounding error of binary arithmetic, so that 0.3 ÷ 0.1 is 3."""
    return rounded(value, 12)


def level_of(scaled_error: float) -> Level:
    """The level of a scaled error as it is printed.

    An edge has the lower level, but for the last.
    """
    value = rounded(scaled_error, 3)
    if value >= EDGES[-1]:
        return "high"
    return LEVELS[sum(value > edge for edge in EDGES)]


def rough_limit(tolerance: float) -> float:
    """The relative error up to which a count is rough rather than unreliable."""
    return round_float_noise(tolerance * ROUGH_TOLERANCES)


def use_of(relative_error: float, tolerance: float) -> Use:
    """What a count with this relative error is fit for."""
    tolerances = round_float_noise(relative_error / tolerance)
    if tolerances <= 1:
        return "dependable"
    if tolerances <= ROUGH_TOLERANCES:
        return "rough"
    return "unreliable"
