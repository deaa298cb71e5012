"""Numbers a page's sections and figures once it is whole, and lists the sections."""

import re
from collections.abc import Callable
from itertools import count

from markupsafe import Markup

from reporter.compat.contents import FinishedContents

ContentsEntry = tuple[str, Markup, Markup]  # a section's id, topic and finding

_HEADING = re.compile(
    r'(?:<p class="topic">([^<]*)</p>\s*)?<h2 id="(section-\d+)"[^>]*>(.*?)</h2>', re.S
)


def with_outline(fill: Callable[[list[ContentsEntry]], str]) -> str:
    """The page that `fill` gives for a list of contents, with its sections and figures numbered.

    The sections are known only from the page, so a page that lists them is filled twice.
    """
    page = _numbered(fill(FinishedContents()))
    if "<nav" not in page:
        return page
    return _numbered(fill(FinishedContents(_entries(page))))


def _entries(page: str) -> list[ContentsEntry]:
    """An entry for each section. A heading with no topic above it is itself the topic."""
    entries = []
    for topic, section_id, heading in _HEADING.findall(page):
        if topic:
            entries.append((section_id, Markup(topic), Markup(heading)))
        else:
            entries.append((section_id, Markup(heading), Markup()))
    return entries


def _numbered(page: str) -> str:
    sections, figures = count(1), count(1)
    page = re.sub(r'<h2 id="section[-\d]*"', lambda _: f'<h2 id="section-{next(sections)}"', page)
    return re.sub(r"<!--figure number-->", lambda _: str(next(figures)), page)
