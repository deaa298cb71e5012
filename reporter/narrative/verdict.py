"""What the verdict covers, and above all whether it covers the counts on page one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting, grouped
from reporter.record.report import Report
from reporter.review.judgement import Verdict
from reporter.review.verdict import Check, Outcome

Standing = Verdict | Literal["unchecked"]

_WORST_FIRST: tuple[Standing, ...] = ("fail", "inconclusive", "pass", "unchecked")


@dataclass(frozen=True)
class VerdictView:
    """The review's verdict, and how it bears on the focus and the other parts of its release."""

    badge: Standing  # the review's verdict, but never a pass for counts that were not judged
    own: Standing  # the verdict on the focus alone
    names: tuple[str, ...]  # of the checks that gave the focus its verdict
    others: Verdict | None  # the review's verdict, where it is not the focus's
    some_sizes_only: bool  # some part passes on checks that cover only some sizes of count
    parts: dict[Standing, tuple[Setting, ...]]  # of the release, by their verdict, worst first
    judges_others: bool  # the review also judges settings that are no part of this release
    only_rejected: bool  # all that does not pass is a candidate that tuning did not choose
    part_checks: tuple[str, ...]  # the names of the checks on parts that gave the review's verdict


def verdict_view(report: Report) -> VerdictView | None:
    """Decides what page one says of the verdict. None if there are no criteria."""
    if report.review is None:
        return None
    overall = report.review.verdict
    focus_verdict = report.focus_verdict
    badge: Standing = overall
    if overall == "pass" and not any(part.verdict for part in report.part_checks):
        badge = "unchecked"

    checks_on_parts = [check for part in report.part_checks for check in part.checks]
    all_checks_made = sum(outcome.selected for outcome in report.review.criteria)
    deciding_names = [check.name for check in checks_on_parts if check.verdict == overall]
    focus_names = [
        check.name for check in report.focus_checks if check.verdict == (focus_verdict or "pass")
    ]
    return VerdictView(
        badge=badge,
        own=focus_verdict or "unchecked",
        names=tuple(focus_names),
        others=None if focus_verdict == overall else overall,
        some_sizes_only=any(
            passes_some_sizes(part.verdict, part.checks) for part in report.part_checks
        ),
        parts=_parts_by_verdict(report),
        judges_others=all_checks_made > len(checks_on_parts),
        only_rejected=_faults_only_rejected_candidates(report, report.review.criteria),
        part_checks=tuple(dict.fromkeys(deciding_names)),
    )


def _parts_by_verdict(report: Report) -> dict[Standing, tuple[Setting, ...]]:
    verdicts = {part.setting: part.verdict for part in report.part_checks}
    indices = grouped(report.release, lambda index: verdicts.get(index) or "unchecked")
    parts = {}
    for standing in _WORST_FIRST:
        if standing in indices:
            parts[standing] = tuple(report.settings[index] for index in indices[standing])
    return parts


def _faults_only_rejected_candidates(report: Report, outcomes: Sequence[Outcome]) -> bool:
    """Whether there are faults, and all lie with candidates that tuning did not choose."""
    if report.tuning is None:
        return False
    if any(part.verdict not in ("pass", None) for part in report.part_checks):
        return False
    chosen = report.settings[report.tuning.best].candidate
    faulty = [report.settings[fault.setting] for outcome in outcomes for fault in outcome.faults]
    return bool(faulty) and all(setting.tuned and setting.candidate != chosen for setting in faulty)


def passes_some_sizes(verdict: Verdict | None, checks: Sequence[Check]) -> bool:
    """Whether a part passes with no check of accuracy that covers every size of count."""
    if verdict != "pass":
        return False
    return all(check.some_sizes_only for check in checks if check.judges_accuracy)
