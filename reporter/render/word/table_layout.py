"""Lays out an HTML table for Word: which cell is in which column, and how wide each is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from reporter.render.word.blocks import Block, WordCell, WordRow, WordTable
from reporter.render.word.boxes import Box
from reporter.render.word.css_values import SIDES

_NARROWEST_COLUMN = 12  # points
_CHARACTER_WIDTH = 0.54  # in ems; a little over the average of Calibri in bold
_LONGEST_WORD = 30  # a longer one, such as a hash, is meant to be split
_BREAKS = re.compile(r"[ \n]+")  # a no-break space joins words

_FillCell = Callable[[Box, float], list[Block]]


@dataclass(frozen=True)
class _PlacedCell:
    """A cell's place in one row. A cell that spans several rows has a place in each."""

    box: Box
    column: int  # the first that it covers
    span: int  # how many columns it covers
    last_row: int
    is_continued: bool = False  # it began in a row above


def word_table(box: Box, room: float, fill: _FillCell) -> WordTable | None:
    """The table for a box, or None if it has no cells. `fill` gives a cell's blocks at a width."""
    rows = list(_rows(box))
    placed_rows = _place_cells([row for _, row in rows])
    if not any(placed_rows):
        return None
    widths = _column_widths(placed_rows, room)
    table = WordTable(widths, [], box.attributes.get("aria-label", ""))
    for index, (group, row) in enumerate(rows):
        cells = [_cell(placed, row, index, widths, fill) for placed in placed_rows[index]]
        empty_columns = len(widths) - sum(cell.span for cell in cells)
        cells += [WordCell([]) for _ in range(empty_columns)]
        is_header = group.tag == "thead"
        is_held_in_group = group.css.get("break-inside") == "avoid" and row not in group.boxes[-1:]
        height = max((cell.length("height") for cell in row.boxes), default=0)
        table.rows.append(WordRow(cells, is_header, is_header or is_held_in_group, height))
    table.rows[-1].keep_with_next = False
    return table


def _rows(table: Box) -> Iterator[tuple[Box, Box]]:
    """Each row, after its group. Any other element that is displayed as a table is a single row."""
    if table.tag != "table":
        yield table, table
        return
    for group in table.boxes:
        for row in group.boxes:
            if row.tag == "tr":
                yield group, row


def _place_cells(rows: list[Box]) -> list[list[_PlacedCell]]:
    placed_rows = []
    placed_row: list[_PlacedCell] = []
    for index, row in enumerate(rows):
        from_above = [placed for placed in placed_row if placed.last_row >= index]
        placed_row = _place_row(row, index, from_above)
        placed_rows.append(placed_row)
    return placed_rows


def _place_row(row: Box, index: int, from_above: list[_PlacedCell]) -> list[_PlacedCell]:
    """Places a row's cells from the left, around those that reach down into it."""
    waiting = row.boxes
    placed_row = []
    column = 0
    while waiting or from_above:
        if from_above and from_above[0].column == column:
            placed = replace(from_above[0], is_continued=True)
        else:
            box = waiting.pop(0) if waiting else Box("td", {}, {}, row.font_size)
            last_row = index + _span(box, "rowspan") - 1
            placed = _PlacedCell(box, column, _span(box, "colspan"), last_row)
        placed_row.append(placed)
        column += placed.span
        from_above = [above for above in from_above if above.column >= column]
    return placed_row


def _span(cell: Box, attribute: str) -> int:
    value = cell.attributes.get(attribute, "")
    return max(int(value), 1) if value.isdecimal() else 1


def _column_widths(placed_rows: list[list[_PlacedCell]], room: float) -> list[float]:
    """Widths that fill `room`. A column's first cell with a width sets it; the others share."""
    columns = max(row[-1].column + row[-1].span for row in placed_rows if row)
    asked = [0.0] * columns
    for placed in chain.from_iterable(placed_rows):
        for column in range(placed.column, placed.column + placed.span):
            asked[column] = asked[column] or placed.box.length("width", room) / placed.span
    share = max((room - sum(asked)) / max(asked.count(0), 1), _NARROWEST_COLUMN)
    widths = [width or share for width in asked]
    widths = [width * room / sum(widths) for width in widths]
    return _widened(widths, _widths_of_words(placed_rows, columns))


def _widths_of_words(placed_rows: list[list[_PlacedCell]], columns: int) -> list[float]:
    """For each column, about the width that keeps its longest word on one line."""
    needed = [0.0] * columns
    for placed in chain.from_iterable(placed_rows):
        box = placed.box
        lengths = [len(word) for word in _BREAKS.split(box.text) if len(word) <= _LONGEST_WORD]
        if placed.span == 1 and lengths:
            padding = box.length("padding-left") + box.length("padding-right")
            width = max(lengths) * _CHARACTER_WIDTH * box.font_size + padding
            needed[placed.column] = max(needed[placed.column], width)
    return needed


def _widened(widths: list[float], needed: list[float]) -> list[float]:
    """Gives narrow columns what they need, as far as the others can spare it."""
    lacking = [max(need - width, 0) for width, need in zip(widths, needed, strict=True)]
    spare = [max(width - need, 0) for width, need in zip(widths, needed, strict=True)]
    moved = min(sum(lacking), sum(spare))
    if not moved:
        return widths
    return [
        width + moved * (lack / sum(lacking) - extra / sum(spare))
        for width, lack, extra in zip(widths, lacking, spare, strict=True)
    ]


def _cell(
    placed: _PlacedCell, row: Box, row_index: int, widths: list[float], fill: _FillCell
) -> WordCell:
    box = placed.box
    cell = WordCell(
        blocks=[],
        span=placed.span,
        shade=box.background or row.background,
        align=box.css.get("vertical-align", "top"),
    )
    for side in SIDES:
        cell.padding[side] = box.length(f"padding-{side}")
        border = box.border(side)
        if border:
            cell.borders[side] = border
    if placed.is_continued:
        cell.merge = "continue"
        return cell
    if placed.last_row > row_index:
        cell.merge = "restart"
    width = sum(widths[placed.column : placed.column + placed.span])
    cell.blocks = fill(box, max(width - cell.padding["left"] - cell.padding["right"], 1))
    return cell
