"""A release beside its truth, by keys or by position."""

import numpy as np
import pandas as pd
import pytest

from tests.ingest.helpers import assert_same, errors, hints, inferred, read, refusal, roles, write

TRUTH = "region,age,count\nNA,young,100\nNA,old,40\nEU,old,6\n"
RELEASE = "region,age,count\nNA,young,103\nNA,old,39\nEU,young,2\n"


def joined(release, truth=TRUTH, **options):
    """The report on a release and its truth, both given as CSV text."""
    return read(write("r.csv", release), truth=write("t.csv", truth), **{"scale": 146} | options)


def refused(release, truth=TRUTH, **options):
    """The message with which a release and its truth are refused."""
    return refusal(write("r.csv", release), truth=write("t.csv", truth), **{"scale": 146} | options)


def test_dropped_and_invented_groups_are_kept():
    report = joined(RELEASE, scale="sum")
    assert (errors(report), report.settings[0].scale) == ([[(3 + 1 + 6 + 2) / 4]], 146)
    [setting] = report.settings
    assert [(row.low, row.mean_abs_error, row.dropped_share) for row in setting.size_classes] == (
        [(0, 2, None), (1, 6, 1), (10, 1, 0), (100, 3, 0)]
    )
    assert (setting.invented_share, setting.mean_abs_error_released) == (1 / 3, (2 + 1 + 3) / 3)
    assert [(source.rows, source.is_truth) for source in report.inputs] == [(3, False), (3, True)]
    assert roles(report, 1) == {"region": "key", "age": "key", "count": "true_answer"}
    assert setting.joined_to_truth


@pytest.mark.parametrize(
    "release",
    [
        "Age,len,REGION\nyoung,103,NA\nold,39,NA\nyoung,2,EU\n",
        "region,age,n\nNA,young,103\nNA,old,39\nEU,young,2\n",
        "region,age,0\nNA,young,103\nNA,old,39\nEU,young,2\n",
        "region,age,visits\nNA,young,103\nNA,old,39\nEU,young,2\n",
        "region,age,count,mean\nNA,young,103,1.5\nNA,old,39,1\nEU,young,2,1\n",
        ",Unnamed: 0,region,age,count\n0,0,NA,young,103\n1,1,NA,old,39\n2,2,EU,young,2\n",
        "NA,young,103\nNA,old,39\nEU,young,2\n",
        "region;age;dp_count\nNA ;young;103,0\nNA;old;39\nEU;young;2\n",
        "partition,count\n\"('NA', 'young')\",103\n\"('NA', 'old')\",39\n\"('EU', 'young')\",2\n",
        ",0,1\n0,\"('NA', 'young')\",MetricsTuple(count=103.0)\n"
        "1,\"('NA', 'old')\",\"MetricsTuple(privacy_id_count=1.0, count=np.float64(39.0))\"\n"
        "2,\"(np.str_('EU'), 'young')\",MetricsTuple(count=2.0)\n",
    ],
)
def test_releases_as_libraries_save_them(release):
    assert_same(joined(release), joined(RELEASE))


@pytest.mark.parametrize(
    "truth",
    [
        "region,age,0\nNA,young,100\nNA,old,40\nEU,old,6\n",
        "NA,young,100\nNA,old,40\nEU,old,6\n",
        "region,age,0.0\nNA,young,100.0\nNA,old,40.0\nEU,old,6.0\n",
        "True counts\n\nregion\tage\ttrue_count\r\nNA\tyoung\t100\r\nNA\told\t40\r\nEU\told\t6\r\n",
    ],
)
def test_truths_as_people_save_them(truth):
    assert_same(joined(RELEASE, truth), joined(RELEASE))


def test_a_headerless_first_row_with_count_zero_is_a_row():
    assert errors(joined("EU,young,0\nNA,young,100\nNA,old,40\n")) == [[6 / 4]]
    assert errors(joined("NA,young,100\nEU,old,5\n", "NA,young,100\nEU,old,6\n")) == [[0.5]]


@pytest.mark.parametrize("start", ["N,0", "N,", "region,2026\nN,0"])
def test_the_truth_tells_a_first_row_from_a_header(start):
    report = joined(f"{start}\nS,8\n", "region,count\nN,5\nS,7\n")
    assert (errors(report), report.inputs[0].rows) == ([[3]], 2)


def test_a_headerless_release_of_numbers_takes_the_truths_columns():
    assert errors(joined("2,7\n1,11\n", "bin,true_count\n1,10\n2,4\n")) == [[2]]


def test_tuples_keep_commas_quotes_and_numbers():
    keys = [("a, (b)", 1), ("it's", 2), ('say "x" it\'s', np.int64(3)), (None, 4)]
    truth = pd.DataFrame([(*key, 5) for key in keys], columns=["name", "year", "count"])
    release = pd.DataFrame({"partition": keys, "count": 6})
    assert errors(read(release, truth=truth, scale=20)) == [[1]]


