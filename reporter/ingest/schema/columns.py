"""Looks up a table's columns, and tells what they hold. Nothing here gives them a role."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.table import NUMBER_KINDS, Column, Table
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import ROW_NUMBER_NAME, header_key, is_positions
from reporter.ingest.wording import listed, quoted

MOST_INTEGER_DIGITS = 18  # a longer number may not fit in 64 bits


def find(columns: Sequence[Column], name: str) -> Column | None:
    """Return the column of this name, or else the first that differs only in case and marks."""
    for column in columns:
        if column.label == name.strip():
            return column
    return find_loosely(columns, name)


def find_loosely(columns: Sequence[Column], name: str) -> Column | None:
    """Return the first column whose name has the same letters and digits, in any case."""
    wanted = header_key(name)
    for column in columns:
        if wanted and header_key(column.label) == wanted:
            return column
    return None


def labels_of(columns: Iterable[Column]) -> str:
    """List columns for a message, each in quotes."""
    return listed((quoted(column.label) for column in columns), most=14)


def stored_columns(columns: Iterable[Column]) -> list[Column]:
    """Keep the columns that have cells in the file, and leave out the constants."""
    return [column for column in columns if column.index is not None]


def first_text(table: Table, column: Column) -> str:
    """Return the first cell that is not empty in a column of text, and otherwise ""."""
    if column.kind != "text":
        return ""
    return next(iter(table.sample_of(column)), "")


def is_numeric(table: Table, column: Column) -> bool:
    """Tell whether a column holds numbers. Half are enough, so a bad cell is reported as such."""
    if column.kind in NUMBER_KINDS:
        return True
    cells = table.sample_of(column)
    return 2 * sum(map(is_number, cells)) >= len(cells)


def row_numbers(table: Table) -> list[Column]:
    """List the index columns that pandas adds, one for each time that the table was saved."""
    if not table.has_header or len(table.columns) <= 1:
        return []
    found: list[Column] = []
    for column in table.columns:
        is_placed_so = column.index == len(found) or column.name.startswith("__index_level_")
        if not (is_placed_so and ROW_NUMBER_NAME.fullmatch(header_key(column.name))):
            continue
        if column.kind == "integer" or all(map(_is_row_number, table.sample_of(column))):
            found.append(column)
    return found


def _is_row_number(text: str) -> bool:
    if not (text.isascii() and text.isdigit() and len(text) <= MOST_INTEGER_DIGITS):
        return False
    return text == str(int(text))  # "007" is a code


def value_columns(table: Table) -> list[Column]:
    """List the columns other than row numbers and the blank that a trailing delimiter makes."""
    numbers = row_numbers(table)
    return [c for c in table.columns if c not in numbers and not _is_blank(table, c)]


def _is_blank(table: Table, column: Column) -> bool:
    return not column.name and bool(table.sample) and not table.sample_of(column)


def is_nameless(table: Table) -> bool:
    """Tell whether a table's columns have no names, or only the numbers 0, 1 and so on."""
    names = [column.name for column in value_columns(table)]
    return not any(names) or (len(names) > 1 and is_positions(names))


def is_unnamed(table: Table) -> bool:
    """Tell whether the user gave a table no column names, as in any file of an array."""
    return table.array_shape is not None or is_nameless(table)


def with_column_names(table: Table, names: Sequence[str]) -> Table:
    """Rename a table's value columns in their order, for as far as the names go."""
    new_names = dict(zip(value_columns(table), names, strict=False))
    columns = [replace(c, name=new_names.get(c, c.name)) for c in table.columns]
    return replace(table, columns=tuple(columns))


def with_constant(table: Table, column: Column, value: str) -> Table:
    """Add to a table a column that has this value in every row."""
    return replace(table, constants={**table.constants, column: value})


def refuse_twins(table: Table, columns: Sequence[Column]) -> None:
    """Refuse a table in which two of these columns have the same name."""
    seen: dict[str, Column] = {}
    for column in columns:
        twin = seen.setdefault(column.name, column)
        if column.name and twin is not column:
            raise InputError(
                f"{table.origin} has two columns named {quoted(column.name)}. Rename or remove one."
            )
