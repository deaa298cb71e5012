"""The analyst's table: illustrative counts, for settings that have no guide to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.figures.thresholds import count_needed
from reporter.levels import Use, rounded, use_of
from reporter.tallies.request import Allowance

ROWS = 4
COMMON = 5  # one in five
_TENFOLD = [10**power for power in range(1, 18)]


@dataclass(frozen=True)
class CountRow:
    """A row of the analyst's table: a count of some size, its likely error, and its usability."""

    one_in: int  # the count is of one record in this many
    count: float
    error: float  # mean absolute, in records
    relative_error: float
    use: Use
    estimated: bool  # no query of this size was evaluated
    doubtful: bool  # "dependable", though it is below the threshold


def supposed_threshold(setting: Setting, tolerance: float) -> float | None:
    """`dependable_from`, raised above any count that its size class's mean error speaks against."""
    threshold = setting.dependable_from
    if threshold is None:
        return None
    allowance = Allowance(tolerance, setting.tolerated_error)
    for size in setting.size_classes or ():
        needed = count_needed(size.mean_abs_error or 0, allowance)
        if size.low and needed > size.low:
            threshold = max(threshold, min(needed, size.top))
    if threshold > setting.scale:
        return None
    return threshold


def count_row(setting: Setting, count: float, tolerance: float) -> CountRow:
    """The row for a true count, with the error of its size class, or else that of all counts."""
    size_class = setting.class_of(count)
    error = (size_class or setting).mean_abs_error or 0
    use = use_of(error / count, max(tolerance, (setting.tolerated_error or 0) / count))
    threshold = supposed_threshold(setting, tolerance)
    return CountRow(
        one_in=round(setting.scale / count),
        count=count,
        error=error,
        relative_error=error / count,
        use=use,
        estimated=size_class is None,
        doubtful=use == "dependable" and (threshold is None or count < threshold),
    )


def analysts_table(setting: Setting, tolerance: float) -> tuple[CountRow, ...]:
    """Rows for a common condition, and for rarer ones that show where counts stop being usable."""
    # From the rounded scale, so that the plain brief does not give the record count away.
    scale = rounded(setting.scale, 2)
    commonest = COMMON
    if scale < COMMON or (setting.dependable_from or 0) > scale / COMMON:
        commonest = 1
    rows = []
    for one_in in _rarities():
        if commonest <= one_in <= scale:
            count = round(rounded(scale / one_in, 2))
            rows.append(replace(count_row(setting, count, tolerance), one_in=one_in))
    certain = [row for row in rows if not row.doubtful]
    return _most_telling(certain or rows)


def _rarities() -> list[int]:
    """1, 2, 5, 10, 20, 50 and so on."""
    rarities = []
    for power in (1, *_TENFOLD):
        rarities += [power, 2 * power, 5 * power]
    return rarities


def _most_telling(rows: Sequence[CountRow]) -> tuple[CountRow, ...]:
    """The first row, then those on either side of a change in use, then those of round rarity."""
    places_of = grouped(range(len(rows)), lambda place: rows[place].use)
    preferred = [0]
    if "dependable" in places_of:
        preferred.append(places_of["dependable"][-1])
    if "rough" in places_of:
        preferred.append(places_of["rough"][0])
    if "unreliable" in places_of:
        preferred.append(places_of["unreliable"][0])
    preferred += [place for place, row in enumerate(rows) if row.one_in in _TENFOLD]
    preferred += range(len(rows))
    chosen = list(dict.fromkeys(preferred))[:ROWS]
    return tuple(rows[place] for place in sorted(chosen))
