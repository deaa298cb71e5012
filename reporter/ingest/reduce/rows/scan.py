"""SQL that brings tables of any layout to the same typed columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from reporter.ingest.engines.engine import Engine, union
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, subgroup_names
from reporter.ingest.reduce.checks.row_checks import RowCheck, checks_of
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.cells import Comparison
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import LABEL_FIELDS, SETTING_FIELDS

# By how a label is compared. A number has no comparison.
_ABSENT: dict[Comparison | None, str] = {
    None: "CAST(NULL AS DOUBLE)",
    "integer": "CAST(NULL AS BIGINT)",
}


@dataclass(frozen=True)
class NormalizedScan:
    """Its SQL gives `fields`, `trial`, `keys`, `values`, `source` and `fault` (0 for none).

    A value named `written_ROLE` is the text of that role's cell.
    """

    job: Job
    groups: Sequence[ScanGroup]
    values: Sequence[str]
    joined_to: Sequence[ScanGroup] = ()  # so that both sides compare their labels alike
    untidy: Sequence[str] = ()  # labels left as written, to be `tidied` once they are grouped
    respelt: Sequence[tuple[str, str]] = ()  # a key, and a table of its `written` and `meant`

    @cached_property
    def mappings(self) -> dict[Table, ColumnMap]:
        return {table: group.mapping for group in self.groups for table in group.tables}

    @cached_property
    def tables(self) -> list[Table]:
        """In the order of `source`."""
        return list(self.mappings)

    @cached_property
    def by(self) -> dict[str, str]:
        """The names given to --by that this side has, under their names in the SQL."""
        names = enumerate(subgroup_names(self.job.options))
        return {f"by{at}": n for at, n in names if any(n in g.mapping.by for g in self.groups)}

    @cached_property
    def flags(self) -> dict[str, str | float]:
        """The settings that options give. They describe a release, never its truth."""
        given = self.job.options.model_dump(include=set(SETTING_FIELDS), exclude_none=True)
        if (scale := given.pop("scale", "sum")) != "sum":
            given["scale"] = float(scale)
        return {} if self.groups[0].mapping.shape == "truth" else given

    @cached_property
    def fields(self) -> list[str]:
        given = {role for group in self.groups for role in group.mapping.roles} | set(self.flags)
        if not self.joined_to and self.job.options.scale == "sum":
            given.add("scale")  # null until the sums are known
        return [*(name for name in SETTING_FIELDS if name in given), *self.by]

    @cached_property
    def keys(self) -> list[str]:
        return [f"key{at}" for at in range(max(len(g.mapping.keys) for g in self.groups))]

    @cached_property
    def key_names(self) -> dict[str, str]:
        """As the truth calls them, since a release may have them all in one tuple."""
        return {key: self.holding(key)[-1][1].label for key in self.keys}

    @cached_property
    def labels(self) -> list[str]:
        return [f"label{at}" for at in range(max(len(g.mapping.carried) for g in self.groups))]

    @property
    def has_trials(self) -> bool:
        return any("trial" in group.mapping.roles for group in self.groups)

    @cached_property
    def _sources(self) -> dict[Table, int]:
        return {table: number for number, table in enumerate(self.tables)}

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        names = [*LABEL_FIELDS, "trial", *self.by, *self.keys, *self.labels]
        return {name: self._comparison(name) for name in names}

    def _columns(self, mapping: ColumnMap) -> dict[str, Column]:
        """The map's columns under their names in the SQL."""
        return {
            **{role: column for role, column in mapping.roles.items() if role != "query"},
            **{name: mapping.by[by] for name, by in self.by.items() if by in mapping.by},
            **{f"key{at}": column for at, column in enumerate(mapping.keys.values())},
            **{f"label{at}": column for at, column in enumerate(mapping.carried)},
        }

    def holding(self, name: str) -> list[tuple[Table, Column]]:
        """The columns behind a name, on both sides of a join."""
        both = [*self.groups, *self.joined_to]
        return [(g.tables[0], c) for g in both if (c := self._columns(g.mapping).get(name))]

    def _comparison(self, name: str) -> Comparison:
        held = self.holding(name)
        found = cells.comparison([column for _, column in held]) if held else "integer"
        if name == "domain_size" or (name == "trial" and found != "integer"):
            return "number"
        if name in LABEL_FIELDS:
            return "text"
        return "number" if found == "text" and _spelt_apart(held) else found

    @property
    def names(self) -> list[str]:
        return [*self.fields, "trial", *self.keys, *self.labels, *self.values]

    def sql(self) -> str:
        engine = self.job.engine
        rows = union([self.select(engine, g, engine.scan(g.tables)) for g in self.groups])
        for key, spellings in self.respelt:
            others = ", ".join(name for name in [*self.names, "source", "fault"] if name != key)
            rows = f"""SELECT {others}, coalesce(meant, {key}) AS {key}
                FROM ({rows}) r LEFT JOIN {spellings} s ON {key} = written"""
        return rows

    def is_integer(self, name: str) -> bool:
        return self.comparisons[name] == "integer"

    def tidied(self, name: str) -> str:
        if self.is_integer(name):
            return name
        return cells.label(self.job.engine, name, Column(name), self.comparisons[name])

    def per_file_sql(self, names: Sequence[str]) -> list[str]:
        """Queries with a row per file, even an empty one, where no cell is needed for `names`."""
        queries = []
        for group in self.groups:
            columns = self._columns(group.mapping)
            if all(columns[name].index is None for name in names if name in columns):
                files = ", ".join(f"({number})" for number in range(len(group.tables)))
                scan = f"SELECT file FROM (VALUES {files}) AS files(file)"
                stack = {c: slots for c, slots in group.mapping.stack.items() if c.index is None}
                bare = replace(group, mapping=replace(group.mapping, stack=stack))
                queries.append(self._read(self.job.engine, bare, scan, names))
        return queries

    def _read(self, engine: Engine, group: ScanGroup, scan: str, names: Sequence[str]) -> str:
        columns = self._columns(group.mapping)
        read, used = ["*"], ["*"]
        for name in names:
            column = columns.get(name.removeprefix("written_"))
            compared_as = self.comparisons.get(name)
            cell = cell_of(engine, group, column) if column else "NULL"
            if name.startswith("written_"):
                value = f"CAST({cell} AS STRING)"
            elif column is None:
                value = _ABSENT.get(compared_as, "''")
            elif compared_as is None:
                is_answer = name.startswith(("true_", "noisy_"))
                value = cells.number(engine, cell, column, group.mapping, is_answer=is_answer)
                if name.startswith(("true_mean", "noisy_mean")):  # 0 ÷ 0, of an empty group
                    value = f"CASE WHEN NOT isnan({value}) THEN {value} END"
                if name.startswith("noisy_") and (markers := self.job.options.suppressed):
                    is_marked = cells.is_suppressed(engine, cell, column, markers)
                    value = f"CASE WHEN NOT {is_marked} THEN {value} END"
            elif name in self.untidy and name not in self.flags and column.kind == "text":
                value = cell
            else:
                value = cells.label(engine, cell, column, compared_as)
            read.append(f"{value} AS read_{name}")
            final = engine.literal(self.flags[name]) if name in self.flags else f"read_{name}"
            used.append(f"{final} AS {name}")
        rows = _unpivoted(engine, group.mapping, scan)
        return f"SELECT {', '.join(used)} FROM (SELECT {', '.join(read)} FROM ({rows}))"

    def checks(self, engine: Engine, group: ScanGroup) -> list[RowCheck]:
        cell, markers = partial(cell_of, engine, group), self.job.options.suppressed
        return list(checks_of(engine, group.mapping, self.flags, markers, cell))

    def select(self, engine: Engine, group: ScanGroup, scan: str, *extra: str) -> str:
        checks = enumerate(self.checks(engine, group), start=1)
        fault = " ".join(f"WHEN {check.fails} THEN {number}" for number, check in checks)
        source = _per_file(engine, [self._sources[table] for table in group.tables])
        return f"""
            SELECT {", ".join([*self.names, *extra])}, {source} AS source,
                CASE {fault} ELSE 0 END AS fault
            FROM ({self._read(engine, group, scan, self.names)})"""


