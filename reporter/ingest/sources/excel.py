"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook

from reporter.errors import InputError
from reporter.ingest import limits
from reporter.ingest.reading import Inference
from reporter.ingest.sources.context import ReaderContext, damaged, no_rows
from reporter.ingest.sources.header import MOST_TITLE_ROWS
from reporter.ingest.sources.staging import as_text, stage_grid
from reporter.ingest.table import Origin, Table
from reporter.ingest.wording import listed, quoted

Grid = list[list[object]]

BYTES_PER_CELL = 32  # calamine holds a sheet as a full rectangle, empty cells included
CELL = re.compile(
    rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")([^>]*)(?<!/)>(.*?)</(?:\w+:)?c>', re.S
)
VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, OSError, EOFError),
    *(KeyError, ValueError, OverflowError, RuntimeError),
)


def read_excel(path: Path, context: ReaderContext) -> Table:
    origin = context.origin
    limits.check_whole_size(origin, path.stat().st_size)
    try:
        lost = _inspect_archive(path, origin) if zipfile.is_zipfile(path) else {}
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        wanted = _wanted(workbook.sheet_names, context)
        grids = {name: _grid(workbook, name, lost.get(name, {})) for name in wanted}
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException that cannot be imported.
        is_damage = isinstance(error, DAMAGE) or type(error).__name__ == "PanicException"
        if is_damage and not isinstance(error, InputError):
            raise damaged(origin, "Excel") from error
        raise
    name = _choose(grids, context)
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


def _choose(grids: dict[str, Grid], context: ReaderContext) -> str:
    def has_results(grid: Grid) -> bool:
        rows = map(as_text, grid[:MOST_TITLE_ROWS])
        return any(context.hints.count_in(row) and sum(map(bool, row)) > 1 for row in rows)

    filled = [name for name, grid in grids.items() if any(any(as_text(row)) for row in grid)]
    if not filled:
        raise no_rows(context.origin)
    likely = [name for name in filled if has_results(grids[name])] or filled
    if len(likely) > 1:
        raise InputError(
            f"{context.origin} has several sheets: {listed(map(quoted, likely))}. "
            "Choose one with --sheet."
        )
    return likely[0]


def _grid(workbook: CalamineWorkbook, name: str, lost: dict[tuple[int, int], str]) -> Grid:
    sheet = workbook.get_sheet_by_name(name)
    rows = sheet.to_python(skip_empty_area=False)
    # Excel has only floats, and a key that it shows as 7 must not become "7.0".
    grid: Grid = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in rows
    ]
    if lost:
        height, width = (max(place[axis] for place in lost) + 1 for axis in (0, 1))
        grid += [[] for _ in range(height - len(grid))]
        width = max(width, len(grid[0]))
        for row in grid:
            row += [None] * (width - len(row))
    for (row_index, column_index), text in lost.items():
        grid[row_index][column_index] = text
    # A label merged over several rows, as pandas writes an index, holds for each of them.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            if left == right < len(row) and any(as_text(row)):
                row[left] = grid[top][left]
    return grid


def _inspect_archive(path: Path, origin: Origin) -> dict[str, dict[tuple[int, int], str]]:
    """Checks sizes, and finds each sheet's cells that calamine would pass off as empty."""
    with zipfile.ZipFile(path) as archive:
        limits.check_whole_size(origin, sum(member.file_size for member in archive.infolist()))
        members = archive.namelist()
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(members):
            raise InputError(
                f"{origin} is a zip or .npz archive, not a workbook. Unpack it and name its files."
            )
        if "xl/workbook.xml" not in members:
            return {}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
        lost = {}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        for sheet in book.iterfind(".//{*}sheet"):
            link = next((v for name, v in sheet.attrib.items() if name.endswith("}id")), "")
            member = "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
            lost[sheet.attrib["name"]] = _lost_cells(archive.read(member), origin)
        return lost


def _lost_cells(sheet: bytes, origin: Origin) -> dict[tuple[int, int], str]:
    """An error or an uncomputed formula must not count as a dropped answer."""
    lost = {}
    height = width = 0
    for match in CELL.finditer(sheet):
        letters, digits, attributes, content = match.groups()
        row, column = int(digits), 0
        for letter in letters:
            column = column * 26 + letter - ord("A") + 1
        height, width = max(height, row), max(width, column)
        if b't="e"' in attributes:
            value = VALUE.search(content)
            lost[row - 1, column - 1] = value[1].decode() if value else "#ERROR"
        elif FORMULA.search(content) and b't="str"' not in attributes and not VALUE.search(content):
            lost[row - 1, column - 1] = "a formula that was never calculated"
    limits.check_whole_size(origin, height * width * BYTES_PER_CELL)
    return lost
