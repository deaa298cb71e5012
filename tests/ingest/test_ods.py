"""Merged cells in OpenDocument workbooks, as LibreOffice and as pandas write them."""

import zipfile

import pytest

from tests.ingest.helpers import errors, read, write

SPACE = "urn:oasis:names:tc:opendocument:xmlns"
MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
EMPTY = "<table:table-cell/>"
COVERED = "<table:covered-table-cell/>"
TRUTH = "county,tract,count\nNorth,a,10\nNorth,b,20\nNorth,c,30\nSouth,a,40\nSouth,b,50\n,a,60\n"


def text(value, rows=None, columns=1):
    span = f'table:number-rows-spanned="{rows}" table:number-columns-spanned="{columns}"'
    return (
        f'<table:table-cell {span if rows else ""} office:value-type="string">'
        f"<text:p>{value}</text:p></table:table-cell>"
    )


def row(*cells, repeats=1):
    written = ""
    for cell in cells:
        if isinstance(cell, int):
            written += f'<table:table-cell office:value-type="float" office:value="{cell}"/>'
        else:
            written += cell if cell.startswith("<") else text(cell)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{written}</table:table-row>'


def workbook(**sheets):
    names = " ".join(f'xmlns:{name}="{SPACE}:{name}:1.0"' for name in ("office", "table", "text"))
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(rows)}</table:table>'
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", MEDIA_TYPE)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "a.ods"


def assert_all_six_are_off_by_two(release, truth=TRUTH):
    report = read(release, truth=write("true.csv", truth), scale="sum")
    assert (errors(report), report.settings[0].queries) == ([[2]], 6)


@pytest.mark.parametrize("margin", [0, 3])
def test_covered_cells_take_the_label_and_an_empty_cell_below_them_does_not(margin):
    left = [f'<table:table-cell table:number-columns-repeated="{margin}"/>'] if margin else []
    above = [row(EMPTY, repeats=margin)] if margin else []
    counts = [
        row(*left, "county", "tract", "count"),
        row(*left, text("North", rows=3), "a", 12),
        row(*left, COVERED, "b", 22),
        row(*left, COVERED, "c", 32),
        row(*left, text("South", rows=2), "a", 42),
        row(*left, COVERED, "b", 52),
        row(*left, EMPTY, "a", 62),
        row(EMPTY, repeats=1_000_000),
    ]
    cover = [row(text("Title", rows=2)), row(COVERED)]
    assert_all_six_are_off_by_two(workbook(cover=cover, counts=above + counts))


@pytest.mark.parametrize("header", [[row("county", "tract", "count")], []])
def test_pandas_states_the_last_row_in_place_of_the_height(header):
    counts = [
        row(text("North", rows=len(header) + 2, columns=0), "a", 12),
        row(EMPTY, "b", 22),
        row(EMPTY, "c", 32),
        row(text("South", rows=len(header) + 4, columns=0), "a", 42),
        row(EMPTY, "b", 52),
        row(text(""), "a", 62),
    ]
    assert_all_six_are_off_by_two(workbook(counts=header + counts))


def test_every_level_of_pandas_index_is_filled():
    counts = [row("w", "x", "y", "z", "count")]
    counts.append(row(text("A", 6, 0), text("B", 6, 1), text("C", 6, 2), "z0", 2))
    counts += [row(EMPTY, EMPTY, EMPTY, f"z{n}", 10 * n + 2) for n in range(1, 6)]
    truth = "w,x,y,z,count\n" + "".join(f"A,B,C,z{n},{10 * n}\n" for n in range(6))
    assert_all_six_are_off_by_two(workbook(counts=counts), truth)
