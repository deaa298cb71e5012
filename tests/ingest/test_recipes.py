"""The OpenDP recipe in docs/recipes.md, run as it is printed."""

import importlib.util
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.makers import call
from tests.tools import require

PAGE = Path(__file__).resolve().parents[2] / "docs" / "recipes.md"


def test_the_opendp_recipe_gives_a_report():
    require(importlib.util.find_spec("opendp") is not None, "opendp")
    section = PAGE.read_text(encoding="utf-8").split("## OpenDP")[1]
    script, command = re.findall(r"```\w+\n(.*?)```", section, re.S)[:2]
    subprocess.run([sys.executable, "-c", script], check=True)
    program, *arguments = shlex.split(command)
    assert program == "reporter"
    assert call(*arguments, "--format", "json", "-o", "out").returncode == 0

    settings = json.loads(Path("out/report.json").read_text(encoding="utf-8"))["settings"]
    assert sorted(setting["epsilon"] for setting in settings) == [0.01, 0.1, 1]
    for setting in settings:
        assert (setting["scale"], setting["trials"], setting["queries"]) == (2000, 10, 4)
        # OpenDP cannot be seeded. Laplace error averages 1 / ε, and 40 draws stay well within this.
        assert 0.1 < setting["mean_abs_error"] * setting["epsilon"] < 4
