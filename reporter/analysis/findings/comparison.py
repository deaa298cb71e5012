"""Which algorithm: ratios to the best, regret, and losses to the baselines."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.statistics.t_tests import geometric_mean, welch_p
from reporter.levels import round_float_noise

ALPHA = 0.05


@dataclass(frozen=True)
class SignalStanding:
    budget_kind: BudgetKind | None
    signal: float
    ratio: float  # geometric mean of ratio_to_best
    competitive_share: float | None


@dataclass(frozen=True)
class DatasetStanding:
    dataset: str | None
    regret: float


@dataclass(frozen=True)
class BaselineLoss:
    baseline: str
    compared: int
    settings: tuple[int, ...]  # where it is significantly worse
    worst: int
    worst_ratio: float | None  # None where the baseline has no error


@dataclass(frozen=True)
class Standing:
    """One algorithm, over the settings that all algorithms share."""

    regret: float
    competitive_share: float | None
    by_signal: tuple[SignalStanding, ...]
    by_dataset: tuple[DatasetStanding, ...]


@dataclass(frozen=True)
class RegretCoverage:
    """How many cases (a setting but for its algorithm) the regret rests on."""

    shared: int
    incomplete: int
    zero_error: int


def contests(settings: Sequence[Setting]) -> list[list[int]]:
    """The settings that differ in their algorithm alone."""
    measured = (i for i in private_indices(settings) if settings[i].mean_abs_error is not None)
    groups = grouped(measured, lambda i: settings[i].key_without("algorithm"))
    return list(groups.values())


def with_ratios(settings: Sequence[Setting]) -> tuple[Setting, ...]:
    compared = list(settings)
    for contest in contests(settings):
        if len(contest) < 2:
            continue
        best = min((settings[index] for index in contest), key=lambda s: s.error)
        for index in contest:
            p = welch_p(settings[index], best)
            compared[index] = copy(settings[index])  # `replace` takes ten times as long
            vars(compared[index]).update(
                ratio_to_best=_error_ratio(settings[index], best),
                competitive=None if p is None else p >= ALPHA / (len(contest) - 1),
            )
    return tuple(compared)


def standings(settings: Sequence[Setting]) -> tuple[dict[str | None, Standing], RegretCoverage]:
    cases = [[settings[index] for index in contest] for contest in contests(settings)]
    algorithms = {setting.algorithm for case in cases for setting in case}
    if len(algorithms) < 2:
        return {}, RegretCoverage(0, 0, 0)
    complete = [case for case in cases if len(case) == len(algorithms)]
    shared = [case for case in complete if all(setting.error for setting in case)]
    entries = grouped((setting for case in shared for setting in case), lambda s: s.algorithm)
    coverage = RegretCoverage(len(shared), len(cases) - len(complete), len(complete) - len(shared))
    return {algorithm: _standing(own) for algorithm, own in entries.items()}, coverage


def baseline_losses(
    settings: Sequence[Setting], baselines: set[str]
) -> dict[str | None, list[BaselineLoss]]:
    trials: dict[tuple[str | None, str], list[tuple[int, float | None, bool]]] = {}
    for contest in contests(settings):
        for baseline in (settings[i] for i in contest if settings[i].algorithm in baselines):
            for index in (i for i in contest if settings[i].algorithm not in baselines):
                own = settings[index]
                p = welch_p(own, baseline)
                if p is not None:
                    higher = own.error > baseline.error
                    worse = higher and p < ALPHA / (len(contest) - 1)
                    outcomes = trials.setdefault((own.algorithm, str(baseline.algorithm)), [])
                    outcomes.append((index, _error_ratio(own, baseline), worse))
    losses: dict[str | None, list[BaselineLoss]] = {}
    for (algorithm, name), outcomes in trials.items():
        lost = {index: ratio for index, ratio, worse in outcomes if worse}
        if lost:
            worst = max(lost, key=lambda index: lost[index] or float("inf"))
            loss = BaselineLoss(name, len(outcomes), tuple(lost), worst, lost[worst])
            losses.setdefault(algorithm, []).append(loss)
    return losses


def _error_ratio(setting: Setting, reference: Setting) -> float | None:
    if round_float_noise(setting.error) == round_float_noise(reference.error):
        return 1.0
    if reference.error == 0:
        return None
    return setting.error / reference.error


def _standing(own: Sequence[Setting]) -> Standing:
    by_signal = grouped(sorted(own, key=lambda s: s.signal), lambda s: (s.budget_kind, s.signal))
    return Standing(
        regret=_regret(own),
        competitive_share=_competitive_share(own),
        by_signal=tuple(
            SignalStanding(kind, signal, _regret(group), _competitive_share(group))
            for (kind, signal), group in by_signal.items()
        ),
        by_dataset=tuple(
            DatasetStanding(dataset, _regret(group))
            for dataset, group in grouped(own, lambda s: s.dataset).items()
        ),
    )


def _regret(own: Sequence[Setting]) -> float:
    return geometric_mean([s.ratio_to_best for s in own if s.ratio_to_best is not None])


def _competitive_share(own: Sequence[Setting]) -> float | None:
    tested = [setting.competitive for setting in own if setting.competitive is not None]
    return sum(tested) / len(tested) if tested else None
