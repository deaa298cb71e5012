"""The environments that `make environments` installs, each with reporter beside other libraries."""

import os
import re
import subprocess

from tests.makers import ROOT
from tests.tools import TOOLS, require


def code_blocks(page, heading):
    """The blocks of code under a heading of a page in docs/."""
    section = (ROOT / "docs" / page).read_text("utf-8").split(f"# {heading}\n")[1].split("\n#")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.S)


def run_in(environment, *command, cwd):
    """What the command prints, run as if that environment had been activated."""
    folder = TOOLS / environment
    require((folder / "installed").exists(), f"the {environment} environment (`make environments`)")
    variables = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=900
    )
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stdout
