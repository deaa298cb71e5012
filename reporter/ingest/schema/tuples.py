"""Keys that were saved as printed tuples, such as ('EU', '0-17')."""

import ast
import re
from dataclasses import replace

from reporter.ingest.schema.columns import first_text
from reporter.ingest.table import Column, Table

# Begins the reason that a report records for such a key. The truth's columns follow.
SPLIT_OVER = "printed tuples, split over "

_LONGEST_TUPLE = 10_000  # characters


def split_tuple(
    release: Table, candidates: list[Column], truth: Table, targets: list[Column]
) -> dict[Column, Column]:
    """Spread a release's printed tuples over `targets`, the truth's columns, in their order.

    Returns each target's item of the tuple, or nothing if no candidate has tuples of that length.
    """
    printed = [column for column in candidates if _tuple_length(release, column) == len(targets)]
    if not printed or any(_tuple_length(truth, column) for column in targets):
        return {}
    items = {}
    for position, target in enumerate(targets):
        items[target] = replace(printed[0], element=(position, len(targets)))
    return items


def _tuple_length(table: Table, column: Column) -> int:
    """The number of items in a column's first cell, or 0 if that is no printed tuple."""
    cell = first_text(table, column)
    if not (cell.startswith("(") and cell.endswith(")") and len(cell) < _LONGEST_TUPLE):
        return 0
    try:
        # Parsed for its length only. Backslashes would draw warnings about escapes.
        parsed = ast.parse(re.sub(r"\\.", "_", cell), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return 0
    if isinstance(parsed, ast.Tuple):
        return len(parsed.elts)
    return 0
