"""What analysts can work out from the counts: one finding for each total, share and ranking."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.formulas import GrandTotal
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.narrative.guide import Rating, is_public, leaning
from reporter.narrative.scorecard import PartRow, part_row
from reporter.record.report import Report
from reporter.tallies.tables import TopOverlap

TotalCase = Literal["exact", "cancels", "piles_up", "unproven", "no_gain"]
BiasCause = Literal["no_negatives", "missing"]
RankingCase = Literal["all", "steady", "varies"]

MOST_WHOLES = 3  # grand totals
NOTABLE = 0.25  # a bias of this share of the average error


@dataclass(frozen=True)
class WholeView:
    """The accuracy of a grand total: the sum of all of a part's counts."""

    setting: Setting
    whole: GrandTotal
    leans: Literal["low", "high"] | None  # only if it is off the same way in every trial
    relative_error: float


@dataclass(frozen=True)
class ClassBias:
    """The bias of the totals in one class of true size."""

    size_class: int  # its lower edge
    share: float  # the size of the bias, as a share of those totals
    direction: Literal["low", "high"]


@dataclass(frozen=True)
class TotalView:
    """The accuracy of totals that are added up from published counts."""

    row: PartRow
    source: Setting  # the counts that are added up
    members: int  # about how many counts are in one total
    case: TotalCase  # what adding up does to their errors
    bias: float  # its size, without the sign
    direction: Literal["low", "high"]
    cause: BiasCause | None  # of a bias that piles up, if one is known
    worst_class: ClassBias | None  # the size class that leans most, if that matters


@dataclass(frozen=True)
class RankingView:
    """How well a list of the largest groups survives the noise."""

    ranking: TopOverlap
    setting: Setting
    case: RankingCase  # all are kept, the same number in each trial, or a varying number
    kept: float  # on average; never rounded up to all of them
    shares: tuple[tuple[Rating, float], ...]  # kept and lost, as the ratings that colour their bar


@dataclass(frozen=True)
class DerivedView:
    """The content of the section on totals, shares and top lists made from the published counts."""

    wholes: tuple[WholeView, ...]  # the grand totals
    totals: tuple[TotalView, ...]
    shares: tuple[PartRow, ...]
    rankings: tuple[RankingView, ...]
    is_of_worst: bool  # each is of the subgroup that fares worst


def derived_view(report: Report, *, public: bool) -> DerivedView | None:
    """Gathers the findings on totals, shares and rankings. None if there are none.

    With `public`, parts of few groups are left out.
    """
    settings = report.settings
    shown = list(report.release)
    if public:
        shown = [index for index in shown if is_public(settings[index], settings[index].answers)]
    # The subgroups of each measure of each table. As in the release, the worst comes first.
    measures = grouped(shown, lambda index: (settings[index].table, settings[index].measure))
    worst = sorted(subgroups[0] for subgroups in measures.values())
    rows = [part_row(report, index, public=public) for index in worst if settings[index].derived]
    wholes = _worst_grand_totals(report, measures.values())
    overlaps = [overlap for overlap in report.rankings if overlap.setting in shown]
    if not (wholes or rows or overlaps):
        return None
    rankings = grouped(overlaps, lambda overlap: overlap.name)
    return DerivedView(
        wholes=tuple(wholes[:MOST_WHOLES]),
        totals=tuple(_total(report, row, public) for row in rows if row.setting.kind == "count"),
        shares=tuple(row for row in rows if row.setting.kind == "share"),
        rankings=tuple(_ranking(report, subgroups) for subgroups in rankings.values()),
        is_of_worst=len(measures) < len(shown),
    )


def _worst_grand_totals(report: Report, measures: Iterable[list[int]]) -> list[WholeView]:
    """For each measure, the grand total that is furthest off among its subgroups."""
    worst = []
    for subgroups in sorted(measures, key=min):
        views = [_grand_total(report, report.settings[index]) for index in sorted(subgroups)]
        totals = [view for view in views if view]
        if totals:
            worst.append(max(totals, key=lambda total: total.relative_error))
    return worst


