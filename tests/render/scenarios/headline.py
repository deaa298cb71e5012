"""The headline of one table of counts: from what size they are dependable."""

import math

from tests.makers import ROOT, WOBBLE, one_setting, sweep, together
from tests.render.inputs import SOUND, counts, near, rule

RELEASED = ROOT / "tests" / "released" / "0.1.0"


def _ends(sizes):
    return sizes.low, sizes.high


def a_threshold(build):
    views = build(counts((20, 5, 8), *SOUND[:3], (120, 250, 4), trials=5)).audit
    headline = views.headline
    assert (headline.case, headline.threshold) == ("from", 100)
    assert headline.trusted.within.case == "all"
    assert headline.trusted.share == near(160 / 220)
    assert headline.unusable_below == 15  # the counts of 5 are published as 13 and −3
    assert views.errors.negative_share == near(10 / 220)
    assert (views.guide.chart, views.guide.has_leans) == ("rises", True)


def every_size(build):
    views = build(counts((40, 120, 2), (40, 170, 2), (40, 250, 2))).audit
    assert (views.headline.case, views.headline.threshold) == ("all", 100)
    assert views.guide.chart == "always_close"
    assert views.errors.bias.case == "balanced"
    burden = views.sizes.burden
    assert (burden.spread, burden.hardest) == ("one_size", (100,))
    assert burden.relative_error == near(2 / 180)


def every_size_and_zeros_too(build):
    built = build(counts((40, 0, 0), (40, 1, 0.05)))
    views = built.audit
    assert (views.headline.case, views.headline.threshold) == ("all", None)
    assert (views.sizes.burden.spread, views.sizes.has_zeros) == ("one_size", True)
    assert "1 to under 1.5" in built.text


def untested_sizes(build):
    built = build(counts((20, 40, 12), (20, 21_600, 12), scale=100_000))
    headline, example = built.audit.headline, built.audit.example
    assert (headline.case, headline.threshold) == ("estimated", 150)  # the first step over 120
    assert _ends(headline.trusted.untested) == (70, 20_000)
    assert headline.trusted.few_groups == 20
    assert (example.source, _ends(example.guide_row.sizes[0])) == ("guide", (20_000, 30_000))
    assert "70 to 19,999" in built.text


def all_of_the_largest_are_clipped(build):
    views = build(counts((60, 60, 20), (400, 120, 2), (20, 900_000, "-700000"), trials=5)).audit
    start, within = views.headline.trusted.weak_top
    assert (start, within.case) == (150_000, "none")


def half_of_the_largest_are_clipped(build):
    largest = (20, 216_000, "-10000"), (20, 900_000, "-700000")
    views = build(counts((60, 60, 20), (400, 120, 2), *largest, trials=5)).audit
    trusted = views.headline.trusted
    assert (views.headline.case, _ends(trusted.sizes)) == ("between", (100, 150))
    start, within = trusted.weak_top
    assert (start, within.case, within.share) == (150_000, "per_hundred", 0.5)
    assert [_ends(sizes) for sizes in views.errors.bias.mostly_in] == [(150_000, 300_000)]
    assert views.example.rows[-1].scaled_error == near((10_000 + 700_000) / 2 / 10**6)
    assert views.guide.chart == "varies"


def clipped_after_a_gap(build):
    headline = build(counts((20, 9, 5), (400, 1200, 2), (20, 90_000, "-60000"))).audit.headline
    assert (headline.case, headline.threshold, headline.has_ceiling) == ("estimated", 50, True)


def a_few_of_the_very_largest_are_off(build):
    built = build(counts((400, 120, 2), (4, 300, "-90")), criteria=[rule("trusted_from", max=200)])
    views = built.audit
    assert (views.headline.case, _ends(views.headline.trusted.sizes)) == ("between", (100, 150))
    _, within = views.headline.trusted.weak_top
    assert (within.case, within.hits, within.answers) == ("counted", 0, 4)
    assert dict(views.guide.shares) == near({"dependable": 400 / 404, "rough": 4 / 404})
    [outcome] = views.criteria.outcomes
    assert (views.criteria.verdict, outcome.reason) == ("fail", "not_dependable")
    [example] = built.plain.brief.illustrations
    assert (_ends(example.sizes[0]), example.error) == ((100, 150), 2)
    assert "0.99%" in built.text


