"""The analyst's table: illustrative counts, for settings that have no guide to show."""

from dataclasses import dataclass, replace

from reporter.analysis.figures.setting import Setting
from reporter.levels import Use, round_float_noise, rounded, use_of

ROWS = 4
COMMON = 5  # one in five
_RARITIES = [step * 10**power for power in range(18) for step in (1, 2, 5)]


@dataclass(frozen=True)
class CountRow:
    one_in: int
    count: float
    error: float
    relative_error: float
    use: Use
    estimated: bool  # no query of this size was evaluated
    doubtful: bool  # "dependable", though it is below the threshold


def supposed_threshold(setting: Setting, tolerance: float) -> float | None:
    """`dependable_from`, raised above any count that its size class's mean error speaks against."""
    threshold = setting.dependable_from
    if threshold is None:
        return None
    for one in setting.size_classes or ():
        needed = round_float_noise((one.mean_abs_error or 0) / tolerance)
        if one.low and needed > one.low:
            threshold = max(threshold, min(needed, one.top))
    return threshold if threshold <= setting.scale else None


def count_row(setting: Setting, count: float, tolerance: float) -> CountRow:
    size_class = setting.class_of(count)
    error = (size_class or setting).mean_abs_error or 0
    use = use_of(error / count, tolerance)
    threshold = supposed_threshold(setting, tolerance)
    doubtful = use == "dependable" and (threshold is None or count < threshold)
    one_in = round(setting.scale / count)
    return CountRow(one_in, count, error, error / count, use, not size_class, doubtful)


def analysts_table(setting: Setting, tolerance: float) -> tuple[CountRow, ...]:
    """A common condition, and others chosen to show where the counts stop being usable."""
    # From the rounded scale, so that the plain brief does not give the record count away.
    scale = rounded(setting.scale, 2)
    commonest = 1 if (setting.dependable_from or 0) > scale / COMMON or scale < COMMON else COMMON
    rows = [
        replace(count_row(setting, round(rounded(scale / one_in, 2)), tolerance), one_in=one_in)
        for one_in in _RARITIES
        if commonest <= one_in <= scale
    ]
    rows = [row for row in rows if not row.doubtful] or rows
    uses = [row.use for row in rows]
    last_dependable = [place for place, use in enumerate(uses) if use == "dependable"][-1:]
    first_of = [uses.index(use) for use in ("rough", "unreliable") if use in uses]
    tenfold = [place for place, row in enumerate(rows) if row.one_in in _RARITIES[3::3]]
    wanted = dict.fromkeys([0, *last_dependable, *first_of, *tenfold, *range(len(rows))])
    return tuple(rows[place] for place in sorted(list(wanted)[:ROWS]))
