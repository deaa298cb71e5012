"""The first page of a sweep or of several algorithms: which is best, and where."""

import math

from tests.makers import laplace, one_setting, sweep, together
from tests.render.inputs import FINE, SOUND, WIDE, algorithms, counts, floor, near, rule


def _times(factor):
    return lambda scale, epsilon: factor / epsilon


def _page(built):
    """The view, once its section has been filled."""
    assert built.shows("first_sweep")
    return built.audit.algorithms.first_page


def _outcome(built):
    winner = _page(built).winner
    return winner.case, winner.leaders, winner.rivals


def _sizes(page):
    return [(row.case, row.size) for row in page.rows]


def one_release_is_no_benchmark(build):
    assert build(counts(*SOUND)).audit.algorithms.first_page is None


def criteria_make_it_a_review(build):
    assert build(sweep(), criteria=[rule(max=1000)]).audit.algorithms.first_page is None


def one_algorithm_wins_everywhere(build):
    built = build(algorithms(_times(3), laplace, wobble=(0.99, 1, 1.01, 1, 1)))
    assert _outcome(built) == ("everywhere", ("A1",), ())
    page = _page(built)
    # At ε = 0.1 the error is 10, which is a tenth of 100.
    assert [row.setting.error for row in page.rows] == near([0.01, 0.001, 0.0001])
    assert _sizes(page) == [("on_average", 100)] * 3


def a_rival_leads_with_the_most(build):
    built = build(algorithms(_times(3), lambda n, e: (1 if n * e == 10**5 else 9) / e))
    assert _outcome(built) == ("overtaken", ("A0",), ("A1",))
    assert _page(built).winner.wins == 8


def a_baseline_leads_with_the_least(build):
    frame = algorithms(_times(3), lambda n, e: (1 if n * e == 10 else 9) / e)
    built = build(frame, baselines=["A1"])
    assert _outcome(built) == ("slow_start", ("A0",), ("A1",))
    [loss] = _page(built).losses
    assert (len(loss.settings), loss.compared) == (1, 9)


def a_rival_leads_in_the_middle(build):
    built = build(algorithms(_times(3), lambda n, e: (1 if n * e == 1000 else 9) / e))
    assert _outcome(built) == ("overall", ("A0",), ())


def rivals_lead_on_some_datasets(build):
    factors = {"x": (1, 9, 9), "y": (2, 1, 9), "z": (2, 9, 1)}
    frames = [algorithms(*map(_times, factors[name]), dataset=name) for name in factors]
    built = build(together(*frames))
    assert _outcome(built) == ("by_dataset", ("A0",), ("A1",))
    [lead] = _page(built).dataset_leads
    assert (lead.algorithm, lead.datasets) == ("A2", ("z",))


def the_best_on_average_never_wins(build):
    factors = {"x": (2, 1, 9), "y": (2, 9, 1)}
    frames = [algorithms(*map(_times, factors[name]), dataset=name) for name in factors]
    winner = _page(build(together(*frames))).winner
    assert (winner.leaders, winner.wins) == (("A0",), 0)


def all_tie(build):
    assert _outcome(build(algorithms(laplace, laplace))) == ("all_tie", ("A0", "A1"), ())


def two_of_three_tie(build):
    assert _outcome(build(algorithms(laplace, laplace, floor))) == ("tie", ("A0", "A1"), ())


def a_tie_whose_lines_cross(build):
    frame = algorithms(lambda n, e: 10, lambda n, e: 5 if n > 1000 else 20, scales=[1000, 10**6])
    assert _outcome(build(frame)) == ("tie_broken", ("A0", "A1"), ("A1",))


def more_datasets_than_panels(build):
    frames = [sweep(scales=[1000], epsilons=[0.1, 1], dataset=f"D{n}") for n in range(44)]
    view = build(together(*frames), focus={"dataset": "D18"}).sweep("budget")
    assert (len(view.panels), view.more_panels) == (42, 2)
    assert "D18" in [panel.anchor.dataset for panel in view.panels]


def too_close_to_call(build):
    frame = algorithms(laplace, _times(1.1), wobble=WIDE, scales=[1000], epsilons=[1])
    built = build(frame)
    assert _outcome(built) == ("too_close", ("A0",), ("A1",))
    assert _page(built).rows_are_rivals


def single_trials_prove_no_lead(build):
    built = build(algorithms(laplace, _times(2), wobble=[1]))
    assert _outcome(built) == ("single_trials", ("A0",), ())


def nothing_to_compare(build):
    frames = one_setting([5], 1000, algorithm="A"), one_setting([5, 6], 5000, algorithm="B")
    built = build(together(*frames))
    assert _outcome(built) == ("unranked", (), ())
    assert (_page(built).extent.fewest_trials, _page(built).extent.most_trials) == (1, 2)


