"""Arrays have no keys. They are matched by position, with one trial to a row."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, other_measures
from reporter.ingest.schema.column_map import answer_role
from reporter.ingest.schema.columns import find, is_nameless, is_numeric, is_unnamed, value_columns
from reporter.ingest.schema.headers import columns_fit, may_have_zero_header
from reporter.ingest.schema.measures import metrics_in
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.schema.pairing import is_keyed_by_index
from reporter.ingest.schema.sides import map_side
from reporter.ingest.table import (
    SAMPLE_ROWS,
    ArrowData,
    Column,
    ColumnKind,
    SparkData,
    Table,
    lazy_sample,
)
from reporter.ingest.vocabulary.roles import ANSWERS, is_statistic
from reporter.ingest.wording import each_with, spelt_out, suggesting
from reporter.tallies.reading import Inference

# The columns that an array gets beside its values, which are column 0.
POSITION = Column("position", "integer", 1)
TRIAL = Column("trial", "integer", 2)


@dataclass(frozen=True)
class _Array:
    """The numbers of a table that has no keys, read into memory."""

    table: Table
    cells: Any  # an Arrow array, in row order
    shape: tuple[int, ...]  # without axes of length 1
    value_column: Column  # the column that the cells become
    width: int  # cells to a row of the table
    skipped_rows: int = 0  # 1 if its first row turned out to be a header


def is_array(table: Table) -> bool:
    """Tell whether a table is nothing but numbers, in one column or in columns without names."""
    columns = value_columns(table)
    is_bare = len(columns) == 1 or is_nameless(table)
    return bool(columns) and is_bare and all(is_numeric(table, column) for column in columns)


def is_matched_by_position(release: Table, truth: Table, options: InputOptions) -> bool:
    """Tell whether a release has no keys, so that only their order ties its values to the truth."""
    count_names = [name for role, name in stated_columns(options).items() if role in ANSWERS]
    if _has_unnamed_keys(release, count_names) or _has_unnamed_keys(truth, count_names):
        return False
    lacks_counts = _has_only_statistics(release) or _has_only_statistics(truth)
    if lacks_counts and not (count_names or options.measure):
        return False  # and so refused for having no counts
    if not is_array(release) or is_keyed_by_index(release, truth):
        return False
    if any(find(truth.all_columns, column.name) for column in release.constants):
        return is_array(truth)
    return is_array(truth) or not columns_fit(release, truth)


def _has_unnamed_keys(table: Table, count_names: list[str]) -> bool:
    """Once one of several columns without names is known to be the count, the others are keys."""
    columns = value_columns(table)
    if not is_nameless(table) or len(columns) <= 1:
        return False
    if sum(bool(metrics_in(table, column)) for column in columns) == 1:
        return True
    return any(find(table.columns, name) for name in count_names)


def _has_only_statistics(table: Table) -> bool:
    return all(is_statistic(column.name) for column in value_columns(table))


def with_positions(
    releases: list[Table], truths: list[Table], job: Job
) -> tuple[list[Table], list[Table]]:
    """Return the same tables with one value to a row, keyed by its position."""
    noisy = [_read_array(table, job) for table in releases]
    first_truth, *other_truths = [_read_array(table, job) for table in truths]
    for arrays in (noisy, other_truths):
        for index, array in enumerate(arrays):
            arrays[index], first_truth = _without_zero_headers(array, first_truth)

    true_shape = first_truth.shape
    for array in [*noisy, *other_truths]:
        if true_shape not in (array.shape, array.shape[1:]):
            raise InputError(
                f"{array.table.origin} has {_size_in_words(array)} values and "
                f"{first_truth.table.origin} has {_size_in_words(first_truth)}. Without keys they "
                "are matched by position, so each row must be one trial with a value for every "
                "true count."
            )
    has_truth_per_trial = len(true_shape) == 2 and all(array.shape == true_shape for array in noisy)
    queries = true_shape[1] if has_truth_per_trial else math.prod(true_shape)
    releases = [_as_keyed_table(array, queries) for array in noisy]
    truths = [_as_keyed_table(array, queries) for array in [first_truth, *other_truths]]
    return releases, truths


def _size_in_words(array: _Array) -> str:
    return " × ".join(f"{length:,}" for length in array.shape) or "1"


def _read_array(table: Table, job: Job) -> _Array:
    origin = table.origin
    if isinstance(table.storage, SparkData):
        raise InputError(f"{origin} has no keys, and Spark's rows have no order. Add a key column.")
    if is_array(table):
        columns = value_columns(table)
    else:  # a truth with keys, of which only the values are of use
        mapping = map_side(table, job.options, [])
        role = mapping.measures[0] if mapping.measures else "true_answer"
        columns = [mapping.roles[role]]
    kinds = {column.kind for column in columns}
    kind: ColumnKind = kinds.pop() if len(kinds) == 1 else "text"
    cells = _in_row_order(table, columns, job, as_text=kind == "text")
    shape = table.array_shape or (len(cells) // len(columns), len(columns))
    if origin.is_truth and not table.has_header and min(shape) > 1:
        arguments = each_with("--column", (f"{role}={columns[-1].label}" for role in ANSWERS))
        raise suggesting(
            f"{origin} has {len(columns)} columns of numbers and no header, so keys cannot be told "
            f"from counts. If the last holds the counts in both files, give "
            f"{spelt_out(arguments)}. Otherwise add a header, or save the true counts alone.",
            arguments,
        )
    return _Array(
        table,
        cells,
        shape=tuple(length for length in shape if length != 1),
        value_column=Column(_value_name(table, columns, job.options), kind, 0),
        width=len(columns),
    )


def _value_name(table: Table, columns: list[Column], options: InputOptions) -> str:
    """The name under which the options will find an array's values."""
    role = answer_role(table)
    name = options.column.get(role, role)
    for measure in other_measures(options).values():
        is_only_choice = is_unnamed(table) and len(options.measure) == 1
        if is_only_choice or find(columns, measure):
            name = measure
    return name


