"""The analyst's table: how far off a count of a given size is, and whether it can be used."""

from dataclasses import dataclass, replace

from reporter.analysis.setting import Setting
from reporter.levels import Use, rounded, use_of

ROWS = 4
_RARITIES = (5, *(step * 10**power for power in range(1, 18) for step in (1, 2, 5)))


@dataclass(frozen=True)
class CountRow:
    one_in: int
    count: float
    error: float
    relative_error: float
    use: Use
    estimated: bool  # no query of this size was evaluated


def count_row(setting: Setting, count: float, tolerance: float) -> CountRow:
    size_class = setting.class_of(count)
    error = setting.mean_abs_error
    if size_class:
        error = max(size_class.mean_abs_error, (size_class.relative_error or 0) * count)
    use = use_of(error / count, tolerance)
    return CountRow(round(setting.scale / count), count, error, error / count, use, not size_class)


def analysts_table(setting: Setting, tolerance: float) -> tuple[CountRow, ...]:
    """A common condition, then rarer ones chosen to show where the counts stop being usable."""
    # From the rounded scale, so that the plain brief does not give the record count away.
    scale = rounded(setting.scale, 2)
    rows = []
    for one_in in [n for n in _RARITIES if n <= scale] or [1]:
        row = count_row(setting, round(rounded(scale / one_in, 2)), tolerance)
        rows.append(replace(row, one_in=one_in))
    uses = [row.use for row in rows]
    last_dependable = [place for place, use in enumerate(uses) if use == "dependable"][-1:]
    first_of = [uses.index(use) for use in ("rough", "unreliable") if use in uses]
    tenfold = [place for place in range(len(rows)) if place % 3 == 1]
    wanted = dict.fromkeys([0, *last_dependable, *first_of, *tenfold[1:], *range(len(rows))])
    return tuple(rows[place] for place in sorted(list(wanted)[:ROWS]))
