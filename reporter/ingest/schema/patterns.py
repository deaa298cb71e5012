"""Columns that are named by patterns, such as true_answer=*_sf or mean_abs_error=mae_*.

In a pattern for answers, * stands for a part of the key. In one for errors, it is the algorithm.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.schema.column_map import ColumnMap, answer_role
from reporter.ingest.schema.columns import stored_columns, with_constant
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    ERROR_FIGURES,
    NOISE,
    could_be_key,
    is_timing,
    role_of,
)
from reporter.ingest.wording import each_with, quoted, spelt_out, suggesting

# The key that tells the pairs of a row apart. It holds what the * stands for.
VARIABLE = Column("variable", taken_from="the columns' names")
# The same for a row's errors, which are those of several algorithms.
ALGORITHM = replace(VARIABLE, name="algorithm")


def stated_patterns(table: Table, options: InputOptions) -> dict[str, str]:
    """Return the patterns that --column gives, by role and the longer first."""
    patterns = {}
    for role, name in sorted(stated_columns(options).items(), key=lambda item: -len(item[1])):
        if role not in (*ANSWERS, NOISE, *ERROR_FIGURES) or name.count("*") != 1:
            continue
        # A column that is itself called "count*" is no pattern.
        if not any(column.name == name for column in table.columns):
            patterns[role] = name
    return patterns


def cross_table_remedy(keys: Iterable[str], stated: Iterable[str] = ()) -> str:
    """Write the sentence on how to read a cross-table. `stated` is more values for --column."""
    arguments = each_with("--key", keys)
    arguments += each_with("--column", [*(f"{role}=*" for role in ANSWERS), *stated])
    return (
        "If it is a cross-table, name each column that labels its rows, and let * stand for the "
        f"others: {spelt_out(arguments)}."
    )


def matching(columns: list[Column], pattern: str) -> dict[str, Column]:
    """Return the columns that a pattern matches, by what its * stands for in each."""
    literals = [re.escape(text) for text in pattern.strip().split("*")]
    expression = re.compile("(.+)".join(literals), re.IGNORECASE)
    found = {}
    for column in stored_columns(columns):
        if match := expression.fullmatch(column.name):
            found[match[1]] = column
    return found


def with_variable(table: Table, options: InputOptions, *, is_joined: bool) -> Table:
    """Add the column `VARIABLE` to a table in which a pattern for answers matches."""
    by_role = _patterns_for(table, options, is_joined=is_joined)
    patterns = [pattern for role, pattern in by_role.items() if role not in ERROR_FIGURES]
    if not any(matching(table.all_columns, pattern) for pattern in patterns):
        return table
    return with_constant(table, VARIABLE, "")


def with_pairs(
    table: Table, mapping: ColumnMap, options: InputOptions, *, is_joined: bool
) -> ColumnMap:
    """Record in the map the columns that each pattern matches, all of which need a partner."""
    for role, pattern in _patterns_for(table, options, is_joined=is_joined).items():
        found = matching(mapping.unassigned, pattern)
        if pattern == "*" and role in ERROR_FIGURES:
            found = {name: column for name, column in found.items() if _could_be_algorithm(name)}
        for earlier in mapping.paired.values():
            if pattern == "*":  # it matches the keys as well
                found = {variable: found[variable] for variable in earlier if variable in found}
            if found:
                _refuse_unpaired(table, earlier, found)
        if not found:
            raise InputError(
                f"{table.origin} has no column left that matches {quoted(pattern)}. "
                f"Correct --column {role}."
            )
        # One column holds the role for all of them, until they are stacked.
        mapping = mapping.with_role(role, found[min(found)])
        mapping = replace(mapping, paired={**mapping.paired, role: found})
    return mapping


def _could_be_algorithm(header: str) -> bool:
    """A budget, a trial, a seed or a timing stands beside the algorithms' columns."""
    return could_be_key(header) and not role_of(header) and not is_timing(header)


def _patterns_for(table: Table, options: InputOptions, *, is_joined: bool) -> dict[str, str]:
    """The stated patterns. In a join, only that of this table's side."""
    stated = stated_patterns(table, options)
    if not is_joined:
        return stated
    if stated.keys() & ERROR_FIGURES:
        raise InputError(f"--column names errors in {table.origin}. Leave out --truth.")
    return {role: pattern for role, pattern in stated.items() if role == answer_role(table)}


def _refuse_unpaired(
    table: Table, first: Mapping[str, Column], second: Mapping[str, Column]
) -> None:
    columns = {**first, **second}
    unpaired = [columns[variable].label for variable in sorted(first.keys() ^ second.keys())]
    if unpaired:
        arguments = each_with("--ignore", unpaired)
        raise suggesting(
            f"{table.origin}: column {quoted(unpaired[0])} has no partner under the other pattern. "
            f"Add it, or give {spelt_out(arguments[:6])}.",
            arguments,
        )
