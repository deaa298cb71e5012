"""The delimiter of a text file: stated by the user, or found in its first lines."""

import re
from collections import Counter

from reporter.errors import InputError
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.wording import quoted

# In the order that settles a tie: commas also occur inside numbers, and spaces anywhere.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", " ": "space"}
MARKS = "".join(DELIMITERS)
# A quoted value at the start of a cell, with any doubled quotes inside it.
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
    """Of those in the last rows, the one that yields most known names. CleverCSV settles a tie.

    Offered all five, the library splits titles and labels at their spaces.
    """
    unquoted = QUOTED_CELL.sub(_as_one_word, head)
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip(MARKS)]
    offered = hints.best_splits(lines, _in_last_rows(lines)) if lines else [","]
    if len(offered) == 1:
        return offered[0]
    from clevercsv import Detector  # takes longer to import than most files take to read

    found = Detector().detect(_outline(lines, "".join(offered)), delimiters=offered)
    return (found and found.delimiter) or offered[0]


def _as_one_word(cell: re.Match[str]) -> str:
    """`"a, b"` becomes `ab`, and `""` becomes `_`, so that it still counts as a cell."""
    return re.sub(rf'[{MARKS}\s"]', "", cell[0]) or "_"


def _in_last_rows(lines: list[str]) -> list[str]:
    """These lie below any title. Spaces come last, and only if they split most lines alike."""
    last = lines[-3:]
    found = [one for one in "\t;|," if 2 * sum(one in line for line in last) >= len(last)]
    [(words, alike)] = Counter(len(line.split()) for line in reversed(lines)).most_common(1)
    return found or [" " if words > 1 and 2 * alike > len(lines) else ","]


def _outline(lines: list[str], delimiters: str) -> str:
    """`north|18|F,O'Neil` becomes `1|1,1`.

    The library would take ' for a quote and / for an escape, and favours many columns.
    """
    ends = re.escape(delimiters)
    rows = "\n".join(line for line in lines if re.search(f"[{ends}]", line))  # not plain titles
    cells = re.sub(f"(?<![^{ends}\n])[^{ends}\n]*", "1", rows)
    return re.sub(rf"(1[{ends}])\1+", r"\1", cells)
