"""Lets DuckDB parse plain numbers as it reads a long CSV file, which is quicker than from text."""

import re
from dataclasses import replace

from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.table import SAMPLE_ROWS, Column, CsvFile, Table

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")


def with_plain_numbers(table: Table, mapping: ColumnMap, job: Job) -> MappedTable:
    """Give the kind "float" to the columns whose first rows hold nothing but plain numbers."""
    if not _may_parse_while_reading(table, mapping, job):
        return table, mapping
    plain = {column for column in mapping.number_columns if _is_plain(table, mapping, column)}

    def typed(column: Column) -> Column:
        if column in plain:
            return replace(column, kind="float")
        return column

    paired = {}
    for role, columns in mapping.paired.items():
        paired[role] = {variable: typed(column) for variable, column in columns.items()}
    typed_map = replace(
        mapping,
        available=tuple(map(typed, mapping.available)),
        roles={role: typed(column) for role, column in mapping.roles.items()},
        wide=tuple(map(typed, mapping.wide)),
        paired=paired,
    )
    return replace(table, columns=tuple(map(typed, table.columns))), typed_map


def _may_parse_while_reading(table: Table, mapping: ColumnMap, job: Job) -> bool:
    storage = table.storage
    if not isinstance(storage, CsvFile) or storage.staged or job.engine is not job.local:
        return False
    if job.csv_mode != "as numbers" or mapping.decimal != "." or job.options.suppressed:
        return False
    return mapping.has_answers  # errors stay text, since their digits are looked at


def _is_plain(table: Table, mapping: ColumnMap, column: Column) -> bool:
    if column.index is None or len(table.sample) != SAMPLE_ROWS:
        return False
    if column in mapping.keys.values() or column in mapping.by.values():
        return False
    return all(_PLAIN_NUMBER.fullmatch(cell) for cell in table.sample_of(column))
