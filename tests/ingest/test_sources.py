"""Files that hold more, or something else, than they seem to."""

import json
import os
import re
import shlex
from pathlib import Path
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest

from reporter.ingest.engines.duck import Duck
from tests.ingest.helpers import errors, inferred, read, refusal, roles, write

TRUE = [100, 2000, 30_000]


def saved(frame, name):
    """The frame as an input: a Parquet or JSON file if the name says so, otherwise itself."""
    if name.endswith("parquet"):
        frame.to_parquet(name)
    elif name.endswith("json"):
        frame.to_json(name, orient="split")
    else:
        return frame
    return name


@pytest.mark.parametrize("suffix", ["parquet", "json", "frame"])
@pytest.mark.parametrize(("name", "start"), [("year", 2021), (None, 2021), (None, 0)])
def test_a_range_index_holds_keys(suffix, name, start):
    truth = pd.DataFrame({"count": TRUE}, pd.RangeIndex(start, start + 3, name=name))
    release = (truth + 2).iloc[::-1]
    if suffix == "json" and start == 0:
        truth = saved(truth, "t.parquet")  # JSON keeps no index that only counts the rows
    else:
        truth = saved(truth, f"t.{suffix}")
    assert errors(read(saved(release, f"r.{suffix}"), truth=truth, scale="sum")) == [[2]]


def test_plain_row_numbers_still_match_by_position():
    release = saved(pd.DataFrame({"count": TRUE}) + 2, "r.parquet")
    assert errors(read(release, truth=np.array(TRUE), scale="sum")) == [[2]]


def test_an_index_that_was_lost_in_saving_is_missed():
    import pyarrow as pa
    import pyarrow.parquet as pq

    whole = pa.table(pd.DataFrame({"count": TRUE}, pd.RangeIndex(2021, 2024, name="year")))
    pq.write_table(whole.slice(1), "r.parquet")
    assert 'lost its index "year"' in refusal("r.parquet", truth=np.array(TRUE[1:]), scale="sum")


@pytest.mark.parametrize("as_index", [False, True])
@pytest.mark.parametrize(
    "keys", [pd.period_range("2026-01", periods=3, freq="M"), pd.interval_range(0, 3)], ids=str
)
def test_periods_and_intervals_in_parquet_read_as_they_print(keys, as_index):
    truth = pd.DataFrame({"k": keys, "count": TRUE})
    truth.to_csv("t.csv", index=False)
    release = truth.assign(count=truth["count"] + 2).iloc[[2, 0, 1]].reset_index(drop=True)
    saved(release.set_index("k") if as_index else release, "r.parquet")
    assert errors(read("r.parquet", truth="t.csv", scale="sum")) == [[2]]


def workbook(name, hidden=(), **sheets):
    """Saves the rows of each sheet, hiding the sheets in `hidden`, and returns the name."""
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def suggested(message, option):
    """The value that a message suggests for an option."""
    return shlex.split(message.split(option)[-1].removesuffix("."))[0]


def test_a_hidden_sheet_is_read_only_if_it_is_asked_for():
    old, new = [["k", "count"], ["a", 90]], [["area", "total"], ["a", 7]]
    options = {"truth": write("t.csv", "k,count\na,5\n"), "scale": 99}
    assert errors(read(workbook("a.xlsx", ["Old"], Old=old, New=new), **options)) == [[2]]
    assert errors(read("a.xlsx", sheet="Old", **options)) == [[85]]


@pytest.mark.parametrize("hidden", [[], ["Old run"]])
def test_the_sheet_that_a_refusal_suggests_is_read(hidden):
    other = [["Read me"]] if hidden else [["scale", "mae"], [9, 5]]
    workbook("a.xlsx", hidden, **{"Old run": [["scale", "mae"], [9, 2]], "Other": other})
    assert errors(read("a.xlsx", sheet=suggested(refusal("a.xlsx"), "--sheet"))) == [[2]]


def test_no_sheet_is_suggested_that_would_make_the_truth_its_own_release():
    workbook("a.xlsx", Real=[["k", "count"], ["a", 5]], Out=[["k", "count"], ["a", 7]])
    message = refusal("a.xlsx", truth="a.xlsx", scale=9)
    assert "file of their own" in message and "--sheet" not in message


def test_the_encoding_and_the_delimiter_that_refusals_ask_for_are_read():
    write("a.csv", "dataset,scale,mae\nЃорче,9,2\n", "cp1251")
    assert "--encoding" in refusal("a.csv")
    assert read("a.csv", encoding="cp1251").settings[0].dataset == "Ѓорче"
    write("b.csv", "city, state:true:noisy\nAmes, IA:1:3\nOther:4:6\n")
    assert "--delimiter" in refusal("b.csv")
    assert errors(read("b.csv", delimiter=":", scale=9)) == [[2]]


