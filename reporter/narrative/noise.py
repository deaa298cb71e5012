"""The section on the noise: how the measured errors compare with the noise that was declared."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.noise_faults import checked_noise
from reporter.analysis.noise.check import NoiseCheck, NoiseVerdict
from reporter.config.options import Audience
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report

Standing = NoiseVerdict | Literal["post_processed"]
# Why a verdict is unclear.
Obstacle = Literal["no_single_answers", "none_clear", "few_answers", "coarse", "wide_interval"]
# What errors that are too large come from.
Excess = Literal["noise", "bias", "unknown"]

ROWS_IN_A_REVIEW = 6
ROWS_IN_AN_AUDIT = 24
_WORST_FIRST: tuple[Standing, ...] = (
    "too_little",
    "too_much",
    "unclear",
    "matches",
    "post_processed",
)


@dataclass(frozen=True)
class NoiseRow:
    """One setting's check of its noise, and what is said to explain it."""

    setting: Setting
    check: NoiseCheck
    standing: Standing
    obstacle: Obstacle | None  # only where it is unclear
    excess: Excess | None  # only where there is too much
    fitting_budget: float | None  # the budget that the errors fit, where that is worth saying
    # Whole errors were measured against continuous noise, of which the discrete kind has less.
    may_be_discrete: bool


@dataclass(frozen=True)
class NoiseCurve:
    """The shares of answers that are off by more than each error, measured and declared."""

    errors: tuple[float, ...]
    measured: tuple[float, ...]
    declared: tuple[float, ...]


@dataclass(frozen=True)
class NoiseView:
    """The content of the section that compares measured errors with the noise the user declared."""

    first: NoiseRow  # the worst, which the heading, the text and the chart are about
    alike: int  # how many settings stand as it does, itself included
    reach: Literal["only", "all", "some"]  # which of the checked settings those are
    curve: NoiseCurve | None  # None where too few answers were measured
    rows: Cut[NoiseRow]  # the worst first
    unchecked: int  # how many published settings with privacy have no check


def noise_view(report: Report, audience: Audience) -> NoiseView | None:
    """Orders the checks and explains each. None if no noise was declared."""
    checks = checked_noise(report.settings, report.options.release.unprotected)
    if not checks:
        return None
    rows = {index: noise_row(report.settings[index], check) for index, check in checks.items()}

    def worst_first(index: int) -> tuple[int, bool, float]:
        row = rows[index]
        distance = abs(math.log(row.check.ratio)) if row.check.ratio else 0
        if row.standing == "too_little" and not row.fitting_budget:
            distance = math.inf
        return _WORST_FIRST.index(row.standing), index != report.focus, -distance

    ordered = [rows[index] for index in sorted(rows, key=worst_first)]
    first = ordered[0]
    alike = sum(row.standing == first.standing for row in ordered)
    reach: Literal["only", "all", "some"] = "some"
    if alike == len(ordered):
        reach = "only" if alike == 1 else "all"
    private = sum(not (setting.derived or setting.no_privacy) for setting in report.settings)
    return NoiseView(
        first=first,
        alike=alike,
        reach=reach,
        curve=_curve(first.check),
        rows=cut(ordered, ROWS_IN_AN_AUDIT if audience == "audit" else ROWS_IN_A_REVIEW),
        unchecked=private - len(checks),
    )


def noise_row(setting: Setting, check: NoiseCheck) -> NoiseRow:
    """Decides what is said of one setting's check."""
    standing: Standing = check.verdict or "post_processed"
    excess = _excess(setting) if standing == "too_much" else None
    # Only errors that are all noise say which budget was spent.
    is_noise = standing in ("too_little", "matches") or excess == "noise"
    noise = check.distribution
    return NoiseRow(
        setting=setting,
        check=check,
        standing=standing,
        obstacle=_obstacle(setting, check) if standing == "unclear" else None,
        excess=excess,
        fitting_budget=check.implied_budget if is_noise and not check.is_too_exact else None,
        may_be_discrete=noise.rounded_to == 1 and not noise.is_discrete,
    )


def _obstacle(setting: Setting, check: NoiseCheck) -> Obstacle:
    if setting.size_classes is None:
        return "no_single_answers"
    if not check.clear_answers:
        return "none_clear"
    if check.is_coarse:
        return "coarse"
    return "wide_interval" if check.interval else "few_answers"


def _excess(setting: Setting) -> Excess:
    pattern = setting.error_pattern
    if pattern and pattern.departure in ("varies_with_size", "biased", "repeats"):
        return "bias"
    # A single trial cannot show whether its errors would come back.
    if pattern and pattern.is_plain and setting.trials > 1:
        return "noise"
    return "unknown"


def _curve(check: NoiseCheck) -> NoiseCurve | None:
    if check.interval is None:
        return None
    errors = tuple(point.error for point in check.tail)
    declared = check.distribution.share_above(np.array(errors))
    return NoiseCurve(errors, tuple(point.share for point in check.tail), tuple(declared.tolist()))
