"""SQL for sums that do not depend on the order of the rows.

Floats add up differently in another order, so they are summed as integers, in one of two ways.

An error falls into a band of nine binary orders of magnitude, and is multiplied by its `unit`: the
power of two that takes the top of its band to 2^62. That keeps all 53 bits, for tiny errors and
huge ones alike. Bands are summed apart, and merge.py puts them together in a fixed order.

Any other value is split into its whole part and its fraction, which are summed apart.
"""

import math

from reporter.ingest.engines.engine import Engine

BITS = 62  # of a 64-bit integer, with room for a sign and for rounding
BAND_BITS = 9
SMALLEST = 1e-100  # stands in for 0 under the logarithm
BANDS = range(-37, 37)  # from there to the largest error allowed, 1e100


def band_of(engine: Engine, log_abs_error: str) -> str:
    """SQL for the band of an error, given its natural logarithm."""
    band_width = engine.literal(BAND_BITS * math.log(2))
    return f"CAST(floor({log_abs_error} / {band_width}) AS INTEGER)"


def unit_of(engine: Engine, band: str) -> str:
    """SQL for the power of two that takes the top of a band to 2^62."""
    units = [engine.literal(2.0 ** (BITS - BAND_BITS * (number + 1))) for number in BANDS]
    return engine.pick(units, f"{band} + {-BANDS.start}")


def whole_part(value: str) -> str:
    """SQL for the value rounded down, as an integer."""
    return f"CAST(floor({value}) AS BIGINT)"


def fraction_part(engine: Engine, value: str) -> str:
    """SQL for what `whole_part` leaves of the value, as an integer in units of 2^-62."""
    return f"CAST(({value} - floor({value})) * {engine.literal(2.0**BITS)} AS BIGINT)"


def from_parts(engine: Engine, whole: str, fraction: str) -> str:
    """SQL for the float that a sum of whole parts and a sum of fractions make together."""
    return f"(CAST({whole} AS DOUBLE) + CAST({fraction} AS DOUBLE) / {engine.literal(2.0**BITS)})"


def exact_total(engine: Engine, value: str) -> str:
    """SQL for the sum of values of up to 1e18."""
    whole = engine.exact_sum(whole_part(value))
    fraction = engine.exact_sum(fraction_part(engine, value))
    return from_parts(engine, whole, fraction)
