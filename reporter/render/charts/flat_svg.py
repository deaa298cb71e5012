"""Simplifies matplotlib's SVG, on whose CSS and groups WeasyPrint spends a third of its time."""

import re
from itertools import groupby
from xml.etree import ElementTree

_CSS_DECLARATION = re.compile(r"([\w-]+): ([^;]+)")
_POINT = re.compile(r"(-?[\d.]+) (-?[\d.]+)")
_LINK = "{http://www.w3.org/1999/xlink}href"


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
    _join_markers(root)
    flat: bytes = ElementTree.tostring(root)
    return flat


def _join_markers(root: ElementTree.Element) -> None:
    """Makes one path of a line's markers, which are each a `<use>` of one shape at an x and a y."""
    shapes = {f"#{shape.get('id')}": shape for shape in root.iter() if shape.get("d")}
    for parent in list(root.iter()):
        children: list[ElementTree.Element] = []
        for look, run in groupby(parent, _look_of_marker):
            if look is None:
                children.extend(run)
                continue
            shape = shapes[look[_LINK]]
            outlines = [_moved(shape.attrib["d"], marker) for marker in run]
            path = ElementTree.Element(shape.tag, look | shape.attrib, d=" ".join(outlines))
            del path.attrib["id"], path.attrib[_LINK]
            children.append(path)
        parent[:] = children


def _look_of_marker(element: ElementTree.Element) -> dict[str, str] | None:
    """All of a marker's attributes but its place; None for any other element."""
    if not (element.tag.endswith("}use") and "x" in element.attrib):
        return None
    return {name: value for name, value in element.attrib.items() if name not in ("x", "y")}


def _moved(outline: str, marker: ElementTree.Element) -> str:
    """A shape's outline at the marker's place. matplotlib writes only absolute points."""
    x, y = float(marker.attrib["x"]), float(marker.attrib["y"])
    return _POINT.sub(lambda point: f"{float(point[1]) + x:.3f} {float(point[2]) + y:.3f}", outline)
