"""The same figures and the same refusals from real PySpark."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from reporter.errors import UnfinishedError
from tests.ingest.helpers import HEADER, assert_same, errors, evaluation, read, refusal, write
from tests.makers import MASTER

LABEL = 'say "a", b'


def release_and_truth():
    """With dropped groups, an invented one and a near miss."""
    frame = evaluation(queries=12)
    frame["query"] = "Group " + frame["query"].astype(str)
    truth = frame[["query", "true_answer"]].drop_duplicates()
    release = frame.drop(columns="true_answer").drop(index=range(0, len(frame), 5))
    release.loc[1, "query"] = "group 1"
    return release, truth


@pytest.mark.slow
@pytest.mark.parametrize("merged", [False, True])
def test_frames_are_joined_in_spark(session, monkeypatch, merged):
    release, truth = release_and_truth()
    expected = read(release, truth=truth, show_queries=True)
    if merged:
        monkeypatch.setattr("reporter.ingest.reduce.join.match.ROWS_PER_VALUE", 0)
    found = read(
        session.createDataFrame(release), truth=session.createDataFrame(truth), show_queries=True
    )
    assert_same(found, expected, rtol=1e-9)
    assert [s.worst_queries for s in found.settings] == [s.worst_queries for s in expected.settings]
    dropped = [c.answers * (c.dropped_share or 0) for s in found.settings for c in s.size_classes]
    true_counts = truth.set_index("query")["true_answer"]
    kept = release["query"].map(true_counts) > 0
    assert sum(dropped) == pytest.approx(12 * (true_counts > 0).sum() - kept.sum())
    assert (found.reading.engine, found.reading.near_miss_keys) == ("Spark", 1)
    assert [(s.sha256, s.rows) for s in found.inputs] == [(None, 115), (None, 12)]
    assert session.catalog.listTables() == []


@pytest.mark.slow
def test_files_of_every_kind_are_reduced_in_spark(session):
    frame = evaluation(queries=12)
    frame.loc[:11, "true_answer"] = 0
    frame.loc[:11, "noisy_answer"] = np.geomspace(1e-12, 1e15, 12)
    trials = [frame[frame["trial"] == trial] for trial in range(3)]
    trials[0].to_parquet("a+b 100% runs", partition_cols=["epsilon"])
    trials[1].to_csv("clean.csv", index=False)
    trials[2].to_csv("european.csv", sep=";", decimal=",", encoding="utf-16")
    write("errors.csv", "Title\nscale,mae\n9,1\n")
    paths = ["a+b 100% runs", "clean.csv", "european.csv", "errors.csv"]
    found, expected = read(*paths, spark=MASTER), read(*paths)
    assert_same(found, expected, rtol=1e-9)
    assert found.inputs == expected.inputs


@pytest.mark.slow
def test_printed_tuples_and_arrays(session):
    write("r.csv", ",0,1\n0,\"('a', 1)\",MetricsTuple(count=7.0)\n")
    truth = write("t.csv", "k,j,count\na,1,5\nb,1,4\n")
    assert errors(read("r.csv", truth=truth, scale="sum", spark=MASTER)) == [[3]]
    assert errors(read(np.array([[1, 4], [5, 5]]), truth=np.ones(2), scale=2, spark=MASTER)) == (
        [[1.5, 4]]
    )


@pytest.mark.slow
def test_a_url_is_read_by_spark_and_not_hashed(session):
    evaluation(queries=3).to_parquet("runs", partition_cols=["trial"])
    found = read(Path("runs").resolve().as_uri(), spark=MASTER)
    assert_same(found, read("runs"), rtol=1e-9)
    assert [(s.name, s.sha256, s.rows) for s in found.inputs] == [("runs", None, 36)]


@pytest.mark.slow
@pytest.mark.parametrize("row", ["9,1,0,z,1,1d", "9,1,0,z,nan,1", "9,1,0,7,1,1", "9,1,0,z,1"])
def test_a_bad_file_gets_the_same_message(session, row):
    write("a.csv", HEADER + "".join(f"9,1,0,{at},1,2\n" for at in range(1100)) + row)
    assert refusal("a.csv", spark=MASTER) == refusal("a.csv")


@pytest.mark.slow
def test_a_damaged_parquet_file_gets_the_same_message(session):
    evaluation(queries=500).to_parquet("a.parquet", row_group_size=2000)
    with Path("a.parquet").open("r+b") as file:
        file.seek(pq.read_metadata("a.parquet").row_group(2).column(0).dictionary_page_offset)
        file.write(b"\xff" * 20)
    assert refusal("a.parquet", spark=MASTER) == refusal("a.parquet")


@pytest.mark.slow
def test_a_bad_frame_gets_the_same_message_without_a_row(session):
    frame = evaluation(queries=3)
    frame.loc[4, "true_answer"] = -3
    expected = refusal(frame).split(": ", 1)[1]
    assert refusal(session.createDataFrame(frame)) == f"frame: {expected}"


@pytest.mark.slow
def test_separate_executor_processes(java_on_loopback):
    release, truth = release_and_truth()
    release.to_parquet("runs", partition_cols=["trial"])
    truth.to_json("true.json", orient="records")
    command = [Path(sys.executable).with_name("reporter"), "build", "runs", "--truth", "true.json"]
    command += ["--spark", "local-cluster[2,1,1024]", "--format", "json", "-o", "out"]
    subprocess.run(command, check=True, timeout=600)
    assert_same(read("out/report.json"), read("runs", truth="true.json"), rtol=1e-9)


def test_without_pyspark_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark.sql", None)
    with pytest.raises(UnfinishedError, match=r"\[spark\]"):
        read(write("a.csv", "scale,mae\n9,1\n"), spark=MASTER)


@pytest.mark.slow
def test_keys_of_two_programs_are_matched_in_spark(session):
    header = "day,quarter,band,flag,name,"
    write("r.csv", f'{header}count\n"datetime.date(2026, 3, 1)",2026Q2,1e+05,TRUE,NA,7\n')
    write("t.csv", f"{header}sex,count\n2026-03-01T00:00:00,2026-04-01,100000,true,,f,2\n")
    with Path("t.csv").open("a") as file:
        file.write("2026-03-01T00:00:00,2026-04-01,100000,true,,m,3\n")
    assert errors(read("r.csv", truth="t.csv", scale=9, ignore="sex", spark=MASTER)) == [[2]]


@pytest.mark.slow
def test_columns_side_by_side_are_stacked_in_spark(session):
    for name, noisy in (("near", 11), ("far", 90)):
        write(f"{name}/a.csv", f"trial,a_sf,b_sf,a_dp,b_dp\n{name},10,1,{noisy},<5\n")
    column = {"true_answer": "*_sf", "noisy_answer": "*_dp"}
    report = read("near", "far", scale=99, column=column, suppressed="<5", spark=MASTER)
    assert errors(report) == [[(1 + 1) / 2, (80 + 1) / 2]]
    assert "mixed_settings" in [warning.code for warning in report.warnings]
    write("wide.csv", "true,eps1,eps2\n5,8,6\n")
    assert errors(read("wide.csv", scale=9, spark=MASTER)) == [[3], [1]]


@pytest.fixture
def save(session):
    """Has Spark write a table of counts."""

    def save(rows, folder, format_name="parquet"):
        values = ", ".join(f"('{label}', {count})" for label, count in rows or [("", 0)])
        query = f"SELECT * FROM VALUES {values} AS t(k, count) WHERE {bool(rows)}"
        frame = session.sql(query).coalesce(1)
        frame.write.save(str(Path(folder).resolve()), format_name, header=True)

    return save


def url(path):
    return Path(path).resolve().as_uri()


@pytest.mark.slow
@pytest.mark.parametrize("format_name", ["parquet", "csv", "json", "orc"])
def test_a_url_with_a_trial_that_released_nothing_and_a_quote_in_a_label(save, format_name):
    save([(LABEL, 102), ("c", 302)], "runs/rho=0.5/trial=0", format_name)
    save([], "runs/rho=0.5/trial=1", format_name)
    truth = write("t.csv", 'k,count\n"say ""a"", b",100\nc,300\n')
    assert "--spark" in refusal(url("runs"), truth=truth, scale="sum")
    report = read(url("runs"), truth=truth, scale="sum", spark=MASTER)
    assert (errors(report), report.settings[0].rho) == ([[2, 200]], 0.5)


@pytest.mark.slow
def test_a_url_with_a_parquet_part_of_no_bytes(save):
    save([("c", 7)], "runs/trial=0")
    write("runs/trial=1/part-0.parquet", b"")
    truth = write("t.csv", "k,count\nc,5\n")
    assert "trial=1/part-0.parquet" in refusal(url("runs"), truth=truth, scale=9, spark=MASTER)


@pytest.mark.slow
@pytest.mark.parametrize("tail", ["", "/*/*.parquet"])
def test_the_url_of_a_delta_table(save, tail):
    save([("c", 7)], "table/trial=0")
    write("table/_delta_log/0.json", "{}")
    assert "Delta table" in refusal(url("table") + tail, scale=9, spark=MASTER)