@pytest.mark.parametrize("part", ["part-0.parquet", "part-0"])
def test_a_parquet_part_of_no_bytes_is_no_empty_trial(part):
    write("runs/trial=0/part-0.parquet", pd.DataFrame({"k": ["a"], "count": 7}).to_parquet())
    write(f"runs/trial=1/{part}", b"")
    message = refusal("runs", truth=write("t.csv", "k,count\na,5\n"), scale=9)
    assert message.startswith(f"runs/trial=1/{part} is not a whole Parquet file")


@pytest.mark.parametrize(
    "path", ["t/*", "t/**/*.parquet", "t/trial=0", "t/trial=0/part-0.parquet", "t/_delta_log"]
)
def test_no_part_of_a_delta_table_is_read(path):
    write("t/trial=0/part-0.parquet", pd.DataFrame({"scale": [9], "mae": 1}).to_parquet())
    write("t/_delta_log/0.json", json.dumps({"remove": {"path": "trial=0/part-0.parquet"}}))
    assert "Delta table" in refusal(path)


def test_the_parts_of_an_unfinished_job_are_not_read():
    write("runs/part-0.csv", "scale,mae\n9,1\n")
    Path("runs/_temporary").mkdir()
    assert "has not finished" in refusal("runs/*.csv")


@pytest.mark.parametrize("content", ["9,1\n9,3\n", "9,7\n", "9,1\n9"])
def test_a_file_that_changes_while_it_is_read_is_refused(content):
    class Meddling(pd.DataFrame):
        """A frame that rewrites the other input at the moment when it is read."""

        def items(self):
            write("a.csv", "scale,mae\n" + content)
            return super().items()

    os.utime(write("a.csv", "scale,mae\n9,1\n"), (0, 0))
    message = refusal("a.csv", Meddling({"scale": [99], "mae": [1]}))
    assert message.startswith("a.csv changed while it was being read")


ROWS = "a,100,102\nb,2000,2002\n"
CENSUS = {"true_answer": "Census total", "noisy_answer": "Protected total"}


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("Title,,\n,,\n,Census total,Protected total\nArea,April 2020,April 2020\n,,\n", CENSUS),
        (",Census total,Protected total\nArea,All ages,Of any age\n", CENSUS),
        ("area,true,noisy\n,persons,persons\n", {}),
        (",count,count\n,true,noisy\narea,,\n", {}),
    ],
)
def test_a_header_of_two_lines(header, column):
    report = read(write("a.csv", header + ROWS), column=column, scale="sum")
    assert (errors(report), report.inputs[0].rows) == ([[2]], 2)
    assert re.fullmatch("[23] lines", inferred(report)["header"])
    assert {name.lower(): role for name, role in roles(report).items()}["area"] == "key"


def test_a_name_that_spans_columns_joins_those_below_it():
    write("a.csv", ",Census,,Protected,\nArea,men,women,men,women\na,5,50,6,53\nb,7,70,8,73\n")
    column = {"true_answer": "Census women", "noisy_answer": "Protected women"}
    assert errors(read("a.csv", column=column, key=("Area",), scale=999)) == [[3]]


@pytest.mark.parametrize("row", ["z,NA,NA", "z,<5,<5", "z,five,6", "z,,", "z,suppressed,none"])
def test_a_bad_first_row_is_not_taken_for_a_second_header(row):
    assert "line 2" in refusal(write("a.csv", f",true,noisy\n{row}\n{ROWS}"), scale="sum")


def test_a_label_n_does_not_make_its_row_the_header():
    write("r.csv", "sex,region,total\nF,N,0\nM,N,7\nF,S,9\n")
    write("t.csv", "sex,region,total\nF,N,2\nM,N,5\nF,S,7\n")
    assert errors(read("t.csv", truth="r.csv", scale="sum")) == [[2]]


def test_a_marginal_as_sdnist_writes_it():
    write("a.csv", "AGEP,AGEP,count_target,count_deidentified\n0,0,16,17\n1,5,11,8\n")
    report = read("a.csv", scale="sum")
    assert (errors(report), report.settings[0].scale, roles(report)["AGEP"]) == ([[2]], 27, "key")


