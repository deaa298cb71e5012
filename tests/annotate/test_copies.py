"""What an annotated copy keeps, what lies beside it, and how it is made from a guide."""

import codecs
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import reporter
from reporter.ingest.annotate import output
from tests.annotate.test_annotate import annotated, refusal, release, rows_of, stored


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return stored(*release(), out=tmp_path_factory.mktemp("report"), epsilon=1)


def guide_of(noisy, true, **options):
    reporter.build(
        noisy, "public", truth=true, audience="plain", formats="lookup", scale=10**6, **options
    )
    return next(Path("public").rglob("guide.json"))


@pytest.mark.parametrize("index", [pd.Index(["a", "b"]), pd.RangeIndex(5, 7)])
def test_a_frame_keeps_its_index_categories_and_zone(report, index):
    frame = pd.DataFrame(
        {
            "count": pd.array([120, None], "Int16"),
            "day": pd.to_datetime(["2024-01-01", "2024-07-01"]).tz_localize("Europe/Berlin"),
            "band": pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True),
        },
        index=index.rename("place"),
    )
    frame.to_parquet("new.parquet")
    for given in (frame, "new.parquet"):
        done = reporter.annotate(given, report, "out.parquet", ignore=["day", "band"])
        copy = pd.read_parquet(done.path)
        pd.testing.assert_frame_equal(copy.drop(columns=["margin", "use"]), frame)
        assert list(copy["margin"].fillna(-1)) == [20, -1]
        done = reporter.annotate(given, report, "out.csv", ignore=["day", "band"])
        days = list(pd.read_csv(done.path)["day"])
        assert days == ["2024-01-01 00:00:00+01:00", "2024-07-01 00:00:00+02:00"]


def test_parquet_keeps_its_schema(report):
    columns = {"place": [Decimal("1.50")], "count": pa.array([120], pa.uint16()), "tags": [[1, 2]]}
    pq.write_table(pa.table(columns, metadata={"licence": "open"}), "new.parquet")
    copy = pq.read_table(reporter.annotate("new.parquet", report, "o.parquet", ignore="tags").path)
    assert copy.select(range(3)).equals(pq.read_table("new.parquet"), check_metadata=True)
    copy = reporter.annotate("new.parquet", report, "o.csv", ignore="tags").path
    assert rows_of(copy)[1] == ["1.50", "120", "[1, 2]", "20", "rough"]


def test_parts_of_different_types_are_widened(report):
    pd.DataFrame({"place": [1], "count": [120]}).to_parquet("a.parquet")
    pd.DataFrame({"place": ["x"], "count": [1200.5]}).to_parquet("b.parquet")
    copy = pq.read_table(reporter.annotate(["a.parquet", "b.parquet"], report, "o.parquet").path)
    assert [column.to_pylist() for column in copy][:3] == [["1", "x"], [120, 1200.5], [20, 30]]


@pytest.mark.parametrize("mark", [codecs.BOM_UTF8, b""])
def test_a_byte_order_mark_stays(report, mark):
    Path("new.csv").write_bytes(mark + "place,count\nSüd,120\n".encode())
    copy = reporter.annotate("new.csv", report, "out.csv").path.read_bytes()
    assert copy == mark + "place,count,margin,use\nSüd,120,20,rough\n".encode()


def test_notes_stay_with_their_cells_across_batches(monkeypatch):
    noisy, true = release()
    pairs = {"a_dp": noisy["count"], "a_sf": true["count"]}
    pairs |= {"b_dp": noisy["count"], "b_sf": true["count"]}
    patterns = {"noisy_answer": "*_dp", "true_answer": "*_sf"}
    report = stored(noisy[["place"]].assign(**pairs), column=patterns)
    monkeypatch.setattr(output, "ROWS_IN_HAND", 2)
    rows = annotated("place,a_dp,b_dp\nx,12,120\ny,1200,12\nz,120,1200\n", report)
    assert [row[3::2] for row in rows[1:]] == [["10", "20"], ["30", "10"], ["20", "30"]]


def test_a_recorded_decimal_mark_settles_no_doubt_in_silence():
    noisy, true = release()
    noisy.to_csv("old.csv", index=False, sep=";")
    report = stored("old.csv", true, decimal=",")
    for text in ("place,count\na,1.200\n", "place;count\na;1.200\n"):
        assert "--decimal" in refusal(text, report)
    assert annotated("place,count\na,1.200\n", report, decimal=",")[1][2] == "30"
    assert annotated("place,count\na,12.345\nb,120.5\n", report)[1][2] == "10"
    Path("old.csv").write_text("place;count\na;1.200\n")
    done = reporter.annotate("old.csv", report, "out.csv")
    assert done.uses == {"dependable": 1}
    assert "--decimal ','" in done.notices[-1]


def test_a_zero_has_no_margin_and_the_legend_says_why():
    noisy = pd.DataFrame({"place": range(40), "count": [0, 1] * 20})
    report = stored(noisy, noisy.assign(count=noisy["count"] + 2))
    rows = annotated("place,count\na,0\nb,1\n", report)
    assert [row[2:] for row in rows[1:]] == [["", "unreliable"], ["2", "unreliable"]]
    legend = Path("out.csv.legend.txt").read_text()
    for words in ("95 in 100", "as a whole", "A count of zero", "30 and 40 give 70"):
        assert words in legend


def test_a_guide_gives_what_its_report_gives():
    sides = [pd.concat(side) for side in zip(release(zone="a"), release(2, zone="b"), strict=True)]
    guide, report = guide_of(*sides, by="zone"), stored(*sides, by="zone")
    text = "zone,place,count\na,x,1200\nb,x,1200\nb,y,5\n"
    rows = annotated(text, guide)
    legend = Path("out.csv.legend.txt").read_text()
    assert [row[3] for row in rows[1:]] == ["30", "70", ""]
    assert annotated(text, report) == rows
    assert Path("out.csv.legend.txt").read_text() == legend
    assert annotated("place,people\nx,1200\n", guide, focus={"zone": "b"})[1][2] == "70"


def test_a_guide_rates_a_sum_by_its_groups_count():
    noisy, true = release(cost=50_000)
    guide = guide_of(noisy, true.assign(cost=50_700), measure={"count": "count", "cost": "sum"})
    rows = annotated("place,count,cost\na,120,12\n", guide)
    assert rows[1][3:] == ["20", "rough", "700", "dependable"]


def test_what_a_guide_cannot_tell_is_refused():
    guide = guide_of(*release())
    assert "--ignore the others" in refusal("code,people\n7,120\n", guide)
    assert "differ in epsilon" in refusal("place,epsilon,count\na,1,120\na,2,120\n", guide)
