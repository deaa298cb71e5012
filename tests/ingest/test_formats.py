"""Every format and frame gives the figures that the same table gives as CSV."""

import gzip
import hashlib
import io
import json
import os
import pickle
import sys
import threading
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import reporter
from tests.ingest.helpers import (
    assert_same,
    errors,
    evaluation,
    hints,
    inferred,
    read,
    refusal,
    write,
)

FRAME = evaluation(queries=6)
FRAME.loc[3, "noisy_answer"] = np.nan
WRITERS = {
    "a.tsv": lambda name: FRAME.to_csv(name, sep="\t"),
    "a.csv.gz": FRAME.to_csv,
    "A.PARQUET": FRAME.to_parquet,
    "parquet_without_suffix": FRAME.sample(frac=1, random_state=0).to_parquet,
    "a.xlsx": lambda name: FRAME.to_excel(name, startrow=2, startcol=1, index=False),
    "merged.xlsx": FRAME.set_index(["algorithm", "epsilon", "trial"]).to_excel,
    "a.jsonl": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "lines.json.gz": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "lists.json": lambda name: write(
        name, json.dumps(pl.from_pandas(FRAME).to_dict(as_series=False))
    ),
    **{
        f"{orient}.json": lambda name, orient=orient: FRAME.to_json(name, orient=orient, indent=1)
        for orient in ("records", "columns", "index", "split", "table")
    },
}
FRAMES = {
    "pandas": lambda: FRAME,
    "indexed": lambda: FRAME.set_index(["algorithm", "query"]),
    "categories": lambda: FRAME.astype({"algorithm": "category", "epsilon": "category"}),
    "nullable": FRAME.convert_dtypes,
    "float32 budget": lambda: FRAME.astype({"epsilon": "float32"}),
    "objects": lambda: FRAME.astype(object),
    "polars": lambda: pl.from_pandas(FRAME),
    "lazy polars": lambda: pl.from_pandas(FRAME).lazy(),
    "arrow": lambda: pa.table(FRAME),
    "arrow stream": lambda: pa.table(FRAME).to_reader(),
}


@pytest.fixture(scope="module")
def as_csv(tmp_path_factory):
    """The report on FRAME as a plain CSV, which every other format must match."""
    path = tmp_path_factory.mktemp("clean") / "clean.csv"
    FRAME.to_csv(path, index=False)
    return read(path)


@pytest.mark.parametrize("name", WRITERS)
def test_format(name, as_csv):
    WRITERS[name](name)
    report = read(name)
    assert_same(report, as_csv)
    [source] = report.inputs
    digest = hashlib.sha256(Path(name).read_bytes()).hexdigest()
    assert (source.name, source.sha256, source.rows) == (name, digest, len(FRAME))
    assert report.reading.unused_columns == ()


@pytest.mark.parametrize("name", FRAMES)
def test_frame(name, as_csv):
    report = read(FRAMES[name]())
    assert_same(report, as_csv)
    assert report.inputs[0].sha256 is None


def test_standard_input(as_csv, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FRAME.to_parquet())))
    report = read("-")
    assert_same(report, as_csv)
    assert report.inputs[0].name == "standard input"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FRAME.to_parquet())))
    assert reporter.analyze("-").input_paths == ()
    assert "not both" in refusal("-", truth="-")


def test_a_named_pipe(as_csv):
    os.mkfifo("pipe")
    threading.Thread(target=FRAME.to_csv, args=["pipe"], daemon=True).start()
    assert_same(read("pipe"), as_csv)


def test_a_partitioned_folder_however_it_is_named(as_csv, monkeypatch):
    FRAME.to_parquet("runs", partition_cols=["algorithm", "epsilon", "trial"])
    for litter in ("_SUCCESS", ".part.crc", "notes.md"):
        write(f"runs/{litter}", "")
    report = read("runs")
    assert_same(report, as_csv)
    assert_same(read("runs/**/*.parquet"), as_csv)
    assert "notes.md" in hints("runs")[0]
    assert report.inputs[0].name.startswith("runs/algorithm=Flat/epsilon=0.1/trial=0/")
    assert len(reporter.analyze("runs").input_paths) == len(report.inputs) == 12
    with_frame = reporter.analyze(["runs", FRAME.assign(algorithm=FRAME["algorithm"] + "2")])
    assert len(with_frame.input_paths) == 12
    monkeypatch.chdir("runs")
    again = read(".")
    assert (again.inputs, again.reading) == (report.inputs, report.reading)


def test_the_account_names_no_query_and_no_folder_above_the_input():
    write("private/runs/clinic=Elm/part-0.csv", "count\n6\n")
    truth = write("private/true.csv", "For Elm only\nclinic,count\nElm,5\n")
    Path("private").rename("private=1")
    report = read("private=1/runs", truth=truth.replace("/", "=1/"), scale=9)
    assert errors(report) == [[1]]
    account = repr((report.inputs, report.reading))
    assert "Elm" not in account and "private" not in account


def test_sources_do_not_depend_on_the_order_given():
    files = write("x/a.csv", "scale,mae\n9,1\n"), write("y/a.csv", "n;mae\n9;2\n")
    forward, backward = read(*files), read(*files[::-1])
    assert (forward.inputs, forward.reading) == (backward.inputs, backward.reading)


