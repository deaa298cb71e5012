"""What each column of a table is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from reporter.ingest.reading import Inference, Shape
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ERROR_FIGURES, NUMBER_FIELDS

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
    # In the errors shape: text that must not vary within a setting, lest it mark other settings.
    labels: tuple[Column, ...] = ()
    inferences: tuple[Inference, ...] = ()
    decimal: str = "."
    has_metrics_tuples: bool = False

    def __hash__(self) -> int:
        return hash(frozenset(self.roles.values()))

    @property
    def unassigned(self) -> list[Column]:
        labels = (replace(c, element=None) for c in (*self.keys.values(), *self.by.values()))
        used = {*self.roles.values(), *self.wide, *labels}
        return [column for column in self.available if column not in used]

    @property
    def number_columns(self) -> list[Column]:
        return [*(self.roles[role] for role in NUMBER_ROLES if role in self.roles), *self.wide]

    @property
    def has_answers(self) -> bool:
        return self.shape not in ("errors", "dpbench")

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