def _in_row_order(table: Table, columns: list[Column], job: Job, *, as_text: bool) -> Any:
    """Read the cells of these columns, row after row, into one Arrow array."""
    import pyarrow as pa

    if table.array_shape is not None and isinstance(table.storage, ArrowData) and not as_text:
        return table.storage.table.column(0)  # it was flattened as it was read
    cast = "::VARCHAR" if as_text else ""
    cells = ", ".join(f"c{column.index}{cast}" for column in columns)
    data = job.local.arrow(f"SELECT unnest([{cells}]) FROM ({job.local.scan([table])})")
    if len(data) == 0:
        return pa.array([], data.schema[0].type)
    return data.column(0)


def _without_zero_headers(array: _Array, truth: _Array) -> tuple[_Array, _Array]:
    """pandas heads a bare column with "0". Only the lengths tell that from a first count of 0."""
    are_both_doubtful = may_have_zero_header(array.table) and may_have_zero_header(truth.table)
    if are_both_doubtful and array.shape == truth.shape:
        raise InputError(
            f'{array.table.origin} and {truth.table.origin} both begin with "0", which may be a '
            'count or a header. Make the first line of each a header such as "count".'
        )
    array = _without_zero_header(array, truth)
    return array, _without_zero_header(truth, array)


def _without_zero_header(array: _Array, other: _Array) -> _Array:
    """Drop a leading "0" if that makes the array as long as a row of the other."""
    table = array.table
    shorter = (len(array.cells) - 1,)
    if array.skipped_rows or not may_have_zero_header(table) or other.shape[-1:] != shorter:
        return array
    inferences = [inference for inference in table.inferences if inference.subject != "header"]
    table = replace(table, inferences=tuple(inferences))
    return replace(array, table=table, cells=array.cells[1:], shape=shorter, skipped_rows=1)


def _as_keyed_table(array: _Array, queries: int) -> Table:
    """Make a row of each value. After every `queries` values, the next trial begins."""
    import pyarrow as pa

    table = array.table
    trial, position = np.divmod(np.arange(len(array.cells), dtype=np.int32), max(queries, 1))
    data = pa.table({"c0": array.cells, "c1": position, "c2": trial})
    columns = [array.value_column, POSITION]
    matching = "by position"
    if len(array.cells) > queries:
        columns.append(TRIAL)
        matching += ", one trial to a row"
    return replace(
        table,
        storage=ArrowData(data),
        columns=tuple(columns),
        load_sample=lazy_sample(lambda: map(dict.values, data.slice(0, SAMPLE_ROWS).to_pylist())),
        row_name=lambda index: table.row_name(index // array.width + array.skipped_rows),
        inferences=(*table.inferences, Inference("matching", matching, "an array has no keys")),
        has_header=True,
        known_rows=None,
        array_shape=array.shape,
    )
