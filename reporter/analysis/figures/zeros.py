"""The counts that were published as exactly 0, told apart from the rest of the guide.

No percentage says how good a zero is. What a reader asks is whether the group is really empty.
"""

from bisect import bisect_left
from dataclasses import dataclass

from reporter import steps
from reporter.analysis.figures.guide import GuideRow, PublishedStep, guide_row, published_steps
from reporter.analysis.figures.setting_tallies import SettingTallies
from reporter.analysis.figures.step_counts import StepCounts


@dataclass(frozen=True)
class Zeros:
    """A setting's published zeros, and what is left of the guide's lowest sizes without them."""

    answers: int
    empty_share: float  # of them, those whose true count is 0
    mean_abs_error: float  # which is their mean true count
    other_row: GuideRow | None  # the guide's first row without them, if it has other answers
    other_step: PublishedStep | None  # the same for the step below 1


def published_zeros(tallies: SettingTallies) -> Zeros | None:
    """The zeros of a setting; None if it published none."""
    answers = round(tallies.true_steps.total("zeros"))
    if not answers or not tallies.guide.rows:
        return None
    published, others = tallies.published_steps, tallies.nonzero_steps
    counts = StepCounts(others, tallies.coverage)
    end = bisect_left(counts.occupied, steps.step_of(tallies.guide.rows[0].high))
    other_step = next((step for step in published_steps(others) if step.low is None), None)
    # Zeros lie in the first step. Taking that alone keeps large errors out of the difference.
    error = published["abs_error"][0] - (others["abs_error"][0] if other_step else 0)
    return Zeros(
        answers=answers,
        empty_share=(answers - tallies.total_above_zero("zeros")) / answers,
        mean_abs_error=max(error, 0) / answers,
        other_row=guide_row(counts, (0, end), tallies.nonzero_margins) if end else None,
        other_step=other_step,
    )
