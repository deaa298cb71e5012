"""Bias, missing groups, outliers and broken noise, and the warnings that they raise."""

import numpy as np

from tests.makers import answers, one_setting
from tests.render.inputs import FINE, TRUTH, counts, near, rule

TRUE = [5, 50, 500, 5000] * 6


def one_misplaced_count(build):
    built = build(counts((400, 120, 2), (1, 120, "90000")))
    views = built.audit
    assert (views.headline.caveat, views.errors.noise.case) == ("outliers", "with_outliers")
    assert views.focus.outliers.largest_error == 90_000
    assert "outliers" in built.page_one_codes


def small_counts_set_to_zero(build):
    views = build(counts((30, 8, "-8"), (10, 0, 0), (40, 120, 2))).audit
    assert views.errors.false_zeros == 30 / 40
    assert (views.advice.heading, views.advice.some_unusable) == ("lowest_level", True)


def only_zeros(build):
    views = build(counts((12, 0, 1))).audit
    assert views.sizes.burden.spread == "only_zeros"
    assert views.errors.negative_share == 0.5


def a_third_too_low(build):
    trials = [[true * (2 / 3 + trial / 1e4) for true in TRUE] for trial in range(5)]
    built = build(answers(TRUE, *trials))
    headline, errors = built.audit.headline, built.audit.errors
    assert (headline.case, headline.caveat) == ("none", "runs_low")
    assert headline.caveat_share == near(1 / 3)
    assert headline.best is None
    assert (errors.noise.case, errors.bias.case) == ("with_bias", "biased")
    assert built.audit.sizes.burden.spread == "even"
    assert "33% too low" in built.text


def too_high(build):
    built = build(counts((30, 100, "40"), (30, 0, "40"), trials=5))
    headline = built.audit.headline
    assert (headline.caveat, headline.caveat_share) == ("runs_high", near(60 * 40 / 3000))
    assert "80% too high" in built.text


def empty_groups_lean_up(build):
    built = build(counts((30, 0, "4"), trials=5))
    bias = built.audit.errors.bias
    assert (bias.case, bias.signed_size, bias.relative_size) == ("biased", near(4), None)
    assert "4 people too high" in built.text


def empty_groups_lean_down(build):
    built = build(counts((30, 0, "-4"), trials=5))
    bias = built.audit.errors.bias
    assert (bias.case, bias.signed_size, bias.relative_size) == ("biased", near(-4), None)
    assert "4 people too low" in built.text


def a_lean_that_may_be_chance(build):
    assert build(counts((8, 120, "-4"))).audit.errors.bias.case == "unproven"


def errors_that_largely_cancel(build):
    built = build(counts((40, 120, 4), (1, 120, "-1"), (2, 20, None), (20, 2500, None)))
    errors = built.audit.errors
    assert (errors.bias.case, errors.bias.signed_size) == ("cancels", near(-1 / 41))
    assert (errors.missing.case, errors.missing.share) == ("some", near(22 / 63))
    assert errors.bias.is_negligible


def large_errors_that_largely_cancel_downwards(build):
    assert "2 too low" in build(counts((20, 1200, "48"), (20, 1200, "-52"))).text


def large_errors_that_largely_cancel_upwards(build):
    assert "2 too high" in build(counts((20, 1200, "52"), (20, 1200, "-48"))).text


def a_joined_lean_that_may_be_chance(build):
    # The bias is 6, and three standard errors are 3 × 10 ÷ √20 = 6.7.
    release = TRUTH[:20].assign(count=[110] * 16 + [90] * 4)
    assert build(release, truth=TRUTH[:20], scale="sum").warning("bias").is_tentative


def every_count_is_rough_and_none_is_close(build):
    headline = build(counts((40, 1200, 200))).audit.headline
    assert (headline.case, headline.best[1].hits) == ("rough", 0)


def small_groups_dropped(build):
    built = build(counts((12, 5, None), (2, 50, "1"), (34, 50, 2), trials=5))
    views = built.audit
    assert (views.headline.caveat, views.headline.caveat_share) == ("dropped", 12 / 48)
    missing, bias = views.errors.missing, views.errors.bias
    assert missing.case == "only_smaller"
    assert (missing.split.below, missing.split.smaller_share) == (50, 1)
    assert (views.sizes.burden.hardest, views.sizes.burden.relative_error) == ((1,), 1)
    assert views.ruler.includes_dropped
    assert views.focus.mean_abs_error == near((12 * 5 + 2 * 1 + 34 * 2) / 48)
    assert (bias.case, bias.signed_size) == ("cancels", near(2 / 36))
    assert built.codes == ["dropped_groups"]
    assert bias.is_negligible


