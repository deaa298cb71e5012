"""The declaration of a figure: how it is computed, and what may be done with it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from reporter.analysis.figures.setting_tallies import SettingTallies

# Criteria can limit the numbers. errors.csv has all but the details.
NumberUnit = Literal["count", "records", "scaled", "share", "relative", "times"]
Unit = NumberUnit | Literal["interval", "label", "detail"]
# What has the figure: only a whole "setting"; any of its "groups", also trial by trial; or any of
# its groups but only over all trials, as a "percentile" does.
Scope = Literal["setting", "groups", "percentile"]
Formula = Callable[[SettingTallies], object]


@dataclass(frozen=True)
class Figure:
    """The declaration of one field of `Setting`: its formula, its unit and who may see it."""

    unit: Unit
    formula: Formula | None  # None: `evaluate` fills it in afterwards
    scope: Scope = "setting"
    _: KW_ONLY
    is_accuracy: bool = False  # a limit on it says how far off the counts may be
    counts_only: bool = False  # sums, means and shares have no such figure
    is_signed: bool = False  # it may be negative, so a lone `max` limits it both ways
    # The brief may use it even where few groups were dropped, since it cannot be solved for their
    # true sizes. Every other figure is hidden there.
    is_public: bool = False

    def value_in(self, tallies: SettingTallies) -> object:
        """The figure of one setting; None where it does not apply."""
        if self.formula is None or (self.counts_only and tallies.key.kind != "count"):
            return None
        return self.formula(tallies)
