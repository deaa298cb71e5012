"""The stated limits, and faults of the machine."""

import csv
import errno
import gzip
import signal
import subprocess
import sys
import tempfile
import threading

import numpy as np
import pandas as pd
import pytest

from reporter.errors import UnfinishedError
from reporter.ingest import limits
from reporter.ingest.engines.duck import duck
from reporter.ingest.engines.workspace import workspace
from tests.ingest.helpers import HEADER, errors, evaluation, read, refusal, write


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """An empty folder that takes all temporary files."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.mark.parametrize("columns", [{"mae": 1}, {"true": 1, "noisy": 1}])
def test_settings(columns):
    frame = pd.DataFrame({"scale": np.arange(1, 100_002), **columns})
    assert "more than 100,000 settings" in refusal(frame)


def test_as_many_settings_as_the_limit_are_read(monkeypatch):
    monkeypatch.setattr(limits, "SETTINGS", 4)
    assert len(read(evaluation()).settings) == 4


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.csv.gz"])
def test_line_length(name):
    content = b'{"scale": 9, "mae": 1}\n' * name.endswith("l") + b"x" * 10_000_001 + b"\n"
    assert "10 MB" in refusal(write(name, gzip.compress(content) if "gz" in name else content))


@pytest.mark.parametrize("rows_before", [0, 9000])
def test_a_long_line_within_the_limit_is_read(rows_before):
    rows = "".join(f"9,1,0,{query},1,2\n" for query in [*range(rows_before), "x" * 9_000_000])
    assert errors(read(write("a.csv", HEADER + rows))) == [[1]]


@pytest.mark.parametrize("rows_after", [10, 700_000])
def test_a_stray_quote_cannot_swallow_the_rest_of_a_long_file(rows_after):
    rows = [f"9,1,0,{query},1,2\n" for query in range(80_000 + rows_after)]
    rows[80_000] = '9,1,0,"x,1,2\n'
    assert refusal(write("a.csv", HEADER + "".join(rows))).startswith("a.csv, line 80002")


def test_json_depth():
    def nested(depth):
        inner = "[" * (depth - 2) + "]" * (depth - 2)
        return write("a.json", f'[{{"scale": 9, "mae": 1, "text": "{"[" * 99}", "x": {inner}}}]')

    assert errors(read(nested(64))) == [[1]]
    assert "deeper than 64" in refusal(nested(65))
    assert "deeper than 64" in refusal(nested(100_000))


def test_formats_that_are_read_whole(monkeypatch):
    frame = evaluation(queries=200)
    frame.to_json("a.json.gz", orient="records", indent=1)
    frame.to_json("a.jsonl", orient="records", lines=True)
    frame.to_excel("a.xlsx")
    np.save("a.npy", np.ones(30_000))
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 200_000)
    for name in ("a.json.gz", "a.xlsx", "a.npy"):
        assert "once unpacked" in refusal(name)
    assert len(read("a.jsonl").settings) == 4


def test_a_stray_cell_cannot_blow_up_a_sheet():
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("a.xlsx")
    assert "once unpacked" in refusal("a.xlsx")


def test_the_temporary_folder_is_private_and_always_removed(temporary):
    with workspace() as space:
        assert space.folder.stat().st_mode & 0o777 == 0o700
        read(write("a.csv.gz", gzip.compress(b"scale,mae\n9,1\n")))
        refusal(write("b.csv", "Title\nscale,mae\n9,x\n"))
        assert list(temporary.iterdir()) == [space.folder]
    assert not list(temporary.iterdir())


def test_the_next_run_removes_what_a_killed_one_left(temporary):
    script = (
        "from reporter.ingest.engines.workspace import *\nwith workspace(): os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", script], check=False)
    assert len(list(temporary.iterdir())) == 1
    read(write("a.csv", "scale,mae\n9,1\n"))
    assert not list(temporary.iterdir())


def test_ctrl_c_stops_a_long_query(temporary, request):
    # A test run in the background inherits a SIGINT that is ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(KeyboardInterrupt), workspace() as space, duck(space, joins=False) as engine:
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        engine.rows(f"SELECT max(hash(range)) FROM range({10**11})")
    assert not list(temporary.iterdir())


def test_a_full_disk_is_not_blamed_on_the_input(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(csv, "writer", full)
    with pytest.raises(UnfinishedError, match="TMPDIR"):
        read(write("a.csv", "Title\nscale,mae\n9,1\n"))


@pytest.mark.parametrize("setting", ["max_temp_directory_size = '1MB'", "temp_directory = ''"])
def test_running_out_of_room_to_spill_is_not_blamed_on_the_input(setting):
    with workspace() as space, duck(space, joins=False) as engine:
        engine.rows(f"SET memory_limit = '20MB'; SET {setting}")
        with pytest.raises(UnfinishedError, match="TMPDIR"):
            engine.materialize("SELECT hash(range) FROM range(20000000)")


def test_plain_files_load_no_library_that_they_do_not_need():
    evaluation().to_csv("a.csv")
    evaluation().drop(columns="true_answer").to_parquet("a.parquet")
    write("true.csv", "query,count\n0,1\nSão Paulo,2\n")
    script = """
import sys
import reporter
reporter.analyze("a.csv")
reporter.analyze("a.parquet", "true.csv")
slow = {"pandas", "pyarrow", "pyspark", "polars"}
print(sorted(slow & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "[]\n"
