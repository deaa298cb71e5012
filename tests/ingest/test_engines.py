"""DuckDB and Spark read awkward keys, labels and numbers alike."""

import math
import random
from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from reporter.ingest.engines.duck import duck
from reporter.ingest.engines.spark import Spark
from reporter.ingest.engines.workspace import workspace
from reporter.ingest.reduce.rows import cells
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Origin, ParquetFile, Table, numbered
from tests.ingest.helpers import errors, read, refusal, write

ROWS = 3000
PIECES = [
    *"0011459", *"..__--+eE,dfx ()'", "00", "000", ".0", "e-", "e+", "0x", "1e1", "inf", "nan",
    "Infinity", "true", "FALSE", "NA", "é", "٣", "−", "∞", "\t", "\n", "\u00a0", "\u2003",
]  # fmt: skip
TEXTS = ["1_4", "5_9", "0_4", "1.0_1", "+-1", "1d", "0x1p3", "nan(1)", "-nan", "5.0E-4", "1,000\n"]
FLOATS = [0.0005, 1e-4, 1e-5, 1e-3, 12345678.5, 1e16, 1e18, 2e21, -0.0, math.inf, math.nan]


@pytest.mark.parametrize("rows_above", [3, 2000])
@pytest.mark.parametrize("answer", ["1_4", "1.2_5", "1e1_0", "+-1"])
def test_an_answer_that_only_duckdb_would_take_for_a_number(answer, rows_above):
    rows = "".join(f"q{n},{n},{n}\n" for n in range(rows_above))
    message = refusal(write("a.csv", f"area,true,noisy\n{rows}z,14,{answer}\n"), scale=10**9)
    assert f"line {rows_above + 2}" in message
    assert answer in message


def test_bands_with_an_underscore_in_a_long_file():
    rows = "".join(f"{n}_{n + 4},{n},{n + 2}\n" for n in range(2000))
    report = read(write("a.csv", f"band,true,noisy\n{rows}"), scale=10**9)
    assert (errors(report), report.settings[0].queries) == ([[2]], 2000)


def test_a_band_is_not_the_number_of_its_digits():
    release = write("r.csv", "band,count\n0_4,12\n4,22\n")
    truth = pa.table({"band": [4], "count": [20]})
    assert errors(read(release, truth=truth, scale=99)) == [[(2 + 12) / 2]]


def awkward_columns(seed):
    """Columns of each stored type, with the kind that a reader would give them."""
    draw = random.Random(seed)

    def short_decimal(most_digits, exponents):
        digits = draw.randrange(10 ** draw.randint(1, most_digits))
        return Decimal(digits * draw.choice([1, -1])).scaleb(draw.randint(*exponents))

    def filled(known, make):
        return [None, *known, *(make() for _ in range(ROWS - len(known) - 1))]

    def text():
        return "".join(draw.choices(PIECES, k=draw.randint(0, 5)))

    def fraction():
        return draw.random() * 10 ** draw.randint(-9, 15)

    midnight = datetime(2026, 3, 1)
    return [
        ("text", pa.array(filled(TEXTS, text))),
        ("text", pa.array(filled([], lambda: str(short_decimal(15, (-20, 3)))))),
        ("float", pa.array(filled(FLOATS, lambda: float(short_decimal(15, (-20, 3)))))),
        ("float", pa.array(filled([], fraction))),
        ("float32", pa.array(filled([], lambda: float(short_decimal(6, (-12, 1)))), pa.float32())),
        ("float", pa.array(filled([], lambda: short_decimal(9, (-6, 0))), pa.decimal128(18, 6))),
        ("float", pa.array(filled([], lambda: short_decimal(15, (-18, 4))), pa.decimal128(38, 18))),
        ("integer", pa.array(filled([], lambda: int(short_decimal(18, (0, 0)))))),
        ("boolean", pa.array(filled([], lambda: draw.random() < 0.5))),
        ("other", pa.array(filled([], lambda: date.fromordinal(draw.randint(700_000, 740_000))))),
        ("other", pa.array(filled([midnight], lambda: midnight.replace(hour=draw.randrange(24))))),
    ]


def readings(engine, table):
    """Each cell as every kind of label and as a number, by row, column and way of reading."""
    expressions = {}
    for column in table.columns[1:]:
        cell = f"c{column.index}"
        for way in ("text", "number", "boolean") if column.kind == "text" else ("text",):
            expressions[cell, way] = cells.label(engine, cell, column, way)
        for mark in ".," if column.kind == "text" else "":
            mapping = ColumnMap(shape="answers", available=(), roles={}, decimal=mark)
            expressions[cell, mark] = cells.number(engine, cell, column, mapping, is_answer=True)
    rows = engine.rows(
        f"SELECT c0, {', '.join(expressions.values())} FROM ({engine.scan([table])})"
    )
    return {
        (row, *name): repr(value)  # so that NaN equals NaN
        for row, *values in rows
        for name, value in zip(expressions, values, strict=True)
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_the_engines_agree_on_every_label_and_number(session, tmp_path, seed):
    kinds, arrays = zip(("integer", pa.array(range(ROWS))), *awkward_columns(seed), strict=True)
    names = [f"c{index}" for index in range(len(kinds))]
    stored, path = pa.table(arrays, names=names), tmp_path / "a.parquet"
    pq.write_table(stored, path)
    table = Table(Origin("a", "a"), "Parquet", ParquetFile(path), numbered(names, kinds), list)
    with workspace() as space, duck(space, joins=False) as local, ExitStack() as cleanup:
        in_duckdb = readings(local, table)
        in_spark = readings(Spark(session, local, cleanup), table)
    differences = [
        (stored[cell][row].as_py(), cell, way, value, in_spark[row, cell, way])
        for (row, cell, way), value in in_duckdb.items()
        if value != in_spark[row, cell, way]
    ]
    assert differences[:20] == []
    assert (in_spark[1, "c1", "number"], in_spark[1, "c3", "text"]) == ("'1_4'", "'0.0005'")


@pytest.mark.slow
def test_a_small_fraction_names_the_same_part_in_spark(session):
    rows = [(0.0005, "a", 10, 12), (0.00001, "a", 10, 13)]
    frame = session.createDataFrame(rows, "rate DOUBLE, area STRING, true INT, noisy INT")
    settings = read(frame, by=["rate"], scale=99).settings
    assert {s.by["rate"]: s.mean_abs_error for s in settings} == {"0.0005": 2, "1e-05": 3}
