"""errors.csv: a row per setting, at full precision."""

import csv
import io

from reporter.record.report import Report
from reporter.record.table import flat_rows

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def errors_csv(report: Report) -> bytes:
    rows = flat_rows(report.settings)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_as_text, rows[0]))
    writer.writerows(map(_as_text, row.values()) for row in rows)
    return text.getvalue().encode()


def _as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a label as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
