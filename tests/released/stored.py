"""Ways to read what a release stored, and to compare today's output with it.

Each folder here was made by the release that it is named after, and is never made again. Later
releases add fields and rewrite sentences, so the tests ask for figures and verdicts, not wording.
"""

import contextlib
import json
import runpy
import shutil
from pathlib import Path
from unittest import mock

import jinja2
import pandas as pd
from pypdf import PdfReader

RELEASED = Path(__file__).parent
EDITIONS = ("audit", "review", "plain")


def short_name(path):
    return f"{path.parent.name}/{path.name}"


def stored_json(path):
    """The fields of a report.json, or of the one attached to a PDF."""
    if path.suffix == ".pdf":
        return json.loads(PdfReader(path).attachments["report.json"][0])
    return json.loads(path.read_bytes())


def assert_kept(old, new):
    """Asserts that `new` holds all of `old`. It may have further keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_kept(value, new[key])
    elif isinstance(old, list):
        for old_item, new_item in zip(old, new, strict=True):
            assert_kept(old_item, new_item)
    else:
        assert old == new


def assert_columns_kept(old_path, new_path, corrected=()):
    """Asserts that a CSV file starts with the old one's columns, which hold the same values."""
    old, new = pd.read_csv(old_path), pd.read_csv(new_path)
    assert list(new)[: len(old.columns)] == list(old)
    kept = old.columns.drop(list(corrected))
    pd.testing.assert_frame_equal(new[kept], old[kept], rtol=1e-12, atol=0)


def run_program(program, argument, folder):
    """Runs a user's program in `folder`, in this process."""
    with contextlib.chdir(folder), mock.patch("sys.argv", [str(program), str(argument)]):
        runpy.run_path(str(program), run_name="__main__")


def template_names(folder):
    return jinja2.FileSystemLoader(folder).list_templates()


def copy_templates(folder, prefix, destination):
    """Copies the templates whose names start with `prefix`, as a user does to change them."""
    for name in template_names(folder):
        if name.startswith(prefix):
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / name, destination / name)
    return destination
