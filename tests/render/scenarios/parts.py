"""A release of several parts: subgroups or tables."""

import numpy as np

from tests.makers import one_setting, sweep, together
from tests.render.inputs import FINE, MIXED, WIDE, WITHIN, counts, near, rule, tables


def _name(setting):
    return setting.table or next(iter(setting.by.values()))


def _scorecard(views):
    return {_name(row.setting): row for row in views.release.scorecard.rows.shown}


def _verdicts(views):
    return {verdict: sorted(map(_name, parts)) for verdict, parts in views.verdict.parts.items()}


def ranked_by_the_share_within_the_tolerance(build):
    frame = together(
        counts((20, 9000, 60), region="Coast"),
        counts((20, 20, 5), region="Hills"),
        counts((20, 40, 9), (20, 120, 2), region="Vale"),
        counts((20, 9, 5), (20, 1200, 2), region="Isles"),
        counts((400, 120, 2), (20, 9000, "-7000"), region="Peaks"),
        counts((20, 9000, 50), region="Plain"),
    )
    built = build(frame, by="region")
    views, release, rows = built.audit, built.audit.release, _scorecard(built.audit)
    assert (_name(release.first.setting), release.why_first) == ("Hills", "worst")
    assert (release.parts, release.records, release.trials) == (6, 10**6, 1)
    assert (views.parts.by_share, _name(views.parts.best)) == (True, "Plain")
    assert rows["Hills"].headline.case == "rough"
    assert (rows["Vale"].headline.case, rows["Vale"].headline.threshold) == ("from", 100)
    assert (rows["Isles"].headline.case, rows["Isles"].headline.threshold) == ("estimated", 50)
    assert rows["Peaks"].headline.has_ceiling
    assert rows["Peaks"].error == near((400 * 2 + 20 * 7000) / 420)
    assert not built.plain.brief.is_one_of_several
    assert "Vale 40 5.5 " in built.text


def ranked_by_error_and_more_than_fit(build):
    wards = [one_setting(np.multiply(WIDE, 10 + place), ward=f"w{place}") for place in range(22)]
    views = build(together(*wards), by="ward").audit
    [worst], best = views.parts.worst, views.parts.best
    assert (views.parts.heading, views.parts.by_share) == ("worst_by_chance", False)
    assert (_name(worst), _name(best)) == ("w21", "w0")
    assert (worst.mean_abs_error, best.mean_abs_error) == near((31, 10))
    assert views.parts.charted.more == 22 - 20
    assert views.release.scorecard.rows.more == 22 - 12
    assert views.release.guides.more == 22 - 4


def all_served_alike(build):
    views = build(together(sweep(ward="a"), sweep(ward="b"), sweep(ward="c")), by="ward").audit
    assert (views.parts.heading, views.release.why_first) == ("alike", "alike")


def two_tables_with_a_check_on_one(build):
    where = {"table": "Counties", "true_count": {"min": 2000}, "released": True}
    built = build(
        tables=tables(Counties=counts(*FINE, epsilon=0.1), Tracts=counts(*MIXED, epsilon=0.5)),
        criteria=[rule(WITHIN, min=0.9, tolerance=0.05, absolute_tolerance=3, where=where)],
    )
    views, release = built.audit, built.audit.release
    assert (release.heading, release.tables, release.records) == ("two", 2, 10**6)
    first, second = release.first, release.second
    assert (first.setting.table, first.headline.threshold) == ("Tracts", 100)
    assert first.error == near((20 * 8 + 40 * 2) / 60)
    assert (second.setting.table, second.headline.case) == ("Counties", "all")
    assert _verdicts(views) == {"pass": ["Counties"], "unchecked": ["Tracts"]}
    assert views.verdict.some_sizes_only
    assert release.scorecard.has_partial_passes
    conditions = views.conditions(views.criteria.outcomes[0].outcome.rule)
    assert [condition.case for condition in conditions] == ["values", "from", "released"]
    assert not built.plain.brief.is_one_of_several
    assert "5% or ± 3" in built.text
    assert "Counties: ε = 0.1; Tracts: ε = 0.5" in built.text
    assert "ε = 0.6" not in built.text  # budgets are never added up


