"""What each column of a table is for."""

from dataclasses import dataclass, field

from reporter.ingest.reading import Inference, Shape
from reporter.ingest.roles import ERROR_FIGURES, NUMBER_FIELDS
from reporter.ingest.table import Column, Table

NUMBER_ROLES = (*NUMBER_FIELDS, "true_answer", "noisy_answer", *ERROR_FIGURES)


@dataclass
class Plan:
    shape: Shape = "answers"
    roles: dict[str, Column] = field(default_factory=dict)
    keys: dict[str, Column] = field(default_factory=dict)  # by the name that they are joined on
    by: dict[str, Column] = field(default_factory=dict)  # by the name given to --by
    wide: list[Column] = field(default_factory=list)  # noisy answers, one column per budget
    aside: dict[Column, str] = field(default_factory=dict)  # "ignored", "row_number", ...
    free: list[Column] = field(default_factory=list)  # without a use so far
    # In the errors shape: text that must not vary within a setting, lest it mark other settings.
    labels: list[Column] = field(default_factory=list)
    inferences: list[Inference] = field(default_factory=list)
    decimal: str = "."
    has_metrics_tuples: bool = False

    def take(self, column: Column) -> Column:
        self.free.remove(column)
        return column

    def number_columns(self) -> list[Column]:
        return [self.roles[role] for role in NUMBER_ROLES if role in self.roles] + self.wide


@dataclass
class Part:
    """Tables that are stored and read alike, and so can be scanned as one."""

    plan: Plan
    tables: list[Table]
