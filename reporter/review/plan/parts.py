"""The budget that one part of a release needs, and what else would let it pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Literal

import numpy as np

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import Setting
from reporter.analysis.forecast.limits import Obstacle, Promise
from reporter.analysis.forecast.outlook import FURTHEST
from reporter.analysis.forecast.pattern import Departure
from reporter.levels import round_float_noise, rounded
from reporter.review.plan.curves import Curve, power_of
from reporter.tallies.tables import Floats

Basis = Literal["measured", "estimated", "unknown", "unreachable"]
Cause = Literal[
    Departure,
    Obstacle,
    "no_budget",  # none is declared, or it is infinite
    "broken_noise",
    "no_answers",  # the input is a table of errors
    "not_counted",  # a stored report was made without this criterion
    "not_judged",  # the criterion has no value for this part
]

CHANCE = 0.9  # that a fresh release passes
HIGHER_BUDGETS = (2, 4, 10)  # to run next, as factors of the signal
NOTABLE_SPARE = 0.8  # of its budget: a part that needs less has some to spare
LOWER_BUDGETS = (0.25, 0.5)
_STEP = 0.005  # between the logarithms of the budgets that are tried


@dataclass(frozen=True)
class SmallerPromise:
    """A criterion that a table fails, with the weaker accuracy claim that it does meet."""

    criterion: str  # its name
    setting: int  # the index of the counts, measure, total or share that misses it
    promise: Promise | None  # None where no size meets it
    totals: tuple[int, ...]  # the settings of configured totals that meet it today


@dataclass(frozen=True)
class PartPlan:
    """The budget that one table needs or can spare, for one value of its `--by` columns."""

    setting: int  # its index
    table: str | None
    by: dict[str, str]
    kind: BudgetKind | None
    budget: float | None
    passes: bool  # today, in all the criteria that limit its error
    # The lowest budget at which 9 in 10 fresh releases would pass; None unless the basis gives one.
    needed: float | None
    basis: Basis
    criterion: str  # the name of the one that asks the most, or that cannot be planned for
    seen_in: int  # the setting that decides that, and where `cause` was seen
    cause: Cause | None = None  # why the basis is "unknown" or "unreachable"
    run_next: tuple[float, ...] = ()  # budgets whose runs would let the answer be measured
    proposed: float | None = None  # its budget in the plan's new split
    promises: tuple[SmallerPromise, ...] = ()


@dataclass(frozen=True)
class Prospects:
    """The chance that a part passes, at budgets close enough together to read it from."""

    log_budgets: Floats
    chances: Floats  # of all its criteria together

    def budget_for(self, chance: float) -> float | None:
        """The lowest budget with that chance, to two digits; None if there is none."""
        is_enough = self.chances >= chance
        if not is_enough.any():
            return None
        return two_digits(math.exp(self.log_budgets[is_enough.argmax()]), up=True)

    @property
    def starts_at_edge(self) -> bool:
        """Whether nothing is known of any budget below the lowest that is enough."""
        return not self.chances[: (self.chances >= CHANCE).argmax()].any()

    def chance_at(self, budget: float) -> float:
        """The chance of passing at a budget."""
        return float(np.interp(math.log(budget) + 1e-9, self.log_budgets, self.chances))


def two_digits(value: float, *, up: bool) -> float:
    """A budget rounded up or down to two significant digits."""
    rounding = Context(prec=2, rounding=ROUND_CEILING if up else ROUND_FLOOR)
    return float(rounding.create_decimal(Decimal(repr(round_float_noise(value)))))


def prospects_of(curves: Sequence[Curve]) -> Prospects:
    """The prospects of a part with a budget, from the curves of all its criteria."""
    run = [point.log_budget for curve in curves for point in curve.points]
    reach = math.log(FURTHEST) / curves[0].power
    log_budgets = np.union1d(np.arange(min(run) - reach, max(run) + reach, _STEP), run)
    chances = np.ones_like(log_budgets)
    for curve in curves:
        chances *= curve.chances(log_budgets)
    return Prospects(log_budgets, chances)


@dataclass(frozen=True)
class Need:
    """The privacy budget that one table needs in order to pass, and how that is known."""

    needed: float | None
    basis: Basis
    curve: Curve  # that decides it
    cause: Cause | None = None
    run_next: tuple[float, ...] = ()
    prospects: Prospects | None = None  # only with `needed`

    @property
    def seen_in(self) -> int:
        """The setting that decides it: for a cause, the one at the highest budget."""
        point = self.curve.points[-1] if self.cause else self.curve.today
        return point.judgement.setting


def need_of(part: Setting, curves: Sequence[Curve], *, is_broken: bool) -> Need:
    """The budget that a part needs. `is_broken` says that its noise is faulty."""
    worst = max(curves, key=lambda curve: (not curve.today.passes, curve.today.excess))
    if not part.budget:
        return Need(None, "unknown", worst, "no_budget")
    if is_broken:
        return Need(None, "unknown", worst, "broken_noise")
    for curve in curves:
        if curve.has_stopped_falling:
            return Need(None, "unreachable", curve, _cause(curve))

    prospects = prospects_of(curves)
    needed = prospects.budget_for(CHANCE)
    run = sorted({point.setting.budget or 0 for curve in curves for point in curve.points})
    if needed is None:
        curve = min(curves, key=lambda curve: curve.chances(prospects.log_budgets).max())
        cause = _cause(curve)
        higher = () if cause == "not_judged" else _scaled(run[-1], HIGHER_BUDGETS, part)
        return Need(None, "unknown", curve, cause, higher)

    just_below = np.array([math.log(needed) - 0.1])
    curve = min(curves, key=lambda curve: curve.chances(just_below)[0])
    is_near_today = NOTABLE_SPARE * part.budget < needed <= two_digits(part.budget, up=True)
    if is_near_today and prospects.starts_at_edge:
        # It passes, and nothing shows how it would fare on less.
        return Need(None, "unknown", curve, _cause(curve), _scaled(run[0], LOWER_BUDGETS, part))
    is_measured = len(run) > 1 and run[0] <= needed <= two_digits(run[-1], up=True)
    return Need(needed, "measured" if is_measured else "estimated", curve, prospects=prospects)


def _scaled(budget: float, factors: Sequence[float], part: Setting) -> tuple[float, ...]:
    return tuple(rounded(budget * factor ** (1 / power_of(part)), 2) for factor in factors)


def _cause(curve: Curve) -> Cause:
    """Why the errors at the highest budget that was run cannot be rescaled."""
    last = curve.points[-1]
    pattern = last.setting.error_pattern
    if not last.setting.size_classes:
        return "no_answers"
    if pattern is None or last.forecast is None:
        return "not_counted"
    if last.judgement.value is None and last.judgement.verdict != "fail":
        return "not_judged"
    if pattern.departure == "few_answers" and pattern.drops_groups:
        return "dropped_groups"
    if last.is_plain and last.passes and last.forecast.most_noise < FURTHEST:
        return "dropped_groups" if pattern.drops_groups else "poor_fit"
    if last.is_plain:
        return "out_of_range"
    return pattern.departure or last.forecast.obstacle or "few_answers"
