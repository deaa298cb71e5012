"""Avro and R data files are refused for what they are."""

import bz2
import gzip
import lzma
import re

import polars
import pytest

from tests.ingest.helpers import errors, read, refusal, write

# R's serialization of NULL, by R 4.3.1: binary in version 3, and as text in version 2.
BINARY = b"X\n" + bytes.fromhex("00000003 00040301 00030500 00000005") + b"UTF-8\0\0\0\xfe"
TEXT = b"A\n2\n262913\n131840\n254\n"


def test_avro_is_named_with_a_conversion_that_works():
    polars.DataFrame({"scale": [9], "mae": [2]}).write_avro("a")
    message = refusal("a")
    assert message.startswith("a is an Avro file")
    eval(re.search(r"polars\..*\)", message)[0], {"polars": polars, "FILE": "a"})
    assert errors(read("out.csv")) == [[2]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("content", "call"),
    [
        (BINARY, "readRDS("),
        (TEXT, "readRDS("),
        (b"RDX3\n" + BINARY, "load("),
        (b"RDA2\n" + TEXT, "load("),
    ],
)
def test_r_data_is_known_by_its_content(content, call, pack):
    message = refusal(write("a.csv", pack(content)))
    assert message.startswith("a.csv is an R data file")
    assert call in message


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress])
@pytest.mark.parametrize("name", ["a.rds", "a.RDS", "a.RData", "a.rda"])
def test_r_data_in_another_compression_is_known_by_its_name(name, pack):
    assert refusal(write(name, pack(BINARY))).startswith(f"{name} is an R data file")


def test_a_column_of_counts_called_a_is_not_r_data():
    counts = "A\n2\n262913\n131000\n"
    assert errors(read(write("a.csv", counts), truth=write("b.csv", counts), scale="sum")) == [[0]]
