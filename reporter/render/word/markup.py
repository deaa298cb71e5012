"""The pieces of WordprocessingML for which python-docx has no interface."""

from typing import Any

from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

from reporter.render.word.blocks import WordFont
from reporter.render.word.boxes import Border

Xml = Any  # lxml has no types


def add(parent: Xml, tag: str, **attributes: object) -> Xml:
    """Appends an element. Word refuses a file unless callers keep to the schema's order."""
    values = {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    parent.append(OxmlElement(f"w:{tag}", values))
    return parent[-1]


def twips(points: float) -> int:
    """A length in Word's unit, a twentieth of a point. It is never negative."""
    return max(round(points * 20), 0)


def add_font(properties: Xml, font: WordFont, style: WordFont | None = None) -> None:
    """Sets a font. Given the style's, it sets only what differs, so editing the style works."""
    # The tags that end in Cs say the same for scripts such as Arabic.
    if not style or font.bold != style.bold:
        add(properties, "b", val=int(font.bold))
        add(properties, "bCs", val=int(font.bold))
    if not style or font.italic != style.italic:
        add(properties, "i", val=int(font.italic))
        add(properties, "iCs", val=int(font.italic))
    if not style or font.colour != style.colour:
        add(properties, "color", val=font.colour)
    if not style or font.size != style.size:
        half_points = max(round(font.size * 2), 2)
        add(properties, "sz", val=half_points)
        add(properties, "szCs", val=half_points)


def add_shade(properties: Xml, colour: str | None) -> None:
    """Sets the colour behind a run, paragraph or cell, if there is one."""
    if colour:
        add(properties, "shd", val="clear", color="auto", fill=colour)


def add_border(borders: Xml, side: str, border: Border, padding: float = 0) -> None:
    """Sets the border of one side, within the widths and padding that Word allows."""
    eighths = min(max(round(border.width * 8), 2), 96)
    space = min(round(padding), 31)
    add(borders, side, val="single", sz=eighths, space=space, color=border.colour)
