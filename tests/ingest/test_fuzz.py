"""Any bytes give a result or an InputError, and any table survives being saved."""

import csv
import gzip
import io
import json
import os
from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from reporter.errors import InputError
from tests.ingest.helpers import errors, evaluation, read, write
from tests.makers import slow

MANY_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "25"))

NAMES = ["scale", "true", "noisy", "mae", "eps", "trial", "query", "count", "dataset", "eps_1"]
NAMES += ["k", "n", "0", "1", "", "rho", "seed", "index"]
CELLS = ["", "0", "1", "2", "9", "-1", "0.5", "1,000", "1.000", "nan", "inf", "1e999", "a", "b"]
CELLS += [" ", '"', "('a', 1)", "MetricsTuple(count=1)", "Total", "é", "\\", "٣"]
tables = st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True).flatmap(
    lambda names: st.lists(
        st.lists(st.sampled_from(CELLS), min_size=len(names), max_size=len(names)), max_size=4
    ).map(lambda rows: "\n".join(map(",".join, [names, *rows])))
)
groupings = st.sampled_from([(), ("k",)])
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*CELLS, "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*NAMES, "data", "columns", "error_payload"]), inner)
    ),
    max_leaves=10,
)


@pytest.fixture(params=[4, slow(MANY_EXAMPLES)], ids=["briefly", "at length"])
def seeded(request):
    """Hypothesis's settings, for a brief run and for a long one."""
    return settings(max_examples=request.param, suppress_health_check=list(HealthCheck))


def assert_result_or_refusal(*inputs, **options):
    """Any input must give a report or a printable refusal, and never another exception."""
    try:
        report = read(*inputs, show_queries=True, **options)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert report.settings
        assert all(
            setting.trials and np.isfinite(setting.mean_abs_error) for setting in report.settings
        )


@cache
def sound_file(suffix):
    """The bytes of a small, undamaged input in a format."""
    frame, file = evaluation(queries=2, trials=1), io.BytesIO()
    if suffix == "npy":
        np.save(file, np.ones((2, 3)))
    elif suffix == "xlsx":
        frame.to_excel(file)
    elif suffix == "parquet":
        frame.to_parquet(file, compression=None)
    elif suffix.startswith("json"):
        frame.to_json(file, orient="records", lines=suffix == "jsonl")
    else:
        frame.to_csv(file)
    return gzip.compress(file.getvalue(), mtime=0) if suffix == "gz" else file.getvalue()


def test_any_bytes(seeded):
    @seeded
    @given(
        st.binary(max_size=60) | st.text(',;\t"\r\n 1.a[]{}:\\\ufeff', max_size=30).map(str.encode)
    )
    def check(content):
        for name in ("a.csv", "a.json"):
            assert_result_or_refusal(write(name, content), scale=9)

    check()


@pytest.mark.parametrize("suffix", ["csv", "gz", "json", "jsonl", "parquet", "xlsx", "npy"])
def test_any_damage(suffix, seeded):
    @seeded
    @given(st.randoms(use_true_random=False), st.binary(max_size=3), st.integers(0, 3))
    def check(random, inserted, removed):
        content = sound_file(suffix)
        at = random.randrange(len(content))
        name = write(f"a.{suffix}", content[:at] + inserted + content[at + removed :])
        assert_result_or_refusal(
            name, **{"truth": np.ones(3), "scale": 9} if suffix == "npy" else {}
        )

    check()


def test_any_table_and_truth(seeded):
    @seeded
    @given(tables, st.none() | tables, st.sampled_from([9, "sum", None]), groupings)
    @example('mae\n"\n"', None, 9, ())
    @example(",index", "scale", 9, ())
    def check(table, truth, scale, by):
        truth = truth and write("t.csv", truth)
        assert_result_or_refusal(write("a.csv", table), truth=truth, scale=scale, by=by)

    check()


def test_any_json(seeded):
    @seeded
    @given(documents, st.booleans())
    def check(document, has_truth):
        truth = np.ones(2) if has_truth else None
        assert_result_or_refusal(write("a.json", json.dumps(document)), truth=truth, scale=9)

    check()


def test_any_dialect_gives_the_same_error(seeded):
    @seeded
    @given(
        st.lists(
            st.tuples(st.text("ab,;|\t\"' \n\\é"), st.integers(0, 10**6)), min_size=1, max_size=6
        ),
        st.sampled_from(",;\t|"),
        st.sampled_from(["\n", "\r\n"]),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        st.sampled_from([".", ","]),
    )
    def check(rows, delimiter, line_end, encoding, mark):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end)
        writer.writerow(["query", "true", "noisy"])
        for number, (label, true) in enumerate(rows):
            writer.writerow([f"q{number}{label}", true, f"{true + 1}{mark}25"])
        report = read(write("a.csv", text.getvalue(), encoding), scale=10**6)
        assert (errors(report), report.inputs[0].rows) == ([[1.25]], len(rows))

    check()
