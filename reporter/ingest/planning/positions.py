"""Arrays have no keys. They are matched by position, with one trial to a row."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.planning.columns import (
    all_columns,
    find,
    is_nameless,
    is_numeric,
    value_columns,
)
from reporter.ingest.planning.pairing import fits, is_keyed_by_index, plan_side
from reporter.ingest.reading import Inference
from reporter.ingest.table import ArrowData, Column, SparkData, Table

TRIAL, POSITION = Column("trial", "integer", 2), Column("position", "integer", 1)


@dataclass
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


def match_by_position(release: Table, truth: Table) -> bool:
    if not is_array(release) or is_keyed_by_index(release, truth):
        return False
    if any(find(all_columns(truth), column.name) for column in release.constants):
        return is_array(truth)
    return is_array(truth) or not fits(release, truth)


def add_positions(
    releases: list[Table], truths: list[Table], job: Job
) -> tuple[list[Table], list[Table]]:
    """The same tables with one value to a row, keyed by its position."""
    noisy, true = ([_array(table, job) for table in side] for side in (releases, truths))
    model = true[0]
    for array in [*noisy, *true[1:]]:
        _settle_zero_header(array, model)
    per_trial = len(model.shape) == 2 and all(array.shape == model.shape for array in noisy)
    size = model.shape[1] if per_trial else math.prod(model.shape)
    for array in [*noisy, *true[1:]]:
        if model.shape not in (array.shape, array.shape[1:]):
            raise InputError(
                f"{array.table.origin.shown} has {_size(array)} values and "
                f"{model.table.origin.shown} has {_size(model)}. Without keys they are matched by "
                "position, so each row must be one trial with a value for every true count."
            )
    return [_long(array, size) for array in noisy], [_long(array, size) for array in true]


def _size(array: _Array) -> str:
    return " × ".join(f"{length:,}" for length in array.shape) or "1"


def _array(table: Table, job: Job) -> _Array:
    import pyarrow as pa

    shown = table.origin.shown
    if isinstance(table.storage, SparkData):
        raise InputError(f"{shown} has no keys, and Spark's rows have no order. Add a key column.")
    columns = value_columns(table)
    if not is_array(table):
        columns = [plan_side(table, job.options, []).roles["true_answer"]]
    kinds = {column.kind for column in columns}
    kind = kinds.pop() if len(kinds) == 1 else "text"
    cells = ", ".join(f"c{c.index}" + ("::VARCHAR" if kind == "text" else "") for c in columns)
    data = job.local.arrow(f"SELECT unnest([{cells}]) FROM ({job.local.scan([table])})")
    values = data.column(0) if len(data) else pa.array([], data.schema[0].type)
    shape = table.array_shape or (len(values) // len(columns), len(columns))
    if table.origin.is_truth and not table.has_header and min(shape) > 1:
        raise InputError(
            f"{shown} has {len(columns)} columns of numbers and no header, so keys cannot be told "
            "from counts. Add a header, or save the true counts alone."
        )
    name = "true_answer" if table.origin.is_truth else "noisy_answer"
    name = job.options.column.get(name, name)
    squeezed = tuple(length for length in shape if length != 1)
    return _Array(table, values, squeezed, Column(name, kind, 0), len(columns))


def _settle_zero_header(one: _Array, other: _Array) -> None:
    """pandas heads a bare column with "0", which reads just like a first count of 0."""
    doubtful = [
        array
        for array in (one, other)
        if array.table.delimiter
        and not array.table.has_header
        and array.table.sample[:1] == [["0"]]
    ]
    if len(doubtful) == 2 and one.shape == other.shape:
        raise InputError(
            f'{one.table.origin.shown} and {other.table.origin.shown} both begin with "0", which '
            'may be a count or a header. Make the first line of each a header such as "count".'
        )
    for array in doubtful:
        length = len(array.cells) - 1
        if not array.skipped and (other if array is one else one).shape[-1:] == (length,):
            array.cells, array.shape, array.skipped = array.cells[1:], (length,), 1
            array.table.inferences = [i for i in array.table.inferences if i.subject != "header"]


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
        load_sample=lambda: [tuple(row.values()) for row in data.slice(0, 1000).to_pylist()],
        place=lambda index: table.place(index // array.width + array.skipped),
        inferences=[*table.inferences, Inference("matching", value, "an array has no keys")],
        has_header=True,
        known_rows=None,
        array_shape=array.shape,
    )
