"""A map gives a table's groups further keys, such as the district of each tract."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions, subgroup_names
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.schema.columns import find, labels_of, refuse_twins, value_columns
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.formats import open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import listed, nearest, quoted
from reporter.tallies.request import Total

NO_BREAK_SPACE = "\u00a0"


def with_map(
    job: Job, source: AnswerRelation, total: Total, origin: Origin
) -> tuple[AnswerRelation, Table, int]:
    """The answers with the keys that the total takes from the map, the map, and its rows."""
    engine = job.engine
    # Tracts may be numbered anew in each state, also where states are reported apart.
    own = {f"by{at}": name for at, name in enumerate(subgroup_names(job.options))} | {**source.keys}
    hints = HeaderHints(frozenset(map(header_key, [*own.values(), *total.keys])))
    options = InputOptions(encoding=job.options.encoding)
    table = open_table(ReaderContext(origin, hints, replace(job, options=options)))
    shared, added = _columns(table, own, total)

    def read(column: Column) -> str:
        return cells.label(engine, f"c{column.index}", column, "text")

    labels = [f"{read(column)} AS to_{key}" for key, column in shared.items()]
    labels += [f"{_one_way(engine, read(column))} AS {key}" for key, column in added.items()]
    rows = engine.materialize(f"SELECT {', '.join(labels)} FROM ({engine.scan([table])})")
    ours = ", ".join(f"{_text(key)} AS to_{key}" for key in shared)
    groups = engine.materialize(f"SELECT DISTINCT {ours} FROM ({source.sql})")
    matched = _matched(engine, groups, rows, list(shared), list(added))
    _check(engine, origin, rows, matched, shared, list(added))

    [(length,)] = engine.rows(f"SELECT count(*) FROM {rows}")
    sql = f"""SELECT r.*, {", ".join(added)} FROM ({source.sql}) r
        JOIN {matched} m ON {" AND ".join(f"{_text(key)} = to_{key}" for key in shared)}"""
    keys = {**source.keys, **{key: column.label for key, column in added.items()}}
    return replace(source, sql=sql, keys=keys), table, length


def _one_way(engine: Engine, label: str) -> str:
    """Maps are typed by hand, and 7.0 beside 7 or a no-break space would split a district."""
    spaced = f"replace({label}, {engine.string_literal(NO_BREAK_SPACE)}, ' ')"
    is_whole = engine.matches(label, "^[0-9]+[.]0$")
    return f"CASE WHEN {is_whole} THEN {engine.without(label, '[.]0$')} ELSE {spaced} END"


def _text(key: str) -> str:
    return f"coalesce(CAST({key} AS STRING), '')"


def _columns(
    table: Table, own: Mapping[str, str], total: Total
) -> tuple[dict[str, Column], dict[str, Column]]:
    """Those that the map shares with the table, and those that it adds, by their names in SQL."""
    columns, origin = value_columns(table), table.origin
    refuse_twins(table, columns)
    shared = {key: c for key, name in own.items() if (c := find(columns, name))}
    new = [column for column in columns if column not in shared.values()]
    if not shared or not new:
        raise InputError(
            f"{origin} has the columns {labels_of(columns)}. A map needs a key of the table "
            f"({listed(map(quoted, own.values()))}) and a column with the new key."
        )
    known = [*own.values(), *(column.label for column in new)]
    for name in total.keys:
        if not find(list(map(Column, known)), name):
            raise InputError(
                f"totals {quoted(total.name)}, keys: {quoted(name)} is not a key of the table, nor "
                f"a column of {origin}. {nearest(name, known)}"
            )
    used = dict.fromkeys(column for name in total.keys if (column := find(new, name)))
    if not used:
        raise InputError(
            f"totals {quoted(total.name)}, keys: none comes from {origin}. Add one of "
            f"{labels_of(new)}, or leave out the map."
        )
    unused = (key for at in count() if (key := f"mapped{at}") not in own)
    return shared, dict(zip(unused, used, strict=False))


def _matched(
    engine: Engine, groups: str, rows: str, shared: Sequence[str], added: Sequence[str]
) -> str:
    """Each of the table's keys beside its row of the map, however the two write a number."""

    def compared(key: str) -> str:
        ours, theirs = (cells.label(engine, f"{t}.to_{key}", Column(key), "number") for t in "gm")
        # A table that has both 7 and 07 means two keys by them.
        has_twins = engine.rows(
            f"""SELECT 1 FROM (SELECT to_{key} AS written, {ours} AS meant FROM {groups} g)
            GROUP BY meant HAVING min(written) < max(written) LIMIT 1"""
        )
        return f"g.to_{key} = m.to_{key}" if has_twins else f"{ours} = {theirs}"

    return engine.materialize(
        f"""SELECT g.*, {", ".join(added)} FROM {groups} g
        LEFT JOIN {rows} m ON {" AND ".join(map(compared, shared))}"""
    )


def _check(
    engine: Engine,
    origin: Origin,
    rows: str,
    matched: str,
    shared: Mapping[str, Column],
    added: Sequence[str],
) -> None:
    keys = ", ".join(f"to_{key}" for key in shared)
    is_blank = " OR ".join(f"{key} = ''" for key in added)
    twice, repeated = "has {} twice. Give each key one row", f"GROUP BY {keys} HAVING count(*) > 1"
    faults = [
        (twice, f"{rows} {repeated}"),
        (twice, f"{matched} {repeated}"),  # as 7 and as 7.0
        ("lacks {}, which the table has. Add a row for it", f"{matched} WHERE {added[0]} IS NULL"),
        ("has an empty cell beside {}. Fill it in", f"{matched} WHERE {is_blank}"),
    ]
    for fault, among in faults:
        if found := engine.rows(f"SELECT {keys} FROM {among} ORDER BY {keys} LIMIT 1"):
            names = (column.label for column in shared.values())
            key = listed(f"{n} {quoted(v)}" for n, v in zip(names, found[0], strict=True))
            raise InputError(f"{origin} {fault.format(key)}.")
