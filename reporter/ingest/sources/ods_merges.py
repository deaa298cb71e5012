"""Finds the cells of an OpenDocument workbook that are merged over rows, which calamine omits."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, iterparse

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
COVERED_CELL = f"{TABLE}covered-table-cell"

# The row and column of the first cell and of the last, from 0, as calamine gives them for Excel.
CellRange = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class _Merge:
    """A cell that spans rows, and how far down it has been followed."""

    top: int
    column: int
    stated_height: int
    bottom: int
    has_covered_cells: bool = False

    def extend(self, cell: Element | None, row: int, repeats: int) -> bool:
        """Take in the cell below, of a row that stands `repeats` times, if it is a part of this."""
        if cell is None:
            return False
        last_row = self.top + self.stated_height - 1
        if cell.tag == COVERED_CELL:
            self.has_covered_cells = True
        elif self.has_covered_cells or _is_written(cell):
            return False
        else:
            # pandas leaves plain empty cells, and states the last row's index as the height.
            last_row = max(last_row, self.stated_height)
        self.bottom = min(row + repeats - 1, last_row)
        return self.bottom < last_row


def merged_ranges(content: bytes) -> dict[str, list[CellRange]]:
    """List the merges within one column, by sheet. `content` is the workbook's content.xml."""
    ranges: dict[str, list[CellRange]] = {}
    merges: list[_Merge] = []
    open_merges: list[_Merge] = []
    row = 0
    for _, element in iterparse(io.BytesIO(content)):
        if element.tag == f"{TABLE}table-row":
            repeats = _count(element, "number-rows-repeated")
            open_merges = [
                merge
                for merge in open_merges
                if merge.extend(_cell_at(element, merge.column), row, repeats)
            ]
            started = list(_merges_starting_in(element, row))
            merges += started
            open_merges += started
            row += repeats
            element.clear()
        elif element.tag == f"{TABLE}table":
            ranges[element.get(f"{TABLE}name", "")] = [
                ((merge.top, merge.column), (merge.bottom, merge.column)) for merge in merges
            ]
            merges, open_merges, row = [], [], 0
    return ranges


def _merges_starting_in(row_element: Element, row: int) -> Iterator[_Merge]:
    for column, cell in _cells(row_element):
        height = _count(cell, "number-rows-spanned")
        if height < 2:
            continue
        # The stated width alone proves nothing, since pandas puts the column's index there.
        neighbour = _cell_at(row_element, column + 1)
        is_beside_covered = neighbour is not None and neighbour.tag == COVERED_CELL
        if not (is_beside_covered and _count(cell, "number-columns-spanned") > 1):
            yield _Merge(row, column, height, bottom=row)


def _cells(row_element: Element) -> Iterator[tuple[int, Element]]:
    """Yield a row's cells with the first column of each, since one may stand for several."""
    column = 0
    for cell in row_element:
        yield column, cell
        column += _count(cell, "number-columns-repeated")


def _cell_at(row_element: Element, wanted: int) -> Element | None:
    for column, cell in _cells(row_element):
        if wanted < column + _count(cell, "number-columns-repeated"):
            return cell
    return None


def _is_written(cell: Element) -> bool:
    """Tell whether a cell has a value of its own, be that an empty text."""
    return len(cell) > 0 or VALUE_TYPE in cell.attrib


def _count(element: Element, attribute: str) -> int:
    return int(element.get(TABLE + attribute, "1"))
