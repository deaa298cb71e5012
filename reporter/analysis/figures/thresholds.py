"""From what size up something is true of counts, counted step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from reporter import steps
from reporter.analysis.statistics.sums import TallyRows, ratio
from reporter.levels import round_float_noise

_FLOAT_SLACK = 1 + 1e-12


@dataclass(frozen=True)
class MissingGroups:
    """The shares of groups that were dropped, on either side of `missing_below`."""

    below: float
    smaller_share: float | None  # None if no group is smaller
    larger_share: float


def holds_from(occupied: Sequence[int], surplus: Sequence[float]) -> int | None:
    """The place of the lowest step, from 1 up, such that no range that starts there falls short.

    `surplus` is by how much each step on its own meets the property; negative if it does not.
    """
    lowest, worst_range = None, 0.0
    for place in reversed(range(len(occupied))):
        worst_range = surplus[place] + (worst_range if worst_range < 0 else 0)
        if worst_range >= 0 and occupied[place] > steps.BELOW_ONE:
            lowest = place
    return lowest


def share_surplus(hits: Sequence[int], answers: Sequence[int], coverage: Fraction) -> list[int]:
    """In whole numbers, so that 19 of 20 is exactly 95 in 100."""
    needed, out_of = coverage.as_integer_ratio()
    return [hit * out_of - count * needed for hit, count in zip(hits, answers, strict=True)]


def dependable_from(
    true_steps: TallyRows, mean_abs_error: float | None, tolerance: float
) -> float | None:
    """Without `mean_abs_error`, untested sizes are not estimated."""
    occupied, errors, answers = (true_steps[name] for name in ("true_step", "abs_error", "answers"))
    totals = zip(true_steps["true_total"], errors, strict=True)
    surplus = [tolerance * true * _FLOAT_SLACK - error for true, error in totals]
    place = holds_from(occupied, surplus)
    if place is None:
        return None
    edge: float = steps.EDGES[occupied[place] - 1]
    if mean_abs_error is None:
        return edge
    if place == 0:
        return min(edge, round_float_noise(mean_abs_error / tolerance))
    if not steps.is_gap(occupied[place - 1], occupied[place]):
        return edge
    error = max(errors[side] / answers[side] for side in (place - 1, place))
    return min(max(round_float_noise(error / tolerance), steps.high_of(occupied[place - 1])), edge)


def missing_groups(true_steps: TallyRows, coverage: Fraction) -> MissingGroups | None:
    first = true_steps["true_step"].count(steps.ZERO)  # an empty group is never missing
    occupied, answers, dropped = (
        true_steps[name][first:] for name in ("true_step", "answers", "dropped")
    )
    published = [count - lost for count, lost in zip(answers, dropped, strict=True)]
    place = holds_from(occupied, share_surplus(published, answers, coverage))
    if place is None or not any(dropped):
        return None
    return MissingGroups(
        below=steps.EDGES[occupied[place] - 1],
        smaller_share=ratio(sum(dropped[:place]), sum(answers[:place])),
        larger_share=sum(dropped[place:]) / sum(answers[place:]),
    )
