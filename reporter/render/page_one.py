"""The size of type at which page one stays one page. Heights are estimates, in points."""

import math
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reporter.record.report import Branding

_ROOM = {"A4": 704, "Letter": 654}
_LOGO = 20
_SMALLEST_TYPE = 0.76
_BLOCK = re.compile(r'<(h[12]|p|tr|figure|div)(?: class="([\w-]*)[^"]*")?[^>]*>')
# By class, else by tag: characters to a line, the height of a line, and the space around.
_TEXT = {
    "h1": (50, 23.5, 12),
    "h2": (90, 14, 9.5),
    "lead": (104, 14.5, 5),
    "warning": (116, 12.4, 9),
    "note": (132, 11, 3),
    "p": (118, 13.6, 2.5),
}
_FIXED = {"tr": 16, "ruler": 8, "bar": 17, "figure": 0, "div": 0}
_CHART = 100


def type_size(page: str, paper: str, look: "Branding") -> float:
    """As a share of the usual. `page` is the markup of page one."""
    room = _ROOM[paper] - _LOGO * bool(look.logo) - _CHART * ("<figure" in page)
    width = 0.8 if look.font else 1  # few faces are as narrow as ours
    page = re.sub(r'<div class="steps.*?</div>', "<tr>", page, flags=re.S)
    page = re.sub(r'<td class="with-bar">.*?</td>', "", page, flags=re.S).replace("<br>", "<tr>")
    pieces = _BLOCK.split(page)[1:]
    blocks = [
        (name if name in _TEXT or name in _FIXED else tag, _length(markup))
        for tag, name, markup in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    ]

    def height(size: float) -> float:
        return size * sum(_height(kind, length * size / width) for kind, length in blocks)

    sizes = (percent / 100 for percent in range(100, round(100 * _SMALLEST_TYPE), -2))
    return next((size for size in sizes if height(size) <= room), _SMALLEST_TYPE)


def _length(markup: str) -> int:
    return len(" ".join(re.sub(r"<[^>]*>", "", markup).split()))


def _height(kind: str, characters: float) -> float:
    if kind in _FIXED:
        return _FIXED[kind]
    per_line, line, around = _TEXT[kind]
    return math.ceil(characters / per_line) * line + around
