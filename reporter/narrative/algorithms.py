"""The section that compares algorithms: their ranking, and their losses to a baseline."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import grouped
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import BaselineLoss, SignalStanding
from reporter.analysis.findings.ranking import Lead, Leads, Standings, standings_by_signal
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.levels import LEVELS, Level, rounded
from reporter.narrative.benchmark import BenchmarkView, benchmark_view
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

Heading = Literal["leader", "tie", "both_tie", "all_tie", "zero_error", "nothing_shared", "alone"]

SignalHeading = Literal["chance", "depends", "steady"]
Doubt = Literal["single_trials", "runner_up_competitive"]

MOST_ALGORITHMS = 16
MOST_SIGNALS = 8
MOST_LEADS = 5
LONG_NAME = 18  # characters, beyond which the column of names is widened
BLUE_RATIO = 2  # times the best error, up to which a cell is shaded blue
SHADE_EDGES = (1.5, BLUE_RATIO, 5, 20)  # the ratios at which the shade changes
COMPETITIVE_SHARE = 0.5


@dataclass(frozen=True)
class RatioCell:
    """One algorithm's error at one signal (records × budget), against the best there."""

    ratio: float  # its error ÷ the best
    shade: Level  # the level whose colour the cell takes
    competitive: bool  # in at least half of its cases


@dataclass(frozen=True)
class SignalTable:
    """The table of algorithms by signal, for one kind of budget."""

    heading: SignalHeading  # whether the lead changes with the signal, and if that could be chance
    budget_kind: BudgetKind | None
    leads: tuple[Lead, ...]  # who leads in each stretch of signals
    lists_leads: bool  # the lead changes, and seldom enough to spell out
    signals: tuple[float, ...]  # the columns
    rows: tuple[tuple[AlgorithmFindings, tuple[RatioCell, ...]], ...]
    name_width: int  # of the column of names, in percent
    cut: bool  # some signals are left out


@dataclass(frozen=True)
class LossRow:
    """An algorithm that does worse than a baseline, and where."""

    algorithm: str | None
    loss: BaselineLoss
    # For each kind of budget, the lowest and the highest signal at which it lost.
    signals: tuple[tuple[BudgetKind | None, float, float], ...]


@dataclass(frozen=True)
class AlgorithmsView:
    """The ranking of the algorithms, how firm it is, and who loses to a baseline."""

    heading: Heading
    ranked: Cut[AlgorithmFindings]
    runner_up: AlgorithmFindings | None  # the first after the leaders
    doubt: Doubt | None  # why the lead may not hold
    datasets: int | None  # how many, if there are several
    tables: tuple[SignalTable, ...]
    losses: tuple[LossRow, ...]
    more_losers: int  # how many algorithms with losses are left out
    first_page: BenchmarkView | None  # None where criteria are set, or the input is one release


def algorithms_view(report: Report) -> AlgorithmsView:
    """Decides what the comparison of algorithms says, and which of its rows fit."""
    ranked = [findings for findings in report.algorithms if findings.standing]
    standings = [findings.standing for findings in ranked if findings.standing]
    leaders = len(report.ranking.leaders) if report.ranking else 0
    doubt: Doubt | None = None
    if standings and standings[0].competitive_share is None:
        doubt = "single_trials"
    elif leaders == 1 and standings[1].competitive_share == 1:
        doubt = "runner_up_competitive"
    datasets = len(standings[0].by_dataset) if standings else 0

    all_losers = [findings for findings in report.algorithms if findings.baseline_losses]
    losers = cut(all_losers, MOST_ALGORITHMS)
    losses = []
    for loser in losers.shown:
        losses += [_loss_row(report, loser, loss) for loss in loser.baseline_losses]
    return AlgorithmsView(
        heading=_heading(report, leaders),
        ranked=cut(ranked, MOST_ALGORITHMS),
        runner_up=ranked[leaders] if leaders < len(ranked) else None,
        doubt=doubt,
        datasets=datasets if datasets > 1 else None,
        tables=_signal_tables(report),
        losses=tuple(losses),
        more_losers=losers.more,
        first_page=benchmark_view(report),
    )


def _heading(report: Report, leaders: int) -> Heading:
    if len(report.algorithms) < 2:
        return "alone"
    if not leaders:
        return "zero_error" if report.regret_coverage.zero_error else "nothing_shared"
    if leaders == len(report.algorithms):
        return "both_tie" if leaders == 2 else "all_tie"
    return "leader" if leaders == 1 else "tie"


def _signal_tables(report: Report) -> tuple[SignalTable, ...]:
    if report.ranking is None:
        return ()
    standings = standings_by_signal(report.algorithms)
    return tuple(
        _signal_table(leads, standings[leads.budget_kind]) for leads in report.ranking.leads
    )


def _signal_table(leads: Leads, standings: Standings) -> SignalTable:
    _, first_cells = standings[0]
    signals = [cell.signal for cell in first_cells]
    columns = evenly_spaced(len(signals), MOST_SIGNALS)
    rows = []
    for findings, cells in standings[:MOST_ALGORITHMS]:
        rows.append((findings, tuple(_cell(cells[column]) for column in columns)))

    lead_changes = len(leads.runs) > 1
    heading: SignalHeading = "steady"
    if lead_changes:
        heading = "chance" if leads.could_be_chance else "depends"
    has_long_name = any(len(str(findings.algorithm)) > LONG_NAME for findings, _ in standings)
    return SignalTable(
        heading=heading,
        budget_kind=leads.budget_kind,
        leads=leads.runs,
        lists_leads=lead_changes and len(leads.runs) <= MOST_LEADS,
        signals=tuple(signals[column] for column in columns),
        rows=tuple(rows),
        name_width=36 if has_long_name else 17,
        cut=len(columns) < len(signals),
    )


def _cell(standing: SignalStanding) -> RatioCell:
    edges_passed = sum(rounded(standing.ratio, 3) > edge for edge in SHADE_EDGES)
    is_competitive = (standing.competitive_share or 0) >= COMPETITIVE_SHARE
    return RatioCell(standing.ratio, LEVELS[edges_passed], is_competitive)


def _loss_row(report: Report, loser: AlgorithmFindings, loss: BaselineLoss) -> LossRow:
    lost = [report.settings[index] for index in loss.settings]
    ranges = []
    for budget_kind, settings in grouped(lost, lambda setting: setting.budget_kind).items():
        signals = [setting.signal for setting in settings]
        ranges.append((budget_kind, min(signals), max(signals)))
    return LossRow(loser.algorithm, loss, tuple(ranges))
