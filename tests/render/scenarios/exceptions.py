"""What a size of count does not tell: weak subgroups, zeros and unpublished groups."""

from tests.makers import together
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
