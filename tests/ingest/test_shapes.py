"""Answers, wide and errors tables, DPBench's JSON, and what gives each column its role."""

import json
import math

import pytest

from tests.ingest.helpers import HEADER, errors, hints, inferred, read, refusal, roles, write


@pytest.mark.parametrize(
    "header",
    [
        "algorithm,scale,epsilon,trial,query,true_answer,noisy_answer",
        "Mechanism, N ,Eps,Run,Bin,True count,DP-count",
        "METHOD,Scale of Dataset,ε,rep,query_id,truth,noisy",
        "algo,num_records,Privacy budget (ε),iteration,cell,count,noisyCount",
    ],
)
def test_headers_match_however_they_are_spelt(header):
    report = read(write("a.csv", f"{header}\nL,1000,0.5,0,a,600,601\nL,1000,0.5,0,b,400,397\n"))
    [key] = report.settings
    assert (key.algorithm, key.scale, key.epsilon, errors(report)) == ("L", 1000, 0.5, [[2]])


def test_options_name_columns_and_fill_in_settings():
    write("a.csv", "x,y,scale,note,k\n5,7,3.5,hi,a\n")
    report = read(
        "a.csv",
        column={"true_answer": "x", "Noisy answer": "Y"},
        ignore=("scale",),
        key=("k",),
        **{"scale": 9, "rho": 0.5, "delta": 1e-6, "algorithm": "it's", "dataset": "007"},
    )
    assert list(vars(report.settings[0]).values())[:9] == (
        ["it's", "007", None, None, 9, None, 0.5, 1e-6, {}]
    )
    assert list(roles(report).values()) == (
        ["true_answer", "noisy_answer", "ignored", "unused", "key"]
    )
    assert report.reading.unused_columns == ("note",)


def test_labels_stay_text_and_numbers_compare_as_numbers():
    labels = ["007", "1000", "1e3", "7", "NA", "None"]
    spellings = enumerate(["0.1,1000", "0.10,1e3", "1e-1,1000.0"])
    rows = [f"{name},{both},{trial},1,2\n" for trial, both in spellings for name in labels]
    report = read(write("a.csv", "dataset,epsilon,scale,trial,true,noisy\n" + "".join(rows)))
    assert [key.dataset for key in report.settings] == labels
    assert errors(report) == [[1, 1, 1]] * 6


def test_spaces_accents_and_points_do_not_split_a_label_or_a_trial():
    rows = "Zürich,1,a,1,2\n Zu\u0308rich ,1.0,b,1,4\n"
    report = read(write("a.csv", "dataset,trial,query,true,noisy\n" + rows), scale=9)
    assert (report.settings[0].dataset, errors(report)) == ("Zürich", [[2]])


def test_labels_that_differ_only_in_case_get_a_hint():
    report = read(write("a.csv", "algorithm,mae\nDAWA,1\ndawa,2\n"), scale=9)
    assert len(report.settings) == 2
    assert "differ only in case" in hints("a.csv", scale=9)[0]


def test_epsilon_rho_infinity_and_no_budget_can_be_mixed():
    write("a.csv", "algorithm,epsilon,rho,mae\nA,1,,1\nA,,1,2\nA,inf,,0\nB,,,3\n")
    budgets = [(key.value_of("epsilon"), key.rho) for key in read("a.csv", scale=9).settings]
    assert budgets == [(1, None), (math.inf, None), (None, 1), (None, None)]


def test_inputs_of_different_shapes_and_headers_make_one_evaluation():
    write("a.csv", HEADER + "100,1,0,a,5,6\n")
    write("b.tsv", "dp_count\trun\ttrue_count\teps\tn\tbin\n8\t1\t5\t1.0\t100\ta\n")
    write("c.csv", "scale,epsilon,mae\n100,0.5,7\n")
    report = read("a.csv", "b.tsv", "c.csv")
    assert errors(report) == [[7], [1, 3]]
    assert [bool(setting.size_classes) for setting in report.settings] == [False, True]
    assert report.settings[0].p95_abs_error is None
    assert "given twice" in refusal("a.csv", write("d.csv", "scale,epsilon,mae\n100,1,7\n"))


def test_a_wide_table_has_a_setting_per_column():
    report = read(write("a.csv", ",true,eps_0.1,ε=1,rho0.5\nx,10,20,11,\ny,5,1,5,5\n"), scale=15)
    assert [(key.epsilon, key.rho) for key in report.settings] == (
        [(0.1, None), (1, None), (None, 0.5)]
    )
    assert errors(report) == [[7], [0.5], [5]]
    assert (report.reading.layouts[0].shape, report.inputs[0].rows) == ("wide", 2)


