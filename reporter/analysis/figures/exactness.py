"""How many published counts round to the truth, which shows missing noise without a declaration."""

from dataclasses import dataclass

import numpy as np

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.noise.check import ROUNDS_TO_TRUTH


@dataclass(frozen=True)
class Exactness:
    """The published answers of one size class, and how many of them round to the true count."""

    low: int  # the smallest true count of the class
    answers: int
    exact: int


def exactness_by_size(tallies: SettingTallies) -> tuple[Exactness, ...] | None:
    """A row for each size class from 1 up that has published answers."""
    if not tallies.true_steps or tallies.key.derived:
        return None
    rows = tallies.spreads
    from_one = rows.array("true_step") > steps.BELOW_ONE
    true_steps, heights = rows.array("true_step")[from_one], rows.array("answers")[from_one]
    rounds_to_truth = rows.array("largest_error")[from_one] < ROUNDS_TO_TRUTH
    decades = steps.decade_of(true_steps)
    answers = np.bincount(decades, heights).tolist()
    exact = np.bincount(decades, heights * rounds_to_truth).tolist()
    return tuple(
        Exactness(10**decade, int(count), int(exact[decade]))
        for decade, count in enumerate(answers)
        if count
    )
