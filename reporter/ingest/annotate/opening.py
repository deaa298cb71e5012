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
    """Return the table of the report that these files are, and the files with their maps.

    It is known by its columns and, where those fit several tables, by the name of its file.
    """
    hints = _header_hints(choices)
    opened: dict[object, list[Table]] = {}  # the files are opened once for each way to read them
    fitting = []
    faults = []
    for described in choices:
        options = described.options
        reading = options.sheet, options.delimiter, options.encoding
        try:
            if reading not in opened:
                opened[reading] = open_side(origins, hints, replace(job, options=options))
            fitting.append((described, _check_and_map(opened[reading], described)))
        except InputError as fault:
            faults.append(fault)

    if not fitting:
        if len({str(fault) for fault in faults}) == 1:
            raise faults[0]
        remedy = "Give the report of this release, or see what differs"
        raise _no_single_table(origins[0], "fit none", choices, remedy)
    named = []
    for described, mapped in fitting:
        first_file, _ = mapped[0]
        if _is_named_as(first_file, described):
            named.append((described, mapped))
    best = named or fitting
    if len(best) > 1:
        tables = [described for described, _ in fitting]
        raise _no_single_table(origins[0], "fit several", tables, "Choose one")
    return best[0]


def _header_hints(choices: Sequence[Described]) -> HeaderHints:
    """The names of all the recorded columns, by which a header is recognised."""
    names: set[str] = set()
    for described in choices:
        names.update(map(header_key, [*described.options.measure, *described.options.by]))
        for layout in described.layouts:
            names.update(header_key(use.name) for use in layout.columns)
    return HeaderHints(frozenset(names), is_joined=True)


def _check_and_map(tables: list[Table], described: Described) -> list[MappedTable]:
    _refuse_taken_names(tables)
    _refuse_different_columns(tables)
    mapped = map_as_recorded(tables, described)
    _refuse_different_columns([table for table, _ in mapped])  # now with what their paths say
    return mapped


def _no_single_table(
    origin: Origin, problem: str, tables: Sequence[Described], remedy: str
) -> InputError:
    names = [described.name or "" for described in tables]
    return InputError(
        f"{origin}: its columns {problem} of the report's tables: "
        f"{listed(map(quoted, names))}. {remedy} with --table {argument(names[0])}."
    )


def _is_named_as(table: Table, described: Described) -> bool:
    """Whether a file has the name of a report's table, or of a file that it was read from."""
    names = [described.name or ""]
    for layout in described.layouts:
        for source in layout.sources:
            names.append(table_name(replace(table, origin=Origin(source, source))))
    return header_key(table_name(table)) in map(header_key, names)


def _refuse_different_columns(tables: Sequence[Table]) -> None:
    first = tables[0]
    labels = [column.label for column in first.all_columns]
    for table in tables:
        if [column.label for column in table.all_columns] != labels:
            raise InputError(
                f"{first.origin} and {table.origin} have different columns, and so cannot be "
                "written to one file. Annotate each on its own."
            )


def _refuse_taken_names(tables: Sequence[Table]) -> None:
    """Refuse a table that has a column with a name that the copy might add."""
    for table in tables:
        added = {"margin", "use"}
        for column in table.columns:
            name = column.name.casefold()
            added |= {f"margin_{name}", f"use_{name}"}
        for column in table.columns:
            if column.name.casefold() in added:
                raise InputError(
                    f"{table.origin} already has a column {quoted(column.name)}. Rename it, or "
                    "give the release as it was before it was annotated."
                )
