"""The sums themselves, against arithmetic and against numpy."""

import math

import numpy as np
import pandas as pd
import pytest

from reporter import UnfinishedError
from reporter.ingest.engines import duck
from reporter.ingest.options import InputOptions, TableInput
from reporter.ingest.read import read_tallies
from reporter.ingest.reduce import first_pass
from reporter.ingest.reduce.join import match
from reporter.ingest.reduce.sums.equal_answers import has_many_equal_answers
from reporter.tallies.request import TallyRequest
from tests.ingest.helpers import HEADER, assert_same, errors, evaluation, read, refusal, write

EDGES = [float(f"{m}e{power}") for power in range(101) for m in (1, 1.5, 2, 3, 5, 7)]


def answers(true, noisy, scale=10**17, **options):
    """The setting that these true and noisy answers give."""
    frame = pd.DataFrame({"true": true, "noisy": noisy})
    return read(frame, scale=scale, **options).settings[0]


def test_every_table_of_tallies_matches_pandas():
    frame = evaluation()
    frame.loc[::7, "noisy_answer"] = np.nan
    tables = read_tallies([TableInput(None, [frame], None, InputOptions())], TallyRequest()).tables

    true, noisy = frame["true_answer"], frame["noisy_answer"].fillna(0)
    released, miss = frame["noisy_answer"].notna(), (noisy - true).abs()
    frame = frame.assign(
        true_step=np.where(true == 0, -1, np.searchsorted(EDGES, true, "right")),
        published_step=np.searchsorted(EDGES, noisy, "right"),
        answers=1,
        weight=1,
        signed_error=noisy - true,
        abs_error=miss,
        squared_error=miss**2,
        true_total=true,
        within=miss <= true / 10,
        roughly_within=miss <= true * 0.3,
        above_zero=noisy > 0,
        negative=noisy < 0,
        published=released,
        dropped=~released,
        empty=true == 0,
        unknown=0,
        published_squared_error=miss**2 * released,
        rated_answers=true > 0,
        relative_error=(miss / true).where(true > 0, 0),
        signed_relative_error=((noisy - true) / true).where(true > 0, 0),
        published_signed_error=(noisy - true) * released,
        released_signed_error=(noisy - true) * released,
        released_abs_error=miss * released,
        multiples_of_five=released & (noisy % 5 == 0),
        zeros=released & (noisy == 0),
    )
    apart = {"setting", "trial", "largest_error", "largest_truth", "key_hashes", "answer_hashes"}
    for name, key, rows in [
        ("trials", "trial", frame),
        ("true_steps", "true_step", frame),
        ("published_steps", "published_step", frame[released]),
    ]:
        summed = sorted(tables[name].keys() - apart - {key})
        expected = rows.groupby(["algorithm", "epsilon", key])[summed].sum().reset_index()
        for column in tables[name].keys() - apart:
            np.testing.assert_allclose(
                tables[name][column], expected[column], 1e-11, 0, True, column
            )
    largest = frame.groupby(["algorithm", "epsilon", "trial"])["abs_error"].max()
    assert tables["trials"]["largest_error"].tolist() == largest.tolist()

    bucket = np.where(true == 0, -1, np.floor(16 * np.log(true.clip(lower=1))))
    by_size = frame.groupby(["algorithm", "epsilon", bucket])
    assert tables["sizes"]["released_answers"].tolist() == by_size["published"].sum().tolist()
    assert tables["sizes"]["largest_size"].tolist() == by_size["true_answer"].max().tolist()
    fold = frame["trial"].rank(method="dense") % 8
    stripes = frame.assign(fold=fold, bucket=bucket)[released]
    signed = stripes.groupby(["algorithm", "epsilon", "fold", "bucket"])["signed_error"].sum()
    np.testing.assert_allclose(tables["stripes"]["signed_error"], signed, 1e-11, 1e-9)


def test_steps_change_exactly_at_their_edges():
    edges = EDGES[: 6 * 22]
    noisy = [count for edge in edges for count in (math.nextafter(edge, 0), edge)]
    steps = answers(np.ones(len(noisy)), noisy).published_steps
    assert [(step.low, step.answers) for step in steps] == [
        (None, 1),
        *((edge, 2) for edge in edges[:-1]),
        (edges[-1], 1),
    ]


