"""Quotes what a file holds in a message, without letting it flood or steer the terminal."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches

from reporter.errors import InputError

LONGEST_QUOTE = 60


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _shortened(text: str) -> str:
    return printable(text[:LONGEST_QUOTE]) + ("…" if len(text) > LONGEST_QUOTE else "")


def quoted(value: object) -> str:
    return f'"{_shortened(str(value))}"'


def argument(name: str) -> str:
    """A column's name as one would type it after an option."""
    return shlex.quote(_shortened(name))


def listed(items: Iterable[str], most: int = 10) -> str:
    found = list(items)
    rest = f" and {len(found) - most:,} more" if len(found) > most else ""
    return ", ".join(found[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_line(error: BaseException) -> str:
    return printable(str(error).strip().split("\n")[0][:200]) or type(error).__name__


def spelt_out(arguments: Iterable[str]) -> str:
    return " ".join(map(argument, arguments))


def each_with(option: str, names: Iterable[str]) -> list[str]:
    return [word for name in names for word in (option, name)]


def suggesting(message: str, arguments: Iterable[str]) -> InputError:
    """A refusal after which the command line prints the whole command."""
    error = InputError(message)
    error.suggested = tuple(arguments)
    return error


def nearest(name: str, known: Iterable[str]) -> str:
    choices = list(dict.fromkeys(known))
    close = get_close_matches(name, choices, n=1, cutoff=0.5)
    if close:
        return f"Did you mean {quoted(close[0])}?"
    return f"Use one of: {listed(map(quoted, choices))}." if choices else "Leave it out."
