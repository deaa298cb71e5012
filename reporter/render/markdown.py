"""Writes a page's HTML as Markdown. It has no content of its own, and leaves pictures out."""

import re
from html.parser import HTMLParser

from markupsafe import Markup

from reporter.language.grammar import printable

_SPECIAL = re.compile(r"[\\`*_{}\[\]<>#|~$&!]|:(?=//)|(?<=www)\.")
_BLOCKS = {"h1": "# ", "h2": "## ", "h3": "### ", "li": "- ", "p": ""}
_EMPTY = ("br", "img", "meta", "link", "hr")


def markdown_text(value: object) -> str:
    """Text that stays text. What has been written as Markdown is left as it is."""
    if isinstance(value, Markup):
        return value
    return _SPECIAL.sub(r"\\\g<0>", printable(str(value)))


def to_markdown(page: str) -> Markup:
    writer = _Writer()
    writer.feed(page)
    return Markup("\n\n".join(writer.blocks))


class _Writer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[str] = []
        self._text = ""
        self._cells: list[str] = []
        self._alignments: list[str] = []
        self._rows: list[str] = []
        self._depth_in_picture = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        if self._depth_in_picture or tag in ("figure", "style", "nav") or "drawn" in classes:
            if not self._depth_in_picture and dict(attrs).get("role") == "img":
                self._text += markdown_text(dict(attrs).get("aria-label") or "")
            self._depth_in_picture += tag not in _EMPTY
        elif tag == "b":
            self._text += "**"
        elif tag == "br":
            self._text += " "
        elif tag in ("td", "th"):
            self._alignments.append("--:" if "n" in classes else "---")

    def handle_data(self, data: str) -> None:
        if not self._depth_in_picture:
            self._text += markdown_text(data)

    def handle_endtag(self, tag: str) -> None:
        if self._depth_in_picture:
            self._depth_in_picture -= 1
        elif tag == "b":
            self._text = self._text.rstrip() + "**"
        elif tag in ("td", "th"):
            self._cells.append(self._take())
        elif tag == "tr":
            lines = [self._cells] if self._rows else [self._cells, self._alignments]
            self._rows += [f"| {' | '.join(cells)} |" for cells in lines]
            self._cells, self._alignments = [], []
        elif tag == "table":
            self.blocks.append("\n".join(self._rows))
            self._rows = []
        elif tag in _BLOCKS and (text := self._take()):
            # A label at the start of a line must not begin a list.
            self.blocks.append(_BLOCKS[tag] + re.sub(r"^(\d*)([-+.)] )", r"\1\\\2", text))

    def _take(self) -> str:
        text, self._text = re.sub(" +", " ", self._text).strip(), ""
        return text
