import shutil

import pytest

from tests.tools import require

# On so few rows, compiling, optimising and 200 partitions cost far more than they save.
SMALL_SPARK = (
    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.sql.codegen.wholeStage=false "
    "-Dspark.sql.shuffle.partitions=1 -Dspark.ui.enabled=false"
)


@pytest.fixture(scope="module")
def java_on_loopback():
    require(shutil.which("java") is not None, "Java 17")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("JAVA_TOOL_OPTIONS", SMALL_SPARK)
        yield
