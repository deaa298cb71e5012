"""Finds the rows in a JSON document that is an object, and not a list of records."""

from itertools import chain
from typing import Any

from reporter.errors import InputError
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.header import HeaderHints

JsonObject = dict[str, Any]


def rows_of_object(document: JsonObject, context: ReaderContext) -> list[Any]:
    """List an object's rows, either as records or as lists that begin with a header."""
    if not document:
        return []
    if "metric_errors" in document:  # PipelineDP's report, which is refused by its columns
        return [document]
    if any(isinstance(value, list) for value in document.values()):
        return _rows_of_lists(document, context)
    if all(isinstance(value, dict) for value in document.values()):
        return _rows_of_nested_objects(document, context.hints)
    is_single_record = context.hints.count_in(list(document)) >= len(document) / 2
    if is_single_record:
        return [document]
    return [{"": key, "count": count} for key, count in document.items()]


def _rows_of_lists(document: JsonObject, context: ReaderContext) -> list[Any]:
    """Read an object that holds a list of records, or a list for each column."""
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if "columns" in lists and "data" in lists:
        return _rows_of_pandas_split(lists)
    if document.keys() == {"schema", "data"} and "data" in lists:  # pandas, orient="table"
        return lists["data"]

    common_values = {name: value for name, value in document.items() if name not in lists}
    record_lists = [items for items in lists.values() if items and isinstance(items[0], dict)]
    if len(record_lists) == 1:
        return [common_values | row if isinstance(row, dict) else row for row in record_lists[0]]
    if record_lists or len(set(map(len, lists.values()))) > 1:
        raise InputError(
            f"{context.origin} holds several lists that do not form one table. "
            "Save the results as a list of records."
        )
    rows = zip(*lists.values(), strict=True)
    return [common_values | dict(zip(lists, row, strict=True)) for row in rows]


def _rows_of_pandas_split(lists: dict[str, list[Any]]) -> list[Any]:
    """Read orient="split". The index comes first, unless it only counts the rows."""
    rows = [lists["columns"], *lists["data"]]
    index = lists.get("index", [])
    index_fits = len(index) == len(lists["data"]) and all(isinstance(row, list) for row in rows)
    if not index_fits or index == list(range(len(index))):
        return rows
    return [[label, *row] for label, row in zip(["", *index], rows, strict=True)]


def _rows_of_nested_objects(document: JsonObject, hints: HeaderHints) -> list[JsonObject]:
    """Read pandas' orient="index" or "columns", by which level has more names that we know."""
    first_member = next(iter(document.values()))
    if hints.count_in(list(first_member)) > hints.count_in(list(document)):
        return [{"": label} | row for label, row in document.items()]
    rows = []
    for label in dict.fromkeys(chain.from_iterable(document.values())):
        cells = {name: column.get(label) for name, column in document.items()}
        rows.append({"": label} | cells)
    return rows
