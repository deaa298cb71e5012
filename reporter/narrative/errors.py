"""Noise, missing groups, bias and negative counts, each told apart from the others."""

from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.evaluation import CLEAR_OF_THRESHOLD, threshold_request
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.figures.thresholds import MissingGroups
from reporter.analysis.findings.lean import Lean
from reporter.analysis.findings.warnings import drops_groups
from reporter.levels import rounded
from reporter.narrative.guide import (
    GuideView,
    RowView,
    Sizes,
    is_public,
    label_of,
    steps_in,
)
from reporter.record.public import drops_few
from reporter.record.report import Report

BiasCase = Literal["balanced", "cancels", "slight", "unproven", "biased"]

UNEVEN = 2  # times the average error, beyond which that would misstate a row's
MOST_OF_THE_BIAS = 0.8  # a row that holds this share of it is named
NEGLIGIBLE = 0.5  # records
MOSTLY = 0.5  # if a smaller share of the published zeros is truly empty, that is said


@dataclass(frozen=True)
class NoiseView:
    """The average error of the published counts, and what causes it."""

    case: Literal["exact", "noise", "with_bias", "with_outliers", "unknown_cause", "of_all_groups"]
    mean_abs_error: float
    # The guide's rows of lowest and highest error, if far apart.
    extremes: tuple[RowView, RowView] | None


@dataclass(frozen=True)
class MissingView:
    """The groups that exist but were not published."""

    case: Literal["none", "none_listed", "only_smaller", "mostly_smaller", "some", "threshold"]
    share: float  # of the groups
    split: MissingGroups | None  # how that share differs between smaller and larger groups
    is_serious: bool  # enough are missing for a warning
    large: tuple[float, float] | None = None  # from what size none should be, and the share that is


@dataclass(frozen=True)
class BiasView:
    """Whether the published counts run high or low, and by how much."""

    case: BiasCase
    direction: Literal["low", "high"]
    size: float  # of the average signed error, without its sign
    signed_size: float
    relative_size: float | None  # as a share of the true total, where that tells the same story
    # The published sizes that hold most of it, if they are a minority.
    mostly_in: tuple[Sizes, ...] | None
    # Missing groups count towards it, as in a report that an earlier release stored.
    includes_dropped: bool
    of: Setting  # the setting that it is about
    # Where groups are missing, the error of the total of all groups, as a share of the true total.
    total_error: float | None
    total_direction: Literal["low", "high"]
    factor: float | None  # the constant by which the truth was multiplied, rounded for the page
    is_negligible: bool  # errors cancel to less than half a record, which no reader can use


@dataclass(frozen=True)
class ErrorsView:
    """The kinds of error in the focus. Each is None where nothing is said of it."""

    noise: NoiseView | None
    missing: MissingView | None
    bias: BiasView | None
    negative_share: float | None  # of the published counts
    false_zeros: float | None  # of the counts published under 1, those of groups that exist
    false_zero_share: float | None  # of the groups that exist, those published as exactly 0

    @property
    def is_notable(self) -> bool:
        """Whether there is more to say than the average error."""
        leans = self.bias and self.bias.case in ("biased", "slight")
        drops = self.missing and self.missing.share
        zeros = self.false_zeros or self.false_zero_share
        return bool(leans or drops or self.negative_share or zeros)


def errors_view(report: Report, guide: GuideView | None, *, public: bool) -> ErrorsView:
    """Tells the focus's errors apart. With `public`, figures of few groups are held back."""
    focus, lean = report.settings[report.focus], report.lean
    noise = None
    if not public or _may_publish_noise(report):
        noise = _noise(focus, lean, guide)
    bias = None
    if lean and noise and noise.case != "exact":
        bias = bias_view(focus, lean)
        if public and bias.includes_dropped:
            bias = None
        elif public:
            bias = replace(bias, total_error=None, factor=None)
    return ErrorsView(
        noise=noise,
        missing=_missing(focus, public=public),
        bias=bias,
        negative_share=focus.negative_share or None,
        false_zeros=_false_zeros(focus),
        false_zero_share=None if public else focus.false_zero_share or None,
    )


def _may_publish_noise(report: Report) -> bool:
    focus = report.settings[report.focus]
    if not focus.guide or is_public(focus, focus.published_answers):
        return True
    # A lone table of so few groups gives a brief that is marked Internal.
    return report.parts is None and not focus.dropped_share


def _false_zeros(focus: Setting) -> float | None:
    """Where small counts are set to 0, the groups are as good as missing."""
    if focus.kind != "count" or focus.negative_share:
        return None
    zeros = next((row for row in focus.guide_rows if row.high == 1), None)
    if zeros is None or not is_public(focus, zeros.answers):
        return None
    return 1 - zeros.empty_share if zeros.empty_share < MOSTLY else None


