"""What tells one setting from another."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from reporter.ingest.vocabulary.roles import SETTING_FIELDS
from reporter.levels import rounded
from reporter.tallies.tables import SettingKey

BudgetKind = Literal["epsilon", "rho"]

PART_FIELDS = ("table", "measure")
KEY_FIELDS = (*SETTING_FIELDS, *PART_FIELDS)
SWEPT_FIELDS = ("scale", "epsilon", "rho")


@dataclass(frozen=True)
class SettingId(SettingKey):
    """The name of a setting: its table, algorithm, scale, budget and so on, without figures."""

    no_privacy: bool  # ε = ∞. JSON has no infinity, so `epsilon` is then None

    @property
    def budget_kind(self) -> BudgetKind | None:
        """Which field holds the budget; None where it is unknown or infinite."""
        if self.epsilon is not None:
            return "epsilon"
        return None if self.rho is None else "rho"

    @property
    def budget(self) -> float | None:
        """ε or ρ, whichever the setting has."""
        return self.rho if self.epsilon is None else self.epsilon

    @property
    def signal(self) -> float:
        """Scale × ε or scale × √ρ, to six digits. Without a budget, the scale stands in."""
        strength = math.sqrt(self.rho) if self.rho else self.epsilon or 1
        return rounded(self.scale * strength, 6)

    def value_of(self, field: str) -> str | float | None:
        """The value of a key field or a `by` column, as a user would select it."""
        if field == "epsilon" and self.no_privacy:
            return math.inf
        # A --by column that is called "table", "measure" or "kind" hides the field of that name.
        if field in SETTING_FIELDS or (field in (*PART_FIELDS, "kind") and field not in self.by):
            value: str | float | None = getattr(self, field)
            return value
        return self.by.get(field)

    @property
    def subgroup(self) -> dict[str, str]:
        """The values of its `--by` columns, without those of `--tune`."""
        return {column: value for column, value in self.by.items() if column not in self.tuned}

    @property
    def part(self) -> tuple[Hashable, ...]:
        """A key for its place in a release: the table, the measure and the subgroup."""
        return self.table, self.measure, *self.subgroup.items()

    @property
    def candidate(self) -> tuple[str, ...]:
        """The values of its `--tune` columns."""
        return tuple(self.by[column] for column in self.tuned)

    @property
    def published_table(self) -> str | None:
        """Its own table, or for a total or a share, the table that it is worked out from."""
        return self.source_table if self.derived else self.table

    @property
    def origin(self) -> Hashable:
        """A key that totals and shares have in common with the counts that they come from."""
        return self.published_table, self.key_without(*PART_FIELDS)

    def key_without(self, *left_out: str) -> tuple[Hashable, ...]:
        """A key that is equal for settings that differ only in those fields, but never in kind
        of budget."""
        kept = [getattr(self, field) for field in KEY_FIELDS if field not in left_out]
        by = () if "by" in left_out else tuple(self.by.items())
        return (*kept, by, self.budget_kind, self.no_privacy)

    @property
    def family(self) -> tuple[Hashable, ...]:
        """A key that is shared by the settings that differ only in scale and budget."""
        return self.key_without(*SWEPT_FIELDS)
