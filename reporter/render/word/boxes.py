"""A page as a tree of boxes. Lengths are in points, and colours are RRGGBB."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from reporter.render.word.css_values import hex_colour, points


@dataclass(frozen=True)
class Border:
    """A line along one side of a box."""

    width: float
    colour: str


@dataclass(eq=False)
class Box:
    """An HTML element, with the CSS that applies to it in print."""

    tag: str
    attributes: dict[str, str]
    css: dict[str, str]  # single properties, the inherited ones included
    font_size: float
    children: list["Box | str"] = field(default_factory=list)

    @property
    def display(self) -> str:
        """How it is laid out, such as "block", "inline" or "none"."""
        return self.css.get("display", "inline")

    @property
    def boxes(self) -> list["Box"]:
        """The children that are elements, and are displayed."""
        return [
            child for child in self.children if isinstance(child, Box) and child.display != "none"
        ]

    @property
    def text(self) -> str:
        """All the text inside it, at any depth."""
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    @property
    def background(self) -> str | None:
        """The colour behind it, if it sets any."""
        return hex_colour(self.css.get("background-color", ""))

    @property
    def colour(self) -> str:
        """The colour of its text."""
        return hex_colour(self.css.get("color", "")) or "000000"

    @property
    def line_height(self) -> float:
        """The distance from a line of its text to the next."""
        value = self.css.get("line-height", "1.2")
        has_unit = value[-1].isalpha() or "%" in value
        return points(value if has_unit else f"{value}em", self.font_size)

    def length(self, name: str, whole: float = 0) -> float:
        """A property as a length, or zero if it is none. `whole` is what a percentage is of."""
        return points(self.css.get(name, ""), self.font_size, whole)

    def border(self, side: str) -> Border | None:
        """The border on one side, if it can be seen."""
        width = self.length(f"border-{side}-width")
        colour = hex_colour(self.css.get(f"border-{side}-color", f"#{self.colour}"))
        is_drawn = self.css.get(f"border-{side}-style", "none") != "none"
        if width and colour and is_drawn:
            return Border(width, colour)
        return None

    def walk(self) -> Iterator["Box"]:
        """This box and all those inside it, displayed or not, in the order of the page."""
        yield self
        for child in self.children:
            if isinstance(child, Box):
                yield from child.walk()


@dataclass(frozen=True)
class StyledPage:
    """An HTML document as boxes, with what its CSS prints in the margins of the paper."""

    root: Box
    margins: dict[str, list[Any]]  # the tokens of `content` in each of @page's margin boxes

    def find(self, tag: str, **attributes: str) -> Box | None:
        """The first box that has this tag and these attributes."""
        for box in self.root.walk():
            if box.tag == tag and attributes.items() <= box.attributes.items():
                return box
        return None

    def running_text(self, name: str) -> str:
        """The text that layout.html gives CSS's `string(name)`, to be repeated on every page."""
        for box in self.root.walk():
            text = box.attributes.get(f"data-{name}")
            if text:
                return text
        return ""
