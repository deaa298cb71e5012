"""`views`, as the templates see it. Each is made when first asked for, so an edition pays only
for what it shows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.advice import Route
from reporter.analysis.findings.grid import SettingGrid
from reporter.analysis.findings.sweeps import LevelMap, Sweep, find_sweeps, level_map
from reporter.analysis.findings.usability import CountRow
from reporter.analysis.findings.warnings import Caveat
from reporter.config.options import Audience
from reporter.levels import rough_limit
from reporter.narrative.advice import AdviceView, RouteView, advice_view, route_view
from reporter.narrative.algorithms import AlgorithmsView, algorithms_view
from reporter.narrative.brief import BriefView, brief_view, swamps
from reporter.narrative.change import ChangeView, change_view
from reporter.narrative.criteria import (
    CriteriaView,
    OutcomeView,
    conditions_of,
    criteria_view,
    digits_of,
    is_share,
    limit_of,
    outcome_view,
    tolerance_of,
)
from reporter.narrative.cutoffs import Cutoffs
from reporter.narrative.derived import DerivedView, derived_view
from reporter.narrative.error_table import ErrorTableView, error_table_view, other_measures
from reporter.narrative.errors import ErrorsView, errors_view
from reporter.narrative.exchangeability import ExchangeView, exchange_view
from reporter.narrative.guide import GuideView, guide_view, size_class_of
from reporter.narrative.headline import HeadlineView, headline_view
from reporter.narrative.inspection import InspectionView, inspection_view
from reporter.narrative.labels import Labels
from reporter.narrative.names import NAME_PARTS, NamePart, extent, name_parts, varying_fields
from reporter.narrative.overview import (
    NeighboursView,
    map_view,
    neighbours_view,
)
from reporter.narrative.plateaus import PlateausView, plateaus_view
from reporter.narrative.provenance import (
    ProvenanceView,
    Topics,
    layout_view,
    provenance_view,
    topics_of,
)
from reporter.narrative.release import PartsView, ReleaseView, parts_view, release_view
from reporter.narrative.rows import Cut
from reporter.narrative.scaled_error import ExampleView, RulerView, example_view, ruler_view
from reporter.narrative.scorecard import sized_by
from reporter.narrative.sizes import SizesView, sizes_view
from reporter.narrative.sweeps import SweepView, sweep_view
from reporter.narrative.tuning import TuningView, tuning_view
from reporter.narrative.verdict import VerdictView, verdict_view
from reporter.narrative.warnings import WarningView, gate_warnings, page_one_warnings, warning_view
from reporter.record.report import Report, refocused
from reporter.review.criteria import Criterion
from reporter.review.verdict import Outcome
from reporter.tallies.request import Allowance


@dataclass(frozen=True)
class Views:
    full: Report
    whole: Report  # the same, or for the brief, as the public may see it
    audience: Audience
    part: int | None = None  # the setting that "the focus" stands for, if not the usual one

    cutoffs = Cutoffs()
    conditions = staticmethod(conditions_of)
    digits = staticmethod(digits_of)
    extent = staticmethod(extent)
    is_share = staticmethod(is_share)
    layout = staticmethod(layout_view)
    limit = staticmethod(limit_of)
    map = staticmethod(map_view)
    sized_by = staticmethod(sized_by)
    swamps = staticmethod(swamps)
    size_class = staticmethod(size_class_of)

    @cached_property
    def report(self) -> Report:
        """The usual focus is that of the sections on scaled error: counts, if there are any."""
        whole = self.whole
        return refocused(
            whole, next(i for i in (self.part, whole.counts_focus, whole.focus) if i is not None)
        )

    @property
    def focus(self) -> Setting:
        return self.report.settings[self.report.focus]

    @property
    def is_public(self) -> bool:
        return self.audience == "plain"

    @property
    def guards(self) -> bool:
        """Whether figures of few groups are held back."""
        return self.is_public and not self.whole.options.release.truth

    @property
    def is_counts(self) -> bool:
        """Whether the focus is of published counts, and not of totals, shares, sums or means."""
        return self.focus.kind == "count" and not self.focus.derived

    @property
    def has_counts(self) -> bool:
        return self.whole.counts_focus is not None

    @property
    def rough_tolerance(self) -> float:
        return rough_limit(self.focus.absolute_tolerance or self.report.options.tolerance)

    @property
    def rough_share(self) -> float:
        return rough_limit(self.whole.options.tolerance)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.whole.options, self.whole.settings)

    @cached_property
    def has_huge_numbers(self) -> bool:
        return max(setting.scale for setting in self.report.settings) >= 10**10

    @cached_property
    def varying(self) -> set[str]:
        return varying_fields(self.report.settings)

    def name_parts(
        self, setting: SettingId, fields: Collection[str] | None, without: Collection[str]
    ) -> list[NamePart]:
        """`fields` may be "all"; by default they are those that tell it from the others."""
        wanted = self.varying if fields is None else NAME_PARTS if fields == "all" else fields
        return name_parts(setting, wanted, without)

    # Page one, and the brief.

    @cached_property
    def headline(self) -> HeadlineView:
        return headline_view(self.report, public=self.guards)

    @cached_property
    def verdict(self) -> VerdictView | None:
        return verdict_view(self.whole)

    @cached_property
    def page_one_warnings(self) -> tuple[Caveat, ...]:
        return page_one_warnings(self.whole)

    @cached_property
    def guide(self) -> GuideView | None:
        return guide_view(self.focus, public=self.is_public)

    @cached_property
    def errors(self) -> ErrorsView:
        return errors_view(self.report, self.guide, public=self.guards)

    @cached_property
    def ruler(self) -> RulerView:
        return ruler_view(self.focus)

    @cached_property
    def level_map(self) -> LevelMap | None:
        return level_map(self.report.settings, self.focus) if self.has_counts else None

    @cached_property
    def parts(self) -> PartsView | None:
        return parts_view(self.whole)

    @cached_property
    def release(self) -> ReleaseView | None:
        return release_view(self.whole, is_brief=self.is_public, public=self.guards)

    @cached_property
    def tuning(self) -> TuningView | None:
        return None if self.is_public else tuning_view(self.whole)

    @cached_property
    def derived(self) -> DerivedView | None:
        return derived_view(self.whole, public=self.guards)

    @property
    def illustrative_counts(self) -> tuple[CountRow, ...]:
        return self.report.analysts_table

    @cached_property
    def other_measures(self) -> Cut[Setting]:
        return other_measures(self.whole)

    def tolerance(self, rule: Criterion) -> Allowance | None:
        return tolerance_of(self.whole, rule)

    @cached_property
    def neighbours(self) -> NeighboursView | None:
        """Page one has room for other settings only where it has no guide."""
        is_wanted = self.focus.guide is None and len(self.report.settings) > 1 and not self.release
        return neighbours_view(self.report) if is_wanted else None

    @cached_property
    def brief(self) -> BriefView:
        return brief_view(self.report, self.guide)

    # The later sections, in the audit's order.

    @cached_property
    def criteria(self) -> CriteriaView | None:
        return criteria_view(self.report, self.audience)

    def outcome(self, outcome: Outcome) -> OutcomeView:
        return outcome_view(self.report, self.audience, outcome)

    @property
    def gate_warnings(self) -> tuple[Caveat, ...]:
        return gate_warnings(self.whole)

    def warning(self, warning: Caveat, of_focus: bool = False) -> WarningView:
        is_shown = any(warning is one for one in self.whole.warnings)
        return warning_view(self.whole if is_shown else self.full, warning, of_focus=of_focus)

    @cached_property
    def change(self) -> ChangeView | None:
        return change_view(self.report, self.audience)

    @cached_property
    def example(self) -> ExampleView:
        return example_view(self.report, self.guide)

    @cached_property
    def sweeps(self) -> list[Sweep]:
        return find_sweeps(self.report.settings, self.report.algorithms, self.report.focus)

    def sweep(self, sweep: Sweep) -> SweepView:
        return sweep_view(self.report, sweep)

    @cached_property
    def exchangeability(self) -> ExchangeView | None:
        return exchange_view(self.report, self.sweeps)

    @cached_property
    def plateaus(self) -> PlateausView | None:
        return plateaus_view(self.report, self.varying)

    @cached_property
    def algorithms(self) -> AlgorithmsView:
        return algorithms_view(self.report)

    @cached_property
    def sizes(self) -> SizesView | None:
        return sizes_view(self.focus, self.whole.size_burden)

    @cached_property
    def advice(self) -> AdviceView | None:
        return advice_view(self.report, self.report.advice) if self.report.advice else None

    def route(self, route: Route) -> RouteView:
        return route_view(self.report, route)

    @cached_property
    def error_table(self) -> ErrorTableView:
        return error_table_view(self.report)

    @cached_property
    def topics(self) -> Topics:
        return topics_of(self.report)

    @cached_property
    def provenance(self) -> ProvenanceView:
        return provenance_view(self.report)

    def inspection(self, grid: SettingGrid) -> InspectionView:
        return inspection_view(self.report, grid)
