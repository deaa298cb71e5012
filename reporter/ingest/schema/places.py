"""The columns `folder` and `file`, which say where a table's rows came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from reporter.ingest.options import InputOptions, stated_roles
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import find
from reporter.ingest.schema.constants import partition_in
from reporter.ingest.sources.origins import STANDARD_INPUT
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET, TRIAL
from reporter.ingest.vocabulary.roles import BUDGETS

FOLDER, FILE = PLACES = (
    Column("folder", taken_from="the path"),
    Column("file", taken_from="the path"),
)

_SUFFIX = re.compile(r"([.][a-z][a-z0-9]*)?([.]gz)?$", re.IGNORECASE)


def with_place_columns(
    tables: list[Table], options: InputOptions, *, is_truth: bool
) -> list[Table]:
    """Those that an option names. Never as keys, since a report lists its inputs by name."""
    names = [*options.by, *options.tune, *options.ignore]
    names += [name for role, name in stated_roles(options).items() if role != "query"]
    wanted = [place for place in PLACES if any(find([place], name) for name in names)]
    if is_truth:  # only where each folder has a truth of its own
        is_spread = len({_folders_of(table, ColumnMap(())) for table in tables}) > 1
        wanted = [FOLDER] if FOLDER in wanted and is_spread else []
    return [
        replace(
            table,
            constants={
                **table.constants,
                **{place: "" for place in wanted if not find(table.all_columns, place.name)},
            },
        )
        for table in tables
    ]


def with_place_values(mapped: list[MappedTable]) -> list[MappedTable]:
    if not any(place in table.constants for table, _ in mapped for place in PLACES):
        return mapped
    return [
        (replace(table, constants={c: own.get(c, v) for c, v in table.constants.items()}), mapping)
        for (table, mapping), own in zip(mapped, places_of(mapped), strict=True)
    ]


def places_of(mapped: Sequence[MappedTable]) -> list[dict[Column, str]]:
    """Of its folders, each table gets those in which the tables differ, or else the nearest."""
    paths = [_folders_of(*one) for one in mapped]
    start = _shared_length([path for path in paths if path])
    end = _shared_length([path[start:][::-1] for path in paths if path])
    return [
        {FOLDER: "/".join(path[start : len(path) - end] or path[-1:]), FILE: _file_of(*one)}
        for path, one in zip(paths, mapped, strict=True)
    ]


def table_name(table: Table) -> str:
    """That of its file, or of the folder of which it is a part, without a budget or a trial."""
    *folders, file = table.origin.name.split("/")
    names = [name for name in folders if not partition_in(name)]
    names += [] if file.startswith("part-") else [file]
    bare = (TRIAL.sub("", BUDGET.sub("", _SUFFIX.sub("", name))) for name in reversed(names))
    return next(filter(None, (name.strip("-_ .") for name in bare)), "")


def _shared_length(paths: list[tuple[str, ...]]) -> int:
    levels = zip(*paths, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _folders_of(table: Table, mapping: ColumnMap) -> tuple[str, ...]:
    path = table.origin.path
    if path is None or table.origin.name == STANDARD_INPUT:
        return ()
    names = (name for name in path.parent.parts[1:] if not partition_in(name))
    return tuple(filter(None, (_without_taken(name, mapping) for name in names)))


def _file_of(table: Table, mapping: ColumnMap) -> str:
    name = table.origin.name.rpartition("/")[2]
    is_part = name.startswith("part-") and FILE not in table.constants
    return "" if is_part else _without_taken(_SUFFIX.sub("", name), mapping)


def _without_taken(name: str, mapping: ColumnMap) -> str:
    """Without the budget and the trial, if the path gave those."""
    taken = {role for role, c in mapping.roles.items() if c.taken_from and c not in PLACES}
    rest = BUDGET.sub("", name) if taken.intersection(BUDGETS) else name
    rest = TRIAL.sub("", rest) if "trial" in taken else rest
    return name if rest == name else re.sub(r"([-_ ])[-_ ]+", r"\1", rest).strip("-_ .")
