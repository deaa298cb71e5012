"""Word's named styles, each set to the look that most of its paragraphs have."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE

from reporter.render.word.blocks import Font, Paragraph
from reporter.render.word.markup import Xml, add, add_font, twips

_TYPEFACE = "Calibri"  # ours is not on the reader's computer, and this one is about as wide


@dataclass(frozen=True)
class Look:
    font: Font
    before: int  # in twentieths of a point
    after: int
    line: int

    @classmethod
    def of(cls, paragraph: Paragraph) -> "Look":
        return cls(paragraph.font, *map(twips, (paragraph.before, paragraph.after, paragraph.line)))

    def add_spacing(self, properties: Xml) -> None:
        spaces = {"before": self.before, "after": self.after, "line": max(self.line, 20)}
        add(properties, "spacing", **spaces, lineRule="atLeast")


@dataclass(frozen=True)
class WordStyle:
    id: str
    look: Look


def define_styles(
    document: Document, normal: Look, paragraphs: Iterable[Paragraph], language: str
) -> dict[str, WordStyle]:
    counts = defaultdict[str, Counter[Look]](Counter)
    for paragraph in paragraphs:
        counts[paragraph.style][Look.of(paragraph)] += 1
    looks = {name: seen.most_common(1)[0][0] for name, seen in counts.items()}
    looks["Normal"] = normal
    [defaults] = document.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr")
    defaults.clear()
    add(defaults, "rFonts", ascii=_TYPEFACE, hAnsi=_TYPEFACE, cs=_TYPEFACE)
    if language:
        add(defaults, "lang", val=language)
    return {name: _define(document, name, look) for name, look in looks.items()}


def _define(document: Document, name: str, look: Look) -> WordStyle:
    if name not in document.styles:
        added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        added.base_style = document.styles["Normal"]
    style = document.styles[name].element
    kept = style.xpath("w:pPr/w:numPr"), style.xpath("w:pPr/w:outlineLvl")
    paragraph, run = style.get_or_add_pPr(), style.get_or_add_rPr()
    paragraph.clear()
    run.clear()
    if name.startswith("Heading"):
        add(paragraph, "keepNext")
    add(paragraph, "widowControl")
    paragraph.extend(kept[0])
    look.add_spacing(paragraph)
    paragraph.extend(kept[1])
    add_font(run, look.font)
    return WordStyle(style.styleId, look)
