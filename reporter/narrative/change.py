"""Change since the previous release."""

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

MOST_UNPAIRED = 4
_ORDER: tuple[Direction, ...] = ("worse", "better", "within_chance", "untested")


@dataclass(frozen=True)
class ChangeRow:
    change: Change
    now: Setting
    resized: bool
    drops_differ: bool


@dataclass(frozen=True)
class ChangeView:
    heading: Heading
    several: bool
    counts: dict[Direction, int]
    rows: Cut[ChangeRow]
    renamed: ChangeRow | None
    resized: bool
    rebudgeted: ChangeRow | None
    only_counts: bool
    flattered: ChangeRow | None
    only_now: Cut[SettingId]
    only_before: Cut[SettingId]


def change_view(report: Report, audience: Audience) -> ChangeView | None:
    if report.previous is None:
        return None
    rows = [_row(change, report.settings[change.setting]) for change in report.previous.changes]
    found = Counter(row.change.direction for row in rows)
    renamed = (row for row in rows if row.change.previous_dataset != row.now.dataset)
    return ChangeView(
        heading=_heading(found),
        several=len(rows) > 1,
        counts={direction: found[direction] for direction in _ORDER if found[direction]},
        rows=cut(rows, 30 if audience == "audit" else 6),
        renamed=next(renamed, None),
        resized=any(row.resized and row.now.kind == "count" for row in rows),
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


def _heading(found: Counter[Direction]) -> Heading:
    if found["worse"]:
        return "worse_and_better" if found["better"] else "worse"
    if found["better"]:
        return "better"
    if found["untested"]:
        return "some_untested" if found["within_chance"] else "untested"
    return "chance" if found else "unpaired"
