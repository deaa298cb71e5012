"""Which algorithm or setting of a benchmark is best, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.comparison import Standing
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.ranking import AlgorithmRanking, Names
from reporter.analysis.findings.sweeps import sweep_through
from reporter.levels import round_float_noise, rounded
from reporter.record.report import Report

WinnerCase = Literal[
    "unranked",  # the algorithms share no case in which all have an error
    "all_tie",
    "tie",  # for the lead
    "tie_broken",  # but one algorithm is clearly ahead at the largest signal
    "single_trials",  # so the lead could be chance
    "too_close",  # a rival is never clearly behind
    "everywhere",  # the leader has the lowest error in every case
    "overtaken",  # a rival is clearly ahead at the largest signal
    "slow_start",  # or at the smallest
    "by_dataset",  # or on some datasets
    "overall",
]
SpreadCase = Literal["zero", "alike", "shared_lowest", "falls", "lowest"]


@dataclass(frozen=True)
class DatasetLead:
    """An algorithm that is clearly ahead of the overall leader on some datasets."""

    algorithm: str | None
    datasets: tuple[str | None, ...]


@dataclass(frozen=True)
class Winner:
    """The outcome of comparing several algorithms."""

    case: WinnerCase
    leaders: Names = ()  # of the lowest regret
    rivals: Names = ()  # those that the case speaks of
    wins: int | None = None  # in how many of the shared cases a sole leader has the lowest error
    wins_all: bool = False  # that is all of them
    dataset_leads: tuple[DatasetLead, ...] = ()  # the one with the most datasets first


@dataclass(frozen=True)
class Spread:
    """How scaled error varies over the settings of a benchmark."""

    case: SpreadCase
    lowest: Setting
    highest: Setting
    lowest_count: int  # how many settings share the lowest error, to three digits


def find_winner(report: Report) -> Winner | None:
    """Decides which algorithm is best, and how firmly. None if there is only one."""
    if len(report.algorithms) < 2:
        return None
    if report.ranking is None:
        return Winner("unranked")
    leaders = report.ranking.leaders
    standings = {found.algorithm: found.standing for found in report.algorithms if found.standing}
    if len(leaders) > 1:
        ahead = _ahead_of_a_tie(report.ranking, standings)
        if len(ahead) == 1:
            return Winner("tie_broken", leaders, ahead)
        return Winner("all_tie" if len(leaders) == len(standings) else "tie", leaders)
    [leader] = leaders
    wins = _count_wins(report, leader)
    wins_all = wins == report.regret_coverage.shared
    dataset_leads = _dataset_leads(standings, leader)
    case, rivals = _case_of_leader(report.ranking, standings)
    if case == "overall" and wins_all:
        case = "everywhere"
    elif case in ("overall", "slow_start") and dataset_leads:
        # This says more than a lead at the smallest signal, where all are often useless.
        case, rivals = "by_dataset", (dataset_leads[0].algorithm,)
    return Winner(case, leaders, rivals, wins, wins_all, dataset_leads)


def _case_of_leader(
    ranking: AlgorithmRanking, standings: dict[str | None, Standing]
) -> tuple[WinnerCase, Names]:
    """What qualifies a sole leader's lead, with the rivals that do so."""
    [leader] = ranking.leaders
    if standings[leader].competitive_share is None:
        return "single_trials", ()
    close = [name for name in standings if standings[name].competitive_share == 1]
    if set(close) - {leader}:
        return "too_close", tuple(name for name in close if name != leader)
    if not _lead_follows_signal(ranking, standings[leader]):
        return "overall", ()
    if ranking.overtaker:
        return "overtaken", (ranking.overtaker,)
    ratios = {name: standing.by_signal[0].ratio for name, standing in standings.items()}
    ahead = _clearly_ahead(ratios, leader)
    if len(ahead) == 1:
        return "slow_start", ahead
    return "overall", ()


def _lead_follows_signal(ranking: AlgorithmRanking, standing: Standing) -> bool:
    """Whether a change of lead can be placed by its signal, and is more than chance."""
    kinds = {cell.budget_kind for cell in standing.by_signal}  # ε and ρ have no common order
    return len(kinds) == 1 and bool(ranking.leads) and not ranking.leads[0].could_be_chance


def _ahead_of_a_tie(ranking: AlgorithmRanking, standings: dict[str | None, Standing]) -> Names:
    """The best at the largest signal, if one of the tied leaders is clearly behind there."""
    if not _lead_follows_signal(ranking, standings[ranking.leaders[0]]):
        return ()
    ratios = {name: standing.by_signal[-1].ratio for name, standing in standings.items()}
    return _clearly_ahead(ratios, max(ranking.leaders, key=lambda name: ratios[name]))


def _clearly_ahead(ratios: dict[str | None, float], leader: str | None) -> Names:
    """The algorithms of the lowest ratio, unless the leader's is about as low."""
    lowest = round_float_noise(min(ratios.values()))
    if ratios[leader] <= ALIKE * lowest:
        return ()
    return tuple(name for name, ratio in ratios.items() if round_float_noise(ratio) == lowest)


def _dataset_leads(
    standings: dict[str | None, Standing], leader: str | None
) -> tuple[DatasetLead, ...]:
    regrets: dict[str | None, dict[str | None, float]] = {}  # by dataset, and then by algorithm
    for name, standing in standings.items():
        for cell in standing.by_dataset:
            regrets.setdefault(cell.dataset, {})[name] = cell.regret
    datasets_of: dict[str | None, list[str | None]] = {}
    for dataset, ratios in regrets.items():
        for name in _clearly_ahead(ratios, leader):
            datasets_of.setdefault(name, []).append(dataset)
    leads = [DatasetLead(name, tuple(datasets)) for name, datasets in datasets_of.items()]
    return tuple(sorted(leads, key=lambda lead: -len(lead.datasets)))


def _count_wins(report: Report, leader: str | None) -> int:
    """Of the cases that the ranking rests on, those in which none has a lower error."""
    compared = [setting for setting in report.settings if setting.ratio_to_best is not None]
    wins = 0
    for case in grouped(compared, lambda setting: setting.key_without("algorithm")).values():
        if len(case) == len(report.algorithms) and all(setting.error for setting in case):
            wins += any(entry.algorithm == leader and entry.ratio_to_best == 1 for entry in case)
    return wins


def find_spread(settings: Sequence[Setting]) -> Spread:
    """Decides where among these settings of counts the scaled error is lowest."""
    lowest = min(settings, key=lambda setting: setting.error)
    highest = max(settings, key=lambda setting: setting.error)
    count = sum(rounded(setting.error, 3) == rounded(lowest.error, 3) for setting in settings)
    case: SpreadCase = "lowest"
    if highest.error == 0:
        case = "zero"
    elif highest.error <= lowest.error * ALIKE:
        case = "alike"
    elif count > 1:
        case = "shared_lowest"
    elif _always_falls(settings):
        case = "falls"
    return Spread(case, lowest, highest, count)


def _always_falls(settings: Sequence[Setting]) -> bool:
    """Whether error falls as the signal grows in every family, under a single kind of budget."""
    if len({setting.budget_kind for setting in settings}) > 1:
        return False
    for family in grouped(settings, lambda setting: setting.family).values():
        [line] = sweep_through(family, family[0], "signal").lines
        if line.trend != "falls":
            return False
    return True
