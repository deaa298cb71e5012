"""The delimiter of a text file: stated by the user, or found in its first lines."""

import io
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from reporter.errors import InputError
from reporter.ingest.sources.header import MOST_TITLE_ROWS, HeaderHints
from reporter.ingest.sources.splitting import CsvError, csv_reader, escape_in, is_blank
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.wording import quoted

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
ROWS_TRIED = 200


class _Fit(NamedTuple):
    """How well a delimiter splits a file's first rows. An earlier field outweighs later ones."""

    known_names: int  # the most column names that we know in a row that could be the header
    even_share: float  # the share of rows that have the usual number of cells


def stated_delimiter(option: str | None) -> str | None:
    """Turn the value of --delimiter, which may be a name such as "tab", into its character."""
    if option is None:
        return None
    spelt_out = {name: delimiter for delimiter, name in DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = spelt_out.get(option, option)
    if len(delimiter) != 1 or delimiter in '"\\\r\n\0':
        raise InputError(
            f"--delimiter {quoted(option)} cannot separate cells. "
            f"Give one character, or one of: {', '.join(DELIMITERS.values())}."
        )
    return delimiter


def delimiter_of(head: str, hints: HeaderHints) -> str:
    """Choose the delimiter that splits a file's start into the most column names that we know.

    Spaces are taken only where nothing else splits the rows.
    """
    fits = {}
    for delimiter in DELIMITERS:
        if delimiter == " " or delimiter not in head:
            continue
        fit = _fit(_first_rows(head, delimiter), hints)
        if fit is not None:
            fits[delimiter] = fit
    if fits:
        return max(fits, key=lambda delimiter: fits[delimiter])
    if _is_aligned_with_spaces(head):
        return " "
    return ","


def _fit(rows: list[list[str]], hints: HeaderHints) -> _Fit | None:
    """Rate the rows that a delimiter gave, or return None if they form no table."""
    if not rows:
        return None
    width, rows_of_width = _usual_width(rows)
    known_names = 0
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        # A title may hold known names too, but its commas do not go on in the rows below.
        if len(row) >= max(width, 2) and _are_mostly_split(rows[index + 1 :]):
            known_names = max(known_names, hints.count_in(row))
    if width > 1 or known_names > 1:
        return _Fit(known_names, rows_of_width / len(rows))
    return None


def _are_mostly_split(rows: list[list[str]]) -> bool:
    return sum(len(row) > 1 for row in rows) >= len(rows) / 2


def _is_aligned_with_spaces(head: str) -> bool:
    """Tell whether spaces split most rows alike, and leave a number at the end of the last."""
    rows = _first_rows(head, " ")
    if not rows:
        return False
    width, rows_of_width = _usual_width(rows)
    return width > 1 and rows_of_width > len(rows) / 2 and is_number(rows[-1][-1])


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """Return the commonest number of cells, and how many rows have it."""
    # From the bottom, so that a tie goes to the table and not to its title.
    return Counter(map(len, reversed(rows))).most_common(1)[0]


def _first_rows(head: str, delimiter: str) -> list[list[str]]:
    """Split the first rows that are not blank, as far as they parse."""
    lines = io.StringIO(head, newline="").readlines()
    escape = escape_in(lines, delimiter) if '\\"' in head else None
    reader = csv_reader(lines, delimiter, escape, strict=False)
    rows = []
    with suppress(CsvError):
        for cells in islice(reader, ROWS_TRIED):
            if not is_blank(cells):
                rows.append([cell.strip() for cell in cells])
    return rows
