"""Finds the programs that some tests need beside Python."""

import os
from pathlib import Path

import pytest

# Where `make tools` puts veraPDF and axe-core.
TOOLS = Path(__file__).resolve().parent.parent / ".tools"


def require(condition: bool, what: str) -> None:
    """Skip the test for lack of `what`; in CI, where all is installed, fail it instead."""
    if condition:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")
