"""The plan for a whole release: each part's need, and a split of the budget that passes."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.figures.metric import WITHIN
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.figures.setting_tallies import SizeClass
from reporter.review.coverage import Conditions, classes_with_figure, conditions_of, covers
from reporter.review.criteria import RATIO_TO_PREVIOUS, SIZE_CLASS, Criterion
from reporter.review.judgement import judge
from reporter.review.ledger import Ledger, total_of
from reporter.review.plan.curves import Curve, curve_of, power_of
from reporter.review.plan.limits import limit_of
from reporter.review.plan.parts import CHANCE, Need, PartPlan, SmallerPromise, need_of, two_digits
from reporter.review.verdict import criterion_name

# The first thing to do about a release that does not pass.
Remedy = Literal[
    "move",  # budget between parts, within the total
    "raise",  # the budget
    "lift_limit",  # on the total, which is too low for what the parts need, though none needs more
    "more_trials",  # the budget is enough, and the result was unlucky or undecided
    "measure",  # more budgets, since the need of a failing part is unknown
    "mend",  # a cause that no budget helps
]


@dataclass(frozen=True)
class Plan:
    """The budgets at which a release would pass, wherever criteria limit its error."""

    parts: tuple[PartPlan, ...]
    remedy: Remedy | None  # None where every part passes, within any limit on the total
    # The rest needs a total, from `[budget]`. A part that passes, or that no criterion covers, and
    # whose need is unknown, counts with today's budget.
    needed_total: float | None = None
    fits: bool | None = None  # whether that is within `max`, or else within today's total
    proposed_total: float | None = None
    # The chance that all parts pass together at their proposed budgets.
    proposed_chance: float | None = None
    # Criteria that the proposed budgets would break or leave unmet, such as a limit on ε.
    unmet: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Part:
    """A row of the ledger, with the settings that its budget pays for."""

    index: int
    setting: Setting
    members: list[int]  # its counts, its other measures, and its totals and shares
    curves: list[Curve]
    need: Need | None  # None where no criterion limits its error

    @property
    def passes(self) -> bool:
        return all(curve.today.passes for curve in self.curves)

    @property
    def needed(self) -> float | None:
        return self.need.needed if self.need else None

    def budget_for(self, chance: float) -> float:
        """The lowest budget with that chance of passing, as far as that is known."""
        if self.need and self.need.prospects and self.need.needed:
            return self.need.prospects.budget_for(chance) or self.need.needed
        return self.setting.budget or 0


def plan_of(
    settings: Sequence[Setting],
    criteria: Sequence[Criterion],
    release: Sequence[int],
    ledger: Ledger,
    broken: Collection[int],
) -> Plan | None:
    """The plan for the release whose parts are `release`; None if no criterion limits its error.

    `broken` has the settings whose noise is faulty.
    """
    if not any(limit_of(rule) for rule in criteria):
        return None
    parts = list(_parts(settings, criteria, release, ledger, broken))
    if not any(part.need for part in parts):
        return None
    plan = _with_needed_total(Plan((), _remedy_for_parts(parts)), parts, ledger)
    proposed = _proposed_budgets(plan, parts, ledger)
    if proposed:
        plan = _with_outcome(plan, parts, proposed, ledger)
        plan = replace(plan, unmet=_unmet_after(settings, criteria, parts, proposed))
    rows = []
    for place, part in enumerate(parts):
        if part.need:
            row = _row(settings, part, part.need)
            rows.append(replace(row, proposed=proposed[place] if proposed and row.budget else None))
    return replace(plan, parts=tuple(rows))


def _parts(
    settings: Sequence[Setting],
    criteria: Sequence[Criterion],
    release: Sequence[int],
    ledger: Ledger,
    broken: Collection[int],
) -> Iterator[_Part]:
    curves = _curves_by_setting(settings, criteria, release)
    paid_by = grouped(release, lambda index: _payer(settings[index]))
    for row in ledger.rows:
        setting = settings[row.setting]
        members = paid_by[_payer(setting)]
        part_curves = [curve for index in members for curve in curves.get(index, ())]
        need = None
        if part_curves:
            is_broken = any(index in broken for index in members)
            need = need_of(setting, part_curves, is_broken=is_broken)
        yield _Part(row.setting, setting, members, part_curves, need)


def _payer(setting: Setting) -> object:
    """A key that is shared by all that one budget pays for."""
    return setting.published_table, frozenset(setting.subgroup.items()), setting.budget


def _curves_by_setting(
    settings: Sequence[Setting], criteria: Sequence[Criterion], release: Sequence[int]
) -> dict[int, list[Curve]]:
    """A curve for each criterion on each setting of the release that it covers."""
    by_budget = sorted(range(len(settings)), key=lambda index: settings[index].budget or 0)
    runs = grouped(by_budget, lambda index: settings[index].key_without("epsilon", "rho"))
    curves: dict[int, list[Curve]] = {}
    for number, rule in enumerate(criteria, 1):
        limit = limit_of(rule)
        if limit is None:
            continue
        name = criterion_name(rule, number)
        conditions = conditions_of(settings, rule, name)
        for index in release:
            setting = settings[index]
            if not covers(rule, conditions, setting):
                continue
            same_part = runs[setting.key_without("epsilon", "rho")]
            for size_class in _classes_judged(rule, conditions, setting):
                low = size_class.low if size_class else None
                curve = curve_of(name, rule, limit, settings, index, same_part, low)
                if not (rule.skip_empty and curve.today.judgement.grounds == "no_groups"):
                    curves.setdefault(index, []).append(curve)
    return curves


def _remedy_for_parts(parts: Sequence[_Part]) -> Remedy | None:
    failing = [part for part in parts if not part.passes]
    bases = [part.need.basis for part in failing if part.need]
    if not bases:
        return None
    if "unreachable" in bases:
        return "mend"
    if "unknown" in bases:
        return "measure"
    if any(part.budget_for(CHANCE) > (part.setting.budget or 0) for part in failing):
        return "raise"
    return "more_trials"


def _total(parts: Sequence[_Part], budgets: Sequence[float], ledger: Ledger) -> float:
    return total_of([part.setting for part in parts], budgets, ledger.disjoint)


def _with_needed_total(plan: Plan, parts: Sequence[_Part], ledger: Ledger) -> Plan:
    if ledger.total is None or plan.remedy in ("measure", "mend"):
        return plan
    needed_total = _total(parts, [part.budget_for(CHANCE) for part in parts], ledger)
    fits = needed_total <= (ledger.limit or ledger.total)
    remedy: Remedy | None = plan.remedy
    if remedy == "raise" or ledger.total > (ledger.limit or math.inf):
        if needed_total <= _room(ledger):
            remedy = "move"
        elif remedy != "raise":
            is_known = all(part.needed for part in parts if part.need)
            remedy = "lift_limit" if is_known else "measure"
    return replace(plan, remedy=remedy, needed_total=needed_total, fits=fits)


def _room(ledger: Ledger) -> float:
    """The total that budget can be moved within: today's, unless that is over the limit."""
    return min(ledger.total or 0, ledger.limit or math.inf)


