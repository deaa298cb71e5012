"""The plain brief. What it says of the errors comes from the `Disclosure` alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from reporter.compat.brief import ReleasedBrief, released_brief
from reporter.narrative.brief_notes import Note, cautions_of, tips_of
from reporter.narrative.brief_tables import (
    Advice,
    Noun,
    Span,
    TableView,
    span_of,
    table_view,
)
from reporter.narrative.guide import GuideView
from reporter.narrative.labels import Labels, unit_of
from reporter.narrative.ledger import ledger_view
from reporter.narrative.ranges import gap_margin
from reporter.narrative.rows import Cut
from reporter.record.disclosure import Disclosure, disclosure_of
from reporter.record.report import Report

AlarmCase = Literal["no_privacy", "too_exact", "fail", "repeated_trials", "inconclusive"]
Method = Literal["noise", "synthetic", "declared", "private", "unknown"]

MOST_ON_PAGE_ONE = 8  # tables
MOST_GUIDES = 40  # tables whose guide is printed
VERY_LIKELY = 0.9  # the coverage from which a range is called so
_WORST_FIRST = ("none", "unpublished", "rough", "too_few", "supposed", "some")


@dataclass(frozen=True)
class Alarm:
    """A fault so serious that the plain brief opens with it, and the tables that have it."""

    case: AlarmCase
    tables: tuple[TableView, ...]  # that it is true of; empty if all, or the release as a whole


@dataclass(frozen=True)
class Headline:
    """The plain brief's headline: which published figures to use, and which to avoid."""

    advice: Advice | None  # None where the tables have none in common
    table: TableView  # whose noun and unit word the advice
    unusable: tuple[TableView, ...]  # the tables in which no size is even a rough guide
    bad_news: Literal["mostly_missing", "mostly_unreliable"] | None
    exceptions: tuple[tuple[str, str], ...]  # the weak subgroups, each as a key and its value


@dataclass(frozen=True)
class GapRule:
    """How far apart two counts must be before one can be called the larger."""

    gap: float
    span: Span | None  # the sizes that it holds for; None if for all


@dataclass(frozen=True)
class Odds:
    """The brief's optional privacy figure: how often a guess at who is in the data can be right."""

    right_guesses: int | None  # in 100, at most; None where it rules little out


@dataclass(frozen=True)
class BriefView(ReleasedBrief):
    """All that the plain brief says. The fields that it inherits are for earlier templates."""

    public: Disclosure
    alarms: tuple[Alarm, ...]
    lacks_protection: bool  # so that small errors are no reason to use the figures
    others_fail: bool  # a check failed on figures that this brief is not about
    headline: Headline
    counts_records: bool  # every figure is a count of the records
    method: Method  # how the figures were changed, as far as that is known
    has_several: bool  # tables
    overview: Cut[TableView]  # the tables that page one lists, the worst if not all
    guides: Cut[TableView]  # those whose guide is printed
    shown: TableView | None  # the table that the examples and the gap are taken from
    is_very_likely: bool  # that a true value is within the margin
    has_picture: bool  # of a large and a small count; several tables need the room themselves
    has_same_margins: bool  # both examples
    gap_rule: GapRule | None
    cautions: tuple[Note, ...]
    doubts: tuple[str, ...]  # the codes of warnings about the tests
    tips: tuple[Note, ...]
    limits: tuple[TableView, ...]  # a table for each meaning that "dependable" has
    odds: Odds | None


def brief_view(report: Report, visible: Report, guide: GuideView | None) -> BriefView:
    """Decides the brief. `visible` and `guide` serve the templates of earlier releases alone."""
    public = disclosure_of(report)
    tables = [table_view(table) for table in public.tables]
    alarms = _alarms(public, tables)
    lacks_protection = any(alarm.case in ("no_privacy", "too_exact") for alarm in alarms)
    labels = Labels(report.options, report.settings)
    overview = _worst(tables, MOST_ON_PAGE_ONE)
    shown = _example_table(overview.shown)
    examples = shown.examples if shown else ()
    return BriefView(
        **vars(released_brief(visible, guide)),
        public=public,
        alarms=alarms,
        lacks_protection=lacks_protection,
        others_fail=public.verdict == "fail" and all(alarm.case != "fail" for alarm in alarms),
        headline=_headline(tables),
        counts_records=all(
            labels.unit(report.settings[table.index]) == unit_of(report.options)
            for table in public.tables
        ),
        method=_method(report, public),
        has_several=len(tables) > 1,
        overview=overview,
        guides=_worst([table for table in tables if table.lines], MOST_GUIDES),
        shown=shown,
        is_very_likely=public.coverage >= VERY_LIKELY,
        has_picture=len(examples) > 1 and len(tables) == 1,
        has_same_margins=len({example.line.margin for example in examples}) == 1,
        gap_rule=_gap_rule(shown) if shown else None,
        cautions=cautions_of(tables),
        doubts=_doubts(public),
        tips=tips_of(tables),
        limits=_one_for_each_limit(tables),
        odds=None if lacks_protection else _odds(report),
    )


