"""Recipes in docs/recipes.md, run as printed. What to expect comes from what was released."""

import json
import re

import numpy as np
import pytest

from tests.environments.installed import code_blocks, run_in

pytestmark = pytest.mark.slow


def settings_from(heading, folder):
    """The settings in report.json, after running the recipe under a heading."""
    script, command = code_blocks("recipes.md", heading)
    run_in("smartnoise", "python", "-c", script, cwd=folder)
    run_in("smartnoise", "sh", "-c", f"{command.strip()} --format json -o out", cwd=folder)
    return json.loads((folder / "out/report.json").read_text("utf-8"))["settings"]


def test_pipelinedp_keeps_the_null_key(tmp_path):
    [setting] = settings_from("PipelineDP", tmp_path)
    printed = (tmp_path / "counts_eps1.0.csv").read_text("utf-8")
    released = dict(re.findall(r", '?(0-17|18\+|None).*count=([-\d.e]+)", printed))
    true = {"0-17": 1200, "18+": 700, "None": 100}
    misses = [abs(float(released[band]) - count) for band, count in true.items()]
    assert (setting["scale"], setting["epsilon"], setting["queries"]) == (2000, 1, 3)
    assert setting["mean_abs_error"] == pytest.approx(sum(misses) / 3)


def test_diffprivlib(tmp_path):
    settings = settings_from("diffprivlib", tmp_path)
    assert sorted(setting["epsilon"] for setting in settings) == [0.01, 0.1, 1]
    for setting in settings:
        released = np.load(tmp_path / f"hist_eps{float(setting['epsilon'])}.npy")
        assert (setting["scale"], setting["trials"], setting["queries"]) == (2000, 20, 40)
        assert setting["mean_abs_error"] == pytest.approx(np.abs(released - 2000 / 40).mean())


def test_synthetic_records(tmp_path):
    settings = settings_from("Synthetic records", tmp_path)
    # 500 men of 30 became women of 40: both sexes are off, and two of four cells.
    found = {s["by"]["marginal"]: (s["queries"], s["mean_abs_error"]) for s in settings}
    assert found == {"sex": (2, 500), "sex by age": (4, 250)}
