"""The columns of published values, and SQL that says of each cell which guide row it needs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reporter.ingest.annotate.columns import Described
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import count_measure, other_measures
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.raw import cell_of
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.schema.stacks import stacked
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import NUMBER_FIELDS, SETTING_FIELDS


@dataclass(frozen=True)
class Published:
    """A column that gets a margin and a use."""

    column: Column
    measure: str | None  # as settings give `measure_column`
    is_count: bool
    sized_by: Column | None  # else a count is sized by itself, and the rest by their magnitude
    fields: Mapping[str, Column | str | float]  # what tells its part


@dataclass(frozen=True)
class Lookup:
    """Cells that share a guide row."""

    table: str | None
    measure: str | None
    fields: Mapping[str, str]
    size: float | None  # the edge at or below them; None if they were not published


@dataclass(frozen=True)
class Coded:
    """Rows with a code for each published cell: its column, its size and its fields in hex."""

    engine: Engine
    group: ScanGroup
    described: Described
    edges: Sequence[float]

    @cached_property
    def columns(self) -> list[Published]:
        return [
            one
            for mapping in stacked(self.group.tables[0], self.group.mapping)
            for slot in range(max(map(len, mapping.stack.values()), default=1))
            for one in _published(mapping, slot, self.described)
        ]

    def sql(self, scan: str) -> str:
        """Adds code0, code1 and so on."""
        own = list(enumerate(self.columns))
        sizes = ", ".join(f"{self._size(one)} AS size{at}" for at, one in own)
        codes = ", ".join(f"{self._code(at, one)} AS code{at}" for at, one in own)
        return f"SELECT *, {codes} FROM (SELECT *, {sizes} FROM ({scan}))"

    def lookups(self) -> Iterator[tuple[str, Lookup, int]]:
        """Each code that occurs, with its meaning and its number of cells."""
        codes = ", ".join(f"code{at}" for at in range(len(self.columns)))
        rows = self.sql(self.engine.scan(self.group.tables))
        every = f"SELECT unnest([{codes}]) AS code FROM ({rows})"
        query = f"SELECT code, count(*) FROM ({every}) GROUP BY code ORDER BY code"
        for code, count in self.engine.rows(query):
            at, *labels, reached = code.split(" ")
            one, texts = self.columns[int(at)], (bytes.fromhex(text).decode() for text in labels)
            size = [-math.inf, *self.edges][int(reached)] if reached else None
            fields = dict(zip(one.fields, texts, strict=True))
            yield code, Lookup(self.described.name, one.measure, fields, size), count

    def place_of(self, code: str, job: Job) -> str:
        """The first row of the same part."""
        is_alike = f"starts_with(code{code.split(' ')[0]}, '{code.rpartition(' ')[0]} ')"
        for table in self.group.tables:
            alone = replace(self, group=replace(self.group, tables=(table,)))
            rows = alone.sql(job.numbered_scan(table)[1])
            [(record,)] = self.engine.rows(f"SELECT min(record) FROM ({rows}) WHERE {is_alike}")
            if record is not None:
                return table.place(record)
        return str(self.group.tables[0].origin)

    def _size(self, one: Published) -> str:
        own = self._number(one.column)
        if one.sized_by:
            return f"CASE WHEN {own} IS NOT NULL THEN {self._number(one.sized_by)} END"
        return own if one.is_count else f"abs({own})"

    def _number(self, column: Column) -> str:
        engine, markers = self.engine, self.described.options.suppressed
        cell = cell_of(engine, self.group, column)
        value = cells.number(engine, cell, column, self.group.mapping, is_answer=True)
        is_marked = cells.is_suppressed(engine, cell, column, markers) if markers else "FALSE"
        return f"CASE WHEN NOT {is_marked} THEN {value} END"

    def _code(self, at: int, one: Published) -> str:
        below = (
            f"WHEN size{at} < {self.engine.literal(edge)} THEN '{reached}'"
            for reached, edge in enumerate([*self.edges, math.inf])
        )
        labels = (f"hex({self._field(*item)})" for item in one.fields.items())
        parts = [f"'{at}'", *labels, f"CASE {' '.join(below)} ELSE '' END"]
        return f"concat_ws(' ', {', '.join(parts)})"

    def _field(self, name: str, source: Column | str | float) -> str:
        engine = self.engine
        if not isinstance(source, Column):
            return engine.literal(str(source))
        cell = cell_of(engine, self.group, source)
        if name in NUMBER_FIELDS:
            value = cells.number(engine, cell, source, self.group.mapping, is_answer=False)
        else:
            value = cells.label(engine, cell, source, "number" if name == "domain_size" else "text")
        return f"coalesce(CAST({value} AS VARCHAR), '')"


def _published(mapping: ColumnMap, slot: int, described: Described) -> Iterator[Published]:
    options, roles = described.options, mapping.at_slot(slot).roles
    telling = {name: c for name, c in mapping.roles.items() if name in SETTING_FIELDS}
    fields = {
        name: mapping.stack[column][slot] if column in mapping.stack else column
        for name, column in {**telling, **mapping.by}.items()
    }
    if count_measure(options) or not options.measure:
        yield Published(roles["noisy_answer"], count_measure(options), True, None, fields)
    for ending, name in other_measures(options).items():
        is_count = options.measure[name] == "count"
        count = roles["noisy_answer"] if described.by_count and not is_count else None
        yield Published(roles[f"noisy_{ending}"], name, is_count, count, fields)
