"""Gives a table's groups further keys from a map, such as the district of each tract.

In the SQL, a key that the map shares with the table is `shared_KEY` on both sides, and a key that
it adds is `mapped0`, `mapped1`, ...
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.rows.scan import subgroup_columns
from reporter.ingest.schema.columns import find, labels_of, refuse_twins, value_columns
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.formats import open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.vocabulary.labels import FAILED_LOOKUP
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import listed, nearest, quoted
from reporter.tallies.request import Total

NO_BREAK_SPACE = "\u00a0"


@dataclass(frozen=True)
class _MapColumns:
    """The columns of a map that a total uses, by their names in the SQL."""

    shared: dict[str, Column]  # those that the table has too
    added: dict[str, Column]  # the new keys


def with_map(
    job: Job, source: AnswerRelation, total: Total, origin: Origin
) -> tuple[AnswerRelation, Table, int]:
    """The answers with the keys that the total takes from its map; the map; and its row count."""
    engine = job.engine
    # Tracts may be numbered anew in each state, also where states are reported apart.
    table_keys = {**subgroup_columns(job.options), **source.keys}
    hints = HeaderHints(frozenset(map(header_key, [*table_keys.values(), *total.keys])))
    options = InputOptions(encoding=job.options.encoding)
    map_table = open_table(ReaderContext(origin, hints, replace(job, options=options)))
    columns = _map_columns(map_table, table_keys, total)

    map_rows = _store_map(engine, map_table, columns)
    matched = _match_groups(engine, source, map_rows, columns)
    _check_map(engine, origin, map_rows, matched, columns)
    if not job.asked.as_before_0_3:
        _check_spellings(engine, origin, matched, columns)

    is_match = " AND ".join(f"{cells.as_text(key)} = shared_{key}" for key in columns.shared)
    sql = f"""SELECT r.*, {", ".join(columns.added)} FROM ({source.sql}) r
        JOIN {matched} m ON {is_match}"""
    added_keys = {key: column.label for key, column in columns.added.items()}
    [(row_count,)] = engine.rows(f"SELECT count(*) FROM {map_rows}")
    return replace(source, sql=sql, keys={**source.keys, **added_keys}), map_table, row_count


def _map_columns(map_table: Table, table_keys: Mapping[str, str], total: Total) -> _MapColumns:
    """Refuses a map that shares no key with the table, or adds none that the total names."""
    columns = value_columns(map_table)
    refuse_twins(map_table, columns)
    shared = {}
    for key, name in table_keys.items():
        if column := find(columns, name):
            shared[key] = column
    new = [column for column in columns if column not in shared.values()]
    if not shared or not new:
        raise InputError(
            f"{map_table.origin} has the columns {labels_of(columns)}. A map needs a key of the "
            f"table ({listed(map(quoted, table_keys.values()))}) and a column with the new key."
        )

    known = [*table_keys.values(), *(column.label for column in new)]
    used = []
    for name in total.keys:
        if not find(list(map(Column, known)), name):
            raise InputError(
                f"totals {quoted(total.name)}, keys: {quoted(name)} is not a key of the table, nor "
                f"a column of {map_table.origin}. {nearest(name, known)}"
            )
        column = find(new, name)
        if column and column not in used:
            used.append(column)
    if not used:
        raise InputError(
            f"totals {quoted(total.name)}, keys: none comes from {map_table.origin}. Add one of "
            f"{labels_of(new)}, or leave out the map."
        )

    # The table may be a total that has keys from another map.
    free_names = (f"mapped{index}" for index in count() if f"mapped{index}" not in table_keys)
    return _MapColumns(shared, added=dict(zip(free_names, used, strict=False)))


def _store_map(engine: Engine, map_table: Table, columns: _MapColumns) -> str:
    """Stores the map's rows in the engine, as text."""

    def label(column: Column) -> str:
        return cells.label(engine, f"c{column.index}", column, "text")

    labels = [f"{label(column)} AS shared_{key}" for key, column in columns.shared.items()]
    for key, column in columns.added.items():
        labels.append(f"{_without_typing_slips(engine, label(column))} AS {key}")
    return engine.materialize(f"SELECT {', '.join(labels)} FROM ({engine.scan([map_table])})")


def _without_typing_slips(engine: Engine, label: str) -> str:
    """Maps are typed by hand, and 7.0 beside 7 or a no-break space would split a district."""
    spaced = f"replace({label}, {engine.string_literal(NO_BREAK_SPACE)}, ' ')"
    is_whole = engine.matches(label, "^[0-9]+[.]0$")
    return f"CASE WHEN {is_whole} THEN {engine.without(label, '[.]0$')} ELSE {spaced} END"


