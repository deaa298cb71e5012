"""Pairs of columns, named by patterns such as true_answer=*_sf and noisy_answer=*_dp."""

import re
from collections.abc import Mapping
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, stated_roles
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import ANSWERS
from reporter.ingest.wording import each_with, quoted, spelt_out, suggesting

VARIABLE = Column("variable", taken_from="the columns' names")


def stated_patterns(table: Table, options: InputOptions) -> dict[str, str]:
    """By role, the longer first. A column that is itself called "count*" is no pattern."""
    stated = sorted(stated_roles(options).items(), key=lambda item: -len(item[1]))
    return {
        role: name
        for role, name in stated
        if role in ANSWERS and name.count("*") == 1 and all(c.name != name for c in table.columns)
    }


def matching(columns: list[Column], pattern: str) -> dict[str, Column]:
    """By what the * stands for."""
    whole = re.compile("(.+)".join(map(re.escape, pattern.strip().split("*"))), re.IGNORECASE)
    own = (column for column in columns if column.index is not None)
    return {match[1]: column for column in own if (match := whole.fullmatch(column.name))}


def with_variable(table: Table, options: InputOptions, *, is_joined: bool) -> Table:
    patterns = _own_patterns(table, options, is_joined=is_joined).values()
    if not any(matching(table.all_columns, pattern) for pattern in patterns):
        return table
    return replace(table, constants={**table.constants, VARIABLE: ""})


def with_pairs(
    table: Table, mapping: ColumnMap, options: InputOptions, *, is_joined: bool
) -> ColumnMap:
    patterns = _own_patterns(table, options, is_joined=is_joined)
    for role, pattern in patterns.items():
        found = matching(mapping.unassigned, pattern)
        for earlier in mapping.paired.values():
            if pattern == "*":  # it matches the keys as well
                found = {variable: found[variable] for variable in earlier if variable in found}
            _refuse_single(table, earlier, found)
        if not found:
            raise InputError(
                f"{table.origin} has no column left that matches {quoted(pattern)}. "
                f"Correct --column {role}."
            )
        mapping = mapping.with_role(role, found[min(found)])
        mapping = replace(mapping, paired={**mapping.paired, role: found})
    return mapping


def _own_patterns(table: Table, options: InputOptions, *, is_joined: bool) -> dict[str, str]:
    own = "true_answer" if table.origin.is_truth else "noisy_answer"
    stated = stated_patterns(table, options)
    return {role: pattern for role, pattern in stated.items() if role == own or not is_joined}


def _refuse_single(table: Table, one: Mapping[str, Column], other: Mapping[str, Column]) -> None:
    single = [{**one, **other}[variable].label for variable in sorted(one.keys() ^ other.keys())]
    if single and other:
        ignoring = each_with("--ignore", single)
        raise suggesting(
            f"{table.origin}: column {quoted(single[0])} has no partner under the other pattern. "
            f"Add it, or give {spelt_out(ignoring[:6])}.",
            ignoring,
        )
