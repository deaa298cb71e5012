"""The size of type at which page one stays one page. Heights are estimates, in points."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reporter.record.report import Branding


@dataclass(frozen=True)
class _TextMetrics:
    """The space that a kind of text takes at the usual size of type."""

    characters_per_line: int
    line_height: float
    space_around: float


_ROOM = {"A4": 704, "Letter": 654}
_LOGO_HEIGHT = 20
_CHART_HEIGHT = 100
_LARGEST_PERCENT = 110
_SMALLEST_PERCENT = 70
_CELL_CHARACTERS = 46  # more take a second line
_BLOCK_START = re.compile(r'<(h[12]|p|li|tr|figure|div|table)(?: class="([\w-]*)[^"]*")?[^>]*>')
_ROW = re.compile(r"<tr\b.*?</tr>", re.S)
# A block's kind is its first class if that is listed here, and otherwise its tag.
_TEXT_METRICS = {
    "h1": _TextMetrics(48, 23.5, 17),
    "h2": _TextMetrics(90, 14, 14),
    "lead": _TextMetrics(104, 14.5, 5),
    "warning": _TextMetrics(116, 12.4, 9),
    "note": _TextMetrics(122, 12, 3),
    "li": _TextMetrics(108, 13.6, 3),
    "p": _TextMetrics(116, 13.6, 5.5),
}
_FIXED_HEIGHTS = {"tr": 20, "ruler": 20, "bar": 19, "advice": 8, "figure": 0, "div": 0, "table": 6}


def type_size(page: str, paper: str, look: "Branding") -> float:
    """The largest type, as a share of the usual, at which the markup `page` fits on one page."""
    room = _ROOM[paper]
    if look.logo:
        room -= _LOGO_HEIGHT
    declared_height = re.search(r' data-chart-height="(\d+)"', page)
    if declared_height:
        room -= int(declared_height[1])
    elif "<figure" in page:
        room -= _CHART_HEIGHT
    share_of_line = 0.8 if look.font else 1  # few faces fit as much on a line as ours
    blocks = _blocks(page)
    for percent in range(_LARGEST_PERCENT, _SMALLEST_PERCENT, -2):
        size = percent / 100
        heights = [_height(kind, length * size / share_of_line) for kind, length in blocks]
        if size * sum(heights) <= room:
            return size
    return _SMALLEST_PERCENT / 100


def _blocks(page: str) -> list[tuple[str, int]]:
    """The kind of each block on the page, and the length of its text."""
    # A strip of steps and a line break are each as high as a row. A bar adds nothing to its row.
    page = re.sub(r'<div class="steps.*?</div>', "<tr>", page, flags=re.S)
    page = re.sub(r'<td class="with-bar">.*?</td>', "", page, flags=re.S)
    page = page.replace("<br>", "<tr>")
    page = _ROW.sub(_with_second_line, page)
    pieces = _BLOCK_START.split(page)[1:]
    blocks = []
    for tag, first_class, markup in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        is_listed = first_class in _TEXT_METRICS or first_class in _FIXED_HEIGHTS
        blocks.append((first_class if is_listed else tag, _text_length(markup)))
    return blocks


def _with_second_line(row: re.Match[str]) -> str:
    """A row, with a stand-in for the second line that a long cell takes."""
    longest = max(_text_length(cell) for cell in re.split("</t[dh]>", row[0]))
    return row[0] + "<p>.</p>" if longest > _CELL_CHARACTERS else row[0]


def _text_length(markup: str) -> int:
    text = re.sub(r"<[^>]*>", "", markup)
    return len(" ".join(text.split()))


def _height(kind: str, characters: float) -> float:
    if kind in _FIXED_HEIGHTS:
        return _FIXED_HEIGHTS[kind]
    metrics = _TEXT_METRICS[kind]
    lines = math.ceil(characters / metrics.characters_per_line)
    return lines * metrics.line_height + metrics.space_around
