"""Finds the columns of the measures: sums, means and further counts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure, other_measures
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ANSWERS, header_key, role_of, words_of
from reporter.ingest.wording import listed, nearest, quoted


def with_measures(
    table: Table, mapping: ColumnMap, options: InputOptions, *, is_joined: bool
) -> ColumnMap:
    count, own = count_measure(options), ANSWERS[not table.origin.is_truth]
    endings = ({"answer": count} if count else {}) | other_measures(options)
    taken: dict[tuple[str, Column], str] = {}
    for ending, name in endings.items():
        if is_joined:
            found = {own: _on_one_side(table, mapping.available, name, options.measure[name])}
        else:
            found = _side_by_side(mapping, name)
        for side in [own] if is_joined else ANSWERS:
            role, column = side.replace("answer", ending), found.get(side)
            if column is None and name != count:
                raise no_such_measure([table], name)
            if column and role not in mapping.roles:
                if taken.setdefault((side, column), name) != name:
                    raise _one_column_for_two(table, column, taken[side, column], name)
                if name != count and mapping.roles.get(side) == column:
                    mapping = mapping.without_roles(side)
                mapping = mapping.with_role(role, column)
    tuples = [column.whole for column in mapping.roles.values() if column.metric]
    if tuples and own not in mapping.roles and (metric := _count_among(table, tuples[0])):
        mapping = mapping.with_role(own, replace(tuples[0], metric=metric))
    return mapping


def _one_column_for_two(table: Table, column: Column, one: str, other: str) -> InputError:
    fields = listed(_metrics_in(table, column))
    return InputError(
        f"{table.origin}: the measures {quoted(one)} and {quoted(other)} are both "
        f"{quoted(column.metric or column.label)}. "
        + (f"Name the truth's columns as in the tuples: {fields}." if fields else "Keep one.")
    )


def has_measure(table: Table, name: str, kind: str, *, is_joined: bool) -> bool:
    if is_joined:
        return bool(_on_one_side(table, table.columns, name, kind))
    return bool(_side_by_side(ColumnMap(table.columns), name))


def no_such_measure(tables: Sequence[Table], name: str) -> InputError:
    known = [n for t in tables for c in t.columns for n in _metrics_in(t, c) or [c.label]]
    return InputError(
        f"The measure {quoted(name)} is not among the columns of {tables[0].origin}"
        f"{' or of the other inputs' * (len(tables) > 1)}. {nearest(name, known)} A measure has "
        "one name in the release and in the truth, or a pair of columns such as true_cost and "
        "noisy_cost."
    )


def _on_one_side(table: Table, columns: Sequence[Column], name: str, kind: str) -> Column | None:
    own = [column for column in columns if column.index is not None]
    named = _named(own, name)
    for column in [named] if named else own:
        if metrics := _metrics_in(table, column):
            metric = next((one for one in (name, kind) if one in metrics), None)
            return replace(column, metric=metric) if metric else None
    return named


def _named(columns: Sequence[Column], name: str) -> Column | None:
    alike = (c for c in columns if header_key(c.label) == header_key(name) != "")
    return next((c for c in columns if c.label == name), None) or next(alike, None)


def _metrics_in(table: Table, column: Column) -> list[str]:
    first = next(iter(table.sample_of(column)), "") if column.kind == "text" else ""
    return re.findall(r"(\w+)=", first) if first.startswith("MetricsTuple(") else []


def _count_among(table: Table, column: Column) -> str | None:
    return next((n for n in ("count", "privacy_id_count") if n in _metrics_in(table, column)), None)


def _side_by_side(mapping: ColumnMap, name: str) -> dict[str, Column | None]:
    """true_cost and noisy_cost, cost and cost_dp, or the table's one pair by either name."""
    own = [column for column in mapping.available if column.index is not None]
    plain = _named(own, name)
    pair = {role_of(column.name) or "": column for column in own} | dict(mapping.roles)
    if plain and any(pair.get(side) == plain for side in ANSWERS):
        return {side: pair.get(side) for side in ANSWERS}
    marked: dict[str, Column] = {}
    for column in own:
        words = words_of(column.name)
        for mark, rest in ((words[:1], words[1:]), (words[-1:], words[:-1])):
            if (side := role_of("".join(mark))) in ANSWERS and "".join(rest) == header_key(name):
                marked[str(side)] = column
    return {side: marked.get(side, plain) for side in ANSWERS} if marked else {}
