"""What each column of a table is for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ERROR_FIGURES, NOISE, NUMBER_FIELDS, ROLES
from reporter.tallies.reading import Inference, Shape

NUMBER_ROLES = (*NUMBER_FIELDS, "true_answer", "noisy_answer", NOISE, *ERROR_FIGURES)


@dataclass(frozen=True)
class ColumnMap:
    """What each column of a table is for, and how its numbers are written."""

    available: tuple[Column, ...]  # all but row numbers and ignored columns
    ignored: tuple[Column, ...] = ()  # those that --ignore names
    row_numbers: tuple[Column, ...] = ()  # the index that pandas saves
    shape: Shape = "answers"  # what a row of the table holds
    roles: Mapping[str, Column] = field(default_factory=dict)  # by role, such as "epsilon"
    keys: Mapping[str, Column] = field(default_factory=dict)  # by the name that they are joined on
    by: Mapping[str, Column] = field(default_factory=dict)  # subgroups, by the name given to --by
    wide: tuple[Column, ...] = ()  # noisy answers, one column per budget
    # The columns that a pattern such as *_dp names: by role, and then by what * matches.
    paired: Mapping[str, Mapping[str, Column]] = field(default_factory=dict)
    # A row with several answers is read once for each, and each reading is a slot.
    # A column here stands for another column, or for a value, in each slot.
    stack: Mapping[Column, tuple[Column | str | float, ...]] = field(default_factory=dict)
    # In the errors shape: text that must not vary within a setting, lest it mark other settings.
    labels: tuple[Column, ...] = ()
    parameters: tuple[Column, ...] = ()  # unused, but they may divide the trials of a setting
    summed_over: tuple[Column, ...] = ()  # ignored keys of a truth, which its release lacks
    inferences: tuple[Inference, ...] = ()  # what was worked out in order to make this map
    decimal: str = "."  # the decimal mark of numbers that are stored as text
    has_metrics_tuples: bool = False  # its answers are printed inside PipelineDP's MetricsTuple

    def __hash__(self) -> int:
        return hash(frozenset(self.roles.values()))

    @property
    def unassigned(self) -> list[Column]:
        """The available columns that have no use yet."""
        used = set(self.side_by_side)
        for column in (*self.roles.values(), *self.keys.values(), *self.by.values()):
            used.add(column.whole)
        return [column for column in self.available if column not in used]

    @property
    def number_columns(self) -> list[Column]:
        """The columns that must hold numbers, each listed once."""
        number_roles = (*NUMBER_ROLES, *self.measures)
        columns = [self.roles[role] for role in number_roles if role in self.roles]
        return list(dict.fromkeys([*columns, *self.side_by_side]))

    @property
    def measures(self) -> list[str]:
        """The roles of the measures other than the count."""
        return [role for role in self.roles if role not in ROLES]

    @property
    def side_by_side(self) -> list[Column]:
        """The columns of which a row has several: one for each budget, variable or algorithm."""
        columns = list(self.wide)
        for by_variable in self.paired.values():
            columns.extend(by_variable.values())
        return columns

    @property
    def answers_per_row(self) -> int:
        """How many answers each row of the table gives."""
        return max(1, len(self.wide), *map(len, self.paired.values()))

    @property
    def carried(self) -> tuple[Column, ...]:
        """The columns that the scan reads only to tell rows apart."""
        return (*self.labels, *self.parameters, *self.summed_over)

    @property
    def has_answers(self) -> bool:
        """Whether the rows are answers to queries, and not errors that were already worked out."""
        return self.shape not in ("errors", "dpbench")

    def at_slot(self, slot: int) -> Self:
        """Return a copy whose roles have the columns of the file that this slot reads."""
        in_slot = {}
        for column, sources in self.stack.items():
            source = sources[slot]
            if isinstance(source, Column):
                in_slot[column] = source
        roles = {role: in_slot.get(column, column) for role, column in self.roles.items()}
        return replace(self, roles=roles)

    def with_role(self, role: str, column: Column) -> Self:
        """Return a copy in which this column has the role, in place of any that had it."""
        return replace(self, roles={**self.roles, role: column})

    def with_inferred_role(self, role: str, column: Column, reason: str) -> Self:
        """Return a copy in which this column has the role, and which records why."""
        return self.with_role(role, column).with_inference(role, column.label, reason)

    def with_inference(self, subject: str, value: str, reason: str) -> Self:
        """Return a copy that records something that was worked out, for the report to state."""
        return replace(self, inferences=(*self.inferences, Inference(subject, value, reason)))

    def without_roles(self, *roles: str) -> Self:
        """Return a copy in which no column has any of these roles."""
        kept = {role: column for role, column in self.roles.items() if role not in roles}
        return replace(self, roles=kept)


MappedTable = tuple[Table, ColumnMap]


@dataclass(frozen=True)
class ScanGroup:
    """Tables that are stored and mapped alike, and so can be scanned as one."""

    mapping: ColumnMap
    tables: tuple[Table, ...]


def answer_role(table: Table) -> str:
    """Return the role of the answers on this table's side of a join."""
    return "true_answer" if table.origin.is_truth else "noisy_answer"


def opposite_role(role: str) -> str:
    """Return the role of the answers on the other side of a join."""
    return "noisy_answer" if role == "true_answer" else "true_answer"


def map_each(tables: list[Table], make_map: Callable[[Table], ColumnMap]) -> list[MappedTable]:
    """Give every table a map, which is made only once for tables with the same columns."""
    alike: dict[object, list[Table]] = {}
    for table in tables:
        alike.setdefault((*table.all_columns, table.has_header), []).append(table)
    mapped = []
    for group in alike.values():
        mapping = make_map(representative(group))
        mapped += [(table, mapping) for table in group]
    return mapped


def representative(tables: list[Table]) -> Table:
    """Choose the table that stands for several: the first that has rows, or else the last."""
    for table in tables[:-1]:
        if table.sample:
            return table
    return tables[-1]