def test_settings_with_one_hash_are_not_mixed(monkeypatch):
    monkeypatch.setattr(duck.Duck, "hash", lambda self, columns: "CAST(7 AS BIGINT)")
    with pytest.raises(UnfinishedError, match="same 64-bit hash"):
        read(evaluation())


@pytest.mark.parametrize("size", [1e-12, 1e-3, 1.0, 1e15, 1e90])
def test_tiny_and_huge_errors_keep_their_digits(size):
    noise = np.random.default_rng(1).laplace(0, size, 500)
    setting = answers(np.zeros(500), noise)
    for found, values in [
        (setting.mean_abs_error, abs(noise)),
        (setting.bias, noise),
        (setting.rmse**2, noise**2),
    ]:
        assert found == pytest.approx(math.fsum(values) / 500, rel=1e-12, abs=0)


def test_bits_depend_on_neither_row_order_nor_threads(monkeypatch):
    frame = evaluation(queries=12_000)
    frame["noisy_answer"] *= math.pi
    frame.to_parquet("sorted.parquet", row_group_size=20_000)
    frame.sample(frac=1, random_state=0).to_parquet("shuffled.parquet", row_group_size=9_000)
    monkeypatch.setattr(duck, "_cores", lambda: 1)
    in_order = read("sorted.parquet", show_queries=True)
    monkeypatch.setattr(duck, "_cores", lambda: 4)
    shuffled = read("shuffled.parquet", show_queries=True)
    assert_same(in_order, shuffled)


def test_merging_equal_answers_changes_no_bit(monkeypatch):
    frame = evaluation(queries=2_000).round({"noisy_answer": 0})
    truth = frame[["query", "true_answer"]].drop_duplicates()[5:]
    release = frame.drop(columns="true_answer").drop(index=range(0, len(frame), 5))
    criteria = [
        {"name": metric, "metric": metric, "max": 1, "where": {"true_count": {"min": 10}}}
        for metric in ("relative_error", "p95_abs_error")
    ]
    reports = []
    for rows_per_value in (0, math.inf):
        monkeypatch.setattr(match, "ROWS_PER_VALUE", rows_per_value)
        reports.append(read(release, truth=truth, criteria=criteria))
    assert reports[0].settings[0].counted
    assert_same(*reports)


@pytest.mark.parametrize("options", [{}, {"totals": [{"name": "All", "keys": []}]}])
def test_merging_the_answers_of_one_file_changes_no_bit(monkeypatch, options):
    frame = evaluation(queries=2_000).round({"noisy_answer": 0})
    frame.loc[::7, "noisy_answer"] = np.nan
    frame.loc[::3, "algorithm"] += " "  # labels are tidied only after the merge
    frame.to_csv("answers.csv", index=False)
    criteria = [{"metric": "p95_abs_error", "max": 1, "where": {"true_count": {"min": 10}}}]
    reports = []
    for merges in (True, False):
        monkeypatch.setattr(first_pass, "has_many_equal_answers", lambda *_, merges=merges: merges)
        reports.append(read("answers.csv", criteria=criteria, **options))
    assert_same(*reports)


@pytest.mark.parametrize(
    ("true_values", "noise", "is_merged"), [(10, 1, True), (1_500, 1, False), (10, 1e-6, False)]
)
def test_answers_are_merged_where_many_are_equal(monkeypatch, true_values, noise, is_merged):
    # 3,000 rows merge into 10, into 1,500, and not at all.
    query = np.arange(3_000)
    true = query // (3_000 // true_values)
    noisy = true + (1 if noise == 1 else noise * query)
    choices = []

    def watched(*arguments):
        choices.append(has_many_equal_answers(*arguments))
        return choices[-1]

    monkeypatch.setattr(first_pass, "has_many_equal_answers", watched)
    frame = pd.DataFrame({"query": query, "true": true, "noisy": noisy})
    setting = read(frame, scale=10**6).settings[0]
    assert choices == [is_merged]
    assert setting.mean_abs_error == pytest.approx(np.mean(noisy - true))


def test_a_repeated_query_is_found_among_merged_answers():
    frame = pd.DataFrame({"query": [*range(3_000), 7], "true": 5, "noisy": 6})
    assert "stands twice" in refusal(frame, scale=10**6)


def test_one_table_for_all_groupings_changes_no_bit(monkeypatch):
    apart = read(evaluation())
    monkeypatch.setattr(duck, "INSERTS_IN_WITH", False)
    assert_same(apart, read(evaluation()))


