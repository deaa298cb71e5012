"""What the verdict covers, and above all whether it covers the counts on page one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.record.report import Report
from reporter.review.judgement import Verdict
from reporter.review.verdict import Check

_ORDER: tuple[Verdict | Literal["unchecked"], ...] = ("fail", "inconclusive", "pass", "unchecked")


@dataclass(frozen=True)
class VerdictView:
    badge: Verdict | Literal["unchecked"]  # never a pass for counts that were not judged
    own: Verdict | Literal["unchecked"]
    names: tuple[str, ...]  # of the checks that gave the focus its own verdict
    others: Verdict | None  # the review's verdict, where it is not the focus's
    some_sizes_only: bool
    parts: dict[Verdict | Literal["unchecked"], tuple[Setting, ...]]  # of its release, worst first
    judges_others: bool  # settings that are no part of this release
    only_rejected: bool  # the candidates that do not pass are not the one on page one
    part_checks: tuple[str, ...]  # the names of those that gave the review's verdict there


def verdict_view(report: Report) -> VerdictView | None:
    if report.review is None:
        return None
    own, overall = report.focus_verdict, report.review.verdict
    verdicts = {one.setting: one.verdict for one in report.part_checks}
    parts = grouped(report.release, lambda index: verdicts.get(index) or "unchecked")
    judged, tuning = sum(one.selected for one in report.review.criteria), report.tuning
    faulty = [report.settings[f.setting] for one in report.review.criteria for f in one.faults]
    best = report.settings[tuning.best].candidate if tuning else ()
    tried = bool(faulty) and all(one.tuned and one.candidate != best for one in faulty)
    deciding = (c for one in report.part_checks for c in one.checks if c.verdict == overall)
    return VerdictView(
        parts={
            key: tuple(report.settings[i] for i in parts[key]) for key in _ORDER if key in parts
        },
        judges_others=judged > sum(len(one.checks) for one in report.part_checks),
        only_rejected=bool(tuning) and {*verdicts.values()} <= {"pass", None} and tried,
        part_checks=tuple(dict.fromkeys(check.name for check in deciding)),
        badge="unchecked" if not any(verdicts.values()) and overall == "pass" else overall,
        own=own or "unchecked",
        names=tuple(
            check.name for check in report.focus_checks if check.verdict == (own or "pass")
        ),
        others=None if own == overall else overall,
        some_sizes_only=any(
            passes_some_sizes(one.verdict, one.checks) for one in report.part_checks
        ),
    )


def passes_some_sizes(verdict: Verdict | None, checks: Sequence[Check]) -> bool:
    return verdict == "pass" and all(one.some_sizes_only for one in checks if one.judges_accuracy)
