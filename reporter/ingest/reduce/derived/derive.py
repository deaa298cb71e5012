"""Totals and shares, worked out trial by trial from the published and the true counts alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.job import Job
from reporter.ingest.options import subgroup_names
from reporter.ingest.reduce.derived.maps import with_map
from reporter.ingest.reduce.rows import cells
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.sums.exact import exact_total
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.vocabulary.roles import header_key
from reporter.ingest.wording import nearest, quoted
from reporter.tallies.request import Derivation, Filter, KeyValue, Share, TallyRequest, Total
from reporter.tallies.tables import Quantity

MOST_CONSULTED = 10_000  # values, for the nearest to a wrong one


def is_of(entry: Derivation, quantity: Quantity) -> bool:
    return entry.table == quantity.table if entry.table else not quantity.derived


def is_source(asked: TallyRequest, table: str | None) -> bool:
    every = (entry for entries in asked.derivations.values() for entry in entries)
    return any(is_of(entry, Quantity(table=table)) for entry in every)


def derive(
    job: Job, counts: AnswerRelation, maps: Mapping[str, Origin]
) -> tuple[list[AnswerRelation], dict[Table, int]]:
    """All that comes from this table, and the rows of each map that was read for it."""
    tables, map_rows = [counts], {}
    for total in job.asked.totals:
        for source in [one for one in tables if is_of(total, one.quantity)]:
            if total.name in maps:
                source, table, rows = with_map(job, source, total, maps[total.name])
                map_rows[table] = rows
            tables.append(_total(job, source, total))
    shares = [
        _share(job, source, share)
        for share in job.asked.shares
        for source in tables
        if is_of(share, source.quantity)
    ]
    return [*tables[1:], *shares], map_rows


def no_counts(table: str | None) -> InputError:
    return InputError(
        f"Totals, shares and rankings need the published and the true count of each group, which "
        f"{f'table {quoted(table)}' if table else 'the input'} does not give. Leave them out, or "
        "name the counts with --measure COLUMN=count."
    )


def _total(job: Job, source: AnswerRelation, total: Total) -> AnswerRelation:
    keys = keys_named(job, source, total.keys, f"totals {quoted(total.name)}, keys")
    values = {"true_answer": "true_answer", "noisy_answer": "coalesce(noisy_answer, 0e0)"}
    added = job.engine.materialize(_added_up(job.engine, source, keys, values))
    return AnswerRelation(
        f"SELECT * FROM {added}", source.fields, keys, _derived(source, total.name)
    )


def _share(job: Job, source: AnswerRelation, share: Share) -> AnswerRelation:
    engine, place = job.engine, f"shares {quoted(share.name)}"
    keys = keys_named(job, source, share.keys, f"{place}, keys")
    others = {key: name for key, name in source.keys.items() if key not in keys}
    if not others:
        raise InputError(
            f"{place}: its keys are all that the table has, so each share would be 100%. Name "
            "only the keys of the whole, such as the area."
        )
    if isinstance(share.of, str):
        whole = ", ".join([*source.fields, "trial", *keys])
        order = f"true_answer DESC, {key_order(engine, others)}"
        is_part = f"row_number() OVER (PARTITION BY {whole} ORDER BY {order}) = 1"
    else:
        if twice := keys.keys() & keys_named(job, source, list(share.of), f"{place}, of"):
            raise InputError(
                f"{place}: {quoted(keys[min(twice)])} is in both keys and of. Take it out of keys, "
                "which are those of the whole."
            )
        is_part = filter_of(job, source, share.of, f"{place}, of")
    values = {
        "true_size": "true_answer",
        "noisy_size": "coalesce(noisy_answer, 0e0)",
        "true_part": "CASE WHEN is_part THEN true_answer ELSE 0e0 END",
        "noisy_part": "CASE WHEN is_part THEN coalesce(noisy_answer, 0e0) ELSE 0e0 END",
    }
    marked = replace(source, sql=f"SELECT *, {is_part} AS is_part FROM ({source.sql})")
    stored = engine.materialize(
        f"""SELECT *, 1e2 * true_part / true_size AS true_answer,
            CASE WHEN noisy_size > 0 THEN 1e2 * noisy_part / noisy_size END AS noisy_answer
        FROM ({_added_up(engine, marked, keys, values)}) WHERE true_size > 0"""
    )
    if not engine.rows(f"SELECT 1 FROM {stored} LIMIT 1"):
        raise InputError(f"{place}: every true total is 0, so there is no share. Check the truth.")
    quantity = replace(
        _derived(source, share.name),
        kind="share",
        sized_by_count=True,
        absolute_tolerance=share.absolute_tolerance,
    )
    return AnswerRelation(f"SELECT * FROM {stored}", source.fields, keys, quantity)


def _derived(source: AnswerRelation, name: str) -> Quantity:
    """Its source is the published table, also where it adds up another total."""
    own = source.quantity
    return Quantity(
        table=name, derived=True, source_table=own.source_table if own.derived else own.table
    )


def _added_up(
    engine: Engine, source: AnswerRelation, keys: Mapping[str, str], values: dict[str, str]
) -> str:
    def total(value: str) -> str:
        exact = exact_total(engine, f"greatest(least({value}, 1e18), -1e18)")
        return f"CASE WHEN max(abs({value})) <= 1e18 THEN {exact} ELSE sum({value}) END"

    groups = ", ".join([*source.fields, "trial", *keys])
    return f"""
        SELECT {groups}, {", ".join(f"{total(sql)} AS {name}" for name, sql in values.items())},
            max(records) AS records, max(expected) AS expected, 0 AS source, 0 AS fault
        FROM ({source.sql}) GROUP BY {groups}"""


def keys_named(
    job: Job, source: AnswerRelation, names: Sequence[str], place: str
) -> dict[str, str]:
    known = {header_key(name) or name: key for key, name in source.keys.items()}
    apart = set(map(header_key, subgroup_names(job.options)))
    keys = {}
    for name in names:
        if key := known.get(header_key(name) or name):
            keys[key] = source.keys[key]
        elif header_key(name) not in apart:
            raise InputError(
                f"{place}: {quoted(name)} is not a key of the table. "
                f"{nearest(name, source.keys.values())}"
            )
        elif place.endswith("of"):
            raise InputError(f"{place}: --by reports each {quoted(name)} apart. Leave out --by.")
    return keys


def filter_of(job: Job, source: AnswerRelation, wanted: Filter, place: str) -> str:
    """SQL that is true of the rows with those values. Each must occur."""
    engine, tests = job.engine, []
    for name, given in wanted.items():
        [key] = keys_named(job, source, [name], place)
        label = f"coalesce(CAST({key} AS STRING), '')"
        labels = engine.materialize(f"SELECT DISTINCT {label} AS label FROM ({source.sql})")
        values = given if isinstance(given, tuple) else [given]
        found = [_written(engine, labels, value, name, place) for value in values]
        tests.append(f"{label} IN ({', '.join(map(engine.string_literal, found)) or 'NULL'})")
    together = f"coalesce({' AND '.join(tests)}, FALSE)"
    if not engine.rows(f"SELECT 1 FROM ({source.sql}) WHERE {together} LIMIT 1"):
        raise InputError(
            f"{place}: no group has all these values, so it selects nothing. Widen it."
        )
    return together


def _written(engine: Engine, labels: str, value: KeyValue, name: str, place: str) -> str:
    """The value as the table writes it. A number is also found as 7.0 or 07."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    meant = cells.label(engine, "label", Column(name), "number")
    for label in ["label"] if isinstance(value, str) else ["label", meant]:
        test = f"{label} = {engine.string_literal(text)}"
        if len(found := engine.rows(f"SELECT label FROM {labels} WHERE {test} LIMIT 2")) == 1:
            return str(found[0][0])
    known = engine.rows(f"SELECT label FROM {labels} ORDER BY label LIMIT {MOST_CONSULTED}")
    raise InputError(
        f"{place}: no group has {quoted(name)} = {quoted(text)}, so it selects nothing. "
        f"{nearest(text, (label for (label,) in known))}"
    )


def key_order(engine: Engine, keys: Mapping[str, str]) -> str:
    """Alike for any order of the columns, and for numbers whether or not they are held as text."""
    by_name = sorted(keys, key=lambda key: header_key(keys[key]))
    texts = (f"coalesce(CAST({key} AS STRING), '')" for key in by_name)
    return ", ".join(f"{engine.plain_number(text)} NULLS LAST, {text}" for text in texts)