def all_rough_or_worse(build):
    brief = build(counts((20, 1200, "-600"), (20, 120, 25))).plain.brief
    assert brief.picture == "plain"  # the smaller count is not the worse one


def exact_zeros_below_the_threshold(build):
    headline = build(counts((30, 0, 0), (30, 4, 2), (30, 12, 0.5))).audit.headline
    assert (headline.threshold, headline.trusted.also_outside) == (10, True)


def a_rough_guide_at_best(build):
    headline = build(counts((12, 120, 2), (12, 240, 60), (4, 1200, 1))).audit.headline
    assert headline.case == "rough"
    assert headline.best is not None


def dependable_in_places(build):
    headline = build(counts((12, 120, 2), (40, 240, 50), (12, 0, 0))).audit.headline
    assert (headline.case, headline.threshold, headline.best) == ("patchy", None, None)


def too_few_counts(build):
    built = build(counts((2, 120, 2), (2, 5, 4)).drop(columns="epsilon"), date="2026-12-25")
    assert built.audit.headline.case == "too_few"
    assert built.audit.guide.shares == (("too_few", 1),)
    assert built.audit.focus.budget is None
    assert built.plain.guide.withholds
    assert built.plain.brief.is_internal
    assert "25 December 2026 · Internal" in built.plain_text


def nothing_published(build):
    assert build(counts((4, 120, None))).audit.headline.case == "unpublished"


def a_table_finer_than_its_level_suggests(build):
    views = build(counts((300, 20, 9), (100, 400, 9), scale=10**7)).audit
    assert (views.ruler.at_odds, views.focus.trusted_from) == ("finer", 100)


def a_guide_stricter_than_the_level(build):
    views = build(counts((300, 20, 9), scale=10**7)).audit
    assert (views.focus.level, views.ruler.at_odds) == ("low", "follow_headline")


def average_errors_alone(build):
    built = build(sweep())
    views = built.audit
    assert (built.report.focus_reason, views.focus.epsilon) == ("default", 0.1)
    assert (views.headline.case, views.headline.threshold) == ("supposed_from", 10 / 0.1)
    assert views.example.source == "average"
    assert (views.guide, views.sizes, views.algorithms.heading) == (None, None, "alone")
    assert built.codes == []
    assert not any(map(built.shows, ["warnings", "algorithms", "who_bears"]))


def average_errors_under_one(build):
    assert build(one_setting([0.05])).audit.headline.case == "supposed_all"


def average_errors_of_a_tenth_of_the_records(build):
    assert build(one_setting([100])).audit.headline.case == "supposed_total"


def average_errors_of_half_the_records(build):
    assert build(one_setting([500])).audit.headline.case == "supposed_none"


def no_privacy(build):
    built = build(one_setting(WOBBLE, epsilon=math.inf), criteria=[rule(max=5)])
    views = built.audit
    assert views.headline.alarm == "no_privacy"
    assert views.error_table.has_no_privacy
    assert views.route(built.report.advice.by_scale).grounds == "no_privacy"
    assert "ε = ∞" in built.text
    assert "to protect privacy" not in built.text


def stored_by_a_release_that_had_no_guide(build):
    built = build(RELEASED / "with_previous.json")
    assert built.audit.headline.needs_inputs
    assert built.audit.errors.bias.includes_dropped
    assert "−3.3" in built.text


def stored_with_the_size_of_the_example_tested(build):
    assert build(RELEASED / "example" / "report.json").audit.example.source == "size_class"


def the_worst_queries_of_one_setting_among_two(build):
    frame = together(counts(*SOUND, epsilon=1), counts(*SOUND, epsilon=2))
    built = build(frame.assign(query=frame["query"].str.replace("-", "")), show_queries=True)
    assert built.shows("worst_queries")
    assert [bool(setting.worst_queries) for setting in built.report.settings] == [True, True]


def the_users_own_unit_and_example(build):
    example = {"question": "Who came twice?", "share": 0.3}
    built = build(counts(*SOUND), unit="visits", example=example, show_queries=True)
    assert built.audit.example.rows[-1].count == 0.3 * 10**6
    assert built.plain.brief.example.small_count == 0.3 * 1000
    assert "Who came twice?" in built.text
    assert "30% of visits" in built.text
    assert "people" not in built.text
    assert "Confidential" in built.text
