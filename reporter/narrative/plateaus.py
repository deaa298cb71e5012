"""Plateaus."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import BudgetKind
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.plateau import Lever
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

MOST_ALGORITHMS = 12


@dataclass(frozen=True)
class PlateauRow:
    algorithm: AlgorithmFindings
    datasets: tuple[str | None, ...]
    known: tuple[str, ...]  # the fields that the row has named already


@dataclass(frozen=True)
class PlateausView:
    heading: Literal["algorithms", "both", "scale", "budget"]
    in_some_settings: bool
    algorithms: tuple[str | None, ...]
    budget_kind: BudgetKind | None
    quotes_highest: bool
    rows: Cut[PlateauRow]


def plateaus_view(report: Report, varying: Set[str]) -> PlateausView | None:
    flat = [one for one in report.algorithms if one.plateau]
    if not flat:
        return None
    varied: set[Lever] = {lever for tail in flat[0].plateaus for lever in tail.varied}
    lever: Literal["both", "scale", "budget"] = "both" if len(varied) > 1 else varied.pop()
    return PlateausView(
        heading="algorithms" if "algorithm" in varying else lever,
        in_some_settings=bool(varying - {"scale", "budget", "epsilon", "rho"}),
        algorithms=tuple(one.algorithm for one in flat),
        budget_kind=report.settings[flat[0].plateaus[0].settings[0]].budget_kind,
        quotes_highest=any(len(one.plateaus) > 1 for one in flat),
        rows=cut((_row(report, one) for one in flat), MOST_ALGORITHMS),
    )


def _row(report: Report, one: AlgorithmFindings) -> PlateauRow:
    firsts = (report.settings[tail.settings[0]] for tail in one.plateaus)
    datasets = tuple(dict.fromkeys(setting.dataset for setting in firsts))
    return PlateauRow(one, datasets, ("algorithm",) if datasets[1:] else ("algorithm", "dataset"))
