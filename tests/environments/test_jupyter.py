"""The Python API in a real Jupyter kernel."""

import importlib.util

import pytest
from jupyter_client.manager import run_kernel

from tests.makers import answers, saved
from tests.pdf import pdf_pages
from tests.tools import require

pytestmark = pytest.mark.slow

CELL = """
import reporter
analysis = reporter.analyze("answers.csv")
reporter.write(analysis, "out", audience="plain", title="From a notebook")
float(analysis.table["mean_abs_error"].item())
"""


def test_a_kernel_without_ipywidgets_analyzes_and_writes(tmp_path):
    require(importlib.util.find_spec("ipywidgets") is None, "an environment without ipywidgets")
    saved(answers([100, 200], [103, 195]), tmp_path / "answers.csv")
    messages = []
    with run_kernel(cwd=str(tmp_path)) as kernel:
        reply = kernel.execute_interactive(CELL, output_hook=messages.append, timeout=300)

    assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
    shown = [m["content"] for m in messages if m["msg_type"] not in ("status", "execute_input")]
    assert len(shown) == 1, "nothing but the cell's value, such as a progress bar or a warning"
    assert float(shown[0]["data"]["text/plain"]) == pytest.approx((3 + 5) / 2)
    assert "From a notebook" in pdf_pages(tmp_path / "out/report.pdf")[0]
