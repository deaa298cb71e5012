"""Stores a picture in a Word document, and gives the markup that shows it."""

import io

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.shared import Pt

from reporter.render.word.markup import Xml
from reporter.render.word.pictures import Picture

_SVG = f"""<a:extLst {nsdecls("a", "r")}><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">
<s:svgBlip xmlns:s="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="%s"/>
</a:ext></a:extLst>"""
_DECORATIVE = f"""<a:extLst {nsdecls("a")}><a:ext uri="{{C183D7F6-B498-43B3-948B-1728B52AA6E4}}">
<d:decorative xmlns:d="http://schemas.microsoft.com/office/drawing/2017/decorative" val="1"/>
</a:ext></a:extLst>"""


def inline_picture(document: Document, picture: Picture, picture_id: int) -> Xml:
    """The element that shows a picture within a line. No other may have its `picture_id`."""
    part = document.part
    size = Pt(picture.width), Pt(picture.height)
    inline: Xml = part.new_pic_inline(io.BytesIO(picture.png), *size)
    inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
    inline.docPr.id = picture_id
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
