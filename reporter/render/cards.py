"""Labels the cells of tables, so that on a phone the style sheet can show each row as a card."""

import re
from itertools import islice

FEWEST_COLUMNS = 4  # a narrower table fits a phone as it is

_TABLE = re.compile(r'<table class="([^"]*)">(\s*<thead>.*?</thead>)(.*?</table>)', re.S)
_HEADING = re.compile(r"<th\b[^>]*>(.*?)</th>", re.S)
_CELL_OR_ROW = re.compile(r'<(tr|th|td)\b(?: colspan="(\d+)")?')
_TAG = re.compile(r"<[^>]*>")
_GRIDS = {"map", "grid", "ranks"}  # these are read across and down at once


def with_card_labels(page: str) -> str:
    """The page with the class "cards" on each wide table, and its column's title on each cell."""
    return _TABLE.sub(_as_cards, page)


def _as_cards(table: re.Match[str]) -> str:
    classes, head, body = table.groups()
    titles = [_TAG.sub("", title).strip() for title in _HEADING.findall(head)]
    has_spans = "colspan=" in head or "rowspan=" in table[0]
    if len(titles) < FEWEST_COLUMNS or has_spans or _GRIDS & set(classes.split()):
        return table[0]
    remaining = iter(titles)

    def labelled(start: re.Match[str]) -> str:
        nonlocal remaining
        if start[1] == "tr":
            remaining = iter(titles)
            return start[0]
        covered = list(islice(remaining, int(start[2] or 1)))
        if len(covered) != 1:  # no one title is true of a cell that spans columns
            return start[0]
        title = covered[0].replace('"', "&#34;")
        return f'{start[0]} data-label="{title}"'

    return f'<table class="{classes} cards">{head}{_CELL_OR_ROW.sub(labelled, body)}'
