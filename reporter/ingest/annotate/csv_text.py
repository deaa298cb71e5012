"""Turns Arrow columns into the text of a CSV file, with quotes only where a cell needs them."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc


def as_text(column: Any) -> Any:
    """A column of any type as text. A time keeps its zone, and a float its point."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return as_text(column.cast(kind.value_type))
    if not pa.types.is_duration(kind) and not isinstance(kind, pa.BaseExtensionType):
        try:
            return _cast_to_text(column)
        except pa.ArrowException:
            pass  # such as a list, or bytes that are no text
    cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
    return pa.array(cells, pa.string())


def _cast_to_text(column: Any) -> Any:
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return pc.replace_substring_regex(text, r"^(-?\d+)$", r"\1.0")
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        text = pc.replace_substring_regex(text, r"\.0+($|[-+Z])", r"\1")
        return pc.replace_substring_regex(text, r"([-+]\d\d)(\d\d)$", r"\1:\2")
    return text


def write_lines(file: BinaryIO, columns: Sequence[Any], delimiter: str) -> None:
    """Append a line to the file for each row of the columns."""
    cells = [_quoted_if_needed(as_text(column), delimiter) for column in columns]
    lines = pc.binary_join_element_wise(*cells, delimiter, null_handling="replace")
    file.write("\n".join([*lines.to_pylist(), ""]).encode())


def _quoted_if_needed(text: Any, delimiter: str) -> Any:
    """Empty text is quoted too, which tells it from a missing value."""
    needs_quotes = pc.match_substring_regex(text, f'^$|["\r\n{delimiter}]')
    if not pc.any(needs_quotes).as_py():
        return text
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, text)
