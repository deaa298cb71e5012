"""The closing sections: what was read and how, what was declared, and which terms need a gloss."""

from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting
from reporter.config.options import Options
from reporter.language.numbers import exact
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.tallies.reading import ColumnUse, Inference, Layout, Source

MOST_INPUTS = 30
FEW_INPUTS = 5  # with no more, the section is kept on one page
MOST_LAYOUTS = 8
MOST_COLUMNS = 40
MOST_INFERENCES = 12
MOST_NAMED_SOURCES = 2
MOST_BUDGETS = 8


@dataclass(frozen=True)
class LayoutView:
    """How the columns of some inputs were read."""

    layout: Layout
    names_sources: bool  # those inputs are few enough to name
    columns: Cut[ColumnUse]
    inferences: Cut[Inference]  # what was worked out, and not stated in the input


@dataclass(frozen=True)
class ProvenanceView:
    """What was read, how, and with which options."""

    inputs: Cut[Source]
    fits_one_page: bool
    layouts: Cut[LayoutView]
    options: tuple[tuple[str, str], ...]  # the name and the value of each, as text
    budgets: Cut[Setting] | None  # a setting at each, if there are several


@dataclass(frozen=True)
class Topics:
    """The subjects that a report covers, by which its method and glossary are cut to fit."""

    intervals: bool
    answers: bool  # the input holds single answers, and not only their errors
    exchangeability: bool
    plateaus: bool
    rho: bool
    delta: bool
    workloads: bool
    measures: bool  # sums, means or medians
    derived: bool  # totals, shares or rankings
    baselines: tuple[str | None, ...]  # the algorithms that serve as such


def provenance_view(report: Report) -> ProvenanceView:
    """Lists the inputs, their layouts, the options and the budgets, as far as they fit."""
    budgets = _setting_at_each_budget(report)
    return ProvenanceView(
        inputs=cut(report.inputs, MOST_INPUTS),
        fits_one_page=len(report.inputs) <= FEW_INPUTS,
        layouts=cut(map(layout_view, report.reading.layouts), MOST_LAYOUTS),
        options=_options_in_force(report),
        budgets=cut(budgets, MOST_BUDGETS) if len(budgets) > 1 else None,
    )


def _setting_at_each_budget(report: Report) -> list[Setting]:
    """In order of the kind of budget, and then of its size."""
    by_budget = {}
    for setting in report.settings:
        if setting.budget or setting.no_privacy:
            kind = setting.budget_kind or "z"  # so that no privacy comes last
            by_budget[kind, setting.budget or 0, setting.delta or 0] = setting
    return [by_budget[budget] for budget in sorted(by_budget)]


def layout_view(layout: Layout) -> LayoutView:
    """Cuts a layout's columns and inferences to what fits."""
    return LayoutView(
        layout,
        len(layout.sources) <= MOST_NAMED_SOURCES,
        cut(layout.columns, MOST_COLUMNS),
        cut(layout.inferences, MOST_INFERENCES),
    )


def topics_of(report: Report) -> Topics:
    """Finds which topics the report touches on."""
    settings, algorithms = report.settings, report.algorithms
    return Topics(
        intervals=any(setting.interval for setting in settings),
        answers=any(setting.size_classes for setting in settings),
        exchangeability=any(findings.exchangeability != "untested" for findings in algorithms),
        plateaus=any(findings.plateau for findings in algorithms),
        rho=any(setting.rho for setting in settings),
        delta=any(setting.delta for setting in settings),
        workloads=any(setting.workload for setting in settings),
        measures=any(setting.kind in ("sum", "mean", "median") for setting in settings),
        derived=any(setting.derived for setting in settings) or bool(report.rankings),
        baselines=tuple(findings.algorithm for findings in algorithms if findings.baseline),
    )


def _table_options(options: Options) -> dict[str, object]:
    """The options of each table, where they differ from those of the whole input."""
    inherited = options.input.model_dump()
    entries: dict[str, object] = {}
    for table in options.tables:
        given = table.model_dump(exclude_defaults=True, exclude={"name", "input"})
        for key, value in given.items():
            if value != inherited.get(key):
                entries[f"{table.name} {key}"] = value
    return entries


def _derived_options(options: Options) -> dict[str, object]:
    """The options of each total, share and ranking."""
    entries: dict[str, object] = {}
    for derived in (*options.totals, *options.shares, *options.rankings):
        given = derived.model_dump(exclude={"name"})
        selected = given.get("of")
        # Only the columns of `of` are shown, since the values that it selects are keys of groups.
        given["of"] = tuple(selected) if isinstance(selected, dict) else selected
        for key, value in given.items():
            entries[f"{derived.name} {key}"] = value
    return entries


def _options_in_force(report: Report) -> tuple[tuple[str, str], ...]:
    """The options that bear on a figure or a page, but for criteria and declarations."""
    options = report.options
    measures = {measure.column: measure.kind for measure in options.measures}
    measures |= options.input.measure
    chosen = {
        "tolerance": options.tolerance,
        "absolute_tolerance": options.absolute_tolerance,
        "target": report.advice and report.advice.target,
        "baselines": options.baselines,
        **options.input.model_dump(exclude_defaults=True, exclude={"column", "measure"}),
        **{f"measure {column}": kind for column, kind in measures.items()},
        "threshold": options.release.threshold,
        **{f"column {role}": name for role, name in options.input.column.items()},
        **_table_options(options),
        **_derived_options(options),
        **{f"focus {field}": value for field, value in options.focus.items()},
        "font": report.look.font,
        "templates": report.look.templates,
    }
    return tuple(
        (name, _as_text(value)) for name, value in chosen.items() if value not in (None, ())
    )


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, dict):
        return ", ".join(f"{key} as {item}" for key, item in value.items())
    if isinstance(value, int | float):
        return exact(value)
    return str(value)
