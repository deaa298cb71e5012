"""Explains a refusal that came about because the input holds records, where counts belong."""

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    BUDGETS,
    COUNT_NAMES,
    MEAN_ERRORS,
    header_key,
    role_of,
)

FEWEST_ROWS = 20


def refuse_records(tables: list[Table], options: InputOptions, refusal: InputError) -> None:
    """Raise a refusal again with advice, if a table looks like row-level records.

    Counts can look the same, so this only adds to a refusal, and never makes one.
    """
    if options.column:
        return
    for table in tables:
        if _looks_like_records(table):
            raise InputError(
                f"{table.origin} looks like row-level records, and reporter compares counts. Count "
                'the records in each group first, as under "Synthetic records" in docs/recipes.md. '
                f"If it does hold counts: {refusal}"
            ) from refusal


def _looks_like_records(table: Table) -> bool:
    """Tell whether no column is named like a result, and rows recur in the likely keys."""
    names = [column.name for column in table.columns]
    if not table.has_header or any(map(_names_a_result, names)) or len(table.sample) < FEWEST_ROWS:
        return False
    columns = zip(*table.sample, strict=True)
    categories = [cells for cells in columns if 1 < len(set(cells)) <= len(cells) / 2]
    distinct_rows = set(zip(*categories, strict=True))
    return len(categories) > 1 and len(distinct_rows) < len(table.sample)


def _names_a_result(name: str) -> bool:
    is_count = header_key(name) in COUNT_NAMES or bool(BUDGET.search(name))
    return is_count or role_of(name) in (*ANSWERS, *MEAN_ERRORS, *BUDGETS, "trial")
