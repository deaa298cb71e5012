"""Rows that would pass for trials of one setting, and are not."""

import numpy as np
import pandas as pd
import pytest

from tests.ingest.helpers import errors, read, refusal, write


def mixed(report):
    """The warning of mixed settings, or None."""
    return next((warning for warning in report.warnings if warning.code == "mixed_settings"), None)


def mixed_by(report):
    """What divides the trials of the only setting, which must also be warned of."""
    assert mixed(report)
    [mixture] = report.reading.mixtures
    return mixture.names


def means(report):
    return [setting.mean_abs_error for setting in report.settings]


def write_errors(name, mean, seeds=None):
    """Writes five trials whose errors lie within 2% of `mean`."""
    frame = pd.DataFrame({"mae": mean + np.arange(-2, 3) * mean / 100})
    return write(name, (frame if seeds is None else frame.assign(seed=seeds)).to_csv(index=False))


@pytest.mark.parametrize(
    ("path", "place"),
    [("m/{}/errors.csv", "folder"), ("m/{}/out/errors.csv", "folder"), ("m/{}.csv", "file")],
)
def test_folders_and_files_that_differ(path, place):
    write_errors(path.format("laplace"), 100)
    write_errors(path.format("gaussian"), 200)
    report = read("m", scale=999)
    assert mixed_by(report) == (place,)
    assert mixed(report).decisive and place in mixed(report).text
    assert mixed(read("m", scale=999, ignore=place)) is None
    apart = read("m", scale=999, by=place)
    assert [setting.by[place] for setting in apart.settings] == ["gaussian", "laplace"]
    named = read("m", scale=999, column={"algorithm": place})
    assert [setting.algorithm for setting in named.settings] == ["gaussian", "laplace"]
    assert means(apart) == means(named) == [200, 100]


def test_batches_of_one_setting_are_not_mixed():
    random = np.random.default_rng(0)
    for batch in "abc":
        frame = pd.DataFrame(
            {"epsilon": np.repeat(range(1, 41), 3), "mae": random.gamma(4, size=120)}
        )
        write(f"m/{batch}.csv", frame.to_csv(index=False))
    assert mixed(read("m", scale=999)) is None


def test_single_rows_far_apart():
    names = [write("laplace.csv", "mae\n10\n"), write("gaussian.csv", "mae\n202\n")]
    assert mixed(read(*names, scale=999))


def test_a_name_gives_the_algorithm_without_its_budget_and_trial():
    for name, run in (("flat", 1), ("flat", 2), ("tree", 1), ("tree", 2)):
        write(f"m/{name}_eps0.5_run{run}.csv", f"query,true,noisy\na,5,{5 + run}\n")
    assert "--by file" in refusal("m", scale=9)
    report = read("m", scale=9, column={"algorithm": "file"})
    assert [(setting.algorithm, setting.epsilon) for setting in report.settings] == [
        ("flat", 0.5),
        ("tree", 0.5),
    ]
    assert errors(report) == [[1, 2], [1, 2]]


def test_each_folder_may_have_its_own_truth():
    for name, count in (("a", 5), ("b", 50)):
        write(f"{name}/dp.csv", f"k,count\nx,{count * 2}\n")
        write(f"{name}/true.csv", f"k,count\nx,{count}\n")
    report = read("*/dp.csv", truth="*/true.csv", scale=99, column={"dataset": "folder"})
    assert errors(report) == [[5], [50]]


def sweep(**columns):
    """Ten trials, whose error depends on a column `rounds` that has no role."""
    rounds = np.repeat([2, 8], 5)
    return pd.DataFrame({"rounds": rounds, "mae": rounds + np.tile(range(5), 2) / 10, **columns})


def test_a_numeric_parameter():
    assert mixed_by(read(sweep(), scale=99)) == ("rounds",)
    assert mixed_by(read(sweep(trial=range(10)), scale=99)) == ("rounds",)
    assert means(read(sweep(), scale=99, by="rounds")) == pytest.approx([2.2, 8.2])


def test_a_seed_that_stands_twice_is_refused():
    frame = sweep(seed=np.tile(range(5), 2), seconds=range(10))
    message = refusal(frame, scale=99)
    assert "--by rounds" in message and "seconds" not in message
    assert read(frame, scale=99, ignore="rounds").settings[0].trials == 10
    names = [write_errors(f"{name}.csv", mean, range(5)) for name, mean in (("a", 9), ("b", 10))]
    assert "--by file" in refusal(*names, scale=99)


@pytest.mark.parametrize("name", ["seconds", "fit_time", "elapsedMs", "max_error", "data_seed"])
def test_timings_errors_and_samples_are_no_parameters(name):
    report = read(sweep(seed=np.tile(range(5), 2)).rename(columns={"rounds": name}), scale=99)
    assert (report.settings[0].trials, mixed(report)) == (10, None)


def test_a_time_that_is_given_is_a_parameter():
    assert mixed(read(sweep().rename(columns={"rounds": "time_window"}), scale=99))


def test_answers_are_looked_at_too():
    frame = sweep(trial=range(10), query="a", true=10).rename(columns={"mae": "noisy"})
    frame["noisy"] += 10
    assert mixed_by(read(frame, scale=99)) == ("rounds",)
    for rounds, rows in frame.groupby("rounds"):
        write(f"m/{rounds}/a.csv", rows.drop(columns=["rounds", "true"]).to_csv(index=False))
    truth = write("t.csv", "query,count\na,10\n")
    assert mixed_by(read("m", truth=truth, scale=99)) == ("folder",)


def test_only_the_mixed_setting_is_touched():
    frame = pd.concat([sweep(epsilon=2), sweep(epsilon=1).assign(mae=3)])
    report = read(frame, scale=99, focus={"epsilon": 1})
    warning = mixed(report)
    assert (warning.settings, report.settings[warning.worst].epsilon) == (1, 2)
    assert not warning.decisive


def test_groups_whose_roots_have_the_same_mean():
    # The means are 2 and 1, but those of the square roots are both 1.
    report = read(write("e.csv", "bins,mae\n1,0\n1,4\n2,1\n2,1\n"), scale=999)
    assert (means(report), mixed(report)) == ([1.5], None)
