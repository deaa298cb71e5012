"""Catches the row of totals that spreadsheets put below a table, and Diffix's pooled row."""

import math
import re

from reporter.errors import InputError
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import SAMPLE_ROWS, Column, CsvFile, Table
from reporter.ingest.vocabulary.labels import POOLED
from reporter.ingest.vocabulary.numerals import plain_float
from reporter.ingest.wording import quoted

TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


def total_label(table: Table) -> str | None:
    """Return the cell that calls the last row of a short text file a total, if there is one."""
    if not isinstance(table.storage, CsvFile) or not 2 < len(table.sample) < SAMPLE_ROWS:
        return None
    return next(filter(TOTAL.fullmatch, table.sample[-1]), None)


def refuse_totals(table: Table, mapping: ColumnMap) -> None:
    """Refuse a last row that merely adds up the others. A total with its own noise is a query."""
    label = total_label(table)
    if label is None:
        return
    roles = mapping.roles.keys() & {"true_answer", "noisy_answer", "mean_abs_error"}
    roles |= {role for role in mapping.measures if "_mean" not in role}
    columns = [mapping.roles[role] for role in roles] + mapping.side_by_side
    if all(_could_end_in_sum(table, column, mapping.decimal) for column in columns):
        raise InputError(
            f"{table.place(len(table.sample) - 1)}: {quoted(label)} adds up the rows above it. "
            "Remove the row, or rename it if it is a query of its own."
        )


def refuse_pooled_row(table: Table, mapping: ColumnMap) -> None:
    """Refuse a * row that was given a true count of 0, and so would pass for an invented group.

    Diffix writes that row first, so the first rows are enough.
    """
    true = mapping.roles.get("true_answer")
    keys = [column.index for column in mapping.keys.values() if column.index is not None]
    if true is None or true.index is None:
        return
    pooled = [i for i, row in enumerate(table.sample) if any(row[key] == POOLED for key in keys)]
    if pooled and all(table.sample[index][true.index] in ("", "0", "0.0") for index in pooled):
        raise InputError(
            f"{table.place(pooled[0])}: a row with the key {POOLED} pools the suppressed groups, "
            "and has no true count here. Remove such rows, or rename the key if it is a group."
        )


def _could_end_in_sum(table: Table, column: Column, decimal: str) -> bool:
    """Whether a column is of numbers, and its last cell is their sum or is empty."""
    thousands = "," if decimal == "." else "."
    cells = [row[column.index or 0].replace(thousands, "") for row in table.sample]
    try:
        *rest, last = [plain_float(cell.replace(",", ".") or "0") for cell in cells]
    except ValueError:
        return False
    return not cells[-1] or math.isclose(last, sum(rest), rel_tol=1e-6)
