"""The plain brief: its advice, its bad news, and what the publisher declares for it."""

import math

import pandas as pd

from reporter.record.disclosure import PublicLean
from tests.makers import one_setting, together
from tests.render.inputs import FINE, MIXED, SOUND, counts, rule, tables


def _spans(advice):
    return [(span.low, span.high) for span in advice.spans]


def _cases(notes):
    return [note.case for note in notes]


def _alarms(brief):
    return [(alarm.case, [table.public.table for table in alarm.tables]) for alarm in brief.alarms]


def advice_example_and_gap(build):
    built = build(counts((20, 12, 9), (20, 60, 9), (60, 400, 9)), release={"method": "noise"})
    brief = built.plain.brief
    advice = brief.headline.advice
    assert (_spans(advice), advice.avoid.high) == ([(300, math.inf)], 50)
    # The margin is 9, rounded up. Two such are 10 × √2 apart.
    assert [(shown.low, shown.high) for shown in brief.shown.examples] == [(290, 310), (40, 60)]
    assert (brief.gap_rule.gap, brief.gap_rule.span) == (15, None)
    assert "random amounts" in built.plain_text


def errors_that_are_not_plain_noise_add_up_in_full(build):
    brief = build(counts((20, 12, 8), (40, 1200, "-40"))).plain.brief
    assert brief.gap_rule.gap == 2 * 50
    assert "piles_up" in _cases(brief.tips)
    assert brief.public.tables[0].lean == PublicLean("low", "few")


def nothing_is_claimed_without_a_method_or_a_budget(build):
    built = build(counts(*MIXED).drop(columns="epsilon"))
    assert built.plain.brief.method == "unknown"
    assert "To protect" not in built.plain_text and "random" not in built.plain_text


def synthetic_records(build):
    built = build(counts(*MIXED), release={"method": "synthetic", "truth": "public"}, coverage=0.8)
    assert "artificial records" in built.plain_text and "random" not in built.plain_text
    assert not built.plain.brief.is_very_likely


def the_publishers_own_words(build):
    release = {
        "method": "We rounded <each> count.",
        "about": "Visits & stays.",
        "publisher": "The <i>office",
        "contact": "555 0100",
        "link": "https://example.org/?a=1&b=2",
    }
    text = build(counts(*MIXED), release=release).plain_text
    assert [words for words in release.values() if words not in text] == []


def odds_are_told_on_request(build):
    brief = build(counts(*MIXED, epsilon=1), budget={"odds": True}).plain.brief
    assert brief.odds.right_guesses == math.ceil(100 * math.e / (1 + math.e))


def odds_are_not_told_unasked(build):
    assert build(counts(*MIXED, epsilon=1), budget={}).plain.brief.odds is None


def a_large_budget_rules_little_out(build):
    brief = build(counts(*MIXED, epsilon=6), budget={"odds": True}).plain.brief
    assert brief.odds.right_guesses is None


def a_threshold_starts_the_first_line(build):
    frame = counts((60, 20, None), (20, 95, 2), (40, 120, 2))
    brief = build(frame, release={"threshold": 90}).plain.brief
    assert brief.headline.table.lines[-1].span.low == 90
    assert (brief.cautions[0].case, brief.cautions[0].value) == ("missing", "half")


def most_groups_are_missing(build):
    assert build(counts((200, 5, None), *FINE)).plain.brief.headline.bad_news == "mostly_missing"


def a_few_groups_are_missing(build):
    [missing] = build(counts((10, 5, None), *SOUND)).plain.brief.cautions
    assert missing.value == "few"


def most_counts_are_unreliable(build):
    brief = build(counts((90, 12, 8), (40, 120, 2))).plain.brief
    assert brief.headline.bad_news == "mostly_unreliable"


def zeros_have_a_line_of_their_own(build):
    table = build(counts((20, 3, "-3"), *FINE)).plain.brief.headline.table
    assert table.has_zero_line and table.public.has_false_zeros
    assert [line.span.low for line in table.lines] == [1000]


