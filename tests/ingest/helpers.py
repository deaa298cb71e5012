"""Short ways to write inputs, read them and compare the tallies."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.read import read_tallies

HEADER = "scale,epsilon,trial,query,true_answer,noisy_answer\n"


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def read(*inputs, truth=None, tolerance=0.1, worst=0, **options):
    return read_tallies(
        inputs, truth, InputOptions(**options), tolerance=tolerance, worst_queries=worst
    )


def refusal(*inputs, **options):
    with pytest.raises(InputError) as caught:
        read(*inputs, **options)
    message = str(caught.value)
    assert "\n" not in message
    return message


def errors(tallies):
    """Each trial's mean absolute error, in a list per setting."""
    trials = tallies.trials
    return [
        trials.mean_abs_error[trials.setting == index].tolist()
        for index in range(len(tallies.settings))
    ]


def roles(tallies, layout=0):
    return {use.name: use.role for use in tallies.reading.layouts[layout].columns}


def inferred(tallies):
    layouts = tallies.reading.layouts
    return {found.subject: found.value for layout in layouts for found in layout.inferences}


def assert_same(one, other, rtol=0.0):
    assert one.settings == other.settings
    for name in ("trials", "classes"):
        for field in fields(getattr(one, name)):
            ours, theirs = (getattr(getattr(side, name), field.name) for side in (one, other))
            assert ours.dtype == theirs.dtype, field.name
            np.testing.assert_allclose(ours, theirs, rtol=rtol, atol=0, err_msg=field.name)
    np.testing.assert_allclose(one.p95_abs_error, other.p95_abs_error, rtol=rtol, atol=0)
    assert one.uneven_trials.tolist() == other.uneven_trials.tolist()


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
