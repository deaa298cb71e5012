"""Whether the errors of a table's counts pile up in its totals, or could be chance."""

import math
from collections.abc import Sequence

from reporter.analysis.figures.setting import Setting
from reporter.analysis.statistics.t_tests import two_sided_p

ALPHA = 0.05


def biased_totals(settings: Sequence[Setting]) -> tuple[int, ...]:
    """The indices of the configured totals whose bias is beyond chance."""
    return tuple(
        index
        for index, setting in enumerate(settings)
        if setting.derived and setting.kind == "count" and _is_beyond_chance(setting)
    )


def _is_beyond_chance(total: Setting) -> bool:
    """Whether a t-test finds the bias real: over the trials, or with one, over its totals."""
    spread, sample = total.bias_standard_error, total.trials
    if spread is None:
        sample = total.answers
        spread = (total.spread or 0) / math.sqrt(max(sample - 1, 1))
    return sample > 1 and two_sided_p(total.bias or 0, spread, sample - 1) < ALPHA
