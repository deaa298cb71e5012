"""The section "The plan": what would make the release pass, and what another budget would give."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.forecast.pattern import ErrorPattern
from reporter.narrative.rows import Cut, cut, sole
from reporter.narrative.warnings import BROKEN_NOISE
from reporter.record.report import Report
from reporter.review.plan.curves import power_of
from reporter.review.plan.parts import CHANCE, NOTABLE_SPARE, Cause, PartPlan, SmallerPromise
from reporter.review.plan.split import Plan, Remedy

# Where every part passes: by luck, with budget to spare, or with no more to say.
Heading = Literal[Remedy, "tight", "spare", "enough"]

MOST_ROWS = 24
MOST_NAMED = 4  # parts, promises or causes in a list of sentences
_TWICE = 0.5  # the factor of noise that the chart's heading quotes


@dataclass(frozen=True)
class CauseView:
    """The reason that the plan can recommend no budget for some tables, with one as its example."""

    part: PartPlan
    cause: Cause
    setting: Setting  # in which it was seen
    pattern: ErrorPattern | None  # of that setting's errors
    others: int  # further parts with the same cause

    @property
    def grows_with_size(self) -> bool:
        """Whether larger answers were seen to be further off than smaller ones."""
        pattern = self.pattern
        return pattern is not None and (pattern.larger_error or 0) > (pattern.smaller_error or 0)

    @property
    def bias(self) -> float:
        """By how much larger answers were seen to lean, in either direction."""
        return abs(self.pattern.larger_bias or 0) if self.pattern else 0

    @property
    def runs_low(self) -> bool:
        """Whether larger answers were seen to be too low on average."""
        return self.pattern is not None and (self.pattern.larger_bias or 0) < 0


@dataclass(frozen=True)
class PlanView:
    """The content of the section on what would make a release pass: remedies, and budgets."""

    plan: Plan
    heading: Heading
    rows: Cut[PartPlan]  # those that fail first
    changes: Cut[PartPlan]  # the parts whose budget the plan changes, the largest rise first
    is_single: bool  # the release has one budget
    is_measured: bool  # every changed budget lies between budgets that were run
    keeps_total: bool  # the new split adds up to exactly today's total
    is_likely: bool  # the whole release would pass 9 times in 10
    promises: Cut[SmallerPromise]
    causes: Cut[CauseView]  # of the parts that fail, or else of those that pass


@dataclass(frozen=True)
class CurveView:
    """The share of a setting's counts that would be within the tolerance, against its budget."""

    setting: Setting
    budgets: tuple[float, ...]
    shares: tuple[float, ...]
    today: float  # the share that was measured
    higher_budget: float  # at which the noise is halved
    higher_share: float
    needed: float | None  # the budget that the plan names for it


def plan_view(report: Report) -> PlanView | None:
    """Decides what the plan's section and `reporter check` say."""
    plan = report.plan
    if plan is None:
        return None
    parts = sorted(plan.parts, key=lambda part: (part.passes, -_rise(part)))
    changes = [part for part in parts if part.proposed and part.proposed != part.budget]
    promises = [promise for part in parts for promise in part.promises]
    total = report.budget.total if report.budget else None
    return PlanView(
        plan=plan,
        heading=plan.remedy or _heading_of_pass(plan),
        rows=cut(parts, MOST_ROWS),
        changes=cut(changes, MOST_NAMED),
        is_single=report.budget is not None and len(report.budget.rows) == 1,
        is_measured=sole(part.basis for part in changes) == "measured",
        keeps_total=total is not None and plan.proposed_total == total,
        is_likely=(plan.proposed_chance or 0) >= CHANCE - 0.01,
        promises=cut(promises, MOST_NAMED),
        causes=cut(_causes(report, parts), MOST_NAMED),
    )


def _rise(part: PartPlan) -> float:
    """How many times its budget a part is given, or else needs."""
    wanted = part.proposed or part.needed
    return wanted / part.budget if wanted and part.budget else 1


def _heading_of_pass(plan: Plan) -> Heading:
    rises = [_rise(part) for part in plan.parts]
    if max(rises) > 1:
        return "tight"
    return "spare" if min(rises) <= NOTABLE_SPARE else "enough"


def _causes(report: Report, parts: list[PartPlan]) -> list[CauseView]:
    failing = [part for part in parts if not part.passes and part.cause]
    alike: dict[tuple[Cause, str], list[PartPlan]] = {}
    for part in failing or parts:
        if part.cause:
            alike.setdefault((part.cause, part.basis), []).append(part)
    causes = []
    for (cause, _), (first, *others) in alike.items():
        setting = report.settings[first.seen_in]
        causes.append(CauseView(first, cause, setting, setting.error_pattern, len(others)))
    return sorted(causes, key=lambda view: view.part.basis != "unreachable")


def curve_view(report: Report) -> CurveView | None:
    """The chart for the focus; None unless its errors are plain noise that is not broken."""
    setting = report.settings[report.focus]
    if not setting.budget_curve or not setting.budget or setting.within_tolerance_share is None:
        return None
    if any(warning.touches_focus and warning.code in BROKEN_NOISE for warning in report.warnings):
        return None
    points = sorted(setting.budget_curve, key=lambda point: -point.noise)
    budgets = tuple(setting.budget / point.noise ** (1 / power_of(setting)) for point in points)
    place = [point.noise for point in points].index(_TWICE)
    needs = {part.setting: part.needed for part in report.plan.parts} if report.plan else {}
    needed = needs.get(report.focus)
    if needed and not budgets[0] <= needed <= budgets[-1]:
        needed = None
    today = setting.within_tolerance_share
    return CurveView(
        setting=setting,
        budgets=budgets,
        shares=tuple(point.within_share for point in points),
        today=today,
        higher_budget=budgets[place],
        higher_share=max(points[place].within_share, today),
        needed=needed,
    )