def zeros_are_left_out_of_the_ranking(build):
    frames = [
        algorithms(_times(2), lambda n, e: 0 if n == 1000 else 1 / e, dataset=name) for name in "xy"
    ]
    page = _page(build(together(*frames)))
    assert (page.zero_errors, page.left_out, page.winner.wins) == (6, 6, 12)


def even_the_winner_is_useless(build):
    page = _page(build(algorithms(floor, lambda scale, epsilon: scale / 2)))
    assert page.is_all_high
    assert {row.case for row in page.rows} == {"none"}


def one_useless_algorithm(build):
    page = _page(build(sweep(floor)))
    assert (page.is_all_high, page.winner, page.spread.case) == (True, None, "alike")


def one_algorithm_improves(build):
    page = _page(build(sweep(), focus={"scale": 1000, "epsilon": 1}))
    lowest = page.spread.lowest
    assert (page.spread.case, lowest.scale, lowest.epsilon) == ("falls", 100_000, 1)


def two_datasets_of_one_size_each(build):
    frames = one_setting([100], 1000, dataset="small"), one_setting([100], 10**5, dataset="large")
    page = _page(build(together(*frames)))
    assert (page.spread.case, page.spread.lowest.dataset) == ("lowest", "large")
    assert _sizes(page) == [("total", 1000), ("on_average", 1000)]


def a_run_without_privacy_is_never_the_best(build):
    page = _page(build(together(sweep(), one_setting([0, 0], epsilon=math.inf))))
    assert (page.extent.settings, page.extent.unscaled, page.spread.lowest.epsilon) == (10, 1, 1)


def two_datasets_tie(build):
    page = _page(build(together(sweep(dataset="x"), sweep(dataset="y"))))
    assert (page.spread.case, page.spread.lowest_count) == ("shared_lowest", 2)


def no_error_anywhere(build):
    page = _page(build(sweep(_times(0))))
    assert (page.spread.case, page.rows[0].case) == ("zero", "any")


def error_falls_on_one_dataset_only(build):
    built = build(together(sweep(dataset="x"), sweep(floor, dataset="y")))
    assert built.trends["scale"] == "falls_in_places"
    assert [panel.anchor.dataset for panel in built.sweep("scale").panels] == ["x", "y"]


def sizes_come_from_the_guide(build):
    clipped = (*FINE, (40, 90_000, "-40000"))
    frames = [
        counts(*SOUND, epsilon=0.1),
        counts((5, 100, 3), epsilon=0.2),
        counts(*clipped, epsilon=0.3),
        counts((40, 12, 8), (40, 2500, 8), epsilon=0.4),
    ]
    page = _page(build(together(*frames)))
    assert [row.case for row in page.rows] == ["from", "untested", "between", "about"]
    assert page.rows[0].size == 100


def _with_a_broken_rival(build, broken):
    page = _page(build(together(counts(*SOUND, trials=3, algorithm="Sound"), broken)))
    assert (page.winner, page.fault.algorithms) == (None, ("Broken",))
    assert [row.setting.algorithm for row in page.rows] == ["Sound"]
    return page.fault.code


def missing_noise_wins_nothing(build):
    assert _with_a_broken_rival(build, counts((60, 500, 0), algorithm="Broken")) == "no_noise"


def too_little_noise_wins_nothing(build):
    broken = counts((380, 500, 0), (20, 500, 1), algorithm="Broken")
    assert _with_a_broken_rival(build, broken) == "too_little_noise"


def a_fixed_seed_wins_nothing(build):
    trial = counts((60, 500, 2), algorithm="Broken")
    broken = together(trial, trial.assign(trial=1), trial.assign(trial=2))
    assert _with_a_broken_rival(build, broken) == "repeated_trials"


def more_warnings_than_fit(build):
    flawed = (40, 500, "30"), (30, 50, None), (30, 0, "9"), (1, 5000, "90000")
    frame = together(counts(*flawed, algorithm="A"), counts(*SOUND, algorithm="B"))
    assert _page(build(frame.assign(remark="unused"))).warnings.more > 0


def a_warning_about_one_algorithm_is_counted_among_its_own_settings(build):
    sweeps = [
        sweep(laplace, algorithm="Best"),
        sweep(_times(2), algorithm="Identity"),
        sweep(_times(4), algorithm="Worst"),
    ]
    built = build(together(*sweeps))
    assert _outcome(built)[1] == ("Best",)
    warning = built.warning("worse_than_baseline")
    assert warning.named_settings == 3 * 3  # its scales and budgets, of 27 settings in all