def the_better_table_fails(build):
    views = build(
        tables=tables(A=counts(*MIXED, trials=2), B=counts(*FINE, trials=2)),
        criteria=[rule("max_abs_error", max=1, where={"table": "B"})],
    ).audit
    assert (views.release.first.setting.table, views.release.why_first) == ("B", "criteria")
    assert views.release.second.headline.threshold == 100
    assert _verdicts(views) == {"fail": ["B"], "unchecked": ["A"]}
    [outcome] = views.criteria.outcomes
    misses = outcome.misses
    assert (misses.case, misses.answers, misses.of, misses.groups) == ("beyond_limit", 160, 160, 80)
    assert [size.size_class for size in misses.sizes.shown] == [1000]
    assert outcome.trials_passing == (0, 2)


def all_dependable_and_one_without_a_verdict(build):
    built = build(
        together(*(counts(*FINE, level=name) for name in "abcde")),
        by="level",
        labels={"level": {"e": "Census tracts"}},
        criteria=[
            rule("max_abs_error", max=5),
            rule(WITHIN, min=0.5, where={"level": "e", "true_count": {"max": 5}}),
        ],
    )
    views = built.audit
    assert (views.release.heading, views.release.parts) == ("all_dependable", 5)
    assert _verdicts(views) == {"inconclusive": ["e"], "pass": list("abcd")}
    assert views.criteria.outcomes[0].reason == "no_groups"
    assert "“Census tracts”" in built.text


def one_threshold_for_all(build):
    frame = together(counts(*MIXED, level="a"), counts(*MIXED, level="b"), counts(*FINE, level="c"))
    release = build(frame, by="level").audit.release
    assert (release.heading, release.first.headline.threshold) == ("one_threshold", 100)


def a_part_without_noise_comes_first(build):
    frame = together(
        counts((40, 1200, 0), level="exact"),
        counts((40, 1200, None), level="hidden"),
        counts((40, 12, 0.6), (40, 1200, "-900"), (5, 5000, "-4000"), level="patchy"),
        counts((5, 1200, 2), level="small"),
    )
    views = build(
        frame, by="level", criteria=[rule("trials", min=1, where={"level": "small"})]
    ).audit
    first = views.release.first
    assert (_name(first.setting), first.headline.alarm, first.error) == ("exact", "no_noise", 0)
    assert _scorecard(views)["hidden"].headline.case == "unpublished"
    assert views.verdict.badge == "unchecked"


def checks_only_on_another_release(build):
    frame = together(
        *(counts(*MIXED, level=name, epsilon=1) for name in "ab"),
        *(counts(*MIXED, level=name, epsilon=2) for name in "ab"),
    )
    criteria = [rule("max_abs_error", max=1, where={"epsilon": 2})]
    views = build(frame, by="level", focus={"epsilon": 1}, criteria=criteria).audit
    assert _verdicts(views) == {"unchecked": ["a", "b"]}
    assert views.verdict.judges_others
    assert (views.release.parts, views.release.other_settings) == (2, 2)


def tables_of_average_errors(build):
    release = tables(A=one_setting([0.01, 0.01]), B=one_setting([3, 3]))
    views = build(tables=release, criteria=[rule(max=5)]).audit
    assert _scorecard(views)["A"].headline.case == "supposed_all"
    assert _verdicts(views) == {"pass": ["A", "B"]}


def a_part_that_is_dependable_in_places(build):
    clipped = (40, 12, 0.1), (40, 60, "-30"), (12, 12_000, 1), (40, 90_000, "-70000")
    frame = together(
        counts(*clipped, level="a"),
        counts(*FINE, level="b"),
        counts((12, 120, 2), (40, 240, 50), (12, 0, 0), level="c"),
    )
    assert _scorecard(build(frame, by="level").audit)["c"].headline.case == "patchy"


def a_lone_part(build):
    views = build(counts(*FINE, level="a"), by="level").audit
    assert (views.release, views.focus.subgroup) == (None, {"level": "a"})
