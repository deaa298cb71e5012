"""One setting's share of the tallies, with the averages that several figures start from."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from reporter import steps
from reporter.analysis.figures.guide import Guide, build_guide
from reporter.analysis.figures.thresholds import MissingGroups, missing_groups
from reporter.analysis.statistics.sums import (
    TallyRows,
    finite_or_none,
    mean,
    rows_by_setting,
    standard_error,
)
from reporter.signs import OptionalSigned
from reporter.tallies.declared import GRAINS
from reporter.tallies.request import Allowance
from reporter.tallies.tables import SettingKey, SubgroupStep, Tallies, WorstQuery


@dataclass(frozen=True)
class SizeClass:
    """The errors of the answers whose true counts have one number of digits, such as 10 to 99.

    True counts of 0 are a class of their own.
    """

    low: int  # its smallest true count
    answers: int
    mean_abs_error: float | None  # None for means, where all were dropped
    bias: OptionalSigned
    dropped_share: float | None  # None for the class of 0, as is the next
    relative_error: float | None

    @property
    def top(self) -> int:
        """The smallest true count above the class."""
        return max(1, self.low * 10)


@dataclass(frozen=True)
class SettingTallies:
    """The sums that were taken over one setting's answers, which its figures are computed from."""

    key: SettingKey
    tolerance: float
    tolerated_error: float | None  # for counts: the error that is close at any size
    coverage: Fraction
    uneven_trials: bool
    joined_to_truth: bool
    # By the place of a selection, or None for all groups. Empty unless they were asked for.
    worst_queries: Mapping[int | None, tuple[WorstQuery, ...]]
    subgroups: Sequence[SubgroupStep]
    # Its rows of each table in `declared.GRAINS`. A table of errors has rows in the first alone.
    trials: TallyRows
    true_steps: TallyRows
    published_steps: TallyRows
    errors: TallyRows
    margins: TallyRows
    relatives: TallyRows
    spreads: TallyRows
    sizes: TallyRows
    stripes: TallyRows
    nonzero_steps: TallyRows
    nonzero_margins: TallyRows
    selected: Mapping[str, TallyRows]  # its rows of the tables that are kept by selection
    is_selection: bool = False  # it was narrowed to the groups that a criterion selects

    @property
    def allowance(self) -> Allowance:
        """How far off its answers may be, where a criterion does not say."""
        return self.key.allowance(self.tolerance, self.tolerated_error)

    def rows_of_selection(self, table: str, place: int) -> TallyRows:
        """The rows of one selection, in a table that is kept by selection."""
        rows = self.selected[table]
        return rows.where(rows.array("selection") == place)

    def trial_means(self, tally: str, per: str = "weight") -> list[float]:
        """A tally per answer, in each trial that has answers."""
        if self.key.leaves_out_dropped:
            per = "published"
        pairs = zip(self.trials[tally], self.trials[per], strict=True)
        return [total / count for total, count in pairs if count]

    def average(self, tally: str) -> float | None:
        """A tally per answer, averaged over trials.

        Where the noise decides which answers take part, all trials are pooled instead.
        """
        means = self.trial_means(tally)
        if not means:
            return None
        if self.key.leaves_out_dropped:
            return self.trials.total(tally) / self.trials.total("published")
        if self.is_selection:
            return self.trials.total(tally) / self.trials.total("weight")
        return finite_or_none(mean(means))

    def total_above_zero(self, tally: str) -> float:
        """A tally of the answers whose true count is above 0."""
        pairs = zip(self.true_steps["true_step"], self.true_steps[tally], strict=True)
        return math.fsum(total for step, total in pairs if step != steps.ZERO)

    @cached_property
    def mean_abs_error(self) -> float | None:
        """Each trial's mean absolute error, averaged."""
        return self.average("abs_error")

    @cached_property
    def abs_standard_error(self) -> float | None:
        """The standard error of `mean_abs_error`; None for one trial."""
        return standard_error(self.trial_means("abs_error"))

    @cached_property
    def published_biases(self) -> list[float]:
        """The mean signed error of the published answers, in each trial that has some."""
        if not self.true_steps:
            return []
        return self.trial_means("published_signed_error", "published")

    @cached_property
    def guide(self) -> Guide:
        """Which published counts can be used."""
        if not self.true_steps:
            return Guide()
        # Only a size that the error is a share of can be estimated from the error.
        allowance = None if self.key.sized_by_count else self.allowance
        return build_guide(self.published_steps, self.margins, allowance, self.coverage)

    @cached_property
    def missing(self) -> MissingGroups | None:
        """Below which true count groups tend to be dropped."""
        return missing_groups(self.true_steps, self.coverage)


def split_by_setting(
    tallies: Tallies, tolerance: float, coverage: float, absolute_tolerance: float | None = None
) -> Iterator[SettingTallies]:
    """The tallies of each setting, in the settings' order."""
    exact_coverage = Fraction(repr(coverage))
    setting_count = len(tallies.settings)
    tables = {name: rows_by_setting(table, setting_count) for name, table in tallies.tables.items()}
    for index, key in enumerate(tallies.settings):
        rows = {name: next(table) for name, table in tables.items()}
        of_all_groups = {grain.name: rows.pop(grain.name) for grain in GRAINS}
        yield SettingTallies(
            key,
            tolerance,
            absolute_tolerance if key.kind == "count" else None,
            exact_coverage,
            uneven_trials=bool(tallies.uneven_trials[index]),
            joined_to_truth=bool(tallies.joined[index]),
            worst_queries=tallies.worst_queries.get(index, {}),
            subgroups=tallies.subgroups.get(index, ()),
            selected=rows,
            is_selection=False,
            **of_all_groups,
        )


def class_of(step: int) -> int:
    """The size class that a step of true count lies in, by its smallest count."""
    if step == steps.ZERO:
        return 0
    return int(10 ** max(steps.decade_of(step), 0))
