"""The section on whether error depends only on records × budget, so either can buy accuracy."""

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
ROOMY_ROWS = 6  # a longer table is set more tightly
MOST_WITH_PAIRS = 6  # algorithms whose breaking pairs are listed


@dataclass(frozen=True)
class ExchangeRow:
    """One algorithm's test of exchangeability."""

    algorithm: AlgorithmFindings
    digits: int  # significant digits that tell its interval from the edges of `alike`
    is_unnamed: bool  # it is the only algorithm, and has no name


@dataclass(frozen=True)
class ExchangeView:
    """For which algorithms records and budget can stand in for each other."""

    heading: Heading
    named: tuple[str | None, ...]  # the algorithms in the heading
    sweeps: tuple[Sweep, ...]  # those of error against records × budget
    rows: Cut[ExchangeRow]
    dense: bool  # the table is set tightly
    left_out: int  # how many settings have zero error, and so were not tested
    pairs: tuple[Pair, ...]  # examples of settings with the same product but unlike errors
    # The ratios between which two errors count as alike.
    alike: tuple[float, float] = (1 / ALIKE, ALIKE)


def exchange_view(report: Report, sweeps: Sequence[Sweep]) -> ExchangeView | None:
    """Decides what is said of exchangeability. None if there is neither a test nor a chart."""
    signal_sweeps = tuple(sweep for sweep in sweeps if sweep.axis == "signal")
    algorithms = report.algorithms
    tested = [findings for findings in algorithms if findings.exchangeability != "untested"]
    if not (signal_sweeps or tested):
        return None
    holds = [findings.algorithm for findings in tested if findings.exchangeability == "holds"]
    breaks = [findings.algorithm for findings in tested if findings.exchangeability == "breaks"]
    return ExchangeView(
        heading=_heading(len(holds), len(breaks), len(algorithms)) if tested else "untested",
        named=tuple(breaks or holds),
        sweeps=signal_sweeps,
        rows=cut((_row(report, findings) for findings in tested), MOST_ALGORITHMS),
        dense=len(tested) > ROOMY_ROWS,
        left_out=sum(findings.exchange_test.zero_error_left_out for findings in algorithms),
        pairs=_example_pairs(tested),
    )


def _row(report: Report, findings: AlgorithmFindings) -> ExchangeRow:
    return ExchangeRow(
        algorithm=findings,
        digits=digits_to_tell(findings.exchange_test.interval or (), (1 / ALIKE, ALIKE)),
        is_unnamed=len(report.algorithms) == 1 and findings.algorithm is None,
    )


def _example_pairs(tested: Sequence[AlgorithmFindings]) -> tuple[Pair, ...]:
    """Three breaking pairs of each algorithm, or just one where many algorithms have some."""
    breaking = [findings for findings in tested if findings.exchange_test.breaking_pairs]
    pairs_each = 3 if len(breaking) < 3 else 1
    pairs: list[Pair] = []
    for findings in breaking[:MOST_WITH_PAIRS]:
        pairs += findings.exchange_test.breaking_pairs[:pairs_each]
    return tuple(pairs)


def _heading(holds: int, breaks: int, algorithms: int) -> Heading:
    if holds == algorithms:
        return "holds"
    if holds and holds + breaks == algorithms:
        return "holds_except"
    if breaks:
        return "breaks_for" if algorithms > 1 else "breaks"
    return "holds_for" if holds else "unclear"
