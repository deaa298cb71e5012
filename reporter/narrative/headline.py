"""The headline and its lead: from what size published counts are dependable."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from reporter.analysis.figures.guide import GuideRow
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.subgroups import WeakSubgroup
from reporter.analysis.findings.noise_faults import exact_answers, lacks_noise
from reporter.analysis.findings.usability import supposed_threshold
from reporter.analysis.findings.warnings import drops_groups, unplanned_drops
from reporter.narrative.errors import error_of_total
from reporter.narrative.guide import (
    Hits,
    Sizes,
    hits_in,
    is_public,
    label_of,
    lowest_possible,
    rating_of,
    sizes_in,
    steps_in,
    without_zeros,
)
from reporter.record.public_rows import FIRM_GROUPS
from reporter.record.report import Report

# Counted from the answers, or supposed from average errors where the input has no answers.
CountedCase = Literal[
    "from", "between", "estimated", "all", "patchy", "rough", "none", "too_few", "unpublished"
]
SupposedCase = Literal["supposed_from", "supposed_all", "supposed_total", "supposed_none"]
Alarm = Literal["no_privacy", "no_noise", "some_without_noise", "exact"]
HeadlineCaveat = Literal["dropped", "large_dropped", "runs_low", "runs_high", "outliers"]

WIDE_TOLERANCE = 0.3  # of the average share; a count that may be so far off is only a rough guide


@dataclass(frozen=True)
class Trusted:
    """The dependable counts: those from the threshold up, as far as any ceiling."""

    # The smallest size tested, which an estimated threshold lies below; None if below 1.
    tested_from: float | None
    # How many are within the tolerance; None where so few groups would be given away.
    within: Hits | None
    share: float  # of the published counts
    few_groups: int | None  # about how many in a trial, if they are few
    untested: Sizes | None  # the gap in which an estimated threshold lies
    sizes: Sizes
    # From where the largest counts fall short, and how many of those are close.
    weak_top: tuple[float, Hits] | None
    also_outside: bool  # a row outside the range is dependable on its own


@dataclass(frozen=True)
class HeadlineView:
    """Which published counts are dependable, and what qualifies that."""

    alarm: Alarm | None  # takes the headline's place
    case: CountedCase | SupposedCase
    threshold: float | None  # the count from which they are
    has_ceiling: bool  # the largest counts fall short again
    caveat: HeadlineCaveat | None  # what the threshold does not show
    caveat_share: float  # the share of groups that is missing, or the relative size of the bias
    trusted: Trusted | None
    unusable_below: float | None  # the count under which all are unreliable, if not all counts are
    best: tuple[tuple[Sizes, ...], Hits] | None  # the nearest row, where the best are a rough guide
    needs_inputs: bool  # a stored report whose answers would tell more
    # For shares that are small beside their tolerance: their true average, in percent.
    small_share: float | None
    exceptions: tuple[WeakSubgroup, ...]  # for which the dependable range does not hold


def headline_view(report: Report, *, public: bool) -> HeadlineView:
    """Decides the focus's headline. With `public`, figures of few groups are held back."""
    focus = report.settings[report.focus]
    trusted = _trusted(focus, public=public)
    case: CountedCase | SupposedCase
    if focus.guide is None:
        threshold = supposed_threshold(focus, report.options.tolerance)
        case = _supposed(threshold, focus.scale)
    else:
        case = _counted(focus, trusted)
        threshold = trusted.tested_from if trusted and case == "all" else focus.trusted_from
        if threshold:
            threshold = lowest_possible(focus, threshold)
    caveat, caveat_share = (None, 0) if case == "unpublished" else _caveat(report)
    return HeadlineView(
        alarm=_alarm(report),
        case=case,
        threshold=threshold,
        has_ceiling=bool(focus.ceiling),
        caveat=caveat,
        caveat_share=caveat_share,
        trusted=trusted,
        unusable_below=_unusable_below(focus if public else without_zeros(focus)),
        best=_best_row(focus, public=public) if case == "rough" else None,
        needs_inputs=focus.guide is None and bool(focus.size_classes),
        small_share=None if public else small_share(focus),
        exceptions=focus.weak_subgroups or (),
    )


def small_share(setting: Setting) -> float | None:
    """The average true share, in percent, if being within the tolerance says little about it."""
    if not (setting.absolute_tolerance and setting.relative_error):
        return None
    average = setting.abs_error / setting.relative_error
    return average if setting.absolute_tolerance > WIDE_TOLERANCE * average else None


def _unusable_below(focus: Setting) -> float | None:
    rows = focus.guide_rows
    unusable = list(takewhile(lambda row: rating_of(focus, row) == "unreliable", rows))
    if 0 < len(unusable) < len(rows):
        return unusable[-1].high
    return None


