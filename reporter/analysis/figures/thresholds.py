"""Finds the size from which something is true of counts, by counting step by step."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from reporter import steps
from reporter.analysis.statistics.sums import TallyRows, ratio
from reporter.levels import round_float_noise
from reporter.tallies.request import Allowance

_FLOAT_SLACK = 1 + 1e-12


@dataclass(frozen=True)
class MissingGroups:
    """The true count below which groups tend to be dropped, and the share dropped on each side."""

    below: float
    smaller_share: float | None  # None if no group is smaller
    larger_share: float


def holds_from(occupied: Sequence[int], surplus: Sequence[float]) -> int | None:
    """The place of the lowest step, from 1 up, such that no range that starts there falls short.

    `occupied` has the steps that hold answers. `surplus` is by how much each of them on its own
    meets the property, and is negative if it does not.
    """
    lowest = None
    shortfall_above = 0.0  # of the worst range that starts one step higher
    for place in reversed(range(len(occupied))):
        worst_range = surplus[place] + shortfall_above
        if worst_range >= 0 and occupied[place] > steps.BELOW_ONE:
            lowest = place
        shortfall_above = min(worst_range, 0)
    return lowest


def share_surplus(hits: Sequence[int], answers: Sequence[int], coverage: Fraction) -> list[int]:
    """By how much each step's hits exceed `coverage` of its answers.

    It is scaled to whole numbers, so that 19 of 20 is exactly 95 in 100.
    """
    needed, out_of = coverage.as_integer_ratio()
    return [hit * out_of - count * needed for hit, count in zip(hits, answers, strict=True)]


def count_needed(error: float, allowance: Allowance) -> float:
    """The smallest count of which an error is within the allowance."""
    if allowance.absolute and error <= allowance.absolute:
        return min(1, round_float_noise(error / (allowance.relative or 1)))
    return round_float_noise(error / (allowance.relative or 1))


def dependable_from(
    true_steps: TallyRows, mean_abs_error: float | None, allowance: Allowance
) -> float | None:
    """The true count from which errors add up to no more than the tolerance of the counts.

    With `mean_abs_error`, the answer may be an estimate among smaller sizes that were not tested.
    """
    occupied = true_steps["true_step"]
    errors = true_steps["abs_error"]
    answers = true_steps["answers"]
    surplus = []
    for true_total, error, count in zip(true_steps["true_total"], errors, answers, strict=True):
        allowed = max((allowance.relative or 0) * true_total, (allowance.absolute or 0) * count)
        surplus.append(allowed * _FLOAT_SLACK - error)
    place = holds_from(occupied, surplus)
    if place is None:
        return None
    edge: float = steps.EDGES[occupied[place] - 1]
    if mean_abs_error is None:
        return edge
    if place == 0:
        return min(edge, count_needed(mean_abs_error, allowance))
    if not steps.is_gap(occupied[place - 1], occupied[place]):
        return edge
    error_beside_gap = max(errors[side] / answers[side] for side in (place - 1, place))
    estimate = count_needed(error_beside_gap, allowance)
    return min(max(estimate, steps.high_of(occupied[place - 1])), edge)


def missing_groups(true_steps: TallyRows, coverage: Fraction) -> MissingGroups | None:
    """From which true count `coverage` of the groups were published; None if none was dropped."""
    first = true_steps["true_step"].count(steps.ZERO)  # an empty group is never missing
    occupied = true_steps["true_step"][first:]
    answers = true_steps["answers"][first:]
    dropped = true_steps["dropped"][first:]
    published = [count - lost for count, lost in zip(answers, dropped, strict=True)]
    place = holds_from(occupied, share_surplus(published, answers, coverage))
    if place is None or not any(dropped):
        return None
    return MissingGroups(
        below=steps.EDGES[occupied[place] - 1],
        smaller_share=ratio(sum(dropped[:place]), sum(answers[:place])),
        larger_share=sum(dropped[place:]) / sum(answers[place:]),
    )
