"""What the verdict covers, and above all whether it covers the counts on page one."""

from dataclasses import dataclass
from typing import Literal

from reporter.record.report import Report
from reporter.review.verdict import Verdict


@dataclass(frozen=True)
class VerdictView:
    badge: Verdict | Literal["unchecked"]  # never a pass for counts that were not judged
    own: Verdict | Literal["unchecked"]
    names: tuple[str, ...]  # of the checks that gave the focus its own verdict
    others: Verdict | None  # the review's verdict, where it is not the focus's
    some_sizes_only: bool


def verdict_view(report: Report) -> VerdictView | None:
    if report.review is None:
        return None
    own, overall = report.focus_verdict, report.review.verdict
    on_accuracy = [check for check in report.focus_checks if check.judges_accuracy]
    return VerdictView(
        badge="unchecked" if own is None and overall == "pass" else overall,
        own=own or "unchecked",
        names=tuple(
            check.name for check in report.focus_checks if check.verdict == (own or "pass")
        ),
        others=None if own == overall else overall,
        some_sizes_only=own == "pass" and all(check.some_sizes_only for check in on_accuracy),
    )
