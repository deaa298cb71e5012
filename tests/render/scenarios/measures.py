"""Sums and means, which are no numbers of people and have no scaled error."""

import math

from tests.makers import together
from tests.render.inputs import FINE, MIXED, counts, near


def _build_costs(build, frame, kind="sum"):
    """Takes the answers as dollars, with no count beside them."""
    measure = {"column": "noisy_answer", "kind": kind, "name": "Cost", "unit": "dollars"}
    built = build(frame, measures=[measure])
    assert not built.audit.has_counts
    assert "dollars people" not in built.text
    assert "Scaled error is" not in built.text
    return built


def a_count_and_a_mean(build):
    frame = counts((20, 12, 1), (40, 120, 1), (20, 6, 1))
    noisy_stays = [15, 5] * 10 + [10.5, 9.5] * 20 + [math.nan] * 20
    built = build(
        frame.assign(true_stay=10, noisy_stay=noisy_stays),
        measures=[
            {"column": "noisy_answer", "kind": "count", "name": "Counts"},
            {"column": "stay", "kind": "mean"},
        ],
    )
    stay = built.audit.release.first
    headline = stay.headline
    assert built.audit.sized_by(stay.setting) == "count"
    assert (headline.case, headline.threshold) == ("from", 100)
    assert (headline.caveat, headline.caveat_share) == ("dropped", 20 / 80)
    assert (headline.trusted.within.hits, headline.trusted.within.answers) == (40, 40)
    assert stay.error == near((20 * 5 + 40 * 0.5) / 60)
    extremes = built.about(stay.index).errors.noise.extremes
    assert [row.figures.mean_abs_error for row in extremes] == [0.5, 5]
    assert built.audit.focus.mean_scaled_error == near(1 / 10**6)  # of the counts
    assert "2 people" not in built.text


def a_sum_alone(build):
    built = _build_costs(build, counts(*FINE))
    assert built.audit.headline.case == "all"
    assert "2 dollars" in built.text


def sums_in_two_parts(build):
    frame = together(counts(*FINE, level="a"), counts(*MIXED, level="b"))
    views = build(frame, measures=[{"column": "noisy_answer", "kind": "sum"}], by="level").audit
    assert views.release.scorecard.sized_by == {"magnitude"}


def sums_with_a_gap(build):
    views = _build_costs(build, counts((20, 40, 12), (20, 21_600, 12))).audit
    assert (views.headline.case, views.headline.threshold) == ("estimated", 150)
    assert [(sizes.low, sizes.high) for sizes in views.guide.untested] == [(70, 20_000)]


def clipped_sums(build):
    frame = counts((60, 60, 20), (400, 120, 2), (20, 9000, "-7000"))
    headline = _build_costs(build, frame).audit.headline
    sizes = headline.trusted.sizes
    assert (headline.case, sizes.low, sizes.high) == ("between", 100, 150)


def sums_that_run_low(build):
    built = _build_costs(build, counts((40, 1200, "-240"), trials=5))
    headline = built.audit.headline
    assert (headline.case, headline.caveat) == ("rough", "runs_low")
    assert headline.caveat_share == near(240 / 1200)
    assert "bias" in built.codes
    assert "20% too low" in built.text
    assert "240 dollars too low" in built.text


def sums_that_run_high(build):
    built = _build_costs(build, counts((40, 1200, "600"), trials=5))
    headline = built.audit.headline
    assert (headline.case, headline.caveat) == ("none", "runs_high")
    assert "50% too high" in built.text


def one_wild_sum(build):
    built = _build_costs(build, counts((400, 1200, 2), (1, 1200, 9000)))
    assert built.audit.headline.caveat == "outliers"


def sums_that_are_dependable_in_places(build):
    built = _build_costs(build, counts((12, 120, 2), (40, 240, 50), (12, 0, 0)))
    assert built.audit.headline.case == "patchy"


def rough_sums(build):
    headline = _build_costs(build, counts((20, 1200, 2), (20, 1200, 200))).audit.headline
    _, within = headline.best
    assert (headline.case, within.hits, within.answers) == ("rough", 20, 40)


def too_few_sums(build):
    assert _build_costs(build, counts((3, 1200, 2))).audit.headline.case == "too_few"


def medians_with_and_without_a_count(build):
    frame = counts((40, 120, 1)).assign(true_wait=10, noisy_wait=[10.5, 9.5] * 20)
    frame = frame.assign(true_delay=20, noisy_delay=[21, 19] * 20)
    medians = {"wait": "median", "delay": "median"}
    with_count = build(frame, measure={"noisy_answer": "count", **medians})
    alone = build(frame.drop(columns=["true_answer", "noisy_answer"]), measure=medians)
    for built in (with_count, alone):
        assert "Sums, means, percentiles and shares" in built.text
        assert "A sum or a mean" not in built.text
    assert "percentile goes by the published count" in with_count.text
    assert "percentile without a count" in alone.text


def no_mean_published(build):
    built = _build_costs(build, counts((30, 12, None)), kind="mean")
    assert built.audit.headline.case == "unpublished"


def sums_without_noise(build):
    built = _build_costs(build, counts((40, 1200, 0)))
    assert built.audit.headline.alarm == "no_noise"
    assert "no_noise" in built.codes


def a_few_exact_sums(build):
    assert _build_costs(build, counts((3, 1200, 0))).audit.headline.alarm == "exact"


def sums_without_privacy(build):
    assert _build_costs(build, counts(*FINE, epsilon=math.inf)).audit.headline.alarm == "no_privacy"
