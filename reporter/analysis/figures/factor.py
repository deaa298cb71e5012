"""Finds out whether the published answers are the true ones times a constant, as in wrong units."""

from fractions import Fraction

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS
from reporter.analysis.statistics.sums import nearest_rank

AGREEMENT = 0.1  # the share by which two ratios may differ, and still be the same
FEWEST_STEPS = 3  # of true size; at a single size, a factor looks just like a shift
_TAILS = (Fraction(1, 10), Fraction(9, 10))


def find_constant_factor(tallies: SettingTallies) -> float | None:
    """Published ÷ true, if that is far from 1, and alike at every size and for most answers."""
    rows = tallies.true_steps
    if not rows:
        return None
    is_above_zero = (rows.array("true_step") != steps.ZERO) & (rows.array("true_total") > 0)
    rows = rows.where(is_above_zero & (rows.array("dropped") == 0))
    if len(rows) < FEWEST_STEPS or rows.total("answers") < FEWEST_ANSWERS * len(tallies.trials):
        return None
    factor = 1 + rows.total("signed_error") / rows.total("true_total")
    if factor <= 0 or abs(factor - 1) <= tallies.tolerance:
        return None
    by_step = 1 + rows.array("signed_error") / rows.array("true_total")
    if (abs(by_step - factor) > AGREEMENT * factor).any():
        return None

    answers, errors = (tallies.relatives.array(name) for name in ("answers", "largest_relative"))
    for tail in _TAILS:
        relative_error = nearest_rank(answers, errors, tail) or 0
        if abs(relative_error - abs(factor - 1)) > AGREEMENT * abs(factor - 1):
            return None
    return factor
