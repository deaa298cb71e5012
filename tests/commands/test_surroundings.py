"""A build neither depends on its surroundings nor changes them."""

import csv
import decimal
import json
import os
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pandas as pd
import pytest
from matplotlib import font_manager

import reporter
from tests.commands.test_faults import TWO, contents
from tests.makers import answers, call, one_setting, saved, sweep

DATE = "2001-09-09"
ESCAPE = "\x1b]0;title\x07\x9b31m"


def modes(folder):
    """The permissions of each file in a folder, by name."""
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_a_replaced_file_keeps_its_permissions(tmp_path, usual_umask):
    reporter.build(TWO, tmp_path, formats="json,csv")
    (tmp_path / "report.json").chmod(0o600)
    (tmp_path / "errors.csv").chmod(0o664)
    reporter.build(TWO, tmp_path, formats="json,csv,md")
    assert modes(tmp_path) == {"report.json": 0o600, "errors.csv": 0o664, "summary.md": 0o644}


def test_a_confidential_report_is_private_though_it_replaces_a_public_one(tmp_path, usual_umask):
    frame = answers([5, 50], [6, 48])
    reporter.build(frame, tmp_path, formats="json")
    reporter.build(frame, tmp_path, formats="json,html", show_queries=True)
    assert modes(tmp_path) == {"report.json": 0o600, "report.html": 0o600}


def test_a_full_disk_in_the_pdf_step_leaves_the_earlier_report_whole(tmp_path, monkeypatch):
    out = tmp_path / "out"
    reporter.build(one_setting([1]), out, formats="json,md")
    (out / "report.pdf").write_bytes(b"the earlier pages")
    earlier = contents(out)
    (tmp_path / "weasyprint.py").write_text("raise SystemExit('No space left on device')")
    monkeypatch.syspath_prepend(tmp_path)  # which the PDF's process takes over
    done = call("build", TWO, "-o", out)
    assert (done.returncode, done.stdout) == (4, "")
    assert "No space left on device. The earlier report is left as it was" in done.stderr
    assert contents(out) == earlier


def test_nohup_protects_a_build(tmp_path):
    command = [sys.executable, "-m", "reporter", "build", "-", "--format", "json", "-o", "out"]
    with subprocess.Popen(
        ["nohup", *command],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as build:
        while not list(tmp_path.glob("reporter*")) and build.poll() is None:
            time.sleep(0.05)
        build.send_signal(signal.SIGHUP)
        build.communicate(TWO.read_bytes(), timeout=120)
    assert build.returncode == 0
    assert (tmp_path / "out/report.json").exists()


def test_escape_codes_never_reach_the_terminal(tmp_path):
    labelled = saved(one_setting([1], dataset=f"x{ESCAPE}"), tmp_path / "labelled.csv")
    (tmp_path / f"bad{ESCAPE}.csv").write_text("scale,mean_abs_error\n10,many\n")
    path = reporter.build(labelled, tmp_path, formats="json").paths["json"]
    stored = json.loads(path.read_bytes())
    path.write_text(json.dumps(stored | {"options": {ESCAPE: 1}}))
    for arguments in (
        ["build", labelled, "--focus", "dataset=other"],
        ["build", labelled, "--format", "json", "-o", f"out{ESCAPE}"],
        ["build", f"bad{ESCAPE}.csv"],
        ["build", path],
        ["inspect", labelled],
    ):
        done = call(*arguments, cwd=tmp_path)
        printed = done.stdout + done.stderr
        assert "title" in printed and not set(printed) & set("\x1b\x07\x9b"), arguments


@pytest.mark.slow
def test_builds_in_threads_are_like_lone_ones_and_leave_no_global_changed(tmp_path):
    def globals_now():
        fonts = list(font_manager.fontManager.ttflist)
        return repr(dict.items(matplotlib.rcParams)), fonts, csv.field_size_limit()

    def build(source, folder):
        reporter.build(source, tmp_path / folder, formats="html,json,md", date=DATE)

    sources = [TWO, saved(sweep(), tmp_path / "sweep.csv")]
    before = globals_now()
    with ThreadPoolExecutor(4) as pool:  # two threads to a folder
        list(pool.map(build, sources * 2, ["0", "1"] * 2))
    assert globals_now() == before
    for place, source in enumerate(sources):
        build(source, f"alone {place}")
        assert contents(tmp_path / str(place)) == contents(tmp_path / f"alone {place}")


def test_the_callers_decimal_context_changes_nothing(tmp_path):
    frame = pd.DataFrame({"scale": [123_457], "epsilon": 0.125, "mean_scaled_error": 0.0125})
    reporter.build(frame, tmp_path / "usual", formats="html,json", date=DATE)
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_UP, traps=[decimal.Inexact]):
        reporter.build(frame, tmp_path / "coarse", formats="html,json", date=DATE)
    assert contents(tmp_path / "coarse") == contents(tmp_path / "usual")
    [setting] = json.loads((tmp_path / "coarse/report.json").read_bytes())["settings"]
    assert setting["mean_abs_error"] == 1543.2125


def test_on_windows_a_truth_glob_reaches_the_command_whole(tmp_path, monkeypatch):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    for key in "ab":
        (tmp_path / f"true_{key}.csv").write_text(f"key,count\n{key},10\n")
    (tmp_path / "noisy.csv").write_text("key,count\na,11\nb,13\n")
    arguments = "build noisy.csv --truth true_*.csv --scale 20 --format json -o out"
    monkeypatch.setattr("click.core.os", Windows())
    assert call(*arguments.split(), cwd=tmp_path).returncode == 0
    [setting] = json.loads((tmp_path / "out/report.json").read_bytes())["settings"]
    assert setting["mean_abs_error"] == 2
