"""The document around the body: paper, header and footer, properties, and the file itself."""

import datetime
import io
import zipfile
from collections.abc import Mapping
from typing import Any

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.shared import Mm

from reporter.language.grammar import printable
from reporter.render.word.blocks import Font, paragraphs
from reporter.render.word.body import BodyWriter
from reporter.render.word.css import Page, read_page
from reporter.render.word.flow import LEADING, Flow
from reporter.render.word.markup import Xml, add, add_font, twips
from reporter.render.word.styles import Look, define_styles

_PAPER = {"A4": (210, 297), "Letter": (215.9, 279.4)}  # millimetres, as are the margins
_TOP, _SIDE, _BOTTOM, _TO_EDGE = 15, 17, 18, 8
_MUTED, _ALARM = Font(8, "4D5966"), Font(9, "A32015", bold=True)
_FIELDS = {"page": "PAGE", "pages": "NUMPAGES"}
_LONGEST_PROPERTY = 255
# Parts of python-docx's blank document that describe some other file.
_STALE = ("thumbnail", "extended-properties", "stylesWithEffects", "customXml")


def to_word(
    source: str, charts: Mapping[str, bytes], paper: str, date: datetime.date, *, confidential: bool
) -> bytes:
    """`charts` are PNGs, by their address in the page."""
    page, document = read_page(source), docx.Document()
    room = _set_paper(document, paper)
    body = page.find("body") or page.root
    blocks = Flow(charts).contents(body, room)
    text = page.find("main") or body
    normal = Look(Font.of(text), 0, twips(text.size * 0.55), twips(text.line_height * LEADING))
    language = page.root.attributes.get("lang", "")
    styles = define_styles(document, normal, paragraphs(blocks), language)
    section = document.element.body.sectPr
    BodyWriter(document, styles).write(document.element.body, blocks)
    document.element.body.append(section)  # it must come last
    _write_margins(document, page, room, _ALARM if confidential else _MUTED)
    _describe(document, page, date, language)
    return _saved(document)


def _set_paper(document: Document, paper: str) -> float:
    """Gives the width of the text in points."""
    section, (width, height) = document.sections[0], _PAPER[paper]
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.top_margin, section.bottom_margin = Mm(_TOP), Mm(_BOTTOM)
    section.left_margin = section.right_margin = Mm(_SIDE)
    section.header_distance = section.footer_distance = Mm(_TO_EDGE)
    return float(Mm(width - 2 * _SIDE).pt)


def _write_margins(document: Document, page: Page, room: float, marking: Font) -> None:
    section = document.sections[0]
    header, footer = section.header.paragraphs[0]._p, section.footer.paragraphs[0]._p
    add(header.get_or_add_pPr(), "jc", val="center")
    _add_text(header, page.running("marking"), marking)
    style = document.styles["Footer"].element
    style.pPr.remove(style.pPr.tabs)
    add(add(footer.get_or_add_pPr(), "tabs"), "tab", val="right", pos=twips(room))
    _add_content(footer, page, page.margins.get("bottom-left", []))
    _add_text(footer, "\t", _MUTED)
    _add_content(footer, page, page.margins.get("bottom-right", []))


def _add_content(paragraph: Xml, page: Page, tokens: list[Any]) -> None:
    """The words of the PDF's footer, with fields for its counters."""
    for token in tokens:
        if token.type == "string":
            _add_text(paragraph, printable(token.value), _MUTED)
        elif token.type == "function":
            name = next((one.value for one in token.arguments if one.type == "ident"), "")
            if token.lower_name == "string":
                _add_text(paragraph, page.running(name), _MUTED)
            elif name in _FIELDS:
                add(_add_text(paragraph, "", _MUTED), "fldChar", fldCharType="begin")
                add(_add_text(paragraph, "", _MUTED), "instrText").text = _FIELDS[name]
                add(_add_text(paragraph, "", _MUTED), "fldChar", fldCharType="separate")
                _add_text(paragraph, "1", _MUTED)
                add(_add_text(paragraph, "", _MUTED), "fldChar", fldCharType="end")


def _add_text(paragraph: Xml, text: str, font: Font) -> Xml:
    run = add(paragraph, "r")
    add_font(add(run, "rPr"), font)
    run.text = text
    return run


def _describe(document: Document, page: Page, date: datetime.date, language: str) -> None:
    title, author = page.find("title"), page.find("meta", name="author")
    properties = document.core_properties
    properties.title = (title.text if title else "")[:_LONGEST_PROPERTY]
    properties.author = (author.attributes.get("content", "") if author else "")[:_LONGEST_PROPERTY]
    properties.language, properties.comments = language, ""
    properties.created = properties.modified = datetime.datetime.combine(date, datetime.time())
    settings = document.settings.element
    [mode] = settings.xpath(".//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")  # or Word opens it as a file from 2010
    for stale in settings.xpath("w:zoom | w:proofState | w:savePreviewPicture"):
        settings.remove(stale)


def _saved(document: Document) -> bytes:
    package: Any = document.part.package
    for links in (package.rels, document.part.rels):
        for key in [key for key, link in links.items() if link.reltype.endswith(_STALE)]:
            del links[key]
    stamped, timeless = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    # python-docx stamps each member with the time of day.
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return timeless.getvalue()
