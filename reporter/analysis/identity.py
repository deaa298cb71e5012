"""What tells one setting from another."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, fields
from typing import Literal

from reporter.ingest.tallies import SettingKey
from reporter.levels import rounded

BudgetKind = Literal["epsilon", "rho"]

KEY_FIELDS = tuple(field.name for field in fields(SettingKey) if field.name != "by")
SWEPT_FIELDS = ("scale", "epsilon", "rho")


@dataclass(frozen=True)
class SettingId(SettingKey):
    """What tells settings apart. JSON has no infinity, so ε = ∞ is a flag and `epsilon` null."""

    no_privacy: bool

    @property
    def budget_kind(self) -> BudgetKind | None:
        if self.epsilon is not None:
            return "epsilon"
        return None if self.rho is None else "rho"

    @property
    def budget(self) -> float | None:
        return self.rho if self.epsilon is None else self.epsilon

    @property
    def signal(self) -> float:
        """Scale × ε or scale × √ρ, to six digits. Without a budget, the scale stands in."""
        strength = math.sqrt(self.rho) if self.rho else self.epsilon or 1
        return rounded(self.scale * strength, 6)

    def value_of(self, field: str) -> str | float | None:
        """A key field or a `by` column, as a user would select it."""
        if field == "epsilon" and self.no_privacy:
            return math.inf
        value: str | float | None = (
            getattr(self, field) if field in KEY_FIELDS else self.by.get(field)
        )
        return value

    def key_without(self, *left_out: str) -> tuple[Hashable, ...]:
        """Equal for settings that differ only in those fields, and never across ε and ρ."""
        kept = (getattr(self, field) for field in KEY_FIELDS if field not in left_out)
        by = () if "by" in left_out else tuple(self.by.items())
        return (*kept, by, self.budget_kind, self.no_privacy)

    @property
    def family(self) -> tuple[Hashable, ...]:
        """Shared by the settings that differ only in scale and budget."""
        return self.key_without(*SWEPT_FIELDS)
