"""The privacy budget of a release: what each part spends, and what they spend in all."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.filters import suggestion
from reporter.errors import InputError
from reporter.levels import round_float_noise
from reporter.review.criteria import TOTAL_BUDGET, Criterion
from reporter.review.judgement import Judgement, Verdict
from reporter.review.pairing import budget_key
from reporter.review.verdict import Ruling

NoTotal = Literal[
    "no_privacy",  # a part has ε = ∞
    "undeclared",  # a part has no budget
    "mixed",  # some parts have ε, and others ρ
    "part_missing",  # the input has a part that was not run as the rest of this release was
]

_WHY_NO_TOTAL: dict[NoTotal, str] = {
    "no_privacy": "a part has ε = ∞. Choose a release with privacy by --focus",
    "undeclared": "a part has no budget. Give each table its epsilon or rho",
    "mixed": "some parts have ε and others ρ. State all budgets in one of the two",
    "part_missing": (
        "some parts of the input have no run that goes with the focus. "
        "Choose by --focus an algorithm and a budget that every part was run with"
    ),
}


class Budget(BaseModel):
    """The `[budget]` section, which asks for the total of the parts' budgets."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    disjoint: tuple[str, ...] = ()  # `--by` columns whose values cover different people
    # A larger total fails the review.
    max: Annotated[StrictFloat, Field(gt=0, allow_inf_nan=False)] | None = None
    odds: StrictBool = False  # whether the plain brief says what the total means


@dataclass(frozen=True)
class LedgerRow:
    """What one published table spends on one value of its `--by` columns."""

    setting: int  # its index; of several measures that share the budget, the first
    table: str | None
    by: dict[str, str]  # without the columns of `--tune`
    kind: BudgetKind | None  # None where the budget is not declared, or is infinite
    budget: float | None
    delta: float | None


@dataclass(frozen=True)
class Ledger:
    """The budgets of the focus's release. Only `[budget]` asks for a total and what follows it."""

    kind: BudgetKind | None  # None unless every row has a budget of the same kind
    rows: tuple[LedgerRow, ...]
    disjoint: tuple[str, ...] = ()  # as the input spells them
    limit: float | None = None
    total: float | None = None
    total_delta: float | None = None  # None where no row has a δ
    no_total: NoTotal | None = None  # why there is none, though it was asked for
    # How often, at most, a guess at even odds of whether someone is in the data is right.
    # It is known only for a total ε without δ.
    odds: float | None = None


def ledger_of(settings: Sequence[Setting], release: Sequence[int], asked: Budget | None) -> Ledger:
    """The ledger of the release whose parts have the indices in `release`."""
    rows = tuple(_row(index, settings[index]) for index in _spenders(settings, release))
    kinds = {row.kind for row in rows}
    ledger = Ledger(kind=rows[0].kind if len(kinds) == 1 else None, rows=rows)
    if asked is None:
        return ledger

    disjoint = tuple(_disjoint_column(name, settings) for name in asked.disjoint)
    ledger = replace(ledger, disjoint=disjoint, limit=asked.max)
    parts = [settings[row.setting] for row in rows]
    obstacle = _obstacle_to_total(parts, settings)
    if obstacle:
        return replace(ledger, no_total=obstacle)

    total = total_of(parts, [row.budget or 0 for row in rows], disjoint)
    total_delta = odds = None
    if any(row.delta is not None for row in rows):
        total_delta = total_of(parts, [row.delta or 0 for row in rows], disjoint)
    if ledger.kind == "epsilon" and not total_delta:
        odds = 1 / (1 + math.exp(-total))  # e^ε ÷ (1 + e^ε), in a form that cannot overflow
    return replace(ledger, total=total, total_delta=total_delta, odds=odds)


