"""The comparison with the previous release."""

import json

import pytest

import reporter
from tests.makers import WOBBLE, one_setting, sweep, together


@pytest.fixture
def change(tmp_path):
    """Compares two inputs, and gives `previous` of report.json and the text of summary.md."""

    def compare(before, now):
        old = reporter.build(before, tmp_path / "old", formats="json").paths["json"]
        new = reporter.build(now, tmp_path / "new", formats="json,md", previous=old).paths
        return json.loads(new["json"].read_bytes())["previous"], new["md"].read_text("utf-8")

    return compare


def test_better_worse_and_within_chance(change):
    factors = {0.01: 2, 0.1: 1.005, 1: 0.5}
    previous, text = change(sweep(scales=[1000]), sweep(lambda n, e: factors[e] / e, [1000]))
    assert [(c["direction"], round(c["ratio"], 3)) for c in previous["changes"]] == [
        ("worse", 2),
        ("better", 0.5),
        ("within_chance", 1.005),
    ]
    assert "worse" in text and "better" in text


def test_settings_pair_by_the_nearest_scale_and_the_rest_are_listed(change):
    before = together(sweep(epsilons=[1]), one_setting(WOBBLE, epsilon=0.5))
    previous, text = change(before, sweep(scales=[1100, 95_000, 5_000_000], epsilons=[1]))
    assert sorted(c["previous_scale"] for c in previous["changes"]) == [1000, 100_000]
    assert len(previous["only_now"]) == 1
    assert {(s["scale"], s["epsilon"]) for s in previous["only_before"]} == {
        (10_000, 1),
        (1000, 0.5),
    }
    assert "5,000,000" in text


def test_a_lone_release_pairs_across_a_new_name_and_size_but_one_trial_cannot_tell(change):
    previous, text = change(
        one_setting([10], dataset="2025"), one_setting([12], scale=5000, dataset="2026")
    )
    assert [(c["direction"], c["ratio"]) for c in previous["changes"]] == [
        ("untested", pytest.approx(1.2))
    ]
    assert "too few trials" in text


def test_more_records_do_not_make_larger_errors_better(change):
    previous, _ = change(one_setting(WOBBLE), one_setting([2 * e for e in WOBBLE], scale=10_000))
    [only] = previous["changes"]
    assert (only["direction"], only["by_abs_error"]) == ("worse", True)
    assert only["ratio"] == pytest.approx(2)


def test_fewer_records_do_not_make_the_same_errors_worse(change):
    previous, _ = change(one_setting(WOBBLE, 30_000), one_setting([e + 0.02 for e in WOBBLE]))
    assert previous["changes"][0]["direction"] == "within_chance"
