"""Arrays have no keys. They are matched by position, with one trial to a row."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, other_measures, stated_roles
from reporter.ingest.schema.columns import find, is_nameless, is_numeric, value_columns
from reporter.ingest.schema.pairing import fits, is_keyed_by_index, map_side
from reporter.ingest.table import SAMPLE_ROWS, ArrowData, Column, SparkData, Table, lazy_sample
from reporter.ingest.vocabulary.roles import ANSWERS, is_statistic
from reporter.ingest.wording import each_with, spelt_out, suggesting
from reporter.tallies.reading import Inference

TRIAL, POSITION = Column("trial", "integer", 2), Column("position", "integer", 1)


@dataclass(frozen=True)
class _Array:
    table: Table
    cells: Any  # an Arrow array, in row order
    shape: tuple[int, ...]  # without axes of length 1
    count: Column
    width: int  # cells to a row of the table
    skipped: int = 0


def is_array(table: Table) -> bool:
    columns = value_columns(table)
    is_bare = len(columns) == 1 or is_nameless(table)
    return bool(columns) and is_bare and all(is_numeric(table, column) for column in columns)


def is_unnamed(table: Table) -> bool:
    return table.array_shape is not None or is_nameless(table)


def match_by_position(release: Table, truth: Table, options: InputOptions) -> bool:
    counts = [name for role, name in stated_roles(options).items() if role in ANSWERS]
    # Once one of several columns is named as the count, the others are keys.
    for table in (release, truth):
        is_bare = is_nameless(table) and len(value_columns(table)) > 1
        if is_bare and any(find(table.columns, name) for name in counts):
            return False
    are_statistics = {all(is_statistic(c.name) for c in value_columns(t)) for t in (release, truth)}
    if any(are_statistics) and not (counts or options.measure):
        return False  # and so refused for having no counts
    if not is_array(release) or is_keyed_by_index(release, truth):
        return False
    if any(find(truth.all_columns, column.name) for column in release.constants):
        return is_array(truth)
    return is_array(truth) or not fits(release, truth)


def with_positions(
    releases: list[Table], truths: list[Table], job: Job
) -> tuple[list[Table], list[Table]]:
    """The same tables with one value to a row, keyed by its position."""
    noisy, true = ([_array(table, job) for table in side] for side in (releases, truths))
    model = true[0]
    for side, start in ((noisy, 0), (true, 1)):
        for at in range(start, len(side)):
            side[at], model = _without_zero_headers(side[at], model)
    true[0] = model
    per_trial = len(model.shape) == 2 and all(array.shape == model.shape for array in noisy)
    size = model.shape[1] if per_trial else math.prod(model.shape)
    for array in [*noisy, *true[1:]]:
        if model.shape not in (array.shape, array.shape[1:]):
            raise InputError(
                f"{array.table.origin} has {_size(array)} values and "
                f"{model.table.origin} has {_size(model)}. Without keys they are matched by "
                "position, so each row must be one trial with a value for every true count."
            )
    return [_long(array, size) for array in noisy], [_long(array, size) for array in true]


def _size(array: _Array) -> str:
    return " × ".join(f"{length:,}" for length in array.shape) or "1"


def _array(table: Table, job: Job) -> _Array:
    origin = table.origin
    if isinstance(table.storage, SparkData):
        raise InputError(f"{origin} has no keys, and Spark's rows have no order. Add a key column.")
    columns = value_columns(table)
    if not is_array(table):
        mapping = map_side(table, job.options, [])
        columns = [mapping.roles[next(iter(mapping.measures), "true_answer")]]
    kinds = {column.kind for column in columns}
    kind = kinds.pop() if len(kinds) == 1 else "text"
    values = _in_row_order(table, columns, kind == "text", job)
    shape = table.array_shape or (len(values) // len(columns), len(columns))
    if table.origin.is_truth and not table.has_header and min(shape) > 1:
        last = each_with("--column", (f"{role}={columns[-1].label}" for role in ANSWERS))
        raise suggesting(
            f"{origin} has {len(columns)} columns of numbers and no header, so keys cannot be told "
            f"from counts. If the last holds the counts in both files, give {spelt_out(last)}. "
            "Otherwise add a header, or save the true counts alone.",
            last,
        )
    name = "true_answer" if table.origin.is_truth else "noisy_answer"
    name = job.options.column.get(name, name)
    for measure in other_measures(job.options).values():
        is_lone = is_unnamed(table) and len(job.options.measure) == 1
        name = measure if is_lone or find(columns, measure) else name
    squeezed = tuple(length for length in shape if length != 1)
    return _Array(table, values, squeezed, Column(name, kind, 0), len(columns))


def _in_row_order(table: Table, columns: list[Column], as_text: bool, job: Job) -> Any:
    import pyarrow as pa

    if table.array_shape is not None and isinstance(table.storage, ArrowData) and not as_text:
        return table.storage.table.column(0)  # it was flattened as it was read
    cells = ", ".join(f"c{column.index}" + "::VARCHAR" * as_text for column in columns)
    data = job.local.arrow(f"SELECT unnest([{cells}]) FROM ({job.local.scan([table])})")
    return data.column(0) if len(data) else pa.array([], data.schema[0].type)


def _without_zero_headers(one: _Array, other: _Array) -> tuple[_Array, _Array]:
    """pandas heads a bare column with "0", which reads just like a first count of 0."""

    def is_doubtful(table: Table) -> bool:
        return bool(table.delimiter) and not table.has_header and table.sample[:1] == [["0"]]

    def fitted(array: _Array, model: _Array) -> _Array:
        table, shape = array.table, (len(array.cells) - 1,)
        if array.skipped or not is_doubtful(table) or model.shape[-1:] != shape:
            return array
        inferences = tuple(found for found in table.inferences if found.subject != "header")
        table = replace(table, inferences=inferences)
        return replace(array, table=table, cells=array.cells[1:], shape=shape, skipped=1)

    if is_doubtful(one.table) and is_doubtful(other.table) and one.shape == other.shape:
        raise InputError(
            f'{one.table.origin} and {other.table.origin} both begin with "0", which may be a '
            'count or a header. Make the first line of each a header such as "count".'
        )
    one = fitted(one, other)
    return one, fitted(other, one)


def _long(array: _Array, size: int) -> Table:
    import pyarrow as pa

    table = array.table
    trial, position = np.divmod(np.arange(len(array.cells), dtype=np.int32), max(size, 1))
    data = pa.table({"c0": array.cells, "c1": position, "c2": trial})
    has_trials = len(array.cells) > size
    value = "by position" + (", one trial to a row" if has_trials else "")
    return replace(
        table,
        storage=ArrowData(data),
        columns=(array.count, POSITION, TRIAL)[: 3 if has_trials else 2],
        load_sample=lazy_sample(lambda: map(dict.values, data.slice(0, SAMPLE_ROWS).to_pylist())),
        row_name=lambda index: table.row_name(index // array.width + array.skipped),
        inferences=(*table.inferences, Inference("matching", value, "an array has no keys")),
        has_header=True,
        known_rows=None,
        array_shape=array.shape,
    )
