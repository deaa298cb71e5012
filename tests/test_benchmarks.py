"""The benchmark's inputs, rivals and measurements are what its table says they are."""

import sys

import pandas as pd
import pytest

from benchmarks import baseline, floor, inputs
from benchmarks.measure import Measurement, measure
from benchmarks.run import CASES, run_once, table_row, with_other
from tests.pdf import pdf_pages


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return inputs.answers(60_000, "csv").file_in(tmp_path_factory.mktemp("inputs"))


def test_answers_fill_the_grid_with_laplace_noise(source):
    rows = pd.read_csv(source)
    queries = rows.groupby([*baseline.SETTING, "trial"])["query"].nunique()
    assert list(queries) == [50] * 1_200
    assert rows["true_answer"].between(0, rows["scale"]).all()
    identity = rows.query("algorithm == 'Identity'")
    noise = (identity["noisy_answer"] - identity["true_answer"]) * identity["epsilon"]
    assert [noise.mean(), noise.abs().mean(), noise.var()] == pytest.approx([0, 1, 2], abs=0.1)


def test_the_census_has_whole_and_long_tailed_counts(tmp_path):
    rows = pd.read_parquet(inputs.census(500_000).file_in(tmp_path))
    assert list(rows.groupby(["epsilon", "trial"])["query"].nunique()) == [10_000] * 50
    assert rows[["true_answer", "noisy_answer"]].dtypes.eq("int64").all()
    # The quantiles of a lognormal: e^2, and e^(2 + 1.5 × 2.326).
    assert list(rows["true_answer"].quantile([0.5, 0.99])) == pytest.approx([7, 242], rel=0.15)


def test_shuffling_changes_only_the_order(source, tmp_path):
    ordered = source.read_text().splitlines()
    shuffled = inputs.answers(60_000, "csv", shuffled=True).file_in(tmp_path).read_text()
    assert shuffled.splitlines() != ordered
    assert sorted(shuffled.splitlines()) == sorted(ordered)


def test_the_release_is_a_noisy_part_of_its_truth(tmp_path):
    paths = [str(each.file_in(tmp_path)) for each in inputs.release_and_truth(5_000)]
    release, truth = (pd.read_parquet(path).set_index(["block", "age"])["count"] for path in paths)
    error = release - truth
    assert (error.count(), len(error)) == (5_000, 5_100)
    assert error.abs().mean() == pytest.approx(1, abs=0.1)
    with_dropped = release.sub(truth, fill_value=0).abs().mean()
    assert floor.joined_mean(*paths) == [(5_100, pytest.approx(with_dropped))]


def test_the_script_and_the_floor_find_the_same_errors(source):
    script = baseline.summarize(pd.read_csv(source)).set_index(baseline.SETTING)
    trials = pd.DataFrame(floor.trial_means(str(source)))
    assert list(trials.groupby([0, 1, 2, 3])[5].mean()) == pytest.approx(
        list(script["mean_abs_error"])
    )


@pytest.mark.slow
def test_the_script_writes_six_charts_and_every_setting(source, tmp_path):
    baseline.main(source, tmp_path)
    assert len(list(tmp_path.glob("*.svg"))) == 6
    assert " ".join(pdf_pages(tmp_path / "report.pdf")).count("Dataset") == 120


@pytest.mark.slow
def test_peak_memory_adds_up_the_workers():
    hold = "import time; held = b'x' * 300_000_000; time.sleep(2)"
    two_workers = '"$0" -c "$1" & "$0" -c "$1"; wait'
    run = measure(["sh", "-c", two_workers, sys.executable, hold])
    assert run.seconds > 2
    assert run.peak_bytes > 600_000_000


def test_a_failed_command_is_not_timed():
    with pytest.raises(RuntimeError, match="exited with 1:\nno input"):
        measure([sys.executable, "-c", "raise SystemExit('no input')"])


def test_the_ratio_is_the_median_of_each_round():
    seconds = {"reporter": [1, 2, 6], "script": [10, 4, 8], "floor": [1, 1, 1]}
    runs = {
        name: [Measurement(each, each * 1_000_000) for each in times]
        for name, times in seconds.items()
    }
    assert table_row("A", runs, ["script", "other"]) == (
        "| A | 2.00 s | 6 MB | 8.00 s | 10 MB | 0.50× | – | – | – |"
    )


def test_another_command_gets_our_arguments_but_not_our_code(tmp_path, monkeypatch):
    other = tmp_path / "other"
    other.write_text('#!/bin/sh\necho "$PYTHONPATH$1" > "$0.seen"')
    other.chmod(0o700)
    monkeypatch.setenv("PYTHONPATH", "ours")
    run_once(with_other(CASES["help"], other).commands["other"])
    assert other.with_suffix(".seen").read_text() == "--help\n"
