"""Files that Spark wrote, reached by a URL, read as they do by their path."""

from pathlib import Path

import pytest

from tests.ingest.helpers import errors, read, refusal, write
from tests.ingest.test_spark import MASTER, _quick_jvm_on_loopback, session  # noqa: F401

pytestmark = pytest.mark.usefixtures("session")
LABEL = 'say "a", b'


@pytest.fixture
def save(request):
    def save(rows, folder, format_name="parquet"):
        values = ", ".join(f"('{label}', {count})" for label, count in rows or [("", 0)])
        query = f"SELECT * FROM VALUES {values} AS t(k, count) WHERE {bool(rows)}"
        frame = request.getfixturevalue("session").sql(query).coalesce(1)
        frame.write.save(str(Path(folder).resolve()), format_name, header=True)

    return save


def url(path):
    return Path(path).resolve().as_uri()


@pytest.mark.parametrize("format_name", ["parquet", "csv", "json", "orc"])
def test_a_trial_that_released_nothing_and_a_quote_in_a_label(save, format_name):
    save([(LABEL, 102), ("c", 302)], "runs/rho=0.5/trial=0", format_name)
    save([], "runs/rho=0.5/trial=1", format_name)
    truth = write("t.csv", 'k,count\n"say ""a"", b",100\nc,300\n')
    assert "--spark" in refusal(url("runs"), truth=truth, scale="sum")
    report = read(url("runs"), truth=truth, scale="sum", spark=MASTER)
    assert (errors(report), report.settings[0].rho) == ([[2, 200]], 0.5)


def test_a_parquet_part_of_no_bytes(save):
    save([("c", 7)], "runs/trial=0")
    write("runs/trial=1/part-0.parquet", b"")
    truth = write("t.csv", "k,count\nc,5\n")
    assert "trial=1/part-0.parquet" in refusal(url("runs"), truth=truth, scale=9, spark=MASTER)


@pytest.mark.parametrize("tail", ["", "/*/*.parquet"])
def test_a_delta_table(save, tail):
    save([("c", 7)], "table/trial=0")
    write("table/_delta_log/0.json", "{}")
    assert "Delta table" in refusal(url("table") + tail, scale=9, spark=MASTER)
