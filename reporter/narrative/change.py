"""The section on what has changed since the previous release."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting
from reporter.config.options import Audience
from reporter.narrative.rows import Cut, cut
from reporter.record.report import Report
from reporter.review.change import Change, Direction

Heading = Literal[
    "unpaired", "worse", "better", "worse_and_better", "some_untested", "untested", "chance"
]

ROWS_IN_AN_AUDIT = 30
ROWS_IN_A_REVIEW = 6
MOST_UNPAIRED = 4
_ORDER: tuple[Direction, ...] = ("worse", "better", "within_chance", "untested")


@dataclass(frozen=True)
class ChangeRow:
    """One setting, compared with its partner in the previous release."""

    change: Change
    now: Setting
    resized: bool  # the number of records has changed
    drops_differ: bool  # the share of missing groups has changed


@dataclass(frozen=True)
class ChangeView:
    """The comparison with the previous release."""

    heading: Heading
    several: bool  # more than one setting is compared
    counts: dict[Direction, int]  # how many settings moved each way
    rows: Cut[ChangeRow]
    renamed: ChangeRow | None  # the first row whose dataset had another name
    resized: bool  # some counts were paired by the nearest number of records
    by_median_date: bool  # some date is compared with the median of the previous dates
    by_abs_error: bool  # some counts are compared by absolute error, and not by scaled error
    rebudgeted: ChangeRow | None  # the first row whose budget was another
    only_counts: bool  # no row is of sums, means or shares
    # The first row where more records hide that the counts are further off.
    flattered: ChangeRow | None
    only_now: Cut[SettingId]  # the settings that have no partner in the previous release
    only_before: Cut[SettingId]  # the previous settings that have no partner now


def change_view(report: Report, audience: Audience) -> ChangeView | None:
    """Decides what is said of the change. None if no previous release was given."""
    if report.previous is None:
        return None
    rows = [_row(change, report.settings[change.setting]) for change in report.previous.changes]
    directions = Counter(row.change.direction for row in rows)
    renamed = (row for row in rows if row.change.previous_dataset != row.now.dataset)
    return ChangeView(
        heading=_heading(directions),
        several=len(rows) > 1,
        counts={direction: directions[direction] for direction in _ORDER if directions[direction]},
        rows=cut(rows, ROWS_IN_AN_AUDIT if audience == "audit" else ROWS_IN_A_REVIEW),
        renamed=next(renamed, None),
        resized=any(map(_is_paired_by_scale, rows)),
        by_median_date=any(row.change.previous_dates for row in rows),
        by_abs_error=any(row.change.by_abs_error for row in rows),
        rebudgeted=next((row for row in rows if row.change.previous_budget), None),
        only_counts=all(row.now.kind == "count" for row in rows),
        flattered=next((row for row in rows if row.change.flattered), None),
        only_now=cut((report.settings[index] for index in report.previous.only_now), MOST_UNPAIRED),
        only_before=cut(report.previous.only_before, MOST_UNPAIRED),
    )


def _row(change: Change, now: Setting) -> ChangeRow:
    shares = {change.previous_dropped_share, now.dropped_share}
    drops_differ = None not in shares and len(shares) > 1
    return ChangeRow(change, now, change.previous_scale != now.scale, drops_differ)


def _is_paired_by_scale(row: ChangeRow) -> bool:
    return row.resized and row.now.kind == "count" and not row.change.previous_dates


def _heading(directions: Counter[Direction]) -> Heading:
    if directions["worse"]:
        return "worse_and_better" if directions["better"] else "worse"
    if directions["better"]:
        return "better"
    if directions["untested"]:
        return "some_untested" if directions["within_chance"] else "untested"
    return "chance" if directions else "unpaired"