@pytest.mark.parametrize("title", ["", "Ages\n"])
@pytest.mark.parametrize(
    "keys",
    [
        ["-1,N", "0,1", "1,2"],
        ["0,0", "2,9", "7,33"],
        ["N,N", "1.5,1.5", "2,2"],
        ["0,young", "1,young", "5,old"],
        ["a,x", "b,x", "a,y"],
    ],
)
def test_a_key_named_twice_need_not_begin_with_row_numbers(title, keys):
    rows = "".join(f"{key},{10 * n},{10 * n + 2}\n" for n, key in enumerate(keys, start=1))
    write("a.csv", f"{title}AGEP,AGEP,count_target,count_deidentified\n{rows}")
    report = read("a.csv", scale="sum")
    assert (errors(report), report.settings[0].queries, report.settings[0].scale) == ([[2]], 3, 60)


def test_an_answer_named_twice_is_still_refused():
    write("a.csv", "area,true,noisy,noisy\na,1,2,3\n")
    assert 'two columns named "noisy"' in refusal("a.csv", scale=9)


@pytest.mark.parametrize(
    "others", [[], ["age"], ["age", "income"]], ids=["text", "a number", "numbers"]
)
@pytest.mark.parametrize("truth", [None, "a.csv"])
def test_records_are_named_for_what_they_are(others, truth):
    at = np.arange(60)
    records = pd.DataFrame({"sex": ["F", "M"] * 30, "region": [*"NES"] * 20})
    records.assign(age=at % 5, income=at * 7)[[*records, *others]].to_csv("a.csv", index=False)
    message = refusal(write("b.csv", Path("a.csv").read_bytes()), truth=truth, scale=999)
    assert message.startswith("b.csv looks like row-level records")


def test_counts_are_not_called_records():
    grid = pd.MultiIndex.from_product([range(6), range(6)], names=["a", "b"])
    assert "records" not in refusal(pd.DataFrame({"total": range(36)}, grid), scale=99)


@pytest.mark.parametrize(
    ("write_as", "says"),
    [
        (lambda frame: frame.to_stata("a", version=114), "a Stata file"),
        (lambda frame: frame.to_stata("a", version=118), "a Stata file"),
        (lambda frame: frame.to_orc("a"), "an ORC file"),
        (lambda frame: frame.to_feather("a"), "an Arrow (Feather) file"),
    ],
)
def test_another_format_is_named_with_a_conversion_that_works(write_as, says):
    write_as(pd.DataFrame({"scale": [9], "mae": [2]}))
    message = refusal("a")
    assert message.startswith(f"a is {says}")
    eval(re.search(r"pandas\..*\)", message)[0], {"pandas": pd, "FILE": "a"})
    assert errors(read("out.csv")) == [[2]]


@pytest.mark.parametrize(
    ("start", "says"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS", "an SPSS file"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cf"), "a SAS file"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD", "a SAS transport file"),
    ],
)
def test_a_statistics_package_is_named_by_its_signature(start, says):
    assert refusal(write("a", start + bytes(99))).startswith(f"a is {says}. Export it")


def test_a_header_that_begins_like_orc_is_text():
    assert errors(read(write("a.csv", "ORCID,true,noisy\nx,1,3\n"), scale=9)) == [[2]]


def test_many_arrays_are_scanned_as_one_table():
    """The time to plan a query grows faster than the number of its tables."""
    for run in range(200):
        np.save(f"run{run}.npy", np.array(TRUE) + run)
    with mock.patch.object(Duck, "scan", autospec=True, side_effect=Duck.scan) as scan:
        [setting] = read("run*.npy", truth=np.array(TRUE), scale="sum").settings
    assert (setting.trials, setting.mean_abs_error) == (200, pytest.approx(199 / 2))
    files_per_scan = [len(call.args[1]) for call in scan.call_args_list]
    assert max(files_per_scan) == 200 and len(files_per_scan) < 10


def test_two_frames_of_one_layout_are_not_copies():
    frames = [pd.DataFrame({"scale": [9], "mae": [error]}) for error in (1, 3)]
    assert errors(read(*frames)) == [[1, 3]]


def test_ten_thousand_columns_are_read():
    true = np.arange(10_000)
    np.savetxt("a.csv", [true + 5, true + 7], delimiter=",", fmt="%d")
    assert errors(read("a.csv", truth=true, scale="sum")) == [[5, 7]]


def wide(others):
    """A single answer with that many other columns."""
    return pd.DataFrame(np.ones((1, others), int)).add_prefix("x").assign(true=1, noisy=3)


def test_too_many_columns_are_refused():
    wide(19_999).to_csv("a.csv", index=False)
    assert "more than 20,000 columns" in refusal("a.csv", scale=9)


def test_too_many_keys_are_refused_until_some_are_chosen():
    wide(1001).to_csv("a.csv", index=False)
    assert "--key" in refusal("a.csv", scale=9)
    assert errors(read("a.csv", scale=9, key=("x0",))) == [[2]]
