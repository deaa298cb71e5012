"""Passes a box's borders, margins and page breaks on to its blocks, as Word has no boxes."""

from reporter.render.word.blocks import Block, Paragraph, WordTable
from reporter.render.word.boxes import Border, Box
from reporter.render.word.css_values import SIDES

_PAGE_BREAKS = ("page", "always")
_PAGE_HIGH = 500  # a box that asks for this many points wants a page to itself
_HAIR = 0.05  # points: an indent that Word notices, and no reader does


def apply_frame(box: Box, blocks: list[Block]) -> None:
    """Gives the blocks of a box its borders and its shading, and the space above and below it.

    Word draws a single frame around neighbouring paragraphs that have the same borders.
    """
    shade = box.background
    for side in SIDES:
        border = box.border(side)
        if shade and not border:  # shading reaches into the padding only where there is a border
            border = Border(0.25, shade)
        padding = box.length(f"padding-{side}")
        space = box.length(f"margin-{side}")
        if border:
            if side == "bottom":  # the last paragraph's margin lies inside the border
                padding += blocks[-1].after
                blocks[-1].after = 0
            for block in blocks if shade else _blocks_along(side, blocks):
                _add_border(block, side, border, padding, shade)
        else:
            space += padding
        if side == "top":
            blocks[0].before = max(blocks[0].before, space)
        elif side == "bottom":
            blocks[-1].after = max(blocks[-1].after, space)


def _blocks_along(side: str, blocks: list[Block]) -> list[Block]:
    if side == "top":
        return blocks[:1]
    if side == "bottom":
        return blocks[-1:]
    return blocks


def _add_border(block: Block, side: str, border: Border, padding: float, shade: str | None) -> None:
    """A border or shade that the block has from an inner box stays."""
    if isinstance(block, Paragraph):
        block.borders.setdefault(side, (border, padding))
        block.shade = block.shade or shade
    elif isinstance(block, WordTable) and side in ("top", "bottom"):
        row = block.rows[0] if side == "top" else block.rows[-1]
        for cell in row.cells:
            cell.borders.setdefault(side, border)


def apply_breaks(box: Box, blocks: list[Block]) -> None:
    """Marks where a page must break before a box, and where it may not within or after it."""
    if box.css.get("break-before") in _PAGE_BREAKS:
        blocks[0].new_page = True
    if box.css.get("break-after") == "avoid":
        blocks[-1].keep_with_next = True
    if box.css.get("break-inside") == "avoid":
        _keep_together(blocks)


def _keep_together(blocks: list[Block]) -> None:
    for block in blocks[:-1]:
        block.keep_with_next = True
    for block in blocks:
        if isinstance(block, Paragraph):
            block.keep_lines = True
        elif isinstance(block, WordTable):
            for row in block.rows[:-1]:
                row.keep_with_next = True


def join_boxes(above: Box, last: Block, below: Box, first: Block) -> None:
    """Settles how the last block of the box above meets the first block of the box below."""
    if below.css.get("break-before") == "avoid":
        last.keep_with_next = True
    if above.css.get("break-after") in _PAGE_BREAKS or above.length("min-height") > _PAGE_HIGH:
        first.new_page = True
    if isinstance(last, Paragraph) and last.borders and last.right == first.right:
        first.right += _HAIR  # or Word would draw two warnings as one


def mark_list_item(parent: Box, item: Box, first: Block) -> None:
    """Gives the first block of `item` a bullet or a number, if that box is an item of a list."""
    if item.tag == "li" and item.css.get("list-style") != "none" and isinstance(first, Paragraph):
        first.item_of = first.item_of or parent
        first.style = "List Number" if first.item_of.tag == "ol" else "List Bullet"
