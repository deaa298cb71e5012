"""Reads a header of two lines, as statistical offices and pandas write it."""

import re
from collections.abc import Sequence

from reporter.ingest.vocabulary.numerals import is_number

WORD = re.compile(r"[^\W\d_]{2}")  # two letters in a row
NO_VALUE = re.compile(r"na|nan|null|none|inf|missing|suppressed|redacted|withheld", re.IGNORECASE)
ROWS_EXAMINED = 50


def stacked_names(rows: Sequence[Sequence[str]]) -> tuple[list[str], int] | None:
    """Merge the first rows into column names, and say how many lines those take.

    Returns None if the second line could be a row of data.
    """
    if len(rows) < 3:
        return None
    width = max(map(len, rows[:3]))
    upper, lower, *below = (_padded(row, width) for row in rows[:ROWS_EXAMINED])
    named_columns = _words_over_numbers(lower, below)
    if len(named_columns) < 2 or any(map(is_number, lower)):
        return None
    leaves_gaps = any(bool(above) != bool(name) for above, name in zip(upper, lower, strict=True))
    if not (leaves_gaps or has_repeated_name(upper)):
        return None
    names = _merged(upper, lower, named_columns)
    # pandas gives the names of the index a third line, which is empty under all other names.
    third = below[0][:width]
    if not any(name and cell for name, cell in zip(names, third, strict=True)):
        return _with_gaps_filled(names, third), 3
    return names, 2


def has_repeated_name(names: Sequence[str]) -> bool:
    """Tell whether any name stands twice. Empty ones do not count."""
    given = [name for name in names if name]
    return len(set(given)) < len(given)


def _padded(row: Sequence[str], width: int) -> list[str]:
    return list(row) + [""] * (width - len(row))


def _words_over_numbers(line: list[str], below: list[list[str]]) -> list[int]:
    """List the columns in which the line has a word, and at least half the rows below a number."""
    columns = []
    for column, cell in enumerate(line):
        numbers = sum(is_number(row[column]) for row in below)
        if 2 * numbers >= len(below) and WORD.search(cell) and not NO_VALUE.fullmatch(cell):
            columns.append(column)
    return columns


def _merged(upper: list[str], lower: list[str], number_columns: list[int]) -> list[str]:
    """Take one line's names if they tell the columns apart, and otherwise join both."""
    for line, other_line in ((upper, lower), (lower, upper)):
        if all(line[column] for column in number_columns) and not has_repeated_name(line):
            return _with_gaps_filled(line, other_line)
    names = []
    spanning = ""  # an upper name also holds for the gaps to its right
    for above, name in zip(upper, lower, strict=True):
        if above:
            spanning = above
        names.append(f"{spanning} {name}".strip())
    return names


def _with_gaps_filled(names: list[str], spares: list[str]) -> list[str]:
    return [name or spare for name, spare in zip(names, spares, strict=True)]