def _match_groups(
    engine: Engine, source: AnswerRelation, map_rows: str, columns: _MapColumns
) -> str:
    """Stores each of the table's shared keys beside what the map adds to it, or beside nulls."""
    shared = ", ".join(f"{cells.as_text(key)} AS shared_{key}" for key in columns.shared)
    groups = engine.materialize(f"SELECT DISTINCT {shared} FROM ({source.sql})")
    is_match = " AND ".join(_keys_equal(engine, groups, f"shared_{key}") for key in columns.shared)
    return engine.materialize(
        f"""SELECT g.*, {", ".join(columns.added)} FROM {groups} g
        LEFT JOIN {map_rows} m ON {is_match}"""
    )


def _keys_equal(engine: Engine, groups: str, key: str) -> str:
    """SQL for whether a key is the same in the groups and the map, however they write numbers."""
    in_table = cells.label(engine, f"g.{key}", Column(key), "number")
    in_map = cells.label(engine, f"m.{key}", Column(key), "number")
    # A table that has both 7 and 07 means two keys by them.
    has_twins = engine.rows(
        f"""SELECT 1 FROM (SELECT {key} AS written, {in_table} AS meant FROM {groups} g)
        GROUP BY meant HAVING min(written) < max(written) LIMIT 1"""
    )
    if has_twins:
        return f"g.{key} = m.{key}"
    return f"{in_table} = {in_map}"


def _check_map(
    engine: Engine, origin: Origin, map_rows: str, matched: str, columns: _MapColumns
) -> None:
    """Refuses a map that does not give each of the table's keys exactly one full row."""
    keys = ", ".join(f"shared_{key}" for key in columns.shared)

    def first_key(rows: str) -> str:
        """The first key among these rows, in words, or "" if there is none."""
        found = engine.rows(f"SELECT {keys} FROM {rows} ORDER BY {keys} LIMIT 1")
        if not found:
            return ""
        parts = zip(columns.shared.values(), found[0], strict=True)
        return listed(f"{column.label} {quoted(value)}" for column, value in parts)

    repeated = f"GROUP BY {keys} HAVING count(*) > 1"
    # Only the second finds a key that is there as 7 and as 7.0.
    key = first_key(f"{map_rows} {repeated}") or first_key(f"{matched} {repeated}")
    if key:
        raise InputError(f"{origin} has {key} twice. Give each key one row.")

    added = list(columns.added)
    key = first_key(f"{matched} WHERE {added[0]} IS NULL")
    if key:
        raise InputError(f"{origin} lacks {key}, which the table has. Add a row for it.")

    is_blank = " OR ".join(f"{name} = ''" for name in added)
    key = first_key(f"{matched} WHERE {is_blank}")
    if key:
        raise InputError(f"{origin} has an empty cell beside {key}. Fill it in.")


def _check_spellings(engine: Engine, origin: Origin, matched: str, columns: _MapColumns) -> None:
    """Refuses labels that would split a group: one that is spelt in two ways, or such as #N/A."""
    shared_key, shared_column = next(iter(columns.shared.items()))
    for key, column in columns.added.items():
        rows = engine.rows(
            f"SELECT {key}, min(shared_{shared_key}) FROM {matched} GROUP BY {key} ORDER BY {key}"
        )
        places: dict[str, str] = {}  # of the labels so far, by their plain spelling
        for label, example in rows:
            place = f"{quoted(label)} beside {shared_column.label} {quoted(example)}"
            if re.match(FAILED_LOOKUP, label):
                raise InputError(
                    f"{origin}: column {quoted(column.label)} has {place}, which marks a missing "
                    'value. Fill it in, or write a name such as "Unassigned".'
                )
            earlier = places.setdefault(_plain_spelling(label), place)
            if earlier is not place:
                raise InputError(
                    f"{origin}: column {quoted(column.label)} has {earlier} and {place}. Spell "
                    "them alike or, if they are two groups, give them clearly different names."
                )


def _plain_spelling(label: str) -> str:
    """The label without case, accents, leading zeros, or the spaces and marks between its words."""
    text = unicodedata.normalize("NFKD", label.casefold())
    text = re.sub("(?<=[a-z])[\u0300-\u036f]+|\u200b", "", text)
    text = re.sub(r"(?<![\d.,])0+(?=\d)", "", text)
    # Only after a letter, so that "1-12" stays apart from "11-2", and "A-" from "A".
    text = re.sub(r"(?<=[^\W\d_])[-\s_.,'’–]+(?=\w)", "", text)
    return " ".join(text.split()).rstrip(".")
