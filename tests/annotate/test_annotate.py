"""`annotate` on releases whose errors are chosen, so that margins follow by arithmetic."""

import csv
import gzip
import re
from pathlib import Path

import pandas as pd
import pytest

import reporter
from tests.makers import ROOT, call, one_setting, run, saved

# Twenty groups of each size. Published count, error and use. The margin is the error, rounded up
# to 1, 1.5, 2, 3, 5 or 7 times a power of ten.
SIZES = {12: (8, "unreliable"), 120: (20, "rough"), 1200: (30, "dependable")}
HEADER = ["place", "count", "margin", "use"]


def release(times=1, **more):
    """The release and its truth. `times` multiplies the errors."""
    rows = [(f"{size}-{n}", size, SIZES[size][0] * times) for size in SIZES for n in range(20)]
    frame = pd.DataFrame(rows, columns=["place", "count", "error"]).assign(**more)
    true = frame.assign(count=frame["count"] + frame["error"])
    return frame.drop(columns="error"), true.drop(columns="error")


def stored(inputs=None, truth=None, out="report", **options):
    """The path of a report.json that was built from these inputs."""
    written = reporter.build(inputs, out, truth=truth, formats="json", scale=10**6, **options)
    return written.paths["json"]


def rows_of(path, delimiter=","):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=delimiter))


def annotated(text, report, name="new.csv", **options):
    """The rows of the annotated copy of a release, given as text."""
    Path(name).write_text(text, "utf-8")
    return rows_of(reporter.annotate(name, report, "out.csv", **options).path)


def numbers_in(text):
    return set(re.findall(r"\d+(?:,\d+)*", text))


