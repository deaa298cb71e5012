"""Reads CSS values: lengths, colours, and shorthands such as `margin`."""

import re

from tinycss2.color3 import parse_color

SIDES = ("top", "right", "bottom", "left")  # in the order of CSS

POINTS_PER_PIXEL = 0.75
# The points in each unit. A number without a unit is in pixels.
_UNITS = {
    "pt": 1,
    "px": POINTS_PER_PIXEL,
    "mm": 72 / 25.4,
    "cm": 72 / 2.54,
    "in": 72,
    "rem": 10,
    "": POINTS_PER_PIXEL,
}
_LENGTH = re.compile(r"(-?\d*\.?\d+(?:e[-+]?\d+)?)([a-z%]*)")
_WORD = re.compile(r"[\w-]+\([^)]*\)|\S+")  # a function such as rgb(0, 0, 0) is a single word
_LINE_STYLES = ("none", "solid", "dashed", "dotted", "double")
_BORDER_SHORTHANDS = ("border", "border-top", "border-right", "border-bottom", "border-left")


def points(value: str, font_size: float, whole: float | None = None) -> float:
    """A length in points, or zero if it is not a plain length.

    A percentage is of `whole`, or without that of the font size.
    """
    found = _LENGTH.fullmatch(value)
    if not found:
        return 0
    if whole is None:
        whole = font_size
    points_per_unit = _UNITS | {"em": font_size, "%": whole / 100}
    return float(found[1]) * points_per_unit.get(found[2], 0)


def hex_colour(value: str) -> str | None:
    """A colour as RRGGBB, as it looks on white. None if it is transparent or not a colour."""
    colour = parse_color(value)
    if not isinstance(colour, tuple):
        return None
    *channels, alpha = colour
    if not alpha:
        return None
    on_white = [1 - alpha * (1 - min(max(channel, 0), 1)) for channel in channels]
    return "".join(f"{round(255 * channel):02X}" for channel in on_white)


def longhands(name: str, value: str) -> dict[str, str]:
    """The single properties that a declaration sets, each under the name that we look it up by."""
    words = _WORD.findall(value)
    if name in ("margin", "padding", "border-width", "border-color", "border-style"):
        return _by_side(name, words)
    if name in _BORDER_SHORTHANDS:
        return _border(name, words)
    if name == "background":
        colours = [word for word in words if hex_colour(word)]
        return {"background-color": colours[0] if colours else ""}
    # As in page-break-after and list-style-type.
    return {name.removeprefix("page-").removesuffix("-type"): value}


def _by_side(name: str, words: list[str]) -> dict[str, str]:
    """Spreads one to four values over the sides. A side with none takes that of its opposite."""
    values = [*words, words[1]] if len(words) == 3 else words * 4
    first, *rest = name.split("-")
    names = ["-".join([first, side, *rest]) for side in SIDES]
    return dict(zip(names, values, strict=False))


def _border(name: str, words: list[str]) -> dict[str, str]:
    line = {"width": "1px", "style": "none", "color": "black"}
    for word in words:
        if word in _LINE_STYLES:
            line["style"] = word
        elif _LENGTH.match(word):
            line["width"] = word
        else:
            line["color"] = word
    sides = SIDES if name == "border" else [name.removeprefix("border-")]
    properties = {}
    for side in sides:
        for aspect, word in line.items():
            properties[f"border-{side}-{aspect}"] = word
    return properties
