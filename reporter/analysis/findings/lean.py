"""Whether published counts lean one way. Dropped groups are a finding of their own."""

import math
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.noise_faults import ENOUGH_ANSWERS
from reporter.analysis.statistics.t_tests import two_sided_p

BIAS_ALPHA = 0.01
STRONG, SLIGHT = 0.5, 0.1  # as shares of the mean absolute error
SIGMAS = 3  # the standard errors by which the bias of a single run stands out
LARGE_RELEASE = 1000  # answers


@dataclass(frozen=True)
class Lean:
    """How far a setting's published counts run too high or too low on average."""

    strength: Literal["none", "slight", "unproven", "biased"]  # unproven: large, but may be chance
    bias: float  # the mean of published − true, in records
    relative_bias: float | None  # as a share of the true counts


def is_one_release(setting: Setting) -> bool:
    """Whether a setting is one run of so many counts that its figures are facts, not estimates."""
    return setting.trials == 1 and setting.answers >= LARGE_RELEASE


def lean_of(setting: Setting, among: int) -> Lean | None:
    """The lean of a setting, or None if its bias is unknown.

    `among` is the number of settings tested, which share the chance of a false alarm.
    """
    if setting.guide is None:
        # An earlier release stored only the bias of all answers, dropped ones included.
        bias = setting.bias
        relative_bias = setting.relative_bias
        abs_error = setting.abs_error
        standard_error = setting.bias_standard_error
    else:
        bias = setting.bias_released
        relative_bias = setting.relative_bias_released
        abs_error = setting.mean_abs_error_released or 0
        standard_error = setting.bias_released_standard_error
    if bias is None:
        return None

    if standard_error is None:
        is_whole_table = setting.joined_to_truth and setting.answers >= ENOUGH_ANSWERS
        is_proven = is_whole_table or is_one_release(setting)
        stands_out = _stands_out_in_single_run(setting, bias)
    else:
        p_value = two_sided_p(bias, standard_error, setting.trials - 1)
        is_proven = p_value < BIAS_ALPHA / among
        stands_out = p_value < BIAS_ALPHA

    if bias and abs(bias) >= STRONG * abs_error:
        is_proven = is_proven or setting.constant_factor is not None
        return Lean("biased" if is_proven else "unproven", bias, relative_bias)
    if stands_out and abs(bias) > SLIGHT * abs_error:
        return Lean("slight", bias, relative_bias)
    return Lean("none", bias, relative_bias)


def is_biased(setting: Setting, among: int) -> bool:
    """Whether a setting's lean is both large and proven. `among` is as for `lean_of`."""
    lean = lean_of(setting, among)
    return lean is not None and lean.strength == "biased"


def may_be_chance(setting: Setting) -> bool:
    """Whether the bias of a setting rests on one small run, and is not clear even within that."""
    if setting.trials > 1 or is_one_release(setting) or setting.constant_factor:
        return False
    lean = lean_of(setting, 1)
    return lean is None or not _stands_out_in_single_run(setting, lean.bias)


def _stands_out_in_single_run(setting: Setting, bias: float) -> bool:
    """One run has no trials to compare, so its answers are the sample."""
    if setting.guide:
        rmse, answers = setting.rmse_released, setting.published_answers
    else:
        rmse, answers = setting.rmse, setting.answers
    return abs(bias) > SIGMAS * (rmse or 0) / math.sqrt(max(answers, 1))
