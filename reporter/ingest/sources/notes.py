"""Tells a source note or footnotes below a table from its last rows.

A row without a count may be a dropped answer, or the end of a file that was cut short. So notes
must begin with a line that reads like one, in a way that none of the table's own rows does.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reporter.errors import InputError
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.stacked_header import NO_VALUE, WORD
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.wording import counted
from reporter.tallies.reading import Inference

MOST_NOTE_ROWS = 100

Row = Sequence[str]  # its cells, stripped
NumberedRow = tuple[int, Row]  # the number of its line counts blank ones too

_HEADINGS = (
    r"(data )?sources?|(foot)?notes?|nb|quellen?|anmerkung(en)?|hinweis|fuentes?|notas?|fontes?|"
    r"bron|källa|kilde|źródło"
)
HEADING = re.compile(rf"({_HEADINGS})(\(s\))?( \d+)?\s*:", re.IGNORECASE)  # Source: ...
# How else the first note may begin.
SIGNS = (
    re.compile(r"([*†‡§©#¹²³⁴⁵⁶⁷⁸⁹]+|\[(note )?\w{1,2}\]|\(?\w{1,2}[).]\s)\s*\S+\s+\S"),  # * A b
    re.compile(r"(\S+\s+){3,}\S+[.]$"),  # a sentence
)
SIGNS_AFTER_BLANK_ROW = (
    re.compile(rf"({_HEADINGS})$", re.IGNORECASE),
    re.compile(r"[^:]*[^\W\d_]\s*:"),  # Last updated: ...
    re.compile(r"(\S+\s+){3,}\S"),  # four words
    re.compile(r"[*†‡§©#¹²³⁴⁵⁶⁷⁸⁹]+\s*\w|(\[\w{1,2}\]|\(?\w{1,2}\))\s*\w"),  # * Provisional
)
FOOTNOTE_NUMBER = re.compile(r"[1-9][0-9]?[.]?")
COUNT_IN_WORDS = re.compile(r"\d[\d.,]* ?\S+|\S+ \d[\d.,]*")  # 40 people, about 40
YEAR = re.compile(r"(19|20)\d\d[.]?")
DATE = re.compile(r"\d+([-/.])\d\d?\1\d+([ T][\d:]+)?")


@dataclass(frozen=True)
class NoteFinder:
    """What is known of a table, by which the notes below it are recognized."""

    width: int  # the number of its columns
    first_rows: Sequence[Row]  # below the header. In a short table they include the notes
    context: ReaderContext
    unit: str  # what the rows' numbers count: "line" or "row"

    def count_notes(self, last_rows: Sequence[NumberedRow]) -> int:
        """Count how many rows at the end are notes. `last_rows` leaves out the blank ones."""
        start = len(last_rows)
        while start > 0 and self._has_no_count(last_rows[start - 1][1]):
            start -= 1
        if start == len(last_rows):
            return 0
        doubtful = [row for _, row in last_rows[start:]]
        sure = [row for row in self.first_rows if row not in doubtful]
        sure += [row for _, row in last_rows[:start]]
        labels = self.context.hints.labels.union(*sure)
        for index in range(start, len(last_rows)):
            number, row = last_rows[index]
            is_apart = index > 0 and number > last_rows[index - 1][0] + 1
            has_key_below = any(_is_key(below, labels) for _, below in last_rows[index:])
            if not has_key_below and self._begins_notes(row, sure, is_apart):
                self._refuse_year_in_place_of_count(last_rows[index:])
                return len(last_rows) - index
        return 0

    @cached_property
    def _number_columns(self) -> set[int]:
        """The columns that hold a number in at least half of the rows that have any."""
        places = [
            {column for column, cell in enumerate(row) if is_number(cell)}
            for row in self.first_rows
        ]
        places = [columns for columns in places if columns]
        return {
            column
            for column in set().union(*places)
            if 2 * sum(column in columns for columns in places) >= len(places)
        }

    def _has_no_count(self, row: Row) -> bool:
        """Tell whether a row has no number, nor a marker such as "<5" in the place of one."""
        filled = {column: cell for column, cell in enumerate(row) if cell}
        if self._is_numbered_footnote(row):
            return True
        if HEADING.match(_words(row)):  # Source: Census, 2021
            filled = {column: cell for column, cell in filled.items() if not YEAR.fullmatch(cell)}
        if any(map(is_number, filled.values())):
            return False
        if not self._number_columns:  # a map, whose rows are whole without a number
            return len(filled) < self.width or len(row) > self.width
        in_number_columns = [filled[column] for column in self._number_columns & filled.keys()]
        if any(cell in self.context.job.options.suppressed for cell in in_number_columns):
            return False
        if not HEADING.match(_words(row)) and any(map(_is_count_in_words, row[1:])):
            return False
        return all(map(_is_wording, in_number_columns))

    def _is_numbered_footnote(self, row: Row) -> bool:
        """Spot a footnote whose number has a cell to itself, where that could be no count."""
        if len(row) < 2 or any(row[2:]) or not FOOTNOTE_NUMBER.fullmatch(row[0]):
            return False
        has_wording = len(WORD.findall(row[1])) > 1 and not is_number(row[1])
        return has_wording and 0 not in self._number_columns

    def _begins_notes(self, row: Row, sure_rows: list[Row], is_apart: bool) -> bool:
        """Tell whether a row has a sign of a note that none of the table's sure rows has."""
        signs = [HEADING]
        if not self._has_several_keys(row):
            signs += SIGNS
            if is_apart:
                signs += SIGNS_AFTER_BLANK_ROW
        if is_apart and self._is_numbered_footnote(row):
            return True
        shown = [sign for sign in signs if sign.match(_words(row))]
        return any(not any(sign.match(_words(sure)) for sure in sure_rows) for sign in shown)

    def _has_several_keys(self, row: Row) -> bool:
        """Tell whether a row fills two or more columns of labels, and those alone."""
        filled = {column for column, cell in enumerate(row) if cell}
        return len(row) == self.width and len(filled) > 1 and not filled & self._number_columns

    def _refuse_year_in_place_of_count(self, notes: Sequence[NumberedRow]) -> None:
        for number, row in notes:
            years = {column for column, cell in enumerate(row) if YEAR.fullmatch(cell)}
            if len(row) == self.width and years & self._number_columns:
                raise InputError(
                    f"{self.context.origin}, {self.unit} {number} could be a note with a year or "
                    "a row with a count. Put a note in one cell, or remove it."
                )


def notes_set_aside(count: int) -> tuple[Inference, ...]:
    """Record for the report how many notes were left out, and nothing of what they say."""
    if count == 0:
        return ()
    set_aside = f"{counted(count, 'row')} set aside"
    return (Inference("notes", set_aside, "what stands below the table"),)


def _words(row: Row) -> str:
    """Join the cells of a row that are not numbers."""
    return " ".join(cell for cell in row if cell and not is_number(cell))


def _is_wording(cell: str) -> bool:
    """Tell whether a cell holds words or a date, and not a marker for a missing count."""
    return bool(DATE.fullmatch(cell) or (WORD.search(cell) and not NO_VALUE.fullmatch(cell)))


def _is_count_in_words(cell: str) -> bool:
    return bool(COUNT_IN_WORDS.fullmatch(cell)) and not DATE.fullmatch(cell)


def _is_key(row: Row, labels: frozenset[str]) -> bool:
    """Tell whether a row begins with a label that the table or its truth has."""
    first_cell = next(filter(None, row))
    return first_cell in labels and not is_number(first_cell)
