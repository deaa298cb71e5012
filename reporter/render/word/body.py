"""Writes paragraphs and tables into a document."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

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
from reporter.render.word.boxes import Box
from reporter.render.word.markup import Xml, add, add_border, add_font, add_shade, twips
from reporter.render.word.picture_markup import inline_picture
from reporter.render.word.styles import ParagraphLook, WordStyle

_SIDES_IN_SCHEMA_ORDER = ("top", "left", "bottom", "right")
_BULLET_INDENT = 12  # points


class BodyWriter:
    """The writer of blocks as WordprocessingML, in the styles that a document defines."""

    def __init__(self, document: Document, styles: Mapping[str, WordStyle]) -> None:
        self._document, self._styles = document, styles
        self._ids = count(1)  # for bookmarks and pictures
        self._lists: dict[Box, int] = {}  # the id of the numbering of each list

    def write(self, parent: Xml, blocks: Sequence[Block]) -> None:
        """Appends blocks to the document's body or to a cell.

        A table has no margins in Word, so the paragraphs around it hold them.
        """
        for above, block, below in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
            before = max(block.before, above.after if isinstance(above, WordTable) else 0)
            if isinstance(block, Paragraph):
                after = max(block.after, below.before if isinstance(below, WordTable) else 0)
                self._paragraph(parent, replace(block, before=before, after=after))
            elif isinstance(block, WordTable):
                # Tables that touch would become one, and only a paragraph can start a page.
                if isinstance(above, WordTable) or block.new_page:
                    spacer = _spacer(before)
                    spacer.keep_with_next = above is None or above.keep_with_next
                    spacer.new_page = block.new_page
                    self._paragraph(parent, spacer)
                self._table(parent, block)
        # A body or cell must end in a paragraph.
        if not blocks or isinstance(blocks[-1], WordTable):
            self._paragraph(parent, _spacer(0))

    def _paragraph(self, parent: Xml, paragraph: Paragraph) -> None:
        element, style = add(parent, "p"), self._styles[paragraph.style]
        self._format(add(element, "pPr"), paragraph, style)
        for anchor in paragraph.anchors:
            number = next(self._ids)
            add(element, "bookmarkStart", id=number, name=_bookmark(anchor))
            add(element, "bookmarkEnd", id=number)
        for run in paragraph.runs:
            self._run(self._linked(element, run.link or ""), run, style.look.font)

    def _format(self, properties: Xml, paragraph: Paragraph, style: WordStyle) -> None:
        add(properties, "pStyle", val=style.id)
        _add_break_rules(properties, paragraph)
        if paragraph.item_of and paragraph.style == "List Number":
            numbering = add(properties, "numPr")
            add(numbering, "ilvl", val=0)
            add(numbering, "numId", val=self._numbering(paragraph.item_of))
        _add_paragraph_borders(properties, paragraph)
        add_shade(properties, paragraph.shade)
        if paragraph.tab is not None:
            add(add(properties, "tabs"), "tab", val="center", pos=twips(paragraph.tab))
        look = ParagraphLook.of(paragraph)
        has_spacing_of_style = replace(look, font=style.look.font) == style.look
        if not has_spacing_of_style:
            look.add_spacing(properties)
        _add_indents(properties, paragraph)
        if paragraph.align in ("center", "right"):
            add(properties, "jc", val=paragraph.align)
        if paragraph.font != style.look.font:  # the mark that ends a paragraph sets the height too
            add_font(add(properties, "rPr"), paragraph.font, style.look.font)

    def _numbering(self, list_box: Box) -> int:
        """The id of a list's numbering. Each list has another, so that it counts from 1."""
        if list_box not in self._lists:
            numberings: Xml = self._document.part.numbering_part.element
            [id_of_style] = self._document.styles["List Number"].element.xpath(".//w:numId/@w:val")
            definition = numberings.num_having_numId(int(id_of_style)).abstractNumId.val
            numbering = numberings.add_num(definition)
            numbering.add_lvlOverride(0).add_startOverride(1)
            self._lists[list_box] = numbering.numId
        return self._lists[list_box]

    def _linked(self, paragraph: Xml, address: str) -> Xml:
        """The element that takes a run: a new link to `address`, or without one the paragraph."""
        if address.startswith("#"):
            return add(paragraph, "hyperlink", anchor=_bookmark(address[1:]))
        if not address.startswith(("https://", "http://", "mailto:")):
            return paragraph
        link, part = add(paragraph, "hyperlink"), self._document.part
        link.set(qn("r:id"), part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return link

    def _run(self, parent: Xml, run: Run, style: WordFont) -> None:
        element = add(parent, "r")
        properties = add(element, "rPr")
        add_font(properties, run.font, style)
        add_shade(properties, run.shade)
        if run.shift:
            add(properties, "vertAlign", val=f"{run.shift}script")
        if isinstance(run.content, str):
            element.text = run.content
        else:
            element.add_drawing(inline_picture(self._document, run.content, next(self._ids)))

    def _table(self, parent: Xml, table: WordTable) -> None:
        element = add(parent, "tbl")
        properties, columns = add(element, "tblPr"), add(element, "tblGrid")
        add(properties, "tblW", w=twips(sum(table.widths)), type="dxa")
        add(properties, "tblInd", w=twips(table.left), type="dxa")
        add(properties, "tblLayout", type="fixed")
        _add_padding(add(properties, "tblCellMar"), {})
        if table.name:
            add(properties, "tblCaption", val=table.name)
        for width in table.widths:
            add(columns, "gridCol", w=twips(width))
        for row in table.rows:
            is_last = row is table.rows[-1]
            keep_with_next = table.keep_with_next if is_last else row.keep_with_next
            self._row(add(element, "tr"), row, table.widths, keep_with_next)

    def _row(self, element: Xml, row: WordRow, widths: list[float], keep_with_next: bool) -> None:
        properties = add(element, "trPr")
        add(properties, "cantSplit")
        if row.height:
            add(properties, "trHeight", val=twips(row.height), hRule="atLeast")
        if row.is_header:
            add(properties, "tblHeader")
        column = 0
        for cell in row.cells:
            width = sum(widths[column : column + cell.span])
            self._cell(add(element, "tc"), cell, width, keep_with_next)
            column += cell.span

    def _cell(self, element: Xml, cell: WordCell, width: float, keep_with_next: bool) -> None:
        properties = add(element, "tcPr")
        add(properties, "tcW", w=twips(width), type="dxa")
        if cell.span > 1:
            add(properties, "gridSpan", val=cell.span)
        if cell.merge:
            add(properties, "vMerge", val=cell.merge)
        borders = add(properties, "tcBorders")
        for side in _SIDES_IN_SCHEMA_ORDER:
            if side in cell.borders:
                add_border(borders, side, cell.borders[side])
        add_shade(properties, cell.shade)
        _add_padding(add(properties, "tcMar"), cell.padding)
        if cell.align in ("middle", "bottom"):
            add(properties, "vAlign", val=cell.align.replace("middle", "center"))
        # An empty cell takes the tables' style, so that one can type in it.
        name = "Table Text" if "Table Text" in self._styles else "Normal"
        blocks = cell.blocks or [Paragraph(name, self._styles[name].look.font, [], 0)]
        for paragraph in paragraphs(blocks):
            paragraph.keep_with_next = keep_with_next  # how Word keeps a row with the next
        self.write(element, blocks)


def _add_break_rules(properties: Xml, paragraph: Paragraph) -> None:
    if paragraph.keep_with_next:
        add(properties, "keepNext")
    if paragraph.keep_lines:
        add(properties, "keepLines")
    if paragraph.new_page:
        add(properties, "pageBreakBefore")


def _add_paragraph_borders(properties: Xml, paragraph: Paragraph) -> None:
    if not paragraph.borders:
        return
    borders = add(properties, "pBdr")
    for side in _SIDES_IN_SCHEMA_ORDER:
        if side in paragraph.borders:
            border, padding = paragraph.borders[side]
            add_border(borders, side, border, padding)


def _add_indents(properties: Xml, paragraph: Paragraph) -> None:
    if paragraph.left or paragraph.right or paragraph.item_of:
        hanging = _BULLET_INDENT if paragraph.item_of else 0
        left, right = twips(max(paragraph.left, hanging)), twips(paragraph.right)
        add(properties, "ind", left=left, right=right, hanging=twips(hanging))


def _add_padding(margins: Xml, padding: Mapping[str, float]) -> None:
    for side in _SIDES_IN_SCHEMA_ORDER:
        add(margins, side, w=twips(padding.get(side, 0)), type="dxa")


def _spacer(height: float) -> Paragraph:
    """An empty paragraph that is `height` points high."""
    return Paragraph("Normal", WordFont(1, "000000"), [], height)


def _bookmark(anchor: str) -> str:
    """An HTML id as a name that Word allows."""
    return re.sub(r"\W", "_", anchor)[:40]
