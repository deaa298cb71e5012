"""The columns `folder` and `file`, which say where a table's rows came from."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reporter.ingest.options import InputOptions
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import find, with_constant
from reporter.ingest.schema.constants import partition_in
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.sources.origins import STANDARD_INPUT
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET, TRIAL
from reporter.ingest.vocabulary.roles import BUDGETS

FOLDER = Column("folder", taken_from="the path")
FILE = Column("file", taken_from="the path")
PLACES = (FOLDER, FILE)

_SUFFIX = re.compile(r"([.][a-z][a-z0-9]*)?([.]gz)?$", re.IGNORECASE)


def with_place_columns(
    tables: list[Table], options: InputOptions, *, is_truth: bool
) -> list[Table]:
    """Add `folder` and `file` where an option names them. `with_place_values` fills them later."""
    # They are never keys, since a report lists its inputs by name.
    names = [*options.by, *options.tune, *options.ignore]
    names += [name for role, name in stated_columns(options).items() if role != "query"]
    wanted = [place for place in PLACES if any(find([place], name) for name in names)]
    if is_truth:  # it gets only the folder, and only where each folder has a truth of its own
        is_spread = len({_folders_of(table, ColumnMap(available=())) for table in tables}) > 1
        wanted = [FOLDER] if FOLDER in wanted and is_spread else []
    return [_with_empty_columns(table, wanted) for table in tables]


def _with_empty_columns(table: Table, places: list[Column]) -> Table:
    for place in places:
        if not find(table.all_columns, place.name):
            table = with_constant(table, place, "")
    return table


def with_place_values(mapped: list[MappedTable]) -> list[MappedTable]:
    """Fill in `folder` and `file`, now that the maps say what else was taken from the paths."""
    if not any(FOLDER in table.constants or FILE in table.constants for table, _ in mapped):
        return mapped
    filled = []
    for (table, mapping), values in zip(mapped, places_of(mapped), strict=True):
        constants = {column: values.get(column, old) for column, old in table.constants.items()}
        filled.append((replace(table, constants=constants), mapping))
    return filled


def places_of(mapped: Sequence[MappedTable]) -> list[dict[Column, str]]:
    """Return the values of `folder` and `file` for each table.

    Of its folders, a table gets those in which the tables differ, or else the nearest.
    """
    paths = [_folders_of(table, mapping) for table, mapping in mapped]
    shared_start = _shared_length([path for path in paths if path])
    shared_end = _shared_length([path[shared_start:][::-1] for path in paths if path])
    places = []
    for path, (table, mapping) in zip(paths, mapped, strict=True):
        folders = path[shared_start : len(path) - shared_end] or path[-1:]
        places.append({FOLDER: "/".join(folders), FILE: _file_of(table, mapping)})
    return places


def table_name(table: Table) -> str:
    """Name a table after its file, or the folder that it is a part of, less any budget or trial."""
    *folders, file = table.origin.name.split("/")
    names = [folder for folder in folders if not partition_in(folder)]
    if not file.startswith("part-"):
        names.append(file)
    for name in reversed(names):
        stem = _SUFFIX.sub("", name)
        bare = TRIAL.sub("", BUDGET.sub("", stem)).strip("-_ .")
        if bare:
            return bare
    return ""


def _shared_length(paths: list[tuple[str, ...]]) -> int:
    """The number of names with which all the paths begin."""
    length = 0
    for names in zip(*paths, strict=False):
        if len(set(names)) > 1:
            break
        length += 1
    return length


def _folders_of(table: Table, mapping: ColumnMap) -> tuple[str, ...]:
    """The folders above a file, outermost first, without what other columns already say."""
    path = table.origin.path
    if path is None or table.origin.name == STANDARD_INPUT:
        return ()
    folders = [name for name in path.parent.parts[1:] if not partition_in(name)]
    remainders = [_without_taken(name, mapping) for name in folders]
    return tuple(name for name in remainders if name)


def _file_of(table: Table, mapping: ColumnMap) -> str:
    name = table.origin.name.rpartition("/")[2]
    if name.startswith("part-") and FILE not in table.constants:
        return ""
    return _without_taken(_SUFFIX.sub("", name), mapping)


def _without_taken(name: str, mapping: ColumnMap) -> str:
    """A name without its budget and its trial, if those were taken from the path as columns."""
    taken = {role for role, c in mapping.roles.items() if c.taken_from and c not in PLACES}
    rest = name
    if taken.intersection(BUDGETS):
        rest = BUDGET.sub("", rest)
    if "trial" in taken:
        rest = TRIAL.sub("", rest)
    if rest == name:
        return name
    # What was cut out leaves its separators behind.
    return re.sub(r"([-_ ])[-_ ]+", r"\1", rest).strip("-_ .")
