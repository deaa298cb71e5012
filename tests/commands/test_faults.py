"""Whatever goes wrong, the earlier report and the inputs stay as they were."""

import errno
import os
import signal
import subprocess
import sys
import time

import pytest

import reporter
from tests.makers import SAMPLES, call, one_setting, run, saved

TWO = SAMPLES / "two_datasets.csv"


def contents(folder):
    """The bytes of each file in a folder, by name."""
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path):
    """The contents of a report that already lies in the output folder."""
    reporter.build(one_setting([1]), tmp_path / "out", formats="json,csv,md")
    return contents(tmp_path / "out")


def test_without_pango_the_other_formats_are_written(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('advice')\nraise OSError('no libpango')")
    done = run("build", TWO, "-o", tmp_path / "out", env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 4
    assert "Install it with: " in done.stderr
    assert "advice" not in done.stdout + done.stderr
    assert set(contents(tmp_path / "out")) == {
        "report.html",
        "report.json",
        "errors.csv",
        "summary.md",
    }


def test_a_bug_is_exit_4_without_a_traceback(tmp_path):
    (tmp_path / "duckdb.py").write_text("raise KeyError('surprise')")
    done = run("build", TWO, "--format", "json", cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (4, 1)
    assert "bug in reporter" in done.stderr


def test_a_full_disk_replaces_nothing(tmp_path, earlier, monkeypatch):
    room = iter([True, True, False])

    def fsync(_):
        if not next(room):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("reporter.render.files.os.fsync", fsync)
    with pytest.raises(reporter.UnfinishedError, match="No space left"):
        reporter.build(TWO, tmp_path / "out", formats="json,csv,md")
    assert contents(tmp_path / "out") == earlier


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_leaves_the_earlier_report_and_no_temporary_files(
    tmp_path, earlier, number
):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "reporter", "build", "-", "-o", tmp_path / "out"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,  # held open, so that the build is surely still running
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as build:
        while len(list(scratch.glob("reporter*"))) < 2 and build.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        build.send_signal(number)
        assert build.wait(60) == 128 + number
        assert b"Traceback" not in build.stderr.read()
    assert contents(tmp_path / "out") == earlier
    assert list(scratch.iterdir()) == []


def test_a_bad_cell_replaces_nothing(tmp_path, earlier):
    (tmp_path / "bad.csv").write_text("scale,mean_abs_error\n10,1\n10,many\n")
    done = call("build", tmp_path / "bad.csv", "-o", tmp_path / "out")
    assert done.returncode == 2
    assert "bad.csv" in done.stderr and "line 3" in done.stderr
    assert contents(tmp_path / "out") == earlier


@pytest.mark.parametrize("role", ["input", "link", "stored", "previous"])
def test_an_input_is_never_overwritten(tmp_path, earlier, role):
    out = tmp_path / "out"
    saved(one_setting([1]), out / "errors.csv")
    (tmp_path / "link.csv").symlink_to(out / "errors.csv")
    before = contents(out)
    inputs = {
        "input": out / "errors.csv",
        "link": tmp_path / "link.csv",
        "stored": out / "report.json",
    }
    previous = out / "report.json" if role == "previous" else None
    with pytest.raises(reporter.InputError, match="never overwritten"):
        reporter.build(inputs.get(role, TWO), out, previous=previous)
    assert contents(out) == before
