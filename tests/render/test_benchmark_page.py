"""Counts the statements of a benchmark's first page again, from the raw rows."""

import random
import re

import numpy as np
import pandas as pd
import pytest

from reporter.render.charts.registry import ChartRegistry
from reporter.render.context import templates_for
from reporter.render.exhibits import find_exhibits
from tests.makers import SAMPLES, report_of, sweep, together

CASE = ["dataset", "scale", "epsilon"]


def first_page(frame, **options):
    """The page's headline, its lead, the rows of its table, and its chart."""
    report = report_of(frame, **options)
    templates = templates_for(report, "audit")
    charts = ChartRegistry(report, templates)
    page = templates.fill("sections/first_sweep.html", charts=charts, contents=[], figures=[])
    _, [table] = find_exhibits(page)
    header, *rows = table.rows
    return {
        "headline": templates.say("benchmark", "headline"),
        "text": " ".join(re.sub(r"<[^>]*>", " ", page).split()),
        "rows": [dict(zip(header, row, strict=True)) for row in rows],
        "chart": charts.charts["chart-1"],
    }


def random_benchmark(seed):
    """Algorithms that trade noise for a floor of bias, each suited to some datasets."""
    pick = random.Random(seed)
    datasets = [f"D{number}" for number in range(pick.randint(2, 4))]
    frames = []
    for algorithm in "ABCD"[: pick.randint(2, 4)]:
        noise, bias = pick.uniform(1, 3), pick.choice([0, 0, 1e-5, 1e-4])
        for dataset in datasets:
            fit = pick.uniform(0.5, 2)

            def error(scale, epsilon, noise=noise * fit, bias=bias):
                return noise / epsilon + bias * scale

            frames.append(sweep(error, algorithm=algorithm, dataset=dataset))
    return together(*frames)


def number(text):
    return float(text.replace(",", ""))


@pytest.mark.parametrize("seed", range(20))
def test_the_winner_and_the_table_follow_from_the_rows(seed):
    frame = random_benchmark(seed)
    page = first_page(frame)
    errors = frame.pivot_table("mean_abs_error", CASE, "algorithm")
    logs = np.log(errors.div(errors.min(axis=1), axis=0))
    best, wins = logs.mean().idxmin(), (logs == 0).sum()
    signal = (errors.reset_index().scale * errors.reset_index().epsilon).round(6).to_numpy()
    leaders = {
        "with the most records and budget": logs[signal == signal.max()].mean().idxmin(),
        "with the fewest records and least budget": logs[signal == signal.min()].mean().idxmin(),
    }
    by_dataset = logs.groupby("dataset").mean().idxmin(axis=1)

    claim = re.fullmatch(r"(\w) has the lowest error (.*?)(?:; (\w) leads (.*))?", page["headline"])
    assert claim[1] == best
    assert (claim[2] == "wherever all were compared") == (wins[best] == len(errors))
    if claim[3] and claim[4] in leaders:
        assert claim[3] == leaders[claim[4]]
    elif claim[3]:
        assert set(by_dataset[re.findall(r"D\d", claim[4])]) == {claim[3]}
    for name, datasets in re.findall(r"(\w) has the lowest error on (D[^.]*)\.", page["text"]):
        assert set(by_dataset[re.findall(r"D\d", datasets)]) == {name}
    assert f"{errors.shape[1]} algorithms were compared in {len(errors)} cases" in page["text"]
    assert f"{errors.size} settings on {len(by_dataset)} datasets, each run 5 times" in page["text"]
    if wins[best] < len(errors):
        assert f"{best} had the lowest error in {wins[best] or 'none'} of them" in page["text"]
        ratio = re.search(r"its error was ([\d.]+)×", page["text"])[1]
        assert number(ratio) == pytest.approx(np.exp(logs[best].mean()), rel=0.005)
    assert page["chart"].titles == list(by_dataset.index)

    dataset = re.search(r"All rows are for (D\d)", page["text"])[1]
    epsilon = number(re.search(r"All rows are for D\d, ε = ([\d.]*\d)", page["text"])[1])
    assert len(page["rows"]) == 3
    for row in page["rows"]:
        scale = number(row["Setting"].split()[0])
        rivals = errors.loc[dataset, scale, epsilon]
        assert row["Algorithm"] == rivals.idxmin()
        scaled = number(row["Scaled error"].split()[0])
        assert scaled == pytest.approx(rivals.min() / scale, rel=0.005)
        size = number(re.search(r"about ([\d,]+)", row["Good for"])[1])
        assert size == pytest.approx(rivals.min() / 0.1, rel=0.1)


def test_the_sizes_hold_for_the_sample_answers():
    frame = pd.read_csv(SAMPLES / "adult_evaluation.csv.gz")
    page = first_page(frame)
    sized = [row for row in page["rows"] if row["Good for"].startswith("Counts of")]
    assert len(sized) >= 2
    for row in sized:
        described = row["Setting"] + page["text"].partition("All rows are for")[2]
        scale = number(re.search(r"([\d,]+) records", described)[1])
        epsilon = number(re.search(r"ε = ([\d.]*\d)", described)[1])
        rows = frame[(frame.scale == scale) & (frame.epsilon == epsilon)]
        dataset = re.search("All rows are for ([^,]*)", page["text"])[1]
        rows = rows[(rows.algorithm == row["Algorithm"]) & (rows.dataset == dataset)]
        misses = (rows.noisy_answer - rows.true_answer).abs()
        scaled = number(row["Scaled error"].split()[0])
        assert scaled == pytest.approx(misses.mean() / scale, rel=0.005)
        is_large = rows.noisy_answer >= number(re.search(r"\d[\d,]*", row["Good for"])[0])
        assert (misses <= 0.1 * rows.true_answer)[is_large].mean() >= 0.95


def test_a_dataset_of_another_size_has_its_size_in_its_title():
    frames = sweep(scales=[1000], dataset="small"), sweep(scales=[50_000], dataset="large")
    report = report_of(together(*frames))
    templates = templates_for(report, "audit")
    charts = ChartRegistry(report, templates)
    templates.fill("sections/sweeps.html", charts=charts, contents=[], figures=[])
    titles = charts.charts["chart-2"].titles
    assert sorted(titles) == ["large, 50,000 records", "small, 1,000 records"]


def test_a_size_names_the_subgroup_for_which_it_does_not_hold():
    truth = pd.DataFrame({"site": range(600), "kind": ["gym"] * 12 + ["shop"] * 588, "count": 500})
    errors = np.where(truth.kind == "gym", -200, np.resize([3, -3], 600))
    noisy = truth.assign(count=truth["count"] + errors)
    runs = together(noisy.assign(epsilon=0.5), noisy.assign(epsilon=1.0))
    rows = first_page(runs, truth=truth, scale=300_000)["rows"]
    assert ["“gym”" in row["Good for"] for row in rows] == [True, True]
