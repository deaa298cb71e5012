"""The header and footer of the Word document, which say what those of the PDF say."""

from typing import Any

from docx.document import Document

from reporter.language.grammar import printable
from reporter.render.word.blocks import WordFont
from reporter.render.word.boxes import StyledPage
from reporter.render.word.markup import Xml, add, add_font, twips

_MUTED = WordFont(8, "4D5966")
_ALARM = WordFont(9, "A32015", bold=True)
_FIELD_OF_COUNTER = {"page": "PAGE", "pages": "NUMPAGES"}


def write_header(document: Document, page: StyledPage, *, confidential: bool) -> None:
    """Centres the report's marking at the top of every page, in red if it is confidential."""
    header = document.sections[0].header.paragraphs[0]._p
    add(header.get_or_add_pPr(), "jc", val="center")
    _add_text(header, page.running_text("marking"), _ALARM if confidential else _MUTED)


def write_footer(document: Document, page: StyledPage, room: float) -> None:
    """Writes what the page's CSS puts in its two bottom corners, which are `room` points apart."""
    footer = document.sections[0].footer.paragraphs[0]._p
    style = document.styles["Footer"].element
    style.pPr.remove(style.pPr.tabs)
    add(add(footer.get_or_add_pPr(), "tabs"), "tab", val="right", pos=twips(room))
    _add_css_content(footer, page, page.margins.get("bottom-left", []))
    _add_text(footer, "\t")
    _add_css_content(footer, page, page.margins.get("bottom-right", []))


def _add_css_content(paragraph: Xml, page: StyledPage, tokens: list[Any]) -> None:
    """Writes the value of a `content` property: quoted text, `string(...)` and `counter(...)`."""
    for token in tokens:
        if token.type == "string":
            _add_text(paragraph, printable(token.value))
        elif token.type == "function":
            names = (argument.value for argument in token.arguments if argument.type == "ident")
            name = next(names, "")
            if token.lower_name == "string":
                _add_text(paragraph, page.running_text(name))
            elif name in _FIELD_OF_COUNTER:
                _add_field(paragraph, _FIELD_OF_COUNTER[name])


def _add_field(paragraph: Xml, instruction: str) -> None:
    """A number that Word works out. It shows as 1 until then."""
    add(_add_text(paragraph, ""), "fldChar", fldCharType="begin")
    add(_add_text(paragraph, ""), "instrText").text = instruction
    add(_add_text(paragraph, ""), "fldChar", fldCharType="separate")
    _add_text(paragraph, "1")
    add(_add_text(paragraph, ""), "fldChar", fldCharType="end")


def _add_text(paragraph: Xml, text: str, font: WordFont = _MUTED) -> Xml:
    run = add(paragraph, "r")
    add_font(add(run, "rPr"), font)
    run.text = text
    return run
