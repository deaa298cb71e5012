"""Writes paragraphs and tables into a document."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import parse_xml
from docx.shared import Pt

from reporter.render.word.blocks import Block, Cell, Font, Paragraph, Run, WordTable, paragraphs
from reporter.render.word.css import Box
from reporter.render.word.markup import Xml, add, add_border, add_font, add_shade, twips
from reporter.render.word.pictures import Picture
from reporter.render.word.styles import Look, WordStyle

_SIDES = ("top", "left", "bottom", "right")  # in the schema's order
_HANGING = 12
_SVG = f"""<a:extLst {nsdecls("a", "r")}><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">
<s:svgBlip xmlns:s="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="%s"/>
</a:ext></a:extLst>"""
_DECORATIVE = f"""<a:extLst {nsdecls("a")}><a:ext uri="{{C183D7F6-B498-43B3-948B-1728B52AA6E4}}">
<d:decorative xmlns:d="http://schemas.microsoft.com/office/drawing/2017/decorative" val="1"/>
</a:ext></a:extLst>"""


class BodyWriter:
    def __init__(self, document: Document, styles: Mapping[str, WordStyle]) -> None:
        self._document, self._styles = document, styles
        self._ids = count(1)
        self._lists: dict[Box, int] = {}

    def write(self, parent: Xml, blocks: Sequence[Block]) -> None:
        """A table has no margins in Word, so the paragraphs around it hold them."""
        for above, block, below in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
            gap = max(block.before, above.after if isinstance(above, WordTable) else 0)
            if isinstance(block, Paragraph):
                after = max(block.after, below.before if isinstance(below, WordTable) else 0)
                self._paragraph(parent, replace(block, before=gap, after=after))
            elif isinstance(block, WordTable):
                if isinstance(above, WordTable) or block.new_page:  # tables that touch become one
                    keep = not above or above.keep_with_next
                    self._paragraph(
                        parent, replace(_space(gap), keep_with_next=keep, new_page=block.new_page)
                    )
                self._table(parent, block)
        if not blocks or isinstance(
            blocks[-1], WordTable
        ):  # a body or cell must end in a paragraph
            self._paragraph(parent, _space(0))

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
        flags = paragraph.keep_with_next, paragraph.keep_lines, paragraph.new_page
        for tag, is_set in zip(("keepNext", "keepLines", "pageBreakBefore"), flags, strict=True):
            if is_set:
                add(properties, tag)
        if paragraph.item_of and paragraph.style == "List Number":
            numbering = add(properties, "numPr")
            add(numbering, "ilvl", val=0)
            add(numbering, "numId", val=self._numbering(paragraph.item_of))
        if paragraph.borders:
            borders = add(properties, "pBdr")
            for side in (side for side in _SIDES if side in paragraph.borders):
                add_border(borders, side, *paragraph.borders[side])
        add_shade(properties, paragraph.shade)
        if paragraph.tab is not None:
            add(add(properties, "tabs"), "tab", val="center", pos=twips(paragraph.tab))
        if replace(look := Look.of(paragraph), font=style.look.font) != style.look:
            look.add_spacing(properties)
        if paragraph.left or paragraph.right or paragraph.item_of:
            hanging = _HANGING if paragraph.item_of else 0
            left, right = twips(max(paragraph.left, hanging)), twips(paragraph.right)
            add(properties, "ind", left=left, right=right, hanging=twips(hanging))
        if paragraph.align in ("center", "right"):
            add(properties, "jc", val=paragraph.align)
        if paragraph.font != style.look.font:  # the paragraph's own mark sets the height too
            add_font(add(properties, "rPr"), paragraph.font, style.look.font)

    def _numbering(self, items: Box) -> int:
        """Each list counts from one."""
        if items not in self._lists:
            numbering: Xml = self._document.part.numbering_part.element
            [shared] = self._document.styles["List Number"].element.xpath(".//w:numId/@w:val")
            own = numbering.add_num(numbering.num_having_numId(int(shared)).abstractNumId.val)
            own.add_lvlOverride(0).add_startOverride(1)
            self._lists[items] = own.numId
        return self._lists[items]

    def _linked(self, paragraph: Xml, address: str) -> Xml:
        if address.startswith("#"):
            return add(paragraph, "hyperlink", anchor=_bookmark(address[1:]))
        if not address.startswith(("https://", "http://", "mailto:")):
            return paragraph
        link, part = add(paragraph, "hyperlink"), self._document.part
        link.set(qn("r:id"), part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return link

    def _run(self, parent: Xml, run: Run, style: Font) -> None:
        element = add(parent, "r")
        properties = add(element, "rPr")
        add_font(properties, run.font, style)
        add_shade(properties, run.shade)
        if run.shift:
            add(properties, "vertAlign", val=f"{run.shift}script")
        if isinstance(run.content, str):
            element.text = run.content
        else:
            element.add_drawing(self._picture(run.content))

    def _picture(self, picture: Picture) -> Xml:
        part = self._document.part
        size = Pt(picture.width), Pt(picture.height)
        inline: Xml = part.new_pic_inline(io.BytesIO(picture.png), *size)
        inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        inline.docPr.id = next(self._ids)
        if picture.alt:
            inline.docPr.set("descr", picture.alt)
        else:
            inline.docPr.append(parse_xml(_DECORATIVE))
        if picture.svg and part.package:
            name = part.package.next_partname("/word/media/vector%d.svg")
            svg = Part(name, "image/svg+xml", picture.svg, part.package)
            [blip] = inline.xpath(".//a:blip")
            blip.append(parse_xml(_SVG % part.relate_to(svg, RELATIONSHIP_TYPE.IMAGE)))
        return inline

    def _table(self, parent: Xml, table: WordTable) -> None:
        element = add(parent, "tbl")
        properties, grid = add(element, "tblPr"), add(element, "tblGrid")
        add(properties, "tblW", w=twips(sum(table.widths)), type="dxa")
        add(properties, "tblInd", w=twips(table.left), type="dxa")
        add(properties, "tblLayout", type="fixed")
        _add_padding(add(properties, "tblCellMar"), {})
        if table.name:
            add(properties, "tblCaption", val=table.name)
        for width in table.widths:
            add(grid, "gridCol", w=twips(width))
        for row in table.rows:
            line = add(element, "tr")
            properties = add(line, "trPr")
            add(properties, "cantSplit")
            if row.height:
                add(properties, "trHeight", val=twips(row.height), hRule="atLeast")
            if row.is_header:
                add(properties, "tblHeader")
            keep = table.keep_with_next if row is table.rows[-1] else row.keep_with_next
            column = 0
            for cell in row.cells:
                self._cell(add(line, "tc"), cell, sum(table.widths[column:][: cell.span]), keep)
                column += cell.span

    def _cell(self, element: Xml, cell: Cell, width: float, keep_with_next: bool) -> None:
        properties = add(element, "tcPr")
        add(properties, "tcW", w=twips(width), type="dxa")
        if cell.span > 1:
            add(properties, "gridSpan", val=cell.span)
        if cell.merge:
            add(properties, "vMerge", val=cell.merge)
        borders = add(properties, "tcBorders")
        for side in (side for side in _SIDES if side in cell.borders):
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


def _add_padding(margins: Xml, padding: Mapping[str, float]) -> None:
    for side in _SIDES:
        add(margins, side, w=twips(padding.get(side, 0)), type="dxa")


def _space(height: float) -> Paragraph:
    return Paragraph("Normal", Font(1, "000000"), [], height)


def _bookmark(anchor: str) -> str:
    return re.sub(r"\W", "_", anchor)[:40]
