"""Each fault is refused with its place, what was found and what to do."""

import pandas as pd
import pytest

from reporter.ingest.reduce.checks import repeats
from tests.ingest.helpers import HEADER, errors, evaluation, read, refusal, write

GOOD = "1000,1,0,a,5,6\n"


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("1000,1,0,b,five,6", '"five", which is not a number'),
        ("1000,1,0,b,,6", '"true_answer" is empty'),
        ("1000,1,0,b,-1,6", "not negative"),
        ("1000,1,0,b,1001,6", "above the scale of 1000"),
        ("1000,1,0,b,5,NaN", "finite"),
        ("1000,1,0,b,5,-inf", "finite"),
        ("1000,1,0,b,5,NA", "leave it empty"),
        ("1000,1,0,b,5,6%", '"6%"'),
        ("0,1,0,b,0,6", "above 0"),
        ("10.5,1,0,b,5,6", "whole number"),
        (",1,0,b,5,6", '"scale" is empty'),
        ("1000,0,0,b,5,6", "above 0"),
        ("1000,nan,0,b,5,6", "above 0"),
        ("1000,,0,b,5,6", '"epsilon" is empty'),
        ("1000,1, ,b,5,6", '"trial" is empty'),
        ("1000,1,0,a,5,9", "--column trial="),
        ("1000,1.0,0.0, a,5,9", "also line 2"),
        ("1000,1,0,b,5", "5 cells where the header has 6"),
        ("1000,1,0,b,5,6,5", "7 cells"),
        ('1000,1,0,"b,5,6', "quote"),
    ],
)
def test_a_bad_row_is_placed(row, says):
    message = refusal(write("a.csv", f"{HEADER}{GOOD}\n{row}\n"))
    assert message.startswith("a.csv, line 4") and says in message


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("1000,1,0,z,5,six", '"six"'),
        ("1000,1,0,z,5,nan", "finite"),
        ("1000,1,0,z,5", "5 cells"),
        ("1000,1,0,7,5,6", "twice"),
        ('1000,1,0,z,5,"6,5"', "--decimal"),
    ],
)
def test_a_fault_far_down_is_placed_past_blank_and_quoted_lines(row, says):
    rows = "".join(f"1000,1,0,{query},5,6.5\n" for query in range(9000))
    write("a.csv", f'{HEADER}{rows}\n,,,,,\n1000,1,0,"two\nlines",5,6\n{row}\n')
    message = refusal("a.csv")
    assert message.startswith("a.csv, line 9006") and says in message


@pytest.mark.parametrize(
    ("content", "options", "says"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "no rows"),
        ("true,noisy\n1,2\n", {}, "--scale sum"),
        ("scale,true\n9,2\n", {}, "--column noisy_answer="),
        ("region,count\nN,2\n", {}, "--truth"),
        ("1,2\n3,4\n", {}, "no column names"),
        ("scale,mae\n9,1\n\nscale,mae,data\n9,2,x\n9,3,x\n", {}, "line 4 has 3 cells"),
        ("n,scale,mae\n9,9,1\n", {}, '"n", "scale"'),
        ("scale,mae,mae\n9,9,1\n", {}, "two columns named"),
        (HEADER + GOOD, {"scale": 99}, '--scale 99 contradicts column "scale"'),
        (HEADER + GOOD, {"epsilon": 2}, "--epsilon 2 contradicts"),
        (HEADER + GOOD, {"rho": 2}, "never converted"),
        (HEADER + GOOD, {"epsilon": 1, "rho": 2}, "keep one"),
        (HEADER + GOOD, {"by": ("regoin",)}, '--by names "regoin"'),
        (HEADER + GOOD, {"column": {"size": "scale"}}, "not a role"),
        (HEADER + GOOD, {"key": ("query",), "ignore": ("query",)}, "both ignored"),
        ("dataset,scale,mae\nA,9,1\n", {"dataset": "B"}, "--dataset B contradicts"),
        ("scale,delta,mae\n9,1,1\n", {}, "--ignore delta"),
        ("scale,mae\n9,-1\n", {}, "not negative"),
        ("scale,mae\n9,\n", {}, '"mae" is empty'),
        ("mae\n1\n", {"scale": "sum"}, "no true counts"),
        ("scale,mae,scaled_error\n1000,100,0.102\n", {}, "line 2: a mean absolute error of 100"),
        ("scale,trial,mae\n9,0,1\n9,0,2\n", {}, 'line 3: trial "0" stands twice'),
        ("scale,query,mae\n9,0,1\n9,1,2\n", {}, '"query" varies'),
        ("scale,bin,true,noisy\n9,0,1,1\n9,0,1,2\n", {}, "twice"),
        ("query,true,noisy\na,1,2\nb,3,5\nTotal,4,7\n", {"scale": 9}, 'line 4: "Total" adds up'),
        ("column,aggregate,distribution,scale\nlen,Length,Laplace,10\n", {}, "no answers"),
        ('{"partitions_info": {"a": 1}, "metric_errors": [{"a": 1}]}', {}, "no answers"),
    ],
)
def test_a_bad_table_is_explained(content, options, says):
    assert says in refusal(write("a.csv", content), **options)


def test_a_flag_that_agrees_with_its_column_is_fine():
    assert errors(read(write("a.csv", HEADER + GOOD), scale=1000, epsilon=1)) == [[1]]


def test_a_total_with_its_own_noise_is_a_query():
    write("a.csv", "query,true,noisy\na,1,2\nb,3,5\nTotal,4,1\n")
    assert errors(read("a.csv", scale=9)) == [[2]]


def test_the_faulty_file_among_several_is_named():
    for name, row in [("a", GOOD), ("b", "1000,1,1,a,x,6\n"), ("c", "1000,1,2,a,5,6\n")]:
        write(f"runs/{name}.csv", HEADER + row)
    assert refusal("runs").startswith("runs/b.csv, line 2")
    write("runs/b.csv", HEADER + GOOD)
    assert "runs/b.csv, line 2" in refusal("runs") and "also runs/a.csv, line 2" in refusal("runs")


def test_a_copy_does_not_pass_for_more_trials():
    names = [write(name, "scale,mae\n9,1\n9,2\n") for name in ("a.csv", "b.csv")]
    assert "b.csv is a copy of a.csv" in refusal(*names)
    assert errors(read("a.csv", "./a.csv", "a*")) == [[1, 2]]


@pytest.mark.parametrize("trials", [[2], [0, 1, 2]])
def test_the_screen_finds_a_repeat_that_keeps_every_count(trials, monkeypatch):
    monkeypatch.setattr(repeats, "WITNESS_TRIALS", 1)
    frame = evaluation()
    frame.loc[frame["trial"].isin(trials) & (frame["query"] == 39), "query"] = 38
    assert 'the query "38" stands twice' in refusal(frame)


def test_rows_of_parquet_and_frames_are_placed():
    frame = pd.DataFrame({"scale": 9, "true": [1, -2], "noisy": 1})
    frame.to_parquet("a.parquet")
    assert refusal("a.parquet").startswith("a.parquet, row 2")
    assert refusal(frame).startswith("frame, row 2")


def test_a_message_cannot_steer_or_flood_the_terminal():
    message = refusal(write("a.csv", f"{HEADER}9,1,0,a,\x1b[2J{'x' * 9000},1\n"))
    assert "\x1b" not in message and len(message) < 300