def _best_row(focus: Setting, *, public: bool) -> tuple[tuple[Sizes, ...], Hits] | None:
    """The sizes and the hits of the usable row that comes nearest to being dependable."""
    if not public:
        focus = without_zeros(focus)
    fewest_answers = FEWEST_ANSWERS * focus.trials if public else FEWEST_ANSWERS
    rows = [row for row in focus.guide_rows if row.answers >= fewest_answers]
    rows = [row for row in rows if row.use != "unreliable"]
    if not rows:
        return None
    best = max(rows, key=lambda row: row.within_share)
    published = steps_in(focus, [best])
    return (label_of(focus, published),), hits_in(published)


def _alarm(report: Report) -> Alarm | None:
    focus = report.settings[report.focus]
    if focus.no_privacy:
        return "no_privacy"
    exact = exact_answers(focus)
    if exact and not focus.derived and lacks_noise(focus, report.options.release.unprotected):
        return "some_without_noise" if exact.size_classes else "no_noise"
    if focus.mean_abs_error == 0 and not focus.dropped_share:
        return "exact"
    return None


def _counted(focus: Setting, trusted: Trusted | None) -> CountedCase:
    ratings = {rating_of(focus, row) for row in focus.guide_rows}
    if trusted:
        if ratings == {"dependable"}:
            return "all"
        if trusted.tested_from != lowest_possible(focus, focus.trusted_from or 0):
            return "estimated"
        return "between" if focus.ceiling else "from"
    if focus.published_answers < FEWEST_ANSWERS:
        return "too_few" if focus.guide_rows else "unpublished"
    if "dependable" in ratings:
        return "patchy"
    return "rough" if "rough" in ratings else "none"


def _supposed(threshold: float | None, scale: int) -> SupposedCase:
    if threshold is None:
        return "supposed_none"
    if threshold <= 1:
        return "supposed_all"
    return "supposed_total" if threshold >= scale else "supposed_from"


def _trusted(focus: Setting, *, public: bool) -> Trusted | None:
    threshold, ceiling = focus.trusted_from, focus.ceiling
    if threshold is None:
        return None
    below, inside, beyond = _rows_around(focus, threshold)
    within = hits_in(steps_in(focus, inside))
    groups = max(1, round(within.answers / focus.trials))
    untested = None
    if below and focus.trusted_basis == "estimated":
        untested = sizes_in(focus, below[-1].high, inside[0].low or threshold)
    weak_top = None
    hits_beyond = hits_in(steps_in(focus, beyond))
    if ceiling and (not public or is_public(focus, hits_beyond.answers)):
        weak_top = (ceiling, hits_beyond)
    return Trusted(
        tested_from=inside[0].low and lowest_possible(focus, inside[0].low),
        within=within if not public or is_public(focus, within.answers) else None,
        share=within.answers / focus.published_answers,
        few_groups=groups if groups < FIRM_GROUPS else None,
        untested=untested,
        sizes=label_of(focus, steps_in(focus, inside)),
        weak_top=weak_top,
        also_outside=any(rating_of(focus, row) == "dependable" for row in [*below, *beyond]),
    )


def _rows_around(
    focus: Setting, threshold: float
) -> tuple[Sequence[GuideRow], Sequence[GuideRow], Sequence[GuideRow]]:
    """The guide's rows below the dependable range, inside it, and beyond its ceiling."""
    rows = focus.guide_rows
    below = [row for row in rows if row.high <= threshold]
    beyond = [row for row in rows if focus.ceiling and row.high > focus.ceiling]
    if not beyond and all(rating_of(focus, row) == "dependable" for row in below):
        below = []
    return below, rows[len(below) : len(rows) - len(beyond)], beyond


def _caveat(report: Report) -> tuple[HeadlineCaveat | None, float]:
    """What no threshold shows, if it is large: the larger of bias and missing groups."""
    focus = report.settings[report.focus]
    # With outliers, any bias belongs to a few counts, or to the largest, and not to all.
    if focus.outliers:
        return "outliers", 0
    dropped = unplanned_drops(focus) if drops_groups(focus) else 0
    bias = _bias_worth_saying(report, dropped)
    if abs(bias) > report.options.tolerance and abs(bias) >= dropped and not focus.ceiling:
        return "runs_low" if bias < 0 else "runs_high", abs(bias)
    if not dropped:
        return None, dropped
    return "large_dropped" if focus.threshold else "dropped", dropped


def _bias_worth_saying(report: Report, dropped: float) -> float:
    """The focus's relative bias, or 0 where it is unproven or would mislead."""
    focus, lean = report.settings[report.focus], report.lean
    if lean is None or lean.strength != "biased":
        return 0
    if focus.guide is None and dropped:  # that bias may be nothing but the missing groups
        return 0
    if focus.leaves_out_dropped:  # nobody adds up means
        return 0
    bias = lean.relative_bias or 0
    if bias > 0 and (focus.relative_bias or 0) <= 0:  # missing groups outweigh counts that run high
        return 0
    return error_of_total(focus) or bias  # what is added up has one error, on every page
