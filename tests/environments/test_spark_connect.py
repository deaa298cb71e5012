"""Frames of pyspark-client, which has no Java of its own, against a real Spark Connect server."""

import json
import socket
import subprocess
import time
from pathlib import Path

import pyspark
import pytest

from tests.environments.installed import run_in

pytestmark = pytest.mark.slow

SCRIPT = """
import sys
from importlib import metadata

import pandas
import reporter
from pyspark.sql import SparkSession

assert metadata.packages_distributions()["pyspark"] == ["pyspark-client"]
spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
release = spark.createDataFrame([("a", 103), ("b", 195)], "region STRING, count LONG")
truth = pandas.DataFrame({"region": ["a", "b", "c"], "count": [100, 200, 7]})
analysis = reporter.analyze(release, truth=truth, scale="sum", epsilon=1)
reporter.write(analysis, "out", formats="json")
print(metadata.version("pyspark-client"))
"""


@pytest.fixture
def server(java_on_loopback, tmp_path):
    """The address of a Spark Connect server that runs on this machine for the test."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    command = [
        Path(pyspark.__file__).with_name("bin") / "spark-submit",
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *("--master", "local[2]"),
        *("--conf", f"spark.connect.grpc.binding.address={host}"),
        *("--conf", f"spark.connect.grpc.binding.port={port}"),
    ]
    log = tmp_path / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=tmp_path, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not is_listening(host, port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"sc://{host}:{port}"
        finally:
            process.kill()


def is_listening(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def test_a_remote_frame_is_reduced_and_written(server, tmp_path):
    (tmp_path / "job.py").write_text(SCRIPT)  # the client takes `python -c` for its own doctests
    version = run_in("connect", "python", "job.py", server, cwd=tmp_path).strip()

    report = json.loads((tmp_path / "out/report.json").read_text("utf-8"))
    assert (report["reading"]["engine"], report["versions"]["pyspark"]) == ("Spark", version)
    [setting] = report["settings"]
    assert setting["scale"] == 100 + 200 + 7
    assert setting["mean_abs_error"] == pytest.approx((3 + 5 + 7) / 3)