def total_of(parts: Sequence[Setting], budgets: Sequence[float], disjoint: Sequence[str]) -> float:
    """The most that one person's data can cost, if each part spends the budget beside it.

    `parts` are the settings of a ledger's rows, and `disjoint` is the ledger's. Of parts that
    differ only in disjoint columns a person is in one at most, so the dearest counts. All else
    adds up, since nothing says that it covers other people.
    """
    spending = grouped(zip(parts, budgets, strict=True), lambda pair: _place(pair[0]))
    dearest: dict[Hashable, float] = {}
    for pairs in spending.values():
        part, _ = pairs[0]
        spent = math.fsum(budget for _, budget in pairs)
        overlapping = {item for item in part.subgroup.items() if item[0] not in disjoint}
        # The names of all columns are in the key: a part that lacks a disjoint one covers the
        # people of all its values, and so adds to the parts that have it.
        key = part.table, frozenset(part.subgroup), frozenset(overlapping)
        dearest[key] = max(dearest.get(key, 0), spent)
    return round_float_noise(math.fsum(dearest.values()))


def limit_rulings(ledger: Ledger, focus: int, release: Sequence[int]) -> list[Ruling]:
    """The ruling on the total, if it has a limit. Raises if there is no total to hold to it."""
    if ledger.limit is None:
        return []
    if ledger.no_total:
        raise InputError(
            f"budget.max limits a total that cannot be had: {_WHY_NO_TOTAL[ledger.no_total]}, "
            "or leave out max."
        )
    assert ledger.total is not None
    name = "Total privacy budget"
    rule = Criterion(name=name, metric=TOTAL_BUDGET, max=ledger.limit)
    verdict: Verdict = "pass" if ledger.total <= round_float_noise(ledger.limit) else "fail"
    judgement = Judgement(focus, None, verdict, "observed", ledger.total)
    return [Ruling(name, rule, (judgement,), shared_by=tuple(release))]


def _place(setting: Setting) -> Hashable:
    """A key that the measures of one table and `--by` value share."""
    return setting.table, frozenset(setting.subgroup.items())


def _spenders(settings: Sequence[Setting], release: Sequence[int]) -> list[int]:
    """A setting for each budget that the release spends, in the order of the input's settings."""
    published = [index for index in sorted(release) if not settings[index].derived]
    spenders = []
    for measures in grouped(published, lambda index: _place(settings[index])).values():
        if len({budget_key(settings[index]) for index in measures}) == 1:
            spenders.append(measures[0])
        else:
            spenders += measures  # budgets that differ cannot be one budget that they share
    return spenders


def _row(index: int, setting: Setting) -> LedgerRow:
    return LedgerRow(
        setting=index,
        table=setting.table,
        by=setting.subgroup,
        kind=setting.budget_kind,
        budget=setting.budget,
        delta=setting.delta,
    )


def _obstacle_to_total(parts: Sequence[Setting], settings: Sequence[Setting]) -> NoTotal | None:
    if any(part.no_privacy for part in parts):
        return "no_privacy"
    kinds = {part.budget_kind for part in parts}
    if None in kinds:
        return "undeclared"
    if len(kinds) > 1:
        return "mixed"
    places = {_place(part) for part in parts}
    if any(_place(setting) not in places for setting in settings if not setting.derived):
        return "part_missing"
    return None


def _disjoint_column(name: str, settings: Sequence[Setting]) -> str:
    """The `--by` column that `name` means, in whatever case it is written."""
    columns = dict.fromkeys(column for setting in settings for column in setting.subgroup)
    if name in columns:
        return name
    for column in columns:
        if column.casefold() == name.casefold():
            return column
    tuned = {column.casefold() for setting in settings for column in setting.tuned}
    if name.casefold() in tuned:
        raise InputError(
            f"budget.disjoint: {name!r} is a --tune column. Only one of its values will be "
            "published, so only one is counted. Leave it out."
        )
    remedy = suggestion(name, columns) if columns else f"Give --by {name}, or leave it out."
    raise InputError(f"budget.disjoint: {name!r} is not a --by column. {remedy}")
