"""How many published counts round to the truth, which shows missing noise without a declaration."""

from dataclasses import dataclass

from reporter import steps
from reporter.analysis.figures.setting_tallies import SettingTallies, class_of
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
    answers: dict[int, int] = {}
    exact: dict[int, int] = {}
    for rows in tallies.spreads.runs("true_step"):
        step = int(rows.array("true_step")[0])
        if step <= steps.BELOW_ONE:
            continue
        low, heights = class_of(step), rows.array("answers")
        rounds_to_truth = rows.array("largest_error") < ROUNDS_TO_TRUTH
        answers[low] = answers.get(low, 0) + int(heights.sum())
        exact[low] = exact.get(low, 0) + int(heights[rounds_to_truth].sum())
    return tuple(Exactness(low, answers[low], exact[low]) for low in answers)
