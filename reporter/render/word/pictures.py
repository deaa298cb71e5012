"""Images and bars as pictures that Word can hold."""

import base64
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from PIL import Image, ImageDraw, ImageOps

from reporter.render.word.css import Box

_PIXEL = 0.75  # points
_BAR_PIXELS = 4  # to a point


@dataclass(frozen=True)
class Picture:
    png: bytes
    width: float
    height: float
    alt: str = ""
    svg: bytes | None = None  # shown in place of the PNG by readers that can


def image(box: Box, room: float, charts: Mapping[str, bytes]) -> Picture | None:
    """None for what cannot be shown. As for the PDF, nothing is fetched."""
    address = box.attributes.get("src", "")
    try:
        natural = _bitmap(charts[address]) if address in charts else _embedded(address)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    shape = natural.width / natural.height
    width = min(
        box.length("width", room) or box.length("height") * shape or natural.width,
        box.length("max-width", room) or room,
        box.length("max-height") * shape or room,
        room,
    )
    return replace(natural, width=width, height=width / shape, alt=box.attributes.get("alt", ""))


def is_bar(box: Box) -> bool:
    """Wordless parts, each a share of the width."""
    shares = (one.tag != "img" and one.css.get("width", "").endswith("%") for one in box.boxes)
    return bool(box.boxes) and all(shares) and not box.text.strip()


def bar(box: Box, room: float) -> Picture:
    """A picture, because Word widens a thin table cell and a bar must be to scale."""
    width, height = box.length("width", room) or room, box.length("height") or box.size
    across, down = (max(2, round(side * _BAR_PIXELS)) for side in (width, height))
    canvas = Image.new("RGBA", (across, down), f"#{box.background}" if box.background else 0)
    left = 0.0
    for part in box.boxes:
        left += part.length("margin-left", across)
        right, edge = left + part.length("width", across), part.border("top")
        if right - left >= 1:
            ImageDraw.Draw(canvas).rectangle(
                (left, 0, right - 1, down - 1),
                fill=f"#{part.background}" if part.background else None,
                outline=f"#{edge.colour}" if edge else None,
                width=round(edge.width * _BAR_PIXELS) if edge else 0,
            )
        left = right
    return Picture(_png(canvas), width, height, box.attributes.get("aria-label", ""))


def _embedded(address: str) -> Picture:
    kind, _, data = address.partition(",")
    if not kind.startswith("data:"):
        raise ValueError(address)
    content = base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
    return _vector(content) if "svg" in kind else _bitmap(content)


def _bitmap(content: bytes) -> Picture:
    with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as opened:
        if opened.format == "PNG":
            return Picture(content, opened.width * _PIXEL, opened.height * _PIXEL)
        # Word ignores a photograph's orientation, and python-docx refuses some JPEG headers.
        upright = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    upright.info.clear()  # a CMYK profile no longer fits
    return Picture(_png(upright), upright.width * _PIXEL, upright.height * _PIXEL)


def _vector(content: bytes) -> Picture:
    root = ElementTree.fromstring(content)
    given = [re.sub("[a-z]+$", "", root.get(side, "%")) for side in ("width", "height")]
    if "%" in "".join(given):
        given = root.get("viewBox", "0 0 300 150").replace(",", " ").split()[2:]
    width, height = (max(float(side), 0.01) * _PIXEL for side in given)
    return Picture(_png(Image.new("RGBA", (1, 1))), width, height, svg=content)


def _png(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()
