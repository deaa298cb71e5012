"""Puts a table's cells on a grid."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reporter.render.word.blocks import Block, Cell, Row, WordTable
from reporter.render.word.css import SIDES, Box

_NARROWEST = 12


@dataclass(frozen=True)
class _Place:
    box: Box
    column: int
    span: int
    last_row: int
    is_continued: bool = False


def table_of(box: Box, room: float, fill: Callable[[Box, float], list[Block]]) -> WordTable | None:
    """`fill` gives the contents of a cell at a width."""
    rows = list(_rows(box))
    grid = _grid([row for _, row in rows])
    if not any(grid):
        return None
    widths = _widths(grid, room)
    table = WordTable(widths, [], box.attributes.get("aria-label", ""))
    for (group, row), places in zip(rows, grid, strict=True):
        cells = [_cell(place, row, widths, fill) for place in places]
        cells += [Cell([]) for _ in widths[sum(cell.span for cell in cells) :]]
        for cell, place in zip(cells, places, strict=False):
            if place.is_continued or place.last_row > len(table.rows):
                cell.merge = "continue" if place.is_continued else "restart"
        is_header = group.tag == "thead"
        is_held = group.css.get("break-inside") == "avoid" and row not in group.boxes[-1:]
        height = max((one.length("height") for one in row.boxes), default=0)
        table.rows.append(Row(cells, is_header, is_header or is_held, height))
    table.rows[-1].keep_with_next = False
    return table


def _rows(table: Box) -> Iterator[tuple[Box, Box]]:
    """Each with its group. Any other element that is displayed as a table is one row."""
    if table.tag != "table":
        yield table, table
        return
    for group in table.boxes:
        yield from ((group, row) for row in group.boxes if row.tag == "tr")


def _grid(rows: list[Box]) -> list[list[_Place]]:
    grid: list[list[_Place]] = []
    for number, row in enumerate(rows):
        above = {one.column: one for one in grid[-1] if one.last_row >= number} if grid else {}
        waiting, places, column = row.boxes, [], 0
        while waiting or above:
            if one := above.pop(column, None):
                places.append(_Place(one.box, column, one.span, one.last_row, is_continued=True))
            else:
                box = waiting.pop(0) if waiting else Box("td", {}, {}, row.size)
                last_row = number + _span(box, "rowspan") - 1
                places.append(_Place(box, column, _span(box, "colspan"), last_row))
            column += places[-1].span
            above = {start: one for start, one in above.items() if start >= column}
        grid.append(places)
    return grid


def _span(cell: Box, name: str) -> int:
    value = cell.attributes.get(name, "")
    return max(int(value), 1) if value.isdecimal() else 1


def _widths(grid: list[list[_Place]], room: float) -> list[float]:
    """Columns without a width share what is left."""
    asked = [0.0] * max(sum(place.span for place in row) for row in grid)
    for place in (place for row in grid for place in row):
        for column in range(place.column, place.column + place.span):
            asked[column] = asked[column] or place.box.length("width", room) / place.span
    share = max((room - sum(asked)) / max(asked.count(0), 1), _NARROWEST)
    widths = [width or share for width in asked]
    return [width * room / sum(widths) for width in widths]


def _cell(
    place: _Place, row: Box, widths: list[float], fill: Callable[[Box, float], list[Block]]
) -> Cell:
    box = place.box
    padding = {side: box.length(f"padding-{side}") for side in SIDES}
    width = sum(widths[place.column :][: place.span]) - padding["left"] - padding["right"]
    return Cell(
        [] if place.is_continued else fill(box, max(width, 1)),
        span=place.span,
        shade=box.background or row.background,
        align=box.css.get("vertical-align", "top"),
        borders={side: border for side in SIDES if (border := box.border(side))},
        padding=padding,
    )
