"""The verdict: what it covers, and why each criterion went as it did."""

from tests.makers import WOBBLE, one_setting, sweep, together
from tests.render.inputs import FINE, SOUND, WIDE, WITHIN, counts, rule


def _reasons(views):
    return [outcome.reason for outcome in views.criteria.outcomes]


def all_pass(build):
    close = rule(max=2, where={"epsilon": 1, "scale": {"min": 1000, "max": 100_000}})
    steady = rule(
        name="Steady", min=0.5, max=2, where={"epsilon": {"min": 1}, "scale": {"max": 10_000}}
    )
    built = build(sweep(), criteria=[close, steady], release={"privacy_unit": "one person"})
    views = built.audit
    assert (views.verdict.badge, views.verdict.names) == ("pass", ("Close", "Steady"))
    assert views.criteria.decided_by == 2
    selections = [(view.selection, view.outcome.selected) for view in views.criteria.outcomes]
    assert selections == [("all_pass", 3), ("both_pass", 2)]
    assert "“Close” and “Steady”" in built.text
    assert "both of its" in built.text
    assert "ε = 1, records from 1,000 up to 100,000" in built.text
    assert "one person" in built.text


def one_fails_and_one_selects_nothing(build):
    criteria = [rule(max=2), rule(max=2, where={"epsilon": 7}), *[rule("trials", min=1)] * 5]
    frame = sweep(epsilons=[hundredths / 100 for hundredths in range(1, 6)])
    views = build(frame, criteria=criteria).audit
    assert (views.verdict.own, views.verdict.names) == ("fail", ("Close",))
    assert (views.criteria.decided_by, views.criteria.also_open) == (1, 1)
    assert _reasons(views)[:2] == ["beyond", "nothing_selected"]
    assert views.criteria.outcomes[0].faults.more == 3 * 5 - 12
    assert views.criteria.at_a_glance.more == 7 - 6
    assert views.advice.may_still_fail


def fails_away_from_the_focus(build):
    criteria = [rule(max=2, where={"epsilon": 1}), rule(max=2, where={"epsilon": 0.1})]
    built = build(sweep(), criteria=criteria, focus={"epsilon": 1, "scale": 1000})
    verdict = built.audit.verdict
    assert (verdict.badge, verdict.own, verdict.others) == ("fail", "pass", "fail")
    assert built.plain.verdict.others == "fail"
    assert built.report.focus_reason == "asked"
    assert built.audit.criteria.decided_by == 1


def accuracy_is_not_judged(build):
    criteria = [rule("dropped_share", "Whole", max=0)]
    built = build(counts(*SOUND, trials=5), criteria=criteria)
    verdict = built.audit.verdict
    assert (verdict.badge, verdict.own, verdict.names) == ("unchecked", "unchecked", ("Whole",))
    assert "release meets" not in built.text


def only_some_sizes_are_judged(build):
    criteria = [rule("bias", max=1, where={"size_class": [100, 1000]})] * 3
    built = build(counts(*SOUND, trials=5), criteria=criteria)
    assert (built.audit.verdict.own, built.audit.verdict.some_sizes_only) == ("pass", True)
    assert "100–999 or 1,000–9,999" in built.text
    assert "± 1" in built.text


def open_away_from_the_focus(build):
    frame = together(one_setting(WOBBLE), one_setting(WIDE, epsilon=2), one_setting([1], epsilon=3))
    criteria = [
        rule(max=1.3, where={"epsilon": [1, 2]}),
        rule(max=1, where={"epsilon": 2}),
        rule(max=9, where={"epsilon": 3}),
        rule("bias", max=9, where={"epsilon": 3}),
    ]
    built = build(frame, criteria=criteria, focus={"epsilon": 1})
    assert (built.plain.verdict.own, built.plain.verdict.others) == ("pass", "inconclusive")
    assert _reasons(built.audit) == ["more_trials", "too_close", "few_trials", "no_figure"]
    assert "1 trial " in built.text


def no_threshold_to_judge(build):
    frame = counts((30, 20, 9), trials=3).query("trial != 1")
    built = build(frame, criteria=[rule("trusted_from", max=100)])
    assert _reasons(built.audit) == ["no_threshold"]
    assert "uneven_trials" in built.page_one_codes


def the_groups_that_miss(build):
    far_below_zero = [(2, 3 * 10**power, "-4000000") for power in range(5)]
    frame = counts((2, 0, "3"), *far_below_zero, (1, 9, None)).replace("-query-", " ", regex=True)
    shares = [rule(f"{name}_share", max=0.01) for name in ("dropped", "invented", "negative")]
    built = build(frame, show_queries=True, criteria=[rule(WITHIN, min=0.5), *shares])
    outcomes = built.audit.criteria.outcomes
    assert [(view.misses.case, view.misses.answers, view.misses.of) for view in outcomes] == [
        ("far", 11, 13),
        ("dropped", 1, 13),
        ("invented", 2, 13),
        ("negative", 10, 13),
    ]
    assert outcomes[0].misses.sizes.more == 5 - 4
    assert outcomes[0].outcome.worst.missed_queries
    assert "1–9 (3), 10–99 (2)" in built.text


def a_criterion_given_after_the_input_was_read(build):
    built = build(counts(*FINE), when_writing={"criteria": [rule(WITHIN, min=0.5, tolerance=0.5)]})
    assert _reasons(built.audit) == ["not_counted"]
