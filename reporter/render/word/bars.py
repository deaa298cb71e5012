"""Bars that a page draws with CSS, as pictures: Word would widen a thin table cell out of scale."""

from PIL import Image, ImageDraw

from reporter.render.word.boxes import Box
from reporter.render.word.pictures import Picture, png_bytes

_PIXELS_PER_POINT = 4


def is_bar(box: Box) -> bool:
    """Whether a box holds only wordless parts, each a share of its width."""
    if not box.boxes or box.text.strip():
        return False
    return all(part.tag != "img" and part.css.get("width", "").endswith("%") for part in box.boxes)


def bar_picture(box: Box, room: float) -> Picture:
    """A picture of a bar's parts, side by side. Without a width of its own, it fills `room`."""
    width = box.length("width", room) or room
    height = box.length("height") or box.font_size
    pixels_across = max(2, round(width * _PIXELS_PER_POINT))
    pixels_down = max(2, round(height * _PIXELS_PER_POINT))
    background = f"#{box.background}" if box.background else 0
    canvas = Image.new("RGBA", (pixels_across, pixels_down), background)
    left = 0.0
    for part in box.boxes:
        left += part.length("margin-left", pixels_across)
        right = left + part.length("width", pixels_across)
        if right - left >= 1:
            _draw_part(canvas, part, left, right)
        left = right
    return Picture(png_bytes(canvas), width, height, box.attributes.get("aria-label", ""))


def _draw_part(canvas: Image.Image, part: Box, left: float, right: float) -> None:
    border = part.border("top")
    ImageDraw.Draw(canvas).rectangle(
        (left, 0, right - 1, canvas.height - 1),
        fill=f"#{part.background}" if part.background else None,
        outline=f"#{border.colour}" if border else None,
        width=round(border.width * _PIXELS_PER_POINT) if border else 0,
    )