@pytest.mark.parametrize("name", ["it's [1]*?.csv", "a{b},c%20\\.csv", "击.csv", "\udcff.csv"])
def test_paths_and_headers_stay_text(name):
    write("it's 1x.csv", "a decoy that the name would match as a pattern")
    by = "x\"; DROP TABLE kept0; --'"
    frame = pd.DataFrame({by: ["'${a}\\"], "scale": 9, "true": 1, "noisy": 3})
    frame.to_csv(name, index=False)
    report = read(name, by=(by,))
    assert (report.settings[0].by, errors(report)) == ({by: "'${a}\\"}, [[2]])


def test_parquet_columns_may_have_the_engines_own_names():
    for name, noisy in (("a_run1.parquet", 2), ("a_run2.parquet", 4)):
        columns = {"file_index": 7, "file": "x", "c3": 0, "true": [1], "noisy": noisy}
        pd.DataFrame(columns).to_parquet(name)
    assert errors(read("a_*", scale=9)) == [[1, 3]]


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("none.csv", "does not exist"),
        ("*.none", "matches no file"),
        ("empty", "holds no CSV"),
        ("delta", "Delta table"),
        ("https://example.invalid/a.csv", "--spark"),
        (object(), "cannot be read"),
    ],
)
def test_what_is_no_input(path, says):
    Path("empty").mkdir()
    Path("delta/_delta_log").mkdir(parents=True)
    assert says in refusal(path)


def test_json_with_shared_values_late_columns_and_counts_by_key():
    results = [{"query": "a", "true": 4}, {"query": "b", "true": 1, "noisy": 3}]
    write("a.json", json.dumps({"scale": 9, "epsilon": 1, "results": results}))
    assert errors(read("a.json")) == [[3]]
    files = write("r.json", '{"a": 6, "b": 1}'), write("t.json", '{"b": 4, "a": 5}')
    assert errors(read(files[0], truth=files[1], scale=9)) == [[2]]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.json", '[{"scale": 9, "mae": 1},\n{"scale": 9 "mae": 1}]', "line 2, column 13"),
        ("a.json", '[{"scale": 9, "mae": 1}, {"scale": 9, "mae": NaN}]', "record 2"),
        ("a.json", '[{"scale": 9, "mae": true}]', "not a number"),
        ("a.json", '[{"scale": 9, "mae": 1, "mae": 2}]', '"mae" twice'),
        ("a.json", '[{"scale": 9, "mae": 1}, 7]', "record 2"),
        ("a.json", "[]", "no rows"),
        ("a.jsonl", '{"scale": 9, "mae": 1}\n\n{"scale": 9, "mae": "x"}\n', "line 3"),
        ("a.jsonl", '{"scale": 9, "mae": 1}\n{"scale": 9, "ma', "line 2"),
    ],
)
def test_bad_json_is_placed(name, content, says):
    assert says in refusal(write(name, content))


def workbook(**sheets):
    """Saves the rows of each sheet in a.xlsx, and returns that name."""
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


def test_a_sheet_is_chosen_only_if_no_other_could_be_meant():
    first, second = ([["dataset", "scale", "mae"], [2026, 9, error]] for error in (1, 2))
    report = read(workbook(Notes=[["Read me"]], First=first))
    assert (inferred(report), report.settings[0].dataset) == ({"sheet": "First"}, "2026")
    assert "--sheet" in refusal(workbook(First=first, Second=second))
    assert errors(read("a.xlsx", sheet="Second")) == [[2]]
    assert '"First", "Second"' in refusal("a.xlsx", sheet="Third")


@pytest.mark.parametrize(("cell", "says"), [("#DIV/0!", "#DIV/0!"), ("=A2+1", "never calculated")])
def test_a_broken_cell_is_not_a_dropped_answer(cell, says):
    message = refusal(workbook(Data=[["true", "noisy"], [1, 2], [3, cell]]), scale=9)
    assert "row 3" in message and says in message


def test_pickles_are_never_loaded():
    class Trap:
        """Makes a folder if it is ever unpickled."""

        def __reduce__(self):
            return os.mkdir, ("sprung",)

    np.save("a.npy", np.array([Trap()]), allow_pickle=True)
    for name in ("a.npy", write("a.pkl", pickle.dumps(Trap()))):
        assert "pickled" in refusal(name)
    assert not Path("sprung").exists()


@pytest.mark.parametrize("name", ["a.csv.gz", "A.PARQUET", "a.xlsx", "records.json", "a.npy"])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.99])
def test_a_truncated_file_is_refused(name, share):
    WRITERS.get(name, lambda name: np.save(name, np.ones(99)))(name)
    whole = Path(name).read_bytes()
    message = refusal(write(name, whole[: int(len(whole) * share)]))
    assert message.startswith(name) and "cut short" in message


def test_damage_inside_a_file_is_refused():
    packed = bytearray(gzip.compress(b"scale,mae\n9,1\n", compresslevel=0))
    packed[-10] ^= 2
    assert "damaged" in refusal(write("a.csv.gz", bytes(packed)))
    FRAME.to_parquet("good.parquet")
    content = Path("good.parquet").read_bytes()
    write("bad.parquet", content[:4] + b"\xff" * 400 + content[404:])
    assert refusal("good.parquet", "bad.parquet").startswith("bad.parquet is not a whole Parquet")
