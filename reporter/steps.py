"""Steps of size, whose edges are 1, 1.5, 2, 3, 5 and 7 × each power of ten.

Step 0 holds everything below 1, step 1 starts at 1, step 2 at 1.5, and so on.
"""

from bisect import bisect_left, bisect_right
from itertools import product
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray

Steps = TypeVar("Steps", int, "NDArray[int64]")  # one step, or an array of them

MULTIPLES = (1, 1.5, 2, 3, 5, 7)
EDGES = tuple(float(f"{multiple}e{power}") for power, multiple in product(range(102), MULTIPLES))
BELOW_ONE = 0
ZERO = -1  # among the steps of true counts, that of a count of 0
DROPPED = -1  # among the steps of published counts, that of a count which was not published
GAP = 3  # sizes count as untested where nothing lies within this factor of a step


def step_of(count: float) -> int:
    """The step that holds a count."""
    return bisect_right(EDGES, count)


def low_of(step: int) -> float | None:
    """The lower edge of a step, which belongs to it. The steps below 1 have none."""
    return EDGES[step - 1] if step > BELOW_ONE else None


def high_of(step: int) -> float:
    """The upper edge of a step, which belongs to the next."""
    return EDGES[max(step, BELOW_ONE)]


def decade_of(step: Steps) -> Steps:
    """The power of ten of a step: 0 from 1 to 9, 1 from 10 to 99, and so on; -1 below 1."""
    return (step - 1) // len(MULTIPLES)


def edge_at_or_above(count: float) -> float:
    """The smallest edge that is not below a count, or else the last edge."""
    return EDGES[min(bisect_left(EDGES, count), len(EDGES) - 1)]


def is_gap(lower: int, upper: int) -> bool:
    """Whether the sizes between two occupied steps count as untested."""
    return high_of(lower) * GAP < (low_of(upper) or 0)
