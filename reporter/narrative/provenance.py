"""The closing sections: what was read and how, what was declared, and which terms need a gloss."""

from dataclasses import dataclass

from reporter.analysis.figures.setting import Setting
from reporter.config.options import Options
from reporter.language.numbers import exact
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.tallies.reading import ColumnUse, Inference, Layout, Source

MOST_INPUTS, FEW_INPUTS = 30, 5
MOST_LAYOUTS, MOST_COLUMNS, MOST_INFERENCES = 8, 40, 12
MOST_NAMED_SOURCES = 2
MOST_BUDGETS = 8


@dataclass(frozen=True)
class LayoutView:
    layout: Layout
    names_sources: bool
    columns: Cut[ColumnUse]
    inferences: Cut[Inference]


@dataclass(frozen=True)
class ProvenanceView:
    inputs: Cut[Source]
    fits_one_page: bool
    layouts: Cut[LayoutView]
    options: tuple[tuple[str, str], ...]
    budgets: Cut[Setting] | None  # a setting at each, if there are several


@dataclass(frozen=True)
class Topics:
    """What this report touches on, so that the method and the glossary cover no more."""

    intervals: bool
    answers: bool
    exchangeability: bool
    plateaus: bool
    rho: bool
    delta: bool
    workloads: bool
    measures: bool
    derived: bool
    baselines: tuple[str | None, ...]


def provenance_view(report: Report) -> ProvenanceView:
    declared = {
        (one.budget_kind or "z", one.budget or 0, one.delta or 0): one
        for one in report.settings
        if one.budget or one.no_privacy
    }
    budgets = [declared[key] for key in sorted(declared)]
    return ProvenanceView(
        inputs=cut(report.inputs, MOST_INPUTS),
        fits_one_page=len(report.inputs) <= FEW_INPUTS,
        layouts=cut(map(layout_view, report.reading.layouts), MOST_LAYOUTS),
        options=_options_in_force(report),
        budgets=cut(budgets, MOST_BUDGETS) if budgets[1:] else None,
    )


def layout_view(layout: Layout) -> LayoutView:
    return LayoutView(
        layout,
        len(layout.sources) <= MOST_NAMED_SOURCES,
        cut(layout.columns, MOST_COLUMNS),
        cut(layout.inferences, MOST_INFERENCES),
    )


def topics_of(report: Report) -> Topics:
    settings, algorithms = report.settings, report.algorithms
    return Topics(
        intervals=any(setting.interval for setting in settings),
        answers=any(setting.size_classes for setting in settings),
        exchangeability=any(one.exchangeability != "untested" for one in algorithms),
        plateaus=any(one.plateau for one in algorithms),
        rho=any(setting.rho for setting in settings),
        delta=any(setting.delta for setting in settings),
        workloads=any(setting.workload for setting in settings),
        measures=any(setting.kind in ("sum", "mean") for setting in settings),
        derived=any(setting.derived for setting in settings) or bool(report.rankings),
        baselines=tuple(one.algorithm for one in algorithms if one.baseline),
    )


def _entries(options: Options) -> dict[str, object]:
    """Without the values that `of` selects, since those are keys."""
    entries: dict[str, object] = {}
    for table in options.tables:
        own = table.model_dump(exclude_defaults=True, exclude={"name", "input"})
        inherited = options.input.model_dump()
        entries |= {f"{table.name} {k}": v for k, v in own.items() if v != inherited.get(k)}
    for entry in (*options.totals, *options.shares, *options.rankings):
        own = entry.model_dump(exclude={"name"})
        own["of"] = tuple(own["of"]) if isinstance(own.get("of"), dict) else own.get("of")
        entries |= {f"{entry.name} {key}": value for key, value in own.items()}
    return entries


def _options_in_force(report: Report) -> tuple[tuple[str, str], ...]:
    """Those that bear on a figure or a page. Criteria and declarations have their own sections."""
    options = report.options
    measures = {one.column: one.kind for one in options.measures} | options.input.measure
    chosen = {
        "tolerance": options.tolerance,
        "target": report.advice and report.advice.target,
        "baselines": options.baselines,
        **options.input.model_dump(exclude_defaults=True, exclude={"column", "measure"}),
        **{f"measure {column}": kind for column, kind in measures.items()},
        "threshold": options.release.threshold,
        **{f"column {role}": name for role, name in options.input.column.items()},
        **_entries(options),
        **{f"focus {field}": value for field, value in options.focus.items()},
        "font": report.look.font,
        "templates": report.look.templates,
    }

    def text(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(value)
        if isinstance(value, dict):
            return ", ".join(f"{key} as {item}" for key, item in value.items())
        return exact(value) if isinstance(value, int | float) else str(value)

    return tuple((name, text(value)) for name, value in chosen.items() if value not in (None, ()))
