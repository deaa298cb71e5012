"""What a Word document is made of: a list of paragraphs and tables. Lengths are in points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reporter.render.word.boxes import Border, Box
from reporter.render.word.pictures import Picture


@dataclass(frozen=True)
class WordFont:
    """The size, colour and weight of text. The typeface is the same throughout."""

    size: float
    colour: str
    bold: bool = False
    italic: bool = False

    @classmethod
    def of(cls, box: Box) -> "WordFont":
        """The font of the text in a box, at the nearest size that Word has."""
        return cls(
            size=round(box.font_size * 2) / 2,
            colour=box.colour,
            bold=box.css.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900"),
            italic=box.css.get("font-style") == "italic",
        )


@dataclass(frozen=True)
class Run:
    """A stretch of text in a single font, or a picture, within a paragraph."""

    content: str | Picture
    font: WordFont
    shade: str | None = None  # the colour behind it
    link: str | None = None  # the address that it leads to
    shift: str | None = None  # "sub" or "super"


@dataclass(kw_only=True)
class Block:
    """A paragraph or a table: something that takes a width of the page, below the one before."""

    left: float = 0  # the indent on that side
    right: float = 0
    before: float = 0  # the space above
    after: float = 0
    keep_with_next: bool = False  # on the same page
    new_page: bool = False  # it starts a page


@dataclass
class Paragraph(Block):
    """A block of runs, with its style, spacing and frame."""

    style: str  # the name of a style of Word's
    font: WordFont
    runs: list[Run]
    line_height: float
    align: str = "left"
    tab: float | None = None  # where the text after a tab is centred
    shade: str | None = None
    borders: dict[str, tuple[Border, float]] = field(default_factory=dict)  # with their padding
    keep_lines: bool = False  # no page breaks within it
    item_of: Box | None = None  # the list, if it has a bullet or a number
    anchors: list[str] = field(default_factory=list)  # the ids that links may lead to


@dataclass
class WordCell:
    """A cell of a table, which holds blocks as the page does."""

    blocks: list[Block]
    span: int = 1  # how many columns it covers
    merge: str | None = None  # "restart" atop a row span, and "continue" below
    shade: str | None = None
    align: str = "top"  # or "middle" or "bottom"
    borders: dict[str, Border] = field(default_factory=dict)
    padding: dict[str, float] = field(default_factory=dict)


@dataclass
class WordRow:
    """A row of a table, which is never split between pages."""

    cells: list[WordCell]
    is_header: bool = False  # repeated on each page
    keep_with_next: bool = False
    height: float = 0  # the least; its cells may need more


@dataclass
class WordTable(Block):
    """A block of rows, on columns of fixed widths."""

    widths: list[float]
    rows: list[WordRow]
    name: str = ""  # for screen readers


def paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """All the paragraphs in the blocks, those in tables too."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, WordTable):
            for row in block.rows:
                for cell in row.cells:
                    yield from paragraphs(cell.blocks)
