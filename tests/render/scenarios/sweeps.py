"""Error across records, budgets and datasets: trends, plateaus and exchangeability."""

from tests.makers import SAMPLES, laplace, one_setting, sweep, together
from tests.render.inputs import datasets, floor, near, rising


def _in_rho(frame):
    return frame.rename(columns={"epsilon": "rho"})


def _map_trend(views):
    view = views.map(views.level_map)
    return view.trend, view.levers


def falling(build):
    built = build(sweep())
    views = built.audit
    assert built.trends == {"scale": "falls", "budget": "falls", "signal": "falls"}
    assert _map_trend(views) == ("falls", "both")
    assert views.exchangeability.heading == "holds"
    # The focus has 10,000 records, ε = 0.1 and a scaled error of 0.001: ten times the target.
    assert (views.advice.heading, views.advice.is_measured) == ("budget_or_records", True)
    assert (views.advice.budget_needed, built.report.advice.scale_needed) == near((1, 100_000))
    assert "ε ≈ 1 " in built.text
    assert "0.216 ± 0.001" in built.text


def rising_with_the_records(build):
    built = build(sweep(rising, epsilons=[1]))
    assert built.trends == {"scale": "rises"}
    assert _map_trend(built.audit) == ("rises", "scale")
    assert built.audit.plateaus.heading == "scale"
    [tail] = built.report.algorithms[0].plateaus
    assert (tail.rises, tail.last_error) == (True, near(100_000 / 1e7))


def one_trial_of_one_setting(build):
    built = build(one_setting([1]))
    views = built.audit
    assert (built.report.focus_reason, built.trends) == ("only", {})
    assert (views.focus.interval, built.codes) == (None, ["few_trials"])
    assert (views.advice.heading, built.report.advice.target) == ("untested", 0.0001)
    assert views.route(built.report.advice.by_scale).grounds == "assumed"
    assert "1 person" in built.text
    assert "95% interval" not in built.text


def no_error_anywhere(build):
    built = build(sweep(lambda scale, epsilon: 0))
    views = built.audit
    assert views.headline.alarm == "exact"
    assert set(built.trends.values()) == {"zero"}
    assert _map_trend(views) == ("zero", "both")
    assert views.advice.heading == "lowest_level"


def only_the_budget_is_flat(build):
    built = build(sweep(lambda scale, epsilon: 200, scales=[20_000]))
    views = built.audit
    assert built.trends == {"budget": "flat"}
    assert _map_trend(views) == ("flat", "budget")
    assert (views.plateaus.heading, views.advice.heading) == ("budget", "unreachable")
    assert views.route(built.report.advice.by_scale).relies_on_exchange


def a_floor(build):
    built = build(sweep(floor))
    assert built.audit.plateaus.heading == "both"
    assert set(built.trends.values()) == {"flat"}


def only_the_budget_helps(build):
    built = build(sweep(lambda scale, epsilon: scale / 1000 / epsilon))
    views = built.audit
    assert _map_trend(views) == ("only_budget", "both")
    assert views.exchangeability.heading == "breaks"
    assert (views.advice.heading, views.advice.budget_needed) == ("budget", near(1))
    assert built.report.advice.target == 0.001


def only_records_help(build):
    views = build(sweep(lambda scale, epsilon: 50)).audit
    assert _map_trend(views) == ("only_scale", "both")


def down_and_up_again(build):
    errors = {1000: 50, 10_000: 20, 100_000: 2400}
    built = build(sweep(lambda scale, epsilon: errors[scale], epsilons=[1], wobble=[1]))
    assert built.trends == {"scale": "unsteady"}
    assert _map_trend(built.audit) == ("not_always", "scale")


def scattered_settings(build):
    built = build(together(one_setting([5, 6]), one_setting([5, 6, 7], 10_000, 0.1)))
    views = built.audit
    assert views.map(views.level_map).trend == "single"
    assert built.trends == {"signal": "single_value"}
    test = built.report.algorithms[0].exchange_test
    assert (test.verdict, test.few_trials) == ("unclear", True)
    assert views.error_table.trials is None


def more_budgets_than_fit(build):
    views = build(sweep(scales=[1000], epsilons=[tenths / 10 for tenths in range(1, 11)])).audit
    assert views.level_map.cut


