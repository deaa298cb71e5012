"""Plurals, lists and users' labels inside sentences."""

import datetime
import re
import unicodedata
from collections.abc import Iterable

from babel.dates import format_date, format_skeleton
from babel.lists import format_list

from reporter.language.numbers import exact
from reporter.language.spoken import gettext, ngettext, spoken

_IRREGULAR = {"people": "person", "children": "child", "women": "woman", "men": "man"}
_ENDINGS = (
    (r"(?<=[^aeiou])ies$", "y"),
    (r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$", ""),
    (r"(?<!s)s$", ""),
)
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def singular_of(plural: str) -> str:
    """A guess that `unit_singular` can correct. Our rules would garble another language."""
    if not spoken().is_english:
        return plural
    *before, last = plural.split(" ")
    if last in _IRREGULAR:
        return " ".join([*before, _IRREGULAR[last]])
    for ending, replacement in _ENDINGS:
        if re.search(ending, plural):
            return re.sub(ending, replacement, plural)
    return plural


def counted(count: int, singular: str, plural: str | None = None) -> str:
    is_one = spoken().locale.plural_form(count) == "one"
    return f"{exact(count)} {singular if is_one else plural or singular + 's'}"


def listed(items: Iterable[str], most: int = 6, last: str = "and") -> str:
    words = list(items)
    if len(words) > most:
        rest = len(words) - most + 1
        others = ngettext("%(count)s other", "%(count)s others", rest)
        words[most - 1 :] = [others % {"count": exact(rest)}]
    if last in ("and", "or") or len(words) < 2:
        return format_list(words, "or" if last == "or" else "standard", spoken().locale)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def long_date(date: datetime.date) -> str:
    return format_date(date, "long", spoken().locale)


def day_and_month(date: datetime.date) -> str:
    return format_skeleton("MMMd", date, locale=spoken().locale)


def sentence_case(text: str) -> str:
    """A name such as iOS keeps its own case."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def printable(text: str) -> str:
    return _INVISIBLE.sub(" ", text)


def label(value: object, most: int = 160) -> str:
    """A user's name for something, made safe to stand in a line of our text."""
    text = shortened(printable(str(value)).strip() or gettext("(blank)"), most)
    # Without the mark, numbers that follow a right-to-left name would change places with it.
    return f"{text}\u200e" if is_right_to_left(text) else text


def shortened(text: str, most: int) -> str:
    """Cut in the middle, because long names tend to differ at their ends."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"
