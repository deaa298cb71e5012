"""Page one of the review and of the audit: the headline, the unmet checks and the cautions."""

import pandas as pd

from tests.makers import answers, together
from tests.render.inputs import FINE, MIXED, SOUND, WITHIN, counts, near, rule

TINY = (60, 12, 8), (40, 120, 2)  # 60 of 100 counts are far off
LOOSE = rule("max_abs_error", "Loose", max=10_000)


def _levels(**groups):
    return together(*(counts(*sizes, trials=5, level=name) for name, sizes in groups.items()))


def _names(parts):
    return [part.by["level"] for part in parts]


def a_failed_share_is_told_in_percentages(build):
    criteria = [rule(WITHIN, min=0.95, where={"true_count": {"min": 10}})]
    built = build(_levels(a=MIXED, b=FINE), by="level", criteria=criteria)
    page = built.audit.first_page
    assert (page.case, page.mark, _names(page.failing_parts)) == ("fails", "fail", ["a"])
    [unmet] = page.unmet.shown
    assert (unmet.case, unmet.from_size, unmet.others) == ("within", 10, 0)
    assert "For a, only 67% were. No test run passed." in built.text  # 40 of 60
    assert [row.standing for row in page.rows.shown] == ["fail", "pass"]
    [gap] = page.cautions.unchecked_sizes
    assert (gap.below, _names(gap.parts)) == (10, ["a", "b"])


def a_failed_scaled_error_is_told_in_people(build):
    built = build(counts(*FINE, trials=5), criteria=[rule("max_scaled_error", max=1e-6)])
    [unmet] = built.audit.first_page.unmet.shown
    assert unmet.in_records == (near(2), near(1))  # of a million records
    assert "an error of 2 people, where 1 is allowed" in built.text


def more_checks_fail_than_fit(build):
    criteria = [rule("max_abs_error", f"Check {limit}", max=limit) for limit in range(1, 6)]
    criteria.append(rule(WITHIN, min=0.9, absolute_tolerance=3, where={"released": True}))
    page = build(counts(*MIXED), criteria=criteria).audit.first_page
    assert (page.failed_checks, len(page.unmet.shown), page.unmet.more) == (6, 3, 3)


def a_share_with_its_own_tolerance_passes_in_some_runs(build):
    frame = answers([100] * 10, [101, 99] * 5, [105, 95] * 5, [106, 94] * 5)
    criteria = [
        rule(WITHIN, min=0.9, absolute_tolerance=3, where={"published_count": {"min": 50}}),
        rule(WITHIN, "Sure", min=0.9, min_trials=5),
    ]
    built = build(frame, criteria=criteria)
    assert "within 3 people of the truth" in built.text
    assert "Only 33% were. 1 of the 3 test runs passed." in built.text
    assert [unmet.outcome.verdict for unmet in built.audit.first_page.unmet.shown] == [
        "fail",
        "inconclusive",
    ]


def a_budget_over_its_limit_is_no_tables_fault(build):
    built = build(_levels(a=FINE, b=FINE), by="level", criteria=[LOOSE], budget={"max": 1.5})
    page = built.audit.first_page
    assert (built.report.review.verdict, page.case) == ("fail", "over_budget")
    assert [row.standing for row in page.rows.shown] == ["pass", "pass"]
    assert [unmet.case for unmet in page.unmet.shown] == ["budget"]


def every_table_fails_and_so_does_the_budget(build):
    frame = _levels(a=MIXED, b=MIXED, c=MIXED)
    criteria = [rule("max_abs_error", max=1)]
    page = build(frame, by="level", criteria=criteria, budget={"max": 1}).audit.first_page
    assert (page.case, page.is_over_budget, len(page.failing_parts)) == ("fails", True, 3)
    assert page.unmet.shown[0].others == 2


def some_of_many_tables_fail(build):
    frame = _levels(**dict.fromkeys("abc", MIXED), **dict.fromkeys("defghi", FINE))
    criteria = [rule("max_abs_error", max=5)]
    built = build(frame, by="level", criteria=criteria, budget={"max": 10})
    rows = built.audit.first_page.rows
    assert [row.standing for row in rows.shown] == ["fail"] * 3 + ["pass"] * 2
    assert rows.more == 4
    assert "Not ready: 3 of the 9 tables fail a check" in built.text


def a_clean_pass(build):
    page = build(counts(*SOUND, trials=5), criteria=[LOOSE]).audit.first_page
    assert (page.case, page.mark, page.bad_news) == ("passes", "pass", None)


