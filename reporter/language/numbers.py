"""Numbers as they are printed: plain decimals that never mislead by their rounding."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_CEILING, Context, Decimal, localcontext
from functools import lru_cache
from itertools import product

from babel import Locale
from babel.numbers import (
    NumberFormatError,
    format_decimal,
    format_percent,
    get_decimal_symbol,
    get_group_symbol,
    parse_decimal,
)

from reporter.language.spoken import spoken
from reporter.levels import level_of, round_float_noise, rounded, use_of

# Significant digits.
PROSE = 2  # in a sentence
TABLE = 3  # in a table
ALL_DIGITS = 12

_EVERY_FLOAT = Context(prec=700)  # whatever precision the caller has set for its own decimals


def number(value: float, digits: int = PROSE) -> str:
    """A value to `digits` significant digits, never with an exponent."""
    if math.isinf(value):
        return "∞"
    return _localised(format_decimal, f"{value:.{digits - 1}e}")


def _localised(style: Callable[..., str], decimal: str) -> str:
    """A decimal such as "1.2e+03" in the spoken language. `style` is a formatter of Babel's."""
    return _formatted(style, decimal, spoken().locale)


@lru_cache(maxsize=4096)
def _formatted(style: Callable[..., str], decimal: str, locale: Locale) -> str:
    with localcontext(_EVERY_FLOAT):
        value = Decimal(decimal).normalize()
        if get_group_symbol(locale) == "'":
            # Babel takes two of these for quotation marks, and drops them.
            text = style(abs(value), locale="en", decimal_quantization=False)
            text = text.translate({ord(","): "’", ord("."): get_decimal_symbol(locale)})
        else:
            text = style(abs(value), locale=locale, decimal_quantization=False)
    return f"−{text}" if value < 0 else text


def is_singular(text: str) -> bool:
    """Whether a number, as it is printed, takes the singular. In French, 1,5 does."""
    locale = spoken().locale
    try:
        with localcontext(_EVERY_FLOAT):
            return locale.plural_form(parse_decimal(text, locale)) == "one"
    except NumberFormatError:
        return False


def amount(value: float, digits: int = PROSE) -> str:
    """A number of people, who come in whole numbers from 10 up."""
    return number(value, PROSE if abs(value) < 99.5 else digits)


def about(groups: float) -> str:
    """An average number of groups: whole from 10 up, and never 0 unless it is."""
    return exact(round(groups)) if groups >= 10 else number(groups)


def rounded_up(value: float) -> str:
    """A bound to two digits, rounded up because rounding down would make it untrue."""
    return number(two_digits_up(value))


def two_digits_up(value: float) -> float:
    """The smallest value of two significant digits that is not below `value`."""
    return float(Context(PROSE, ROUND_CEILING).create_decimal(repr(round_float_noise(value))))


def exact(value: float) -> str:
    """A count or a declared parameter, in full."""
    if isinstance(value, int):
        return _localised(format_decimal, str(int(value)))
    return number(value, ALL_DIGITS)


def whole(value: float) -> str:
    """A size that a count must reach, which is never a fraction of a person."""
    if value < 10:
        value = max(1, math.ceil(round_float_noise(value)))
    return number(value)


def scaled(value: float, digits: int = PROSE) -> str:
    """A scaled error, with digits enough to show its level."""
    return number(value, _digits_for_level(value, digits))


def scaled_percent(value: float) -> str:
    """A scaled error as a percentage, with digits enough to show its level."""
    return percent(value, _digits_for_level(value, PROSE))


def span(ends: Sequence[float], digits: int = TABLE, unit: float = 1) -> str:
    """An interval as in "1.2 to 3.4", with its ends multiplied by `unit`."""
    low, high = (end * unit for end in ends)
    shown = digits_apart((low, high), digits)
    return f"{number(low, shown)} to {number(high, shown)}"


def digits_apart(ends: Sequence[float] | None, digits: int = TABLE) -> int:
    """The digits for an interval: up to three more where its ends would otherwise look alike."""
    if ends:
        for shown in range(digits, digits + 4):
            if rounded(ends[0], shown) != rounded(ends[1], shown):
                return shown
    return digits


def signed(value: float, digits: int = TABLE) -> str:
    """A number, with a plus sign if it is positive."""
    return _plus_sign(value) + number(value, digits)


def signed_amount(value: float) -> str:
    """A number of people, with a plus sign if it is positive."""
    return _plus_sign(value) + amount(value, TABLE)


def _plus_sign(value: float) -> str:
    return "+" if value > 0 else ""


def percent(share: float, digits: int = PROSE, tolerance: float | None = None) -> str:
    """A share as a percentage: never 100% unless it is, nor on the wrong side of `tolerance`."""

    def misleads(shown: float) -> bool:
        if tolerance and use_of(shown, tolerance) != use_of(share, tolerance):
            return True
        return (shown == 1) != (round_float_noise(share) == 1)

    while digits < ALL_DIGITS and misleads(rounded(share, digits)):
        digits += 1
    return _localised(format_percent, f"{share:.{digits - 1}e}")


def per_hundred(share: float, limit: float, places: int = 2) -> str:
    """The 97 of "97 in 100": never 0 or 100 unless it is, nor on the wrong side of `limit`."""

    def sides(value: float) -> tuple[bool, bool, bool]:
        return value > 0, value >= limit, value >= 1

    while places < ALL_DIGITS and sides(round(share, places)) != sides(share):
        places += 1
    return exact(round_float_noise(100 * round(share, places)))


def times(ratio: float, digits: int = PROSE) -> str:
    """A ratio as in "2.5×"."""
    return f"{number(ratio, digits)}×"


def digits_to_tell(values: Sequence[float | None], limits: Sequence[float | None]) -> int:
    """The fewest digits at which each value still shows which side of each limit it is on."""
    known_values = [round_float_noise(value) for value in values if value is not None]
    known_limits = [limit for limit in limits if limit is not None]
    pairs = list(product(known_values, known_limits))
    for digits in range(TABLE, ALL_DIGITS):
        if all(_keeps_side(value, limit, digits) for value, limit in pairs):
            return digits
    return ALL_DIGITS


def _keeps_side(value: float, limit: float, digits: int) -> bool:
    """Whether a value is still above, below or at a limit when it is rounded."""
    shown = rounded(value, digits)
    return (shown > limit, shown < limit) == (value > limit, value < limit)


def _digits_for_level(value: float, digits: int) -> int:
    """A scaled error gets a third digit where two would seem to put it in another level."""
    return digits if level_of(rounded(value, digits)) == level_of(value) else TABLE
