"""Decides a release's decimal mark, where the report recorded one for another file."""

import re
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import stored_columns
from reporter.ingest.schema.decimals import with_number_format
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.numerals import EITHER_MARK, mark_shown_by
from reporter.ingest.wording import quoted


@dataclass(frozen=True)
class NumberFormat:
    """How one file's numbers are read, and how its margins are written."""

    mapping: ColumnMap  # with the mark that its numbers are read by
    margin_mark: str
    notice: str | None = None  # that the report's mark settled what the file leaves open


def number_format(table: Table, mapping: ColumnMap, described: Described, job: Job) -> NumberFormat:
    """Go by --decimal, or else by the file. The recorded mark never settles a doubt in silence."""
    recorded = described.recorded_decimal
    if job.options.decimal or not recorded:
        mapping = with_number_format(table, mapping, job)
        return NumberFormat(mapping, mapping.decimal)

    columns = [column for column in stored_columns(mapping.number_columns) if column.kind == "text"]
    cells = [cell for column in columns for cell in table.sample_of(column)]
    is_shown = any(map(mark_shown_by, cells))
    doubtful = next((cell for cell in cells if re.match(EITHER_MARK, cell)), None)
    try:
        inferred = with_number_format(table, mapping, job)
        if is_shown or inferred.decimal == recorded or inferred.decimal == ",":
            return NumberFormat(inferred, inferred.decimal)
        if doubtful is None:
            return NumberFormat(inferred, recorded)
        # A point is only the default here, and the report says otherwise.
        raise InputError(
            f"{table.origin}: {quoted(doubtful)} could be {doubtful.replace('.', '')} or a "
            "fraction. Give --decimal ',' for the first, or --decimal '.' for the second."
        )
    except InputError:
        if not any(table.origin.name in layout.sources for layout in described.layouts):
            raise
    stated = replace(job, options=job.options.model_copy(update={"decimal": recorded}))
    notice = (
        f"{table.origin} does not show its decimal mark. It was read with --decimal '{recorded}', "
        "as the file of that name in the report was. Give --decimal if it is written otherwise."
    )
    return NumberFormat(with_number_format(table, mapping, stated), recorded, notice)
