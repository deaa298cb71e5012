"""The values that were tried, and the best of them."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.series import position
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.analysis.findings.tuning import Edge, in_order
from reporter.narrative.rows import Cut
from reporter.record.report import Report

MOST_ROWS, MOST_GRID_ROWS, MOST_GRID_COLUMNS = 16, 12, 7


@dataclass(frozen=True)
class Candidate:
    setting: Setting
    is_best: bool
    passes: bool | None


@dataclass(frozen=True)
class TuningGrid:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, tuple[Candidate | None, ...]], ...]
    is_cut: bool


@dataclass(frozen=True)
class TuningView:
    best: Setting
    is_focus: bool
    tried: int
    grounds: Literal["error", "passes", "none_passes"]
    failing: int
    other_parts: int
    edges: tuple[Edge, ...]
    line: tuple[Setting, ...]  # along the first column, the others as in the best
    rows: Cut[Candidate]
    grid: TuningGrid | None


def tuning_view(report: Report) -> TuningView | None:
    tuning = report.tuning
    if tuning is None:
        return None
    best, passing = report.settings[tuning.best], tuning.passing
    every = [
        Candidate(
            report.settings[at], at == tuning.best, None if passing is None else at in passing
        )
        for at in tuning.candidates
    ]
    shown = evenly_spaced(len(every), MOST_ROWS, tuning.candidates.index(tuning.best))
    line = [one.setting for one in every if one.setting.candidate[1:] == best.candidate[1:]]
    return TuningView(
        best=best,
        is_focus=tuning.best in report.release,
        tried=len(every),
        grounds="error"
        if passing is None
        else "passes"
        if tuning.best in passing
        else "none_passes",
        failing=sum(one.passes is False for one in every),
        other_parts=tuning.other_parts,
        edges=tuple(edge for edge in tuning.edges if not _is_floor(best, edge)),
        line=tuple(one for one in line if one.mean_abs_error is not None) if line[1:] else (),
        rows=Cut(tuple(every[place] for place in shown), len(every) - len(shown)),
        grid=_grid(every, best) if best.tuned[1:] else None,
    )


def _is_floor(best: Setting, edge: Edge) -> bool:
    """No clamp or threshold is lower than 0."""
    return edge.end == "lowest" and position(best.by[edge.column], "numbers") == 0


def _grid(every: list[Candidate], best: Setting) -> TuningGrid:
    """Of the first two columns, the others as in the best."""
    plane = (one for one in every if one.setting.candidate[2:] == best.candidate[2:])
    cells = {one.setting.candidate[:2]: one for one in plane}
    axes = []
    for at, most in enumerate((MOST_GRID_ROWS, MOST_GRID_COLUMNS)):
        values = in_order({cell[at] for cell in cells})
        places = evenly_spaced(len(values), most, values.index(best.candidate[at]))
        axes.append([values[place] for place in places])
    rows = tuple((row, tuple(cells.get((row, column)) for column in axes[1])) for row in axes[0])
    shown = sum(cell is not None for _, own in rows for cell in own)
    return TuningGrid(tuple(axes[1]), rows, is_cut=shown < len(every))