def _alarms(public: Disclosure, tables: Sequence[TableView]) -> tuple[Alarm, ...]:
    touched: dict[AlarmCase, list[TableView]] = {case: [] for case in get_args(AlarmCase)}
    for table in tables:
        fault, verdict = table.public.fault, table.public.verdict
        if fault in ("no_noise", "too_little_noise"):
            touched["too_exact"].append(table)
        elif fault:
            touched[fault].append(table)
        if verdict == "fail" or (verdict == "inconclusive" and not fault):
            touched[verdict].append(table)
    # A check may also be on the release as a whole, or on totals that are not shown.
    is_unplaced = not any(table.public.verdict == public.verdict for table in tables)
    if public.verdict in ("fail", "inconclusive") and is_unplaced and not public.is_one_of_several:
        touched[public.verdict] = list(tables)
    return tuple(
        Alarm(case, tuple(its_tables) if len(its_tables) < len(tables) else ())
        for case, its_tables in touched.items()
        if its_tables
    )


def _headline(tables: Sequence[TableView]) -> Headline:
    """It speaks of the published counts, or without any, of the first kind of figure."""
    noun: Noun = "counts" if any(table.noun == "counts" for table in tables) else tables[0].noun
    meant = [table for table in tables if table.noun == noun]
    advice = _common_advice(meant)
    if advice and not advice.spans and len(meant) < len(tables):
        advice = None  # its sentence would seem to be about all the figures
    if noun == "values" and len({table.public.measure for table in meant}) > 1:
        advice = None  # their sizes are in different units
    bad_news: Literal["mostly_missing", "mostly_unreliable"] | None = None
    if all(table.public.missing == "most" and table.lines for table in meant):
        bad_news = "mostly_missing"
    elif all(table.public.is_mostly_unreliable for table in meant) and advice != Advice("none"):
        bad_news = "mostly_unreliable"
    return Headline(
        advice=advice,
        table=meant[0],
        unusable=tuple(table for table in tables if table.advice.case == "none"),
        bad_news=bad_news,
        exceptions=tuple(sorted({weak for table in meant for weak in table.public.weak_subgroups})),
    )


def _common_advice(tables: Sequence[TableView]) -> Advice | None:
    """Advice that is true of each of the tables."""
    advices = [table.advice for table in tables]
    if len(set(advices)) == 1:
        return advices[0]
    lows = [_dependable_from(advice) for advice in advices]
    if math.isinf(max(lows)):
        return None
    avoided = [advice.avoid.high if advice.avoid else 0 for advice in advices]
    avoid = span_of(0, min(avoided)) if min(avoided) else None
    return Advice("some", (span_of(max(lows)),), avoid)


def _dependable_from(advice: Advice) -> float:
    """The size from which all are dependable; infinite if the largest are not."""
    if advice.case == "some" and math.isinf(advice.spans[-1].high):
        return advice.spans[-1].low
    return math.inf


def _worst(tables: Sequence[TableView], most: int) -> Cut[TableView]:
    """At most `most` tables, in their own order. Those that can be used least are kept."""

    def rank(table: TableView) -> tuple[int, float]:
        return _WORST_FIRST.index(table.advice.case), -_dependable_from(table.advice)

    kept = sorted(sorted(tables, key=rank)[:most], key=lambda table: table.public.index)
    return Cut(tuple(kept), len(tables) - len(kept))


def _example_table(tables: Sequence[TableView]) -> TableView | None:
    """The first table of published counts that has most to show. Broken noise shows nothing."""
    choices = [
        table
        for table in tables
        if table.examples and table.public.fault in (None, "repeated_trials")
    ]
    return max(
        choices, key=lambda table: (table.noun == "counts", len(table.examples)), default=None
    )


def _gap_rule(table: TableView) -> GapRule:
    """It is for the sizes that are recommended around the example, or else the example's line."""
    example = table.examples[0]
    spans = [span for span in table.advice.spans if span.low <= example.count < span.high]
    span = spans[0] if spans else example.line.span
    margin = max(line.margin or 0 for line in table.lines if span.low <= line.span.low < span.high)
    holds_for_all = all(line.margin and line.margin <= margin for line in table.lines)
    is_independent = table.public.has_independent_noise
    gap = gap_margin(margin, margin, is_independent=is_independent, is_whole=True)
    return GapRule(gap, None if holds_for_all else span)


def _doubts(public: Disclosure) -> tuple[str, ...]:
    """Where counts were tested, the number of groups says how firm the advice is."""
    has_rows = any(table.rows for table in public.tables)
    return tuple(code for code in public.doubts if not (code == "few_trials" and has_rows))


def _one_for_each_limit(tables: Sequence[TableView]) -> tuple[TableView, ...]:
    by_limit: dict[tuple[object, ...], TableView] = {}
    for table in sorted(tables, key=lambda table: table.public.kind != "count"):
        public = table.public
        unit = (public.kind, public.measure) if public.absolute_tolerance else None
        if table.lines:
            by_limit.setdefault((public.absolute_tolerance, public.tolerated_error, unit), table)
    return tuple(by_limit.values())


def _method(report: Report, public: Disclosure) -> Method:
    method = report.options.release.method
    if any(table.fault == "no_privacy" for table in public.tables):
        return "unknown"
    if method == "noise":
        return "noise"
    if method == "synthetic":
        return "synthetic"
    if method:
        return "declared"
    has_budgets = all(report.settings[table.index].budget for table in public.tables)
    return "private" if has_budgets else "unknown"


def _odds(report: Report) -> Odds | None:
    budget, ledger = report.options.budget, ledger_view(report)
    if budget and budget.odds and ledger and (ledger.odds or ledger.rules_little_out):
        return Odds(ledger.odds)
    return None
