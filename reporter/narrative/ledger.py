"""The section "The privacy budget": a line for what each part spends, and the total."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.series import positions
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.review.ledger import Ledger, NoTotal

Heading = Literal[NoTotal, "total", "over_limit", "single", "none_declared", "not_added"]

MOST_LINES = 120
MOST_ON_ONE_PAGE = 20
LONG_RUN = 8  # dates with equal budgets, which share a line
RULES_LITTLE_OUT = 0.99


@dataclass(frozen=True)
class LedgerLine:
    """A row of the printed table of privacy budgets: one table, or dates that spend the same."""

    first: Setting
    last: Setting | None  # None where it is one part
    parts: int
    declared: tuple[Setting, ...]  # the measures of `first` whose noise was declared


@dataclass(frozen=True)
class LedgerView:
    """The content of the section that lists the privacy budget spent on each table."""

    ledger: Ledger
    heading: Heading
    lines: Cut[LedgerLine]
    is_single: bool  # the release has one budget
    is_long: bool  # its table may run over a page break
    has_delta: bool
    has_noise: bool
    lacks_some_noise: bool  # it was not declared for every part
    has_threshold: bool
    other_budgets: bool  # the input also has these parts at other budgets
    odds: int | None  # right guesses in 100, rounded up; None where the total gives no such bound
    rules_little_out: bool


def ledger_view(report: Report) -> LedgerView | None:
    """Decides how the ledger is headed and laid out. None for a report that was stored without."""
    ledger = report.budget
    if ledger is None:
        return None
    parts = [report.settings[row.setting] for row in ledger.rows]
    spent = {(part.part, part.budget) for part in parts}
    in_release = {part.part for part in parts}
    other_budgets = any(
        setting.part in in_release and (setting.part, setting.budget) not in spent
        for setting in report.settings
    )
    rules_little_out = (ledger.odds or 0) >= RULES_LITTLE_OUT
    odds = None
    if ledger.odds and not rules_little_out:
        odds = math.ceil(100 * ledger.odds)  # a bound that is rounded down is no bound
    lines = _lines(parts, [report.settings[index] for index in sorted(report.release)])
    return LedgerView(
        ledger=ledger,
        heading=_heading(ledger, parts),
        lines=cut(lines, MOST_LINES),
        is_single=len(ledger.rows) == 1,
        is_long=len(lines) > MOST_ON_ONE_PAGE,
        has_delta=any(row.delta is not None for row in ledger.rows),
        has_noise=any(line.declared for line in lines),
        lacks_some_noise=not all(line.declared for line in lines),
        has_threshold=any(part.threshold for part in parts),
        other_budgets=other_budgets,
        odds=odds,
        rules_little_out=rules_little_out,
    )


def _heading(ledger: Ledger, parts: list[Setting]) -> Heading:
    if ledger.no_total:
        return ledger.no_total
    if ledger.total is not None:
        return "over_limit" if ledger.limit and ledger.total > ledger.limit else "total"
    if not any(part.budget or part.no_privacy for part in parts):
        return "none_declared"
    return "single" if len(ledger.rows) == 1 else "not_added"


def _lines(parts: list[Setting], release: list[Setting]) -> list[LedgerLine]:
    with_noise = [setting for setting in release if setting.noise_check]
    declared = grouped(with_noise, lambda setting: setting.origin)
    return [
        LedgerLine(
            run[0], run[-1] if run[1:] else None, len(run), tuple(declared.get(run[0].origin, ()))
        )
        for run in _runs(parts)
    ]


def _runs(parts: list[Setting]) -> Iterator[list[Setting]]:
    """The parts that share each line."""
    for _, of_table in groupby(parts, lambda part: part.table):
        table = list(of_table)
        days = positions(map(_date_of, table), "dates")
        dated = [part for part in table if _date_of(part) in days]
        dated.sort(key=lambda part: days[_date_of(part)])
        for _, alike in groupby(dated, lambda part: (part.budget_kind, part.budget, part.delta)):
            run = list(alike)
            if len(run) >= LONG_RUN:
                yield run
            else:
                yield from ([part] for part in run)
        yield from ([part] for part in table if _date_of(part) not in days)


def _date_of(part: Setting) -> str:
    """Its `--by` value, which may be a date only if it is the only one."""
    return " | ".join(part.subgroup.values())
