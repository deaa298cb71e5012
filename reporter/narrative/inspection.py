"""`reporter inspect`: how the input is read, and its grid of settings."""

from dataclasses import dataclass

from reporter.analysis.figures.setting import grouped
from reporter.analysis.findings.grid import Cell, SettingGrid
from reporter.analysis.findings.warnings import Caveat
from reporter.language.grammar import label
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.tallies.reading import Layout

MOST_VALUES = 12

Value = str | float | None


@dataclass(frozen=True)
class InspectionView:
    layouts: tuple[tuple[Layout, int], ...]  # each with the width of its longest column name
    rows: int | None
    fewest_trials: int
    most_trials: int
    axes: tuple[tuple[str, Cut[Value]], ...]
    axes_vary: bool
    holes: Cut[Cell]
    warnings: tuple[Caveat, ...]


def inspection_view(report: Report, grid: SettingGrid) -> InspectionView:
    rows = [source.rows for source in report.inputs if not (source.is_truth or source.is_map)]
    trials = [setting.trials for setting in report.settings]
    values = grouped((cell[0] for axis in grid.axes for cell in axis if cell), lambda pair: pair[0])
    return InspectionView(
        layouts=tuple(
            (layout, max((len(label(column.name)) for column in layout.columns), default=0))
            for layout in report.reading.layouts
        ),
        rows=None if None in rows else sum(count or 0 for count in rows),
        fewest_trials=min(trials),
        most_trials=max(trials),
        axes=tuple(
            (field, cut(_in_order([value for _, value in pairs]), MOST_VALUES))
            for field, pairs in values.items()
        ),
        axes_vary=len(report.settings) > 1,
        holes=Cut(tuple(grid.holes), grid.hole_count - len(grid.holes)),
        warnings=tuple(one for one in report.warnings if one.kind.shown_by_inspect),
    )


def _in_order(values: list[Value]) -> list[Value]:
    """Numbers rise; labels stay as they came."""
    return sorted(values, key=lambda value: value if isinstance(value, int | float) else 0)