@pytest.mark.parametrize(
    ("name", "epsilon", "rho"),
    [
        ("counts_eps0.1.csv", 0.1, None),
        ("counts-epsilon=1e-2.csv", 0.01, None),
        ("countsEps0_5.csv", 0.5, None),
        ("rho_0.015_final.csv", None, 0.015),
        ("eps2/counts.csv", 2, None),
        ("out_eps0.3/counts.csv", 0.3, None),
        ("rho=5.0E-4/trial=0/part-0.csv", None, 0.0005),
        ("steps10.csv", None, None),
    ],
)
def test_a_budget_comes_from_the_path(name, epsilon, rho):
    report = read(write(name, "true,noisy\n1,2\n"), scale=9)
    assert (report.settings[0].epsilon, report.settings[0].rho) == (epsilon, rho)
    assert inferred(report).keys() & {"epsilon", "rho"} or (epsilon, rho) == (None, None)


def test_a_column_or_a_flag_wins_over_the_name():
    assert read(write("eps9.csv", HEADER + "9,1,0,a,1,2\n")).settings[0].epsilon == 1
    write("eps1_5.csv", "true,noisy\n1,2\n")
    assert "--epsilon" in refusal("eps1_5.csv", scale=9)
    assert read("eps1_5.csv", scale=9, epsilon=1.5).settings[0].epsilon == 1.5


def test_each_row_of_errors_is_a_trial():
    header = "scale,run_seed,n_queries,mean_abs_error,TypeI.L1,TypeI.L2,TypeI.Linf,TypeII.L1\n"
    rows = "1000,77,4,30,0.03,0.02,0.09,5\n1000,12,4,10,0.01,0.01,0.02,5\n"
    report = read(write("a.csv", header + rows))
    [setting] = report.settings
    assert (errors(report), setting.queries) == ([[10, 30]], 4)
    assert (setting.max_abs_error, setting.rmse) == (90, math.sqrt((20**2 + 40**2) / 2))
    assert setting.bias is None and not setting.uneven_trials
    [second] = read(write("a.csv", header + rows.splitlines()[1])).settings
    assert (second.max_abs_error, second.rmse) == (20, 20)


def test_l2_says_nothing_without_the_number_of_queries():
    [setting] = read(write("a.csv", "scale,TypeI.L1,TypeI.L2\n100,0.07,0.1\n")).settings
    assert (setting.trials, setting.mean_abs_error) == (1, 7)
    assert (setting.rmse, setting.queries, setting.max_abs_error) == (None, None, None)


@pytest.mark.parametrize(
    ("pair", "error"),
    [("100,0.100", 100), ("123.4,0.12", 123.4), ("0,0.0004", 0.4), (",0.5", 500), ("7,", 7)],
)
def test_two_means_agree_to_the_digits_given(pair, error):
    assert errors(read(write("a.csv", f"scale,mae,scaled error\n1000,{pair}\n"))) == [[error]]


def test_text_that_varies_among_trials_must_be_explained():
    write("a.csv", "scale,variant,mae\n9,x,1\n9,y,2\n")
    message = refusal("a.csv")
    for says in ("line 3", "--by variant", "--column trial=variant", "--ignore variant"):
        assert says in message
    assert errors(read("a.csv", by=("variant",))) == [[1], [2]]
    assert errors(read("a.csv", column={"trial": "variant"})) == [[1, 2]]
    assert errors(read("a.csv", ignore=("variant",))) == [[1, 2]]


def dpbench_record(seed, error):
    """A trial as DPBench stores it."""

    def made(kind, **parameters):
        return {"class": f"dpcomp_core.{kind}", "init_params": parameters}

    data = {"nickname": "D", "sample_to_scale": 1e3, "reduce_to_dom_shape": [4, 8], "seed": 0}
    parts = {"X": made("X", **data), "W": made("Range"), "A": made("A", short_name="HB")}
    return {
        "init_params": {"E": made("Single", epsilon=0.1, seed=seed, **parts)},
        "error_payload": {"TypeI.L1": error, "TypeI.L2": 0.001, "TypeI.Linf": 0.5},
    }


def test_dpbench_json():
    records = [dpbench_record(0, 0.01), dpbench_record(5, 0.03)]
    report = read(write("a.json", json.dumps([records])))
    assert list(vars(report.settings[0]).values())[:6] == ["HB", "D", "Range", "4x8", 1000, 0.1]
    assert (errors(report), report.reading.layouts[0].shape) == ([[10, 30]], "dpbench")
    del records[1]["init_params"]["E"]["init_params"]["epsilon"]
    assert "record 2 lacks 'epsilon'" in refusal(write("a.json", json.dumps([records])))
