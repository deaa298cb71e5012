"""Several algorithms: which is best, where, and how surely."""

from tests.makers import laplace, one_setting, sweep, together
from tests.render.inputs import TRUTH, WIDE, algorithms, counts, datasets, floor, near

SPREAD = (0.6, 0.8, 1, 1.2, 1.4)  # too wide for any single pair of settings to differ clearly


def _grows_with_the_records(scale, epsilon):
    return scale**0.25 / epsilon


def two_tie(build):
    views = build(algorithms(laplace, laplace)).audit
    assert views.algorithms.heading == "both_tie"
    [table] = views.algorithms.tables
    assert (table.heading, table.leads[0].algorithms) == ("steady", ("A0", "A1"))


def three_tie(build):
    assert build(algorithms(laplace, laplace, laplace)).audit.algorithms.heading == "all_tie"


def a_tie_but_for_zeros(build):
    built = build(algorithms(laplace, lambda scale, epsilon: 1 / epsilon if scale > 1000 else 0))
    assert built.audit.algorithms.heading == "both_tie"
    assert built.report.regret_coverage.zero_error == 3


def a_tie_for_the_lead(build):
    built = build(algorithms(laplace, laplace, floor))
    views = built.audit
    assert (views.algorithms.heading, built.report.ranking.leaders) == ("tie", ("A0", "A1"))
    assert (built.sweep("scale").heading, built.sweep("scale").named) == ("falls_except", ("A2",))
    assert (views.plateaus.heading, views.plateaus.algorithms) == ("algorithms", ("A2",))


def one_falls_and_then_creeps_up(build):
    errors = {1000: 50, 10_000: 20, 100_000: 240}
    built = build(algorithms(laplace, lambda scale, epsilon: errors[scale]))
    trend, exchange = built.sweep("scale"), built.audit.exchangeability
    assert (trend.heading, trend.steadily, trend.named) == ("falls_except", True, ("A1",))
    assert (exchange.heading, exchange.named) == ("holds_except", ("A1",))


def overtaken_at_the_largest_product(build):
    def late_starter(scale, epsilon):
        return (1 if scale * epsilon == 100_000 else 9) / epsilon

    built = build(algorithms(lambda scale, epsilon: 3 / epsilon, late_starter), baselines=["A0"])
    ranking, [table] = built.report.ranking, built.audit.algorithms.tables
    assert (ranking.leaders, ranking.overtaker) == (("A0",), "A1")
    assert table.heading == "depends"
    leads = [(lead.algorithms, lead.first, lead.last) for lead in table.leads]
    assert leads == [(("A0",), 10, 10_000), (("A1",), 100_000, 100_000)]
    loss = built.warning("worse_than_baseline").loss
    assert (loss.baseline, loss.worst_ratio) == ("A0", near(9 / 3))
    assert (len(loss.settings), loss.compared) == (8, 9)
    assert "3× " in built.text


def overtaken_without_a_budget(build):
    def late_starter(scale, epsilon):
        return 1 if scale == 100_000 else 9

    frame = algorithms(lambda scale, epsilon: 3, late_starter, epsilons=[1])
    built = build(frame.drop(columns="epsilon"))
    [table] = built.audit.algorithms.tables
    assert built.report.ranking.overtaker == "A1"
    assert (table.heading, table.budget_kind) == ("depends", None)


def an_exact_baseline(build):
    built = build(algorithms(lambda scale, epsilon: 0, laplace), baselines=["A0"])
    loss = built.warning("worse_than_baseline").loss
    assert (loss.baseline, loss.worst_ratio) == ("A0", None)
    assert built.audit.algorithms.heading == "zero_error"
    assert built.report.regret_coverage.zero_error == 9


def a_lead_that_could_be_chance(build):
    def rival(scale, epsilon):
        return (0.9 if scale == 1000 else 1.2) / epsilon

    view = build(algorithms(laplace, rival, epsilons=[1], wobble=WIDE)).audit.algorithms
    assert view.tables[0].heading == "chance"
    assert (view.doubt, view.runner_up.algorithm) == ("runner_up_competitive", "A1")


