"""`reporter inspect`: how the input is read, and its grid of settings."""

from dataclasses import dataclass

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
    """The content that `reporter inspect` prints: each column's role, and the settings found."""

    layouts: tuple[tuple[Layout, int], ...]  # each with the width of its longest column name
    rows: int | None  # of all inputs but the truth and the maps; None if unknown
    fewest_trials: int
    most_trials: int
    axes: tuple[tuple[str, Cut[Value]], ...]  # the fields that span the grid, each with its values
    axes_vary: bool  # there is more than one setting
    holes: Cut[Cell]  # the combinations of those values that the input lacks
    warnings: tuple[Caveat, ...]


def inspection_view(report: Report, grid: SettingGrid) -> InspectionView:
    """Gathers what `reporter inspect` prints."""
    rows = [source.rows for source in report.inputs if not (source.is_truth or source.is_map)]
    trials = [setting.trials for setting in report.settings]
    return InspectionView(
        layouts=tuple((layout, _name_width(layout)) for layout in report.reading.layouts),
        rows=None if None in rows else sum(count or 0 for count in rows),
        fewest_trials=min(trials),
        most_trials=max(trials),
        axes=_axes(grid),
        axes_vary=len(report.settings) > 1,
        holes=Cut(tuple(grid.holes), grid.hole_count - len(grid.holes)),
        warnings=tuple(warning for warning in report.warnings if warning.kind.shown_by_inspect),
    )


def _name_width(layout: Layout) -> int:
    return max((len(label(column.name)) for column in layout.columns), default=0)


def _axes(grid: SettingGrid) -> tuple[tuple[str, Cut[Value]], ...]:
    values_of: dict[str, list[Value]] = {}
    for axis in grid.axes:
        for cell in axis:
            if cell:
                field, value = cell[0]
                values_of.setdefault(field, []).append(value)
    return tuple(
        (field, cut(_in_order(values), MOST_VALUES)) for field, values in values_of.items()
    )


def _in_order(values: list[Value]) -> list[Value]:
    """Numbers rise; labels stay as they came."""
    return sorted(values, key=lambda value: value if isinstance(value, int | float) else 0)
