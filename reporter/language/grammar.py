"""Plurals, lists and users' labels inside sentences."""

import datetime
import re
import unicodedata
from collections.abc import Iterable

from babel.dates import format_date, format_skeleton
from babel.lists import format_list

from reporter.language.numbers import exact
from reporter.language.spoken import gettext, ngettext, spoken

_IRREGULAR_SINGULARS = {"people": "person", "children": "child", "women": "woman", "men": "man"}
# A plural ending, and what takes its place in the singular. The first that matches applies.
_ENDINGS = (
    (r"(?<=[^aeiou])ies$", "y"),
    (r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$", ""),
    (r"(?<!s)s$", ""),
)
# "Hielo" starts with a consonant's sound. The numbers are those read as ocho… or once….
_SPANISH_CONJUNCTIONS = {
    "y": ("e", r"[ií]|h[ií](?![aeoáéó])"),
    "o": ("u", r"h?[oó]|8|11(\.?\d{3})*(?!\d)"),
}
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def singular_of(plural: str) -> str:
    """A guess at the singular of an English noun. A noun in another language is left as it is."""
    if not spoken().is_english:
        return plural
    *before, last = plural.split(" ")
    if last in _IRREGULAR_SINGULARS:
        return " ".join([*before, _IRREGULAR_SINGULARS[last]])
    for ending, replacement in _ENDINGS:
        if re.search(ending, plural):
            return re.sub(ending, replacement, plural)
    return plural


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """A count with its noun, as in "3 trials". The plural is the singular and "s" by default."""
    if spoken().locale.plural_form(count) == "one":
        return f"{exact(count)} {singular}"
    return f"{exact(count)} {plural or singular + 's'}"


def listed(items: Iterable[str], most: int = 6, last: str = "and") -> str:
    """Up to `most` items, as in "A, B and 3 others". `last` is the word before the last item."""
    words = list(items)
    if len(words) > most:
        rest = len(words) - most + 1
        others = ngettext("%(count)s other", "%(count)s others", rest)
        words[most - 1 :] = [others % {"count": exact(rest)}]
    if last not in ("and", "or") and len(words) > 1:
        return f"{', '.join(words[:-1])} {last} {words[-1]}"
    text = format_list(words, "or" if last == "or" else "standard", spoken().locale)
    if spoken().locale.language == "es" and len(words) > 1:
        return _with_spanish_conjunction(text, words[-1])
    return text


def _with_spanish_conjunction(text: str, last_item: str) -> str:
    """Writes "e" for "y" before the sound of i, and "u" for "o" before the sound of o."""
    for usual, (other, sound) in _SPANISH_CONJUNCTIONS.items():
        ending = f" {usual} {last_item}"
        if text.endswith(ending) and re.match(sound, last_item.lstrip('«“"'), re.IGNORECASE):
            return f"{text.removesuffix(ending)} {other} {last_item}"
    return text


def long_date(date: datetime.date) -> str:
    """A date as in "25 December 2026"."""
    return format_date(date, "long", spoken().locale)


def day_and_month(date: datetime.date) -> str:
    """A date as in "25 Dec"."""
    return format_skeleton("MMMd", date, locale=spoken().locale)


def sentence_case(text: str) -> str:
    """The text with a capital first letter, unless it starts with a name such as iOS."""
    if text[1:2].isupper():
        return text
    return text[:1].upper() + text[1:]


def is_right_to_left(text: str) -> bool:
    """Whether the text has any letter of a script such as Arabic or Hebrew."""
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def printable(text: str) -> str:
    """The text with spaces in place of line breaks and control characters."""
    return _INVISIBLE.sub(" ", text)


def label(value: object, most: int = 160) -> str:
    """A user's name for something, made safe to stand in a line of our text."""
    text = shortened(printable(str(value)).strip() or gettext("(blank)"), most)
    # Without the mark, numbers that follow a right-to-left name would change places with it.
    return f"{text}\u200e" if is_right_to_left(text) else text


def shortened(text: str, most: int) -> str:
    """At most `most` characters, cut in the middle because long names tend to differ at the end."""
    if len(text) <= most:
        return text
    head_length, tail_length = most // 2, (most - 1) // 2
    return f"{text[:head_length]}…{text[len(text) - tail_length :]}"
