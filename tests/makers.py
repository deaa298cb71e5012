"""Inputs whose figures are known, and ways to read what reporter makes of them."""

import contextlib
import html
import io
import itertools
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

import reporter
from reporter.api.analyzing import quietly
from reporter.api.verifying import verify_report
from reporter.cli.main import main

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_inputs"
MASTER = "local[2]"  # of Spark
SCALES = (1000, 10_000, 100_000)
EPSILONS = (0.01, 0.1, 1.0)
# Mean 1, and standard error √(0.001 ÷ 20) ≈ 0.00707.
WOBBLE = (0.98, 0.99, 1.0, 1.01, 1.02)


def laplace(scale, epsilon):
    """The mean absolute error of Laplace noise."""
    return 1 / epsilon


def sweep(error=laplace, scales=SCALES, epsilons=EPSILONS, wobble=WOBBLE, **labels):
    """Errors over a grid, a row per trial. `error(scale, epsilon)` is the mean absolute error."""
    return pd.DataFrame(
        {**labels, "scale": n, "epsilon": e, "trial": trial, "mean_abs_error": error(n, e) * factor}
        for n, e in itertools.product(scales, epsilons)
        for trial, factor in enumerate(wobble)
    )


def one_setting(errors, scale=1000, epsilon=1.0, **labels):
    """A single setting whose trials have these mean absolute errors."""
    return sweep(lambda *_: 1.0, [scale], [epsilon], errors, **labels)


def answers(true, *trials, scale=10_000, epsilon=1.0, **labels):
    """A row per query and trial. A noisy answer of None was dropped."""
    return pd.DataFrame(
        {
            **labels,
            "scale": scale,
            "epsilon": epsilon,
            "trial": trial,
            "query": f"secret-query-{place}",
            "true_answer": true[place],
            "noisy_answer": noisy[place],
        }
        for trial, noisy in enumerate(trials)
        for place in range(len(true))
    )


def together(*frames):
    """The rows of several inputs, as one."""
    return pd.concat(frames, ignore_index=True)


def report_of(frame, **options):
    """The report on an input, without any document being written."""
    return reporter.analyze(frame, **options).report


def codes(report):
    """The codes of a report's warnings, in order."""
    return [warning.code for warning in report.warnings]


def text_of(path):
    """What a reader of the HTML sees, alt texts included."""
    page = re.sub(r"<style>.*?</style>", "", Path(path).read_text("utf-8"), flags=re.S)
    page = re.sub(r'<img [^>]*alt="([^"]*)">', r" \1 ", page)
    page = re.sub(r"</?(b|span|a)\b[^>]*>", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def run(*arguments, cwd=None, env=None, **more):
    """Runs the command line as a process. Prefer `call` unless the process is the subject."""
    command = [sys.executable, "-m", "reporter", *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, **more)


def call(*arguments, cwd=None, env=None):
    """Runs the command line in this process, which spares loading the libraries again."""
    command = ["reporter", *map(str, arguments)]
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(cwd or "."),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
        mock.patch.dict(os.environ, {name: str(value) for name, value in (env or {}).items()}),
        mock.patch("sys.argv", command),
        # These two would outlast the command.
        mock.patch("signal.signal"),
        mock.patch("gc.freeze"),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    code = stop.value.code or 0
    return subprocess.CompletedProcess(command, code, stdout.getvalue(), stderr.getvalue())


def verification(report, *inputs):
    """What `reporter verify` finds, before it is put into words."""
    _, result = verify_report(Path(report), list(map(str, inputs)), None, None, quietly)
    return result


def slow(*values):
    """A case of a parametrized test that only `make test-slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


def saved(frame, path):
    """The path, once the frame is written there as CSV."""
    frame.to_csv(path, index=False)
    return path
