"""What the templates see: the report, and its settings arranged for tables and charts."""

from functools import partial
from typing import Any

from reporter.analysis.setting import KEY_FIELDS, Setting
from reporter.analysis.sweeps import find_sweeps, level_map, sharing
from reporter.analysis.usability import count_row
from reporter.config.options import Audience
from reporter.record.report import Report
from reporter.render import tables
from reporter.render.grammar import label, singular_of
from reporter.render.page_one import fit_page_one, ruler_place


def template_context(report: Report, audience: Audience) -> dict[str, Any]:
    settings, options = report.settings, report.options
    focus = settings[report.focus]
    subgroups = sharing(settings, focus, "by") if focus.by else []
    algorithms = {one.algorithm: one for one in report.algorithms}
    return {
        "report": report,
        "audience": audience,
        "options": options,
        "settings": settings,
        "focus": focus,
        "tolerance": options.tolerance,
        "unit": label(options.unit),
        "unit_singular": label(options.unit_singular or singular_of(options.unit)),
        "varying": varying_fields(settings),
        "focus_warnings": [caveat.code for caveat in report.warnings if caveat.touches_focus],
        "subgroups": sorted(subgroups, key=lambda setting: -setting.mean_scaled_error),
        # Functions, so that an edition pays only for what it shows.
        "count_row": partial(count_row, focus, tolerance=options.tolerance),
        "level_map": partial(level_map, settings, focus),
        "sweeps": partial(find_sweeps, settings, report.algorithms, report.focus),
        "error_table": partial(tables.error_table, report),
        "signal_tables": partial(tables.signal_tables, report),
        "leaders": partial(tables.leaders, report),
        "neighbours": partial(tables.neighbours, report),
        "varying_fields": varying_fields,
        "options_in_force": partial(tables.options_in_force, report),
        "fit_page_one": partial(
            fit_page_one,
            options.paper,
            logo=bool(report.look.logo),
            own_font=bool(report.look.font),
        ),
        "ruler_place": ruler_place,
        "algorithm_of": lambda setting: algorithms.get(setting.algorithm),
    }


def varying_fields(settings: tuple[Setting, ...]) -> set[str]:
    """The fields needed to tell these settings apart, with "budget" and "by" as one each."""
    varying = {field for field in KEY_FIELDS if len({s.value_of(field) for s in settings}) > 1}
    if varying & {"epsilon", "rho"}:
        varying.add("budget")
    if any(setting.by != settings[0].by for setting in settings):
        varying.add("by")
    return varying
