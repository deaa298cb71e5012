"""Finds the header among a table's first rows: below any title, or not there at all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.ingest.sources.stacked_header import has_twins, stacked_names
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import COUNT_NAMES, header_key, is_positions, role_of
from reporter.ingest.wording import counted
from reporter.tallies.reading import Inference

MOST_TITLE_ROWS = 50

Row = Sequence[str]


@dataclass(frozen=True)
class HeaderHints:
    """What is known before a file is opened."""

    names: frozenset[str] = frozenset()  # from the options and from the truth's header
    labels: frozenset[str] = frozenset()  # cells in the truth's first rows
    is_truth: bool = False
    is_joined: bool = False  # the file is a truth, or has one

    def count_in(self, row: Row) -> int:
        return sum(
            self.knows(cell) for cell in row[:200] if 0 < len(cell) < 200 and not is_number(cell)
        )

    def best_splits(self, lines: Sequence[str], delimiters: list[str]) -> list[str]:
        """The delimiters that give the most names that we know to a line as wide as the last."""

        def known(delimiter: str) -> int:
            rows = (line.split(delimiter) for line in lines[: MOST_TITLE_ROWS + 1])
            width = max(2, len(lines[-1].rstrip(delimiter).split(delimiter)))
            return max((self.count_in(row) for row in rows if len(row) >= width), default=0)

        counts = {one: known(one) for one in delimiters}
        return [one for one in delimiters if counts[one] == max(counts.values())]

    def knows(self, cell: str) -> bool:
        name = header_key(cell)
        return name in self.names | COUNT_NAMES or bool(role_of(cell) or BUDGET.search(cell))


@dataclass(frozen=True)
class Header:
    names: list[str]  # all empty if the table has no header
    title_rows: int
    lines: int

    @property
    def is_present(self) -> bool:
        return self.lines > 0

    @property
    def rows_above_data(self) -> int:
        return self.title_rows + self.lines

    def inferences(self) -> tuple[Inference, ...]:
        skipped = f"{counted(self.title_rows, 'row')} skipped"
        title = Inference("title", skipped, "what stands above the table")
        absent = Inference("header", "none", "numbers in the first row")
        tall = Inference("header", counted(self.lines, "line"), "words above the numbers")
        found = {title: self.title_rows > 0, absent: self.lines == 0, tall: self.lines > 1}
        return tuple(filter(found.get, found))


def find_header(rows: Sequence[Row], hints: HeaderHints) -> Header:
    """`rows` are the first rows that are not blank, with their cells stripped."""
    width = Counter(map(_used_width, reversed(rows))).most_common(1)[0][0]
    candidates = []
    first_data = 0
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if _could_be_header(row, rows[index + 1 :], hints):
            known = hints.count_in(_without_codes(row, rows[index + 1 :]))
            if known or _filled(row) > 1 or _used_width(row) >= width:
                candidates.append((_filled(row) > 1, known, _filled(row), -index))
            continue
        # A row of data ends the search, so that none is ever skipped as part of a title.
        is_full = _filled(row) >= width or any(
            known > 1 and _filled(row) >= filled for _, known, filled, _ in candidates
        )
        if is_full and not (_filled(row) == 2 and _is_remark(row, hints)):
            first_data = index
            break
    if candidates:
        return _header_at(rows, -max(candidates)[-1])
    # Above a table without a header, only a line of one cell is surely no row of it.
    start = next((at for at in range(first_data) if len(rows[at]) > 1), first_data)
    return Header([""] * max(len(row) for row in rows[start:][:2]), start, lines=0)


def _header_at(rows: Sequence[Row], index: int) -> Header:
    """With the line above or below, if that is part of it."""
    names = list(rows[index])
    # pandas repeats a name if the row numbers were given that of a column.
    if names[0] in names[1:] and is_positions([row[0] for row in rows[index + 1 :]]):
        return Header(["", *names[1:]], index, lines=1)
    for top in [index, index - 1] if index and has_twins(names) else [index]:
        if found := stacked_names(rows[top:]):
            return Header(found[0], top, lines=found[1])
    return Header(names, index, lines=1)


def _without_codes(row: Row, below: Sequence[Row]) -> Row:
    """An N names the scale or a count, unless it stands below too, as for North or No."""
    return [
        cell
        for at, cell in enumerate(row)
        if not (cell in ("N", "n") and any(cell in other[at : at + 1] for other in below))
    ]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _used_width(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _is_remark(row: Row, hints: HeaderHints) -> bool:
    """In a table of two columns, "Exported:,2026" has a row's shape but is not one."""
    is_name = len(row[0]) > 1 and hints.knows(row[0]) and row[0] not in hints.labels
    return is_name or row[0].endswith(":") or row[0].startswith("#")


def _could_be_header(row: Row, below: Sequence[Row], hints: HeaderHints) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    words = {at: cell for at, cell in enumerate(row) if cell and not is_number(cell)}
    if not words:
        return is_positions(numbers) and len(row) > 1 and (len(numbers) > 1 or not row[0])
    if all(cell in hints.labels for cell in words.values()):
        return False
    if not numbers or all(header_key(cell) in hints.names for cell in words.values()):
        return True
    # pandas calls an unnamed count "0", so "region,0" is a header where "AF,0" is a row.
    # A spreadsheet may have reformatted that name along with the numbers below it.
    if not is_positions([re.sub(r"^0[.,]0+([eE].00)?$", "0", number) for number in numbers]):
        return hints.count_in(row) >= max(2, _filled(row) / 2)
    if any(map(hints.knows, words.values())):
        return True
    recurs = any(cell in other[at : at + 1] for at, cell in words.items() for other in below)
    return hints.is_truth and not recurs
