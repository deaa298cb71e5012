"""Finds the columns of the measures: sums, means and further counts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure, other_measures
from reporter.ingest.schema.column_map import ColumnMap, answer_role
from reporter.ingest.schema.columns import find_loosely, first_text, stored_columns
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ANSWERS, header_key, role_of, words_of
from reporter.ingest.wording import listed, nearest, quoted


def with_measures(
    table: Table, mapping: ColumnMap, options: InputOptions, *, is_joined: bool
) -> ColumnMap:
    """Give roles to the columns that --measure names.

    The first count has the roles true_answer and noisy_answer. Any other measure has roles with
    another ending, such as true_sum0 and noisy_sum0.
    """
    count = count_measure(options)
    by_ending = other_measures(options)
    if count:
        by_ending = {"answer": count, **by_ending}
    taken_by: dict[tuple[str, Column], str] = {}  # the measure that has a column, on each side
    for ending, name in by_ending.items():
        found = _columns_of(table, mapping, name, options.measure[name], is_joined=is_joined)
        for side, column in found.items():
            role = side.replace("answer", ending)
            if column is None and name != count:
                raise no_such_measure([table], name)
            if column is None or role in mapping.roles:
                continue
            earlier = taken_by.setdefault((side, column), name)
            if earlier != name:
                raise _column_serves_twice(table, column, earlier, name)
            if name != count and mapping.roles.get(side) == column:
                mapping = mapping.without_roles(side)
            mapping = mapping.with_role(role, column)
    return _with_count_from_tuples(table, mapping)


def _columns_of(
    table: Table, mapping: ColumnMap, name: str, kind: str, *, is_joined: bool
) -> dict[str, Column | None]:
    """A measure's column, if any, for each side that the table should have."""
    if is_joined:
        return {answer_role(table): _on_one_side(table, mapping.available, name, kind)}
    return _on_both_sides(mapping, name) or dict.fromkeys(ANSWERS)


def _with_count_from_tuples(table: Table, mapping: ColumnMap) -> ColumnMap:
    """The MetricsTuples that hold a measure may hold the count too, though no option names it."""
    tuples = [column.whole for column in mapping.roles.values() if column.metric]
    if not tuples or answer_role(table) in mapping.roles:
        return mapping
    for metric in ("count", "privacy_id_count"):
        if metric in metrics_in(table, tuples[0]):
            return mapping.with_role(answer_role(table), replace(tuples[0], metric=metric))
    return mapping


def _column_serves_twice(table: Table, column: Column, first: str, second: str) -> InputError:
    metrics = listed(metrics_in(table, column))
    remedy = f"Name the truth's columns as in the tuples: {metrics}." if metrics else "Keep one."
    return InputError(
        f"{table.origin}: the measures {quoted(first)} and {quoted(second)} are both "
        f"{quoted(column.metric or column.label)}. {remedy}"
    )


def has_measure(table: Table, name: str, kind: str, *, is_joined: bool) -> bool:
    """Tell whether a table has a column for a measure. `kind` is the measure's, such as "sum"."""
    if is_joined:
        return bool(_on_one_side(table, table.columns, name, kind))
    return bool(_on_both_sides(ColumnMap(available=table.columns), name))


def no_such_measure(tables: Sequence[Table], name: str) -> InputError:
    """Make the error for a measure that none of these tables has."""
    known = []
    for table in tables:
        for column in table.columns:
            known += metrics_in(table, column) or [column.label]
    searched = str(tables[0].origin)
    if len(tables) > 1:
        searched += " or of the other inputs"
    return InputError(
        f"The measure {quoted(name)} is not among the columns of {searched}. "
        f"{nearest(name, known)} A measure has one name in the release and in the truth, or a "
        "pair of columns such as true_cost and noisy_cost."
    )


def _on_one_side(table: Table, columns: Sequence[Column], name: str, kind: str) -> Column | None:
    """A measure's column in a release or a truth. It may be a field of printed MetricsTuples."""
    stored = stored_columns(columns)
    named = _named(stored, name)
    searched = [named] if named else stored
    for column in searched:
        metrics = metrics_in(table, column)
        if name in metrics:
            return replace(column, metric=name)
        if kind in metrics:
            return replace(column, metric=kind)
        if metrics:
            return None
    return named


def _named(columns: Sequence[Column], name: str) -> Column | None:
    for column in columns:
        if column.label == name:
            return column
    return find_loosely(columns, name)


def metrics_in(table: Table, column: Column) -> list[str]:
    """The names of the fields, if a column holds PipelineDP's printed MetricsTuples."""
    cell = first_text(table, column)
    if not cell.startswith("MetricsTuple("):
        return []
    return re.findall(r"(\w+)=", cell)


def _on_both_sides(mapping: ColumnMap, name: str) -> dict[str, Column | None]:
    """A measure's true and noisy columns in one table, by role. Empty if it has neither.

    They are true_cost and noisy_cost, or cost and cost_dp, or the table's pair of answers if the
    measure has the name of either.
    """
    stored = stored_columns(mapping.available)
    unmarked = _named(stored, name)
    by_role = {role_of(column.name) or "": column for column in stored} | dict(mapping.roles)
    answers = {side: by_role.get(side) for side in ANSWERS}
    if unmarked and unmarked in answers.values():
        return answers
    marked: dict[str, Column] = {}
    for column in stored:
        words = words_of(column.name)
        # The word that marks the side comes first or last.
        for mark, rest in ((words[:1], words[1:]), (words[-1:], words[:-1])):
            side = role_of("".join(mark)) or ""
            if side in ANSWERS and "".join(rest) == header_key(name):
                marked[side] = column
    if not marked:
        return {}
    return {side: marked.get(side, unmarked) for side in ANSWERS}
