"""Noise, missing groups, bias and negative counts, each told apart from the others."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.evaluation import CLEAR_OF_THRESHOLD, threshold_request
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.thresholds import MissingGroups
from reporter.analysis.findings.lean import Lean
from reporter.analysis.findings.warnings import drops_groups
from reporter.narrative.guide import (
    GuideView,
    RowView,
    Sizes,
    is_public,
    steps_in,
    tested_sizes,
)
from reporter.record.public import drops_few
from reporter.record.report import Report

UNEVEN = 2  # times the average error, beyond which that would misstate a row's
MOST_OF_THE_BIAS = 0.8
MOSTLY = 0.5


@dataclass(frozen=True)
class NoiseView:
    case: Literal["exact", "noise", "with_bias", "with_outliers", "unknown_cause", "of_all_groups"]
    mean_abs_error: float
    extremes: tuple[RowView, RowView] | None  # of lowest and highest error, if far apart


@dataclass(frozen=True)
class MissingView:
    case: Literal["none", "none_listed", "only_smaller", "mostly_smaller", "some", "threshold"]
    share: float
    split: MissingGroups | None
    is_serious: bool
    large: tuple[float, float] | None = None  # from what size none should be, and the share that is


@dataclass(frozen=True)
class BiasView:
    case: Literal["balanced", "cancels", "slight", "unproven", "biased"]
    direction: Literal["low", "high"]
    size: float
    signed_size: float
    relative_size: float | None
    mostly_in: tuple[Sizes, ...] | None
    includes_dropped: bool  # as in a report that an earlier release stored
    of: Setting


@dataclass(frozen=True)
class ErrorsView:
    noise: NoiseView | None
    missing: MissingView | None
    bias: BiasView | None
    negative_share: float | None
    false_zeros: float | None  # of the counts published under 1, those of groups that exist

    @property
    def is_notable(self) -> bool:
        """Whether there is more to say than the average error."""
        leans = self.bias and self.bias.case in ("biased", "slight")
        drops = self.missing and self.missing.share
        return bool(leans or drops or self.negative_share or self.false_zeros)


def errors_view(report: Report, guide: GuideView | None, *, public: bool) -> ErrorsView:
    focus, lean = report.settings[report.focus], report.lean
    is_told = not (public and focus.guide) or is_public(focus, focus.published_answers)
    is_told = is_told or (report.parts is None and not focus.dropped_share)  # then it is Internal
    noise = _noise(focus, lean, guide) if is_told else None
    bias = bias_view(focus, lean) if lean and noise and noise.case != "exact" else None
    return ErrorsView(
        noise=noise,
        missing=_missing(focus, public=public),
        bias=None if bias and public and bias.includes_dropped else bias,
        negative_share=focus.negative_share or None,
        false_zeros=_false_zeros(focus),
    )


def _false_zeros(focus: Setting) -> float | None:
    """Where small counts are set to 0, the groups are as good as missing."""
    row = next((row for row in focus.guide_rows if row.high == 1), None)
    if (
        row is None
        or focus.kind != "count"
        or focus.negative_share
        or not is_public(focus, row.answers)
    ):
        return None
    return 1 - row.empty_share if row.empty_share < MOSTLY else None


def _noise(focus: Setting, lean: Lean | None, guide: GuideView | None) -> NoiseView | None:
    error = focus.mean_abs_error_released if focus.size_classes else focus.abs_error
    if error is None:
        return None
    if not focus.dropped_share:
        error = focus.abs_error  # the same but for uneven trials, and it must have one value
    rows = [
        (row.figures.mean_abs_error, row)
        for row in (guide.rows if guide else ())
        if row.figures and row.figures.within.answers >= FEWEST_ANSWERS
    ]
    rows.sort(key=lambda entry: entry[0])
    is_uneven = rows[1:] and rows[-1][0] > UNEVEN * max(error, rows[0][0])
    extremes = (rows[0][1], rows[-1][1]) if is_uneven else None
    if error == 0:
        return NoiseView("exact", 0, None)
    if lean is None:
        return NoiseView("of_all_groups", error, None)
    if focus.no_privacy or (focus.guide is None and focus.dropped_share):
        return NoiseView("unknown_cause", error, extremes)
    if focus.outliers:
        return NoiseView("with_outliers", error, None)
    if lean.strength in ("biased", "unproven"):
        return NoiseView(
            "with_bias" if lean.strength == "biased" else "unknown_cause", error, extremes
        )
    return NoiseView("noise", error, extremes)


def _missing(focus: Setting, *, public: bool) -> MissingView | None:
    share, split = focus.dropped_share, focus.missing
    if share is None:
        return None
    if share == 0:
        return MissingView("none" if focus.joined_to_truth else "none_listed", 0, None, False)
    if focus.threshold:
        lost = focus.dropped_large_share
        is_told = lost is not None and (not public or is_public(focus, _large_answers(focus)))
        large = (CLEAR_OF_THRESHOLD * focus.threshold, lost or 0) if is_told else None
        return MissingView("threshold", share, None, drops_groups(focus), large)
    if split is None or split.smaller_share is None or (public and drops_few(focus)):
        return MissingView("some", share, None, drops_groups(focus))
    case: Literal["mostly_smaller", "only_smaller"]
    case = "mostly_smaller" if split.larger_share else "only_smaller"
    return MissingView(case, share, split, drops_groups(focus))


def _large_answers(focus: Setting) -> int:
    question = threshold_request(focus.threshold or 0)
    return next((one.answers for one in focus.counted if one.question == question), 0)


def bias_view(focus: Setting, lean: Lean) -> BiasView:
    case: Literal["balanced", "cancels", "slight", "unproven", "biased"]
    case = "cancels" if lean.strength == "none" else lean.strength
    if not lean.bias:
        case = "balanced"
    rows = focus.guide_rows
    total = sum(row.bias * row.answers for row in rows)
    heavy = (
        tested_sizes(steps_in(focus, [row]))
        for row in rows
        if case == "biased" and total and 2 * row.answers < focus.published_answers
        if row.bias * row.answers / total >= MOST_OF_THE_BIAS
    )
    agrees = lean.relative_bias and (lean.relative_bias < 0) == (lean.bias < 0)
    # Without the missing groups, counts that each run high may still add up to too little.
    agrees = agrees and not (lean.bias > 0 and focus.dropped_share)
    return BiasView(
        case,
        direction="low" if lean.bias < 0 else "high",
        size=abs(lean.bias),
        signed_size=lean.bias,
        relative_size=abs(lean.relative_bias or 0)
        if agrees and not focus.leaves_out_dropped
        else None,
        mostly_in=next(heavy, None),
        includes_dropped=focus.guide is None and bool(focus.dropped_share),
        of=focus,
    )
