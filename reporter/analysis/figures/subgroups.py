"""Tests the range of dependable counts against each value of a key, such as each kind of place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from reporter import steps
from reporter.analysis.figures.formulas import identical_trials
from reporter.analysis.figures.guide import SHORTFALL_ALPHA
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.tallies.tables import SubgroupStep

FEWEST_SUBGROUP_GROUPS = 10  # in the dependable range, for a value to be tested and named
# A value whose counts all lie just above the threshold is a little below the coverage by nature.
CLEAR_SHORTFALL = 0.05


@dataclass(frozen=True)
class WeakSubgroup:
    """A key's value whose counts are not dependable, though they are of a dependable size."""

    key: str  # its name in the input
    value: str
    answers: int  # in the dependable range, in all trials together
    within: int  # how many of those are within the tolerance
    use: Literal["rough", "unreliable"]  # what they are fit for instead

    @property
    def within_share(self) -> float:
        """The share of its answers that are within the tolerance."""
        return self.within / self.answers


def find_weak_subgroups(tallies: SettingTallies) -> tuple[WeakSubgroup, ...] | None:
    """The values that fall clearly short, the worst first. None if there are none."""
    guide = tallies.guide
    if guide.trusted_from is None:
        return None
    start, end = guide.trusted_from, guide.trusted_to or guide.doubted_from or math.inf
    in_range = [row for row in tallies.subgroups if start <= (steps.low_of(row.step) or 0) < end]
    trials = len(tallies.trials)
    tested = []
    for _, rows in groupby(in_range, lambda row: (row.key, row.value)):
        subgroup = _summed(list(rows), tallies)
        if subgroup.answers >= FEWEST_SUBGROUP_GROUPS * trials:
            tested.append(subgroup)

    least_share = float(tallies.coverage) - CLEAR_SHORTFALL
    copies = trials if identical_trials(tallies) else 1
    weak = []
    for subgroup in tested:
        if subgroup.within_share >= least_share:
            continue
        if _chance_of_so_few(subgroup, least_share, copies) < SHORTFALL_ALPHA / len(tested):
            weak.append(subgroup)
    weak.sort(key=lambda subgroup: (subgroup.within_share, subgroup.key, subgroup.value))
    return tuple(weak) or None


def _summed(rows: Sequence[SubgroupStep], tallies: SettingTallies) -> WeakSubgroup:
    """One value's steps taken together, as it would be reported if it proved weak."""
    answers = sum(row.answers for row in rows)
    is_rough = sum(row.roughly_within for row in rows) >= tallies.coverage * answers
    within = sum(row.within for row in rows)
    return WeakSubgroup(
        rows[0].key, rows[0].value, answers, within, "rough" if is_rough else "unreliable"
    )


def _chance_of_so_few(subgroup: WeakSubgroup, share: float, copies: int) -> float:
    """The binomial chance of no more close answers, if each were close with chance `share`."""
    from scipy import special  # slow to load

    misses = (subgroup.answers - subgroup.within) / copies
    return float(special.betainc(misses, subgroup.within / copies + 1, 1 - share))
