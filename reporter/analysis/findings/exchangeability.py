"""Whether more records and a larger budget really do the same for an algorithm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.statistics.t_tests import Interval, log_interval, welch_p

Exchangeability = Literal["holds", "breaks", "unclear", "untested"]

ALIKE = 1.25  # errors within this factor of each other count as the same
ALPHA = 0.01  # shared among all pairs
ENOUGH_TRIALS = 5


@dataclass(frozen=True)
class Pair:
    """Two settings of equal signal, of which one has more records and the other more budget."""

    smaller: int  # the setting with fewer records
    larger: int
    ratio: float  # the error of `larger` ÷ that of `smaller`


@dataclass(frozen=True)
class ExchangeTest:
    """The result of testing whether an algorithm has equal error wherever its signal is equal."""

    verdict: Exchangeability
    pairs: int  # how many were compared
    zero_error_left_out: int  # how many settings, since an error of 0 gives no ratio
    few_trials: bool = False  # too few for a verdict
    ratio: float | None = None  # geometric mean of the error at the largest scale ÷ the smallest
    interval: Interval | None = None  # of `ratio`
    breaking_pairs: tuple[Pair, ...] = ()  # worst first


def judge_exchangeability(settings: Sequence[Setting], indices: Sequence[int]) -> ExchangeTest:
    """Test the settings of one algorithm, which are those at `indices`."""
    groups, left_out = _groups_of_equal_signal(settings, indices)
    if not groups:
        return ExchangeTest("untested", 0, left_out)

    pairs = []
    for group in groups:
        for smaller, larger in combinations(group, 2):
            pairs.append(_pair(settings, smaller, larger))
    ratio, interval = _mean_ratio(settings, groups)
    fewest_trials = min(settings[index].trials for index in chain.from_iterable(groups))
    if interval is None or fewest_trials < ENOUGH_TRIALS:
        return ExchangeTest(
            "unclear", len(pairs), left_out, few_trials=True, ratio=ratio, interval=interval
        )

    breaking = [pair for pair in pairs if _differs(settings, pair, ALPHA / len(pairs))]
    breaking.sort(key=lambda pair: -abs(math.log(pair.ratio)))
    return ExchangeTest(
        verdict=_verdict(interval, breaking),
        pairs=len(pairs),
        zero_error_left_out=left_out,
        ratio=ratio,
        interval=interval,
        breaking_pairs=tuple(breaking),
    )


def _groups_of_equal_signal(
    settings: Sequence[Setting], indices: Sequence[int]
) -> tuple[list[list[int]], int]:
    """The groups to compare, each by rising scale, and how many exact settings they leave out."""
    by_scale = sorted(indices, key=lambda index: settings[index].scale)
    by_signal = grouped(by_scale, lambda index: (settings[index].family, settings[index].signal))
    groups = []
    left_out = 0
    for group in by_signal.values():
        if len({settings[index].scale for index in group}) < 2:
            continue
        with_error = [index for index in group if settings[index].error]
        left_out += len(group) - len(with_error)
        if len(with_error) > 1 and settings[with_error[0]].budget_kind:
            groups.append(with_error)
    return groups, left_out


def _pair(settings: Sequence[Setting], smaller: int, larger: int) -> Pair:
    return Pair(smaller, larger, settings[larger].error / settings[smaller].error)


def _mean_ratio(
    settings: Sequence[Setting], groups: Sequence[Sequence[int]]
) -> tuple[float, Interval | None]:
    """The geometric mean of the ratio between the two ends of each group, and its interval."""
    weight = 1 / len(groups)
    log_ratios = []
    weighted_ends = []
    for group in groups:
        log_ratios.append(math.log(_pair(settings, group[0], group[-1]).ratio))
        weighted_ends += [(weight, settings[group[0]]), (weight, settings[group[-1]])]
    mean = math.fsum(log_ratios) / len(groups)
    log_bounds = log_interval(mean, weighted_ends)
    if log_bounds is None:
        return math.exp(mean), None
    return math.exp(mean), (math.exp(log_bounds[0]), math.exp(log_bounds[1]))


def _differs(settings: Sequence[Setting], pair: Pair, alpha: float) -> bool:
    if max(pair.ratio, 1 / pair.ratio) <= ALIKE:
        return False
    p_value = welch_p(settings[pair.smaller], settings[pair.larger])
    return p_value is not None and p_value < alpha


def _verdict(interval: Interval, breaking: Sequence[Pair]) -> Exchangeability:
    low, high = interval
    if breaking or low > ALIKE or high < 1 / ALIKE:
        return "breaks"
    if low >= 1 / ALIKE and high <= ALIKE:
        return "holds"
    return "unclear"
