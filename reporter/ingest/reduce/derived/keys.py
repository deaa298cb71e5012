"""Finds the keys and the values that a total, share or ranking names, among those of its table.

Throughout, `place` says where the configuration names them, to begin a message with.
"""

from collections.abc import Iterable, Mapping

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import subgroup_names
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import header_key, name_as_key
from reporter.ingest.wording import nearest, quoted
from reporter.tallies.request import Filter, KeyValue

MOST_CONSULTED = 10_000  # values, for the nearest to a wrong one


def keys_named(
    job: Job, source: AnswerRelation, names: Iterable[str], place: str
) -> dict[str, str]:
    """The source's keys of these names. A --by column is passed over, being apart in any case."""
    keys = {}
    for name in names:
        key = _key_named(job, source, name, place)
        if key:
            keys[key] = source.keys[key]
    return keys


def filter_keys(job: Job, source: AnswerRelation, wanted: Filter, place: str) -> list[str]:
    """The names in SQL of the keys that a filter tests."""
    return [_filter_key(job, source, name, place) for name in wanted]


def filter_sql(job: Job, source: AnswerRelation, wanted: Filter, place: str) -> str:
    """SQL that is true of the rows with the wanted values. Refuses a value that does not occur."""
    engine = job.engine
    tests = []
    for name, given in wanted.items():
        label = cells.as_text(_filter_key(job, source, name, place))
        labels = engine.materialize(f"SELECT DISTINCT {label} AS label FROM ({source.sql})")
        values = given if isinstance(given, tuple) else [given]
        written = [_as_written(engine, labels, value, name, place) for value in values]
        tests.append(f"{label} IN ({', '.join(map(engine.string_literal, written)) or 'NULL'})")
    passes = f"coalesce({' AND '.join(tests)}, FALSE)"
    if not engine.rows(f"SELECT 1 FROM ({source.sql}) WHERE {passes} LIMIT 1"):
        raise InputError(
            f"{place}: no group has all these values, so it selects nothing. Widen it."
        )
    return passes


def key_order(engine: Engine, keys: Mapping[str, str]) -> str:
    """The terms of an ORDER BY that breaks ties by key.

    It is the same for any order of the columns, and whether or not numbers are held as text.
    """
    terms = []
    for key in sorted(keys, key=lambda key: header_key(keys[key])):
        text = cells.as_text(key)
        terms += [f"{engine.plain_number(text)} NULLS LAST", text]
    return ", ".join(terms)


def _key_named(job: Job, source: AnswerRelation, name: str, place: str) -> str | None:
    """The key's name in SQL, or None for a --by column. Refuses any other name."""
    known = {name_as_key(label): key for key, label in source.keys.items()}
    key = known.get(name_as_key(name))
    if key or header_key(name) in map(header_key, subgroup_names(job.options)):
        return key
    raise InputError(
        f"{place}: {quoted(name)} is not a key of the table. {nearest(name, source.keys.values())}"
    )


def _filter_key(job: Job, source: AnswerRelation, name: str, place: str) -> str:
    key = _key_named(job, source, name, place)
    if key is None:
        raise InputError(f"{place}: --by reports each {quoted(name)} apart. Leave out --by.")
    return key


def _as_written(engine: Engine, labels: str, value: KeyValue, name: str, place: str) -> str:
    """The value as the table of `labels` writes it. A number is also found as 7.0 or 07."""
    text = str(value)
    if isinstance(value, float) and value.is_integer():
        text = str(int(value))
    readings = ["label"]
    if not isinstance(value, str):
        readings.append(cells.label(engine, "label", Column(name), "number"))
    for reading in readings:
        found = engine.rows(
            f"SELECT label FROM {labels} WHERE {reading} = {engine.string_literal(text)} LIMIT 2"
        )
        if len(found) == 1:
            return str(found[0][0])
    known = engine.rows(f"SELECT label FROM {labels} ORDER BY label LIMIT {MOST_CONSULTED}")
    raise InputError(
        f"{place}: no group has {quoted(name)} = {quoted(text)}, so it selects nothing. "
        f"{nearest(text, (label for (label,) in known))}"
    )
