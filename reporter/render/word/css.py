"""A page as a tree of boxes, each with the CSS that applies to it in print.

Reading the page's own style sheets means that a new class, or a user's, needs no code here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import cssselect2
import tinycss2
import tinyhtml5
from tinycss2.color3 import parse_color

SIDES = ("top", "right", "bottom", "left")

_BROWSER = """
html, body, header, footer, main, nav, section, article, aside, div, p, h1, h2, h3, h4, h5, h6,
ul, ol, li, dl, dt, dd, figure, figcaption, blockquote, pre, hr, caption { display: block }
head, style, script, template, svg, [hidden] { display: none }
table { display: table }
b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold }
h1, h2, h3, h4, h5, h6, caption, thead { break-after: avoid }
i, em, cite { font-style: italic }
sub { vertical-align: sub }
sup { vertical-align: super }
pre { white-space: pre }
ul { list-style: disc }
ol { list-style: decimal }
ul, ol, dd, blockquote { padding-left: 1.6em }
hr { border-top: .5pt solid gray }
"""
_INHERITED = re.compile(r"--|(color|font-weight|font-style|line-height|text-align|list-style)$")
_POINTS = {"pt": 1, "px": 0.75, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "rem": 10, "": 0.75}
_NUMBER = re.compile(r"(-?\d*\.?\d+(?:e[-+]?\d+)?)([a-z%]*)")
_LINE_STYLES = ("none", "solid", "dashed", "dotted", "double")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Border:
    width: float
    colour: str


@dataclass(eq=False)
class Box:
    """Lengths are in points, and colours are RRGGBB."""

    tag: str
    attributes: dict[str, str]
    css: dict[str, str]
    size: float  # of its type
    children: list["Box | str"] = field(default_factory=list)

    @property
    def display(self) -> str:
        return self.css.get("display", "inline")

    @property
    def boxes(self) -> list["Box"]:
        return [one for one in self.children if isinstance(one, Box) and one.display != "none"]

    @property
    def text(self) -> str:
        return "".join(one if isinstance(one, str) else one.text for one in self.children)

    @property
    def background(self) -> str | None:
        return _colour(self.css.get("background-color", ""))

    @property
    def colour(self) -> str:
        return _colour(self.css.get("color", "")) or "000000"

    @property
    def line_height(self) -> float:
        value = self.css.get("line-height", "1.2")
        return _points(value if value[-1].isalpha() or "%" in value else f"{value}em", self.size)

    def length(self, name: str, whole: float = 0) -> float:
        """`whole` is what a percentage is of. What is not a plain length counts as zero."""
        return _points(self.css.get(name, ""), self.size, whole)

    def border(self, side: str) -> Border | None:
        width = self.length(f"border-{side}-width")
        colour = _colour(self.css.get(f"border-{side}-color", f"#{self.colour}"))
        is_drawn = self.css.get(f"border-{side}-style", "none") != "none"
        return Border(width, colour) if width and colour and is_drawn else None

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            if isinstance(child, Box):
                yield from child.walk()


@dataclass(frozen=True)
class Page:
    root: Box
    margins: dict[str, list[Any]]  # the tokens of `content` in each of @page's margin boxes

    def find(self, tag: str, **attributes: str) -> Box | None:
        found = (box for box in self.root.walk() if box.tag == tag)
        return next((box for box in found if attributes.items() <= box.attributes.items()), None)

    def running(self, name: str) -> str:
        """What layout.html gives `string(name)`, to be repeated on every page."""
        values = (box.attributes.get(f"data-{name}") for box in self.root.walk())
        return next(filter(None, values), "")


def read_page(source: str) -> Page:
    tree = tinyhtml5.parse(source, namespace_html_elements=False)
    matcher, margins = cssselect2.Matcher(), dict[str, list[Any]]()
    sheets = "\n".join([_BROWSER, *(style.text or "" for style in tree.iter("style"))])
    for rule in _print_rules(sheets):
        if rule.type == "qualified-rule":
            _add_rule(matcher, rule)
        elif rule.lower_at_keyword == "page" and not tinycss2.serialize(rule.prelude).strip():
            margins |= {
                margin.lower_at_keyword: declaration.value
                for margin in _parts(rule.content, "at-rule")
                for declaration in _parts(margin.content, "declaration")
                if declaration.lower_name == "content"
            }
    root = cssselect2.ElementWrapper.from_html_root(tree)
    return Page(_box(root, matcher, Box("", {}, {}, 12)), margins)


def _print_rules(sheet: Any) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if {"print", "all"} & set(re.split(r"[\s,]+", tinycss2.serialize(rule.prelude))):
                yield from _print_rules(rule.content or [])
        elif rule.type != "error":
            yield rule


def _add_rule(matcher: Any, rule: Any) -> None:
    try:
        selectors = cssselect2.compile_selector_list(rule.prelude)
    except cssselect2.SelectorError:
        return  # as a browser does
    for selector in selectors:
        if not selector.pseudo_element:
            matcher.add_selector(selector, _declarations(rule.content))


def _parts(content: Any, kind: str) -> list[Any]:
    parts = tinycss2.parse_blocks_contents(content or [], skip_comments=True)
    return [part for part in parts if part.type == kind]


def _declarations(content: Any) -> list[tuple[bool, str, str]]:
    return [
        (one.important, one.lower_name, tinycss2.serialize(one.value).strip().lower())
        for one in _parts(content, "declaration")
    ]


def _box(element: Any, matcher: Any, parent: Box) -> Box:
    node = element.etree_element
    declared = [one for *_, rule in matcher.match(element) for one in rule]
    declared += _declarations(node.get("style"))
    css = {name: value for name, value in parent.css.items() if _INHERITED.match(name)}
    variables = css | {name: value for _, name, value in declared}
    for _, name, written in sorted(declared, key=lambda one: one[0]):
        value = re.sub(r"var\((--[\w-]+)\)", lambda found: variables.get(found[1], ""), written)
        if value == "inherit" and name in parent.css:
            css[name] = parent.css[name]
        elif value:
            css |= _longhands(name, value)
    size = _points(css.get("font-size", ""), parent.size) or parent.size
    attributes = {name: _NOT_XML.sub(" ", value) for name, value in node.attrib.items()}
    box = Box(element.local_name, attributes, css, size)
    inner = element.iter_children()
    box.children.append(_NOT_XML.sub(" ", node.text or ""))
    for child in node:
        if isinstance(child.tag, str):  # not a comment
            box.children.append(_box(next(inner), matcher, box))
        box.children.append(_NOT_XML.sub(" ", child.tail or ""))
    return box


def _longhands(name: str, value: str) -> dict[str, str]:
    words = re.findall(r"[\w-]+\([^)]*\)|\S+", value)
    if name in ("margin", "padding", "border-width", "border-color", "border-style"):
        first, *last = name.split("-")
        around = [*words, words[1]] if len(words) == 3 else words * 4
        return {"-".join([first, side, *last]): around[i] for i, side in enumerate(SIDES)}
    if name == "border" or name in [f"border-{side}" for side in SIDES]:
        line = {"width": "1px", "style": "none", "color": "black"}
        for word in words:
            kind = "style" if word in _LINE_STYLES else "width" if _NUMBER.match(word) else "color"
            line[kind] = word
        sides = name.split("-")[1:] or SIDES
        return {f"border-{side}-{kind}": word for side in sides for kind, word in line.items()}
    if name == "background":
        return {"background-color": next(filter(_colour, words), "")}
    return {name.removeprefix("page-").removesuffix("-type"): value}


def _points(value: str, size: float, whole: float | None = None) -> float:
    found = _NUMBER.fullmatch(value)
    units = _POINTS | {"em": size, "%": (size if whole is None else whole) / 100}
    return float(found[1]) * units.get(found[2], 0) if found else 0


def _colour(value: str) -> str | None:
    colour = parse_color(value)
    if not isinstance(colour, tuple) or not colour[3]:
        return None
    *channels, alpha = colour
    on_white = (1 - alpha * (1 - min(max(channel, 0), 1)) for channel in channels)
    return "".join(f"{round(255 * channel):02X}" for channel in on_white)
