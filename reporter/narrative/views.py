"""The object that templates know as `views`: the way to the view of every section."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.advice import Route
from reporter.analysis.findings.grid import SettingGrid
from reporter.analysis.findings.sweeps import LevelMap, Sweep, find_sweeps, level_map
from reporter.analysis.findings.usability import CountRow
from reporter.analysis.findings.warnings import Caveat
from reporter.compat.brief import swamps
from reporter.config.options import Audience
from reporter.levels import rough_limit
from reporter.narrative.advice import AdviceView, RouteView, advice_view, route_view
from reporter.narrative.algorithms import AlgorithmsView, algorithms_view
from reporter.narrative.brief import BriefView, brief_view
from reporter.narrative.change import ChangeView, change_view
from reporter.narrative.criteria import (
    CriteriaView,
    OutcomeView,
    conditions_of,
    criteria_view,
    digits_of,
    fewest_digits,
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
from reporter.narrative.first_page import FirstPageView, first_page_view
from reporter.narrative.guide import GuideView, guide_view, size_class_of
from reporter.narrative.headline import HeadlineView, headline_view
from reporter.narrative.inspection import InspectionView, inspection_view
from reporter.narrative.labels import Labels
from reporter.narrative.ledger import LedgerView, ledger_view
from reporter.narrative.names import NAME_PARTS, NamePart, extent, name_parts, varying_fields
from reporter.narrative.noise import NoiseRow, NoiseView, noise_row, noise_view
from reporter.narrative.overview import (
    NeighboursView,
    map_view,
    neighbours_view,
)
from reporter.narrative.plan import CurveView, PlanView, curve_view, plan_view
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
from reporter.narrative.scaled_error import (
    ExampleView,
    LevelRow,
    RulerView,
    example_of_input,
    example_view,
    level_rows,
    ruler_view,
)
from reporter.narrative.scorecard import sized_by
from reporter.narrative.sizes import SizesView, sizes_view
from reporter.narrative.standing import standing_of_part
from reporter.narrative.sweeps import SweepView, sweep_view
from reporter.narrative.tuning import TuningView, tuning_view
from reporter.narrative.verdict import Standing, VerdictView, verdict_view
from reporter.narrative.warnings import WarningView, gate_warnings, page_one_warnings, warning_view
from reporter.record.report import Report, refocused
from reporter.record.storage import to_json
from reporter.review.criteria import Criterion
from reporter.review.verdict import Outcome
from reporter.tallies.request import Allowance

IDENTIFIER_LENGTH = 12  # hexadecimal digits


@dataclass(frozen=True)
class Views:
    """The views of one report, for one audience.

    A view holds what a section says: which case applies, with which rows and values. It is None
    where the section has nothing to say. Each is made when first asked for, so an edition pays
    only for what it shows.
    """

    unredacted: Report  # with every figure
    visible: Report  # the same, or for the brief, as the public may see it
    audience: Audience
    part: int | None = None  # the setting that "the focus" stands for, if not the usual one

    cutoffs = Cutoffs()

    # Functions that templates call.
    conditions = staticmethod(conditions_of)
    digits = staticmethod(digits_of)
    extent = staticmethod(extent)
    fewest_digits = staticmethod(fewest_digits)
    is_share = staticmethod(is_share)
    layout = staticmethod(layout_view)
    limit = staticmethod(limit_of)
    map = staticmethod(map_view)
    sized_by = staticmethod(sized_by)
    swamps = staticmethod(swamps)

    @cached_property
    def report(self) -> Report:
        """The visible report, with its focus on the setting that the sections are about.

        The usual focus is that of the sections on scaled error: counts, if there are any.
        """
        if self.part is not None:
            return refocused(self.visible, self.part)
        if self.visible.counts_focus is not None:
            return refocused(self.visible, self.visible.counts_focus)
        return self.visible

    @property
    def focus(self) -> Setting:
        """The setting that the sections are about."""
        return self.report.settings[self.report.focus]

    @property
    def is_public(self) -> bool:
        """Whether this is the plain brief, which is written to be published."""
        return self.audience == "plain"

    @property
    def hides_small_groups(self) -> bool:
        """Whether figures of few groups are held back."""
        return self.is_public and not self.visible.options.release.truth

    @property
    def is_counts(self) -> bool:
        """Whether the focus is of published counts, and not of totals, shares, sums or means."""
        return self.focus.is_published_count

    @property
    def has_counts(self) -> bool:
        """Whether any setting is of counts, and so has a scaled error."""
        return self.visible.counts_focus is not None

    @property
    def has_medians(self) -> bool:
        """Whether any setting is of medians, which no sentence may call means."""
        return any(setting.kind == "median" for setting in self.visible.settings)

    @property
    def rough_tolerance(self) -> float:
        """The error up to which an answer of the focus is rough, and not yet unreliable."""
        return rough_limit(self.focus.absolute_tolerance or self.report.options.tolerance)

    @property
    def rough_share(self) -> float:
        """The relative error up to which a count is rough, and not yet unreliable."""
        return rough_limit(self.visible.options.tolerance)

    @cached_property
    def labels(self) -> Labels:
        """What tables, measures and values are called on the page."""
        return Labels(self.visible.options, self.visible.settings)

    @cached_property
    def has_huge_numbers(self) -> bool:
        """Whether some dataset has ten billion records or more."""
        return max(setting.scale for setting in self.report.settings) >= 10**10

    @cached_property
    def varying(self) -> set[str]:
        """The fields that tell the report's settings apart."""
        return varying_fields(self.report.settings)

    def name_parts(
        self, setting: SettingId, fields: Collection[str] | None, without: Collection[str]
    ) -> list[NamePart]:
        """The fields by which to name a setting.

        `fields` may be "all". If it is None, they are those that tell the settings apart.
        """
        if fields is None:
            fields = self.varying
        elif fields == "all":
            fields = NAME_PARTS
        return name_parts(setting, fields, without)

    # Page one, and the brief.

    @cached_property
    def first_page(self) -> FirstPageView:
        """Page one of the review, and of the audit of a release."""
        is_tight = self.plan is not None and self.plan.heading == "tight"
        return first_page_view(self.visible, is_tight=is_tight)

    @property
    def opens_with_sweep(self) -> bool:
        """Whether page one is that of the audit of a sweep, or of several algorithms."""
        return self.audience == "audit" and self.algorithms.first_page is not None

    def standing(self, part: int) -> Standing:
        """The verdict on one part, whatever that on the total budget."""
        return standing_of_part(self.visible, part)

    @property
    def is_by_date(self) -> bool:
        """Whether the parts of the release are dates, and nothing else."""
        series = self.visible.series
        if series is None or series.order != "dates":
            return False
        return len(series.settings) == len(self.visible.release)

    @cached_property
    def identifier(self) -> str:
        """The start of the SHA-256 of report.json."""
        return hashlib.sha256(to_json(self.unredacted)).hexdigest()[:IDENTIFIER_LENGTH]

    @cached_property
    def level_rows(self) -> list[LevelRow]:
        """Each level of scaled error, with what it would mean for the focus's dataset."""
        return level_rows(self.focus, self.visible.options.tolerance)

    @cached_property
    def headline(self) -> HeadlineView:
        """Which published counts are dependable."""
        return headline_view(self.report, public=self.hides_small_groups)

    @cached_property
    def verdict(self) -> VerdictView | None:
        """The review's verdict, and what it covers."""
        return verdict_view(self.visible)

    @cached_property
    def page_one_warnings(self) -> tuple[Caveat, ...]:
        """The warnings that the templates of release 0.2 put in a box on page one."""
        return page_one_warnings(self.visible)

    @cached_property
    def guide(self) -> GuideView | None:
        """How far the focus's published counts can be trusted, by their size."""
        return guide_view(self.focus, public=self.is_public)

    @cached_property
    def errors(self) -> ErrorsView:
        """The focus's noise, missing groups, bias and negative counts."""
        return errors_view(self.report, self.guide, public=self.hides_small_groups)

    @cached_property
    def ruler(self) -> RulerView:
        """Where the focus's scaled error lies among the levels."""
        return ruler_view(self.focus)

    @cached_property
    def level_map(self) -> LevelMap | None:
        """The level of error at each scale and budget around the focus."""
        return level_map(self.report.settings, self.focus) if self.has_counts else None

    @cached_property
    def parts(self) -> PartsView | None:
        """Which parts of the release are served worst and best."""
        return parts_view(self.visible)

    @cached_property
    def release(self) -> ReleaseView | None:
        """Page one of a release that has several parts."""
        return release_view(self.visible, is_brief=self.is_public, public=self.hides_small_groups)

    @cached_property
    def tuning(self) -> TuningView | None:
        """The values that were tried, and the best of them. The brief leaves them out."""
        return None if self.is_public else tuning_view(self.visible)

    @cached_property
    def derived(self) -> DerivedView | None:
        """The accuracy of totals, shares and rankings worked out from the counts."""
        return derived_view(self.visible, public=self.hides_small_groups)

    @property
    def illustrative_counts(self) -> tuple[CountRow, ...]:
        """Counts of several sizes, each with the error to expect."""
        return self.report.analysts_table

    @cached_property
    def other_measures(self) -> Cut[Setting]:
        """The settings that are not of counts."""
        return other_measures(self.visible)

    def size_class(self, low: float) -> tuple[int, int]:
        """The first and the last true answer of the class that starts at `low`."""
        return size_class_of(low, self.report.settings)

    def tolerance(self, rule: Criterion) -> Allowance | None:
        """The error that a criterion allows each answer."""
        return tolerance_of(self.visible, rule)

    @cached_property
    def neighbours(self) -> NeighboursView | None:
        """A few other settings, for which page one has room only where it has no guide."""
        if self.focus.guide is None and len(self.report.settings) > 1 and not self.release:
            return neighbours_view(self.report)
        return None

    @cached_property
    def brief(self) -> BriefView:
        """All that the plain brief says."""
        return brief_view(self.unredacted, self.report, self.guide)

    # The later sections, in the audit's order.

    @cached_property
    def criteria(self) -> CriteriaView | None:
        """The outcome of every criterion."""
        return criteria_view(self.report, self.audience)

    @cached_property
    def noise(self) -> NoiseView | None:
        """The measured errors beside the noise that was declared."""
        return noise_view(self.visible, self.audience)

    def noise_row(self, index: int) -> NoiseRow | None:
        """The check of one setting's noise, if that was declared."""
        setting = self.visible.settings[index]
        return noise_row(setting, setting.noise_check) if setting.noise_check else None

    def outcome(self, outcome: Outcome) -> OutcomeView:
        """One criterion's outcome, with its reasons."""
        return outcome_view(self.report, self.audience, outcome)

    @cached_property
    def plan(self) -> PlanView | None:
        """What would make the release pass. It comes from the true data, so it is never public."""
        return None if self.is_public else plan_view(self.visible)

    @cached_property
    def curve(self) -> CurveView | None:
        """How many of the focus's counts would be close at other budgets."""
        return None if self.is_public else curve_view(self.report)

    @cached_property
    def ledger(self) -> LedgerView | None:
        """What each part spends of the privacy budget, and the total."""
        return ledger_view(self.unredacted)

    @property
    def gate_warnings(self) -> tuple[Caveat, ...]:
        """The warnings that `reporter check` prints."""
        return gate_warnings(self.visible)

    def warning(self, warning: Caveat, of_focus: bool = False) -> WarningView:
        """The facts behind a warning: of its worst setting, or with `of_focus`, of the focus."""
        is_visible = any(warning is visible for visible in self.visible.warnings)
        report = self.visible if is_visible else self.unredacted
        return warning_view(report, warning, of_focus=of_focus)

    @staticmethod
    def without_reach(view: WarningView) -> WarningView:
        """The same facts, with nothing on which other settings the warning touches."""
        return replace(view, reach=None, names_worst=False, own_share=None)

    @cached_property
    def change(self) -> ChangeView | None:
        """What has changed since the previous release."""
        return change_view(self.report, self.audience)

    @cached_property
    def example(self) -> ExampleView:
        """The worked example of how to read a scaled error."""
        return example_view(self.report, self.guide)

    @cached_property
    def worked_example(self) -> ExampleView:
        """That example on this input's sizes, unless `[example]` gives a question or a share."""
        return example_of_input(self.report, self.guide) or self.example

    @cached_property
    def sweeps(self) -> list[Sweep]:
        """The charts of error against scale or budget that the settings allow."""
        return find_sweeps(self.report.settings, self.report.algorithms, self.report.focus)

    def sweep(self, sweep: Sweep) -> SweepView:
        """What one of those charts shows."""
        for known, view in zip(self.sweeps, self._sweep_views, strict=True):
            if known is sweep:
                return view
        return sweep_view(self.report, sweep)

    @cached_property
    def _sweep_views(self) -> list[SweepView]:
        # Every sentence about a chart asks for its view, which goes through all the settings.
        return [sweep_view(self.report, sweep) for sweep in self.sweeps]

    @cached_property
    def exchangeability(self) -> ExchangeView | None:
        """Whether more records and more budget can stand in for each other."""
        return exchange_view(self.report, self.sweeps)

    @cached_property
    def plateaus(self) -> PlateausView | None:
        """Where more records or budget stops helping."""
        return plateaus_view(self.report, self.varying)

    @cached_property
    def algorithms(self) -> AlgorithmsView:
        """How the algorithms compare."""
        return algorithms_view(self.report)

    @cached_property
    def sizes(self) -> SizesView | None:
        """How the error falls on small and large true counts."""
        return sizes_view(self.focus, self.visible.size_burden)

    @cached_property
    def advice(self) -> AdviceView | None:
        """What it would take to reach the target error."""
        return advice_view(self.report, self.report.advice) if self.report.advice else None

    def route(self, route: Route) -> RouteView:
        """The grounds for one way to the target: more budget, or more records."""
        return route_view(self.report, route)

    @cached_property
    def error_table(self) -> ErrorTableView:
        """The table of every setting's scaled error."""
        return error_table_view(self.report)

    @cached_property
    def topics(self) -> Topics:
        """What the method and the glossary need to cover."""
        return topics_of(self.report)

    @cached_property
    def provenance(self) -> ProvenanceView:
        """What was read, and with which options."""
        return provenance_view(self.report)

    def inspection(self, grid: SettingGrid) -> InspectionView:
        """What `reporter inspect` prints."""
        return inspection_view(self.report, grid)

    # The names that release 0.2 gave these, which users' templates may use.

    @property
    def full(self) -> Report:
        """The earlier name of `unredacted`."""
        return self.unredacted

    @property
    def whole(self) -> Report:
        """The earlier name of `visible`."""
        return self.visible

    @property
    def guards(self) -> bool:
        """The earlier name of `hides_small_groups`."""
        return self.hides_small_groups
