"""Which algorithms lead: overall, and at each signal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import grouped
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import SignalStanding
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.levels import round_float_noise, rounded

Names = tuple[str | None, ...]
# A table with a row for each algorithm and a column for each signal.
Standings = list[tuple[AlgorithmFindings, list[SignalStanding]]]


@dataclass(frozen=True)
class Lead:
    """A range of signal (records × budget) over which the same algorithms have the lowest error."""

    algorithms: Names
    first: float  # the smallest signal of the run
    last: float  # the largest


@dataclass(frozen=True)
class Leads:
    """Which algorithms lead as the signal grows, under one kind of budget."""

    budget_kind: BudgetKind | None
    runs: tuple[Lead, ...]  # by rising signal
    could_be_chance: bool  # that the lead changes hands


@dataclass(frozen=True)
class AlgorithmRanking:
    """The algorithms that are best overall, and those that are best at each signal."""

    leaders: Names  # of lowest regret, as far as three digits tell them apart
    leads: tuple[Leads, ...]
    overtaker: str | None  # clearly ahead of the leaders at the largest signal


def rank_algorithms(algorithms: Sequence[AlgorithmFindings]) -> AlgorithmRanking | None:
    """Rank algorithms that come by rising regret. None if they could not be compared."""
    standings = [findings.standing for findings in algorithms if findings.standing]
    if not standings:
        return None
    regrets = {}
    for findings in algorithms:
        if findings.regret:
            regrets[findings.algorithm] = rounded(findings.regret, 3)
    leaders = tuple(name for name, regret in regrets.items() if regret == min(regrets.values()))

    # If the leader is nowhere significantly worse, no other's lead is proven.
    could_be_chance = standings[0].competitive_share in (None, 1)
    tables = standings_by_signal(algorithms)
    leads = tuple(Leads(kind, _runs(rows), could_be_chance) for kind, rows in tables.items())
    overtaker = None
    if len(tables) == 1:
        [rows] = tables.values()
        overtaker = _overtaker(rows, leaders)
    return AlgorithmRanking(leaders, leads, overtaker)


def standings_by_signal(
    algorithms: Sequence[AlgorithmFindings],
) -> dict[BudgetKind | None, Standings]:
    """A table of algorithms against signals, for each kind of budget that has several signals."""
    tables: dict[BudgetKind | None, Standings] = {}
    for findings in algorithms:
        if not findings.standing:
            continue
        by_kind = grouped(findings.standing.by_signal, lambda cell: cell.budget_kind)
        for kind, cells in by_kind.items():
            if len(cells) > 1:
                tables.setdefault(kind, []).append((findings, cells))
    return tables


def _runs(rows: Standings) -> tuple[Lead, ...]:
    _, first_row = rows[0]
    signals = [cell.signal for cell in first_row]
    runs = []
    for names, run in groupby(range(len(signals)), lambda column: _leaders_at(rows, column)):
        columns = list(run)
        runs.append(Lead(names, first=signals[columns[0]], last=signals[columns[-1]]))
    return tuple(runs)


def _leaders_at(rows: Standings, column: int) -> Names:
    ratios = {
        findings.algorithm: round_float_noise(cells[column].ratio) for findings, cells in rows
    }
    lowest = min(ratios.values())
    return tuple(name for name, ratio in ratios.items() if ratio == lowest)


def _overtaker(rows: Standings, leaders: Names) -> str | None:
    last_ratios = [cells[-1].ratio for _, cells in rows]
    leader_is_behind = last_ratios[0] > ALIKE * min(last_ratios)
    ahead = _leaders_at(rows, -1)
    if leader_is_behind and len(ahead) == 1 and ahead[0] not in leaders:
        return ahead[0]
    return None
