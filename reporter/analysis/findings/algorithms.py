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
    algorithm: str | None
    baseline: bool
    regret: float | None
    exchangeability: Exchangeability
    plateau: bool
    standing: Standing | None
    exchange_test: ExchangeTest
    plateaus: tuple[Tail, ...]
    baseline_losses: tuple[BaselineLoss, ...]


def study_algorithms(
    settings: Sequence[Setting], baseline_names: Sequence[str]
) -> tuple[tuple[AlgorithmFindings, ...], RegretCoverage]:
    """The algorithms by rising regret, and what that regret rests on."""
    groups = grouped(private_indices(settings), lambda index: settings[index].algorithm)
    wanted = {name.casefold() for name in baseline_names}
    baselines = {name for name in groups if name and name.casefold() in wanted}
    standing_of, coverage = standings(settings)
    losses = baseline_losses(settings, baselines)
    algorithms = []
    for name, own in groups.items():
        counts = [index for index in own if settings[index].kind == "count"]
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

    def rank(one: AlgorithmFindings) -> float:
        """Without a case that all share, by the comparisons that there are."""
        ratios = [ratio for i in groups[one.algorithm] if (ratio := settings[i].ratio_to_best)]
        return one.regret or (geometric_mean(ratios) if ratios else math.inf)

    return tuple(sorted(algorithms, key=rank)), coverage
