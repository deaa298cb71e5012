"""Finds the header among a table's first rows: below any title, or not there at all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.ingest.names import names_a_budget
from reporter.ingest.numerals import is_number
from reporter.ingest.reading import Inference
from reporter.ingest.roles import COUNT_NAMES, normal, role_of

MOST_TITLE_ROWS = 50

Row = Sequence[str]


@dataclass(frozen=True)
class Expected:
    """What is known before a file is opened."""

    names: frozenset[str] = frozenset()  # from the options and from the truth's header
    is_truth: bool = False

    def count_in(self, row: Row) -> int:
        return sum(
            self.knows(cell) for cell in row[:200] if 0 < len(cell) < 200 and not is_number(cell)
        )

    def knows(self, cell: str) -> bool:
        name = normal(cell)
        return name in self.names | COUNT_NAMES or bool(role_of(cell)) or names_a_budget(cell)


@dataclass(frozen=True)
class Header:
    names: list[str]  # all empty if the table has no header
    title_rows: int
    is_present: bool

    @property
    def rows_above_data(self) -> int:
        return self.title_rows + self.is_present

    def inferences(self) -> list[Inference]:
        found = []
        if self.title_rows:
            rows = f"{self.title_rows} row{'s' * (self.title_rows > 1)} skipped"
            found.append(Inference("title", rows, "what stands above the table"))
        if not self.is_present:
            found.append(Inference("header", "none", "numbers in the first row"))
        return found


def is_positions(names: Row) -> bool:
    """The names that pandas gives to an array's columns."""
    return list(names) == [str(position) for position in range(len(names))]


def find_header(rows: Sequence[Row], expected: Expected) -> Header:
    """`rows` are the first rows that are not blank, with their cells stripped."""
    width = Counter(map(_used_width, reversed(rows))).most_common(1)[0][0]
    named = []
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if _could_be_header(row, rows[index + 1 :], expected):
            named.append((expected.count_in(row), _filled(row), -index))
        elif _filled(row) >= width != 2 or (width == 2 and not _is_remark(row, expected)):
            break  # a row of data: nothing below it is the header, and nothing from it a title
    else:
        index = 0
    candidates = [score for score in named if score[1] > 1 or _used_width(rows[-score[2]]) >= width]
    if candidates or any(known for known, _, _ in named):
        index = -max(candidates or named)[2]
        return Header(list(rows[index]), index, is_present=True)
    # Only a lone cell is taken for a title here, as any fuller row may be data.
    start = next((at for at, row in enumerate(rows[:index]) if not _is_title(row)), index)
    return Header([""] * max(len(row) for row in rows[start:][:2]), start, is_present=False)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _used_width(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _is_title(row: Row) -> bool:
    return _filled(row) == 1 and not any(map(is_number, row))


def _is_remark(row: Row, expected: Expected) -> bool:
    """In a table of two columns, "Exported:,2026" has a row's shape but is not one."""
    return row[0].endswith(":") or row[0].startswith("#") or expected.knows(row[0])


def _could_be_header(row: Row, below: Sequence[Row], expected: Expected) -> bool:
    numbers = [cell for cell in row if is_number(cell)]
    if not numbers:
        return True
    words = [(at, cell) for at, cell in enumerate(row) if cell and not is_number(cell)]
    if not is_positions(numbers):
        return expected.count_in(row) >= 2 and expected.count_in(row) * 2 >= _filled(row)
    if not words:
        return len(row) > 1 and (len(numbers) > 1 or not row[0])
    # pandas calls an unnamed count "0", so "region,0" is a header where "AF,0" is a row.
    if any(expected.knows(cell) for _, cell in words):
        return True
    recurs = any(other[at : at + 1] == [cell] for at, cell in words for other in below)
    return expected.is_truth and not recurs