def a_pass_with_mostly_unreliable_counts_is_not_green(build):
    page = build(_levels(a=FINE, b=TINY), by="level", criteria=[LOOSE]).audit.first_page
    assert (page.case, page.mark, page.bad_news.case) == ("passes", None, "unreliable")
    assert _names([page.bad_news.setting]) == ["b"]


def true_zeros_are_not_unreliable(build):
    assert build(counts((200, 0, 0), *MIXED)).audit.first_page.bad_news is None
    news = build(counts((200, 0, 0), *TINY)).audit.first_page.bad_news
    assert (news.case, news.leaves_out_zeros) == ("unreliable", True)


def most_groups_are_missing(build):
    gaps = (60, 100, None), (40, 150, 2)
    page = build(_levels(a=gaps, b=gaps, c=FINE), by="level").audit.first_page
    assert (page.bad_news.case, page.cautions.missing.share) == ("missing", near(0.6))
    miscount = page.cautions.miscount
    assert (miscount.share, miscount.is_low, miscount.others) == (near(6000 / 12_000), True, 1)
    assert build(counts(*gaps)).audit.first_page.bad_news.case == "missing"


def most_groups_wrongly_show_zero(build):
    zeroed = (60, 5, "-5"), (40, 1500, 2)
    two_tables = together(counts(*zeroed, level="a"), counts(*FINE, level="b"))
    for frame, by in ((counts(*zeroed), None), (two_tables, "level")):
        page = build(frame, by=by).audit.first_page
        assert (page.bad_news.case, page.cautions.false_zeros.share) == ("zeros", near(0.6))


def a_weak_subgroup_is_excepted(build):
    sites = pd.DataFrame({"kind": ["gym"] * 12 + ["shop"] * 588, "site": range(600)})
    error = [400] * 12 + [3, -3] * 294
    frame = sites.assign(true_answer=2000, noisy_answer=[2000 - miss for miss in error])
    built = build(frame, scale="sum", epsilon=1, criteria=[LOOSE])
    assert built.audit.first_page.bad_news.case == "subgroup"
    assert "Every check passes, but accuracy falls short where kind is “gym”" in built.text
    assert "up, except where kind is “gym”" in built.text


def a_ranking_that_is_mostly_wrong_heads_a_pass(build):
    true = [1000 + area for area in range(20)]
    # The true top 4 are areas 16 to 19. Noise lifts areas 0 to 2 above them.
    noisy = [count + (50 if area < 3 else (-1) ** area) for area, count in enumerate(true)]
    frame = pd.DataFrame({"area": range(20), "true_answer": true, "noisy_answer": noisy})
    rankings = [{"name": "Top", "top": 4}]
    built = build(frame, scale="sum", epsilon=1, rankings=rankings, criteria=[LOOSE])
    page = built.audit.first_page
    assert (page.case, page.bad_news.case) == ("passes", "ranking")
    assert "Do not publish “Top”. About 3 of the 4 would be wrong." in built.text


def some_tables_and_sizes_are_not_checked(build):
    criteria = [
        rule("max_abs_error", "From", max=99, where={"level": "a", "true_count": {"min": 100}}),
        rule("max_abs_error", "Up to", max=99, where={"level": "b", "true_count": {"max": 100}}),
    ]
    frame = _levels(a=MIXED, b=MIXED, c=MIXED)
    cautions = build(frame, by="level", criteria=criteria).audit.first_page.cautions
    assert _names(cautions.unchecked_parts) == ["c"]
    assert {gap.below: _names(gap.parts) for gap in cautions.unchecked_sizes} == {
        100: ["a"],
        None: ["b"],
    }


def the_page_is_about_the_winner_of_tuning(build):
    frame = together(counts(*MIXED, trials=5, clamp=1), counts(*FINE, trials=5, clamp=2))
    built = build(frame, tune="clamp", criteria=[rule("max_abs_error", max=5)])
    page = built.audit.first_page
    assert built.report.review.verdict == "fail"
    assert (page.case, page.unmet.shown, page.losers_fail) == ("passes", (), True)


def the_worked_example_takes_a_size_that_was_published(build):
    example = build(counts(*SOUND)).audit.worked_example
    assert example.is_of_input
    measured, *larger = example.rows
    assert (measured.scale, measured.rating) == (10**6, "rough")
    assert [row.scaled_error for row in larger] == [near(measured.error / 10**n) for n in (7, 8)]
    supposed = build(counts(*SOUND), example={"share": 0.5}).audit.worked_example
    assert (supposed.is_of_input, supposed.rows[-1].count) == (False, 500_000)
