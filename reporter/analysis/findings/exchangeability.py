"""Whether more records and a larger budget really do the same for an algorithm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.statistics.t_tests import Interval, log_interval, welch_p

Exchangeability = Literal["holds", "breaks", "unclear", "untested"]

ALIKE = 1.25
ALPHA = 0.01
ENOUGH_TRIALS = 5


@dataclass(frozen=True)
class Pair:
    """Two settings of equal signal. `ratio` is the error at the larger scale ÷ the other."""

    smaller: int
    larger: int
    ratio: float


@dataclass(frozen=True)
class ExchangeTest:
    verdict: Exchangeability
    pairs: int
    zero_error_left_out: int
    few_trials: bool = False
    ratio: float | None = None
    interval: Interval | None = None
    breaking_pairs: tuple[Pair, ...] = ()  # worst first


def judge_exchangeability(settings: Sequence[Setting], own: Sequence[int]) -> ExchangeTest:
    """`own` holds the indices of one algorithm's settings."""
    by_scale = sorted(own, key=lambda index: settings[index].scale)
    alike = grouped(by_scale, lambda i: (settings[i].family, settings[i].signal)).values()
    paired = [group for group in alike if len({settings[i].scale for i in group}) > 1]
    left_out = sum(not settings[i].error for group in paired for i in group)
    nonzero = ([i for i in group if settings[i].error] for group in paired)
    groups = [group for group in nonzero if len(group) > 1 and settings[group[0]].budget_kind]
    if not groups:
        return ExchangeTest("untested", 0, left_out)

    def pair(smaller: int, larger: int) -> Pair:
        ratio = settings[larger].error / settings[smaller].error
        return Pair(smaller, larger, ratio)

    pairs = [pair(*two) for group in groups for two in combinations(group, 2)]
    mean = math.fsum(math.log(pair(group[0], group[-1]).ratio) for group in groups) / len(groups)
    ends = ((1 / len(groups), settings[group[end]]) for group in groups for end in (0, -1))
    logs = log_interval(mean, ends)
    interval = logs and (math.exp(logs[0]), math.exp(logs[1]))
    if interval is None or any(settings[i].trials < ENOUGH_TRIALS for g in groups for i in g):
        return ExchangeTest("unclear", len(pairs), left_out, True, math.exp(mean), interval)

    def differs(two: Pair) -> bool:
        if max(two.ratio, 1 / two.ratio) <= ALIKE:
            return False
        p = welch_p(settings[two.smaller], settings[two.larger])
        return p is not None and p < ALPHA / len(pairs)

    breaking = tuple(sorted(filter(differs, pairs), key=lambda two: -abs(math.log(two.ratio))))
    low, high = interval
    verdict: Exchangeability = "unclear"
    if breaking or low > ALIKE or high < 1 / ALIKE:
        verdict = "breaks"
    elif low >= 1 / ALIKE and high <= ALIKE:
        verdict = "holds"
    return ExchangeTest(verdict, len(pairs), left_out, False, math.exp(mean), interval, breaking)
