"""Settles the header of a table in a join by looking at the table on the other side."""

import re
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.schema.columns import (
    is_nameless,
    is_numeric,
    row_numbers,
    value_columns,
    with_column_names,
)
from reporter.ingest.schema.patterns import cross_table_remedy
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import header_key
from reporter.tallies.reading import Inference

_YEAR = re.compile(r"(19|20)\d\d")


def refuse_doubtful_header(table: Table, other: Table) -> None:
    """Refuse a text file without column names whose first line may have been misjudged."""
    if not (table.delimiter and is_nameless(table) and table.sample):
        return
    if table.has_header:
        is_doubtful = _header_could_be_row(table)
    else:
        is_doubtful = _row_could_be_header(table, other)
    if not is_doubtful:
        return
    message = (
        f"{table.origin}: its first line could be a header or a row. Begin the file with "
        'a header in which the counts are called "count".'
    )
    labels = [cell for cell in table.sample[0] if not is_number(cell)]
    if labels and all(labels) and len(table.sample[0]) - len(labels) > 1:  # "area,2024,2025"
        message += f" {cross_table_remedy(labels)}"
    raise InputError(message)


def _header_could_be_row(table: Table) -> bool:
    """The line "0,1" heads a frame from pandas, and is also key 0 with count 1."""
    if row_numbers(table):
        return False
    return all(is_number(cell) and "(" not in cell for cell in table.sample[0])


def _row_could_be_header(table: Table, other: Table) -> bool:
    """The line "region,2026" may be a header if the other side has it, or has a "region"."""
    first_row = table.sample[0]
    if other.sample[:1] == [first_row] and _YEAR.fullmatch(first_row[-1]):
        return True
    other_names = {header_key(column.name) for column in other.columns if len(column.name) > 1}
    other_names.discard("")
    return any(header_key(cell) in other_names for cell in first_row)


def with_borrowed_names(table: Table, other: Table) -> Table:
    """Give a table without column names those of the other side, if their columns fit."""
    if not is_nameless(table) or is_nameless(other) or not columns_fit(table, other):
        return table
    other_names = [column.name for column in value_columns(other)]
    lender = "truth" if other.origin.is_truth else "release"
    borrowed = Inference("column names", f"the {lender}'s", "columns that fit")
    table = with_column_names(table, other_names)
    return replace(table, inferences=(*table.inferences, borrowed))


def columns_fit(table: Table, other: Table) -> bool:
    """Tell whether two tables have equally many columns, with numbers in the same places."""
    columns, other_columns = value_columns(table), value_columns(other)
    if len(columns) != len(other_columns):
        return False
    for column, other_column in zip(columns, other_columns, strict=True):
        if is_numeric(table, column) != is_numeric(other, other_column) and table.sample:
            return False
    return True


def may_have_zero_header(table: Table) -> bool:
    """Tell whether a lone column starts with "0", which is a count or the header from pandas."""
    return bool(table.delimiter) and not table.has_header and table.sample[:1] == [["0"]]
