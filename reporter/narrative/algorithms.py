"""Which algorithm."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import grouped
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import BaselineLoss, SignalStanding
from reporter.analysis.findings.ranking import Lead, Leads, Standings, standings_by_signal
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.levels import LEVELS, Level, rounded
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

Heading = Literal["leader", "tie", "both_tie", "all_tie", "zero_error", "nothing_shared", "alone"]

MOST_ALGORITHMS = 16
MOST_SIGNALS = 8
MOST_LEADS = 5
LONG_NAME = 18
BLUE_RATIO = 2
SHADE_EDGES = (1.5, BLUE_RATIO, 5, 20)
COMPETITIVE_SHARE = 0.5


@dataclass(frozen=True)
class RatioCell:
    ratio: float
    shade: Level
    competitive: bool  # in at least half of its cases


@dataclass(frozen=True)
class SignalTable:
    heading: Literal["chance", "depends", "steady"]
    budget_kind: BudgetKind | None
    leads: tuple[Lead, ...]
    lists_leads: bool
    signals: tuple[float, ...]
    rows: tuple[tuple[AlgorithmFindings, tuple[RatioCell, ...]], ...]
    name_width: int
    cut: bool


@dataclass(frozen=True)
class LossRow:
    algorithm: str | None
    loss: BaselineLoss
    signals: tuple[tuple[BudgetKind | None, float, float], ...]  # the range where it lost


@dataclass(frozen=True)
class AlgorithmsView:
    heading: Heading
    ranked: Cut[AlgorithmFindings]
    runner_up: AlgorithmFindings | None
    doubt: Literal["single_trials", "runner_up_competitive"] | None
    datasets: int | None  # how many, if there are several
    tables: tuple[SignalTable, ...]
    losses: tuple[LossRow, ...]
    more_losers: int


def algorithms_view(report: Report) -> AlgorithmsView:
    ranked = [one for one in report.algorithms if one.standing]
    standings = [one.standing for one in ranked if one.standing]
    leaders = len(report.ranking.leaders) if report.ranking else 0
    doubt: Literal["single_trials", "runner_up_competitive"] | None = None
    if standings and standings[0].competitive_share is None:
        doubt = "single_trials"
    elif leaders == 1 and standings[1].competitive_share == 1:
        doubt = "runner_up_competitive"
    by_signal = standings_by_signal(report.algorithms)
    datasets = len(standings[0].by_dataset) if standings else 0
    losers = cut((one for one in report.algorithms if one.baseline_losses), MOST_ALGORITHMS)
    return AlgorithmsView(
        heading=_heading(report, leaders),
        ranked=cut(ranked, MOST_ALGORITHMS),
        runner_up=ranked[leaders] if leaders < len(ranked) else None,
        doubt=doubt,
        datasets=datasets if datasets > 1 else None,
        tables=tuple(
            _signal_table(leads, by_signal[leads.budget_kind])
            for leads in (report.ranking.leads if report.ranking else ())
        ),
        losses=tuple(
            _loss_row(report, one, loss) for one in losers.shown for loss in one.baseline_losses
        ),
        more_losers=losers.more,
    )


def _heading(report: Report, leaders: int) -> Heading:
    if len(report.algorithms) < 2:
        return "alone"
    if not leaders:
        return "zero_error" if report.regret_coverage.zero_error else "nothing_shared"
    if leaders == len(report.algorithms):
        return "both_tie" if leaders == 2 else "all_tie"
    return "leader" if leaders == 1 else "tie"


def _signal_table(leads: Leads, rows: Standings) -> SignalTable:
    signals = [cell.signal for cell in rows[0][1]]
    kept = evenly_spaced(len(signals), MOST_SIGNALS)
    changes = len(leads.runs) > 1
    return SignalTable(
        heading=("chance" if leads.could_be_chance else "depends") if changes else "steady",
        budget_kind=leads.budget_kind,
        leads=leads.runs,
        lists_leads=changes and len(leads.runs) <= MOST_LEADS,
        signals=tuple(signals[place] for place in kept),
        rows=tuple(
            (one, tuple(_cell(cells[place]) for place in kept))
            for one, cells in rows[:MOST_ALGORITHMS]
        ),
        name_width=36 if any(len(str(one.algorithm)) > LONG_NAME for one, _ in rows) else 17,
        cut=len(kept) < len(signals),
    )


def _cell(standing: SignalStanding) -> RatioCell:
    shade = LEVELS[sum(rounded(standing.ratio, 3) > edge for edge in SHADE_EDGES)]
    return RatioCell(standing.ratio, shade, (standing.competitive_share or 0) >= COMPETITIVE_SHARE)


def _loss_row(report: Report, loser: AlgorithmFindings, loss: BaselineLoss) -> LossRow:
    lost = grouped((report.settings[index] for index in loss.settings), lambda s: s.budget_kind)
    signals = tuple(
        (kind, min(one.signal for one in own), max(one.signal for one in own))
        for kind, own in lost.items()
    )
    return LossRow(loser.algorithm, loss, signals)
