"""Whether published counts lean one way. Dropped groups are a finding of their own."""

import math
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.noise_faults import ENOUGH_ANSWERS
from reporter.analysis.statistics.t_tests import two_sided_p

BIAS_ALPHA = 0.01
STRONG, SLIGHT = 0.5, 0.1  # as shares of the mean absolute error
SIGMAS = 3
LARGE_RELEASE = 1000


@dataclass(frozen=True)
class Lean:
    strength: Literal["none", "slight", "unproven", "biased"]
    bias: float
    relative_bias: float | None


def is_one_release(setting: Setting) -> bool:
    """So many counts from one run are a fact about them, not an estimate of a mechanism."""
    return setting.trials == 1 and setting.answers >= LARGE_RELEASE


def lean_of(setting: Setting, among: int) -> Lean | None:
    """`among` is the number of settings tested, which share the chance of a false alarm."""
    if setting.guide is None:
        # An earlier release stored only the bias of all answers, dropped ones included.
        bias, relative, error = setting.bias, setting.relative_bias, setting.abs_error
        spread = setting.bias_standard_error
    else:
        bias, relative = setting.bias_released, setting.relative_bias_released
        error, spread = setting.mean_abs_error_released or 0, setting.bias_released_standard_error
    if bias is None:
        return None
    if spread is None:
        # One run has no trials to compare, so its answers are the sample.
        is_whole = setting.joined_to_truth and setting.answers >= ENOUGH_ANSWERS
        is_steady = is_whole or is_one_release(setting)
        rmse, answers = setting.rmse or 0, setting.answers
        if setting.guide:
            rmse, answers = setting.rmse_released or 0, setting.published_answers
        stands_out = abs(bias) > SIGMAS * rmse / math.sqrt(max(answers, 1))
    else:
        p = two_sided_p(bias, spread, setting.trials - 1)
        is_steady, stands_out = p < BIAS_ALPHA / among, p < BIAS_ALPHA
    if bias and abs(bias) >= STRONG * error:
        return Lean("biased" if is_steady else "unproven", bias, relative)
    return Lean("slight" if stands_out and abs(bias) > SLIGHT * error else "none", bias, relative)


def is_biased(setting: Setting, among: int) -> bool:
    lean = lean_of(setting, among)
    return lean is not None and lean.strength == "biased"
