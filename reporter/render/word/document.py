"""The document around the body: its paper, its properties, and the file itself."""

import datetime
import io
import zipfile
from collections.abc import Mapping
from typing import Any

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.shared import Mm

from reporter.render.word.blocks import WordFont, paragraphs
from reporter.render.word.body import BodyWriter
from reporter.render.word.boxes import StyledPage
from reporter.render.word.css import read_page
from reporter.render.word.flow import LEADING, Flow
from reporter.render.word.header_footer import write_footer, write_header
from reporter.render.word.markup import twips
from reporter.render.word.styles import ParagraphLook, define_styles

_PAPER = {"A4": (210, 297), "Letter": (215.9, 279.4)}  # millimetres, as are the margins
_TOP_MARGIN, _SIDE_MARGIN, _BOTTOM_MARGIN = 15, 17, 18
_HEADER_TO_EDGE = 8
_PARAGRAPH_GAP = 0.55  # of the font size, below a paragraph in the Normal style
_LONGEST_PROPERTY = 255  # characters
# Parts of python-docx's blank document that describe some other file.
_STALE_PARTS = ("thumbnail", "extended-properties", "stylesWithEffects", "customXml")


def to_word(
    source: str, charts: Mapping[str, bytes], paper: str, date: datetime.date, *, confidential: bool
) -> bytes:
    """The content of a .docx file for the HTML `source`. `charts` are PNGs, by their address."""
    page, document = read_page(source), docx.Document()
    room = _set_paper(document, paper)
    body = page.find("body") or page.root
    blocks = Flow(charts).contents(body, room)
    main = page.find("main") or body
    normal = ParagraphLook(
        WordFont.of(main),
        before=0,
        after=twips(main.font_size * _PARAGRAPH_GAP),
        line_height=twips(main.line_height * LEADING),
    )
    language = page.root.attributes.get("lang", "")
    styles = define_styles(document, normal, paragraphs(blocks), language)
    section = document.element.body.sectPr
    BodyWriter(document, styles).write(document.element.body, blocks)
    document.element.body.append(section)  # it must come last
    write_header(document, page, confidential=confidential)
    write_footer(document, page, room)
    _set_properties(document, page, date, language)
    _set_settings(document)
    _drop_stale_parts(document)
    return _saved(document)


def _set_paper(document: Document, paper: str) -> float:
    """Sets the size and margins of the paper, and gives the width of the text in points."""
    section = document.sections[0]
    width, height = _PAPER[paper]
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.top_margin, section.bottom_margin = Mm(_TOP_MARGIN), Mm(_BOTTOM_MARGIN)
    section.left_margin = section.right_margin = Mm(_SIDE_MARGIN)
    section.header_distance = section.footer_distance = Mm(_HEADER_TO_EDGE)
    return float(Mm(width - 2 * _SIDE_MARGIN).pt)


def _set_properties(
    document: Document, page: StyledPage, date: datetime.date, language: str
) -> None:
    title, author = page.find("title"), page.find("meta", name="author")
    properties = document.core_properties
    properties.title = (title.text if title else "")[:_LONGEST_PROPERTY]
    properties.author = (author.attributes.get("content", "") if author else "")[:_LONGEST_PROPERTY]
    properties.language, properties.comments = language, ""
    properties.created = properties.modified = datetime.datetime.combine(date, datetime.time())


def _set_settings(document: Document) -> None:
    settings = document.settings.element
    [mode] = settings.xpath(".//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")  # or Word opens it as a file from 2010
    for stale in settings.xpath("w:zoom | w:proofState | w:savePreviewPicture"):
        settings.remove(stale)


def _drop_stale_parts(document: Document) -> None:
    package: Any = document.part.package
    for links in (package.rels, document.part.rels):
        for key, link in list(links.items()):
            if link.reltype.endswith(_STALE_PARTS):
                del links[key]


def _saved(document: Document) -> bytes:
    stamped, timeless = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    # python-docx stamps each member with the time of day.
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return timeless.getvalue()
