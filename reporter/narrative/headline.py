"""The headline and its lead: one threshold, for published counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from reporter.analysis.figures.guide import GuideRow
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.findings.noise_faults import exact_answers, lacks_noise
from reporter.analysis.findings.usability import supposed_threshold
from reporter.analysis.findings.warnings import drops_groups, unplanned_drops
from reporter.narrative.guide import (
    Hits,
    Sizes,
    hits_in,
    is_public,
    rating_of,
    sizes_of,
    steps_in,
    tested_sizes,
)
from reporter.record.report import Report

# Counted from the answers, or supposed from average errors where the input has no answers.
CountedCase = Literal[
    "from", "between", "estimated", "all", "patchy", "rough", "none", "too_few", "unpublished"
]
SupposedCase = Literal["supposed_from", "supposed_all", "supposed_total", "supposed_none"]
Alarm = Literal["no_privacy", "no_noise", "some_without_noise", "exact"]
HeadlineCaveat = Literal["dropped", "large_dropped", "runs_low", "runs_high", "outliers"]

FEW_GROUPS = 50


@dataclass(frozen=True)
class Trusted:
    """The counts from the threshold up."""

    tested_from: float | None  # above the threshold, if that is an estimate; None: below 1
    within: Hits | None  # None where so few groups would be given away
    share: float  # of the published counts
    few_groups: int | None  # about how many in a trial, if they are few
    untested: Sizes | None
    sizes: Sizes
    weak_top: tuple[float, Hits] | None  # from where the largest counts fall short
    also_outside: bool  # a row outside the range is dependable on its own


@dataclass(frozen=True)
class HeadlineView:
    alarm: Alarm | None  # takes the headline's place
    case: CountedCase | SupposedCase
    threshold: float | None
    has_ceiling: bool
    caveat: HeadlineCaveat | None
    caveat_share: float
    trusted: Trusted | None
    unusable_below: float | None
    best: tuple[tuple[Sizes, ...], Hits] | None  # the nearest row, where none is dependable
    needs_inputs: bool  # a stored report whose answers would tell more


def headline_view(report: Report, *, public: bool) -> HeadlineView:
    focus, tolerance = report.settings[report.focus], report.options.tolerance
    rows = focus.guide_rows
    trusted = _trusted(focus, rows, public=public)
    case: CountedCase | SupposedCase
    if focus.guide is None:
        threshold = supposed_threshold(focus, tolerance)
        case = _supposed(threshold, focus.scale)
    else:
        case = _counted(focus, rows, trusted)
        threshold = trusted.tested_from if trusted and case == "all" else focus.trusted_from
    caveat, share = _caveat(report) if case != "unpublished" else (None, 0)
    unusable = list(takewhile(lambda row: rating_of(focus, row) == "unreliable", rows))
    fewest = FEWEST_ANSWERS * (focus.trials if public else 1)
    best = max(
        (row for row in rows if row.answers >= fewest),
        key=lambda row: row.within_share,
        default=None,
    )
    best_steps = steps_in(focus, [best] if best else [])
    return HeadlineView(
        alarm=_alarm(report),
        case=case,
        threshold=threshold,
        has_ceiling=bool(focus.ceiling),
        caveat=caveat,
        caveat_share=share,
        trusted=trusted,
        unusable_below=unusable[-1].high if 0 < len(unusable) < len(rows) else None,
        best=(tested_sizes(best_steps), hits_in(best_steps))
        if best and case in ("rough", "none")
        else None,
        needs_inputs=focus.guide is None and bool(focus.size_classes),
    )


def _alarm(report: Report) -> Alarm | None:
    focus = report.settings[report.focus]
    if focus.no_privacy:
        return "no_privacy"
    exact = exact_answers(focus)
    if exact and not focus.derived and lacks_noise(focus, report.options.release.unprotected):
        return "some_without_noise" if exact.size_classes else "no_noise"
    return "exact" if focus.mean_abs_error == 0 and not focus.dropped_share else None


def _counted(focus: Setting, rows: Sequence[GuideRow], trusted: Trusted | None) -> CountedCase:
    ratings = {rating_of(focus, row) for row in rows}
    if trusted:
        if ratings == {"dependable"}:
            return "all"
        if trusted.tested_from != focus.trusted_from:
            return "estimated"
        return "between" if focus.ceiling else "from"
    if focus.published_answers < FEWEST_ANSWERS:
        return "too_few" if rows else "unpublished"
    return "patchy" if "dependable" in ratings else "rough" if "rough" in ratings else "none"


def _supposed(threshold: float | None, scale: int) -> SupposedCase:
    if threshold is None:
        return "supposed_none"
    if threshold <= 1:
        return "supposed_all"
    return "supposed_total" if threshold >= scale else "supposed_from"


def _trusted(focus: Setting, rows: Sequence[GuideRow], *, public: bool) -> Trusted | None:
    start, end = focus.trusted_from, focus.ceiling
    if start is None:
        return None
    below = [row for row in rows if row.high <= start]
    beyond = [row for row in rows if end and row.high > end]
    if not beyond and all(rating_of(focus, row) == "dependable" for row in below):
        below = []
    own = rows[len(below) : len(rows) - len(beyond)]
    within = hits_in(steps_in(focus, own))
    groups = max(1, round(within.answers / focus.trials))
    weak = hits_in(steps_in(focus, beyond))
    is_told = not public or is_public(focus, weak.answers)
    is_estimate = below and focus.trusted_basis == "estimated"
    return Trusted(
        tested_from=own[0].low,
        within=within if not public or is_public(focus, within.answers) else None,
        share=within.answers / focus.published_answers,
        few_groups=groups if groups < FEW_GROUPS else None,
        untested=sizes_of(below[-1].high, own[0].low or start) if is_estimate else None,
        sizes=sizes_of(own[0].low, own[-1].high),
        weak_top=(end, weak) if end and is_told else None,
        also_outside=any(rating_of(focus, row) == "dependable" for row in [*below, *beyond]),
    )


def _caveat(report: Report) -> tuple[HeadlineCaveat | None, float]:
    """What no threshold shows, if it is large: the larger of bias and missing groups."""
    focus, lean = report.settings[report.focus], report.lean
    dropped = unplanned_drops(focus) if drops_groups(focus) else 0
    bias = (lean.relative_bias or 0) if lean and lean.strength == "biased" else 0
    if focus.guide is None and dropped:  # that bias may be nothing but the missing groups
        bias = 0
    # Then any bias belongs to a few counts, or to the largest, and not to all.
    if focus.outliers:
        return "outliers", 0
    # Nobody adds up means, and missing groups may outweigh counts that run high.
    if focus.leaves_out_dropped or (bias > 0 and (focus.relative_bias or 0) <= 0):
        bias = 0
    if abs(bias) > report.options.tolerance and abs(bias) >= dropped and not focus.ceiling:
        return "runs_low" if bias < 0 else "runs_high", abs(bias)
    return ("large_dropped" if focus.threshold else "dropped") if dropped else None, dropped