@pytest.mark.parametrize("bytes_per_row", [20, math.inf])
def test_a_repeated_key_is_found_by_sorting_or_by_grouping(monkeypatch, bytes_per_row):
    monkeypatch.setattr(duck, "BYTES_PER_SORTED_ROW", bytes_per_row)
    truth = write("t.csv", "k,count\na,1\nb,2\n")
    release = write("r.csv", "k,count\nb,1\na,2\nb,3\n")
    assert "stands twice" in refusal(release, truth=truth, scale=9)


@pytest.mark.parametrize(
    ("true", "noisy", "tolerance", "within"),
    [
        (30, 33, 0.1, 1),
        (70, 63, 0.1, 1),
        (100, 129, 0.29, 1),
        (1, 1.1, 0.1, 1),
        (30, 33.000001, 0.1, 0),
        (10**9, 11 * 10**8 + 1, 0.1, 0),
    ],
)
def test_the_tolerance_is_exact_at_its_boundary(true, noisy, tolerance, within):
    assert answers([true], [noisy], tolerance=tolerance).within_tolerance_share == within


def test_size_classes_change_exactly_at_powers_of_ten():
    true = [0, 0.5, 9, 10, 999, 1000, 10**15 - 1, 10**15]
    classes = answers(true, [count + 1 for count in true]).size_classes
    assert [row.low for row in classes] == [0, 1, 10, 100, 1000, 10**14, 10**15]
    assert classes[1].relative_error == 2 / 9.5


@pytest.mark.parametrize("whole", [0, 1, 5, 98, 99])
def test_a_whole_percentile_is_exact_beside_a_slightly_larger_error(whole):
    assert answers([0] * 20, [whole] * 19 + [whole + 0.001]).p95_abs_error == whole


def test_unsigned_counts_do_not_wrap():
    for kind in (np.uint32, np.uint64):
        assert answers(np.array([5, 5], kind), np.array([4, 8], kind)).mean_abs_error == 2


def test_worst_queries_come_on_request_with_ties_by_name():
    rows = "100,1,0,b,10,14\n100,1,1,b,10,12\n100,1,0,a,6,\n100,1,1,a,6,6\n"
    write("a.csv", HEADER + rows + "100,1,0,c,1,1\n100,1,1,c,1,2\n")
    assert read("a.csv").settings[0].worst_queries is None
    worst = read("a.csv", show_queries=True).settings[0].worst_queries[:2]
    assert [tuple(vars(query).values()) for query in worst] == [("a", 6, 3, 0.5), ("b", 10, 3, 0)]


@pytest.mark.parametrize(
    ("rows", "uneven"),
    [
        ([(0, "a"), (1, "a"), (2, "a")], False),
        ([(1, "a"), (2, "a")], False),
        ([(0, "a"), (1, "a"), (3, "a")], True),
        ([(42, "a"), (1234, "a"), (987654321, "a")], False),
        ([("x", "a"), ("y", "a")], False),
        ([(0, "a"), (1, "b")], True),
        ([(0, "a"), (0, "b"), (1, "a")], True),
    ],
)
def test_uneven_trials(rows, uneven):
    write("a.csv", HEADER + "".join(f"9,1,{trial},{query},1,2\n" for trial, query in rows))
    assert read("a.csv").settings[0].uneven_trials == uneven


def test_a_seed_column_names_trials_and_has_no_gaps():
    report = read(write("a.csv", "seed,query,true,noisy\n1,a,1,2\n7,a,1,4\n"), scale=9)
    assert errors(report) == [[1, 3]]
    assert not report.settings[0].uneven_trials


def test_scale_sum_is_the_whole_datasets_in_one_trial():
    rows = "".join(f"{trial},{key},31\n" for trial in (0, 1) for key in ("N,a,30", "S,a,70"))
    write("a.csv", "trial,region,query,true,noisy\n" + rows)
    report = read("a.csv", scale="sum", by=("region",))
    assert [(key.scale, key.by) for key in report.settings] == [
        (100, {"region": "N"}),
        (100, {"region": "S"}),
    ]


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("10,1,0,a,5,6\n10,1,1,a,6,6\n", "5 in one trial and 6 in another"),
        ("10,1,0,a,0,6\n", "no number of records"),
        ("10,1,0,a,5,6\n", "the scale column says 10"),
    ],
)
def test_scale_sum_refuses_a_sum_that_is_no_scale(rows, says):
    assert says in refusal(write("a.csv", HEADER + rows), scale="sum")
