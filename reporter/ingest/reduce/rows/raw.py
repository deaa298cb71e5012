"""SQL that finds a column's cell in the engine's scan, which has only c0, c1, ... and `file`."""

from collections.abc import Sequence

from reporter.ingest.engines.engine import Engine
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.table import Column


def cell_of(engine: Engine, group: ScanGroup, column: Column) -> str:
    """SQL for a row's cell in the column, which may be stacked, or a constant of its file."""
    if column in group.mapping.stack:
        return f"stacked{list(group.mapping.stack).index(column)}"
    if column.index is not None:
        return f"c{column.index}"
    constants = [table.constants[column] for table in group.tables]
    if column.kind == "integer":
        return per_file(engine, [int(constant) for constant in constants])
    return per_file(engine, constants)


def per_file(engine: Engine, values: Sequence[object]) -> str:
    """SQL for the value that belongs to a row's file, given a value for each file."""
    if len(set(values)) == 1:
        return engine.literal(values[0])
    return engine.pick([engine.literal(value) for value in values], "file")


def unpivoted(engine: Engine, mapping: ColumnMap, raw_rows: str) -> str:
    """A query with each row once for each `slot`, where answers stand side by side."""
    if not mapping.stack:
        return raw_rows
    stacked = {}
    for index, slots in enumerate(mapping.stack.values()):
        stacked[f"stacked{index}"] = [_slot_sql(engine, slot) for slot in slots]
    slot_numbers = [str(number) for number in range(len(stacked["stacked0"]))]
    return f"SELECT *, {engine.unnest({'slot': slot_numbers, **stacked})} FROM ({raw_rows})"


def _slot_sql(engine: Engine, slot: Column | str | float) -> str:
    if isinstance(slot, Column):
        return f"c{slot.index}"
    return engine.literal(slot)
