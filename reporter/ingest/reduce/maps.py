"""A map gives a table's groups further keys, such as the district of each tract."""

from dataclasses import replace
from itertools import count

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import InputOptions
from reporter.ingest.reduce import cells
from reporter.ingest.reduce.relation import Answers
from reporter.ingest.schema.columns import find, labels_of, value_columns
from reporter.ingest.sources.context import ReaderContext
from reporter.ingest.sources.formats import open_table
from reporter.ingest.sources.header import HeaderHints
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import listed, quoted


def with_map(job: Job, source: Answers, origin: Origin) -> tuple[Answers, Table, int]:
    """The answers with the map's keys, the map, and its number of rows."""
    engine, hints = job.engine, HeaderHints(frozenset(map(header_key, source.keys.values())))
    table = open_table(ReaderContext(origin, hints, replace(job, options=InputOptions())))
    columns = value_columns(table)
    shared = {key: c for key, name in source.keys.items() if (c := find(columns, name))}
    new = (column for column in columns if column not in shared.values())
    unused = (key for at in count() if (key := f"mapped{at}") not in source.keys)
    added = dict(zip(unused, new, strict=False))
    if not shared or not added:
        raise InputError(
            f"{origin} has the columns {labels_of(columns)}. A map needs a key of the table "
            f"({listed(map(quoted, source.keys.values()))}) and a column with the new key."
        )

    def read(column: Column) -> str:
        return cells.label(engine, f"c{column.index}", column, "text")

    labels = [f"{read(column)} AS to_{key}" for key, column in shared.items()]
    labels += [f"{read(column)} AS {key}" for key, column in added.items()]
    rows = engine.materialize(f"SELECT {', '.join(labels)} FROM ({engine.scan([table])})")
    ours = [f"coalesce(CAST({key} AS STRING), '')" for key in shared]
    theirs = [f"to_{key}" for key in shared]
    joined = f"""({source.sql}) r LEFT JOIN {rows} m
        ON {" AND ".join(f"{one} = {other}" for one, other in zip(ours, theirs, strict=True))}"""
    is_blank = " OR ".join(f"{key} = ''" for key in added)
    faults = {
        "has {} twice. Give each key one row": (
            theirs,
            f"{rows} GROUP BY {', '.join(theirs)} HAVING count(*) > 1",
        ),
        "lacks {}, which the table has. Add a row for it": (
            ours,
            f"{joined} WHERE {theirs[0]} IS NULL",
        ),
        "has an empty cell beside {}. Fill it in": (ours, f"{joined} WHERE {is_blank}"),
    }
    for fault, (keys, among) in faults.items():
        order = ", ".join(str(at + 1) for at in range(len(keys)))
        if found := engine.rows(f"SELECT {', '.join(keys)} FROM {among} ORDER BY {order} LIMIT 1"):
            names = (column.label for column in shared.values())
            key = listed(f"{n} {quoted(v)}" for n, v in zip(names, found[0], strict=True))
            raise InputError(f"{origin} {fault.format(key)}.")
    [(length,)] = engine.rows(f"SELECT count(*) FROM {rows}")
    keys_now = {**source.keys, **{key: column.label for key, column in added.items()}}
    sql = f"SELECT r.*, {', '.join(added)} FROM {joined}"
    return replace(source, sql=sql, keys=keys_now), table, length
