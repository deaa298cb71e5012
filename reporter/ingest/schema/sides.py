"""Maps one side of a join, a release or its truth, and finds its column of counts."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure
from reporter.ingest.schema.column_map import ColumnMap, answer_role, opposite_role
from reporter.ingest.schema.columns import find, is_nameless, is_numeric, labels_of, stored_columns
from reporter.ingest.schema.patterns import cross_table_remedy
from reporter.ingest.schema.roles import assign_roles, two_candidates
from reporter.ingest.schema.shapes import for_answers
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import (
    COUNT_NAMES,
    MEAN_ERRORS,
    header_key,
    is_statistic,
)
from reporter.ingest.wording import argument, quoted

_LAST_LEFT = "the one column of numbers left"


def map_side(table: Table, options: InputOptions, other_columns: list[Column]) -> ColumnMap:
    """Map a release or a truth, all but its keys. `other_columns` are the other side's."""
    mapping = assign_roles(table, options, is_joined=True)
    if table.origin.is_truth:
        mapping = replace(mapping, shape="truth", wide=())
    else:
        mapping = replace(mapping, shape="release")
        _refuse_evaluated_release(table, mapping)

    role = answer_role(table)
    # A column named like the other side's answers, such as "true_count" in a release.
    misnamed = mapping.roles.get(opposite_role(role))
    mapping = mapping.without_roles(opposite_role(role))
    has_count = role in mapping.roles or bool(mapping.wide)
    # Beside sums and means, a count is optional, and known by its name alone.
    is_optional = mapping.measures and not count_measure(options)
    is_named = misnamed or any(header_key(c.name) in COUNT_NAMES for c in mapping.unassigned)
    if not has_count and (is_named or not is_optional):
        count, reason = _find_count(table, mapping, other_columns, misnamed)
        mapping = mapping.with_inferred_role(role, count, reason)
    return for_answers(table, mapping)


def _refuse_evaluated_release(table: Table, mapping: ColumnMap) -> None:
    """A table that has errors, or both kinds of answer, needs no truth."""
    has_count = "noisy_answer" in mapping.roles or bool(mapping.wide)
    if not has_count and mapping.roles.keys() & MEAN_ERRORS:
        raise InputError(f"{table.origin} already has errors. Leave out --truth.")
    if has_count and "true_answer" in mapping.roles:
        raise InputError(
            f"{table.origin} already has true answers. Leave out --truth, "
            f"or give --ignore {argument(mapping.roles['true_answer'].label)}."
        )


def _find_count(
    table: Table, mapping: ColumnMap, other_columns: list[Column], misnamed: Column | None
) -> tuple[Column, str]:
    """Return the column of counts, and the reason for choosing it."""
    unassigned = mapping.unassigned
    numeric = [c for c in unassigned if c.index is not None and is_numeric(table, c)]
    if is_nameless(table) and numeric:
        return numeric[-1], "the last column of numbers"
    named = [column for column in unassigned if header_key(column.name) in COUNT_NAMES]
    if misnamed and not named:
        named = [misnamed]
    if named:
        return _only_candidate(table, named), "a usual name for a count"
    # A column that the other side has too is more likely a key.
    unshared = [column for column in numeric if not find(other_columns, column.name)] or numeric
    likely = [column for column in unshared if not is_statistic(column.name)] or unshared
    if len(likely) > 1 and all(find(other_columns, column.name) for column in likely):
        _refuse_cross_table(table, mapping, likely)
    return _only_candidate(table, likely), _LAST_LEFT


def _refuse_cross_table(table: Table, mapping: ColumnMap, numeric: list[Column]) -> None:
    """Say how to read a table whose columns of numbers all stand on the other side too."""
    if any(is_statistic(column.name) for column in numeric):
        return
    stored = stored_columns(mapping.unassigned)
    # A cross-table's first column labels its rows, though the labels may be numbers.
    keys = [column for column in stored if not is_numeric(table, column)] or stored[:1]
    # A bare * would take the columns that have a role by their name, too.
    stated = [f"{role}={column.label}" for role, column in mapping.roles.items()]
    remedy = cross_table_remedy((column.label for column in keys), stated)
    raise InputError(f"{two_candidates(table, answer_role(table), numeric)} {remedy}")


def _only_candidate(table: Table, candidates: list[Column]) -> Column:
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise InputError(
            f"{table.origin} has no column of counts among {labels_of(table.all_columns)}. "
            f"Name it with --column {answer_role(table)}=NAME."
        )
    if all(is_statistic(column.name) for column in candidates):
        raise _statistics_are_no_counts(table, candidates)
    raise two_candidates(table, answer_role(table), candidates)


def _statistics_are_no_counts(table: Table, columns: list[Column]) -> InputError:
    return InputError(
        f"{table.origin} has no column of counts: by its name, {labels_of(columns)} holds a sum, a "
        'mean or the like. Save the counts in a column called "count", or say what it is, as in '
        f"--measure {argument(columns[0].label + '=sum')}, =mean, =median or =count."
    )


def refuse_unlikely_count(
    table: Table, mapping: ColumnMap, other: Table, other_map: ColumnMap
) -> None:
    """Refuse a count that was taken only as the last column left, if it looks like no count."""
    role = answer_role(table)
    reasons = [inference.origin for inference in mapping.inferences if inference.subject == role]
    if _LAST_LEFT not in reasons:
        return
    count = mapping.roles[role]
    if is_statistic(count.name):
        raise _statistics_are_no_counts(table, [count])
    if find(other_map.unassigned, count.name):
        raise InputError(
            f"{table.origin} has no column of counts: its {quoted(count.label)} stands beside the "
            f'counts in {other.origin}. Save the counts in a column called "count", or compare '
            f"the two with --column {opposite_role(role)}={argument(count.label)}."
        )