def _proposed_budgets(plan: Plan, parts: Sequence[_Part], ledger: Ledger) -> list[float] | None:
    """A budget for each part, where the remedy is a change of budgets."""
    if plan.remedy == "move":
        return _shared_out(parts, ledger, _room(ledger))
    if plan.remedy != "raise":
        return None
    # For the release to pass 9 times in 10, each of its parts must do better than that.
    planned = sum(part.needed is not None for part in parts)
    budgets = [part.budget_for(CHANCE ** (1 / max(planned, 1))) for part in parts]
    if ledger.total is None:  # without a total, nothing is gained by taking from a part
        pairs = zip(parts, budgets, strict=True)
        return [max(budget, part.setting.budget or 0) for part, budget in pairs]
    if plan.fits and ledger.limit and _total(parts, budgets, ledger) > ledger.limit:
        return _shared_out(parts, ledger, ledger.limit)
    return budgets


def _shared_out(parts: Sequence[_Part], ledger: Ledger, room: float) -> list[float]:
    """The needs, each raised by the same factor until they fill the room."""
    needs = [part.budget_for(CHANCE) for part in parts]

    def raised(factor: float) -> list[float]:
        budgets = []
        for part, need in zip(parts, needs, strict=True):
            budgets.append(two_digits(need * factor, up=False) if part.needed else need)
        return budgets

    low, high = 1.0, room / min(needs) + 1
    while high > low * 1.001:
        middle = math.sqrt(low * high)
        if _total(parts, raised(middle), ledger) <= room:
            low = middle
        else:
            high = middle
    return raised(low)


