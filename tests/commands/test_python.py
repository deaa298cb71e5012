"""The Python API."""

import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from markupsafe import escape
from matplotlib import font_manager

import reporter
from tests.makers import sweep
from tests.render.inputs import counts


def test_scaled_error_of_numbers_and_of_unsigned_arrays():
    assert reporter.scaled_error(216, 316, scale=1000) == 0.1
    true, noisy = np.array([10, 20], dtype=np.uint32), np.array([9, 23], dtype=np.uint32)
    assert reporter.scaled_error(true, noisy, scale=100).tolist() == [0.01, 0.03]


@pytest.mark.parametrize(
    "arguments",
    [
        (1, 2, 0),
        ([1, 2], [1, 2, 3], 10),
        ([[1], [2]], [1, 2], 10),
        (1, np.nan, 10),
        (pd.Series([1, 2], index=["a", "b"]), pd.Series([2, 1], index=["b", "a"]), 10),
    ],
)
def test_scaled_error_refuses_what_it_would_get_wrong(arguments):
    with pytest.raises(reporter.InputError):
        reporter.scaled_error(*arguments)


def test_an_analysis_has_a_table_and_shows_itself_in_a_notebook(tmp_path):
    analysis = reporter.analyze(sweep(dataset="<i>"))
    table = analysis.table
    assert (table.mean_scaled_error * table.scale * table.epsilon).tolist() == pytest.approx(
        [1] * 9
    )
    assert (
        escape(reporter.write(analysis, tmp_path, formats="json").headline)
        in analysis._repr_html_()
    )
    assert "&lt;i&gt;" in analysis._repr_html_()
    assert repr(analysis).startswith("<Analysis of 9 settings")


def test_an_unknown_keyword_names_the_nearest():
    with pytest.raises(reporter.InputError, match="'scale'"):
        reporter.analyze(sweep(), scael=5)


def test_importing_loads_no_library():
    code = "import sys, reporter; print({'numpy', 'matplotlib', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_drawing_neither_follows_nor_changes_the_users_matplotlib(tmp_path):
    plain = reporter.build(sweep(), tmp_path / "a", formats="html").paths["html"].read_bytes()
    with matplotlib.rc_context({"axes.facecolor": "red", "font.size": 30}):
        before = dict(matplotlib.rcParams), list(font_manager.fontManager.ttflist)
        styled = reporter.build(sweep(), tmp_path / "b", formats="html").paths["html"].read_bytes()
        assert (dict(matplotlib.rcParams), font_manager.fontManager.ttflist) == before
    assert styled == plain


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    (home / "report.toml").write_text('title = "At home"')
    counts((40, 1200, 12)).to_csv(home / "counts.csv", index=False)

    reporter.build("~/counts.csv", "~/first", config="~/report.toml", formats="json")
    stored = "~/first/report.json"
    analysis = reporter.analyze(stored)
    reporter.write(analysis, "~/second", config="~/report.toml", previous=stored, formats="json")

    assert analysis.config.title == "At home"
    assert reporter.lookup(stored).count(1200).use == "dependable"
    assert (home / "second" / "report.json").exists()
    assert not (tmp_path / "~").exists()
