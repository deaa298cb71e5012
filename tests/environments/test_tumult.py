"""The Tumult recipe in docs/recipes.md, run as printed, in one environment with Tumult."""

import json
import shlex

import pandas as pd
import pytest

from tests.environments.installed import code_blocks, run_in
from tests.pdf import pdf_pages

pytestmark = pytest.mark.slow

TRUE_COUNTS = {"north": 1200, "south": 700, "east": 100, "west": 0}


RELEASE, FROM_FILES, FROM_FRAMES = code_blocks("recipes.md", "Tumult Analytics")
IN_SPARK = code_blocks("spark.md", "Use")[1].splitlines()[0]
ON_A_CLUSTER = code_blocks("spark.md", "Use")[1].splitlines()[1]


@pytest.fixture(scope="module")
def folder(java_on_loopback, tmp_path_factory):
    """A folder in which the recipe has made its release, and a report from the frames."""
    folder = tmp_path_factory.mktemp("tumult")
    run_in("tumult", "python", "-c", RELEASE + FROM_FRAMES, cwd=folder)
    return folder


def checked_report(folder, out):
    """Tumult cannot be seeded, so the errors to expect come from what it released."""
    report = json.loads((folder / out / "report.json").read_text("utf-8"))
    assert sorted(setting["rho"] for setting in report["settings"]) == [0.0005, 0.05]
    for setting in report["settings"]:
        released = pd.read_parquet(folder / f"runs/rho={setting['rho']}")
        errors = (released["count"] - released["region"].map(TRUE_COUNTS)).abs()
        assert (setting["scale"], setting["trials"], setting["queries"]) == (2000, 3, 4)
        assert setting["mean_abs_error"] == pytest.approx(errors.mean())
    return report


def test_from_its_frames(folder):
    report = checked_report(folder, "output/frames")
    assert report["reading"]["engine"] == "Spark"
    assert report["versions"]["pyspark"].startswith("3.5.")
    assert "scaled error" in pdf_pages(folder / "output/frames/report.pdf")[0].lower()


@pytest.mark.parametrize(
    ("command", "engine"), [(FROM_FILES, "DuckDB"), (IN_SPARK, "Spark")], ids=["files", "--spark"]
)
def test_from_its_files(folder, command, engine):
    run_in("tumult", *shlex.split(command), "--format", "json", "-o", engine, cwd=folder)
    assert checked_report(folder, engine)["reading"]["engine"] == engine


def test_from_its_urls(folder):
    command = ON_A_CLUSTER.replace("hdfs:///dp", folder.as_uri()).replace("yarn", "local[2]")
    run_in("tumult", *shlex.split(command), "--format", "json", "-o", "urls", cwd=folder)
    assert checked_report(folder, "urls")["reading"]["engine"] == "Spark"