def test_keys_match_across_types_but_text_stays_text():
    truth = write("t.csv", "zip,count\n007,5\n12,5\n")
    for kind in (int, float):
        release = pd.DataFrame({"zip": np.array([7, 12], kind), "count": 6})
        assert errors(read(release, truth=truth, scale=10)) == [[1]]
    assert errors(joined("zip,count\n7,6\n12,6\n", "zip,count\n007,5\n12,5\n")) == [[4]]
    assert errors(joined("x,count\n2.0,6\n2.5,6\n", "x,count\n2,5\n2.5,5\n")) == [[1]]
    assert errors(joined("x,count\n,6\nb,6\n", "x,count\n,5\nb,5\n")) == [[1]]


def test_an_index_is_a_key_unless_it_numbers_the_rows():
    truth = pd.Series([17, 17, 17, 30]).value_counts()
    assert errors(read((truth + 1).iloc[::-1], truth=truth, scale=4)) == [[1]]
    grouped = pd.DataFrame({"a": list("xxy"), "b": list("pqq")}).groupby(["a", "b"]).size()
    assert errors(read(grouped.iloc[1:], truth=grouped, scale=3)) == [[1 / 3]]


def test_invented_keys_do_not_make_trials_uneven():
    report = joined("trial,k,count\n0,a,5\n0,x,2\n1,a,5\n1,y,4\n1,z,2\n", "k,count\na,5\n")
    assert (errors(report), report.settings[0].uneven_trials) == ([[1, 2]], False)


def test_a_subgroup_that_was_dropped_whole_is_still_there():
    for release in ("region,age,count\nNA,old,41\n", "key,count\n\"('NA', 'old')\",41\n"):
        report = joined(release, by=("region",), scale="sum")
        assert [(key.by["region"], key.scale) for key in report.settings] == (
            [("EU", 146), ("NA", 146)]
        )
        assert errors(report) == [[6], [101 / 2]]


def test_by_may_be_a_column_of_one_side_only():
    report = joined("k,count\na,6\nb,9\n", "k,zone,count\na,N,5\nb,S,5\n", by=("zone",))
    assert errors(report) == [[1], [4]]
    report = joined("k,variant,count\na,x,6\na,y,9\n", "k,count\na,5\nb,1\n", by=("variant",))
    assert errors(report) == [[1], [2.5]]


@pytest.mark.parametrize("empty", ["k,count\n", ""])
def test_an_empty_file_is_a_trial_that_dropped_everything(empty):
    write("runs/epsilon=1/trial=0/part-0.csv", "k,count\na,6\n")
    write("runs/epsilon=1/trial=1/part-0.csv", empty)
    write("runs/_SUCCESS", "")
    assert errors(read("runs", truth=write("t.csv", "k,count\na,5\n"), scale=5)) == [[1, 5]]


def test_the_truth_is_joined_on_its_settings_and_lends_the_rest():
    truth = "dataset,scale,trial,k,count\nA,10,0,a,5\nA,10,1,a,7\nB,90,0,a,50\nC,9,0,a,1\n"
    report = joined("dataset,trial,k,count\nA,0,a,6\nB,0,a,53\n", truth, scale=None)
    assert [(key.dataset, key.scale) for key in report.settings] == [("A", 10), ("B", 90)]
    assert errors(report) == [[1, 7], [3]]
    assert 'dataset "C"' in hints("r.csv", truth="t.csv")[0]


def test_trials_and_truths_are_paired_by_their_names():
    for run, count in ((1, 5), (2, 50)):
        write(f"dp_run{run}.csv", f"k,count\na,{count + run}\n")
        write(f"true_run{run}.csv", f"k,count\na,{count}\n")
    assert errors(read("*.csv", truth="true_*", scale=99)) == [[1, 2]]


def test_a_wide_release():
    assert errors(joined("k,eps_0.1,eps_1\na,9,6\n", "k,count\na,5\n")) == [[4], [1]]


def test_near_misses_are_counted_and_quoted_only_in_a_hint():
    report = joined("k,count\nNew york,5\nb,5\n", "k,count\nNew  York,5\nb,5\n")
    assert report.reading.near_miss_keys == 1
    assert "New york" in hints("r.csv", truth="t.csv", scale=146)[0]
    assert "york" not in repr(report.reading).lower()


