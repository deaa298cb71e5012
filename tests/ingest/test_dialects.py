"""A file as people save it reads like a clean one, or is refused as ambiguous."""

import gzip
from itertools import permutations, product
from pathlib import Path

import pytest

from reporter import InputError
from reporter.ingest.engines.duck import duck
from reporter.ingest.engines.workspace import workspace
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.formats import open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.table import Origin
from reporter.ingest.vocabulary.roles import header_key
from reporter.tallies.request import TallyRequest
from tests.ingest.helpers import errors, inferred, read, refusal, write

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
    "known names in a title": "Counts, noisy, epsilon 1\n" + CLEAN.replace(",", ";"),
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


@pytest.fixture(scope="module")
def rows_of():
    """Gives the header and the rows that a file opens as, which is far quicker than an analysis."""
    with workspace() as space, duck(space, joins=False) as engine:
        job = Job(InputOptions(), engine, engine, space, TallyRequest(), print, "as numbers")

        def open_rows(content, encoding="utf-8", truth_names=()):
            name = write("a.csv", content, encoding)
            origin = Origin(name, name, Path(name).absolute())
            table = open_table(ReaderContext(origin, HeaderHints(frozenset(truth_names)), job))
            header = [column.name for column in table.columns]
            return [header, *table.sample] if table.has_header else table.sample

        yield open_rows


def saved(rows, delimiter):
    """The rows as text, with quotes around only the cells that hold the delimiter."""
    lines = []
    for row in rows:
        lines.append(delimiter.join(f'"{cell}"' if delimiter in cell else cell for cell in row))
    return "\n".join(lines)


def test_every_dialect_gives_the_same_figures():
    # Each file is a dataset of one analysis, so that a failure shows the dialect's name.
    datasets = {name: "ü_" + name.replace(" ", "_") for name in SAVED}
    files = [write(f"{name}.csv", SAVED[name].replace("Zürich", datasets[name])) for name in SAVED]
    report = read(*files)
    found = {
        setting.dataset: (setting.scale, setting.epsilon, setting.queries, setting.mean_abs_error)
        for setting in report.settings
    }
    assert found == dict.fromkeys(datasets.values(), (20000, 0.5, 2, (1.5 + 402.25) / 2))
    assert [source.rows for source in report.inputs] == [2] * len(SAVED)
    assert report.reading.unused_columns == ()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoding(encoding, rows_of):
    expected = [line.split(";") for line in EUROPEAN.splitlines()]
    assert rows_of(gzip.compress(EUROPEAN.encode(encoding))) == expected
    record = '[{"dataset": "Zürich", "mae": 1}]'
    assert rows_of(record, encoding) == [["dataset", "mae"], ["Zürich", "1"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_label_is_not_garbled(encoding, rows_of):
    for label in ["€", "Århus", "Ñuñoa", "£5–£10", "ÉÉÉ", "°C", "ÅÄÖ"]:
        assert rows_of(f"k,count\n{label},7\n", encoding) == [["k", "count"], [label, "7"]]
    assert rows_of("Århus,7\n", encoding) == [["Århus", "7"]]


def test_an_encoding_that_cannot_be_named_is_asked_for():
    release = write("r.csv", "€,7\n", "utf-16-le")
    truth = write("t.csv", "k,count\n€,5\n", "utf-16-le")
    assert "--encoding" in refusal(release, truth=truth, scale=9)
    assert errors(read(release, truth=truth, scale=9, encoding="utf-16-le")) == [[2]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_nul_is_placed(encoding, rows_of):
    with pytest.raises(InputError, match=r"^a\.csv, line 3 has a NUL"):
        rows_of(CLEAN.replace(",b,", ",b\0,"), encoding)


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


def test_a_stray_line_is_placed_whatever_the_delimiter():
    assert "line 4 has 1 cell" in refusal(write("a.csv", EUROPEAN + "our own\n"))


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


def test_stating_utf8_finds_the_line_in_another_encoding():
    write("a.csv", CLEAN.encode() + SECOND.encode("cp1252"))
    assert "line 4 has bytes that are not utf-8" in refusal("a.csv", encoding="utf-8")


@pytest.mark.parametrize(("delimiter", "inside"), list(permutations("\t;|,", 2)))
def test_a_key_of_many_parts_is_not_split(delimiter, inside, rows_of):
    rows = [[inside.join(["north", "18", "F", ward]), "12"] for ward in "abcd"]
    table = [["k", "count"], *rows]
    assert rows_of(saved(table, delimiter)) == table
    # Without a header, the likelier delimiter is taken.
    if "\t;|,".index(delimiter) < "\t;|,".index(inside):
        assert rows_of(saved(rows, delimiter)) == rows


TITLES = ["", "Results\n", "Noisy counts, by district\n\n", "Census | Table 4\n"]
KEYS = ["w{}", "New Town {}", "O'Neil{}'s", "a/w{}/"]
KEYS_THAT_NEED_A_HEADER = ["Town{}, TX", "north|w{}", "north;w{}"]


@pytest.mark.parametrize("header", [["k", "count"], ["Bezirk", "Wert"], []], ids=str)
@pytest.mark.parametrize("delimiter", "\t;|, ")
def test_the_delimiter_is_found_whatever_the_title_and_the_labels(delimiter, header, rows_of):
    is_aligned = delimiter == " "
    keys = KEYS + KEYS_THAT_NEED_A_HEADER if header and not is_aligned else KEYS
    marks = "." if is_aligned else ".,"
    # A title of several cells could be the header, or a row, of a table with unknown names.
    titles = TITLES if "count" in header and not is_aligned else TITLES[:2]
    truth_names = [header[0].lower() if header else "k", "count"]
    for title, key, mark in product(titles, keys, marks):
        rows = [[key.format(number), f"1{number}{mark}25"] for number in range(3)]
        table = [header, *rows] if header else rows
        content = title + saved(table, delimiter)
        assert rows_of(content, truth_names=truth_names) == table, content


@pytest.mark.parametrize("header", ["", "Bezirk;Wert\n", "Bezirk;Wert, gerundet\n"])
def test_a_title_with_a_comma_above_semicolon_rows(header):
    rows = "Austin, TX;11,5\nDallas, TX;12,5\n"
    release = write("r.csv", f"Noisy counts, by district\n{header}{rows}")
    truth = write("t.csv", 'district,count\n"Austin, TX",10\n"Dallas, TX",10\n')
    assert errors(read(release, truth=truth, scale=99)) == [[(1.5 + 2.5) / 2]]


def test_a_stray_line_with_a_year_is_placed():
    assert "line 4 has 1 cell" in refusal(write("a.csv", EUROPEAN + "census 2020\n"))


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
def test_another_delimiter_in_every_key(name, value, key, rows_of):
    table = [[name, value], *([key.format(number), "12"] for number in range(4))]
    assert rows_of("Results\n" + saved(table, ","), truth_names=[header_key(name)]) == table
