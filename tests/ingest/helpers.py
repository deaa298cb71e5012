"""Short ways to write inputs, analyze them and compare the figures."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import reporter

HEADER = "scale,epsilon,trial,query,true_answer,noisy_answer\n"


def write(name, content, encoding="utf-8"):
    """The name, once text or bytes are written to that file."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def read(*inputs, **options):
    """The report on the inputs."""
    return reporter.analyze(list(inputs), **options).report


def hints(*inputs, **options):
    """The hints that the analysis of the inputs gives."""
    return reporter.analyze(list(inputs), **options).hints


def refusal(*inputs, **options):
    """The message with which the inputs are refused, which must be one line."""
    with pytest.raises(reporter.InputError) as caught:
        read(*inputs, **options)
    message = str(caught.value)
    assert "\n" not in message
    return message


def errors(report):
    """Each trial's mean absolute error, smallest first, in a list per setting."""
    return [_trial_errors(setting) for setting in report.settings]


def _trial_errors(setting):
    mean = setting.mean_abs_error
    if not setting.standard_error:
        return [mean] * setting.trials
    # Two trials lie one standard error from their mean. More could not be told from a report.
    assert setting.trials == 2
    return [round(mean + sign * setting.standard_error * setting.scale, 12) for sign in (-1, 1)]


def roles(report, layout=0):
    """The role that each column was given, by its name."""
    return {use.name: use.role for use in report.reading.layouts[layout].columns}


def inferred(report):
    """What was inferred in reading, by its subject."""
    layouts = report.reading.layouts
    return {found.subject: found.value for layout in layouts for found in layout.inferences}


def assert_same(first, second, rtol=0):
    """Checks that two reports agree in every figure of every setting."""
    ours, theirs = _figures(first), _figures(second)
    assert ours == {
        path: pytest.approx(value, rel=rtol, abs=0) if isinstance(value, float) else value
        for path, value in theirs.items()
    }


def _figures(report):
    return dict(_leaves([asdict(setting) for setting in report.settings]))


def _leaves(value, path=()):
    if isinstance(value, dict | list | tuple):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, name))
    else:
        yield path, value


def evaluation(queries=40, trials=3, seed=0):
    """Answers with Laplace noise for two algorithms and two budgets, as a pandas frame."""
    import pandas as pd

    random = np.random.default_rng(seed)
    grid = [["Flat", "NA"], [0.1, 1.0], range(trials), range(queries)]
    names = ["algorithm", "epsilon", "trial", "query"]
    frame = pd.MultiIndex.from_product(grid, names=names).to_frame(index=False)
    frame["scale"] = 100_000
    frame["true_answer"] = (10 ** random.uniform(-1, 4, queries)).astype(int)[frame["query"]]
    noise = random.laplace(0, 1 / frame["epsilon"])
    frame["noisy_answer"] = (frame["true_answer"] + noise).round(6)
    return frame
