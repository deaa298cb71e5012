"""Finds the columns of published values, and gives each cell a code that decides its note."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from reporter.ingest.annotate.columns import Described, key_columns
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.raw import cell_of, unpivoted
from reporter.ingest.schema.column_map import ScanGroup
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, SETTING_FIELDS


@dataclass(frozen=True)
class PublishedColumn:
    """A column of published values, beside which `annotate` adds a margin and a rating."""

    column: Column
    measure: str | None  # as a setting's `measure_column` has it
    is_count: bool
    # The column that gives each value's size. Without one, a count is sized by itself, and a sum
    # or a mean by its magnitude.
    sized_by: Column | None


@dataclass(frozen=True)
class Lookup:
    """What decides the note of a published value: its setting, its subgroups and its size."""

    table: str | None  # the name of its table in the report
    measure: str | None  # as a setting's `measure_column` has it
    fields: Mapping[str, str]  # what its row says of the setting, such as {"epsilon": "0.5"}
    keys: Mapping[str, str]  # its value in each key that has weak subgroups, if the row gives it
    size: float | None  # the nearest edge at or below its size; None if it was not published


@dataclass(frozen=True)
class CodedScan:
    """A scan of some of a release's files that gives each published cell a code.

    Cells with the same code get the same note, so Python decides once for each code. A code has
    these parts, with spaces between: the index of the cell's measure, each of its fields and keys
    in hex, and the number of edges that its size reaches (nothing, if it has no value).
    """

    engine: Engine
    group: ScanGroup  # with a stacked map, so that the query does not grow with the columns
    described: Described
    edges: Sequence[float]  # the sizes at which a note may change, rising

    @cached_property
    def columns(self) -> list[PublishedColumn]:
        """The columns that get notes: one for each measure, of each budget or variable."""
        mapping = self.group.mapping
        columns = []
        for slot in range(max(map(len, mapping.stack.values()), default=1)):
            columns += _published_columns(mapping.at_slot(slot).roles, self.described)
        return columns

    @cached_property
    def _measures(self) -> list[PublishedColumn]:
        """A column for each measure, which stands for all that are stacked under it."""
        return _published_columns(self.group.mapping.roles, self.described)

    @cached_property
    def _fields(self) -> dict[str, Column]:
        """What tells a value's setting, such as its budget and its subgroup."""
        mapping = self.group.mapping
        setting = {role: column for role, column in mapping.roles.items() if role in SETTING_FIELDS}
        return {**setting, **mapping.by}

    @cached_property
    def _keys(self) -> dict[str, Column]:
        """The keys that have weak subgroups."""
        return key_columns(self.group.tables[0], self.described)

    def sql(self, scan: str, *carried: str) -> str:
        """Return a query with a `code` for each of the `columns` in each row of `scan`, in turn."""
        sizes, codes = [], []
        for index, published in enumerate(self._measures):
            sizes.append(f"{self._size_sql(published)} AS size{index}")
            codes.append(self._code_sql(index))
        rows = unpivoted(self.engine, self.group.mapping, scan)
        selected = ", ".join([*carried, f"unnest([{', '.join(codes)}]) AS code"])
        return f"SELECT {selected} FROM (SELECT *, {', '.join(sizes)} FROM ({rows}))"

    def lookups(self, codes: Path) -> Iterator[tuple[str, Lookup, int]]:
        """Yield each code in the stored result of `sql`, its meaning and its number of cells."""
        path = self.engine.string_literal(str(codes))
        stored = f"read_parquet({path}, hive_partitioning = false)"
        query = f"SELECT code, count(*) FROM {stored} GROUP BY code ORDER BY code"
        for code, count in self.engine.rows(query):
            yield code, self._decode(code), count

    def place_of(self, code: str, job: Job) -> str:
        """Name, for a message, the first row of the same setting as this code, of any size."""
        without_size, _, _ = code.rpartition(" ")
        is_alike = f"starts_with(code, '{without_size} ')"
        for table in self.group.tables:
            alone = replace(self, group=replace(self.group, tables=(table,)))
            _, scan = job.numbered_scan(table)
            rows = alone.sql(scan, "record")
            [(record,)] = self.engine.rows(f"SELECT min(record) FROM ({rows}) WHERE {is_alike}")
            if record is not None:
                return table.place(record)
        return str(self.group.tables[0].origin)

    def _decode(self, code: str) -> Lookup:
        index, *hex_fields, edges_reached = code.split(" ")
        published = self._measures[int(index)]
        texts = [bytes.fromhex(field).decode() for field in hex_fields]
        field_count = len(self._fields)
        fields = dict(zip(self._fields, texts[:field_count], strict=True))
        keys = dict(zip(self._keys, texts[field_count:], strict=True))
        size = None
        if edges_reached:
            size = [-math.inf, *self.edges][int(edges_reached)]
        return Lookup(self.described.name, published.measure, fields, keys, size)

    def _size_sql(self, published: PublishedColumn) -> str:
        value = self._number_sql(published.column)
        if published.sized_by:
            return f"CASE WHEN {value} IS NOT NULL THEN {self._number_sql(published.sized_by)} END"
        if published.is_count:
            return value
        return f"abs({value})"

    def _number_sql(self, column: Column) -> str:
        """A cell as a number, or NULL if it is marked as suppressed."""
        engine, markers = self.engine, self.described.options.suppressed
        cell = cell_of(engine, self.group, column)
        value = cells.number(engine, cell, column, self.group.mapping, is_answer=True)
        is_marked = cells.is_suppressed(engine, cell, column, markers) if markers else "FALSE"
        return f"CASE WHEN NOT {is_marked} THEN {value} END"

    def _code_sql(self, index: int) -> str:
        parts = [f"'{index}'"]
        for name, source in self._fields.items():
            parts.append(f"hex({self._field_sql(name, source)})")  # hex holds no space or quote
        for source in self._keys.values():
            parts.append(f"hex({self._field_sql('key', source)})")
        cases = []
        for edges_reached, edge in enumerate([*self.edges, math.inf]):
            cases.append(f"WHEN size{index} < {self.engine.literal(edge)} THEN '{edges_reached}'")
        parts.append(f"CASE {' '.join(cases)} ELSE '' END")
        return f"concat_ws(' ', {', '.join(parts)})"

    def _field_sql(self, name: str, source: Column) -> str:
        engine = self.engine
        cell = cell_of(engine, self.group, source)
        if name in NUMBER_FIELDS:
            value = cells.number(engine, cell, source, self.group.mapping, is_answer=False)
        else:
            value = cells.label(engine, cell, source, "number" if name == "domain_size" else "text")
        return f"coalesce(CAST({value} AS VARCHAR), '')"


def _published_columns(roles: Mapping[str, Column], described: Described) -> list[PublishedColumn]:
    """The column of each measure, the count first."""
    options = described.options
    columns = []
    count = count_measure(options)
    if count or not options.measure:
        columns.append(PublishedColumn(roles["noisy_answer"], count, is_count=True, sized_by=None))
    for ending, name in other_measures(options).items():
        is_count = options.measure[name] == "count"
        sized_by = None
        if described.by_count and not is_count:
            sized_by = roles["noisy_answer"]
        columns.append(PublishedColumn(roles[f"noisy_{ending}"], name, is_count, sized_by))
    return columns