def a_larger_group_dropped_too(build):
    missing = build(counts((12, 5, None), (1, 50, None), (39, 50, 2))).audit.errors.missing
    assert (missing.case, missing.split.larger_share) == ("mostly_smaller", 1 / 40)


def a_declared_threshold_that_holds(build):
    built = build(counts((20, 40, None), (40, 1200, 2)), release={"threshold": 90})
    missing = built.audit.errors.missing
    assert (missing.case, missing.share, missing.large) == ("threshold", near(20 / 60), (180, 0))
    assert built.audit.headline.caveat is None
    assert "dropped_groups" not in built.codes


def a_declared_threshold_that_nearly_holds(build):
    frame = counts((20, 40, None), (1, 180, None), (199, 1200, 2))
    missing = build(frame, release={"threshold": 90}).audit.errors.missing
    assert (missing.large, missing.is_serious) == ((180, 1 / 200), False)


def a_declared_threshold_that_does_not_explain_the_missing(build):
    frame = counts((20, 40, None), (10, 180, None), (40, 1200, 2))
    built = build(frame, release={"threshold": 90})
    headline, missing = built.audit.headline, built.audit.errors.missing
    assert (headline.caveat, headline.caveat_share) == ("large_dropped", 10 / 50)
    assert (missing.large, missing.is_serious) == ((180, 10 / 50), True)
    assert built.warning("dropped_groups").large_from == 180


def no_noise(build):
    built = build(counts((40, 120, 0), trials=5), criteria=[rule(max=5)])
    views = built.audit
    assert views.headline.alarm == built.plain.headline.alarm == "no_noise"
    exact = built.warning("no_noise").exact
    assert (exact.answers, exact.size_classes) == (40 * 5, None)
    assert views.criteria.outcomes[0].reason == "no_noise"
    assert views.sizes.burden.spread == "no_error"


def small_counts_without_noise(build):
    built = build(counts((40, 5, 0), (40, 120, 3)))
    assert built.audit.headline.alarm == "some_without_noise"
    exact = built.warning("no_noise").exact
    assert (exact.answers, exact.size_classes) == (40, (1,))


def one_seed_for_all_trials(build):
    noisy = [true + 1 for true in TRUE]
    built = build(answers(TRUE, *[noisy] * 5), criteria=[rule(max=5)])
    setting = built.warning("repeated_trials").setting
    assert (setting.trials, setting.queries) == (5, 24)
    assert "repeated_trials" in built.page_one_codes
    assert built.audit.criteria.outcomes[0].reason == "repeated_trials"


def joined_with_stray_keys_and_a_spare_column(build):
    release = TRUTH.assign(key=["K0", "new", *TRUTH["key"][2:]], count=70, note=1)
    built = build(release, truth=TRUTH, scale="sum", epsilon=1, column={"noisy_answer": "count"})
    reading = built.report.reading
    assert (reading.near_miss_keys, reading.unused_columns) == (1, ("note",))
    assert {"near_miss_keys", "invented_groups"} <= set(built.page_one_codes)
    assert "unused_columns" in built.codes
    assert not built.warning("bias").is_tentative
    assert built.audit.route(built.report.advice.by_budget).grounds == "not_noise"
    assert "1 key differs" in built.text


def joined_with_nothing_left_out(build):
    views = build(TRUTH.assign(count=np.arange(30) + 85), truth=TRUTH, scale="sum").audit
    assert views.errors.missing.case == "none"


def two_mechanisms_taken_as_one(build):
    frame = one_setting([1, 1.1, 0.9, 1, 50, 52, 49, 51]).assign(clamp=[5] * 4 + [50] * 4)
    built = build(frame)
    assert built.warning("mixed_settings").mixed_by == ("clamp",)
    assert "mixed_settings" in built.page_one_codes


def a_public_truth_needs_no_marking(build):
    built = build(counts(*FINE), release={"truth": "public"})
    assert not built.plain.brief.is_internal
    assert "internal" not in built.text.lower()
    assert "not differentially private" not in built.text
