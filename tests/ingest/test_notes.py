"""Notes below a table are set aside, and its rows never are."""

import csv
import io

import openpyxl
import pytest

from tests.ingest.helpers import errors, inferred, read, refusal, write

TABLE = "area,true,noisy\na,10,12\nb,20,18\nc,30,32\n"
NOTES = [
    "Source: statistics office\n",
    "\nSource: statistics office,,\n",
    "Source: statistics office, population division, table 4, revised\n",
    "Quelle: Statistisches Amt\n© Amt 2026\n",
    '"Note: counts are noisy,\nand may be negative."\n',
    "* Provisional figures\n** Revised\n",
    "\n(1) Provisional\n(2) Revised\n",
    "1. Excludes visitors\n2. Includes students\n",
    "\nNotes\n1,Excludes visitors\n2,Includes students\n",
    "\n1,Excludes all visitors\n",
    "\nLast updated:,2026-03-01\nhttps://example.org\n",
    "Small counts have been perturbed.\n",
    "\nCrown copyright reserved 2026\n",
    "Notes:\n" + "".join(f"[{n}] Some remark\n" for n in range(20)),
]


def as_workbook(text):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save("a.xlsx")
    return "a.xlsx"


def as_csv(text):
    return write("a.csv", text)


@pytest.mark.parametrize("save", [as_csv, as_workbook])
@pytest.mark.parametrize("notes", NOTES, ids=range(len(NOTES)))
def test_notes_are_set_aside_and_counted(notes, save):
    report = read(save(TABLE + notes), scale="sum")
    assert (errors(report), report.settings[0].scale) == ([[2]], 60)
    rows = sum(map(bool, csv.reader(io.StringIO(notes))))
    assert inferred(report)["notes"] == f"{rows} row{'s' if rows > 1 else ''} set aside"


@pytest.mark.parametrize("delimiter", [";", "\t", " "])
def test_a_note_with_a_year_under_any_delimiter(delimiter):
    text = TABLE.replace(",", delimiter) + "Source: the census, 2021\n"
    assert errors(read(as_csv(text), scale=99)) == [[2]]


def test_a_note_below_a_long_table_whose_first_column_is_of_numbers():
    rows = "".join(f"{n},{n},{n + 2}\n" for n in range(9000))
    report = read(as_csv(f"area,true,noisy\n{rows}Source: census, 2021\n"), scale=10**9)
    assert (errors(report), report.settings[0].queries) == ([[2]], 9000)


def test_a_note_is_no_group_of_a_release_or_its_truth():
    release = write("r.csv", "area,count\na,12\nb,18\nSource: office, division\n")
    report = read(release, truth=write("t.csv", "area,count\na,10\nb,20\nSource: x,\n"), scale=99)
    assert (errors(report), report.settings[0].queries) == ([[2]], 2)


@pytest.mark.parametrize("save", [as_csv, as_workbook])
@pytest.mark.parametrize("label", ["Source: web", "* Other areas", "All those not listed above."])
def test_a_row_with_a_count_stays_however_it_is_labelled(label, save):
    report = read(save(f"{TABLE}\n{label},40,42\n"), scale="sum")
    assert (report.settings[0].scale, "notes" in inferred(report)) == (100, False)


@pytest.mark.parametrize("save", [as_csv, as_workbook])
@pytest.mark.parametrize(
    "rest",
    ["d,,", "North East Wales,,", "Source: x,,\nd,40,42", "Source: x,,\nd,<5,<5", "Note: x,,\na,,"],
)
def test_a_row_without_a_count_is_not_passed_over(rest, save):
    assert ' 5: column "true" is empty' in refusal(save(f"{TABLE}{rest}\n"), scale=99)


@pytest.mark.parametrize("count", ["about 40", "40 people", "<5"])
def test_a_count_that_is_no_number_is_not_passed_over(count):
    release = write("r.csv", f"area,count\na,12\n* Other areas,{count}\n")
    assert count in refusal(release, truth=write("t.csv", "area,count\na,10\n"), scale=99)


def test_a_label_like_the_others_is_no_note():
    table = "job,true,noisy\n1. Senior managers,10,12\n2. Skilled trades,20,18\n3. Sales staff"
    assert "line 4 has 1 cell" in refusal(as_csv(table), scale=99)


def test_a_dropped_answer_whose_key_the_truth_has_is_no_note():
    truth = write("t.csv", "area,count\na,10\n* Other areas,20\n")
    report = read(write("r.csv", "area,count\na,12\n* Other areas,\n"), truth=truth, scale=99)
    assert (errors(report), "notes" in inferred(report)) == ([[11]], False)


def test_a_year_that_could_be_a_count_is_refused():
    release = write("r.csv", "area,count\na,12\nSource: census, 2021\n")
    message = refusal(release, truth=write("t.csv", "area,count\na,10\n"), scale=99)
    assert message.startswith("r.csv, line 3 could be a note with a year or a row with a count")
