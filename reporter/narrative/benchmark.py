"""The first page of a benchmark: the audit of a sweep or of several algorithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped, scaled_indices
from reporter.analysis.findings.comparison import BaselineLoss
from reporter.analysis.findings.noise_faults import noise_faults
from reporter.analysis.findings.plateau import levers_varied
from reporter.analysis.findings.ranking import Names
from reporter.analysis.findings.sweeps import Axis, Sweep, evenly_spaced, panels_of, sweep_through
from reporter.analysis.findings.warnings import Caveat
from reporter.narrative.headline import headline_view
from reporter.narrative.names import NAME_PARTS, varying_fields
from reporter.narrative.rows import Cut, cut
from reporter.narrative.warnings import BROKEN_NOISE
from reporter.narrative.winner import DatasetLead, Spread, Winner, find_spread, find_winner
from reporter.record.report import Report, refocused

# How the size of count that a setting is good for is known, or why there is none.
SizeCase = Literal["from", "between", "about", "on_average", "any", "total", "none", "untested"]

MOST_ROWS = 4
FEWEST_SCALES = 3  # for the table to keep to one budget
MOST_WARNINGS = 4
MOST_DATASET_LEADS = 2


@dataclass(frozen=True)
class LevelRow:
    """A setting in the table of what the levels allow, with the counts that it is good for."""

    setting: Setting
    case: SizeCase
    size: float | None  # the smallest such count
    ceiling: float | None  # the count from which they fall short again


@dataclass(frozen=True)
class Extent:
    """The size of a benchmark: its numbers of datasets, settings and trials."""

    datasets: int
    settings: int
    unscaled: int  # how many of them have no privacy, or are not of published counts
    fewest_trials: int
    most_trials: int


@dataclass(frozen=True)
class BenchmarkView:
    """What the first page of a benchmark says."""

    fault: Caveat | None  # the worst warning of broken noise, which takes the headline's place
    is_all_high: bool  # no setting has less than the highest level of error
    winner: Winner | None  # None for a single algorithm
    spread: Spread
    extent: Extent
    sweep: Sweep  # of the chart
    named: Names  # the algorithms that the page speaks of
    rows: tuple[LevelRow, ...]  # none of them has broken noise
    row_fields: tuple[str, ...]  # the fields that tell the rows apart, besides the algorithm
    shared_fields: tuple[str, ...]  # those that all rows share, but not all settings
    rows_are_rivals: bool  # they are the algorithms of one case, and not the best of several cases
    dataset_leads: tuple[DatasetLead, ...]  # but for one that the headline names
    losses: tuple[BaselineLoss, ...]  # of a sole leader
    warnings: Cut[Caveat]
    left_out: int  # how many cases the ranking leaves out
    zero_errors: int  # how many settings have no error at all


def benchmark_view(report: Report) -> BenchmarkView | None:
    """Decides the first page of a benchmark. None if criteria are set, or for one release."""
    indices = scaled_indices(report.settings)
    faults = [warning for warning in report.warnings if warning.code in BROKEN_NOISE]
    if not _is_benchmark(report, indices, has_fault=bool(faults)):
        return None
    settings = [report.settings[index] for index in indices]
    winner = None if faults else find_winner(report)
    sweep = _overview(settings, report.settings[report.focus])
    shown, rows_are_rivals = _rows_to_show(report, sweep)
    row_fields = varying_fields([report.settings[index] for index in shown]) - {"algorithm"}
    shared_fields = varying_fields(settings) - row_fields - {"algorithm"}
    losses = _losses(report, winner)
    coverage = report.regret_coverage
    return BenchmarkView(
        fault=faults[0] if faults else None,
        is_all_high=all(setting.level == "high" for setting in settings),
        winner=winner,
        spread=find_spread(settings),
        extent=_extent(report.settings),
        sweep=sweep,
        named=_named(winner, faults, [report.settings[index] for index in shown]),
        rows=tuple(_level_row(report, index) for index in shown),
        row_fields=tuple(field for field in NAME_PARTS if field in row_fields),
        shared_fields=tuple(field for field in NAME_PARTS if field in shared_fields),
        rows_are_rivals=rows_are_rivals,
        dataset_leads=_other_dataset_leads(winner),
        losses=losses,
        warnings=cut(_exceptions(report, faults, losses), MOST_WARNINGS),
        left_out=coverage.incomplete + coverage.zero_error if report.ranking else 0,
        zero_errors=sum(setting.error == 0 for setting in settings),
    )


def _is_benchmark(report: Report, indices: Sequence[int], *, has_fault: bool) -> bool:
    if report.options.criteria or report.tuning or report.focus not in indices:
        return False
    if report.review and report.review.verdict != "pass" and not has_fault:
        return False  # the limit on the budget is broken, and a release's page says so
    focus = report.settings[report.focus]
    rivals = [index for index in indices if report.settings[index].part == focus.part]
    compared = {"algorithm", "dataset", "scale", "budget"}
    return bool(compared & varying_fields([report.settings[index] for index in rivals]))


def _extent(settings: Sequence[Setting]) -> Extent:
    trials = [setting.trials for setting in settings]
    return Extent(
        datasets=len({setting.dataset for setting in settings}),
        settings=len(settings),
        unscaled=len(settings) - len(scaled_indices(settings)),
        fewest_trials=min(trials),
        most_trials=max(trials),
    )


def _overview(settings: Sequence[Setting], focus: Setting) -> Sweep:
    """The sweep along whatever was varied: scale, budget, or the product of the two."""
    same_kind = [setting for setting in settings if setting.budget_kind == focus.budget_kind]
    levers = levers_varied(same_kind)
    axis: Axis = "scale"
    if len(levers) > 1:
        axis = "signal"
    elif levers:
        axis = levers[0]
    return sweep_through(settings, focus, axis)


def _rows_to_show(report: Report, sweep: Sweep) -> tuple[list[int], bool]:
    """A few settings of sound noise from the chart, and whether all are of the same case.

    They are the best at each signal on the focus's dataset. If that has a single signal, they are
    the best on each dataset, and if that is a single case too, its algorithms.
    """
    broken = noise_faults(report.settings, report.options.release.unprotected)
    index_of = {id(setting): index for index, setting in enumerate(report.settings)}

    def sound_by_error(panel: Sweep) -> list[Setting]:
        points = [point for line in panel.lines for point in line.points]
        sound = [point for point in points if index_of[id(point)] not in broken]
        return sorted(sound, key=lambda point: point.error)

    points = sound_by_error(sweep)
    at_budget = [point for point in points if point.budget == sweep.anchor.budget]
    if len({point.scale for point in at_budget}) >= FEWEST_SCALES:
        points = at_budget
    best = [rivals[0] for rivals in grouped(points, lambda point: point.signal).values()]
    best.sort(key=lambda point: point.signal)
    if len(best) < 2:
        panels = map(sound_by_error, panels_of(report.settings, sweep))
        best = sorted((rivals[0] for rivals in panels if rivals), key=lambda point: -point.error)
    if len(best) < 2 and len(points) > 1:
        return [index_of[id(point)] for point in points[:MOST_ROWS]], True
    return [index_of[id(best[place])] for place in evenly_spaced(len(best), MOST_ROWS)], False


def _level_row(report: Report, index: int) -> LevelRow:
    """A row whose size is the one that a report on that setting would have as its headline."""
    setting = report.settings[index]
    headline = headline_view(refocused(report, index), public=False)
    case: SizeCase = "none"
    if headline.case in ("too_few", "unpublished"):
        case = "untested"
    elif headline.case == "supposed_total":
        case = "total"
    elif headline.case == "supposed_all" or (headline.case == "all" and not headline.threshold):
        case = "any"
    elif headline.case == "supposed_from":
        case = "on_average"
    elif headline.threshold is not None and setting.ceiling:
        case = "between"
    elif headline.threshold is not None:
        case = "about" if headline.case == "estimated" else "from"
    return LevelRow(setting, case, headline.threshold, setting.ceiling)


def _named(winner: Winner | None, faults: Sequence[Caveat], rows: Sequence[Setting]) -> Names:
    names = [setting.algorithm for setting in rows]
    if winner:
        names = [*winner.leaders, *winner.rivals, *names]
    if faults:
        names = [*faults[0].algorithms, *names]
    return tuple(dict.fromkeys(names))


def _other_dataset_leads(winner: Winner | None) -> tuple[DatasetLead, ...]:
    if winner is None:
        return ()
    first = 1 if winner.case == "by_dataset" else 0
    return winner.dataset_leads[first : first + MOST_DATASET_LEADS]


def _losses(report: Report, winner: Winner | None) -> tuple[BaselineLoss, ...]:
    for findings in report.algorithms:
        if winner and winner.leaders == (findings.algorithm,):
            return findings.baseline_losses
    return ()


def _exceptions(
    report: Report, faults: Sequence[Caveat], losses: Sequence[BaselineLoss]
) -> list[Caveat]:
    """The warnings to list, less those that the headline or the leader's losses already tell."""
    told = list(BROKEN_NOISE)
    if losses:
        told.append("worse_than_baseline")
    return [*faults[1:], *(warning for warning in report.warnings if warning.code not in told)]