def epsilon_and_rho(build):
    in_rho = _in_rho(sweep(lambda scale, rho: rho**-0.5, epsilons=(0.0001, 0.01, 1)))
    built = build([sweep(), in_rho])
    kinds = [line.anchor.budget_kind for line in built.audit.sweeps if line.axis == "budget"]
    assert kinds == ["epsilon", "rho"]
    assert not built.shows("algorithms")
    assert "records × √ρ" in built.text


def a_narrow_interval_gets_more_digits(build):
    # The half-width is 4.3 × 0.01 ÷ √3 ≈ 0.025, of 1,000 records.
    assert "0.2558 0.25578 to 0.25582" in build(one_setting([255.79, 255.8, 255.81])).text


def the_same_error_in_two_datasets(build):
    built = build(SAMPLES / "two_datasets.csv")
    neighbours = built.audit.neighbours
    assert neighbours.heading == "same_error"
    levels = [(setting.scale, setting.level) for setting in neighbours.rows.shown]
    assert levels == [(100_000, "slight"), (1000, "high")]
    assert built.trends == {"scale": "falls"}
    assert built.audit.sweeps[0].across_datasets
    assert built.report.advice.by_budget is None


def higher_in_the_larger_datasets(build):
    built = build(datasets([0.01, 0.02, 0.04]))
    assert built.trends == {"scale": "rises"}
    assert "the larger datasets" in built.text


def alike_in_both_datasets(build):
    built = build(datasets([0.02, 0.02]))
    assert built.trends == {"scale": "flat"}
    views = built.audit
    assert (views.neighbours.heading, views.focus.level) == ("same_level", "substantial")


def unsteady_across_datasets(build):
    assert build(datasets([0.02, 0.5, 0.05])).trends == {"scale": "unsteady"}


def lower_in_the_larger_dataset_with_one_exception(build):
    view = build(datasets([0.2, 0.02], [0.2, 0.2])).sweep("scale")
    assert (view.heading, view.named) == ("falls_except", ("A1",))


def lower_in_the_larger_dataset_for_one_algorithm(build):
    built = build(datasets([0.2, 0.02], [0.2, 0.2], [0.2, 0.2]))
    view = built.sweep("scale")
    assert (view.heading, view.named) == ("falls_only", ("A0",))
    assert built.audit.neighbours.rows.more == 6 - 5


def lower_in_the_larger_dataset_for_half(build):
    view = build(datasets(*[[0.2, 0.02]] * 4, *[[0.2, 0.2]] * 4)).sweep("scale")
    assert (view.heading, view.falling, view.lines) == ("falls_for_some", 4, 8)


def a_flat_budget_on_one_dataset(build):
    frame = together(sweep(floor, [1000], dataset="x"), sweep(laplace, [1000], dataset="y"))
    view = build(_in_rho(frame)).audit.plateaus
    assert (view.heading, view.in_some_settings, view.budget_kind) == ("budget", True, "rho")


def flat_records_on_one_dataset(build):
    frame = together(sweep(floor, epsilons=[1], dataset="x"), sweep(epsilons=[1], dataset="y"))
    view = build(frame).audit.plateaus
    assert (view.heading, view.in_some_settings) == ("scale", True)


def flat_on_one_dataset_with_every_label(build):
    labels = {"workload": "w", "domain_size": 8, "delta": 1e-6}
    built = build(together(sweep(floor, dataset="x", **labels), sweep(dataset="y", **labels)))
    view = built.audit.plateaus
    assert (view.heading, view.in_some_settings) == ("both", True)
    assert view.rows.shown[0].datasets == ("x",)
    assert "workload w · domain size 8" in built.text
    assert "δ = 0.000001" in built.text


def several_datasets_of_one_size(build):
    frame = together(datasets([0.2, 0.02]), one_setting([50], dataset="E", algorithm="A0"))
    ends = build(frame).sweep("scale").ends
    assert ends.is_typical
    assert list(ends.line.path) == [near((1000, (0.2 * 0.05) ** 0.5)), near((10_000, 0.02))]


def pairs_only_away_from_the_focus(build):
    frame = together(sweep(dataset="x"), one_setting([5, 6], 77, dataset="y"))
    view = build(frame, focus={"dataset": "y"}).audit.exchangeability
    assert (view.heading, view.sweeps) == ("holds", ())


def datasets_with_and_without_a_name(build):
    rows = build([one_setting([5]), one_setting([900], dataset="y")]).audit.neighbours.rows.shown
    assert [(row.dataset, row.level) for row in rows] == [(None, "moderate"), ("y", "high")]
