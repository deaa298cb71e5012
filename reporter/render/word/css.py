"""Reads a page as boxes, finding the CSS that applies to each element in print.

Reading the page's own style sheets means that a new class, or a user's, needs no code here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cssselect2
import tinycss2
import tinyhtml5

from reporter.render.word.boxes import Box, StyledPage
from reporter.render.word.css_values import longhands, points

_BROWSER_DEFAULTS = """
html, body, header, footer, main, nav, section, article, aside, div, p, h1, h2, h3, h4, h5, h6,
ul, ol, li, dl, dt, dd, figure, figcaption, blockquote, pre, hr, caption,
details, summary { display: block }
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
_VARIABLE = re.compile(r"var\((--[\w-]+)\)")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class _Declaration:
    """A property and its value, as in `color: red`."""

    name: str
    value: str
    is_important: bool


def read_page(source: str) -> StyledPage:
    """Parses HTML, and applies the style sheets that it holds."""
    tree = tinyhtml5.parse(source, namespace_html_elements=False)
    sheets = [_BROWSER_DEFAULTS, *(style.text or "" for style in tree.iter("style"))]
    matcher = cssselect2.Matcher()
    margins: dict[str, list[Any]] = {}
    for rule in _print_rules("\n".join(sheets)):
        if rule.type == "qualified-rule":
            _add_rule(matcher, rule)
        elif rule.lower_at_keyword == "page" and not tinycss2.serialize(rule.prelude).strip():
            margins |= _margin_contents(rule)
    root = cssselect2.ElementWrapper.from_html_root(tree)
    return StyledPage(_box(root, matcher, parent=Box("", {}, {}, font_size=12)), margins)


def _print_rules(sheet: Any) -> Iterator[Any]:
    """The valid rules of a style sheet, with those of `@media print` in their place."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            media = re.split(r"[\s,]+", tinycss2.serialize(rule.prelude))
            if "print" in media or "all" in media:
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


def _margin_contents(page_rule: Any) -> dict[str, list[Any]]:
    contents = {}
    for margin in _nodes(page_rule.content, "at-rule"):
        for declaration in _nodes(margin.content, "declaration"):
            if declaration.lower_name == "content":
                contents[margin.lower_at_keyword] = declaration.value
    return contents


def _nodes(block: Any, kind: str) -> list[Any]:
    """What stands between a rule's braces and is of one kind."""
    nodes = tinycss2.parse_blocks_contents(block or [], skip_comments=True)
    return [node for node in nodes if node.type == kind]


def _declarations(block: Any) -> list[_Declaration]:
    return [
        _Declaration(
            node.lower_name, tinycss2.serialize(node.value).strip().lower(), node.important
        )
        for node in _nodes(block, "declaration")
    ]


def _box(element: Any, matcher: Any, parent: Box) -> Box:
    """The box of an element, with all those inside it."""
    node = element.etree_element
    css = _css_of(element, matcher, parent)
    font_size = points(css.get("font-size", ""), parent.font_size) or parent.font_size
    attributes = {name: _xml_safe(value) for name, value in node.attrib.items()}
    box = Box(element.local_name, attributes, css, font_size)
    child_elements = element.iter_children()
    box.children.append(_xml_safe(node.text))
    for child in node:
        if isinstance(child.tag, str):  # not a comment
            box.children.append(_box(next(child_elements), matcher, box))
        box.children.append(_xml_safe(child.tail))
    return box


def _css_of(element: Any, matcher: Any, parent: Box) -> dict[str, str]:
    """What an element inherits, overridden by its rules, its `style`, and then `!important`."""
    declarations: list[_Declaration] = []
    for *_, rule_declarations in matcher.match(element):
        declarations += rule_declarations
    declarations += _declarations(element.etree_element.get("style"))
    css = {name: value for name, value in parent.css.items() if _INHERITED.match(name)}
    variables = css | {declaration.name: declaration.value for declaration in declarations}
    for declaration in sorted(declarations, key=lambda declaration: declaration.is_important):
        name = declaration.name
        value = _VARIABLE.sub(lambda found: variables.get(found[1], ""), declaration.value)
        if value == "inherit" and name in parent.css:
            css[name] = parent.css[name]
        elif value:
            css |= longhands(name, value)
    return css


def _xml_safe(text: str | None) -> str:
    return _NOT_XML.sub(" ", text or "")
