"""Opens a release, and tells which of a report's tables it is."""

from collections.abc import Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.annotate.columns import Described, map_as_recorded
from reporter.ingest.job import Job
from reporter.ingest.schema.column_map import MappedTable
from reporter.ingest.schema.places import table_name
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.sources.tables import open_side
from reporter.ingest.table import Origin, Table
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import argument, listed, quoted


def open_release(
    origins: list[Origin], choices: Sequence[Described], job: Job
) -> tuple[Described, list[MappedTable]]:
    """By its columns and, where those fit several, by the name of its file."""
    uses = (use for one in choices for layout in one.layouts for use in layout.columns)
    hints = HeaderHints(frozenset(header_key(use.name) for use in uses), is_joined=True)
    opened: dict[object, list[Table]] = {}
    fitting, faults = [], []
    for one in choices:
        manner = one.options.sheet, one.options.delimiter, one.options.encoding
        try:
            if manner not in opened:
                opened[manner] = open_side(origins, hints, replace(job, options=one.options))
            _refuse_taken_names(opened[manner])
            _refuse_unlike(opened[manner])
            mapped = map_as_recorded(opened[manner], one)
            _refuse_unlike([table for table, _ in mapped])  # now with what their paths say
            fitting.append((one, mapped))
        except InputError as fault:
            faults.append(fault)
    named = [(one, mapped) for one, mapped in fitting if _is_named_as(mapped[0][0], one)]
    if len(named or fitting) == 1:
        return (named or fitting)[0]
    if len({str(fault) for fault in faults}) == 1 and not fitting:
        raise faults[0]
    names = [one.name or "" for one, _ in fitting] or [one.name or "" for one in choices]
    problem = "fit several" if fitting else "fit none"
    purpose = "Choose one" if fitting else "Give the report of this release, or see what differs"
    raise InputError(
        f"{origins[0]}: its columns {problem} of the report's tables: "
        f"{listed(map(quoted, names))}. {purpose} with --table {argument(names[0])}."
    )


def _is_named_as(table: Table, described: Described) -> bool:
    sources = (source for layout in described.layouts for source in layout.sources)
    names = [
        described.name or "",
        *(table_name(replace(table, origin=Origin(source, source))) for source in sources),
    ]
    return header_key(table_name(table)) in map(header_key, names)


def _refuse_unlike(tables: Sequence[Table]) -> None:
    first = tables[0]
    for table in tables:
        if [c.label for c in table.all_columns] != [c.label for c in first.all_columns]:
            raise InputError(
                f"{first.origin} and {table.origin} have different columns, and so cannot be "
                "written to one file. Annotate each on its own."
            )


def _refuse_taken_names(tables: Sequence[Table]) -> None:
    for table in tables:
        names = {column.name.casefold() for column in table.columns}
        added = {
            "margin",
            "use",
            *(f"{word}_{name}" for word in ("margin", "use") for name in names),
        }
        if taken := next((c for c in table.columns if c.name.casefold() in added), None):
            raise InputError(
                f"{table.origin} already has a column {quoted(taken.name)}. Rename it, or give "
                "the release as it was before it was annotated."
            )