@pytest.mark.parametrize(
    ("release", "truth", "says"),
    [
        ("k,count\nx,1\n", "k,count\na,1\n", 'has "x" where the truth has "a"'),
        ("k,count\na,1\na,2\n", "k,count\na,1\n", "r.csv, line 3"),
        ("k,count\na,1\n", "k,count\na,1\na,2\n", "t.csv, line 3"),
        ("k,count\na,1\n", "k,count\na,1\nb,-2\n", "t.csv, line 3"),
        ("k,count\na,1\n", "k,count\na,1\nb,999\n", "t.csv, line 3: the true answer 999"),
        ("k,count\na,1\n", "k,count\na,1\nb,2\nTotal,3\n", '"Total" adds up'),
        ("k,count\n", "k,count\na,1\n", "r.csv has no rows"),
        ("k,count,len\na,1,1\n", "k,count\na,1\n", "--column noisy_answer="),
        ("k,j\na,b\n", "k,count\na,1\n", "no column of counts"),
        ("x,y,count\na,b,1\n", "k,j,count\na,b,1\n", "share no key"),
        ("k,true,noisy\na,1,1\n", "k,count\na,1\n", "already has true answers"),
        ("dataset,k,count\nB,a,1\n", "dataset,k,count\nA,a,1\n", 'no true counts for dataset "B"'),
        ("k,count\na,1\n", "dataset,k,count\nA,a,1\nB,a,2\n", "more than one dataset"),
        ("p,count\n\"('a', 'b')\",1\nc,1\n", "k,j,count\na,b,1\n", "line 3"),
        ("0,1\n1,8\n", "k,count\n0,5\n1,7\n", "a header or a row"),
        ("k,2026\na,8\n", "k,2026\na,7\n", "a header or a row"),
        ("region,count\na,8\n", "region,2026\na,7\n", "a header or a row"),
        ("1\n2\n3\n", "1\n2\n", "has 3 values"),
        ("0\n2\n3\n", "0\n2\n4\n", "a count or a header"),
        ("1,10\n2,20\n", "1,11\n2,21\n", "no header"),
    ],
)
def test_a_join_that_would_mislead_is_refused(release, truth, says):
    assert says in refused(release, truth)


TRUE = np.array([10, 0, 5])
NOISY = np.array([[11, 2, 5], [10, 0, -1]])


def test_arrays_match_by_position_with_a_trial_to_a_row():
    np.save("dp_eps0.1.npy", np.asfortranarray(NOISY).astype(">i2"))
    np.save("true.npy", TRUE.astype(np.uint8))
    np.savetxt("true.txt", TRUE)
    np.savetxt("dp_eps0.1.txt", NOISY)
    pd.DataFrame(NOISY).to_csv("dp_eps0.1.csv")
    pd.DataFrame(NOISY).to_csv("bare_eps0.1.csv", index=False)
    pd.Series(TRUE).to_csv("series.csv", index=False)
    write("dp_eps0.1.json", str(NOISY.tolist()))
    write("keyed.csv", "bin,count\na,10\nb,0\nc,5\n")
    releases = ["bare_eps0.1.csv", *(f"dp_eps0.1.{kind}" for kind in ("npy", "txt", "csv", "json"))]
    pairs = [(release, "true.npy") for release in releases]
    pairs += [("dp_eps0.1.npy", truth) for truth in ("true.txt", "series.csv", "keyed.csv", TRUE)]
    for release, truth in pairs:
        report = read(release, truth=truth, scale="sum")
        assert (report.settings[0].scale, report.settings[0].epsilon) == (15, 0.1)
        assert errors(report) == [[1, 2]], (release, truth)
        assert inferred(report)["matching"].startswith("by position")


def test_arrays_of_other_dimensions():
    assert errors(read(NOISY[0], truth=TRUE, scale=15)) == [[1]]
    assert errors(read(np.array([4, 7]), truth=np.array([5]), scale=15)) == [[1, 2]]
    assert errors(read(NOISY, truth=np.stack([TRUE, TRUE + 1]), scale=20)) == [[1, 3]]
    grid = np.ones((2, 3))
    assert errors(read(np.stack([grid + 1, grid + 3]), truth=grid, scale=6)) == [[1, 3]]
    assert "3 × 2" in refusal(NOISY.T, truth=TRUE, scale=15)
    assert "item [1, 2]" in refusal(np.where(NOISY < 0, np.nan, NOISY), truth=TRUE, scale=15)


@pytest.mark.parametrize(
    ("header", "rows"),
    [(",0,1\n", ("0,9,", "1,0,")), ("0,1\n", ("9,", "0,")), ("", ("9,", "0,"))],
)
def test_metrics_tuples_beside_a_key_that_is_a_number(header, rows):
    tuples = ('"MetricsTuple(count=22.0, mean=3.5)"', '"MetricsTuple(count=6.0, mean=1.5)"')
    write("r.csv", f"{header}{rows[0]}{tuples[0]}\n{rows[1]}{tuples[1]}\n")
    write("t.csv", "hour,count,mean\n0,10,1\n9,20,3\n")
    assert errors(read("r.csv", truth="t.csv", scale=30)) == [[3]]
    measure = {"count": "count", "mean": "mean"}
    assert errors(read("r.csv", truth="t.csv", scale=30, measure=measure)) == [[3], [0.5]]