def subgroup_columns(options: InputOptions) -> dict[str, str]:
    """The names given to --by and --tune, under their names in the SQL."""
    return {f"by{index}": name for index, name in enumerate(subgroup_names(options))}


def _unpivoted(engine: Engine, mapping: ColumnMap, scan: str) -> str:
    """A row for each `slot` of each row."""
    lists = {
        f"stacked{at}": [
            f"c{v.index}" if isinstance(v, Column) else engine.literal(v) for v in each
        ]
        for at, each in enumerate(mapping.stack.values())
    }
    if not lists:
        return scan
    slots = list(map(str, range(len(lists["stacked0"]))))
    return f"SELECT *, {engine.unnest({'slot': slots, **lists})} FROM ({scan})"


def cell_of(engine: Engine, group: ScanGroup, column: Column) -> str:
    if column in group.mapping.stack:
        return f"stacked{list(group.mapping.stack).index(column)}"
    if column.index is not None:
        return f"c{column.index}"
    values = [table.constants[column] for table in group.tables]
    return _per_file(engine, [int(v) if column.kind == "integer" else v for v in values])


def _per_file(engine: Engine, values: Sequence[object]) -> str:
    if len(set(values)) == 1:
        return engine.literal(values[0])
    return engine.pick([engine.literal(value) for value in values], "file")


def _spelt_apart(held: list[tuple[Table, Column]]) -> bool:
    """Whether one file writes whole numbers as 7 and another as 7.0."""
    styles = set()
    for table, column in held if len(held) > 1 else ():
        is_stacked = column.index is None and column not in table.constants
        sample = [] if is_stacked else table.sample_of(column)
        has_bare = any(cell.isdigit() for cell in sample)
        has_point = any(cell.endswith(".0") and cell[:-2].isdigit() for cell in sample)
        styles.add((has_bare, has_point))
    return {(True, False), (False, True)} <= styles and (True, True) not in styles
