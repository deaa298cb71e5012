"""The delimiter of a text file: the one that the user states, or that CleverCSV finds."""

import re

from reporter.errors import InputError
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.wording import quoted

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
MARKS = "".join(DELIMITERS)
QUOTED_CELL = re.compile(rf'(?<![^{MARKS}\r\n])(?:"[^"]*+")++')


def stated_delimiter(option: str | None) -> str | None:
    spelt_out = {name: delimiter for delimiter, name in DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = spelt_out.get(option or "", option)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\\\r\n\0'):
        raise InputError(
            f"--delimiter {quoted(option)} cannot separate cells. "
            f"Give one character, or one of: {', '.join(DELIMITERS.values())}."
        )
    return delimiter


def delimiter_of(head: str, hints: HeaderHints) -> str:
    """CleverCSV is offered only likely ones: left alone, it splits titles and labels at spaces."""
    unquoted = QUOTED_CELL.sub(lambda cell: re.sub(rf'[{MARKS}\s"]', "", cell[0]) or "_", head)
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip(MARKS)]
    offered = hints.best_splits(lines, _in_last_rows(lines))
    if len(offered) == 1:
        return offered[0]
    from clevercsv import Detector  # takes longer to import than most files take to read

    found = Detector().detect(_outline(lines, "".join(offered)), delimiters=offered)
    return (found and found.delimiter) or offered[0]


def _in_last_rows(lines: list[str]) -> list[str]:
    """These lie below any title. Spaces count only where nothing else does."""
    last = lines[-3:]
    found = [one for one in "\t;|," if 2 * sum(one in line for line in last) >= len(last)]
    return found or [" " if all(" " in line for line in last[-2:]) else ","]


def _outline(lines: list[str], delimiters: str) -> str:
    """`north|18|F,O'Neil` becomes `1|1,1`.

    The library would take ' for a quote and / for an escape, and favours many columns.
    """
    ends = re.escape(delimiters)
    cells = re.sub(f"[^{ends}\n]+", "1", "\n".join(lines))
    return re.sub(rf"(1[{ends}])\1+", r"\1", cells)
