"""The section on tuning: the values that were tried for the `--tune` columns, and the best."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.series import position
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.analysis.findings.tuning import Edge, Tuning, in_order
from reporter.narrative.rows import Cut
from reporter.record.report import Report

Grounds = Literal["error", "passes", "none_passes"]

MOST_ROWS = 16
MOST_GRID_ROWS = 12
MOST_GRID_COLUMNS = 7


@dataclass(frozen=True)
class Candidate:
    """One combination of tuned values that was tried."""

    setting: Setting
    is_best: bool
    passes: bool | None  # None where no criterion judges the candidates


@dataclass(frozen=True)
class TuningGrid:
    """The candidates as a grid of the first two tuned columns."""

    columns: tuple[str, ...]  # the values of the second
    # Each value of the first, with its cells; a cell is None if it was not tried.
    rows: tuple[tuple[str, tuple[Candidate | None, ...]], ...]
    is_cut: bool  # some candidates are not in it


@dataclass(frozen=True)
class TuningView:
    """The content of the section on `--tune`: the parameter values tried, and which did best."""

    best: Setting
    is_focus: bool  # the best is a part of the release on page one
    tried: int  # how many candidates there are
    grounds: Grounds  # whether criteria had a say in the choice, or error alone
    failing: int  # how many candidates do not pass
    other_parts: int  # how many other parts the choice weighs too
    edges: tuple[Edge, ...]  # where the best lies at an end of the values tried
    # The candidates along the first tuned column, with the other columns as in the best.
    line: tuple[Setting, ...]
    rows: Cut[Candidate]
    grid: TuningGrid | None  # None if only one column is tuned


def tuning_view(report: Report) -> TuningView | None:
    """Lays out the candidates around the best. None if nothing was tuned."""
    tuning = report.tuning
    if tuning is None:
        return None
    best = report.settings[tuning.best]
    candidates = []
    for index in tuning.candidates:
        passes = None if tuning.passing is None else index in tuning.passing
        candidates.append(Candidate(report.settings[index], index == tuning.best, passes))
    shown = evenly_spaced(len(candidates), MOST_ROWS, tuning.candidates.index(tuning.best))
    return TuningView(
        best=best,
        is_focus=tuning.best in report.release,
        tried=len(candidates),
        grounds=_grounds(tuning),
        failing=sum(candidate.passes is False for candidate in candidates),
        other_parts=tuning.other_parts,
        edges=tuple(edge for edge in tuning.edges if not _is_floor(best, edge)),
        line=_line(candidates, best),
        rows=Cut(tuple(candidates[place] for place in shown), len(candidates) - len(shown)),
        grid=_grid(candidates, best) if len(best.tuned) > 1 else None,
    )


def _grounds(tuning: Tuning) -> Grounds:
    if tuning.passing is None:
        return "error"
    return "passes" if tuning.best in tuning.passing else "none_passes"


def _line(candidates: list[Candidate], best: Setting) -> tuple[Setting, ...]:
    settings = [candidate.setting for candidate in candidates]
    line = [setting for setting in settings if setting.candidate[1:] == best.candidate[1:]]
    if len(line) < 2:
        return ()
    return tuple(setting for setting in line if setting.mean_abs_error is not None)


def _is_floor(best: Setting, edge: Edge) -> bool:
    """Whether the best value is 0, below which no clamp or threshold can be tried."""
    return edge.end == "lowest" and position(best.by[edge.column], "numbers") == 0


def _grid(candidates: list[Candidate], best: Setting) -> TuningGrid:
    """The grid of the first two tuned columns, with any others as in the best."""
    cells = {}
    for candidate in candidates:
        values = candidate.setting.candidate
        if values[2:] == best.candidate[2:]:
            cells[values[0], values[1]] = candidate
    row_values = _axis({row for row, _ in cells}, MOST_GRID_ROWS, best.candidate[0])
    column_values = _axis({column for _, column in cells}, MOST_GRID_COLUMNS, best.candidate[1])
    rows = []
    for row in row_values:
        rows.append((row, tuple(cells.get((row, column)) for column in column_values)))
    shown = sum(row in row_values and column in column_values for row, column in cells)
    return TuningGrid(column_values, tuple(rows), is_cut=shown < len(candidates))


def _axis(values: set[str], most: int, best_value: str) -> tuple[str, ...]:
    """At most `most` of the values, in order and evenly spread, the best among them."""
    ordered = in_order(values)
    places = evenly_spaced(len(ordered), most, ordered.index(best_value))
    return tuple(ordered[place] for place in places)
