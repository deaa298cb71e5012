"""A header of two lines, as statistical offices and pandas write it."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

from reporter.ingest.vocabulary.numerals import is_number

WORD = re.compile(r"[^\W\d_]{2}")
NO_VALUE = re.compile(r"na|nan|null|none|inf|missing|suppressed|redacted|withheld", re.IGNORECASE)


def stacked_names(rows: Sequence[Sequence[str]]) -> tuple[list[str], int] | None:
    """The names and the number of lines, unless the second line could be a row of data."""
    if len(rows) < 3:
        return None
    width = max(map(len, rows[:3]))
    upper, lower, *below = ([*row, *[""] * (width - len(row))] for row in rows[:50])
    numeric = [at for at in range(width) if 2 * sum(is_number(r[at]) for r in below) >= len(below)]
    words = [at for at in numeric if WORD.search(lower[at]) and not NO_VALUE.fullmatch(lower[at])]
    leaves_gaps = any(bool(above) != bool(name) for above, name in zip(upper, lower, strict=True))
    if len(words) < 2 or any(map(is_number, lower)) or not (leaves_gaps or has_twins(upper)):
        return None
    names = _merged(upper, lower, words)
    # pandas gives the names of the index a third line.
    third = below[0][:width]
    if not any(name and cell for name, cell in zip(names, third, strict=True)):
        return [name or cell for name, cell in zip(names, third, strict=True)], 3
    return names, 2


def has_twins(names: Sequence[str]) -> bool:
    given = [name for name in names if name]
    return len(set(given)) < len(given)


def _merged(upper: list[str], lower: list[str], numeric: list[int]) -> list[str]:
    """One line's names if they tell the columns apart, and otherwise both together."""
    for line, other in ((upper, lower), (lower, upper)):
        if all(line[at] for at in numeric) and not has_twins(line):
            return [name or spare for name, spare in zip(line, other, strict=True)]
    spanning: Iterable[str] = accumulate(upper, lambda left, name: name or left)
    return [f"{above} {name}".strip() for above, name in zip(spanning, lower, strict=True)]
