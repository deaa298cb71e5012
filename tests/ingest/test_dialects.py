"""A file as people save it reads like a clean one, or is refused as ambiguous."""

import gzip
import json
import random
from itertools import permutations

import pytest

from tests.ingest.helpers import assert_same, errors, inferred, read, refusal, write

CLEAN = (
    "dataset,scale,epsilon,query,true,noisy\n"
    "Zürich,20000,0.5,a,1200,1201.5\n"
    "Zürich,20000,0.5,b,400,-2.25\n"
)
HEAD, FIRST, SECOND = CLEAN.splitlines(keepends=True)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "space after commas": CLEAN.replace(",", ", ").replace(" a,", ' "a, b",'),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("20000", "20.000").replace("120", "1.20"),
    "thousands spaces": EUROPEAN.replace("20000", "20\u00a0000").replace("120", "1 20"),
    "thousands commas": CLEAN.replace("20000", '"20,000"').replace("1201.5", '"1,201.5"'),
    "apostrophes": CLEAN.replace("20000", "20'000"),
    "true minus": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("20000", "2E+04").replace("0.5", "5e-1"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "no last line end": CLEAN.rstrip(),
    "blank rows": f"\n{HEAD}\n{FIRST}   \n,,,,,\n{SECOND},,\n\n",
    "title": f"Accuracy, by district\n\n{CLEAN}",
    "padded title": f"Accuracy,,,,,\nRows:,2,,,,\nScale,20000,,,,\n,,,,,\n{CLEAN}",
    "sep line": f"sep=;\n{EUROPEAN}",
    "two-row header": f"Setting,,,Result,,\n{CLEAN}",
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "backslash quotes": CLEAN.replace(",a,", ',"say \\"a\\", b",'),
    "a comma in each label": EUROPEAN.replace(";a;", ";a, it's;").replace(";b;", ";b, too;"),
    "a pipe in each label": "By us, for you\n"
    + CLEAN.replace(",a,", ",a|x,").replace(",b,", ",b|x,"),
    "title above spaces": "Accuracy, by district\n" + CLEAN.replace(",", "   "),
    "settings in a title": f"# eps=1, delta=0, scale=9, trial=1\n{EUROPEAN}",
    "row numbers": f",{HEAD}0,{FIRST}1,{SECOND}",
}
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.fixture
def clean():
    report = read(write("clean.csv", CLEAN))
    assert errors(report) == [[(1.5 + 402.25) / 2]]
    return report


@pytest.mark.parametrize("name", SAVED)
def test_dialect(name, clean):
    report = read(write("a.csv", SAVED[name]))
    assert_same(report, clean)
    assert (report.inputs[0].rows, report.reading.unused_columns) == (2, ())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoding(encoding, clean):
    assert_same(read(write("a.csv.gz", gzip.compress(EUROPEAN.encode(encoding)))), clean)
    record = '[{"dataset": "Zürich", "scale": 9, "mae": 1}]'
    assert read(write("a.json", record, encoding)).settings[0].dataset == "Zürich"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("label", ["€", "Århus", "Ñuñoa", "£5–£10", "ÉÉÉ", "°C", "ÅÄÖ"])
