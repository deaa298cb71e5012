"""What analysts can work out from the counts: one finding for each total, share and ranking."""

import math
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.formulas import GrandTotal
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import STRONG
from reporter.analysis.statistics.t_tests import two_sided_p
from reporter.narrative.guide import Rating, is_public, leaning
from reporter.narrative.scorecard import PartRow, part_row
from reporter.record.report import Report
from reporter.tallies.tables import TopOverlap

MOST_WHOLES = 3
NOTABLE = 0.25  # a bias of this share of the average error
ALPHA = 0.05


@dataclass(frozen=True)
class WholeView:
    setting: Setting
    whole: GrandTotal
    leans: Literal["low", "high"] | None
    relative_error: float


@dataclass(frozen=True)
class ClassBias:
    size_class: int
    share: float
    direction: Literal["low", "high"]


@dataclass(frozen=True)
class TotalView:
    row: PartRow
    source: Setting
    members: int  # about how many counts are in one total
    case: Literal["exact", "cancels", "piles_up", "unproven", "no_gain"]
    bias: float
    direction: Literal["low", "high"]
    cause: Literal["no_negatives", "missing"] | None
    worst_class: ClassBias | None


@dataclass(frozen=True)
class RankingView:
    ranking: TopOverlap
    setting: Setting
    case: Literal["all", "steady", "varies"]
    kept: float
    shares: tuple[tuple[Rating, float], ...]


@dataclass(frozen=True)
class DerivedView:
    wholes: tuple[WholeView, ...]
    totals: tuple[TotalView, ...]
    shares: tuple[PartRow, ...]
    rankings: tuple[RankingView, ...]
    is_of_worst: bool  # each is of the subgroup that fares worst


def derived_view(report: Report, *, public: bool) -> DerivedView | None:
    settings = report.settings
    shown = [i for i in report.release if not public or is_public(settings[i], settings[i].answers)]
    tables = grouped(shown, lambda index: (settings[index].table, settings[index].measure))
    worst = sorted(own[0] for own in tables.values())
    rows = [part_row(report, index, public=public) for index in worst if settings[index].derived]
    rankings = grouped((one for one in report.rankings if one.setting in shown), lambda r: r.name)
    wholes = (
        filter(None, (_whole(report, settings[i]) for i in sorted(own)))
        for own in sorted(tables.values(), key=min)
    )
    furthest = (max(own, key=lambda one: one.relative_error, default=None) for own in wholes)
    view = DerivedView(
        wholes=tuple(filter(None, furthest))[:MOST_WHOLES],
        totals=tuple(_total(report, row, public) for row in rows if row.setting.kind == "count"),
        shares=tuple(row for row in rows if row.setting.kind == "share"),
        rankings=tuple(_ranking(report, own) for own in rankings.values()),
        is_of_worst=len(tables) < len(shown),
    )
    return view if view.wholes or rows or view.rankings else None


def _whole(report: Report, setting: Setting) -> WholeView | None:
    """Only where the groups are known to be disjoint does their total mean something."""
    options, whole = report.options, setting.whole
    read = next((table for table in options.tables if table.name == setting.table), options.input)
    if read.scale != "sum" or setting.derived or not whole or not whole.true_total:
        return None
    leans = leaning(whole.bias, whole.mean_abs_error)
    is_steady = abs(whole.bias) == whole.mean_abs_error
    return WholeView(
        setting, whole, leans if is_steady else None, whole.mean_abs_error / whole.true_total
    )


def _total(report: Report, row: PartRow, public: bool) -> TotalView:
    total, settings = row.setting, report.settings
    origin = total.source_table, "count", False, total.key_without("table", "measure")
    source = next(
        one
        for one in settings
        if (one.table, one.kind, one.derived, one.key_without("table", "measure")) == origin
    )
    bias = total.bias or 0
    case: Literal["exact", "cancels", "piles_up", "unproven", "no_gain"] = "no_gain"
    if not total.abs_error:
        case = "exact"
    elif abs(bias) >= NOTABLE * total.abs_error:
        case = "piles_up" if _is_beyond_chance(total) else "unproven"
    elif ALIKE * (total.relative_error or 0) < (source.relative_error or 0):
        case = "cancels"
    cause: Literal["no_negatives", "missing"] | None = None
    if bias < 0 and source.dropped_share:
        cause = "missing"
    elif bias > 0 and not source.negative_share and any(r.low is None for r in source.guide_rows):
        cause = "no_negatives"
    return TotalView(
        row,
        source,
        members=max(1, round(source.answers / total.answers)),
        case=case,
        bias=abs(bias),
        direction="low" if bias < 0 else "high",
        cause=cause if case == "piles_up" else None,
        worst_class=_worst_class(total, report.options.tolerance, public=public),
    )


def _is_beyond_chance(total: Setting) -> bool:
    """Over the trials; with one trial, over its totals."""
    spread, sample = total.bias_standard_error, total.trials
    if spread is None:
        sample = total.answers
        spread = (total.spread or 0) / math.sqrt(max(sample - 1, 1))
    return sample > 1 and two_sided_p(total.bias or 0, spread, sample - 1) < ALPHA


def _worst_class(total: Setting, tolerance: float, *, public: bool) -> ClassBias | None:
    """Large totals can hide that the small ones all lean one way."""
    leaning_classes = [
        ClassBias(one.low, abs(bias) * relative / error, "low" if bias < 0 else "high")
        for one in total.size_classes or ()
        if (bias := one.bias) and (error := one.mean_abs_error) and (relative := one.relative_error)
        if abs(bias) >= STRONG * error
        and one.answers >= FEWEST_ANSWERS * (total.trials if public else 1)
    ]
    worst = max(leaning_classes, key=lambda one: one.share, default=None)
    return worst if worst and worst.share > tolerance / 2 else None


def _ranking(report: Report, own: list[TopOverlap]) -> RankingView:
    ranking = min(own, key=lambda one: one.kept)
    setting, share = report.settings[ranking.setting], ranking.kept / ranking.top
    case: Literal["all", "steady", "varies"] = "varies"
    if share == 1:
        case = "all"
    elif ranking.kept == ranking.fewest:
        case = "steady"
    kept = min(round(ranking.kept, 1), ranking.top - 0.1 * (share < 1))
    shares: tuple[tuple[Rating, float], ...] = ("dependable", share), ("unreliable", 1 - share)
    return RankingView(ranking, setting, case, kept, tuple(one for one in shares if one[1]))
