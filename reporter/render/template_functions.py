"""The filters and global functions that every template can use. Users' templates rely on them."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import jinja2

from reporter.compat.levels import TEMPLATE_LEVELS
from reporter.language import grammar, numbers
from reporter.render.page_one import type_size

# Each is a filter under the name of its function.
_LANGUAGE_FILTERS: tuple[Callable[..., object], ...] = (
    numbers.is_singular,
    numbers.number,
    numbers.amount,
    numbers.per_hundred,
    numbers.rounded_up,
    numbers.exact,
    numbers.whole,
    numbers.scaled,
    numbers.scaled_percent,
    numbers.signed,
    numbers.signed_amount,
    numbers.span,
    numbers.percent,
    numbers.times,
    numbers.about,
    grammar.counted,
    grammar.listed,
    grammar.label,
    grammar.long_date,
    grammar.printable,
    grammar.sentence_case,
)


class NoWordsError(Exception):
    """A template was given a case that it has no sentence for."""


def no_words(value: object) -> NoReturn:
    """Stops the build. A template calls this when none of its cases matches `value`."""
    raise NoWordsError(f"the template has no sentence for the case {value!r}")


def _when_filled(function: Callable[..., object]) -> Callable[..., Any]:
    """Makes a filter run when the template is filled, and never while it is compiled.

    Jinja would work out `1000|exact` while compiling, and keep it for every language.
    """

    @jinja2.pass_context
    def run_filter(_context: object, /, *values: Any, **named: Any) -> object:
        return function(*values, **named)

    return run_filter


def _css_percent(share: float) -> str:
    """A share as a CSS width, rounded down so that the parts of a bar never overflow it."""
    return f"{math.floor(share * 10_000) / 100}%"


def _worded(value: object, macro: Callable[..., str], *arguments: object) -> str:
    """Calls a macro as a filter, so that `map` can put each item of a list into words."""
    return macro(value, *arguments)


FILTERS: dict[str, Callable[..., Any]] = {
    "type_size": type_size,
    "worded": _worded,
    "css_percent": _css_percent,
    **{function.__name__: _when_filled(function) for function in _LANGUAGE_FILTERS},
}
GLOBALS: dict[str, Any] = {
    "levels": TEMPLATE_LEVELS,
    "no_words": no_words,
    "digits_apart": numbers.digits_apart,
    "digits_to_tell": numbers.digits_to_tell,
}
