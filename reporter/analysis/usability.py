"""The analyst's table: how far off a count of a given size is, and whether it can be used."""

from dataclasses import dataclass, replace

from reporter.analysis.setting import Setting
from reporter.levels import Use, rounded, use_of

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
    doubtful: bool  # an estimate of "dependable" that the sizes evaluated speak against


def count_row(setting: Setting, count: float, tolerance: float) -> CountRow:
    size_class = setting.class_of(count)
    error = setting.mean_abs_error
    if size_class:
        error = max(size_class.mean_abs_error, (size_class.relative_error or 0) * count)
    use = use_of(error / count, tolerance)
    below_threshold = setting.dependable_from is None or count < setting.dependable_from
    doubtful = not size_class and use == "dependable" and below_threshold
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
