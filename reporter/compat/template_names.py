"""What the templates of release 0.1 relied on. Users' copies of them still do; ours do not."""

from functools import partial
from types import SimpleNamespace
from typing import Any

from reporter.analysis.findings.sweeps import sharing
from reporter.analysis.findings.usability import count_row
from reporter.narrative.error_table import families_by_likeness
from reporter.narrative.names import varying_fields
from reporter.narrative.overview import neighbours_view
from reporter.narrative.scaled_error import ruler_place
from reporter.narrative.views import Views
from reporter.record.report import Report

_MOST_ROWS = 100


def released_names(views: Views) -> dict[str, Any]:
    """The variables that the templates of release 0.1 saw, and ours do not use."""
    report, focus = views.report, views.focus
    subgroups = sharing(report.settings, focus, "by") if focus.by else []
    algorithms = {findings.algorithm: findings for findings in report.algorithms}
    fit = SimpleNamespace(type_size=0.9, overview=True, remedies=True, advice=True)
    return {
        "varying": views.varying,
        "varying_fields": varying_fields,
        "focus_warnings": [warning.code for warning in report.warnings if warning.touches_focus],
        "subgroups": sorted(subgroups, key=lambda setting: -setting.error),
        "count_row": partial(count_row, focus, tolerance=report.options.tolerance),
        "level_map": lambda: views.level_map,
        "sweeps": lambda: views.sweeps,
        "error_table": partial(_error_table, report),
        "signal_tables": partial(_signal_tables, views),
        "leaders": lambda: list(report.ranking.leaders) if report.ranking else [],
        "neighbours": lambda: neighbours_view(report).rows.shown,
        "options_in_force": lambda: views.provenance.options,
        "fit_page_one": lambda **_: fit,
        "ruler_place": ruler_place,
        "algorithm_of": lambda setting: algorithms.get(setting.algorithm),
    }


def _error_table(report: Report) -> SimpleNamespace:
    """The focus's family of settings, and then as many whole families as fit."""
    focus_family, *others = families_by_likeness(report)
    groups = [focus_family[:_MOST_ROWS]]
    shown = len(groups[0])
    for family in others:
        if shown + len(family) > _MOST_ROWS:
            break
        groups.append(family)
        shown += len(family)
    return SimpleNamespace(groups=groups, shown=shown, headed=1 < len(groups) <= shown / 3)


def _signal_tables(views: Views) -> list[SimpleNamespace]:
    return [_with_standings(table) for table in views.algorithms.tables]


def _with_standings(table: Any) -> SimpleNamespace:
    """A table of algorithms by signal, whose rows hold each algorithm's standings as cells."""
    shown = {(table.budget_kind, signal) for signal in table.signals}
    rows = []
    for findings, _ in table.rows:
        standings = [
            standing
            for standing in findings.standing.by_signal
            if (standing.budget_kind, standing.signal) in shown
        ]
        rows.append((findings, standings))
    return SimpleNamespace(**vars(table) | {"rows": rows})
