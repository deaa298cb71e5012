"""What a size of count does not tell: weak subgroups, zeros and unpublished groups."""

from tests.makers import answers, together
from tests.render.inputs import counts, near


def two_kinds_of_place_do_worse(build):
    frame = together(
        counts((600, 1200, 2), kind="shop"),
        counts((10, 1200, "-180"), kind="gym"),
        counts((10, 1200, "-150"), kind="pool"),
    )
    built = build(frame.rename(columns={"query": "place"}))
    assert [weak.value for weak in built.audit.headline.exceptions] == ["gym", "pool"]
    assert [weak.value for weak in built.warning("weak_subgroup").other_subgroups] == ["pool"]


def every_zero_is_true(build):
    guide = build(counts((60, 0, 0), (40, 120, 2))).audit.guide
    assert (guide.zeros.case, guide.zeros.share) == ("all_empty", 0.6)
    assert guide.shares == (("dependable", 1),)


def no_zero_is_true_and_some_groups_are_dropped(build):
    views = build(counts((10, 8, "-8"), (10, 8, None), (30, 120, 2))).audit
    assert (views.guide.zeros.case, views.errors.false_zero_share) == ("none_empty", 10 / 50)
    assert dict(views.guide.shares) == near({"dependable": 30 / 40, "unpublished": 10 / 40})


def the_total_is_too_low_though_each_count_runs_high(build):
    views = build(counts((40, 100, "3"), (20, 50, None), trials=5)).audit
    bias = views.errors.bias
    assert (bias.direction, bias.total_direction) == ("high", "low")
    assert bias.total_error == near((20 * 50 - 40 * 3) / 5000)


def the_total_is_too_high_though_groups_are_missing(build):
    views = build(counts((40, 100, "40"), (20, 5, None), trials=5)).audit
    assert views.errors.bias.total_direction == "high"
    assert views.errors.bias.total_error == near((40 * 40 - 20 * 5) / 4100)


def every_count_is_a_multiple_of_the_truth(build):
    true = list(range(10, 410, 10))
    built = build(answers(true, [count * 4096 for count in true], scale=10**7))
    assert (built.audit.errors.bias.case, built.audit.errors.bias.factor) == ("biased", 4096)
    assert not built.warning("bias").is_tentative
    assert built.audit.headline.best is None  # every row is unreliable


def one_kind_of_place_does_worse_on_a_sum(build):
    frame = together(counts((600, 1200, 2), kind="shop"), counts((10, 1200, "-180"), kind="gym"))
    names = {"query": "place", "true_answer": "true_cost", "noisy_answer": "noisy_cost"}
    views = build(frame.rename(columns=names), measure={"cost": "sum"}).audit
    assert [weak.value for weak in views.headline.exceptions] == ["gym"]


def either_tolerance_suffices(build):
    built = build(counts((40, 12, 4), (40, 120, 8), (40, 1200, 90)), absolute_tolerance=5)
    assert built.audit.headline.case == "all"
    assert "within 10% or 5 people" in built.text