def _noise(focus: Setting, lean: Lean | None, guide: GuideView | None) -> NoiseView | None:
    error = focus.mean_abs_error_released if focus.size_classes else focus.abs_error
    if error is None:
        return None
    if not focus.dropped_share:
        error = focus.abs_error  # the same but for uneven trials, and it must have one value
    extremes = _extremes(guide, error) if guide else None
    if error == 0:
        return NoiseView("exact", 0, None)
    if lean is None:
        return NoiseView("of_all_groups", error, None)
    if focus.no_privacy or (focus.guide is None and focus.dropped_share):
        return NoiseView("unknown_cause", error, extremes)
    if focus.outliers:
        return NoiseView("with_outliers", error, None)
    if lean.strength == "biased":
        return NoiseView("with_bias", error, extremes)
    if lean.strength == "unproven":
        return NoiseView("unknown_cause", error, extremes)
    return NoiseView("noise", error, extremes)


def _extremes(guide: GuideView, average_error: float) -> tuple[RowView, RowView] | None:
    """The rows of lowest and highest error, if the average would misstate the highest."""
    errors_and_rows = []
    for row in guide.rows:
        if row.figures and row.figures.within.answers >= FEWEST_ANSWERS:
            errors_and_rows.append((row.figures.mean_abs_error, row))
    if len(errors_and_rows) < 2:
        return None
    errors_and_rows.sort(key=lambda error_and_row: error_and_row[0])
    lowest_error, lowest_row = errors_and_rows[0]
    highest_error, highest_row = errors_and_rows[-1]
    if highest_error > UNEVEN * max(average_error, lowest_error):
        return lowest_row, highest_row
    return None


def _missing(focus: Setting, *, public: bool) -> MissingView | None:
    share, split = focus.dropped_share, focus.missing
    if share is None:
        return None
    if share == 0:
        return MissingView("none" if focus.joined_to_truth else "none_listed", 0, None, False)
    is_serious = drops_groups(focus)
    if focus.threshold:
        large_share = focus.dropped_large_share
        large = None
        if large_share is not None and (not public or is_public(focus, _large_answers(focus))):
            large = (CLEAR_OF_THRESHOLD * focus.threshold, large_share or 0)
        return MissingView("threshold", share, None, is_serious, large)
    if split is None or split.smaller_share is None or (public and drops_few(focus)):
        return MissingView("some", share, None, is_serious)
    if split.larger_share:
        return MissingView("mostly_smaller", share, split, is_serious)
    return MissingView("only_smaller", share, split, is_serious)


def _large_answers(focus: Setting) -> int:
    """How many answers are of groups well above the declared threshold."""
    request = threshold_request(focus.threshold or 0)
    return next((result.answers for result in focus.counted if result.question == request), 0)


def bias_view(focus: Setting, lean: Lean) -> BiasView:
    """Decides how a setting's lean is described."""
    case: BiasCase
    if not lean.bias:
        case = "balanced"
    elif lean.strength == "none":
        case = "cancels"
    else:
        case = lean.strength
    total_error = error_of_total(focus)
    return BiasView(
        case=case,
        direction="low" if lean.bias < 0 else "high",
        size=abs(lean.bias),
        signed_size=lean.bias,
        relative_size=_relative_size(focus, lean),
        mostly_in=_sizes_with_most_bias(focus) if case == "biased" else None,
        includes_dropped=focus.guide is None and bool(focus.dropped_share),
        of=focus,
        total_error=abs(total_error) if total_error else None,
        total_direction="low" if (total_error or 0) < 0 else "high",
        factor=_rounded_factor(focus.constant_factor),
        is_negligible=case == "cancels" and abs(lean.bias) < NEGLIGIBLE,
    )


def error_of_total(setting: Setting) -> float | None:
    """The signed error of all groups added up ÷ their true total, where some were dropped."""
    if setting.dropped_share and setting.guide is not None and not setting.leaves_out_dropped:
        return setting.relative_bias
    return None


def _rounded_factor(factor: float | None) -> float | None:
    if factor is None:
        return None
    return round(factor) if factor >= 100 else rounded(factor, 3)


def _relative_size(focus: Setting, lean: Lean) -> float | None:
    if not lean.relative_bias or focus.leaves_out_dropped:
        return None
    if (lean.relative_bias < 0) != (lean.bias < 0):
        return None
    # A sum without the missing groups would be a second, and misleading, error of the total.
    if focus.dropped_share:
        return None
    return abs(lean.relative_bias)


def _sizes_with_most_bias(focus: Setting) -> tuple[Sizes, ...] | None:
    """Those of a row of the guide that holds most of the bias, in under half of the counts."""
    total_bias = sum(row.bias * row.answers for row in focus.guide_rows)
    if not total_bias:
        return None
    for row in focus.guide_rows:
        is_minority = 2 * row.answers < focus.published_answers
        if is_minority and row.bias * row.answers / total_bias >= MOST_OF_THE_BIAS:
            return (label_of(focus, steps_in(focus, [row])),)
    return None
