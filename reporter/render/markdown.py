"""Writes a page's HTML as Markdown. It has no content of its own, and leaves pictures out."""

import re
from html.parser import HTMLParser

from markupsafe import Markup

from reporter.language.grammar import printable

_SPECIAL = re.compile(r"[\\`*_{}\[\]<>#|~$&!]|:(?=//)|(?<=www)\.")
_BLOCK_PREFIXES = {"h1": "# ", "h2": "## ", "h3": "### ", "li": "- ", "p": ""}
_VOID_TAGS = ("br", "img", "meta", "link", "hr")  # they have no end tag
_SKIPPED_TAGS = ("figure", "title", "style", "nav", "summary")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)] )")


def markdown_text(value: object) -> str:
    """A value with Markdown's special characters escaped. `Markup` is Markdown already."""
    if isinstance(value, Markup):
        return value
    return _SPECIAL.sub(r"\\\g<0>", printable(str(value)))


def to_markdown(page: str) -> Markup:
    """The headings, paragraphs, lists and tables of some HTML, as Markdown."""
    writer = _MarkdownWriter()
    writer.feed(page)
    return Markup("\n\n".join(writer.blocks))


class _MarkdownWriter(HTMLParser):
    """An HTML parser that collects a block of Markdown for each paragraph, heading and table."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[str] = []
        self._text = ""  # of the current block or cell
        self._cells: list[str] = []  # of the current row
        self._alignments: list[str] = []  # of those cells
        self._table_lines: list[str] = []
        self._skipped_depth = 0  # how many elements are open in a part that is left out

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Opens an element. A drawing gives way to its description, if it has one."""
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        if self._skipped_depth:
            self._skip(tag)
        elif tag in _SKIPPED_TAGS or "drawn" in classes:
            if attributes.get("role") == "img":
                self._text += markdown_text(attributes.get("aria-label") or "")
            self._skip(tag)
        elif tag == "b":
            self._text += "**"
        elif tag == "br":
            self._text += " "
        elif tag in ("td", "th"):
            is_number = "n" in classes
            self._alignments.append("--:" if is_number else "---")

    def handle_data(self, data: str) -> None:
        """Adds text to the current block or cell."""
        if not self._skipped_depth:
            self._text += markdown_text(data)

    def handle_endtag(self, tag: str) -> None:
        """Closes an element, which may finish a cell, a row or a block."""
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif tag == "b":
            self._text = self._text.rstrip() + "**"
        elif tag in ("td", "th"):
            self._cells.append(self._take_text())
        elif tag == "tr":
            self._end_row()
        elif tag == "table":
            self.blocks.append("\n".join(self._table_lines))
            self._table_lines = []
        elif tag in _BLOCK_PREFIXES:
            self._end_block(_BLOCK_PREFIXES[tag])

    def _skip(self, tag: str) -> None:
        if tag not in _VOID_TAGS:
            self._skipped_depth += 1

    def _end_row(self) -> None:
        is_header = not self._table_lines
        self._table_lines.append(f"| {' | '.join(self._cells)} |")
        if is_header:
            self._table_lines.append(f"| {' | '.join(self._alignments)} |")
        self._cells, self._alignments = [], []

    def _end_block(self, prefix: str) -> None:
        text = self._take_text()
        if text:
            # A label at the start of a line must not begin a list.
            self.blocks.append(prefix + _LIST_MARKER.sub(r"\1\\\2", text))

    def _take_text(self) -> str:
        text = re.sub(" +", " ", self._text).strip()
        self._text = ""
        return text
