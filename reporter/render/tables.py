"""Chooses and orders the rows of the tables that can outgrow a page."""

from dataclasses import dataclass
from itertools import groupby

from reporter.analysis.algorithms import Algorithm
from reporter.analysis.comparison import SignalStanding
from reporter.analysis.setting import SWEPT_FIELDS, BudgetKind, Setting, grouped
from reporter.analysis.sweeps import evenly_spaced
from reporter.levels import rounded, settled
from reporter.record.report import Report
from reporter.render.numbers import exact

MOST_ROWS = 100
MOST_SIGNALS = 8
MOST_NEIGHBOURS = 5
ROWS_WORTH_A_HEADING = 3


@dataclass(frozen=True)
class ErrorTable:
    groups: list[list[Setting]]  # each differs only in scale and budget
    shown: int
    headed: bool  # groups are long enough to stand under headings of their own


@dataclass(frozen=True)
class Lead:
    """A run of signals over which the same algorithms have the lowest error."""

    algorithms: tuple[str | None, ...]
    first: float
    last: float


@dataclass(frozen=True)
class SignalTable:
    budget_kind: BudgetKind | None
    signals: list[float]
    cut: bool
    rows: list[tuple[Algorithm, list[SignalStanding]]]
    leads: list[Lead]


def error_table(report: Report) -> ErrorTable:
    """Whole groups, those most like the focus first, up to MOST_ROWS rows."""
    focus = report.settings[report.focus]
    rank = {one.algorithm: place for place, one in enumerate(report.algorithms)}
    rank[focus.algorithm] = -1

    def context(setting: Setting) -> object:
        return setting.key_without("algorithm", *SWEPT_FIELDS)

    places = {key: place for place, key in enumerate(grouped([focus, *report.settings], context))}
    ordered = sorted(
        report.settings,
        key=lambda s: (places[context(s)], rank.get(s.algorithm, 0), s.scale, s.budget or 0),
    )
    families = list(grouped(ordered, lambda setting: setting.family).values())
    if len(families[0]) > MOST_ROWS:
        places_kept = evenly_spaced(len(families[0]), MOST_ROWS, families[0].index(focus))
        families[0] = [families[0][place] for place in places_kept]
    groups: list[list[Setting]] = []
    shown = 0
    for family in families:
        if shown + len(family) > MOST_ROWS:
            break
        groups.append(family)
        shown += len(family)
    return ErrorTable(
        groups, shown, len(groups) > 1 and shown >= ROWS_WORTH_A_HEADING * len(groups)
    )


def neighbours(report: Report) -> list[Setting]:
    """The focus and a spread of the other settings, from the lowest error to the highest."""
    ordered = sorted(report.settings, key=lambda setting: setting.mean_scaled_error)
    kept = ordered.index(report.settings[report.focus])
    return [ordered[place] for place in evenly_spaced(len(ordered), MOST_NEIGHBOURS, kept)]


def leaders(report: Report) -> list[str | None]:
    """The algorithms of lowest regret, as far as the printed digits tell them apart."""
    regrets = {one.algorithm: rounded(one.regret, 3) for one in report.algorithms if one.regret}
    return [name for name, regret in regrets.items() if regret == min(regrets.values())]


def signal_tables(report: Report) -> list[SignalTable]:
    """Each algorithm's ratio to the best at each signal; a table per kind of budget."""
    ranked = [(one, one.standing.by_signal) for one in report.algorithms if one.standing]
    tables = []
    for kind in dict.fromkeys(cell.budget_kind for _, cells in ranked for cell in cells):
        rows = [
            (one, [cell for cell in cells if cell.budget_kind == kind]) for one, cells in ranked
        ]
        signals = [cell.signal for cell in rows[0][1]]
        if len(signals) > 1:
            kept = evenly_spaced(len(signals), MOST_SIGNALS)
            shown = [(one, [cells[place] for place in kept]) for one, cells in rows]
            cut = len(kept) < len(signals)
            tables.append(SignalTable(kind, [signals[p] for p in kept], cut, shown, _leads(rows)))
    return tables


def options_in_force(report: Report) -> list[tuple[str, str]]:
    """Those that bear on a figure or a page. Criteria and declarations have their own sections."""
    options = report.options
    chosen = {
        "tolerance": options.tolerance,
        "target": report.advice.target,
        "baselines": options.baselines,
        **options.input.model_dump(exclude_defaults=True, exclude={"column"}),
        **{f"column {role}": name for role, name in options.input.column.items()},
        **{f"focus {field}": value for field, value in options.focus.items()},
        "font": report.look.font,
        "templates": report.look.templates,
    }

    def text(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(value)
        return exact(value) if isinstance(value, int | float) else str(value)

    return [(name, text(value)) for name, value in chosen.items() if value not in (None, ())]


def _leads(rows: list[tuple[Algorithm, list[SignalStanding]]]) -> list[Lead]:
    def leaders(place: int) -> tuple[str | None, ...]:
        lowest = min(settled(cells[place].ratio) for _, cells in rows)
        return tuple(one.algorithm for one, cells in rows if settled(cells[place].ratio) == lowest)

    columns = rows[0][1]
    runs = ((names, list(places)) for names, places in groupby(range(len(columns)), leaders))
    return [Lead(names, columns[run[0]].signal, columns[run[-1]].signal) for names, run in runs]
