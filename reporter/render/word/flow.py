"""Flattens nested boxes into paragraphs and tables, which take on their margins and borders."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from reporter.render.word.blocks import (
    Block,
    Cell,
    Font,
    Paragraph,
    Row,
    Run,
    WordTable,
    paragraphs,
)
from reporter.render.word.css import SIDES, Border, Box
from reporter.render.word.pictures import bar, is_bar
from reporter.render.word.runs import runs_of
from reporter.render.word.tables import table_of

LEADING = 0.95  # leaves page one some room, because word processors differ in how they set it

_STYLES = {f"h{level}": f"Heading {level}" for level in range(1, 7)}
_STYLES |= {"td": "Table Text", "th": "Table Text", "caption": "Caption", "figcaption": "Caption"}
_PAGE_HIGH = 500  # a box that asks for this many points wants a page to itself
_HAIR = 0.05


@dataclass(frozen=True)
class Flow:
    charts: Mapping[str, bytes]  # PNGs, by their address in the page

    def contents(self, box: Box, room: float) -> list[Block]:
        if is_bar(box):
            return [_paragraph(box, [Run(bar(box, room), Font.of(box))])]
        blocks: list[Block] = []
        previous: Box | None = None
        for is_block, children in groupby(box.children, _is_block):
            if not is_block:
                runs = runs_of(box, children, room, self.charts)
                blocks += [_paragraph(box, runs)] if runs else []
                continue
            for child in children:
                if isinstance(child, Box) and (more := self._block(child, room)):
                    if previous and previous.tag == "img" and previous.css.get("float") == "right":
                        more = [self._beside(child, blocks.pop(), room)]
                    elif previous and blocks:
                        _join(previous, blocks[-1], child, more[0])
                    _mark_item(box, child, more[0])
                    blocks += more
                    previous = child
        return blocks

    def _block(self, box: Box, room: float) -> list[Block]:
        if _is_pointer(box):
            return [_pointer(box, room)]
        left, right = (_inset(box, side, room) for side in ("left", "right"))
        blocks = self._inside(box, max(room - left - right, 1))
        for block in blocks:
            block.left += left
            block.right += right
        if blocks:
            _frame(box, blocks)
            _keep(box, blocks)
            if "id" in box.attributes and (first := next(paragraphs(blocks), None)):
                first.anchors.append(box.attributes["id"])
        return blocks

    def _inside(self, box: Box, room: float) -> list[Block]:
        if box.tag == "img":
            return [_paragraph(box, runs_of(box, [box], room, self.charts))]
        if box.tag == "hr":
            return [_paragraph(box, [])]
        if box.display == "table":
            captions = [self._block(one, room) for one in box.boxes if one.tag == "caption"]
            table = table_of(box, room, self.contents)
            return [*(one for caption in captions for one in caption), *([table] if table else [])]
        return self.contents(box, room)

    def _beside(self, box: Box, picture: Block, room: float) -> WordTable:
        """A picture that floats, such as the logo, shares a row with what follows it."""
        shown = [run.content for one in paragraphs([picture]) for run in one.runs]
        width = sum(room / 4 if isinstance(one, str) else one.width for one in shown)
        width = min(width + picture.left + picture.right + 1, room - 1)
        cells = [Cell(self._block(box, room - width), align="bottom"), Cell([picture])]
        return WordTable([room - width, width], [Row(cells)])


def _is_block(child: Box | str) -> bool:
    if isinstance(child, str) or child.display == "none":
        return False
    floats = child.css.get("float") == "right"
    return floats or not child.display.startswith("inline") or any(map(_is_block, child.boxes))


def _paragraph(box: Box, runs: list[Run]) -> Paragraph:
    classes = box.attributes.get("class", "").split() if box.tag == "p" else []
    style = _STYLES.get(box.tag, f"Report {classes[0]}" if classes else "Normal")
    look = Font.of(box), runs, box.line_height * LEADING
    return Paragraph(style, *look, box.css.get("text-align", "left"))


def _is_pointer(box: Box) -> bool:
    """The triangle that CSS makes from the top border of a box with no width."""
    return box.css.get("width") == "0" and bool(box.border("top")) and not box.text.strip()


def _pointer(box: Box, room: float) -> Paragraph:
    font = Font.of(box)
    place = min(max(box.length("margin-left", room), font.size / 2), room - font.size / 2)
    return Paragraph("Normal", font, [Run("\t▼", font)], 0, tab=place, keep_with_next=True)


def _inset(box: Box, side: str, room: float) -> float:
    border = box.border(side)
    inset = box.length(f"margin-{side}", room) + box.length(f"padding-{side}", room)
    return inset + (border.width if border else 0)


def _frame(box: Box, blocks: list[Block]) -> None:
    """Word draws one frame around neighbouring paragraphs that have the same borders."""
    shade = box.background
    for side in SIDES:
        # Shading reaches into the padding only where there is a border.
        border = box.border(side) or (Border(0.25, shade) if shade else None)
        padding = box.length(f"padding-{side}")
        if border and side == "bottom":  # the last paragraph's margin lies inside the border
            padding, blocks[-1].after = padding + blocks[-1].after, 0
        edge = {"top": blocks[:1], "bottom": blocks[-1:]}.get(side, blocks)
        for block in blocks if shade else edge:
            if border and isinstance(block, Paragraph):
                block.borders.setdefault(side, (border, padding))
                block.shade = block.shade or shade
            elif border and isinstance(block, WordTable) and side in ("top", "bottom"):
                for cell in block.rows[0 if side == "top" else -1].cells:
                    cell.borders.setdefault(side, border)
        space = box.length(f"margin-{side}") + (0 if border else padding)
        if side == "top":
            blocks[0].before = max(blocks[0].before, space)
        elif side == "bottom":
            blocks[-1].after = max(blocks[-1].after, space)
    if len(blocks) == 1 and isinstance(table := blocks[0], WordTable):
        table.name = table.name or box.attributes.get("aria-label", "")


def _keep(box: Box, blocks: list[Block]) -> None:
    blocks[0].new_page |= box.css.get("break-before") in ("page", "always")
    blocks[-1].keep_with_next |= box.css.get("break-after") == "avoid"
    if box.css.get("break-inside") == "avoid":
        for block in blocks:
            block.keep_with_next |= block is not blocks[-1]
            if isinstance(block, Paragraph):
                block.keep_lines = True
            elif isinstance(block, WordTable):
                block.rows[:-1] = [replace(row, keep_with_next=True) for row in block.rows[:-1]]


def _join(above: Box, last: Block, below: Box, first: Block) -> None:
    last.keep_with_next |= below.css.get("break-before") == "avoid"
    first.new_page |= above.css.get("break-after") in ("page", "always")
    first.new_page |= above.length("min-height") > _PAGE_HIGH
    if isinstance(last, Paragraph) and last.borders and last.right == first.right:
        first.right += _HAIR  # or Word would draw two warnings as one


def _mark_item(parent: Box, item: Box, first: Block) -> None:
    if item.tag == "li" and item.css.get("list-style") != "none" and isinstance(first, Paragraph):
        first.item_of = first.item_of or parent
        first.style = "List Number" if first.item_of.tag == "ol" else "List Bullet"
