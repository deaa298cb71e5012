"""The pieces of WordprocessingML for which python-docx has no interface."""

from typing import Any

from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

from reporter.render.word.blocks import Font
from reporter.render.word.css import Border

Xml = Any  # lxml has no types


def add(parent: Xml, tag: str, **attributes: object) -> Xml:
    """Appends an element. Word refuses a file unless callers keep to the schema's order."""
    values = {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    parent.append(OxmlElement(f"w:{tag}", values))
    return parent[-1]


def twips(points: float) -> int:
    return max(round(points * 20), 0)


def add_font(properties: Xml, font: Font, style: Font | None = None) -> None:
    """Only what differs from the style, so that a change of the style takes effect."""
    # The tags that end in Cs say the same for scripts such as Arabic.
    for name, tags in (("bold", "b bCs"), ("italic", "i iCs")):
        if not style or getattr(font, name) != getattr(style, name):
            for tag in tags.split():
                add(properties, tag, val=int(getattr(font, name)))
    if not style or font.colour != style.colour:
        add(properties, "color", val=font.colour)
    if not style or font.size != style.size:
        for tag in ("sz", "szCs"):
            add(properties, tag, val=max(round(font.size * 2), 2))


def add_shade(properties: Xml, colour: str | None) -> None:
    if colour:
        add(properties, "shd", val="clear", color="auto", fill=colour)


def add_border(borders: Xml, side: str, border: Border, padding: float = 0) -> None:
    eighths, space = min(max(round(border.width * 8), 2), 96), min(round(padding), 31)
    add(borders, side, val="single", sz=eighths, space=space, color=border.colour)
