"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from functools import reduce
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.sources.context import ReaderContext, damaged, no_rows
from reporter.ingest.sources.header import MOST_TITLE_ROWS
from reporter.ingest.sources.staging import as_text, stage_grid
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.wording import argument, listed, quoted
from reporter.tallies.reading import Inference

Grid = list[list[object]]

BYTES_PER_CELL = 32  # calamine holds a sheet as a full rectangle, empty cells included
CELL = re.compile(rb"<((?:\w+:)?)c( [^>]*)(?<!/)>(.*?)</\1c>", re.S)
PLACE = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError),
    *(ValueError, OverflowError, RuntimeError),
)


def read_excel(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    limits.check_whole_size(origin, path.stat().st_size)
    try:
        content = _repacked(path, origin) if zipfile.is_zipfile(path) else path.read_bytes()
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {name: _grid(workbook, name) for name in _wanted(workbook.sheet_names, context)}
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException that cannot be imported.
        is_damage = isinstance(error, DAMAGE) or type(error).__name__ == "PanicException"
        if is_damage and not isinstance(error, InputError):
            raise damaged(origin, "Excel") from error
        raise
    sheets = workbook.sheets_metadata
    hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
    name = _choose(grids, hidden - {context.job.options.sheet}, context)
    table = stage_grid(context, "Excel", grids[name])
    if name == context.job.options.sheet:
        return table
    chosen = Inference("sheet", name, "the only sheet with results")
    return replace(table, inferences=(chosen, *table.inferences))


def _wanted(names: list[str], context: ReaderContext) -> list[str]:
    sheet = context.job.options.sheet
    if sheet is None or (sheet not in names and context.origin.is_truth):
        return names
    if sheet not in names:
        raise InputError(
            f"{context.origin} has no sheet {quoted(sheet)}. "
            f"Give --sheet one of: {listed(map(quoted, names))}."
        )
    return [sheet]


def _choose(grids: dict[str, Grid], hidden: set[str], context: ReaderContext) -> str:
    def has_results(grid: Grid) -> bool:
        rows = map(as_text, grid[:MOST_TITLE_ROWS])
        return any(context.hints.count_in(row) and sum(map(bool, row)) > 1 for row in rows)

    filled = [name for name, grid in grids.items() if any(any(as_text(row)) for row in grid)]
    if not filled:
        raise no_rows(context.origin)
    # A hidden sheet is often an earlier version, so it is read only if it is asked for.
    shown = [name for name in filled if name not in hidden]
    likely = [name for name in shown if has_results(grids[name])] or shown
    if len(shown) < len(filled) and not any(_has_numbers(grids[name]) for name in likely):
        names = [name for name in filled if name in hidden]
        raise _undecided("has no numbers but on hidden sheets", names, context)
    if len(likely) > 1:
        raise _undecided("has several sheets", likely, context)
    return likely[0]


def _has_numbers(grid: Grid) -> bool:
    return any(is_number(cell) for row in grid for cell in as_text(row))


def _undecided(problem: str, names: list[str], context: ReaderContext) -> InputError:
    origin = context.origin
    remedy = f"Choose one, as with --sheet {argument(names[0])}"
    # One --sheet holds for every workbook, and so could make the truth its own release.
    if origin.is_truth:
        remedy = "Save the true counts in a file of their own"
    return InputError(f"{origin} {problem}: {listed(map(quoted, names))}. {remedy}.")


def _grid(workbook: CalamineWorkbook, name: str) -> Grid:
    sheet = workbook.get_sheet_by_name(name)
    rows = sheet.to_python(skip_empty_area=False)
    # Excel has only floats, and a key that it shows as 7 must not become "7.0".
    grid: Grid = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in rows
    ]
    # A label merged over several rows, as pandas writes an index, holds for each of them.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            if left == right < len(row) and any(as_text(row)):
                row[left] = grid[top][left]
    return grid


def _repacked(path: Path, origin: Origin) -> bytes:
    """The workbook, if it is within the limits, with text in the cells that have no value."""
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
    height = width = 0
    for letters, digits in map(re.Match.groups, PLACE.finditer(sheet)):
        column = reduce(lambda number, letter: number * 26 + letter - ord("@"), letters, 0)
        height, width = max(height, int(digits)), max(width, column)
    return height * width


def _with_fault_as_text(cell: re.Match[bytes]) -> bytes:
    """calamine passes off an error or an uncomputed formula as empty, and so as dropped."""
    prefix, attributes, content = cell.groups()
    value = re.search(rb"[<:]v>([^<]+)<", content)
    if b't="e"' in attributes:
        text = value[1] if value else b"#ERROR"
    elif not value and b't="str"' not in attributes and re.search(rb"[<:]f[ >/]", content):
        text = b"a formula that was never calculated"
    else:
        return cell[0]
    place = re.sub(rb' t="\w+"', b"", attributes)
    return b'<%bc%b t="str"><v>%b</v></%bc>' % (prefix, place, text, prefix)
