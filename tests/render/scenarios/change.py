"""The change since the previous release."""

from tests.makers import WOBBLE, laplace, one_setting, sweep, together
from tests.render.inputs import FINE, algorithms, counts, near


def _before():
    return sweep(scales=[1000])


def _doubled(scale, epsilon):
    return 2 / epsilon


def better_and_worse(build):
    factors = {0.01: 2, 0.1: 1.005, 1: 0.5}
    now = sweep(lambda scale, epsilon: factors[epsilon] / epsilon, [1000])
    built = build(now, previous=_before())
    change = built.audit.change
    assert change.heading == "worse_and_better"
    assert change.counts == {"worse": 1, "better": 1, "within_chance": 1}
    assert {row.now.epsilon: row.change.ratio for row in change.rows.shown} == near(factors)
    assert "ε = 0.01 100 → 200 0.1 → 0.2 2× Worse" in built.text
    assert "ε = 1 1 → 0.5 0.001 → 0.0005 0.5× Better" in built.text


def all_worse(build):
    built = build(sweep(_doubled, [1000]), previous=_before())
    assert (built.audit.change.heading, built.audit.change.counts) == ("worse", {"worse": 3})


def the_one_setting_is_worse(build):
    change = build(one_setting([9, 9]), previous=one_setting([1, 1])).audit.change
    assert (change.heading, change.several) == ("worse", False)


def flattered_by_more_records(build):
    now = one_setting([20], 10_000, dataset="2026")
    built = build(now, previous=one_setting([10], dataset="2025"))
    change = built.audit.change
    assert (change.heading, change.several, change.resized) == ("untested", False, True)
    assert change.renamed.change.previous_dataset == "2025"
    row = change.flattered
    assert row.change.previous_scale == 1000
    assert (row.change.previous_mean_abs_error, row.now.mean_abs_error) == (10, 20)


def flattered_in_several_settings(build):
    change = build(sweep(_doubled, [10_000], wobble=[1]), previous=_before()).audit.change
    assert (change.heading, change.counts) == ("untested", {"untested": 3})
    row = change.flattered
    assert row.now.mean_abs_error / row.change.previous_mean_abs_error == near(2)


def better_in_several_settings(build):
    change = build(_before(), previous=sweep(_doubled, [1000])).audit.change
    assert (change.heading, change.counts) == ("better", {"better": 3})


def better_though_of_fewer_records(build):
    built = build(one_setting([5, 5]), previous=one_setting([10, 10], 10_000))
    assert (built.audit.change.heading, built.audit.change.by_abs_error) == ("better", True)
    assert "Scaled error got" not in built.text


def one_trial_each(build):
    built = build(counts((3, 50, 2), (1, 5, None)), previous=counts((4, 50, 2)))
    change = built.audit.change
    assert (change.heading, change.rows.shown[0].drops_differ) == ("untested", True)
    assert "0% → 25%" in built.text


def one_large_release_each(build):
    now, before = counts((500, 50, 2), (500, 80, 6)), counts((500, 50, 1), (500, 80, 5))
    assert build(now, previous=before).audit.change.heading == "worse"


def one_large_release_each_and_alike(build):
    now, before = counts((500, 50, 2), (500, 80, 6)), counts((500, 50, 2), (500, 80, 5.9))
    assert build(now, previous=before).audit.change.heading == "chance"


def one_trial_in_one_setting(build):
    now = together(one_setting(WOBBLE), one_setting([3], epsilon=0.1))
    change = build(now, previous=_before()).audit.change
    assert (change.heading, change.counts) == ("some_untested", {"within_chance": 1, "untested": 1})
    assert [setting.epsilon for setting in change.only_before.shown] == [0.01]


def nothing_to_pair(build):
    change = build(sweep(epsilons=[2, 3]), previous=_before()).audit.change
    assert (change.heading, change.only_now.more) == ("unpaired", 3 * 2 - 4)


def the_same_in_more_pairs_than_fit(build):
    frame = algorithms(*[laplace] * 4)
    change = build(frame, previous=frame).audit.change
    assert (change.heading, change.rows.more) == ("chance", 4 * 9 - 30)


def a_budget_that_changed(build):
    built = build(counts(*FINE, epsilon=0.5), previous=counts(*FINE))
    row = built.audit.change.rebudgeted
    assert (row.change.previous_budget.epsilon, row.now.epsilon) == (1, 0.5)
