"""Settings and fixtures that all tests share."""

import gc
import shutil
import time
from functools import cache
from importlib import metadata, util

import pytest
from hypothesis import settings

import reporter
from tests.makers import MASTER, text_of
from tests.tools import require

# On so few rows, compiling, optimising and 200 partitions cost far more than they save.
SMALL_JAVA = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.sql.codegen.wholeStage=false "
    "-Dspark.sql.shuffle.partitions=1 -Dspark.ui.enabled=false"
)
SMALL_SESSION = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.log.level": "OFF",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.subexpressionElimination.enabled": "false",
}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`; run by `make test-slow`")
    gc.set_threshold(200_000)  # as the command line does


@pytest.fixture(scope="session", autouse=True)
def _versions_read_once():
    """Each report lists its libraries' versions, and parsing their metadata is slow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(metadata, "version", cache(metadata.version))
        yield


@pytest.fixture(scope="session", autouse=True)
def _same_date_throughout():
    """Tests compare reports, whose dates would differ in a run that crosses midnight."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", str(int(time.time())))
        yield


@pytest.fixture(scope="session")
def java_on_loopback():
    """Any Spark that starts from now on stays on this machine, and is set up for small data."""
    require(util.find_spec("pyspark") is not None, "pyspark")
    require(shutil.which("java") is not None, "Java 17")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("JAVA_TOOL_OPTIONS", SMALL_JAVA)
        yield


@pytest.fixture(scope="session")
def session(java_on_loopback, tmp_path_factory):
    """A running Spark session, which reporter also uses when it is given a master."""
    from pyspark.sql import SparkSession

    warehouse = {"spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse"))}
    builder = SparkSession.builder.master(MASTER).config(map=SMALL_SESSION | warehouse)
    with builder.getOrCreate() as running:
        yield running


@pytest.fixture
def read(tmp_path):
    """Builds the HTML of an input and returns its text."""

    def build(inputs, **options):
        return text_of(reporter.build(inputs, tmp_path, formats="html", **options).paths["html"])

    return build
