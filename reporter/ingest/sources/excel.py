"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, damaged, no_rows
from reporter.ingest.sources.header import MOST_TITLE_ROWS
from reporter.ingest.sources.ods_merges import CellRange, merged_ranges
from reporter.ingest.sources.staging import as_text, stage_grid
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.wording import argument, listed, quoted
from reporter.tallies.reading import Inference

SheetRows = list[list[object]]

BYTES_PER_CELL = 32  # calamine holds a sheet as a full rectangle, empty cells included
# In a sheet's XML: a cell that is not empty, as its prefix, attributes and content.
CELL = re.compile(rb"<((?:\w+:)?)c( [^>]*)(?<!/)>(.*?)</\1c>", re.S)
# The letters and the digits of such a cell's address, as in "AB12".
ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
DAMAGE_ERRORS = (
    CalamineError,
    ParseError,
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
)


def read_excel(path: Path, context: ReaderContext) -> Table:
    """Open the sheet that --sheet names as a table, or else the only sheet with results."""
    origin, stated = context.origin, context.job.options.sheet
    limits.check_whole_size(origin, path.stat().st_size)
    try:
        content = _repacked(path, origin) if zipfile.is_zipfile(path) else path.read_bytes()
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = _possible_sheets(workbook.sheet_names, context)
        ods_merges = _ods_merges(path)
        sheets = {name: _rows_of(workbook, name, ods_merges.get(name, [])) for name in names}
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException that cannot be imported.
        is_damage = isinstance(error, DAMAGE_ERRORS) or type(error).__name__ == "PanicException"
        if is_damage and not isinstance(error, InputError):
            raise damaged(origin, "Excel") from error
        raise
    name = _chosen_sheet(sheets, _hidden_sheets(workbook) - {stated}, context)
    table = stage_grid(context, "Excel", sheets[name])
    if name == stated:
        return table
    chosen = Inference("sheet", name, "the only sheet with results")
    return replace(table, inferences=(chosen, *table.inferences))


def _hidden_sheets(workbook: CalamineWorkbook) -> set[str]:
    sheets = workbook.sheets_metadata
    return {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}


def _possible_sheets(names: list[str], context: ReaderContext) -> list[str]:
    """List the sheets that could be meant. The truth need not have the one that --sheet names."""
    sheet = context.job.options.sheet
    if sheet is None or (sheet not in names and context.origin.is_truth):
        return names
    if sheet not in names:
        raise InputError(
            f"{context.origin} has no sheet {quoted(sheet)}. "
            f"Give --sheet one of: {listed(map(quoted, names))}."
        )
    return [sheet]


def _chosen_sheet(sheets: dict[str, SheetRows], hidden: set[str], context: ReaderContext) -> str:
    filled = [name for name, rows in sheets.items() if _has_cells(rows)]
    if not filled:
        raise no_rows(context.origin)
    # A hidden sheet is often an earlier version, so it is read only if it is asked for.
    shown = [name for name in filled if name not in hidden]
    likely = [name for name in shown if _has_known_header(sheets[name], context)] or shown
    filled_but_hidden = [name for name in filled if name in hidden]
    if filled_but_hidden and not any(_has_numbers(sheets[name]) for name in likely):
        raise _undecided("has no numbers but on hidden sheets", filled_but_hidden, context)
    if len(likely) > 1:
        raise _undecided("has several sheets", likely, context)
    return likely[0]


def _has_cells(rows: SheetRows) -> bool:
    return any(any(as_text(row)) for row in rows)


def _has_known_header(rows: SheetRows, context: ReaderContext) -> bool:
    for row in rows[:MOST_TITLE_ROWS]:
        filled_cells = [cell for cell in as_text(row) if cell]
        if len(filled_cells) > 1 and context.hints.count_in(as_text(row)) > 0:
            return True
    return False


def _has_numbers(rows: SheetRows) -> bool:
    return any(any(map(is_number, as_text(row))) for row in rows)


def _undecided(problem: str, names: list[str], context: ReaderContext) -> InputError:
    origin = context.origin
    remedy = f"Choose one, as with --sheet {argument(names[0])}"
    # One --sheet holds for every workbook, and so could make the truth its own release.
    if origin.is_truth:
        remedy = "Save the true counts in a file of their own"
    return InputError(f"{origin} {problem}: {listed(map(quoted, names))}. {remedy}.")


def _ods_merges(path: Path) -> dict[str, list[CellRange]]:
    """List the merged cells of each sheet, if the workbook is an OpenDocument one."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        if "content.xml" not in archive.namelist():
            return {}
        return merged_ranges(archive.read("content.xml"))


def _rows_of(workbook: CalamineWorkbook, name: str, ods_merges: list[CellRange]) -> SheetRows:
    sheet = workbook.get_sheet_by_name(name)
    rows = [list(map(_as_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
    # A label merged over several rows, as pandas writes an index, holds for each of them.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ods_merges:
        for row in rows[top + 1 : bottom + 1]:
            if left == right and left < len(row) and any(as_text(row)):
                row[left] = rows[top][left]
    return rows


def _as_shown(cell: object) -> object:
    """Make a whole number an integer. Excel has only floats, and the key 7 is not "7.0"."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell


def _repacked(path: Path, origin: Origin) -> bytes:
    """Copy a zipped workbook with text in its faulty cells, and check it against the limits."""
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(copy, "w") as repacked:
        limits.check_whole_size(origin, sum(member.file_size for member in archive.infolist()))
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
            raise InputError(
                f"{origin} is a zip or .npz archive, not a workbook. Unpack it and name its files."
            )
        for name in set(archive.namelist()):
            content = archive.read(name)
            if name.endswith(".xml"):
                limits.check_whole_size(origin, _area(content) * BYTES_PER_CELL)
                content = CELL.sub(_with_fault_as_text, content)
            repacked.writestr(name, content)
    return copy.getvalue()


def _area(sheet: bytes) -> int:
    """Count the cells in the rectangle from A1 that takes in all of a sheet's values."""
    height = width = 0
    for address in ADDRESS.finditer(sheet):
        letters, digits = address.groups()
        column = 0
        for letter in letters:
            column = column * 26 + letter - ord("A") + 1
        height = max(height, int(digits))
        width = max(width, column)
    return height * width


def _with_fault_as_text(cell: re.Match[bytes]) -> bytes:
    """Rewrite a cell with an error or an uncomputed formula as text that says so.

    calamine would pass it off as empty, and so as a dropped answer.
    """
    prefix, attributes, content = cell.groups()
    value = re.search(rb"[<:]v>([^<]+)<", content)
    if b't="e"' in attributes:
        text = value[1] if value else b"#ERROR"
    elif not value and b't="str"' not in attributes and re.search(rb"[<:]f[ >/]", content):
        text = b"a formula that was never calculated"
    else:
        return cell[0]
    untyped = re.sub(rb' t="\w+"', b"", attributes)
    return b'<%bc%b t="str"><v>%b</v></%bc>' % (prefix, untyped, text, prefix)
