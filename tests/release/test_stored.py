"""A whole release, once stored: built again, judged anew, verified and compared with."""

import json
from pathlib import Path

import pandas as pd
import pytest

import reporter
from tests.makers import ROOT, call, together
from tests.release.helpers import (
    STATES,
    TRACTS,
    TRUE_STATES,
    TRUE_TRACTS,
    off_by,
    refusal,
    report_of,
    two_tables,
)

CONFIG = """
[input]
scale = "sum"
[release]
threshold = 20
[[tables]]
name = "Tracts"
input = "data/tracts.csv"
truth = "data/true_tracts.csv"
epsilon = 0.3
[[tables]]
name = "States"
input = "data/states.csv"
truth = "data/true_states.csv"
rho = 0.7
[[measures]]
column = "count"
kind = "count"
[[measures]]
column = "cost"
kind = "sum"
[[totals]]
name = "Districts"
table = "Tracts"
keys = ["district"]
map = "data/map.csv"
[[shares]]
name = "Largest"
table = "Tracts"
keys = ["tract"]
of = "largest"
[[rankings]]
name = "Top"
table = "Districts"
top = 1
[[criteria]]
metric = "max_abs_error"
max = 5
where = { table = "Tracts", true_count = { max = 150 } }
"""
SMALL = {"table": "Tracts", "true_count": {"max": 150}}  # off by 4, 0 and 8


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder with CONFIG, its data and their report.json."""
    folder = tmp_path_factory.mktemp("release")
    (folder / "data").mkdir()
    frames = {
        "tracts": TRACTS,
        "true_tracts": TRUE_TRACTS,
        "states": STATES.assign(cost=[-7, 30]),
        "true_states": TRUE_STATES.assign(cost=[-5, 20]),
        "map": pd.DataFrame({"tract": [1, 2, 3], "district": ["Hills", "Hills", "Coast"]}),
    }
    for name, frame in frames.items():
        frame.to_csv(folder / f"data/{name}.csv", index=False)
    (folder / "report.toml").write_text(CONFIG)
    reporter.build(None, folder, config=folder / "report.toml", formats="json")
    return folder


def test_it_is_built_again_to_the_same_bytes(folder):
    for config in (None, folder / "report.toml"):
        again = reporter.build(folder / "report.json", "again", config=config, formats="json")
        assert again.paths["json"].read_bytes() == (folder / "report.json").read_bytes()
    assert folder.name not in (folder / "report.json").read_text("utf-8")


def test_check_needs_no_input(folder):
    assert call("check", "--config", folder / "report.toml").returncode == 1


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({}, ("fail", "observed", 8, 0, [(10, 1)])),
        ({"max": 3.0}, ("fail", "observed", 8, 0, None)),
        ({"max": 8.0}, ("pass", "observed", 8, 1, None)),
        ({"where": {"table": "Tracts"}}, ("fail", "observed", 10, None, None)),
        ({"where": SMALL | {"released": True}}, ("inconclusive", "not_counted", None, None, None)),
        ({"metric": "rmse"}, ("inconclusive", "not_counted", None, None, None)),
    ],
)
def test_it_answers_only_what_was_counted(folder, rule, expected):
    criteria = [{"metric": "max_abs_error", "max": 5.0, "where": SMALL} | rule]
    worst = report_of(folder / "report.json", criteria=criteria).review.criteria[0].worst
    misses = worst.misses and [(miss.size_class, miss.answers) for miss in worst.misses]
    assert (worst.verdict, worst.grounds, worst.value, worst.trials_passing, misses) == expected


@pytest.mark.parametrize(
    "change", [{"rankings": []}, {"measures": []}, {"release": {"threshold": 5.0}}]
)
def test_what_shaped_its_figures_cannot_change(folder, change):
    assert "cannot change" in refusal(folder / "report.json", **change)


def test_verify_takes_only_paths_from_the_configuration(folder):
    other = folder / "other.toml"
    other.write_text(CONFIG.replace("0.3", "9").replace("top = 1", "top = 2"))
    criteria = [{"metric": "rmse", "max": 1.0, "where": SMALL}]
    reporter.build(folder / "report.json", "judged", criteria=criteria, formats="json")
    for report in (folder / "report.json", "judged/report.json"):
        assert call("verify", report, "--config", other).returncode == 0


def test_verify_asks_where_tables_and_maps_lie(folder):
    done = call("verify", folder / "report.json")
    assert done.returncode == 2 and "'Tracts' lie" in done.stderr
    (folder / "no_map.toml").write_text(CONFIG.replace('map = "data/map.csv"', ""))
    done = call("verify", folder / "report.json", "--config", folder / "no_map.toml")
    assert done.returncode == 2 and "'Districts' lie" in done.stderr


def test_verify_finds_edited_rankings_and_selections(folder):
    stored = json.loads((folder / "report.json").read_bytes())
    stored["rankings"][0]["kept"] = 0.5
    stored["settings"][0]["counted"][0]["value"] = 2
    Path("report.json").write_text(json.dumps(stored))
    done = call("verify", "report.json", "--config", folder / "report.toml")
    assert done.returncode == 1
    assert "rankings[0].kept is 0.5" in done.stdout
    assert "counted[0].value is 2" in done.stdout


def test_verify_knows_the_settings_that_the_first_release_invented():
    old = ROOT / "tests/released/0.1.0/split"
    inputs = old / "release.csv", "--truth", old / "true.csv"
    done = call("verify", old / "report.json", *inputs)
    assert done.returncode == 0, done.stdout
    assert "Computed by an earlier release" in done.stdout
    assert "wording: settings" in done.stdout

    stored = json.loads((old / "report.json").read_bytes())
    invented = next(setting for setting in stored["settings"] if setting["dropped_share"] == 1)
    invented["dropped_share"] = 0
    Path("report.json").write_text(json.dumps(stored))
    assert call("verify", "report.json", *inputs).returncode == 1


def changes_since(before, now):
    """The report.json of `now` as compared with `before`, after being built again from itself."""
    earlier = reporter.write(before, "before", formats="json").paths["json"]
    later = reporter.write(now, "now", formats="json", previous=earlier).paths["json"]
    return json.loads(reporter.build(later, "again", formats="json").paths["json"].read_bytes())


def test_previous_pairs_a_table_whose_budget_changed():
    before, now = two_tables(), two_tables(input=off_by(TRUE_TRACTS, 12), epsilon=0.15)
    now[1]["name"] = "Regions"
    report = changes_since(
        *(reporter.analyze(tables=tables, scale="sum") for tables in (before, now))
    )
    [change] = report["previous"]["changes"]
    assert (change["setting"], change["ratio"], change["previous_budget"]["epsilon"]) == (0, 2, 0.3)
    assert report["previous"]["only_now"] == [1]
    assert [setting["table"] for setting in report["previous"]["only_before"]] == ["States"]


def test_previous_pairs_each_measure_with_itself_and_a_lone_count_with_its_new_name():
    truth = TRUE_STATES.assign(cost=[10.0, 20.0])
    options = {"truth": truth, "scale": "sum", "epsilon": 1}
    measure = {"count": "count", "cost": "sum"}
    plain = reporter.analyze(off_by(truth, 2), **options, ignore="cost")
    both = reporter.analyze(off_by(truth, 4, cost=[16, 26]), **options, measure=measure)
    later = reporter.analyze(off_by(truth, 4, cost=[13, 23]), **options, measure=measure)
    for sides, ratios in (((plain, both), {0: 2}), ((both, later), {0: 1, 1: 0.5})):
        changes = changes_since(*sides)["previous"]["changes"]
        assert {change["setting"]: change["ratio"] for change in changes} == ratios


def test_previous_does_not_pair_across_the_budgets_of_a_sweep():
    def swept(*epsilons):
        release = together(*(off_by(TRUE_STATES, 3, epsilon=epsilon) for epsilon in epsilons))
        return reporter.analyze(release, TRUE_STATES, scale="sum")

    previous = changes_since(swept(0.1, 1), swept(0.2, 1))["previous"]
    assert ([change["setting"] for change in previous["changes"]], previous["only_now"]) == (
        [1],
        [0],
    )


def test_queries_are_named_only_on_request(folder):
    analysis = reporter.analyze(config=folder / "report.toml", show_queries=True)
    missed = analysis.report.review.criteria[0].worst.missed_queries
    assert [(query.query, query.mean_abs_error) for query in missed] == [("3, old", 8)]
    named = reporter.write(analysis, "named", formats="json").paths["json"]
    assert call("verify", named, "--config", folder / "report.toml").returncode == 0
    unnamed = reporter.build(named, "unnamed", formats="json").paths["json"]
    for key in ("3, old", "Coast", "S1"):
        assert key in named.read_text("utf-8")
        assert key not in unnamed.read_text("utf-8") + (folder / "report.json").read_text("utf-8")


def test_means_that_were_all_dropped_leave_no_name_behind():
    analysis = reporter.analyze(
        STATES.assign(stay=float("nan")),
        TRUE_STATES.assign(stay=2.0),
        scale="sum",
        measure={"count": "count", "stay": "mean"},
        criteria=[{"metric": "dropped_share", "max": 0.0}],
        show_queries=True,
    )
    named = reporter.write(analysis, "named", formats="json").paths["json"]
    assert "S1" not in reporter.build(named, "again", formats="json").paths["json"].read_text()
