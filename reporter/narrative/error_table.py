"""The scaled error table: the focus's family in full, and the others as compact grids.

A family is the settings that differ only in scale and budget.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.analysis.figures.identity import SWEPT_FIELDS
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.sweeps import evenly_spaced
from reporter.language.numbers import digits_apart
from reporter.narrative.names import varying_fields
from reporter.narrative.rows import Cut, cut, sole
from reporter.record.report import Report

MOST_FULL_ROWS = 40
MOST_GRID_ROWS = 60
MOST_BUDGETS = 6
ROOMY_ROWS = 8  # a longer table is set more tightly
UNSPLIT_ROWS = 20  # a longer table may run over a page break


@dataclass(frozen=True)
class FullRow:
    """A setting of the focus's family, shown with all its figures."""

    setting: Setting
    digits: int  # so that the mean cannot seem to lie outside a narrow interval
    chosen: bool  # it is the focus, among several rows


@dataclass(frozen=True)
class GridRow:
    """One scale of a family, with a cell for each budget."""

    first: Setting  # a setting of the row, which names it
    cells: tuple[Setting | None, ...]  # None where that budget was not tested


@dataclass(frozen=True)
class ErrorGrid:
    """A block of the scaled error table, for settings that were run at the same budgets."""

    budgets: tuple[Setting, ...]  # a setting at each; none if every row names its budget
    families: tuple[tuple[GridRow, ...], ...]  # the rows of each


@dataclass(frozen=True)
class ErrorTableView:
    """The content of the table of scaled errors, cut to the rows that fit in a report."""

    rows: tuple[FullRow, ...]  # of the focus's family
    has_budgets: bool
    trials: int | None  # if all rows have the same
    dense: bool  # it is set tightly
    splits: bool  # it may run over a page break
    grids: tuple[ErrorGrid, ...]  # of the other families
    fields: frozenset[str]  # those that tell the families apart
    has_no_privacy: bool
    shown: int  # how many settings are in the rows and the grids
    left_out: int  # how many settings of counts are in neither


def error_table_view(report: Report) -> ErrorTableView:
    """Chooses the settings that the table shows, and lays them out in rows and grids."""
    focus = report.settings[report.focus]
    families = families_by_likeness(report)
    focus_family, *other_families = families
    places = evenly_spaced(len(focus_family), MOST_FULL_ROWS, focus_family.index(focus))
    in_full = [focus_family[place] for place in places]
    grids = _grids(other_families)
    shown = [*in_full, *_settings_in(grids)]
    rows = [
        FullRow(setting, digits_apart(setting.interval), setting is focus and len(in_full) > 1)
        for setting in in_full
    ]
    return ErrorTableView(
        rows=tuple(rows),
        has_budgets=bool(focus.budget or focus.no_privacy),
        trials=sole(setting.trials for setting in in_full),
        dense=len(rows) > ROOMY_ROWS,
        splits=len(rows) > UNSPLIT_ROWS,
        grids=grids,
        fields=frozenset(varying_fields(shown)),
        has_no_privacy=any(setting.no_privacy for setting in shown),
        shown=len(shown),
        left_out=sum(len(family) for family in families) - len(shown),
    )


def other_measures(report: Report) -> Cut[Setting]:
    """Sums, means and shares, which have no scaled error; those of this release first."""
    others = [index for index, setting in enumerate(report.settings) if setting.kind != "count"]
    release = set(report.release)
    others.sort(key=lambda index: index not in release)
    return cut((report.settings[index] for index in others), MOST_FULL_ROWS)


def families_by_likeness(report: Report) -> list[list[Setting]]:
    """The focus's family, then its rivals on the same data, then the rest."""
    focus = report.settings[report.focus]
    counts = [setting for setting in report.settings if setting.kind == "count"]
    data_rank = {data: rank for rank, data in enumerate(grouped([focus, *counts], _data_of))}
    algorithm_rank = {findings.algorithm: rank for rank, findings in enumerate(report.algorithms)}
    algorithm_rank[focus.algorithm] = -1

    def order(setting: Setting) -> tuple[int, int, int, float]:
        return (
            data_rank[_data_of(setting)],
            algorithm_rank.get(setting.algorithm, 0),
            setting.scale,
            setting.budget or 0,
        )

    return list(grouped(sorted(counts, key=order), lambda setting: setting.family).values())


def _data_of(setting: Setting) -> object:
    """What a setting was run on, whatever its algorithm, scale and budget."""
    return setting.key_without("algorithm", *SWEPT_FIELDS)


def _grids(families: Sequence[Sequence[Setting]]) -> tuple[ErrorGrid, ...]:
    """As many whole families as fit, in one grid for each set of budgets."""
    columns_of_grid: dict[object, tuple[Setting, ...]] = {}
    families_of_grid: dict[object, list[tuple[GridRow, ...]]] = {}
    room = MOST_GRID_ROWS
    for family in families:
        columns = _budget_columns(family)
        budgets = [setting.budget for setting in columns]
        rows = _grid_rows(family, budgets)
        room -= len(rows)
        if room < 0:
            break
        key: object = (family[0].budget_kind, *budgets)
        if len(budgets) == 1:  # all such families share a grid, whose rows name their budgets
            key, columns = None, ()
        columns_of_grid.setdefault(key, columns)
        families_of_grid.setdefault(key, []).append(rows)
    return tuple(
        ErrorGrid(columns, tuple(families_of_grid[key])) for key, columns in columns_of_grid.items()
    )


def _budget_columns(family: Sequence[Setting]) -> tuple[Setting, ...]:
    """A setting at each budget that gets a column, the smallest budget first."""
    by_budget = {setting.budget: setting for setting in family}
    ordered = sorted(by_budget.values(), key=lambda setting: setting.budget or 0)
    return tuple(ordered[place] for place in evenly_spaced(len(ordered), MOST_BUDGETS))


def _grid_rows(family: Sequence[Setting], budgets: list[float | None]) -> tuple[GridRow, ...]:
    rows = []
    for settings in grouped(family, lambda setting: setting.scale).values():
        by_budget = {setting.budget: setting for setting in settings}
        rows.append(GridRow(settings[0], tuple(by_budget.get(budget) for budget in budgets)))
    return tuple(rows)


def _settings_in(grids: Sequence[ErrorGrid]) -> list[Setting]:
    settings = []
    for grid in grids:
        for family in grid.families:
            for row in family:
                settings += [cell for cell in row.cells if cell]
    return settings
