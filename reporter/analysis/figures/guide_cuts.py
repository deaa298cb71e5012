"""Decides where the guide's rows begin and end."""

from itertools import pairwise

from reporter import steps
from reporter.analysis.figures.step_counts import FEWEST_ANSWERS, Span, StepCounts

MOST_ROWS = 7


def row_spans(counts: StepCounts, trusted_start: int | None, trusted_end: int) -> list[Span]:
    """The steps of each row. It starts from every natural cut, and takes out the least useful."""
    cuts = _Cuts(counts, trusted_start, trusted_end)
    cuts.join_small_rows()
    cuts.join_weak_rows_in_trusted_range()
    cuts.join_unusable_rows_below_ten()
    cuts.join_down_to(MOST_ROWS)
    return list(pairwise(cuts.places))


class _Cuts:
    """The places at which one row of the guide ends and the next begins."""

    def __init__(self, counts: StepCounts, trusted_start: int | None, trusted_end: int) -> None:
        self._counts = counts
        self._trusted_start = trusted_start
        self._trusted_end = trusted_end
        self._fixed = {0, trusted_start or 0, trusted_end, len(counts.occupied)}
        self._rough_start = counts.threshold(counts.rough_surplus, trusted_end)
        natural = set(counts.after_gaps)
        decades = map(steps.decade_of, counts.occupied)
        for place, (lower, upper) in enumerate(pairwise(decades), start=1):
            if lower != upper or place == self._rough_start:
                natural.add(place)
        self.places = sorted(self._fixed | natural)

    def join_small_rows(self) -> None:
        while beside_small := list(filter(self._is_beside_small_row, self._removable())):
            del self.places[min(beside_small, key=self._worth)]

    def join_weak_rows_in_trusted_range(self) -> None:
        """Every range that starts at the threshold holds, so joining downwards always ends."""
        if self._trusted_start is None:
            return
        for cut in reversed(self._removable()):
            is_trusted = self._trusted_start < self.places[cut] < self._trusted_end
            if is_trusted and self._counts.use(self._row_above(cut)) != "dependable":
                del self.places[cut]

    def join_unusable_rows_below_ten(self) -> None:
        """Unusable counts below 1 need no row of their own beside unusable ones below 10."""
        counts = self._counts
        if self.places[1:2] != [1] or counts.occupied[0] != steps.BELOW_ONE:
            return
        if 1 in self._fixed or 1 in counts.after_gaps:
            return
        second_end = self.places[2]
        are_unusable = counts.use((0, 1)) == counts.use((1, second_end)) == "unreliable"
        if are_unusable and steps.decade_of(counts.occupied[second_end - 1]) == 0:
            del self.places[1]

    def join_down_to(self, rows: int) -> None:
        while len(self.places) - 1 > rows:
            del self.places[min(self._removable(), key=self._worth)]

    def _removable(self) -> list[int]:
        """Cuts, as indices into `places`."""
        return [cut for cut, place in enumerate(self.places) if place not in self._fixed]

    def _row_above(self, cut: int) -> Span:
        return self.places[cut], self.places[cut + 1]

    def _is_beside_small_row(self, cut: int) -> bool:
        rows = self._row_above(cut - 1), self._row_above(cut)
        return min(map(self._counts.answers, rows)) < FEWEST_ANSWERS

    def _worth(self, cut: int) -> tuple[bool, bool, bool, int]:
        """What a reader would lose if the rows on both sides of the cut were one."""
        counts = self._counts
        place = self.places[cut]
        below, above = self._row_above(cut - 1), self._row_above(cut)
        return (
            place in counts.after_gaps,
            counts.use(below) != counts.use(above),
            place == self._rough_start,
            counts.answers(below) + counts.answers(above),
        )
