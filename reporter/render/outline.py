"""Numbers a page's sections and figures once it is whole, and lists the sections."""

import re
from collections.abc import Callable
from itertools import count

from markupsafe import Markup

Entry = tuple[str, Markup, Markup]  # its id, its topic and its finding

_HEADING = re.compile(
    r'(?:<p class="topic">([^<]*)</p>\s*)?<h2 id="(section-\d+)"[^>]*>(.*?)</h2>', re.S
)


class _Contents(list[Entry]):
    """Copies of release 0.1's parts.html add each heading, which is listed already."""

    def append(self, entry: Entry) -> None:
        pass


def with_outline(fill: Callable[[list[Entry]], str]) -> str:
    """`fill` gives the page for a list of contents. It is called again if the page shows them."""
    page = _numbered(fill(_Contents()))
    if "<nav" not in page:
        return page
    entries = (
        (target, Markup(topic or heading), Markup(heading if topic else ""))
        for topic, target, heading in _HEADING.findall(page)
    )
    return _numbered(fill(_Contents(entries)))


def _numbered(page: str) -> str:
    sections, figures = count(1), count(1)
    page = re.sub(r'<h2 id="section[-\d]*"', lambda _: f'<h2 id="section-{next(sections)}"', page)
    return re.sub(r"<!--figure number-->", lambda _: str(next(figures)), page)
