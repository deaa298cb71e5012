"""A page's images as pictures that Word can hold."""

import base64
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from PIL import Image, ImageOps

from reporter.render.word.boxes import Box
from reporter.render.word.css_values import POINTS_PER_PIXEL


@dataclass(frozen=True)
class Picture:
    """An image that Word can hold, with its size on the page in points."""

    png: bytes
    width: float
    height: float
    alt: str = ""  # a description; a picture with none is decorative
    svg: bytes | None = None  # shown in place of the PNG by readers that can


def image_picture(box: Box, room: float, charts: Mapping[str, bytes]) -> Picture | None:
    """The picture of an `<img>`, at most `room` wide. None if it is broken or must be fetched."""
    address = box.attributes.get("src", "")
    try:
        natural = _bitmap(charts[address]) if address in charts else _embedded(address)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    aspect_ratio = natural.width / natural.height
    width = min(
        box.length("width", room) or box.length("height") * aspect_ratio or natural.width,
        box.length("max-width", room) or room,
        box.length("max-height") * aspect_ratio or room,
        room,
    )
    return replace(
        natural, width=width, height=width / aspect_ratio, alt=box.attributes.get("alt", "")
    )


def _embedded(address: str) -> Picture:
    """The picture in a data URL, at its natural size."""
    kind, _, data = address.partition(",")
    if not kind.startswith("data:"):
        raise ValueError(address)
    content = base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
    return _vector(content) if "svg" in kind else _bitmap(content)


def _bitmap(content: bytes) -> Picture:
    with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]) as opened:
        if opened.format == "PNG":
            return Picture(
                content, opened.width * POINTS_PER_PIXEL, opened.height * POINTS_PER_PIXEL
            )
        # Word ignores a photograph's orientation, and python-docx refuses some JPEG headers.
        upright = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    upright.info.clear()  # a CMYK profile no longer fits
    return Picture(
        png_bytes(upright), upright.width * POINTS_PER_PIXEL, upright.height * POINTS_PER_PIXEL
    )


def _vector(content: bytes) -> Picture:
    """An SVG at its natural size, with a blank PNG for readers that cannot show it."""
    root = ElementTree.fromstring(content)
    sides = [re.sub("[a-z]+$", "", root.get(side, "%")) for side in ("width", "height")]
    if any("%" in side for side in sides):  # missing, or relative to the page
        sides = root.get("viewBox", "0 0 300 150").replace(",", " ").split()[2:]
    width, height = (max(float(side), 0.01) * POINTS_PER_PIXEL for side in sides)
    return Picture(png_bytes(Image.new("RGBA", (1, 1))), width, height, svg=content)


def png_bytes(picture: Image.Image) -> bytes:
    """An image as the content of a PNG file."""
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()
