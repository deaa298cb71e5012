"""Finds the header among a table's first rows: below any title, or not there at all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reporter.ingest.sources.stacked_header import has_repeated_name, stacked_names
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import ANSWERS, COUNT_NAMES, header_key, is_positions, role_of
from reporter.ingest.wording import counted
from reporter.tallies.reading import Inference

MOST_TITLE_ROWS = 50
MOST_CELLS_SEARCHED = 200  # for known names, in each row
NAME_LENGTH_LIMIT = 200
REFORMATTED_ZERO = re.compile(r"^0[.,]0+([eE].00)?$")  # 0.00, or 0.00E+00

Row = Sequence[str]


@dataclass(frozen=True)
class HeaderHints:
    """What is known before a file is opened, and helps to tell its header from its data."""

    names: frozenset[str] = frozenset()  # from the options and from the truth's header
    labels: frozenset[str] = frozenset()  # cells in the truth's first rows
    is_truth: bool = False
    is_joined: bool = False  # the file is a truth, or has one

    def count_in(self, row: Row) -> int:
        """Count the cells of a row that are column names that we know."""
        count = 0
        for cell in row[:MOST_CELLS_SEARCHED]:
            if 0 < len(cell) < NAME_LENGTH_LIMIT and not is_number(cell) and self.knows(cell):
                count += 1
        return count

    def knows(self, cell: str) -> bool:
        """Tell whether a cell is an expected name, or names a count, a role or a budget."""
        name = header_key(cell)
        if name in self.names or name in COUNT_NAMES:
            return True
        return role_of(cell) is not None or BUDGET.search(cell) is not None


@dataclass(frozen=True)
class Header:
    """The names of a table's columns, and how many rows stand above its data."""

    names: list[str]  # all empty if the table has no header
    title_rows: int  # rows above the header, which are skipped
    lines: int  # rows that the header itself takes; 0 if there is none

    @property
    def is_present(self) -> bool:
        """Whether the table names its columns at all."""
        return self.lines > 0

    @property
    def rows_above_data(self) -> int:
        """The number of rows that title and header take together, not counting blank ones."""
        return self.title_rows + self.lines

    def inferences(self) -> tuple[Inference, ...]:
        """List, for the report, how this differs from a single line at the top of the file."""
        inferences = []
        if self.title_rows > 0:
            skipped = f"{counted(self.title_rows, 'row')} skipped"
            inferences.append(Inference("title", skipped, "what stands above the table"))
        if self.lines == 0:
            inferences.append(Inference("header", "none", "numbers in the first row"))
        if self.lines > 1:
            height = counted(self.lines, "line")
            inferences.append(Inference("header", height, "words above the numbers"))
        return tuple(inferences)


class _Candidate(NamedTuple):
    """A row that could be the header."""

    row_index: int
    known_names: int
    filled_cells: int

    def rank(self) -> tuple[bool, int, int]:
        """The higher, the likelier. A row of a single cell is most often a title."""
        return self.filled_cells > 1, self.known_names, self.filled_cells


def find_header(rows: Sequence[Row], hints: HeaderHints) -> Header:
    """Find the header in a table's first rows, given stripped and without the blank ones."""
    # From the bottom, so that a tie goes to the table and not to its title.
    width, _ = Counter(map(used_width, reversed(rows))).most_common(1)[0]
    candidates: list[_Candidate] = []
    first_data_index = 0
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        below = rows[index + 1 :]
        if _could_be_header(row, below, hints):
            known_names = hints.count_in(_without_codes(row, below))
            if known_names or _filled_cells(row) > 1 or used_width(row) >= width:
                candidates.append(_Candidate(index, known_names, _filled_cells(row)))
        elif _is_data(row, width, candidates, hints):
            # The search ends here, so that no row of data is ever skipped as part of a title.
            first_data_index = index
            break
    if not candidates:
        return _absent_header(rows, first_data_index)
    likeliest = max(candidates, key=_Candidate.rank)
    return _header_at(rows, likeliest.row_index)


def used_width(row: Row) -> int:
    """Count a row's cells up to the last that is not empty."""
    width = len(row)
    while width > 0 and not row[width - 1]:
        width -= 1
    return width


