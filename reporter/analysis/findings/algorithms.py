"""All that was found about each algorithm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting, grouped, private_indices
from reporter.analysis.findings.comparison import (
    BaselineLoss,
    RegretCoverage,
    Standing,
    baseline_losses,
    standings,
)
from reporter.analysis.findings.exchangeability import (
    Exchangeability,
    ExchangeTest,
    judge_exchangeability,
)
from reporter.analysis.findings.plateau import Tail, find_plateaus
from reporter.analysis.statistics.t_tests import geometric_mean


@dataclass(frozen=True)
class AlgorithmFindings:
    """How one algorithm compares with the others, and how its error responds to more signal."""

    algorithm: str | None
    baseline: bool  # it is one of the baselines that the others should beat
    regret: float | None  # that of `standing`
    exchangeability: Exchangeability  # the verdict of `exchange_test`
    plateau: bool  # it has `plateaus`
    standing: Standing | None  # None without a case that all algorithms share
    exchange_test: ExchangeTest
    plateaus: tuple[Tail, ...]  # highest first
    baseline_losses: tuple[BaselineLoss, ...]


def study_algorithms(
    settings: Sequence[Setting], baseline_names: Sequence[str]
) -> tuple[tuple[AlgorithmFindings, ...], RegretCoverage]:
    """The findings of each algorithm, by rising regret, and what that regret rests on."""
    indices_of = grouped(private_indices(settings), lambda index: settings[index].algorithm)
    wanted = {name.casefold() for name in baseline_names}
    baselines = {name for name in indices_of if name and name.casefold() in wanted}
    standing_of, coverage = standings(settings)
    losses = baseline_losses(settings, baselines)
    algorithms = []
    for name, indices in indices_of.items():
        counts = [index for index in indices if settings[index].kind == "count"]
        test = judge_exchangeability(settings, counts)
        plateaus = find_plateaus(settings, counts, exchangeable=test.verdict != "breaks")
        standing = standing_of.get(name)
        algorithms.append(
            AlgorithmFindings(
                algorithm=name,
                baseline=name in baselines,
                regret=standing.regret if standing else None,
                exchangeability=test.verdict,
                plateau=bool(plateaus),
                standing=standing,
                exchange_test=test,
                plateaus=plateaus,
                baseline_losses=tuple(losses.get(name, ())),
            )
        )

    def rank(findings: AlgorithmFindings) -> float:
        return findings.regret or _partial_regret(settings, indices_of[findings.algorithm])

    return tuple(sorted(algorithms, key=rank)), coverage


def _partial_regret(settings: Sequence[Setting], indices: Sequence[int]) -> float:
    """The regret over whatever comparisons there are, for when no case has every algorithm."""
    ratios = [settings[index].ratio_to_best for index in indices]
    known = [ratio for ratio in ratios if ratio]
    if not known:
        return math.inf
    return geometric_mean(known)
