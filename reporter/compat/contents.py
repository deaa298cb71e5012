"""Lets users keep a parts.html that they copied from release 0.1."""

from typing import Any


class FinishedContents(list[Any]):
    """A page's list of contents, which ignores what a template adds to it."""

    def append(self, entry: Any) -> None:
        """Does nothing. That release's template adds each heading, which is listed already."""
