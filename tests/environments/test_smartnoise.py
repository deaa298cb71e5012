"""One environment with SmartNoise SQL, which holds pandas and OpenDP to older versions."""

import json

import pytest

from tests.environments.installed import run_in

pytestmark = pytest.mark.slow

SCRIPT = """
import json

import pandas
import reporter
import snsql

records = pandas.DataFrame({"region": ["north"] * 1200 + ["south"] * 800})
table = {"row_privacy": True, "rows": 2000, "censor_dims": False, "region": {"type": "string"}}
privacy = snsql.Privacy(epsilon=0.1, delta=1e-6)
reader = snsql.from_df(records, privacy=privacy, metadata={"": {"main": {"records": table}}})
release = reader.execute_df("SELECT region, COUNT(*) AS n FROM main.records GROUP BY region")
analysis = reporter.analyze(release, truth=records.groupby("region").size(), scale="sum")
print(json.dumps([dict(release.values.tolist()), analysis.table["mean_abs_error"].item()]))
"""


def test_its_frame_is_read_in_the_same_process(tmp_path):
    released, error = json.loads(run_in("smartnoise", "python", "-c", SCRIPT, cwd=tmp_path))
    misses = abs(released["north"] - 1200), abs(released["south"] - 800)
    assert error == pytest.approx(sum(misses) / 2)