def _filled_cells(row: Row) -> int:
    return sum(map(bool, row))


def _is_data(row: Row, width: int, candidates: list[_Candidate], hints: HeaderHints) -> bool:
    """Tell whether a row that is no header is as full as the table, or as a likely header."""
    filled = _filled_cells(row)
    if filled == 2 and _is_remark(row, hints):
        return False
    if filled >= width:
        return True
    return any(above.known_names > 1 and filled >= above.filled_cells for above in candidates)


def _is_remark(row: Row, hints: HeaderHints) -> bool:
    """Spot a line such as "Exported:,2026", which has the shape of a row of two columns."""
    first_cell = row[0]
    is_name = len(first_cell) > 1 and hints.knows(first_cell) and first_cell not in hints.labels
    return is_name or first_cell.endswith(":") or first_cell.startswith("#")


def _absent_header(rows: Sequence[Row], first_data_index: int) -> Header:
    # Above a table without a header, only a line of one cell is surely no row of it.
    title_rows = 0
    while title_rows < first_data_index and len(rows[title_rows]) <= 1:
        title_rows += 1
    width = max(len(row) for row in rows[title_rows : title_rows + 2])
    return Header([""] * width, title_rows, lines=0)


def _header_at(rows: Sequence[Row], index: int) -> Header:
    """Make a header of the row at `index`, with the line above or below if that is part of it."""
    names = list(rows[index])
    # pandas repeats a name if the row numbers were given that of a column.
    if names[0] in names[1:] and is_positions([row[0] for row in rows[index + 1 :]]):
        return Header(["", *names[1:]], index, lines=1)
    possible_tops = [index]
    if index > 0 and has_repeated_name(names):
        possible_tops.append(index - 1)
    single_names = _with_keys_named_once(names)
    for top in possible_tops:
        if stacked := stacked_names(rows[top:]):
            merged_names, lines = stacked
            if single_names == names or not has_repeated_name(merged_names):
                return Header(merged_names, top, lines)
    return Header(single_names, index, lines=1)


def _with_keys_named_once(names: list[str]) -> list[str]:
    """Leave a key's name to the last column that has it. SDNist names a code like its label.

    Only beside both answers is it sure that such columns are keys, and so may be renamed.
    """
    if not set(ANSWERS) <= set(map(role_of, names)):
        return names
    last_column = {name: column for column, name in enumerate(names)}
    return [
        name if role_of(name) or last_column[name] == column else f"{name} in column {column + 1}"
        for column, name in enumerate(names)
    ]


def _without_codes(row: Row, below: Sequence[Row]) -> Row:
    """Leave out an N that also stands below: it means North or No, and not the scale or a count."""
    kept = []
    for column, cell in enumerate(row):
        if not (cell in ("N", "n") and _recurs(cell, column, below)):
            kept.append(cell)
    return kept


def _recurs(cell: str, column: int, below: Sequence[Row]) -> bool:
    """Tell whether a cell stands again further down its column."""
    return any(column < len(row) and row[column] == cell for row in below)


def _could_be_header(row: Row, below: Sequence[Row], hints: HeaderHints) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    words = {column: cell for column, cell in enumerate(row) if cell and not is_number(cell)}
    if not words:
        return _is_array_header(row, numbers)
    if all(word in hints.labels for word in words.values()):
        return False
    if not numbers or all(header_key(word) in hints.names for word in words.values()):
        return True
    # pandas calls an unnamed count "0", so "region,0" is a header where "AF,0" is a row.
    # A spreadsheet may have reformatted that name along with the numbers below it.
    if not is_positions([REFORMATTED_ZERO.sub("0", number) for number in numbers]):
        return hints.count_in(row) >= max(2, _filled_cells(row) / 2)
    if any(map(hints.knows, words.values())):
        return True
    any_word_recurs = any(_recurs(word, column, below) for column, word in words.items())
    return hints.is_truth and not any_word_recurs


def _is_array_header(row: Row, numbers: list[str]) -> bool:
    """Tell whether a row of numbers is what pandas writes above an array: "0,1,2" or ",0"."""
    return is_positions(numbers) and len(row) > 1 and (len(numbers) > 1 or not row[0])
