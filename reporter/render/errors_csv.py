"""errors.csv: a row per setting, at full precision."""

import csv
import io

from reporter.record.report import Report
from reporter.record.table import flat_rows

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def errors_csv(report: Report) -> bytes:
    """The content of the file, in UTF-8."""
    rows = flat_rows(report.settings)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(defused(name) for name in rows[0])
    for row in rows:
        writer.writerow(defused(cell) for cell in row.values())
    return text.getvalue().encode()


def defused(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a label as a formula."""
    if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