def refusal(text, report, **options):
    """The message with which a release is refused, which must leave no copy."""
    with pytest.raises(reporter.InputError) as raised:
        annotated(text, report, **options)
    assert not list(Path().glob("*out.csv*"))
    return str(raised.value)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A stored report on the release of SIZES."""
    return stored(*release(), out=tmp_path_factory.mktemp("report"), epsilon=1, suppressed="<5")


def test_each_count_gets_the_row_of_its_size(report):
    text = "place,count\na,1499\nb,10\nc,100\nd,99\ne,1500\nf,-3\ng,\nh,<5\n"
    assert annotated(text, report) == [
        HEADER,
        ["a", "1499", "30", "dependable"],
        ["b", "10", "10", "unreliable"],
        ["c", "100", "20", "rough"],
        *(
            [place, count, "", "untested"]
            for place, count in zip("def", ("99", "1500", "-3"), strict=True)
        ),
        ["g", "", "", ""],
        ["h", "<5", "", ""],
    ]


def test_a_gap_between_rows_is_untested():
    noisy = pd.DataFrame({"place": range(40), "count": [1000] * 20 + [90_000] * 20})
    report = stored(noisy, noisy.assign(count=noisy["count"] + 5))
    uses = [row[3] for row in annotated("place,count\na,1000\nb,9000\nc,90000\n", report)[1:]]
    assert uses == ["dependable", "untested", "dependable"]


def test_text_stays_as_it_was_written(report):
    places = ["007", "NA", "1e3", "", "=1+1", 'say "x", y', "two\nlines", "'); DROP", "é ", "#"]
    counts = ["0120", "120.0", "1.2e2", "+120", "120.50", *["120"] * 5]
    pd.DataFrame({"place": places, "count": counts}).to_csv("new.csv", index=False)
    expected = [[*row, "20", "rough"] for row in zip(places, counts, strict=True)]
    assert rows_of(reporter.annotate("new.csv", report, "it's [1].csv").path)[1:] == expected
    frame = pd.read_parquet(reporter.annotate("new.csv", report, "out.parquet").path)
    assert list(frame["place"].fillna("")) == places
    assert list(frame["margin"]) == [20.0] * 10


def test_parquet_keeps_its_types_and_a_long_file_its_order(report):
    frame = pd.DataFrame({"place": range(300_000, 0, -1), "count": [12, 120, 1200] * 100_000})
    frame.to_parquet("new.parquet", row_group_size=10_000)
    expected = frame.assign(margin=[10.0, 20.0, 30.0] * 100_000)
    for name in ("new.parquet", saved(frame, "new.csv")):
        done = reporter.annotate(name, report, "out.csv")
        pd.testing.assert_frame_equal(
            pd.read_csv(done.path).iloc[:, :3], expected, check_dtype=False
        )
        assert done.uses == dict.fromkeys(("dependable", "rough", "unreliable"), 100_000)
    copy = pd.read_parquet(reporter.annotate("new.parquet", report, "out.parquet").path)
    pd.testing.assert_frame_equal(copy.iloc[:, :3], expected)


def test_other_formats_and_frames(report):
    Path("new.csv.gz").write_bytes(gzip.compress(b"Counts for May\n\nPlace\tCount\n007\t120\n"))
    assert rows_of(reporter.annotate("new.csv.gz", report, "out.csv").path) == [
        ["Place", "Count", "margin", "use"],
        ["007", "120", "20", "rough"],
    ]
    lines = '{"place": "a", "count": 120}\n{"place": "b", "count": 120.5}\n'
    assert [row[2] for row in annotated(lines, report, "new.jsonl")[1:]] == ["20", "20"]
    noisy, true = release()
    done = reporter.annotate(noisy, reporter.analyze(noisy, true, scale=10**6), "out.csv")
    assert (done.rows, rows_of(done.path)[1]) == (60, ["12-0", "12", "10", "unreliable"])


def test_decimal_commas_stay_and_the_margin_has_one():
    noisy = pd.DataFrame({"place": range(20), "count": 120.0})
    report = stored(noisy, noisy.assign(count=120.25), measure={"count": "sum"})
    Path("new.csv").write_text("place;count\na;120,5\n")
    copy = rows_of(reporter.annotate("new.csv", report, "out.csv").path, ";")
    assert copy[1] == ["a", "120,5", "0,3", "dependable"]


@pytest.fixture(scope="module")
def two_budgets(tmp_path_factory):
    """A stored report with the errors of SIZES at ε = 1, and twice those at ε = 0.5."""
    noisy = pd.concat([release(epsilon=1.0)[0], release(epsilon=0.5)[0]])
    true = pd.concat([release(epsilon=1.0)[1], release(2, epsilon=0.5)[1]])
    return stored(noisy, true, out=tmp_path_factory.mktemp("two_budgets"))


def test_the_budget_comes_from_a_column_a_name_a_folder_or_the_focus(two_budgets):
    rows = annotated("place,epsilon,count\na,0.50,1200\nb,1,1200\n", two_budgets)
    assert [row[3] for row in rows[1:]] == ["70", "30"]
    bare = "place,count\na,1200\n"
    assert annotated(bare, two_budgets, "new_eps0.5.csv")[1][2] == "70"
    assert annotated(bare, two_budgets, focus={"epsilon": 1})[1][2] == "30"
    for budget in ("0.5", "1"):
        Path(f"parts/epsilon={budget}").mkdir(parents=True)
        Path(f"parts/epsilon={budget}/part-0.csv").write_text(bare)
    assert rows_of(reporter.annotate("parts", two_budgets, "out.csv").path) == [
        ["place", "count", "epsilon", "margin", "use"],
        ["a", "1200", "0.5", "70", "dependable"],
        ["a", "1200", "1", "30", "dependable"],
    ]


def test_a_setting_that_is_unclear_or_unknown_is_refused(two_budgets):
    assert "--focus epsilon=0.5" in refusal("place,count\na,1200\n", two_budgets)
    said = refusal("place,epsilon,count\na,1,5\nb,2,5000\nc,2,5\n", two_budgets)
    assert 'new.csv, line 3: the report has no setting with epsilon "2"' in said
    assert '"0.5", "1"' in said


@pytest.mark.parametrize("option", ["by", "tune"])
def test_parts_are_matched_as_text(option):
    sides = zip(release(zone="7"), release(2, zone="007"), strict=True)
    files = (
        saved(pd.concat(side), name) for side, name in zip(sides, ("r.csv", "t.csv"), strict=True)
    )
    report = stored(*files, **{option: "zone"})
    assert '"07"' in refusal("zone,place,count\n07,a,1200\n", report)
    rows = annotated("zone,place,count\n007,a,1200\n7,a,1200\n", report)
    assert [row[3] for row in rows[1:]] == ["70", "30"]


def test_the_table_is_told_by_columns_then_by_name_then_by_the_flag():
    sides = {"north": release(), "south": release(2), "ages": release(3, age="old")}
    report = stored(tables=[{"name": n, "input": r, "truth": t} for n, (r, t) in sides.items()])
    bare = "place,count\na,1200\n"
    assert "--table north" in refusal(bare, report)
    assert "fit none" in refusal("place,town,count\na,b,1200\n", report)
    assert 'Did you mean "south"' in refusal(bare, report, table="soth")
    assert annotated("place,age,count\na,old,1200\n", report)[1][3] == "100"
    assert annotated(bare, report, "South.csv")[1][2] == "70"
    assert annotated(bare, report, "South.csv", table="north")[1][2] == "30"


@pytest.mark.parametrize("joined", [True, False])
def test_a_sum_is_looked_up_by_its_groups_count(joined):
    noisy, true = release(cost=50_000)
    true["cost"] += noisy["count"].map({12: 700, 120: 801, 1200: 900})
    measure, names = {"count": "count", "cost": "sum"}, ["count", "cost"]
    if joined:
        report = stored(noisy, true, measure=measure)
    else:
        names = ["noisy_count", "noisy_cost"]
        both = noisy.set_axis(["place", *names], axis=1)
        report = stored(
            both.assign(true_count=true["count"], true_cost=true["cost"]), measure=measure
        )
    rows = annotated(f"place,{','.join(names)}\na,120,12\nb,1200,\nc,,5\n", report)
    assert rows[0][3:] == ["margin", "use", f"margin_{names[1]}", f"use_{names[1]}"]
    assert [row[3:] for row in rows[1:]] == [
        ["20", "rough", "1000", "dependable"],
        ["30", "dependable", "", ""],
        ["", "", "", ""],
    ]
    said = call("explain", "--report", report, "--answer", 120, "--focus", "measure=cost").stdout
    assert "cost" in said and {"120", "810"} <= numbers_in(said)


def test_columns_side_by_side_each_get_their_own():
    noisy, true = release()
    other = release(2)[1]["count"]
    pairs = {"a_dp": noisy["count"], "a_sf": true["count"], "b_dp": noisy["count"], "b_sf": other}
    patterns = {"noisy_answer": "*_dp", "true_answer": "*_sf"}
    report = stored(noisy[["place"]].assign(**pairs), column=patterns, by="variable")
    assert annotated("place,a_dp,b_dp\nx,1200,1200\n", report) == [
        ["place", "a_dp", "b_dp", "margin_a_dp", "use_a_dp", "margin_b_dp", "use_b_dp"],
        ["x", "1200", "1200", "30", "dependable", "70", "dependable"],
    ]
    wide = {"true": 1200, "eps_1": 1203, "eps_0.1": 1230}
    report = stored(pd.DataFrame({"query": range(20), **wide}))
    assert annotated("query,eps_1,eps_0.1\nx,1200,1200\n", report)[1][3::2] == ["3", "30"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("place,total\na,1\n", 'no column "count"'),
        ("place,count\n", "no rows"),
        ("place,count\na,60\nb,60\nTotal,120\n", "adds up the rows"),
        ("count\n1\n", 'no column "place"'),
        ("place,age,count\na,old,1\n", "--ignore age"),
        ("place,count,Margin\na,1,2\n", 'already has a column "Margin"'),
        ("place,count,use\na,1,2\n", 'already has a column "use"'),
        ("place,count\na,1\nb,many\n", "line 3"),
        ("place,count,epsilon\na,1,3\n", 'epsilon "3"'),
    ],
)
def test_a_release_that_the_report_does_not_describe(report, text, words):
    said = refusal(text, report)
    assert "new.csv" in said
    assert words in said


def test_an_ignored_column_is_copied(report):
    rows = annotated("place,name,count\na,Ayr,120\n", report, ignore="name")
    assert rows[1] == ["a", "Ayr", "120", "20", "rough"]


def test_a_report_without_a_guide():
    errors = reporter.build(one_setting([1.0]), "errors", formats="json").paths["json"]
    assert "a table of errors" in refusal("place,count\na,1\n", errors)
    old = ROOT / "tests/released/0.1.0/gate/report.json"
    assert "an earlier release" in refusal("place,count\na,1\n", old)


def test_no_input_is_overwritten_and_a_refusal_leaves_the_earlier_copy(report):
    Path("new.csv").write_text("place,count\na,120\n")
    Path("link.csv").symlink_to(report)
    for out in ("new.csv", "./x/../new.csv", "link.csv", "out.xlsx"):
        Path("x").mkdir(exist_ok=True)
        done = call("annotate", "new.csv", "--report", report, "-o", out)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    done = call("annotate", "new.csv", "--report", report, "-o", "out.csv")
    assert done.stdout == "Wrote 1 row to out.csv.\n  rough: 1\nIts legend is out.csv.legend.txt.\n"
    assert "not themselves protected" in done.stderr
    bad = run("annotate", "-", "--report", report, "-o", "out.csv", input="place,count\na,x\n")
    assert bad.returncode == 2
    assert Path("out.csv").read_text() == "place,count,margin,use\na,120,20,rough\n"


def test_explain_says_the_same_in_words(report):
    said = call("explain", "--report", report, "--answer", "1,200").stdout
    assert {"1,200", "30", "19", "20", "1,000", "1,499"} <= numbers_in(said)
    assert "dependable" in said and "run low" in said
    assert "not tested" in call("explain", "--report", report, "--answer", 420).stdout
    for arguments in ([], ["--answer", "nan"], ["--answer", 1, "--error", 1]):
        assert call("explain", "--report", report, *arguments).returncode == 2


def test_explain_goes_by_the_focus_unless_told(two_budgets):
    asked = ("explain", "--report", two_budgets, "--answer", 1200)
    assert "60" in numbers_in(call(*asked).stdout)
    assert "30" in numbers_in(call(*asked, "--focus", "epsilon=1").stdout)
