"""Splits lines of delimited text into cells, with Python's CSV parser."""

import importlib.util
from collections.abc import Iterable
from typing import Any

from reporter.ingest import limits

# The csv module's limit on a cell holds for the whole process, so we raise it in a copy of ours.
_spec: Any = importlib.util.find_spec("_csv")
_csv = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_csv)
_csv.field_size_limit(limits.LINE_BYTES)

CsvError: type[Exception] = _csv.Error


def csv_reader(
    lines: Iterable[str], delimiter: str, escape: str | None = None, *, strict: bool = True
) -> Any:
    """Make a `csv.reader` over the lines. A strict reader raises CsvError at a stray quote."""
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    return _csv.reader(
        lines, delimiter=delimiter, escapechar=escape, skipinitialspace=True, strict=strict
    )


def is_blank(cells: Iterable[str]) -> bool:
    """Tell whether the cells hold nothing but spaces."""
    return not "".join(cells).strip()


def escape_in(lines: Iterable[str], delimiter: str) -> str | None:
    """Return the backslash as the escape character if the lines do not parse without it.

    Spark writes a quote inside a value after a backslash, where others double it.
    """
    try:
        for _ in csv_reader(lines, delimiter):
            pass  # only checked
    except CsvError:
        return "\\"
    return None
