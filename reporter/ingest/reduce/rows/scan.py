"""A query that brings the rows of inputs of any layout to the same typed columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from reporter.ingest.engines.engine import Engine, union
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, subgroup_names
from reporter.ingest.reduce.checks.row_checks import RowCheck, fault_sql, row_checks
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.cells import Comparison
from reporter.ingest.reduce.rows.raw import cell_of, per_file, unpivoted
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import LABEL_FIELDS, SETTING_FIELDS


@dataclass(frozen=True)
class NormalizedScan:
    """The rows of some inputs as an SQL query, whose columns do not depend on their layout.

    The query has the columns in `names`, and two more:

    source   the index of the row's table in `tables`
    fault    the number of the first of `checks` that the row fails, from 1; 0 for none
    """

    job: Job
    groups: Sequence[ScanGroup]
    values: Sequence[str]  # the roles to read as numbers; `written_ROLE` gives the cell's text
    joined_to: Sequence[ScanGroup] = ()  # the other side, so that both compare their labels alike
    as_written: Sequence[str] = ()  # labels that are to be `tidied` only once they are grouped
    respellings: Sequence[tuple[str, str]] = ()  # a key, and a table of its `written` and `meant`

    @cached_property
    def mappings(self) -> dict[Table, ColumnMap]:
        """What the columns of each table are for."""
        mappings = {}
        for group in self.groups:
            mappings.update(dict.fromkeys(group.tables, group.mapping))
        return mappings

    @cached_property
    def tables(self) -> list[Table]:
        """The tables that are read, in the order of `source`."""
        return list(self.mappings)

    @cached_property
    def by(self) -> dict[str, str]:
        """The names given to --by that these inputs have, under their names in the SQL."""
        present = {}
        for sql_name, name in subgroup_columns(self.job.options).items():
            if any(name in group.mapping.by for group in self.groups):
                present[sql_name] = name
        return present

    @cached_property
    def stated(self) -> dict[str, str | float]:
        """The fields that options such as --epsilon give. They never describe a truth."""
        if self.groups[0].mapping.shape == "truth":
            return {}
        stated = self.job.options.model_dump(include=set(SETTING_FIELDS), exclude_none=True)
        scale = stated.pop("scale", "sum")
        if scale != "sum":
            stated["scale"] = float(scale)
        return stated

    @cached_property
    def fields(self) -> list[str]:
        """The columns that tell settings apart."""
        given = set(self.stated)
        for group in self.groups:
            given.update(group.mapping.roles)
        if not self.joined_to and self.job.options.scale == "sum":
            given.add("scale")  # null until the sums are known
        return [*(name for name in SETTING_FIELDS if name in given), *self.by]

    @cached_property
    def keys(self) -> list[str]:
        """The columns that name a query: key0, key1, ..."""
        count = max(len(group.mapping.keys) for group in self.groups)
        return [f"key{index}" for index in range(count)]

    @cached_property
    def key_names(self) -> dict[str, str]:
        """Each key's name in the input: the truth's, since a release may have all in one tuple."""
        names = {}
        for key in self.keys:
            _, column = self.columns_behind(key)[-1]
            names[key] = column.label
        return names

    @cached_property
    def carried(self) -> list[str]:
        """The columns that are read only to tell rows apart: carried0, carried1, ..."""
        count = max(len(group.mapping.carried) for group in self.groups)
        return [f"carried{index}" for index in range(count)]

    @property
    def names(self) -> list[str]:
        """All columns of the query but `source` and `fault`."""
        return [*self.fields, "trial", *self.keys, *self.carried, *self.values]

    @property
    def has_trials(self) -> bool:
        """Whether any input says which trial a row belongs to."""
        return any("trial" in group.mapping.roles for group in self.groups)

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """How each column that holds a label is compared. The other columns hold numbers."""
        labels = [*LABEL_FIELDS, "trial", *self.by, *self.keys, *self.carried]
        return {name: self._comparison(name) for name in labels}

    def is_integer(self, name: str) -> bool:
        """Whether the query gives this label as an integer, and not as text."""
        return self.comparisons[name] == "integer"

    def columns_behind(self, name: str) -> list[tuple[Table, Column]]:
        """The inputs' columns from which a column of the query is read, on both sides of a join."""
        found = []
        for group in [*self.groups, *self.joined_to]:
            column = self._columns(group.mapping).get(name)
            if column:
                found.append((group.tables[0], column))
        return found

    def sql(self) -> str:
        """The query for the rows of all the inputs."""
        engine = self.job.engine
        rows = union(
            [self.group_sql(engine, group, engine.scan(group.tables)) for group in self.groups]
        )
        for key, spellings in self.respellings:
            others = ", ".join(name for name in [*self.names, "source", "fault"] if name != key)
            rows = f"""SELECT {others}, coalesce(meant, {key}) AS {key}
                FROM ({rows}) r LEFT JOIN {spellings} s ON {key} = written"""
        return rows

    def group_sql(self, engine: Engine, group: ScanGroup, raw_rows: str, *extra: str) -> str:
        """The query for one group, given the engine's scan of it, with any `extra` columns."""
        source = per_file(engine, [self._sources[table] for table in group.tables])
        return f"""
            SELECT {", ".join([*self.names, *extra])}, {source} AS source,
                {fault_sql(self.checks(engine, group))} AS fault
            FROM ({self._typed_sql(engine, group, raw_rows, self.names)})"""

    def per_file_sql(self, names: Sequence[str]) -> list[str]:
        """Queries with a row per file, even an empty one, where no cell is needed for `names`."""
        queries = []
        for group in self.groups:
            columns = self._columns(group.mapping)
            if any(columns[name].index is not None for name in names if name in columns):
                continue
            numbers = ", ".join(f"({number})" for number in range(len(group.tables)))
            files = f"SELECT file FROM (VALUES {numbers}) AS files(file)"
            stack = {
                column: slots
                for column, slots in group.mapping.stack.items()
                if column.index is None
            }
            without_cells = replace(group, mapping=replace(group.mapping, stack=stack))
            queries.append(self._typed_sql(self.job.engine, without_cells, files, names))
        return queries

    def tidied(self, name: str) -> str:
        """SQL that tidies a label which the query has left `as_written`."""
        if self.is_integer(name):
            return name
        return cells.label(self.job.engine, name, Column(name), self.comparisons[name])

    def checks(self, engine: Engine, group: ScanGroup) -> list[RowCheck]:
        """What each row of the group must satisfy, in the order that `fault` counts."""
        cell = partial(cell_of, engine, group)
        return row_checks(engine, group.mapping, self.stated, self.job.options.suppressed, cell)

    @cached_property
    def _sources(self) -> dict[Table, int]:
        return {table: number for number, table in enumerate(self.tables)}

    def _columns(self, mapping: ColumnMap) -> dict[str, Column]:
        """The mapping's columns, under their names in the SQL."""
        columns = {role: column for role, column in mapping.roles.items() if role != "query"}
        for sql_name, name in self.by.items():
            if name in mapping.by:
                columns[sql_name] = mapping.by[name]
        for index, column in enumerate(mapping.keys.values()):
            columns[f"key{index}"] = column
        for index, column in enumerate(mapping.carried):
            columns[f"carried{index}"] = column
        return columns

    def _comparison(self, name: str) -> Comparison:
        behind = self.columns_behind(name)
        by_type: Comparison = "integer"
        if behind:
            by_type = cells.comparison([column for _, column in behind])
        if name == "domain_size" or (name == "trial" and by_type != "integer"):
            return "number"
        if name in LABEL_FIELDS:
            return "text"
        if by_type == "text" and _write_whole_numbers_differently(behind):
            return "number"
        return by_type

    def _typed_sql(
        self, engine: Engine, group: ScanGroup, raw_rows: str, names: Sequence[str]
    ) -> str:
        """Adds `read_NAME`, which is what the input holds, and `NAME`, which an option may give."""
        columns = self._columns(group.mapping)
        read = ["*"]
        used = ["*"]
        for name in names:
            column = columns.get(name.removeprefix("written_"))
            read.append(f"{self._value_sql(engine, group, name, column)} AS read_{name}")
            if name in self.stated:
                used.append(f"{engine.literal(self.stated[name])} AS {name}")
            else:
                used.append(f"read_{name} AS {name}")
        rows = unpivoted(engine, group.mapping, raw_rows)
        return f"SELECT {', '.join(used)} FROM (SELECT {', '.join(read)} FROM ({rows}))"

    def _value_sql(self, engine: Engine, group: ScanGroup, name: str, column: Column | None) -> str:
        """SQL for what the input holds under a name, in `column` if it has one."""
        cell = cell_of(engine, group, column) if column else "NULL"
        if name.startswith("written_"):
            return f"CAST({cell} AS STRING)"
        compared_as = self.comparisons.get(name)
        if column is None:
            return _absent_value(compared_as)
        if compared_as is None:
            return self._number_sql(engine, group.mapping, name, column, cell)
        if name in self.as_written and name not in self.stated and column.kind == "text":
            return cell
        return cells.label(engine, cell, column, compared_as)

    def _number_sql(
        self, engine: Engine, mapping: ColumnMap, role: str, column: Column, cell: str
    ) -> str:
        is_answer = role.startswith(("true_", "noisy_"))
        value = cells.number(engine, cell, column, mapping, is_answer=is_answer)
        if role.startswith(("true_mean", "noisy_mean")):  # 0 ÷ 0, of an empty group
            value = f"CASE WHEN NOT isnan({value}) THEN {value} END"
        markers = self.job.options.suppressed
        if markers and role.startswith("noisy_"):
            is_suppressed = cells.is_suppressed(engine, cell, column, markers)
            value = f"CASE WHEN NOT {is_suppressed} THEN {value} END"
        return value


def subgroup_columns(options: InputOptions) -> dict[str, str]:
    """The names given to --by and --tune, under their names in the SQL."""
    return {f"by{index}": name for index, name in enumerate(subgroup_names(options))}


def _absent_value(compared_as: Comparison | None) -> str:
    """SQL for a column that an input lacks, in the type that it has in other inputs."""
    if compared_as is None:
        return "CAST(NULL AS DOUBLE)"
    if compared_as == "integer":
        return "CAST(NULL AS BIGINT)"
    return "''"


def _write_whole_numbers_differently(columns: list[tuple[Table, Column]]) -> bool:
    """Whether one file writes only 7 and another only 7.0, and none writes both."""
    if len(columns) < 2:
        return False
    styles = set()
    for table, column in columns:
        is_stacked = column.index is None and column not in table.constants
        if is_stacked:
            continue
        sample = table.sample_of(column)
        has_bare = any(cell.isdigit() for cell in sample)
        has_point = any(cell.endswith(".0") and cell[:-2].isdigit() for cell in sample)
        if has_bare and has_point:
            return False
        if has_bare:
            styles.add("7")
        if has_point:
            styles.add("7.0")
    return len(styles) == 2
