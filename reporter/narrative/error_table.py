"""The scaled error table: the focus's family in full, and the others as compact grids."""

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
ROOMY_ROWS, UNSPLIT_ROWS = 8, 20


@dataclass(frozen=True)
class FullRow:
    setting: Setting
    digits: int  # so that the mean cannot seem to lie outside a narrow interval
    chosen: bool


@dataclass(frozen=True)
class GridRow:
    first: Setting
    cells: tuple[Setting | None, ...]


@dataclass(frozen=True)
class ErrorGrid:
    """Families with the same budgets. Those with one budget each share a grid of one column."""

    budgets: tuple[Setting, ...]  # a setting at each; none if every row names its own
    families: tuple[tuple[GridRow, ...], ...]


@dataclass(frozen=True)
class ErrorTableView:
    rows: tuple[FullRow, ...]
    has_budgets: bool
    trials: int | None  # if all rows have the same
    dense: bool
    splits: bool
    grids: tuple[ErrorGrid, ...]
    fields: frozenset[str]  # those that tell the families apart
    has_no_privacy: bool
    shown: int
    left_out: int


def error_table_view(report: Report) -> ErrorTableView:
    focus = report.settings[report.focus]
    own, *others = families_by_likeness(report)
    rows = [own[place] for place in evenly_spaced(len(own), MOST_FULL_ROWS, own.index(focus))]
    grids = _grids(others)
    shown = [
        *rows,
        *(c for grid in grids for own in grid.families for row in own for c in row.cells if c),
    ]
    return ErrorTableView(
        rows=tuple(
            FullRow(row, digits_apart(row.interval), row is focus and len(rows) > 1) for row in rows
        ),
        has_budgets=bool(focus.budget or focus.no_privacy),
        trials=sole(row.trials for row in rows),
        dense=len(rows) > ROOMY_ROWS,
        splits=len(rows) > UNSPLIT_ROWS,
        grids=grids,
        fields=frozenset(varying_fields(shown)),
        has_no_privacy=any(setting.no_privacy for setting in shown),
        shown=len(shown),
        left_out=sum(map(len, [own, *others])) - len(shown),
    )


def other_measures(report: Report) -> Cut[Setting]:
    """Sums, means and shares, which have no scaled error; those of this release first."""
    others = (i for i, setting in enumerate(report.settings) if setting.kind != "count")
    release = set(report.release)
    ordered = sorted(others, key=lambda index: index not in release)
    return cut((report.settings[index] for index in ordered), MOST_FULL_ROWS)


def families_by_likeness(report: Report) -> list[list[Setting]]:
    """The focus's family, then its rivals on the same data, then the rest."""
    focus = report.settings[report.focus]
    rank = {one.algorithm: place for place, one in enumerate(report.algorithms)}
    rank[focus.algorithm] = -1

    def case(setting: Setting) -> object:
        return setting.key_without("algorithm", *SWEPT_FIELDS)

    counts = [setting for setting in report.settings if setting.kind == "count"]
    places = {key: place for place, key in enumerate(grouped([focus, *counts], case))}
    ordered = sorted(
        counts,
        key=lambda s: (places[case(s)], rank.get(s.algorithm, 0), s.scale, s.budget or 0),
    )
    return list(grouped(ordered, lambda setting: setting.family).values())


def _grids(families: Sequence[Sequence[Setting]]) -> tuple[ErrorGrid, ...]:
    grids: dict[object, tuple[tuple[Setting, ...], list[tuple[GridRow, ...]]]] = {}
    room = MOST_GRID_ROWS
    for family in families:
        every = {setting.budget: setting for setting in sorted(family, key=lambda s: s.budget or 0)}
        budgets = [list(every)[place] for place in evenly_spaced(len(every), MOST_BUDGETS)]
        scales = grouped(family, lambda setting: setting.scale)
        room -= len(scales)
        if room < 0:
            break
        key = (family[0].budget_kind, *budgets) if budgets[1:] else None
        columns = tuple(every[budget] for budget in budgets) if key else ()
        rows = (
            GridRow(row[0], tuple(map({s.budget: s for s in row}.get, budgets)))
            for row in scales.values()
        )
        grids.setdefault(key, (columns, []))[1].append(tuple(rows))
    return tuple(ErrorGrid(budgets, tuple(own)) for budgets, own in grids.values())
