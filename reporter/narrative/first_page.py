"""Page one of the review, and of the audit of a release: the verdict, its reasons, and the uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reporter.analysis.figures.metric import WITHIN
from reporter.analysis.figures.setting import FIGURES, Setting
from reporter.analysis.findings.warnings import Caveat
from reporter.narrative.cautions import MOST, Cautions, cautions_of
from reporter.narrative.guide import Segment, rating_of, without_zeros
from reporter.narrative.rows import Cut, cut
from reporter.narrative.scorecard import PartRow, part_row, ratings_in, worst_and_spread
from reporter.narrative.standing import checks_of_part, outcomes_for_release, standing_of_part
from reporter.narrative.verdict import Standing
from reporter.narrative.warnings import BROKEN_NOISE
from reporter.record.report import Report
from reporter.review.criteria import NOISE_RATIO, RATIO_TO_PREVIOUS, TOTAL_BUDGET
from reporter.review.judgement import Judgement, Verdict
from reporter.review.verdict import Outcome, worst_of

HeadlineCase = Literal[
    "no_privacy",
    "broken_noise",
    "fails",
    "fails_elsewhere",  # only in settings that are no part of the release
    "over_budget",
    "undecided",
    "passes",
    "unchecked",
]
BadNewsCase = Literal[
    "missing",  # most groups are
    "zeros",  # most groups are published as 0
    "unreliable",  # most answers are
    "ranking",  # a ranking is mostly wrong
    "subgroup",  # the dependable range does not hold for some kind of group
]
UnmetCase = Literal["budget", "noise", "unmeasured", "within", "scaled", "amount", "figure"]

MOST_UNMET = 3
MOST_ROWS = 8
ROWS_OF_MANY = 5  # where not all parts fit, a few stand for them

_WORST_FIRST: tuple[Standing, ...] = ("fail", "inconclusive")


@dataclass(frozen=True)
class BadNews:
    """The most serious problem of a release, which page one's headline adds to the verdict."""

    case: BadNewsCase
    setting: Setting  # the part that it is about
    leaves_out_zeros: bool = False  # "most" holds only of the counts other than 0


@dataclass(frozen=True)
class Unmet:
    """A criterion that fails or is undecided, with the facts that page one quotes about it."""

    outcome: Outcome
    case: UnmetCase  # how its limit and its figure are worded
    setting: Setting | None  # its worst case; None if it selects nothing
    is_elsewhere: bool  # that setting is no part of the release
    others: int  # how many further settings do not pass it
    # For "within": the true size from which it selects groups, if that is its only limit on size.
    from_size: float | None = None
    # For "scaled": the measured value and the limit, as errors in records.
    in_records: tuple[float, float] | None = None
    has_less_error: bool = False  # than the previous release, by more than is allowed


@dataclass(frozen=True)
class UseRow:
    """A row of page one's table, which says what each published table can be used for."""

    part: PartRow
    standing: Standing


@dataclass(frozen=True)
class FirstPageView:
    """What page one says of the release: its verdict, the reasons, the uses and the cautions."""

    case: HeadlineCase
    mark: Verdict | None  # colours the headline; a pass with bad news has none
    alarm: Caveat | None  # the warning behind "broken_noise"
    bad_news: BadNews | None
    checks: tuple[Outcome, ...]  # all that bear on the release, the worst first
    deciding: int  # how many of them give the verdict, not counting the limit on the budget
    failing_parts: tuple[Setting, ...]
    failed_checks: int  # how many checks the first of those parts fails
    is_over_budget: bool
    unmet: Cut[Unmet]
    losers_fail: bool  # the review's verdict is worse, for candidates that tuning did not choose
    rows: Cut[UseRow]
    ratings: tuple[Segment, ...]  # for the key to their bars
    is_about_noise: bool  # no criterion was set, and the noise of every part was checked
    cautions: Cautions

    @property
    def is_alarming(self) -> bool:
        """Whether the release may not be private, which makes its accuracy beside the point."""
        return self.case in ("no_privacy", "broken_noise")


def first_page_view(report: Report, *, is_tight: bool) -> FirstPageView:
    """Decides page one. `is_tight` says that a fresh release could miss limits that are met."""
    outcomes = outcomes_for_release(report)
    standings = {part: standing_of_part(report, part) for part in report.release}
    verdict: Standing = worst_of(outcome.verdict for outcome in outcomes) if outcomes else "pass"
    losers_fail = report.review is not None and report.review.verdict != verdict
    if verdict == "pass" and "pass" not in standings.values():
        verdict = "unchecked"

    cautions = cautions_of(report, is_tight=is_tight)
    alarm = next((warning for warning in cautions.warnings if warning.code in BROKEN_NOISE), None)
    other_warnings = tuple(warning for warning in cautions.warnings if warning is not alarm)
    unmet = [outcome for outcome in outcomes if outcome.verdict != "pass"]
    deciding = [outcome for outcome in outcomes if outcome.verdict == verdict]
    of_parts = [outcome for outcome in deciding if outcome.rule.metric != TOTAL_BUDGET]
    failing = [part for part in report.release if standings[part] == "fail"]
    case = _case(report, verdict, alarm, has_failing_parts=bool(failing), deciding=len(of_parts))
    bad_news = _bad_news(report, cautions)
    rows = _rows(report, standings)
    return FirstPageView(
        case=case,
        mark=_mark(case, verdict, bad_news),
        alarm=alarm,
        bad_news=bad_news,
        checks=tuple(outcomes),
        deciding=len(of_parts),
        failing_parts=tuple(report.settings[part] for part in failing),
        failed_checks=_failed_checks(report, failing[0]) if failing else 0,
        is_over_budget=any(outcome.rule.metric == TOTAL_BUDGET for outcome in unmet),
        unmet=_unmet_checks(report, unmet, has_alarm=alarm is not None),
        losers_fail=losers_fail,
        rows=rows,
        ratings=ratings_in([row.part for row in rows.shown]),
        is_about_noise=_is_about_noise(report),
        cautions=replace(cautions, warnings=other_warnings),
    )


