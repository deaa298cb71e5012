"""What a Word document is made of: paragraphs and tables in a row. Lengths are in points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reporter.render.word.css import Border, Box
from reporter.render.word.pictures import Picture


@dataclass(frozen=True)
class Font:
    size: float
    colour: str
    bold: bool = False
    italic: bool = False

    @classmethod
    def of(cls, box: Box) -> "Font":
        bold = box.css.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900")
        return cls(round(box.size * 2) / 2, box.colour, bold, box.css.get("font-style") == "italic")


@dataclass(frozen=True)
class Run:
    content: str | Picture
    font: Font
    shade: str | None = None
    link: str | None = None
    shift: str | None = None  # "sub" or "super"


@dataclass(kw_only=True)
class Block:
    left: float = 0
    right: float = 0
    before: float = 0
    after: float = 0
    keep_with_next: bool = False
    new_page: bool = False


@dataclass
class Paragraph(Block):
    style: str
    font: Font
    runs: list[Run]
    line: float
    align: str = "left"
    tab: float | None = None  # where the text after a tab is centred
    shade: str | None = None
    borders: dict[str, tuple[Border, float]] = field(default_factory=dict)  # with their padding
    keep_lines: bool = False
    item_of: Box | None = None  # a list
    anchors: list[str] = field(default_factory=list)


@dataclass
class Cell:
    blocks: list[Block]
    span: int = 1
    merge: str | None = None  # "restart" atop a row span, and "continue" below
    shade: str | None = None
    align: str = "top"
    borders: dict[str, Border] = field(default_factory=dict)
    padding: dict[str, float] = field(default_factory=dict)


@dataclass
class Row:
    cells: list[Cell]
    is_header: bool = False
    keep_with_next: bool = False
    height: float = 0


@dataclass
class WordTable(Block):
    widths: list[float]
    rows: list[Row]
    name: str = ""


def paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, WordTable):
            for row in block.rows:
                yield from paragraphs(one for cell in row.cells for one in cell.blocks)
