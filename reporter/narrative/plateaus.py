"""The section on plateaus: where more records or budget stops lowering the error."""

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
    """An algorithm whose error levels off."""

    algorithm: AlgorithmFindings
    datasets: tuple[str | None, ...]  # on which it does
    known: tuple[str, ...]  # the fields that the row has named already


@dataclass(frozen=True)
class PlateausView:
    """The algorithms whose error levels off."""

    # It names algorithms if there are several, and otherwise what stops helping.
    heading: Literal["algorithms", "both", "scale", "budget"]
    in_some_settings: bool  # the settings differ in more than scale and budget
    algorithms: tuple[str | None, ...]
    budget_kind: BudgetKind | None  # of the first plateau
    quotes_highest: bool  # some algorithm has several plateaus, of which the highest is quoted
    rows: Cut[PlateauRow]


def plateaus_view(report: Report, varying: Set[str]) -> PlateausView | None:
    """Decides what is said of plateaus, if any. `varying` are the fields that vary."""
    flat = [findings for findings in report.algorithms if findings.plateau]
    if not flat:
        return None
    varied: set[Lever] = {lever for plateau in flat[0].plateaus for lever in plateau.varied}
    lever: Literal["both", "scale", "budget"] = "both" if len(varied) > 1 else varied.pop()
    return PlateausView(
        heading="algorithms" if "algorithm" in varying else lever,
        in_some_settings=bool(varying - {"scale", "budget", "epsilon", "rho"}),
        algorithms=tuple(findings.algorithm for findings in flat),
        budget_kind=report.settings[flat[0].plateaus[0].settings[0]].budget_kind,
        quotes_highest=any(len(findings.plateaus) > 1 for findings in flat),
        rows=cut((_row(report, findings) for findings in flat), MOST_ALGORITHMS),
    )


def _row(report: Report, findings: AlgorithmFindings) -> PlateauRow:
    first_settings = [report.settings[plateau.settings[0]] for plateau in findings.plateaus]
    datasets = tuple(dict.fromkeys(setting.dataset for setting in first_settings))
    known = ("algorithm",) if len(datasets) > 1 else ("algorithm", "dataset")
    return PlateauRow(findings, datasets, known)
