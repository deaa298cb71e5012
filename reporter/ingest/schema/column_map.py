"""What each column of a table is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ERROR_FIGURES, NUMBER_FIELDS, ROLES
from reporter.tallies.reading import Inference, Shape

NUMBER_ROLES = (*NUMBER_FIELDS, "true_answer", "noisy_answer", *ERROR_FIGURES)


@dataclass(frozen=True)
class ColumnMap:
    available: tuple[Column, ...]  # all but row numbers and ignored columns
    ignored: tuple[Column, ...] = ()
    row_numbers: tuple[Column, ...] = ()
    shape: Shape = "answers"
    roles: Mapping[str, Column] = field(default_factory=dict)
    keys: Mapping[str, Column] = field(default_factory=dict)  # by the name that they are joined on
    by: Mapping[str, Column] = field(default_factory=dict)  # by the name given to --by
    wide: tuple[Column, ...] = ()  # noisy answers, one column per budget
    # The answers that a pattern such as *_dp names: by role, and then by what * matches.
    paired: Mapping[str, Mapping[str, Column]] = field(default_factory=dict)
    # Each row is read once per slot. A column here stands for one column or value in each slot.
    stack: Mapping[Column, tuple[Column | str | float, ...]] = field(default_factory=dict)
    # In the errors shape: text that must not vary within a setting, lest it mark other settings.
    labels: tuple[Column, ...] = ()
    parameters: tuple[Column, ...] = ()  # unused, but they may divide the trials of a setting
    summed_over: tuple[Column, ...] = ()  # ignored keys of a truth, which its release lacks
    inferences: tuple[Inference, ...] = ()
    decimal: str = "."
    has_metrics_tuples: bool = False

    def __hash__(self) -> int:
        return hash(frozenset(self.roles.values()))

    @property
    def unassigned(self) -> list[Column]:
        named = (*self.roles.values(), *self.keys.values(), *self.by.values())
        used = {*self.side_by_side, *(column.whole for column in named)}
        return [column for column in self.available if column not in used]

    @property
    def number_columns(self) -> list[Column]:
        single = (self.roles[r] for r in (*NUMBER_ROLES, *self.measures) if r in self.roles)
        return list(dict.fromkeys([*single, *self.side_by_side]))

    @property
    def measures(self) -> list[str]:
        """The roles of the measures other than the count."""
        return [role for role in self.roles if role not in ROLES]

    @property
    def side_by_side(self) -> list[Column]:
        return [*self.wide, *(column for each in self.paired.values() for column in each.values())]

    @property
    def answers_per_row(self) -> int:
        return max(1, len(self.wide), *map(len, self.paired.values()))

    @property
    def carried(self) -> tuple[Column, ...]:
        """What the scan reads only to tell rows apart."""
        return (*self.labels, *self.parameters, *self.summed_over)

    @property
    def has_answers(self) -> bool:
        return self.shape not in ("errors", "dpbench")

    def at_slot(self, slot: int) -> Self:
        """With the file's own columns in their roles, for a message."""
        own = {c: one for c, slots in self.stack.items() if isinstance(one := slots[slot], Column)}
        return replace(self, roles={role: own.get(c, c) for role, c in self.roles.items()})

    def with_role(self, role: str, column: Column) -> Self:
        return replace(self, roles={**self.roles, role: column})

    def with_inferred_role(self, role: str, column: Column, reason: str) -> Self:
        return self.with_role(role, column).with_inference(role, column.label, reason)

    def with_inference(self, subject: str, value: str, reason: str) -> Self:
        return replace(self, inferences=(*self.inferences, Inference(subject, value, reason)))

    def without_roles(self, *roles: str) -> Self:
        return replace(self, roles={r: c for r, c in self.roles.items() if r not in roles})


MappedTable = tuple[Table, ColumnMap]


@dataclass(frozen=True)
class ScanGroup:
    """Tables that are stored and mapped alike, and so can be scanned as one."""

    mapping: ColumnMap
    tables: tuple[Table, ...]
