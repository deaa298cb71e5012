"""Tables, split budgets, and which settings make one release."""

from pathlib import Path

import pandas as pd
import pytest

import reporter
from tests.makers import together
from tests.release.helpers import (
    STATES,
    TRACTS,
    TRUE_STATES,
    TRUE_TRACTS,
    listing,
    off_by,
    refusal,
    report_of,
    two_tables,
)

LEVELS = pd.DataFrame(
    {"level": ["state", "county", "county", "tract", "tract", "tract"], "area": range(6)}
).assign(count=[900, 400, 500, 200, 300, 400])
REGIONS = pd.DataFrame({"region": [*"NNSS"], "area": range(4), "count": [100, 400, 200, 300]})


def at_budgets(truth, column, **budgets):
    """Each subgroup at its own budgets, off by 1 ÷ ε."""
    return together(
        *(
            off_by(truth[truth[column] == name], 1 / epsilon, epsilon=epsilon)
            for name, own in budgets.items()
            for epsilon in own
        )
    )


def parts_of(report, *fields):
    """These fields of each part of the release, sorted."""
    parts = (report.settings[at] for at in report.parts.settings)
    return sorted(tuple(setting.value_of(name) for name in fields) for setting in parts)


def test_each_table_has_its_own_budget_and_scale():
    report = report_of(tables=two_tables())
    assert listing(report, "table", "epsilon", "scale", "mean_abs_error") == [
        ("Tracts", 0.3, 1000, 6),
        ("States", 0.7, 2000, 2),
    ]
    assert (report.parts.settings, report.focus) == ((0, 1), 0)


def test_a_table_overrides_the_defaults_even_with_another_kind_of_budget():
    tables = two_tables(scale=5000)
    del tables[0]["epsilon"]
    report = report_of(tables=tables, rho=0.2)
    assert listing(report, "epsilon", "rho", "scale") == [(None, 0.2, 5000), (0.7, None, 2000)]


@pytest.fixture
def folders():
    """Writes the two tables to `out`, with the budget in their names, and the truth to `true`."""
    for folder, frames in {"out": (TRACTS, STATES), "true": (TRUE_TRACTS, TRUE_STATES)}.items():
        Path(folder).mkdir()
        for name, frame in zip(("tracts", "states"), frames, strict=True):
            ending = "_eps0.5" if folder == "out" else ""
            frame.to_csv(f"{folder}/{name}{ending}.csv", index=False)


def test_folders_pair_by_name(folders):
    assert listing(report_of("out", "true"), "table", "epsilon", "mean_abs_error") == [
        ("states", 0.5, 2),
        ("tracts", 0.5, 6),
    ]
    Path("out/jobs.csv").write_text("job,count\na,1\n")
    assert 'no partner named "jobs"' in refusal("out", "true")


def test_three_rows_at_three_budgets_are_three_settings():
    truth = pd.DataFrame({"level": ["state", "county", "tract"], "count": [1000, 100, 10]})
    release = off_by(truth, 1, epsilon=[0.1, 0.3, 0.6])
    analysis = reporter.analyze(release, truth, by="level", scale=1000)
    assert listing(analysis.report, "epsilon", "mean_abs_error", "dropped_share") == [
        (epsilon, 1, 0) for epsilon in (0.1, 0.3, 0.6)
    ]
    assert len(analysis.report.parts.settings) == 3
    assert not analysis.hints


def test_levels_at_their_own_budgets_count_each_record_once():
    release = at_budgets(LEVELS, "level", state=[0.1], county=[0.5], tract=[0.5])
    assert listing(report_of(release, LEVELS, by="level"), "scale") == [(900,)] * 3


def test_dates_that_share_one_truth_count_each_record_once():
    truth = pd.DataFrame({"area": ["a", "b"], "count": [100, 400]})
    days = [off_by(truth, 1, date=date) for date in ("2026-03-01", "2026-03-02", "2026-03-03")]
    assert listing(report_of(pd.concat(days), truth, by="date"), "scale") == [(500,)] * 3


def test_regions_at_their_own_budgets_add_up():
    truth = REGIONS.assign(count=[100, 400, 200, 900])
    release = at_budgets(truth, "region", N=[0.1], S=[0.5])
    assert listing(report_of(release, truth, by="region"), "scale") == [(1600,)] * 2


def test_a_hole_in_a_sweep_is_remarked_on_and_leaves_the_scale_alone():
    release = at_budgets(REGIONS, "region", N=[0.1, 0.5], S=[0.5])
    analysis = reporter.analyze(release, REGIONS, by="region", scale="sum", focus={"epsilon": 0.1})
    assert listing(analysis.report, "scale", "dropped_share") == [(1000, 0)] * 3
    assert analysis.report.parts is None
    assert "only at some of its budgets" in analysis.hints[0]


def test_a_sweep_of_a_split_budget_goes_rank_by_rank():
    release = at_budgets(LEVELS, "level", state=[0.1, 0.2], county=[0.2, 0.4], tract=[0.5, 1])
    focus = {"level": "county", "epsilon": 0.2}
    analysis = reporter.analyze(release, LEVELS, by="level", scale="sum", focus=focus)
    assert parts_of(analysis.report, "epsilon", "level") == [
        (0.1, "state"),
        (0.2, "county"),
        (0.5, "tract"),
    ]
    assert not analysis.hints