def an_absolute_tolerance_makes_small_counts_dependable(build):
    built = build(counts((20, 2, 3), (20, 6, 3), (20, 20, 3), (20, 60, 3)), absolute_tolerance=5)
    assert _spans(built.plain.brief.headline.advice) == [(0, math.inf)]
    assert "within 10% or 5 people" in built.plain_text


def fractional_sizes(build):
    brief = build(counts((40, 1.4, 0.2), (40, 40, 30))).plain.brief
    assert _spans(brief.headline.advice) == [(1, 2)]


def a_weak_subgroup_is_excepted(build):
    kinds = ["shop"] * 600 + ["gym"] * 20
    errors = [2, -2] * 300 + [40, -40] * 10
    truth = pd.DataFrame({"site": range(620), "kind of place": kinds, "count": 250})
    labels = {"kind of place": {"gym": "Gyms"}}
    built = build(
        truth.assign(count=truth["count"] + errors), truth=truth, scale="sum", labels=labels
    )
    assert built.plain.brief.headline.exceptions == (("kind of place", "gym"),)
    assert "except for “Gyms” (kind of place)" in built.plain_text


def a_failed_check_is_the_headline(build):
    built = build(counts(*MIXED, trials=5), criteria=[rule(max=1)])
    assert _alarms(built.plain.brief) == [("fail", [])]


def a_budget_over_its_limit_fails_too(build):
    assert _alarms(build(counts(*MIXED, epsilon=1), budget={"max": 0.5}).plain.brief) == [
        ("fail", [])
    ]


def one_table_has_no_noise(build):
    release = tables(Ages=counts((40, 1200, 0)), Areas=counts(*MIXED))
    brief = build(tables=release, budget={"odds": True}).plain.brief
    assert _alarms(brief) == [("too_exact", ["Ages"])]
    assert brief.odds is None and brief.shown.public.table == "Areas"


def one_table_has_no_privacy(build):
    release = tables(Ages=counts((40, 1200, 0), epsilon=math.inf), Areas=counts(*MIXED))
    assert _alarms(build(tables=release).plain.brief) == [("no_privacy", ["Ages"])]


def tables_share_the_strictest_advice(build):
    release = tables(Ages=counts(*MIXED), Areas=counts((20, 60, 30), (40, 1200, 30)))
    advice = build(tables=release).plain.brief.headline.advice
    assert (_spans(advice), advice.avoid.high) == ([(1000, math.inf)], 30)


def tables_with_nothing_in_common(build):
    release = tables(
        Rough=counts((40, 120, 20)),
        Poor=counts((40, 12, 8)),
        Empty=counts((40, 12, None)),
        Errors=one_setting([2.5, 2.5]),
    )
    brief = build(tables=release).plain.brief
    assert [table.public.table for table in brief.headline.unusable] == ["Poor"]
    assert brief.headline.advice is None


def many_parts_list_the_worst(build):
    regions = [counts((10, 1200, 2), region=f"R{number}") for number in range(41)]
    frame = together(*regions, counts((10, 12, 8), region="Z"))
    brief = build(frame, by="region").plain.brief
    assert brief.overview.shown[-1].public.by == {"region": "Z"}
    assert (brief.overview.more, brief.guides.more) == (42 - 8, 42 - 40)


def plain_noise_cancels_when_counts_are_added(build):
    brief = build(counts((40, 5, 9), (60, 400, 9))).plain.brief
    assert _cases(brief.tips)[:2] == ["add_up", "negatives"]


def a_ranking_that_is_mostly_right(build):
    truth = pd.DataFrame({"area": range(20), "count": range(1000, 3000, 100)})
    release = truth.assign(count=truth["count"] + 3)
    release.loc[15, "count"] = 2350  # the fifth largest falls behind the sixth
    built = build(release, truth=truth, scale="sum", rankings=[{"name": "Largest", "top": 5}])
    assert [ranking.use for ranking in built.plain.brief.public.tables[0].rankings] == ["rough"]
