"""Steps of size, whose edges are 1, 1.5, 2, 3, 5 and 7 × each power of ten.

Step 0 holds everything below 1, step 1 starts at 1, step 2 at 1.5, and so on.
"""

from bisect import bisect_left, bisect_right

MULTIPLES = (1, 1.5, 2, 3, 5, 7)
EDGES = tuple(float(f"{multiple}e{power}") for power in range(102) for multiple in MULTIPLES)
BELOW_ONE = 0
ZERO = DROPPED = -1  # a true count of 0, and a count that was not published, stand apart
GAP = 3  # sizes count as untested where nothing lies within so many times of a step


def step_of(count: float) -> int:
    return bisect_right(EDGES, count)


def low_of(step: int) -> float | None:
    return EDGES[step - 1] if step > BELOW_ONE else None


def high_of(step: int) -> float:
    return EDGES[max(step, BELOW_ONE)]


def decade_of(step: int) -> int:
    """0 from 1 to 9, 1 from 10 to 99, and so on; -1 below 1."""
    return (step - 1) // len(MULTIPLES)


def edge_at_or_above(count: float) -> float:
    return EDGES[min(bisect_left(EDGES, count), len(EDGES) - 1)]


def is_gap(lower: int, upper: int) -> bool:
    """Whether the sizes between two occupied steps count as untested."""
    return high_of(lower) * GAP < (low_of(upper) or 0)
