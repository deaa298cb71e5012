"""Finds the charts and the tables in a filled page."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

_HEADINGS = ("h1", "h2", "h3")
_CELLS = ("td", "th")
_BREAKS = ("br", "p", "div")  # inside a cell, each of these parts two words


@dataclass
class PageChart:
    """A chart as a page shows it."""

    asset: str  # its name in `Pages.charts`
    caption: str  # its description, and then the note under it


@dataclass
class PageTable:
    """A table as a page shows it. A cell that spans several rows is repeated in each."""

    name: str  # what screen readers call it, or else the heading above it
    heading: str  # the last one above it
    rows: list[list[str]] = field(default_factory=list)


def find_exhibits(page: str) -> tuple[list[PageChart], list[PageTable]]:
    """The charts and the tables of some HTML, in their order, with all text unescaped."""
    finder = _ExhibitFinder()
    finder.feed(page)
    return finder.charts, finder.tables


class _ExhibitFinder(HTMLParser):
    """An HTML parser that collects charts and tables."""

    def __init__(self) -> None:
        super().__init__()
        self.charts: list[PageChart] = []
        self.tables: list[PageTable] = []
        self._text = ""  # since the current heading, cell or chart began
        self._heading = ""
        self._group_name = ""  # of the element that wraps the next table
        self._open_chart: PageChart | None = None
        self._spans = (1, 1)  # the rows and the columns that the current cell covers
        self._from_above: dict[tuple[int, int], str] = {}  # spanning cells, by row and column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Opens an element. A bar that is drawn in a cell gives way to its description."""
        attributes = {name: value or "" for name, value in attrs}
        if attributes.get("role") == "group":
            self._group_name = attributes.get("aria-label", "")
        elif attributes.get("role") == "img":
            self._text += f" {attributes.get('aria-label', '')} "
        if tag == "img" and attributes.get("src", "").startswith("asset:"):
            asset = attributes["src"].removeprefix("asset:")
            self._open_chart = PageChart(asset, attributes.get("alt", ""))
            self.charts.append(self._open_chart)
            self._text = ""
        elif tag == "table":
            self.tables.append(PageTable(self._group_name or self._heading, self._heading))
            self._group_name, self._from_above = "", {}
        elif tag == "tr" and self.tables:
            self.tables[-1].rows.append([])
        elif tag in (*_CELLS, *_HEADINGS):
            self._text, self._open_chart = "", None
            self._spans = _span(attributes.get("rowspan")), _span(attributes.get("colspan"))
        elif tag in _BREAKS:
            self._text += " "

    def handle_data(self, data: str) -> None:
        """Adds text to the current heading, cell or caption."""
        self._text += data

    def handle_endtag(self, tag: str) -> None:
        """Closes an element, which may finish a heading, a cell or a caption."""
        if tag in _HEADINGS:
            self._heading = self._plain_text()
        elif tag in _CELLS and self.tables and self.tables[-1].rows:
            self._add_cell(self.tables[-1].rows, self._plain_text())
        elif tag == "figure" and self._open_chart:
            self._open_chart.caption = f"{self._open_chart.caption} {self._plain_text()}".strip()
            self._open_chart = None

    def _plain_text(self) -> str:
        return " ".join(self._text.split())

    def _add_cell(self, rows: list[list[str]], text: str) -> None:
        row, number = rows[-1], len(rows)
        row_span, column_span = self._spans
        while (number, len(row)) in self._from_above:
            row.append(self._from_above[number, len(row)])
        for _ in range(column_span):
            for below in range(1, row_span):
                self._from_above[number + below, len(row)] = text
            row.append(text)


def _span(attribute: str | None) -> int:
    return int(attribute) if attribute and attribute.isdecimal() else 1