def test_a_level_at_a_fixed_budget_is_part_of_every_release_of_a_sweep():
    release = at_budgets(LEVELS, "level", state=[0.1], county=[0.2], tract=[0.5, 1])
    report = report_of(release, LEVELS, by="level", focus={"epsilon": 1})
    assert parts_of(report, "epsilon") == [(0.1,), (0.2,), (1,)]


def test_a_group_is_dropped_whole_at_no_budget_or_in_some_trials():
    first = at_budgets(LEVELS, "level", state=[0.5], county=[0.5]).assign(trial=1)
    release = together(first, first[first["level"] == "state"].assign(trial=2))
    report = report_of(release, LEVELS, by="level", scale=900)
    dropped = {setting.by["level"]: setting.dropped_share for setting in report.settings}
    assert dropped == {"state": 0, "county": 0.5, "tract": 1}


def swept(truth, epsilons):
    """A table at two scales and these budgets, off by 1 ÷ ε."""
    return together(
        *(
            off_by(truth, 1 / epsilon, true_count=truth["count"], scale=scale, epsilon=epsilon)
            for scale in (10_000, 100_000)
            for epsilon in epsilons
        )
    ).rename(columns={"count": "noisy_count"})


@pytest.mark.parametrize(
    ("of_states", "beside"), [((0.3, 0.6, 1.2), 1.2), ((0.4, 0.8), 0.4), ((2,), 2)]
)
def test_the_parts_of_a_sweep_of_several_tables(of_states, beside):
    tables = [
        {"name": "Tracts", "input": swept(TRUE_TRACTS, (0.1, 0.2, 0.4))},
        {"name": "States", "input": swept(TRUE_STATES, of_states)},
    ]
    focus = {"table": "Tracts", "epsilon": 0.4, "scale": 100_000}
    assert parts_of(report_of(tables=tables, scale=None, focus=focus), *focus) == [
        ("States", beside, 100_000),
        ("Tracts", 0.4, 100_000),
    ]


def tuned(truth, **errors):
    """A table at several clamps. `c5=2` is a clamp of 5 that is off by 2."""
    return together(*(off_by(truth, e, clamp=name[1:]) for name, e in errors.items()))


def test_candidates_share_one_scale_and_the_best_is_the_focus():
    release = tuned(TRUE_TRACTS, c2=-30, c10=-4, c100=9)
    report = report_of(release, TRUE_TRACTS, tune="clamp", epsilon=1)
    assert listing(report, "scale") == [(1000,)] * 3
    assert [report.settings[at].by["clamp"] for at in report.tuning.candidates] == [
        "2",
        "10",
        "100",
    ]
    assert (report.settings[report.focus].by, report.tuning.edges) == ({"clamp": "10"}, ())
    criteria = [{"metric": "bias", "min": 0.0}]
    report = report_of(release, TRUE_TRACTS, tune="clamp", epsilon=1, criteria=criteria)
    assert report.settings[report.focus].by == {"clamp": "100"}
    assert [edge.end for edge in report.tuning.edges] == ["highest"]


def test_a_candidate_that_is_no_number_comes_after_those_that_are():
    report = report_of(tuned(TRUE_TRACTS, c2=3, cinf=1, c10=2), TRUE_TRACTS, tune="clamp")
    assert [report.settings[at].by["clamp"] for at in report.tuning.candidates] == [
        "2",
        "10",
        "inf",
    ]


def test_beside_a_worse_table_stands_the_best_candidate():
    tables = two_tables()
    tables[1] |= {"input": tuned(TRUE_STATES, c1=9, c2=5, c3=1), "tune": "clamp"}
    report = report_of(tables=tables)
    assert report.settings[report.focus].table == "Tracts"
    assert parts_of(report, "table", "clamp") == [("States", "3"), ("Tracts", None)]
    assert report.tuning.best in report.parts.settings


@pytest.mark.parametrize("name", ["table", "measure", "kind", "released"])
def test_a_by_column_keeps_a_name_that_now_has_another_meaning(name):
    truth = REGIONS.rename(columns={"region": name})
    criteria = [{"metric": "max_abs_error", "max": 2.0, "where": {name: "S"}}]
    analysis = reporter.analyze(
        off_by(truth, [1, 1, 5, 5]),
        truth,
        by=name,
        scale="sum",
        criteria=criteria,
        focus={name: "N"},
    )
    [outcome] = analysis.report.review.criteria
    assert (outcome.selected, outcome.worst.value, analysis.report.focus) == (1, 5, 0)
    assert analysis.table[name].tolist() == ["N", "S"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "States"}, "'States' stands twice"),
        ({"epsilom": 1}, "tables[1].epsilom is not a known key. Did you mean 'epsilon'?"),
        ({"input": []}, 'table "Tracts": No input is given'),
        ({"input": TRACTS.assign(count="x")}, 'table "Tracts": frame'),
        ({"by": "aeg"}, 'table "Tracts": --by names "aeg"'),
        ({"rho": 1}, 'table "Tracts": --epsilon and --rho'),
        ({"measure": {"cuont": "count"}}, 'Did you mean "count"?'),
    ],
)
def test_a_wrong_table_is_named(change, message):
    assert message in refusal(tables=two_tables(**change))


def test_tables_take_no_input_beside_them():
    assert "Leave out INPUT" in refusal(TRACTS, tables=two_tables())
