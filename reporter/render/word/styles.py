"""Word's named styles, each set to the look that most of its paragraphs have."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE

from reporter.render.word.blocks import Paragraph, WordFont
from reporter.render.word.markup import Xml, add, add_font, twips

_TYPEFACE = "Calibri"  # ours is not on the reader's computer, and this one is about as wide


@dataclass(frozen=True)
class ParagraphLook:
    """The font and spacing of a paragraph: what a named style sets."""

    font: WordFont
    before: int  # this and the other lengths are in twentieths of a point
    after: int
    line_height: int

    @classmethod
    def of(cls, paragraph: Paragraph) -> "ParagraphLook":
        """The look that a paragraph has."""
        before, after = twips(paragraph.before), twips(paragraph.after)
        return cls(paragraph.font, before, after, twips(paragraph.line_height))

    def add_spacing(self, properties: Xml) -> None:
        """Sets this spacing in the properties of a paragraph or a style."""
        spaces = {"before": self.before, "after": self.after, "line": max(self.line_height, 20)}
        add(properties, "spacing", **spaces, lineRule="atLeast")


@dataclass(frozen=True)
class WordStyle:
    """A named style that the document defines, and the id by which paragraphs refer to it."""

    id: str
    look: ParagraphLook


def define_styles(
    document: Document, normal: ParagraphLook, paragraphs: Iterable[Paragraph], language: str
) -> dict[str, WordStyle]:
    """Defines each style that the paragraphs use, and gives them by name."""
    counts = defaultdict[str, Counter[ParagraphLook]](Counter)
    for paragraph in paragraphs:
        counts[paragraph.style][ParagraphLook.of(paragraph)] += 1
    looks = {name: seen.most_common(1)[0][0] for name, seen in counts.items()}
    looks["Normal"] = normal
    [defaults] = document.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr")
    defaults.clear()
    add(defaults, "rFonts", ascii=_TYPEFACE, hAnsi=_TYPEFACE, cs=_TYPEFACE)
    if language:
        add(defaults, "lang", val=language)
    return {name: _define(document, name, look) for name, look in looks.items()}


def _define(document: Document, name: str, look: ParagraphLook) -> WordStyle:
    if name not in document.styles:
        added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        added.base_style = document.styles["Normal"]
    style = document.styles[name].element
    numbering, outline_level = style.xpath("w:pPr/w:numPr"), style.xpath("w:pPr/w:outlineLvl")
    paragraph, run = style.get_or_add_pPr(), style.get_or_add_rPr()
    paragraph.clear()
    run.clear()
    if name.startswith("Heading"):
        add(paragraph, "keepNext")
    add(paragraph, "widowControl")
    paragraph.extend(numbering)
    look.add_spacing(paragraph)
    paragraph.extend(outline_level)
    add_font(run, look.font)
    return WordStyle(style.styleId, look)
