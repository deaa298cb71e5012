"""Simplifies matplotlib's SVG, on whose CSS and groups WeasyPrint spends a third of its time."""

import re
from xml.etree import ElementTree

_CSS_DECLARATION = re.compile(r"([\w-]+): ([^;]+)")


def flatten_svg(svg: bytes) -> bytes:
    """The same picture with attributes in place of CSS, and without groups that do nothing."""
    root = ElementTree.fromstring(svg)
    for parent in reversed(list(root.iter())):  # the innermost first
        children: list[ElementTree.Element] = []
        for child in parent:
            if child.tag.endswith("}style"):  # its only rule is for every element
                root.set("style", (child.text or "").strip("*{}"))
            elif child.tag.endswith("}g") and child.attrib.keys() <= {"id"}:
                children.extend(child)
            else:
                children.append(child)
        parent[:] = children
    for element in root.iter():
        css = element.attrib.pop("style", "")
        element.attrib.update(_CSS_DECLARATION.findall(css))
    flat: bytes = ElementTree.tostring(root)
    return flat
