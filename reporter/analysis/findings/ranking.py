"""Which algorithms lead: overall, and at each signal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import SignalStanding
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.levels import round_float_noise, rounded

Names = tuple[str | None, ...]
Standings = list[tuple[AlgorithmFindings, list[SignalStanding]]]


@dataclass(frozen=True)
class Lead:
    """A run of signals over which the same algorithms have the lowest error."""

    algorithms: Names
    first: float
    last: float


@dataclass(frozen=True)
class Leads:
    budget_kind: BudgetKind | None
    runs: tuple[Lead, ...]
    could_be_chance: bool  # that the lead changes hands


@dataclass(frozen=True)
class AlgorithmRanking:
    leaders: Names  # of lowest regret, as far as three digits tell them apart
    leads: tuple[Leads, ...]
    overtaker: str | None  # clearly ahead of the leaders at the largest signal


def rank_algorithms(algorithms: Sequence[AlgorithmFindings]) -> AlgorithmRanking | None:
    """`algorithms` come by rising regret."""
    standings = [one.standing for one in algorithms if one.standing]
    if not standings:
        return None
    regrets = {one.algorithm: rounded(one.regret, 3) for one in algorithms if one.regret}
    leaders = tuple(name for name, regret in regrets.items() if regret == min(regrets.values()))
    could_be_chance = standings[0].competitive_share in (None, 1)
    tables = standings_by_signal(algorithms)
    leads = tuple(Leads(kind, _runs(rows), could_be_chance) for kind, rows in tables.items())
    overtaker = None
    if len(leads) == 1:
        last_ratios = [cells[-1].ratio for _, cells in tables[leads[0].budget_kind]]
        ahead = leads[0].runs[-1].algorithms
        if last_ratios[0] > ALIKE * min(last_ratios) and len(ahead) == 1:
            overtaker = None if ahead[0] in leaders else ahead[0]
    return AlgorithmRanking(leaders, leads, overtaker)


def standings_by_signal(
    algorithms: Sequence[AlgorithmFindings],
) -> dict[BudgetKind | None, Standings]:
    """For each kind of budget that has several signals."""
    ranked = [(one, one.standing.by_signal) for one in algorithms if one.standing]
    tables = {
        kind: [(one, [cell for cell in cells if cell.budget_kind == kind]) for one, cells in ranked]
        for kind in dict.fromkeys(cell.budget_kind for _, cells in ranked for cell in cells)
    }
    return {kind: rows for kind, rows in tables.items() if len(rows[0][1]) > 1}


def _runs(rows: Standings) -> tuple[Lead, ...]:
    def leaders(place: int) -> Names:
        lowest = min(round_float_noise(cells[place].ratio) for _, cells in rows)
        return tuple(
            one.algorithm for one, cells in rows if round_float_noise(cells[place].ratio) == lowest
        )

    columns = rows[0][1]
    runs = ((names, list(places)) for names, places in groupby(range(len(columns)), leaders))
    return tuple(
        Lead(names, columns[run[0]].signal, columns[run[-1]].signal) for names, run in runs
    )
