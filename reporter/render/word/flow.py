"""Flattens nested boxes into paragraphs and tables, which take on their margins and borders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from reporter.render.word.bars import bar_picture, is_bar
from reporter.render.word.blocks import (
    Block,
    Paragraph,
    Run,
    WordCell,
    WordFont,
    WordRow,
    WordTable,
    paragraphs,
)
from reporter.render.word.box_effects import apply_breaks, apply_frame, join_boxes, mark_list_item
from reporter.render.word.boxes import Box
from reporter.render.word.runs import runs_of
from reporter.render.word.table_layout import word_table

# Lines are set this much closer, which leaves page one some room: word processors differ.
LEADING = 0.95

_STYLE_OF_TAG = {f"h{level}": f"Heading {level}" for level in range(1, 7)}
_STYLE_OF_TAG |= {
    "td": "Table Text",
    "th": "Table Text",
    "caption": "Caption",
    "figcaption": "Caption",
}


@dataclass(frozen=True)
class Flow:
    """The converter from boxes to blocks. `room` is always the width at hand, in points."""

    charts: Mapping[str, bytes]  # PNGs, by their address in the page

    def contents(self, box: Box, room: float) -> list[Block]:
        """The blocks for what is inside a box, without the box's margins and borders."""
        if is_bar(box):
            return [_paragraph(box, [Run(bar_picture(box, room), WordFont.of(box))])]
        blocks: list[Block] = []
        previous: Box | None = None  # the last child that gave any blocks
        for child in _grouped_children(box):
            if isinstance(child, list):
                runs = runs_of(box, child, room, self.charts)
                if runs:
                    blocks.append(_paragraph(box, runs))
                continue
            child_blocks = self._framed(child, room)
            if not child_blocks:
                continue
            if previous and _is_floating_picture(previous):
                child_blocks = [self._beside(child, blocks.pop(), room)]
            elif previous and blocks:
                join_boxes(previous, blocks[-1], child, child_blocks[0])
            mark_list_item(box, child, child_blocks[0])
            blocks += child_blocks
            previous = child
        return blocks

    def _framed(self, box: Box, room: float) -> list[Block]:
        """The blocks for a box, with its margins, borders and page breaks."""
        if _is_pointer(box):
            return [_pointer(box, room)]
        left, right = _inset(box, "left", room), _inset(box, "right", room)
        blocks = self._unframed(box, max(room - left - right, 1))
        if not blocks:
            return []
        for block in blocks:
            block.left += left
            block.right += right
        apply_frame(box, blocks)
        apply_breaks(box, blocks)
        _apply_names(box, blocks)
        return blocks

    def _unframed(self, box: Box, room: float) -> list[Block]:
        if box.tag == "img":
            return [_paragraph(box, runs_of(box, [box], room, self.charts))]
        if box.tag == "hr":
            return [_paragraph(box, [])]
        if box.display == "table":
            return self._captioned_table(box, room)
        return self.contents(box, room)

    def _captioned_table(self, box: Box, room: float) -> list[Block]:
        blocks: list[Block] = []
        for child in box.boxes:
            if child.tag == "caption":
                blocks += self._framed(child, room)
        table = word_table(box, room, self.contents)
        if table:
            blocks.append(table)
        return blocks

    def _beside(self, box: Box, picture: Block, room: float) -> WordTable:
        """A table in which a floating picture, such as the logo, shares a row with the next box."""
        width = min(_picture_width(picture, room) + picture.left + picture.right + 1, room - 1)
        cells = [WordCell(self._framed(box, room - width), align="bottom"), WordCell([picture])]
        return WordTable([room - width, width], [WordRow(cells)])


def _grouped_children(box: Box) -> Iterator[Box | list[Box | str]]:
    """Each child that is a block, and between those the lists of children that share lines."""
    for is_block, children in groupby(box.children, _is_block):
        if is_block:
            yield from (child for child in children if isinstance(child, Box))
        else:
            yield list(children)


def _is_block(child: Box | str) -> bool:
    if isinstance(child, str) or child.display == "none":
        return False
    if child.css.get("float") == "right" or not child.display.startswith("inline"):
        return True
    return any(_is_block(inner) for inner in child.boxes)


def _is_floating_picture(box: Box) -> bool:
    return box.tag == "img" and box.css.get("float") == "right"


def _paragraph(box: Box, runs: list[Run]) -> Paragraph:
    return Paragraph(
        style=_style_name(box),
        font=WordFont.of(box),
        runs=runs,
        line_height=box.line_height * LEADING,
        align=box.css.get("text-align", "left"),
    )


def _style_name(box: Box) -> str:
    classes = box.attributes.get("class", "").split()
    if box.tag == "p" and classes:
        return f"Report {classes[0]}"
    return _STYLE_OF_TAG.get(box.tag, "Normal")


def _apply_names(box: Box, blocks: list[Block]) -> None:
    """Passes on a box's id, for links, and its label if it holds just a table."""
    first_paragraph = next(paragraphs(blocks), None)
    if "id" in box.attributes and first_paragraph:
        first_paragraph.anchors.append(box.attributes["id"])
    if len(blocks) == 1 and isinstance(blocks[0], WordTable):
        blocks[0].name = blocks[0].name or box.attributes.get("aria-label", "")


def _picture_width(picture: Block, room: float) -> float:
    """The width of the picture in a block. The text in place of a broken picture gets a quarter."""
    width = 0.0
    for paragraph in paragraphs([picture]):
        for run in paragraph.runs:
            width += room / 4 if isinstance(run.content, str) else run.content.width
    return width


def _is_pointer(box: Box) -> bool:
    """Whether a box is the triangle that CSS makes from a top border with no width."""
    return box.css.get("width") == "0" and bool(box.border("top")) and not box.text.strip()


def _pointer(box: Box, room: float) -> Paragraph:
    font = WordFont.of(box)
    place = min(max(box.length("margin-left", room), font.size / 2), room - font.size / 2)
    return Paragraph("Normal", font, [Run("\t▼", font)], 0, tab=place, keep_with_next=True)


def _inset(box: Box, side: str, room: float) -> float:
    """The margin, padding and border on one side of a box, together."""
    border = box.border(side)
    inset = box.length(f"margin-{side}", room) + box.length(f"padding-{side}", room)
    return inset + (border.width if border else 0)
