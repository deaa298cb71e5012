"""Brings parts of any layout to the same typed columns, and finds a row again for a message."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine, MalformedTextError, union
from reporter.ingest.job import Job, place_of
from reporter.ingest.planning.columns import subgroup_names
from reporter.ingest.planning.plan import Part, Plan
from reporter.ingest.reduction import cells
from reporter.ingest.reduction.cells import Comparison
from reporter.ingest.reduction.checks import Check, checks_of, flags_of
from reporter.ingest.roles import LABEL_FIELDS, SETTING_FIELDS
from reporter.ingest.table import Column, Table

# By how a label is compared. A number has no comparison.
_ABSENT: dict[Comparison | None, str] = {
    None: "CAST(NULL AS DOUBLE)",
    "integer": "CAST(NULL AS BIGINT)",
}


@dataclass(frozen=True)
class Found:
    table: Table
    plan: Plan
    record: int | None
    fault: str | None

    @property
    def place(self) -> str:
        return place_of(self.table, self.record)


class Rows:
    """Its SQL gives `fields`, `trial`, `keys`, `values`, `source` and `fault` (0 for none)."""

    def __init__(
        self, job: Job, parts: list[Part], values: Sequence[str], beside: Sequence[Part] = ()
    ) -> None:
        """`beside` are the parts that these will be joined to, so that both compare alike."""
        self.job, self.parts, self.values = job, parts, list(values)
        self.plans = {table: part.plan for part in parts for table in part.tables}
        self.tables = list(self.plans)
        self._sources = {table: number for number, table in enumerate(self.tables)}
        given = {name for part in parts for name in [*self.columns(part.plan), *self._flags(part)]}
        if not beside and job.options.scale == "sum":
            given.add("scale")  # null until the sums are known
        self.by = [name for name in self._by_names() if name in given]
        self.fields = [name for name in SETTING_FIELDS if name in given] + self.by
        self.has_trials = "trial" in given
        self.keys = [f"key{at}" for at in range(max(len(part.plan.keys) for part in parts))]
        self.labels = [f"label{at}" for at in range(max(len(part.plan.labels) for part in parts))]
        self._comparisons = {
            name: self._comparison(name, [*parts, *beside])
            for name in [*LABEL_FIELDS, "trial", *self.by, *self.keys, *self.labels]
        }

    def _by_names(self) -> dict[str, str]:
        return {f"by{at}": name for at, name in enumerate(subgroup_names(self.job.options))}

    def _flags(self, part: Part) -> dict[str, str | float]:
        return flags_of(self.job.options, part.plan)

    def columns(self, plan: Plan) -> dict[str, Column]:
        """The plan's columns under their names in the SQL."""
        return {
            **{role: column for role, column in plan.roles.items() if role != "query"},
            **{name: plan.by[by] for name, by in self._by_names().items() if by in plan.by},
            **{f"key{at}": column for at, column in enumerate(plan.keys.values())},
            **{f"label{at}": column for at, column in enumerate(plan.labels)},
        }

    def _comparison(self, name: str, parts: list[Part]) -> Comparison:
        held = [(part, column) for part in parts if (column := self.columns(part.plan).get(name))]
        found = cells.comparison([column for _, column in held]) if held else "integer"
        if name == "domain_size" or (name == "trial" and found != "integer"):
            return "number"
        if name in LABEL_FIELDS:
            return "text"
        return "number" if found == "text" and _spelt_apart(held) else found

    @property
    def names(self) -> list[str]:
        return [*self.fields, "trial", *self.keys, *self.labels, *self.values]

    def sql(self, as_written: Sequence[str] = (), untidy: Sequence[str] = ()) -> str:
        """Adds the cell's own text as `written_ROLE` for each role in `as_written`.

        Labels in `untidy` may come as they are written, to be `tidied` once they are grouped.
        """
        engine = self.job.engine
        queries = []
        for part in self.parts:
            texts = []
            for role in as_written:
                column = part.plan.roles.get(role)
                cell = self._cell(engine, part, column) if column else "NULL"
                texts.append(f"CAST({cell} AS STRING) AS written_{role}")
            queries.append(self._select(engine, part, engine.scan(part.tables), texts, untidy))
        return union(queries)

    def is_integer(self, name: str) -> bool:
        return self._comparisons[name] == "integer"

    def tidied(self, name: str) -> str:
        if self.is_integer(name):
            return name
        return cells.label(self.job.engine, name, Column(name), self._comparisons[name])

    def per_file_sql(self, names: Sequence[str]) -> list[str]:
        """Queries with a row per file, even an empty one, where no cell is needed for `names`."""
        queries = []
        for part in self.parts:
            columns = self.columns(part.plan)
            if all(columns[name].index is None for name in names if name in columns):
                files = ", ".join(f"({number})" for number in range(len(part.tables)))
                scan = f"SELECT file FROM (VALUES {files}) AS files(file)"
                queries.append(self._read(self.job.engine, part, scan, names))
        return queries

    def _cell(self, engine: Engine, part: Part, column: Column) -> str:
        if column.index is not None:
            return f"c{column.index}"
        values = [table.constants[column] for table in part.tables]
        return _per_file(engine, [int(v) if column.kind == "integer" else v for v in values])

    def _read(
        self,
        engine: Engine,
        part: Part,
        scan: str,
        names: Sequence[str],
        untidy: Sequence[str] = (),
    ) -> str:
        columns, flags = self.columns(part.plan), self._flags(part)
        read, used = ["*"], ["*"]
        for name in names:
            column, compared_as = columns.get(name), self._comparisons.get(name)
            cell = self._cell(engine, part, column) if column else ""
            if column is None:
                value = _ABSENT.get(compared_as, "''")
            elif compared_as is None:
                is_answer = name.endswith("_answer")
                value = cells.number(engine, cell, column, part.plan, is_answer=is_answer)
            elif name in untidy and name not in flags and column.kind == "text":
                value = cell
            else:
                value = cells.label(engine, cell, column, compared_as)
            read.append(f"{value} AS read_{name}")
            final = engine.literal(flags[name]) if name in flags else f"read_{name}"
            used.append(f"{final} AS {name}")
        return f"SELECT {', '.join(used)} FROM (SELECT {', '.join(read)} FROM ({scan}))"

    def _checks(self, engine: Engine, part: Part) -> list[Check]:
        flags = self._flags(part)
        return list(checks_of(engine, part.plan, flags, lambda c: self._cell(engine, part, c)))

    def _select(
        self,
        engine: Engine,
        part: Part,
        scan: str,
        extra: Sequence[str],
        untidy: Sequence[str] = (),
    ) -> str:
        checks = enumerate(self._checks(engine, part), start=1)
        fault = " ".join(f"WHEN {check.fails} THEN {number}" for number, check in checks)
        source = _per_file(engine, [self._sources[table] for table in part.tables])
        return f"""
            SELECT {", ".join([*self.names, *extra])}, {source} AS source,
                CASE {fault} ELSE 0 END AS fault
            FROM ({self._read(engine, part, scan, self.names, untidy)})"""

    def raise_fault(self, source: int) -> None:
        for found in self._find_in(self.tables[source], None):
            raise InputError(f"{found.place}: {found.fault}")
        raise InputError(f"{self.tables[source].origin.shown} changed while it was being read.")

    def find(self, values: Mapping[str, object]) -> Iterator[Found]:
        """The first rows that hold these values: two or more, if there are that many."""
        sources = [(0,)]
        if len(self.tables) > 1:
            sources = self.job.engine.rows(
                f"""SELECT DISTINCT source FROM ({self.sql()})
                WHERE {self.job.engine.has_values(values)} ORDER BY source LIMIT 2"""
            )
        for (source,) in sources:
            yield from self._find_in(self.tables[source], values)

    def place(self, values: Mapping[str, object]) -> str:
        return next((found.place for found in self.find(values)), self.tables[0].origin.shown)

    def _find_in(self, table: Table, values: Mapping[str, object] | None) -> Iterator[Found]:
        engine, scan = self.job.numbered_scan(table)
        wanted = "fault > 0" if values is None else engine.has_values(values)
        for part in (Part(part.plan, [table]) for part in self.parts if table in part.tables):
            checks = self._checks(engine, part)
            quotes = [
                f"CAST({check.cell} AS STRING) AS quote{at}" for at, check in enumerate(checks)
            ]
            names = ", ".join(f"quote{at}" for at in range(len(checks)))
            rows = self._select(engine, part, scan, ["record", *quotes])
            query = f"SELECT record, fault, {names} FROM ({rows}) WHERE {wanted} LIMIT 2"
            for record, fault, *texts in engine.rows(query):
                text = (
                    checks[fault - 1].explain((texts[fault - 1] or "").strip()) if fault else None
                )
                yield Found(table, part.plan, record, text)

    def count(self, grouped: str) -> None:
        """Takes rows and faults from a table with `source`, `fault` and `answers`."""
        counts = self.job.engine.rows(
            f"""SELECT source, max(fault), sum(answers) FROM {grouped}
            WHERE source >= 0 GROUP BY source ORDER BY source"""
        )
        self.record_counts({source: (fault, int(count)) for source, fault, count in counts})

    def record_counts(self, counts: Mapping[int, tuple[int, int]]) -> None:
        for source, table in enumerate(self.tables):
            fault, count = counts.get(source, (0, 0))
            if fault:
                self.raise_fault(source)
            plan = self.plans[table]
            count = self.job.row_counts[table] = count // max(len(plan.wide), 1)
            if table.known_rows not in (None, count):
                raise MalformedTextError(table.origin.shown)
            # A release can be empty when every group was dropped, and Spark writes empty parts.
            if not counts or not (count or table.origin.in_folder or plan.shape == "release"):
                raise InputError(f"{table.origin.shown} has no rows. Check the step that wrote it.")


def _per_file(engine: Engine, values: Sequence[object]) -> str:
    if len(set(values)) == 1:
        return engine.literal(values[0])
    return engine.pick([engine.literal(value) for value in values], "file")


def _spelt_apart(held: list[tuple[Part, Column]]) -> bool:
    """Whether one file writes whole numbers as 7 and another as 7.0."""
    styles = set()
    for part, column in held if len(held) > 1 else ():
        sample = part.tables[0].sample_of(column)
        has_bare = any(cell.isdigit() for cell in sample)
        has_point = any(cell.endswith(".0") and cell[:-2].isdigit() for cell in sample)
        styles.add((has_bare, has_point))
    return {(True, False), (False, True)} <= styles and (True, True) not in styles
