"""What each command prints, writes and exits with."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest

import reporter
from reporter.cli.commands import app
from reporter.narrative.explain import explain_view
from tests.makers import SAMPLES, call, one_setting, run, saved, sweep

TWO = SAMPLES / "two_datasets.csv"


def criterion(folder, limit):
    """A configuration file that limits the mean absolute error at ε = 1."""
    path = folder / "report.toml"
    path.write_text(f'[[criteria]]\nmetric = "mean_abs_error"\nmax = {limit}\nwhere.epsilon = 1\n')
    return path


def test_build_prints_the_headline_and_the_paths_and_nothing_else_in_a_pipe(tmp_path):
    done = run("build", TWO, cwd=tmp_path)
    names = ["report.html", "report.pdf", "report.json", "errors.csv", "summary.md"]
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[1:] == [f"  output/audit/{name}" for name in names]
    assert sorted(path.name for path in (tmp_path / "output/audit").iterdir()) == sorted(names)
    again = call("build", TWO, "--format", "json", "--quiet", cwd=tmp_path)
    assert again.stdout == ""
    assert "Left from an earlier build: output/audit/report.html" in again.stderr


def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "reporter", "build", TWO, "-o", tmp_path, "--format", "json"]
    subprocess.run(command, stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    assert b"Computing the figures" in os.read(screen, 100_000)
    os.close(screen)


@pytest.mark.parametrize(
    ("limit", "code", "word"), [(2, 0, "PASS"), (0.5, 1, "FAIL"), (1, 3, "INCONCLUSIVE")]
)
def test_the_verdict_is_the_exit_code_and_the_report_is_still_written(tmp_path, limit, code, word):
    arguments = saved(sweep(), tmp_path / "in.csv"), "--config", criterion(tmp_path, limit)
    checked = call("check", *arguments, cwd=tmp_path)
    assert (checked.returncode, checked.stdout.splitlines()[1].split()[0]) == (code, word)
    assert not (tmp_path / "output").exists()
    assert call("build", *arguments, "--format", "md", "-o", tmp_path).returncode == code
    assert f"**{word.capitalize()}**" in (tmp_path / "summary.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", TWO], "no criteria"),
        (["build", TWO, "--format", "xlsx"], "'xlsx' is not a format"),
        (["build", TWO, "--audience", "reveiw"], "'review'"),
        (["build", TWO, "--audience", "plain", "--format", "json"], "plain brief has no json"),
        (["build", TWO, "--audience", "plain", "--show-queries"], "never lists queries"),
        (["build", TWO, "--focus", "scale"], "--focus FIELD=VALUE"),
        (["build", TWO, "--date", "tomorrow"], "date"),
        (["build", TWO, "--scale", "many"], "'sum'"),
        (["build", TWO, "--previous", TWO], "not a whole report"),
        (["build", "absent.csv"], "absent.csv"),
        (["explain", "--error", "1", "--scale", "0"], "--scale"),
    ],
)
def test_bad_usage_is_one_line_with_exit_2_and_nothing_written(tmp_path, arguments, words):
    done = call(*arguments, cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert words in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("scale", "answer", "scaled_error", "level", "negligible"),
    [(1000, 216, 0.1, "high", False), (100_000, 21_600, 0.001, "slight", True)],
)
def test_explain(scale, answer, scaled_error, level, negligible):
    view = explain_view(100, scale, answer)
    assert (view.level, view.count.negligible) == (level, negligible)
    said = call("explain", "--error", 100, "--scale", scale, "--answer", answer).stdout
    assert f"0.216 ± {scaled_error}" in said
    assert ("negligible" in said) == negligible


def test_version_and_help():
    assert call("--version").stdout == f"reporter {reporter.__version__}\n"
    assert "--truth FILE" in call("build", "--help").stdout


@pytest.mark.parametrize("name", ["build", "inspect", "check", "init"])
def test_the_help_lists_each_option_once_under_a_heading(name):
    headings = {}
    heading = None
    for line in call(name, "--help").stdout.splitlines():
        if re.fullmatch(r"\w[\w ]+:", line):
            heading = line
        elif flag := re.match(r"  (?:-\w, )?(--[\w-]+)", line):
            assert flag[1] not in headings
            headings[flag[1]] = heading
    declared = {flag for option in app.commands[name].params for flag in option.opts}
    assert set(headings) == {"--help", *(flag for flag in declared if flag.startswith("--"))}
    assert headings["--epsilon"] == "What was run:"
    assert headings["--encoding"] == "How the files are written:"
    assert headings["--help"] == "Other options:"


def test_inspect_shows_roles_and_holes(tmp_path):
    frame = sweep().rename(columns={"epsilon": "Eps"}).query("not (scale == 1000 and Eps == 1)")
    shown = " ".join(call("inspect", saved(frame, tmp_path / "in.csv")).stdout.split())
    assert "Eps -> epsilon" in shown
    assert "40 rows in 8 settings, with 5 trials each" in shown
    assert "The grid has 1 hole: scale 1,000, epsilon 1" in shown


@pytest.mark.parametrize("given", [False, True])
def test_init_writes_a_configuration_that_works_and_never_replaces_one(tmp_path, given):
    saved(one_setting([0.5], algorithm='A "1"').drop(columns="scale"), tmp_path / "in.csv")
    inputs = ["in.csv"] if given else []
    assert call("init", *inputs, "--scale", 1000, cwd=tmp_path).returncode == 0
    assert "write min_trials = 1" in (tmp_path / "report.toml").read_text("utf-8")
    # Fitted to a single trial it passes; the general one asks for a second trial.
    assert call("check", "in.csv", "--config", "report.toml", cwd=tmp_path).returncode == (
        0 if given else 3
    )
    assert call("init", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], {"numpy", "duckdb", "pydantic", "rich", "jinja2"}),
        (["explain", "--error", "1", "--scale", "9"], {"numpy", "duckdb", "pydantic", "rich"}),
        (["build", TWO, "--format", "json"], {"matplotlib", "weasyprint", "pandas"}),
        (["check", "in.csv", "--config", "report.toml"], {"matplotlib", "weasyprint", "pandas"}),
    ],
)
def test_commands_load_only_what_they_need(tmp_path, arguments, unloaded):
    saved(sweep(), tmp_path / "in.csv")
    criterion(tmp_path, 2)
    done = run(*arguments, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in loaded
    assert not loaded & unloaded


def test_standard_input(tmp_path):
    assert (
        run("build", "-", "-o", tmp_path, "--format", "json", input=TWO.read_text()).returncode == 0
    )
    settings = json.loads((tmp_path / "report.json").read_bytes())["settings"]
    assert sorted(setting["mean_scaled_error"] for setting in settings) == [0.001, 0.1]
