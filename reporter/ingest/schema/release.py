"""The tables of a release: which inputs make each, and which measures and derivations it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.schema.measures import has_measure, no_such_measure
from reporter.ingest.schema.places import table_name
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.roles import COUNT_NAMES, header_key, role_of
from reporter.ingest.wording import listed, nearest, quoted
from reporter.tallies.request import TallyRequest


@dataclass(frozen=True)
class OpenTable:
    """One table of a release, as the opened files that hold its answers and its truth."""

    name: str | None  # None for a lone table that nobody named
    inputs: list[Table]
    truths: list[Table]  # empty if the inputs hold the true answers too, or hold errors
    options: InputOptions


def split_by_name(whole: OpenTable) -> list[OpenTable]:
    """Split folders into several tables, if their files pair by name and have different keys."""
    files = whole.inputs + whole.truths
    if whole.name or whole.options.key or not whole.truths or len(files) < 4:
        return [whole]
    parts: dict[str, OpenTable] = {}
    for file in files:
        name = table_name(file)
        part = parts.setdefault(name, OpenTable(name, [], [], whole.options))
        if file.origin.is_truth:
            part.truths.append(file)
        else:
            part.inputs.append(file)
    distinct_keys = {_shared_keys(part) for part in parts.values() if part.inputs and part.truths}
    if len(distinct_keys) < 2:
        return [whole]
    for name, part in parts.items():
        if not part.truths:
            raise _no_partner(part.inputs[0], name, "among the true counts")
        if not part.inputs:
            raise _no_partner(part.truths[0], name, "in the release")
    return [parts[name] for name in sorted(parts)]


def _no_partner(file: Table, name: str, where: str) -> InputError:
    return InputError(
        f"{file.origin} has no partner named {quoted(name)} {where}, as the other "
        "tables have. Add it, or list the tables under [[tables]] in a configuration."
    )


def _shared_keys(table: OpenTable) -> frozenset[str]:
    """The names on which a table would be joined, as far as its headers show."""
    ignored = {header_key(name) for name in table.options.ignore}
    shared = _names_without_role(table.inputs) & _names_without_role(table.truths)
    return frozenset(shared - COUNT_NAMES - ignored)


def _names_without_role(files: list[Table]) -> set[str]:
    names = set()
    for file in files:
        names |= {header_key(column.name) for column in file.columns if not role_of(column.name)}
    return names


def with_own_measures(tables: Sequence[OpenTable]) -> list[OpenTable]:
    """Leave each of several tables only the measures that it has a column for."""
    if len(tables) == 1:
        return list(tables)
    narrowed = [_with_found_measures(table) for table in tables]
    files = []
    for table in tables:
        files += table.inputs
    for table in tables:
        for name in table.options.measure:
            if not any(name in other.options.measure for other in narrowed):
                raise no_such_measure(files, name)
    return narrowed


def _with_found_measures(table: OpenTable) -> OpenTable:
    is_joined = bool(table.truths)
    found = {}
    for name, kind in table.options.measure.items():
        if any(has_measure(file, name, kind, is_joined=is_joined) for file in table.inputs):
            found[name] = kind
    return replace(table, options=table.options.model_copy(update={"measure": found}))


def check_sources(request: TallyRequest, published: Sequence[str | None]) -> None:
    """Refuse a derived table whose source is unclear or unknown, or whose name is taken.

    `published` names the tables of the release. A total may add up an earlier total, and only a
    ranking may be of shares.
    """
    sources = [name for name in published if name]
    for section, entries in request.derivations.items():
        names_in_section: list[str] = []
        for entry in entries:
            place = f"{section} {quoted(entry.name)}"
            if entry.table is None and len(published) > 1:
                raise InputError(
                    f"{place}: say which table it is of: {listed(map(quoted, sources))}."
                )
            if entry.table is not None and entry.table not in sources:
                raise InputError(
                    f"{place}: table {quoted(entry.table)} is none that it could be worked out "
                    f"from. {nearest(entry.table, sources)}"
                )
            # A ranking is no table, and so may have the name of one.
            hides_source = section != "rankings" and entry.name in sources
            if hides_source or entry.name in names_in_section:
                raise InputError(f"{place}: that name is taken. Give each a name of its own.")
            if section == "totals":
                sources.append(entry.name)
            else:
                names_in_section.append(entry.name)
        sources += names_in_section
