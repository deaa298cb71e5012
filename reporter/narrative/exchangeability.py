"""Error against records × budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.exchangeability import ALIKE, Pair
from reporter.analysis.findings.sweeps import Sweep
from reporter.language.numbers import digits_to_tell
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

Heading = Literal[
    "untested", "holds", "holds_except", "breaks", "breaks_for", "holds_for", "unclear"
]

MOST_ALGORITHMS = 20
ROOMY_ROWS = 6
MOST_WITH_PAIRS = 6


@dataclass(frozen=True)
class ExchangeRow:
    algorithm: AlgorithmFindings
    digits: int
    is_unnamed: bool


@dataclass(frozen=True)
class ExchangeView:
    heading: Heading
    named: tuple[str | None, ...]  # the algorithms in the heading
    sweeps: tuple[Sweep, ...]
    rows: Cut[ExchangeRow]
    dense: bool
    left_out: int
    pairs: tuple[Pair, ...]
    alike: tuple[float, float] = (1 / ALIKE, ALIKE)


def exchange_view(report: Report, sweeps: Sequence[Sweep]) -> ExchangeView | None:
    products = tuple(sweep for sweep in sweeps if sweep.axis == "signal")
    tested = [one for one in report.algorithms if one.exchangeability != "untested"]
    if not (products or tested):
        return None
    holds, breaks = (
        tuple(one.algorithm for one in tested if one.exchangeability == verdict)
        for verdict in ("holds", "breaks")
    )
    rows = (
        ExchangeRow(
            one,
            digits_to_tell(one.exchange_test.interval or (), (1 / ALIKE, ALIKE)),
            is_unnamed=len(report.algorithms) == 1 and one.algorithm is None,
        )
        for one in tested
    )
    breaking = [pairs for one in tested if (pairs := one.exchange_test.breaking_pairs)]
    each = 3 if len(breaking) < 3 else 1
    return ExchangeView(
        heading=_heading(len(holds), len(breaks), len(report.algorithms)) if tested else "untested",
        named=breaks or holds,
        sweeps=products,
        rows=cut(rows, MOST_ALGORITHMS),
        dense=len(tested) > ROOMY_ROWS,
        left_out=sum(one.exchange_test.zero_error_left_out for one in report.algorithms),
        pairs=tuple(pair for own in breaking[:MOST_WITH_PAIRS] for pair in own[:each]),
    )


def _heading(holds: int, breaks: int, algorithms: int) -> Heading:
    if holds == algorithms:
        return "holds"
    if holds and holds + breaks == algorithms:
        return "holds_except"
    if breaks:
        return "breaks_for" if algorithms > 1 else "breaks"
    return "holds_for" if holds else "unclear"
