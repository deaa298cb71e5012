"""The noise as declared and as measured, and answers that are too exact for their budget."""

import numpy as np
import pandas as pd

from tests.makers import codes, one_setting, together
from tests.noise import TRUE, discrete_laplace, laplace, release

_CLOSE = [{"metric": "relative_error", "max": 0.5}]
_CLIPPED = TRUE - np.resize([0] * 9 + [9], len(TRUE))


def noise_as_declared(build):
    views = build(release(TRUE + discrete_laplace(1)), declared_noise="discrete-laplace").audit
    assert (views.noise.first.standing, views.verdict.badge) == ("matches", "unchecked")
    assert np.allclose(views.noise.curve.measured, views.noise.curve.declared, atol=0.03)
    assert views.first_page.is_about_noise


def half_the_declared_noise(build):
    frame = release(TRUE + laplace(2).round(), epsilon=0.25)
    views = build(frame, declared_noise="laplace", criteria=_CLOSE).audit
    assert [view.outcome.verdict for view in views.criteria.outcomes] == ["fail", "inconclusive"]
    assert (round(views.noise.first.fitting_budget, 1), views.noise.first.may_be_discrete) == (
        0.5,
        True,
    )


def clipped_counts_without_the_declared_noise(build):
    view = build(release(_CLIPPED), declared_noise="discrete-laplace").audit.noise
    assert (view.first.standing, view.first.fitting_budget) == ("too_little", None)


def clipped_counts_without_any_declaration(build):
    views = build(release(_CLIPPED)).audit
    assert (views.noise, views.warning(views.report.warnings[0]).mostly_exact.share) == (None, 0.9)


def noise_that_rounds_away(build):
    views = build(release(TRUE + laplace(0.0003))).audit
    assert views.headline.alarm == "no_noise"


def noise_that_rounds_away_in_small_counts(build):
    views = build(release(TRUE + laplace(0.0003) + (TRUE >= 1000) * laplace(3, seed=1))).audit
    assert views.headline.alarm == "some_without_noise"


def more_noise_than_declared(build):
    trials = [release(TRUE + laplace(3, seed=seed)).assign(trial=seed) for seed in range(2)]
    views = build(together(*trials), declared_noise="laplace").audit
    assert (views.noise.first.excess, codes(views.report)[-1]) == ("noise", "too_much_noise")


def more_error_than_declared_in_one_trial(build):
    view = build(release(TRUE + laplace(3)), declared_noise="laplace").audit.noise
    assert (view.first.excess, view.first.fitting_budget) == ("unknown", None)


def bias_beside_the_declared_noise(build):
    frame = release(TRUE * 0.99 + laplace(1), rho=0.5)
    assert build(frame, declared_noise="gaussian").audit.noise.first.excess == "bias"


def one_region_of_many_lacks_noise(build):
    frame = together(
        *(
            release(TRUE + laplace(1 if seed else 0.6, seed=seed)).assign(region=f"R{seed}")
            for seed in range(7)
        ),
        release(TRUE[:5] + 1, TRUE[:5]).assign(region="Tiny"),
        release(TRUE).assign(region="Whole"),
    )
    exempt = {"unprotected": ["Whole"]}
    views = build(frame, by="region", declared_noise="laplace", release=exempt).audit
    assert (views.noise.first.setting.by, views.noise.alike) == ({"region": "R0"}, 1)
    assert (views.noise.rows.total, views.noise.unchecked) == (8, 1)


def post_processed_counts(build):
    frame = release(TRUE + discrete_laplace(2), rho=0.02)
    views = build(frame, declared_noise="discrete-gaussian", post_processed=True).audit
    assert (views.noise.first.standing, views.verdict) == ("post_processed", None)


def a_sum_beside_counts_that_are_not_checked(build):
    cost = np.where(TRUE < 1000, 0, TRUE * 10)
    truth = pd.DataFrame({"group": range(len(TRUE)), "count": TRUE, "cost": cost, "tip": cost})
    noisy = truth.assign(
        count=TRUE + laplace(1), cost=(cost + laplace(50)).clip(min=0), tip=cost + laplace(9)
    )
    measures = [
        {"column": "count", "kind": "count"},
        {"column": "cost", "kind": "sum", "declared_noise": "laplace", "noise_scale": 50},
        {"column": "tip", "kind": "sum"},
    ]
    view = build(noisy, truth=truth, scale="sum", epsilon=1, measures=measures).audit.noise
    assert (view.first.check.clear_from, view.unchecked) == (1000, 2)


def _obstacle(build, frame):
    return build(frame, declared_noise="laplace").audit.noise.first.obstacle


def noise_of_a_table_of_errors(build):
    assert _obstacle(build, one_setting([1, 1.1])) == "no_single_answers"


def noise_of_counts_near_zero(build):
    assert _obstacle(build, release(TRUE % 5 + laplace(1), TRUE % 5)) == "none_clear"


def noise_of_a_dozen_counts(build):
    assert _obstacle(build, release(TRUE[:12] + laplace(1, 12), TRUE[:12])) == "few_answers"


def noise_of_a_hundred_counts(build):
    assert _obstacle(build, release(TRUE[:100] + laplace(1, 100), TRUE[:100])) == "wide_interval"


def noise_of_counts_rounded_to_fives(build):
    assert _obstacle(build, release(((TRUE + laplace(1)) / 5).round() * 5)) == "coarse"