def test_a_short_label_is_not_garbled(label, encoding):
    report = read(write("a.csv", f"dataset,scale,mae\n{label},9,1\n", encoding))
    assert report.settings[0].dataset == label
    release, truth = write("r.csv", f"{label},7\n", encoding), f"k,count\n{label},5\n"
    assert errors(read(release, truth=write("t.csv", truth), scale=9)) == [[2]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_nul_is_placed(encoding):
    message = refusal(write("a.csv", CLEAN.replace(",b,", ",b\0,"), encoding))
    assert message.startswith("a.csv, line 3 has a NUL")


def test_what_was_inferred_is_listed():
    report = read(write("a.csv", "Title\n" + SAVED["thousands points"], "cp1252"))
    assert inferred(report) == {
        "encoding": "Windows-1252",
        "delimiter": "semicolon",
        "title": "1 row skipped",
        "decimal mark": "comma",
        "thousands separator": "point",
    }


def test_options_state_the_dialect():
    write("a.csv", "dataset~scale~mae\nМосква~9~1\n", "cp1251")
    assert read("a.csv", encoding="cp1251", delimiter="~").settings[0].dataset == "Москва"
    assert "line 2" in refusal("a.csv", encoding="utf-8")
    assert "not a known encoding" in refusal("a.csv", encoding="base64")
    assert "one character" in refusal("a.csv", delimiter="~~")


@pytest.mark.parametrize(
    ("content", "value", "with_point", "with_comma"),
    [
        ("scale;mae\n9000;1.250\n", "1.250", 1.25, 1250),
        ("scale\tmae\n9000\t1,250\n", "1,250", 1250, 1.25),
        ('scale,mae\n9000,"1,250"\n', "1,250", 1250, 1.25),
    ],
)
def test_an_ambiguous_number_is_refused_until_the_mark_is_given(
    content, value, with_point, with_comma
):
    message = refusal(write("a.csv", content))
    assert "line 2" in message and value in message and "--decimal" in message
    assert errors(read("a.csv", decimal=".")) == [[with_point]]
    assert errors(read("a.csv", decimal=",")) == [[with_comma]]


def test_a_scale_is_never_taken_for_a_thousandth_of_itself():
    assert "could be 1000 or 1." in refusal(write("a.csv", "scale,mae\n1.000,0.5\n"))
    assert read(write("a.csv", 'scale,mae\n"1,000",5\n')).settings[0].scale == 1000
    assert errors(read(write("a.csv", "scale,mae\n1000,1.250\n"))) == [[1.25]]


def test_mixed_decimal_marks_are_refused():
    assert "--decimal" in refusal(write("a.csv", "scale;mae\n9;0,5\n9;0.25\n"))


def test_a_footer_is_placed_whatever_the_delimiter():
    assert "line 4 has 1 cell" in refusal(write("a.csv", EUROPEAN + "Source: our own\n"))


def test_files_may_differ_in_their_marks():
    files = write("a.csv", "scale;mae\n9;0,5\n"), write("b.csv", "scale;mae\n9;1.5\n")
    assert errors(read(*files)) == [[0.5, 1.5]]


@pytest.mark.parametrize(
    ("delimiter", "tail", "encoding"),
    [
        (";", "late;z;1000;1002,5\n", "utf-8"),
        (",", 'late,z,"1,000","1,002.5"\n', "utf-8"),
        (",", "  \nlate,z,1000,1002.5\r\n", "utf-8"),
        (",", "laté,z,1000,1002.5\n", "cp1252"),
    ],
)
def test_an_oddity_far_down_is_read_as_at_the_top(delimiter, tail, encoding):
    rows = "dataset,query,true,noisy\n" + "".join(f"early,{at},5,6\n" for at in range(9000))
    report = read(write("a.csv", rows.replace(",", delimiter) + tail, encoding), scale=9999)
    assert (errors(report), report.inputs[0].rows) == ([[1], [2.5]], 9001)


def test_two_encodings_in_one_file_are_refused():
    message = refusal(write("a.csv", CLEAN.encode() + SECOND.encode("cp1252")))
    assert "line 4" in message and "--encoding" in message


@pytest.mark.parametrize("header", [["k", "count"], []], ids=["header", "none"])
@pytest.mark.parametrize(("delimiter", "inside"), list(permutations("\t;|,", 2)))
def test_a_key_of_many_parts_is_not_split(delimiter, inside, header):
    keys = [inside.join(["north", "18", "F", ward]) for ward in "abcd"]
    lines = [delimiter.join(row) + "\n" for row in [header, *([key, "12"] for key in keys)] if row]
    truth = write("t.json", json.dumps([{"k": key, "count": 10} for key in keys]))
    # Without a header, the likelier delimiter is taken unless the other is named.
    is_outranked = not header and "\t;|,".index(inside) < "\t;|,".index(delimiter)
    stated = {"delimiter": delimiter} if is_outranked else {}
    assert errors(read(write("a.csv", "".join(lines)), truth=truth, scale=99, **stated)) == [[2]]


TITLES = ["", "Results\n", "Noisy counts, by district\n\n", "Census | Table 4\n"]
KEYS = ["w{}", "New Town {}", "O'Neil{}'s", "a/w{}/"]
KEYS_THAT_NEED_A_HEADER = ["Town{}, TX", "north|w{}", "north;w{}"]


@pytest.mark.parametrize("seed", range(40))
def test_the_delimiter_is_found_whatever_the_title_and_the_labels(seed):
    chance = random.Random(seed)
    delimiter = chance.choice("\t;|, ")
    header = chance.choice([["k", "count"], ["Bezirk", "Wert"], []])
    key = chance.choice(KEYS + KEYS_THAT_NEED_A_HEADER if header and delimiter != " " else KEYS)
    mark = "." if delimiter == " " else chance.choice(".,")
    misses = [chance.randrange(1, 90) + 0.25 for _ in range(chance.choice([3, 30]))]
    rows = [[key.format(at), f"{10 + miss}".replace(".", mark)] for at, miss in enumerate(misses)]
    lines = [
        delimiter.join(f'"{cell}"' if delimiter in cell else cell for cell in row)
        for row in filter(None, [header, *rows])
    ]
    # A title of several cells could be the header, or a row, of a table with unknown names.
    title = chance.choice(TITLES if "count" in header and delimiter != " " else TITLES[:2])
    release = write("a.csv", title + "\n".join(lines))
    name = header[0] if header else "k"
    truth = write("t.json", json.dumps([{name: row[0], "count": 10} for row in rows]))
    assert errors(read(release, truth=truth, scale=999)) == [[sum(misses) / len(misses)]]


def test_a_footer_with_a_year_is_placed():
    assert "line 4 has 1 cell" in refusal(write("a.csv", EUROPEAN + "Source: census 2020\n"))


@pytest.mark.parametrize("name", ["noisy", "noisy count"])
def test_spaces_do_not_split_a_single_column(name):
    release = write("r.csv", f"Census | Table 4\n{name}\n12\n1 204\n1 000 000\n")
    truth = write("t.csv", "count\n10\n1200\n1000000\n")
    assert errors(read(release, truth=truth, scale=2_000_000)) == [[2]]


@pytest.mark.parametrize(
    ("name", "value", "key"),
    [
        ("NAME", "Population 2020", "Census Tract 20{}; Autauga County; Alabama"),
        ("age|sex", "noisy_answer", "3{}|F"),
    ],
)
def test_another_delimiter_in_every_key(name, value, key):
    rows = "".join(f"{key.format(at)},12\n" for at in range(4))
    release = write("a.csv", f"Results\n{name},{value}\n{rows}")
    truth = write("t.json", json.dumps([{name: key.format(at), "count": 10} for at in range(4)]))
    assert errors(read(release, truth=truth, scale=99)) == [[2]]
