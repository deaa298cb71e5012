"""Phrases for refusals, which quote a file without letting it flood or steer the terminal."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches

from reporter.errors import InputError

LONGEST_QUOTE = 60


def printable(text: str) -> str:
    """Replace control characters and other unprintable ones by their escapes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _shortened(text: str) -> str:
    if len(text) > LONGEST_QUOTE:
        return printable(text[:LONGEST_QUOTE]) + "…"
    return printable(text)


def quoted(value: object) -> str:
    """Put a value in double quotes, shortened and made printable."""
    return f'"{_shortened(str(value))}"'


def argument(name: str) -> str:
    """Write a column's name as it would be typed after an option in a shell."""
    return shlex.quote(_shortened(name))


def listed(items: Iterable[str], most: int = 10) -> str:
    """Join the first items with commas, and count the rest: "a, b and 3 more"."""
    all_items = list(items)
    shown = ", ".join(all_items[:most])
    if len(all_items) > most:
        return f"{shown} and {len(all_items) - most:,} more"
    return shown


def counted(count: int, noun: str) -> str:
    """Write a number with its noun: "1 row" or "1,200 rows"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def first_line(error: BaseException) -> str:
    """Return the start of an error's message, or the name of its type if it has none."""
    return printable(str(error).strip().split("\n")[0][:200]) or type(error).__name__


def spelt_out(arguments: Iterable[str]) -> str:
    """Join arguments as they would be typed in a shell."""
    return " ".join(map(argument, arguments))


def each_with(option: str, names: Iterable[str]) -> list[str]:
    """Repeat an option before each name: ["--key", "age", "--key", "sex"]."""
    arguments = []
    for name in names:
        arguments += [option, name]
    return arguments


def suggesting(message: str, arguments: Iterable[str]) -> InputError:
    """Make a refusal after which the command line prints the command with these arguments added."""
    error = InputError(message)
    error.suggested = tuple(arguments)
    return error


def nearest(name: str, known: Iterable[str]) -> str:
    """Write the sentence that helps with an unknown name: the closest known one, or all of them."""
    choices = list(dict.fromkeys(known))
    close = get_close_matches(name, choices, n=1, cutoff=0.5)
    if close:
        return f"Did you mean {quoted(close[0])}?"
    if choices:
        return f"Use one of: {listed(map(quoted, choices))}."
    return "Leave it out."