def _with_outcome(
    plan: Plan, parts: Sequence[_Part], proposed: Sequence[float], ledger: Ledger
) -> Plan:
    chance = 1.0
    for part, budget in zip(parts, proposed, strict=True):
        if part.need and part.need.prospects:
            chance *= part.need.prospects.chance_at(budget)
    total = None if ledger.total is None else _total(parts, proposed, ledger)
    return replace(plan, proposed_total=total, proposed_chance=round(chance, 3))


def _unmet_after(
    settings: Sequence[Setting],
    criteria: Sequence[Criterion],
    parts: Sequence[_Part],
    proposed: Sequence[float],
) -> tuple[str, ...]:
    """The names of the criteria that would stand in the way of a pass at the proposed budgets."""
    unmet = []
    for number, rule in enumerate(criteria, 1):
        name = criterion_name(rule, number)
        conditions = conditions_of(settings, rule, name)
        for part, budget in zip(parts, proposed, strict=True):
            covered = [index for index in part.members if covers(rule, conditions, settings[index])]
            if any(
                _stands_in_way(rule, settings[index], size_class, budget)
                for index in covered
                for size_class in _classes_judged(rule, conditions, settings[index])
            ):
                unmet.append(name)
                break
    return tuple(unmet)


def _classes_judged(
    rule: Criterion, conditions: Conditions, setting: Setting
) -> Sequence[SizeClass | None]:
    """The size classes that a criterion judges one by one, or else None for the whole setting."""
    if SIZE_CLASS not in conditions:
        return [None]
    return classes_with_figure(rule, conditions, setting)


def _stands_in_way(
    rule: Criterion, setting: Setting, size_class: SizeClass | None, budget: float
) -> bool:
    if rule.metric == setting.budget_kind:
        return not rule.low <= budget <= rule.high
    if rule.metric == RATIO_TO_PREVIOUS:
        return budget != setting.budget
    if setting.trials < rule.trials_required:
        return True
    judgement = judge(0, setting, size_class, rule)
    if rule.judges_accuracy and rule.metric != WITHIN and rule.low > 0 and judgement.value:
        # A floor under the error, as a guard against too little noise.
        noise = (setting.budget / budget) ** power_of(setting) if setting.budget else 1
        return bool(judgement.value * noise < rule.low)
    return limit_of(rule) is None and judgement.verdict != "pass"


def _row(settings: Sequence[Setting], part: _Part, need: Need) -> PartPlan:
    setting = part.setting
    return PartPlan(
        setting=part.index,
        table=setting.table,
        by=setting.subgroup,
        kind=setting.budget_kind,
        budget=setting.budget,
        passes=part.passes,
        needed=need.needed,
        basis=need.basis,
        criterion=need.curve.name,
        seen_in=need.seen_in,
        cause=need.cause,
        run_next=need.run_next,
        promises=tuple(_promises(settings, part)),
    )


def _promises(settings: Sequence[Setting], part: _Part) -> Iterator[SmallerPromise]:
    """For each criterion that the part fails: a size from which, or totals in which, it is met."""
    for curve in part.curves:
        today = curve.today
        if today.judgement.verdict != "fail" or today.judgement.size_class is not None:
            continue
        totals = []
        if today.setting.is_published_count:
            for index in part.members:
                total = settings[index]
                is_total = total.derived and total.kind == "count"
                if is_total and judge(index, total, None, curve.rule).verdict == "pass":
                    totals.append(index)
        promise = today.forecast.promise if today.forecast else None
        if promise or totals:
            yield SmallerPromise(curve.name, today.judgement.setting, promise, tuple(totals))