def _grand_total(report: Report, setting: Setting) -> WholeView | None:
    """None unless the groups are known to be disjoint, for only then does their sum mean much."""
    read, total = report.options.input_of(setting.table), setting.whole
    if read.scale != "sum" or setting.derived or not total or not total.true_total:
        return None
    is_steady = abs(total.bias) == total.mean_abs_error
    return WholeView(
        setting=setting,
        whole=total,
        leans=leaning(total.bias, total.mean_abs_error) if is_steady else None,
        relative_error=total.mean_abs_error / total.true_total,
    )


def _total(report: Report, row: PartRow, public: bool) -> TotalView:
    total = row.setting
    source = next(setting for setting in report.settings if _is_source(setting, total))
    bias = total.bias or 0
    case = _total_case(total, source, is_biased=row.index in report.biased_totals)
    return TotalView(
        row=row,
        source=source,
        members=max(1, round(source.answers / total.answers)),
        case=case,
        bias=abs(bias),
        direction="low" if bias < 0 else "high",
        cause=_cause_of_bias(bias, source) if case == "piles_up" else None,
        worst_class=_worst_class(total, report.options.tolerance, public=public),
    )


def _is_source(setting: Setting, total: Setting) -> bool:
    """Whether a setting holds the published counts that these totals add up."""
    if setting.table != total.source_table or setting.kind != "count" or setting.derived:
        return False
    return setting.key_without("table", "measure") == total.key_without("table", "measure")


def _total_case(total: Setting, source: Setting, *, is_biased: bool) -> TotalCase:
    if not total.abs_error:
        return "exact"
    if abs(total.bias or 0) >= NOTABLE * total.abs_error:
        return "piles_up" if is_biased else "unproven"
    if ALIKE * (total.relative_error or 0) < (source.relative_error or 0):
        return "cancels"
    return "no_gain"


def _cause_of_bias(bias: float, source: Setting) -> BiasCause | None:
    if bias < 0 and source.dropped_share:
        return "missing"
    has_smallest_counts = any(row.low is None for row in source.guide_rows)
    if bias > 0 and has_smallest_counts and not source.negative_share:
        return "no_negatives"
    return None


def _worst_class(total: Setting, tolerance: float, *, public: bool) -> ClassBias | None:
    """The size class that leans most. Large totals can hide that the small ones all lean."""
    fewest_answers = FEWEST_ANSWERS * total.trials if public else FEWEST_ANSWERS
    biases = []
    for size_class in total.size_classes or ():
        bias, error = size_class.bias, size_class.mean_abs_error
        if not (bias and error and size_class.relative_error):
            continue
        direction = leaning(bias, error)
        if direction and size_class.answers >= fewest_answers:
            share = abs(bias) * size_class.relative_error / error
            biases.append(ClassBias(size_class.low, share, direction))
    worst = max(biases, key=lambda class_bias: class_bias.share, default=None)
    return worst if worst and worst.share > tolerance / 2 else None


def _ranking(report: Report, subgroups: list[TopOverlap]) -> RankingView:
    """One ranking, in the subgroup where it keeps the fewest."""
    worst = min(subgroups, key=lambda overlap: overlap.kept)
    kept_share = worst.kept / worst.top
    case: RankingCase = "varies"
    if kept_share == 1:
        case = "all"
    elif worst.kept == worst.fewest:
        case = "steady"
    kept = round(worst.kept, 1)
    if kept_share < 1:
        kept = min(kept, worst.top - 0.1)
    shares: list[tuple[Rating, float]] = [
        ("dependable", kept_share),
        ("unreliable", 1 - kept_share),
    ]
    return RankingView(
        ranking=worst,
        setting=report.settings[worst.setting],
        case=case,
        kept=kept,
        shares=tuple((rating, share) for rating, share in shares if share),
    )