def _is_about_noise(report: Report) -> bool:
    parts = [report.settings[index] for index in report.release]
    published = [part for part in parts if not part.derived]
    return not report.options.criteria and all(part.noise_check for part in published)


def _mark(case: HeadlineCase, verdict: Standing, bad_news: BadNews | None) -> Verdict | None:
    if case in ("no_privacy", "broken_noise"):
        return "fail"
    if verdict == "unchecked" or (verdict == "pass" and bad_news):
        return None
    return verdict


def _failed_checks(report: Report, part: int) -> int:
    return sum(check.verdict == "fail" for check in checks_of_part(report, part))


def _case(
    report: Report,
    verdict: Standing,
    alarm: Caveat | None,
    *,
    has_failing_parts: bool,
    deciding: int,
) -> HeadlineCase:
    if any(report.settings[part].no_privacy for part in report.release):
        return "no_privacy"
    if alarm:
        return "broken_noise"
    if verdict == "fail":
        if has_failing_parts:
            return "fails"
        return "fails_elsewhere" if deciding else "over_budget"
    if verdict == "inconclusive":
        return "undecided"
    return "passes" if verdict == "pass" else "unchecked"


def _bad_news(report: Report, cautions: Cautions) -> BadNews | None:
    if cautions.missing and cautions.missing.share > MOST:
        return BadNews("missing", cautions.missing.setting)
    if cautions.false_zeros and cautions.false_zeros.share > MOST:
        return BadNews("zeros", cautions.false_zeros.setting)
    parts = [report.settings[index] for index in report.release]
    for part in parts:
        unreliable = _unreliable_answers(part)
        if unreliable > MOST * without_zeros(part).published_answers:
            is_most_of_all = unreliable > MOST * part.published_answers
            return BadNews("unreliable", part, leaves_out_zeros=not is_most_of_all)
    if cautions.rankings:
        return BadNews("ranking", cautions.rankings[0].setting)
    return next((BadNews("subgroup", part) for part in parts if part.weak_subgroups), None)


def _unreliable_answers(part: Setting) -> int:
    """How many answers other than 0 lie in rows that the guide calls unreliable."""
    rated = without_zeros(part)
    return sum(row.answers for row in rated.guide_rows if rating_of(rated, row) == "unreliable")


def _rows(report: Report, standings: dict[int, Standing]) -> Cut[UseRow]:
    """The parts that do not pass come first, and otherwise the least accurate."""

    def rank(part: int) -> int:
        standing = standings[part]
        return _WORST_FIRST.index(standing) if standing in _WORST_FIRST else len(_WORST_FIRST)

    parts = sorted(report.release, key=rank)
    shown = parts
    if len(parts) > MOST_ROWS:
        shown = worst_and_spread(parts, ROWS_OF_MANY, report.focus)
    rows = [UseRow(part_row(report, part, public=False), standings[part]) for part in shown]
    return Cut(tuple(rows), len(parts) - len(rows))


def _unmet_checks(report: Report, outcomes: Sequence[Outcome], *, has_alarm: bool) -> Cut[Unmet]:
    """An alarm about the noise already tells of the checks that fall with it."""
    unmet = []
    for outcome in outcomes:
        grounds = outcome.worst.grounds if outcome.worst else None
        if has_alarm and (outcome.rule.metric == NOISE_RATIO or grounds in BROKEN_NOISE):
            continue
        unmet.append(_unmet(report, outcome))
    return cut(unmet, MOST_UNMET)


def _unmet(report: Report, outcome: Outcome) -> Unmet:
    worst = _quoted_fault(report, outcome)
    if worst is None:
        return Unmet(outcome, "unmeasured", None, is_elsewhere=False, others=0)
    rule, setting = outcome.rule, report.settings[worst.setting]
    unmet = Unmet(
        outcome=replace(outcome, worst=worst),
        case=_unmet_case(outcome, worst),
        setting=setting,
        is_elsewhere=worst.setting not in report.release,
        others=len({fault.setting for fault in outcome.faults} - {worst.setting}),
    )
    is_from_a_size = list(rule.of_groups) == ["true_count"] and rule.groups.true_max is None
    if unmet.case == "within" and is_from_a_size and setting.kind == "count":
        return replace(unmet, from_size=rule.groups.true_min)
    if unmet.case == "scaled" and worst.value is not None:
        return replace(unmet, in_records=(worst.value * setting.scale, rule.high * setting.scale))
    if rule.metric == RATIO_TO_PREVIOUS and worst.value is not None:
        return replace(unmet, has_less_error=worst.value < min(rule.min or 0, 1))
    return unmet


def _quoted_fault(report: Report, outcome: Outcome) -> Judgement | None:
    """The worst case within the release, if one there is as severe as any."""
    for fault in outcome.faults:
        if fault.verdict == outcome.verdict and fault.setting in report.release:
            return fault
    return outcome.worst


def _unmet_case(outcome: Outcome, worst: Judgement) -> UnmetCase:
    rule = outcome.rule
    if rule.metric == TOTAL_BUDGET:
        return "budget"
    if rule.metric == NOISE_RATIO:
        return "noise"
    if worst.value is None or not outcome.faults:
        return "unmeasured"
    if rule.metric == WITHIN and rule.max is None:
        return "within"
    unit = FIGURES[rule.metric].unit if rule.metric in FIGURES else None
    if unit == "scaled" and rule.min is None:
        return "scaled"
    return "amount" if unit == "records" else "figure"
