"""Which algorithm: ratios to the best, regret, and losses to the baselines.

A case is a group of settings that differ in their algorithm alone. An algorithm's regret is the
geometric mean, over cases, of its error divided by the lowest error of the case.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, product

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.statistics.t_tests import geometric_mean, welch_p
from reporter.levels import round_float_noise

ALPHA = 0.05  # shared among the comparisons of one case


@dataclass(frozen=True)
class SignalStanding:
    """One algorithm's error against the best algorithm's, at one signal (records × budget)."""

    budget_kind: BudgetKind | None
    signal: float
    ratio: float  # geometric mean of ratio_to_best
    competitive_share: float | None  # of the cases, those where it is not significantly worse


@dataclass(frozen=True)
class DatasetStanding:
    """One algorithm's regret on one dataset: its error as a multiple of the best algorithm's."""

    dataset: str | None
    regret: float


@dataclass(frozen=True)
class BaselineLoss:
    """The settings in which an algorithm does significantly worse than one baseline."""

    baseline: str
    compared: int  # in how many cases the two could be tested
    settings: tuple[int, ...]
    worst: int  # the setting that loses by the largest ratio
    worst_ratio: float | None  # None where the baseline has no error


@dataclass(frozen=True)
class Standing:
    """How one algorithm compares with the best, over the cases that all algorithms share."""

    regret: float
    competitive_share: float | None  # of the cases, those where it is not significantly worse
    by_signal: tuple[SignalStanding, ...]
    by_dataset: tuple[DatasetStanding, ...]


@dataclass(frozen=True)
class RegretCoverage:
    """How many cases were used to compare the algorithms, and how many had to be left out."""

    shared: int  # used
    incomplete: int  # left out, as they lack an algorithm
    zero_error: int  # left out, as an error of 0 gives no ratio


@dataclass(frozen=True)
class _BaselineTest:
    """The outcome of testing one setting against a baseline in the same case."""

    index: int
    baseline: str
    ratio: float | None
    is_worse: bool


def with_ratios(settings: Sequence[Setting]) -> tuple[Setting, ...]:
    """The settings, with `ratio_to_best` and `competitive` filled in where they have a rival."""
    compared = list(settings)
    for case in _cases(settings):
        if len(case) < 2:
            continue
        best = min((settings[index] for index in case), key=lambda setting: setting.error)
        for index in case:
            p_value = welch_p(settings[index], best)
            competitive = None
            if p_value is not None:
                competitive = p_value >= ALPHA / (len(case) - 1)
            compared[index] = copy(settings[index])  # `replace` takes ten times as long
            vars(compared[index]).update(
                ratio_to_best=_error_ratio(settings[index], best), competitive=competitive
            )
    return tuple(compared)


def standings(settings: Sequence[Setting]) -> tuple[dict[str | None, Standing], RegretCoverage]:
    """The standing of each algorithm by its name, and how many cases they rest on."""
    cases = []
    for indices in _cases(settings):
        cases.append([settings[index] for index in indices])
    algorithms = {setting.algorithm for setting in chain.from_iterable(cases)}
    if len(algorithms) < 2:
        return {}, RegretCoverage(0, 0, 0)
    complete = [case for case in cases if len(case) == len(algorithms)]
    shared = [case for case in complete if _all_have_error(case)]
    by_algorithm = grouped(chain.from_iterable(shared), lambda setting: setting.algorithm)
    coverage = RegretCoverage(
        shared=len(shared),
        incomplete=len(cases) - len(complete),
        zero_error=len(complete) - len(shared),
    )
    return {name: _standing(group) for name, group in by_algorithm.items()}, coverage


def baseline_losses(
    settings: Sequence[Setting], baselines: set[str]
) -> dict[str | None, list[BaselineLoss]]:
    """Each algorithm's losses by its name: one for each baseline that beats it somewhere."""
    by_rivals = grouped(
        _baseline_tests(settings, baselines),
        lambda test: (settings[test.index].algorithm, test.baseline),
    )
    losses: dict[str | None, list[BaselineLoss]] = {}
    for (algorithm, baseline), tests in by_rivals.items():
        lost = [test for test in tests if test.is_worse]
        if not lost:
            continue
        worst = max(lost, key=lambda test: test.ratio or math.inf)
        loss = BaselineLoss(
            baseline=baseline,
            compared=len(tests),
            settings=tuple(test.index for test in lost),
            worst=worst.index,
            worst_ratio=worst.ratio,
        )
        losses.setdefault(algorithm, []).append(loss)
    return losses


def _baseline_tests(settings: Sequence[Setting], baselines: set[str]) -> Iterator[_BaselineTest]:
    for case in _cases(settings):
        references = [settings[index] for index in case if settings[index].algorithm in baselines]
        others = [index for index in case if settings[index].algorithm not in baselines]
        for baseline, index in product(references, others):
            setting = settings[index]
            p_value = welch_p(setting, baseline)
            if p_value is None:
                continue
            is_worse = setting.error > baseline.error and p_value < ALPHA / (len(case) - 1)
            ratio = _error_ratio(setting, baseline)
            yield _BaselineTest(index, str(baseline.algorithm), ratio, is_worse)


def _cases(settings: Sequence[Setting]) -> list[list[int]]:
    measured = [
        index for index in private_indices(settings) if settings[index].mean_abs_error is not None
    ]
    return list(grouped(measured, lambda index: settings[index].key_without("algorithm")).values())


def _all_have_error(case: Sequence[Setting]) -> bool:
    return all(setting.error for setting in case)


def _error_ratio(setting: Setting, reference: Setting) -> float | None:
    if round_float_noise(setting.error) == round_float_noise(reference.error):
        return 1.0
    if reference.error == 0:
        return None
    return setting.error / reference.error


def _standing(settings: Sequence[Setting]) -> Standing:
    rising = sorted(settings, key=lambda setting: setting.signal)
    by_signal = grouped(rising, lambda setting: (setting.budget_kind, setting.signal))
    by_dataset = grouped(settings, lambda setting: setting.dataset)
    return Standing(
        regret=_regret(settings),
        competitive_share=_competitive_share(settings),
        by_signal=tuple(
            SignalStanding(kind, signal, _regret(group), _competitive_share(group))
            for (kind, signal), group in by_signal.items()
        ),
        by_dataset=tuple(
            DatasetStanding(dataset, _regret(group)) for dataset, group in by_dataset.items()
        ),
    )


def _regret(settings: Sequence[Setting]) -> float:
    ratios = [setting.ratio_to_best for setting in settings if setting.ratio_to_best is not None]
    return geometric_mean(ratios)


def _competitive_share(settings: Sequence[Setting]) -> float | None:
    tested = [setting.competitive for setting in settings if setting.competitive is not None]
    if not tested:
        return None
    return sum(tested) / len(tested)
