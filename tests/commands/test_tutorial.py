"""The tutorial works as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.makers import ROOT, SAMPLES


@pytest.mark.slow
def test_every_command_succeeds(tmp_path):
    (tmp_path / SAMPLES.name).symlink_to(SAMPLES)
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.S))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^Verdict: (\w+)\.", done.stdout, re.M) == ["fail", "pass"]
    (quoted,) = re.findall(r"```text\n(.*?)```", page, re.S)
    assert " ".join(quoted.split()) in done.stdout
    made = ("review/report.pdf", "brief/report.docx", "brief-es/report.pdf", "annotated.csv")
    assert all((tmp_path / "output" / "tutorial" / name).is_file() for name in made)