def single_trials(build):
    built = build(algorithms(laplace, floor, floor, wobble=[1]))
    assert built.audit.algorithms.doubt == "single_trials"
    assert (built.sweep("scale").heading, built.sweep("scale").named) == ("falls_only", ("A0",))


def exchangeable_for_one_and_unclear_for_the_other(build):
    frame = together(sweep(algorithm="A"), sweep(algorithm="B", wobble=WIDE))
    view = build(frame).audit.exchangeability
    assert (view.heading, view.named) == ("holds_for", ("A",))


def not_exchangeable_on_average(build):
    built = build(algorithms(_grows_with_the_records, wobble=SPREAD))
    test = built.warning("not_exchangeable").algorithm.exchange_test
    # At three products the records differ tenfold, a hundredfold and tenfold.
    assert (test.breaking_pairs, test.ratio) == ((), near((10 * 100 * 10) ** (0.25 / 3)))
    assert "2.15×" in built.text


def not_exchangeable_on_average_for_two(build):
    built = build(algorithms(_grows_with_the_records, _grows_with_the_records, wobble=SPREAD))
    view = built.audit.exchangeability
    assert (view.heading, view.named, view.pairs) == ("breaks_for", ("A0", "A1"), ())


def holes_in_the_grid(build):
    with_holes = sweep(algorithm="A").query("scale * epsilon != 100")
    built = build(together(with_holes, sweep(lambda scale, epsilon: 2 / epsilon, algorithm="B")))
    coverage = built.report.regret_coverage
    assert (coverage.shared, coverage.incomplete) == (7, 2)
    assert len(built.audit.level_map.cells) == 7


def nothing_shared(build):
    frame = together(sweep(scales=[10], algorithm="A"), sweep(scales=[99], algorithm="B"))
    assert build(frame).audit.algorithms.heading == "nothing_shared"


def one_of_two_is_biased(build):
    biased = counts((30, 100, "4"), trials=5, algorithm="A")
    view = build(together(biased, counts((30, 100, 2), trials=5, algorithm="B"))).warning("bias")
    assert (view.setting.algorithm, view.reach, view.is_tentative) == ("A", "only_other", False)


def both_may_be_biased(build):
    truth = TRUTH[:20]
    release = truth.assign(count=[110] * 16 + [90] * 4)
    frame = together(release.assign(algorithm="A"), release.assign(algorithm="B"))
    view = build(frame, truth=truth, scale="sum").warning("bias")
    assert (view.reach, view.is_tentative) == ("all", True)


def several_datasets_of_one_size(build):
    third = one_setting([50], dataset="E", algorithm="A0")
    ends = build(together(datasets([0.2, 0.02], [0.4, 0.04]), third)).sweep("scale").ends
    assert (ends.line.algorithm, ends.is_typical) == ("A0", True)
    assert ends.line.path[0] == near((1000, (0.2 * 0.05) ** 0.5))


def more_algorithms_than_fit(build):
    floors = [lambda scale, epsilon, times=times: times * scale / 5 for times in range(1, 19)]
    scales = [10**power for power in range(3, 10)]
    frames = [algorithms(*[laplace] * 4, *floors, scales=scales, dataset=name) for name in "xy"]
    built = build(frames, baselines=["A0"])
    views, trend = built.audit, built.sweep("scale")
    assert (trend.heading, trend.falling, trend.lines) == ("falls_for_some", 4, 22)
    assert trend.has_greyed
    assert views.algorithms.ranked.more == 22 - 16
    assert views.algorithms.tables[0].cut
    assert views.exchangeability.rows.more == 22 - 20
    assert views.error_table.left_out > 0
    assert views.error_table.shown + views.error_table.left_out == 22 * 2 * 7 * 3
