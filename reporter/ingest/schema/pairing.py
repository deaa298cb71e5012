"""Finds the count and the keys of a release and of its truth."""

import ast
import re
from dataclasses import replace
from itertools import pairwise

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure, stated_roles
from reporter.ingest.schema.column_map import ColumnMap, MappedTable
from reporter.ingest.schema.columns import (
    assign,
    find,
    is_nameless,
    is_numeric,
    labels_of,
    row_numbers,
    two_candidates,
    value_columns,
)
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.shapes import for_answers
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    COUNT_NAMES,
    MEAN_ERRORS,
    could_be_key,
    header_key,
    is_statistic,
    role_of,
)
from reporter.ingest.wording import argument, quoted
from reporter.tallies.reading import Inference

LAST_LEFT = "the one column of numbers left"
YEAR = re.compile(r"(19|20)\d\d")


def refuse_doubtful_header(table: Table, other: Table) -> None:
    """Stops where only the other side shows that a first line may have been misjudged."""
    if not (table.delimiter and is_nameless(table) and table.sample):
        return
    first = table.sample[0]
    if table.has_header:  # "0,1" heads a frame from pandas, and is also key 0 with count 1
        is_doubtful = not row_numbers(table) and all(
            is_number(cell) and "(" not in cell for cell in first
        )
    else:  # "region,2026"
        names = {header_key(column.name) for column in other.columns if len(column.name) > 1}
        is_year_in_both = other.sample[:1] == [first] and YEAR.fullmatch(first[-1])
        is_doubtful = bool(is_year_in_both or (names - {""}) & set(map(header_key, first)))
    if is_doubtful:
        raise InputError(
            f"{table.origin}: its first line could be a header or a row. Begin the file with "
            'a header in which the counts are called "count".'
        )


def with_borrowed_names(table: Table, model: Table) -> Table:
    """A table without a header takes the other side's, if column for column they fit."""
    if not is_nameless(table) or is_nameless(model) or not fits(table, model):
        return table
    pairs = zip(value_columns(table), value_columns(model), strict=True)
    names = {ours: theirs.name for ours, theirs in pairs}
    columns = tuple(replace(c, name=names.get(c, c.name)) for c in table.columns)
    side = "truth" if model.origin.is_truth else "release"
    borrowed = Inference("column names", f"the {side}'s", "columns that fit")
    return replace(table, columns=columns, inferences=(*table.inferences, borrowed))


def fits(table: Table, model: Table) -> bool:
    ours, theirs = value_columns(table), value_columns(model)
    return len(ours) == len(theirs) and all(
        is_numeric(table, a) == is_numeric(model, b) or not table.sample
        for a, b in zip(ours, theirs, strict=True)
    )


def map_side(table: Table, options: InputOptions, others: list[Column]) -> ColumnMap:
    """Everything but the keys. `others` are the other side's columns."""
    mapping = replace(assign(table, options, is_joined=True), shape="release")
    is_truth = table.origin.is_truth
    role, opposite = ANSWERS if is_truth else ANSWERS[::-1]
    if is_truth:
        mapping = replace(mapping, shape="truth", wide=())
    misnamed = mapping.roles.get(opposite)
    has_count = role in mapping.roles or bool(mapping.wide)
    has_errors = not has_count and bool(mapping.roles.keys() & MEAN_ERRORS)
    if not is_truth and (has_errors or (has_count and misnamed)):
        aside = f", or give --ignore {argument(misnamed.label)}" if has_count and misnamed else ""
        raise InputError(
            f"{table.origin} already has {'errors' if has_errors else 'true answers'}. "
            f"Leave out --truth{aside}."
        )
    mapping = mapping.without_roles(opposite)
    # Beside sums and means, a count is optional, and known by its name alone.
    is_optional = mapping.measures and not count_measure(options)
    is_named = misnamed or any(header_key(c.name) in COUNT_NAMES for c in mapping.unassigned)
    if not has_count and (is_named or not is_optional):
        count, reason = _find_count(table, mapping.unassigned, role, others, misnamed)
        mapping = mapping.with_inferred_role(role, count, reason)
    return for_answers(table, mapping)


def _find_count(
    table: Table, columns: list[Column], role: str, others: list[Column], misnamed: Column | None
) -> tuple[Column, str]:
    numeric = [c for c in columns if c.index is not None and is_numeric(table, c)]
    if is_nameless(table) and numeric:
        return numeric[-1], "the last column of numbers"
    usual = [column for column in columns if header_key(column.name) in COUNT_NAMES]
    usual = usual or ([misnamed] if misnamed else [])
    own = [column for column in numeric if not find(others, column.name)] or numeric
    candidates = usual or [column for column in own if not is_statistic(column.name)] or own
    if len(candidates) > 1 and all(is_statistic(column.name) for column in candidates):
        raise _no_count(table, candidates)
    if len(candidates) > 1:
        raise two_candidates(table, role, candidates)
    if not candidates:
        raise InputError(
            f"{table.origin} has no column of counts among {labels_of(table.all_columns)}. "
            f"Name it with --column {role}=NAME."
        )
    return candidates[0], "a usual name for a count" if usual else LAST_LEFT


def _no_count(table: Table, columns: list[Column]) -> InputError:
    return InputError(
        f"{table.origin} has no column of counts: by its name, {labels_of(columns)} holds a sum, a "
        'mean or the like. Save the counts in a column called "count", or say what it is, as in '
        f"--measure {argument(columns[0].label + '=sum')}, =mean or =count."
    )


def _refuse_unlike(ours: MappedTable, theirs: MappedTable, role: str) -> None:
    """A column that was taken only for being the last one left must be of counts."""
    (table, mapping), (other, other_map) = ours, theirs
    if not any(one.subject == role and one.origin == LAST_LEFT for one in mapping.inferences):
        return
    [opposite] = set(ANSWERS) - {role}
    count = mapping.roles[role]
    if is_statistic(count.name):
        raise _no_count(table, [count])
    if find(other_map.unassigned, count.name):
        raise InputError(
            f"{table.origin} has no column of counts: its {quoted(count.label)} stands beside the "
            f'counts in {other.origin}. Save the counts in a column called "count", or compare '
            f"the two with --column {opposite}={argument(count.label)}."
        )


def map_pair(release: Table, truth: Table, options: InputOptions) -> tuple[ColumnMap, ColumnMap]:
    """The release's map and the truth's, with the keys under the truth's names for them."""
    mapping = map_side(release, options, truth.all_columns)
    truth_map = map_side(truth, options, release.all_columns)
    _refuse_unlike((release, mapping), (truth, truth_map), "noisy_answer")
    _refuse_unlike((truth, truth_map), (release, mapping), "true_answer")
    truth_map = replace(truth_map, summed_over=_finer_keys(truth_map, release))
    ours, theirs = _candidates(release, mapping), _candidates(truth, truth_map)
    for one, other, owner in ((mapping, ours, truth_map), (truth_map, theirs, mapping)):
        # --column query=NAME, said of one side, makes the other side's NAME the same key.
        query = owner.keys.get("query")
        if query and "query" not in one.keys and header_key(query.name) in other:
            other["query"] = other.pop(header_key(query.name))
    pairs = {name: (ours[name], theirs[name]) for name in theirs if name in ours}
    left = {column: name for name, column in theirs.items() if name not in pairs}
    spare = [column for name, column in ours.items() if name not in pairs]

    by = {column: name for name, column in truth_map.by.items() if name not in mapping.by}
    targets = [column for column in truth.all_columns if column in left or column in by]
    if items := _split_tuple(release, spare, truth, targets):
        pairs |= {left[t]: (item, t) for t, item in items.items() if t not in by}
        split_by = {by[t]: item for t, item in items.items() if t in by}
        over = "printed tuples, split over " + ", ".join(target.label for target in targets)
        mapping = replace(mapping, by={**mapping.by, **split_by})
        mapping = mapping.with_inference("key", items[targets[0]].label, over)
    elif not pairs and len(left) == len(spare) and (len(left) == 1 or is_nameless(release)):
        for (column, name), ours_too in zip(left.items(), spare, strict=True):
            pairs[name] = ours_too, column
            mapping = mapping.with_inference("key", ours_too.label, f"matched to {column.label}")
    if not pairs and not left and is_keyed_by_index(release, truth):
        pairs["index"] = row_numbers(release)[-1], row_numbers(truth)[-1]
    if options.key:
        chosen = {header_key(name) or name for name in options.key}
        chosen |= stated_roles(options).keys() & {"query"}
        chosen |= pairs.keys() & {VARIABLE.name} if mapping.paired or truth_map.paired else set()
        if missing := chosen - pairs.keys() - set(map(header_key, mapping.by)):
            raise InputError(
                f"The key {quoted(min(missing))} must be a column of both {release.origin} and "
                f"{truth.origin}. Rename it in one, or leave out --key."
            )
        pairs = {name: pair for name, pair in pairs.items() if name in chosen}
    if not pairs and (left or spare) and not mapping.by.keys() & truth_map.by.keys():
        raise InputError(
            f"{release.origin} ({labels_of(release.all_columns)}) and {truth.origin} "
            f"({labels_of(truth.all_columns)}) share no key column. Give the keys the same names "
            "in both."
        )
    has_only_measures = len(truth_map.available) == len(options.measure) > 1
    if not pairs and has_only_measures and len(truth.sample) > 1:
        raise InputError(
            f"{truth.origin} has several measures and no keys, but only a lone column is matched "
            "by position. Add a key column to it and to the release."
        )
    ours, theirs = ({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))
    return _with_keys(mapping, ours), _with_keys(truth_map, theirs)


def _finer_keys(truth: ColumnMap, release: Table) -> tuple[Column, ...]:
    """Trials, budgets and datasets are no parts of a whole, and so are never added up."""
    return tuple(
        column
        for column in truth.ignored
        if could_be_key(column.name)
        and not role_of(column.name)
        and not find(release.all_columns, column.label)
    )


def _with_keys(mapping: ColumnMap, keys: dict[str, Column]) -> ColumnMap:
    if mapping.roles.get("query") not in keys.values():
        mapping = mapping.without_roles("query")
    return replace(mapping, keys=keys)


def _candidates(table: Table, mapping: ColumnMap) -> dict[str, Column]:
    nameless = is_nameless(table)
    unassigned = {
        (not nameless and header_key(column.name)) or f"column{place}": column
        for place, column in enumerate(mapping.unassigned)
        if could_be_key(column.name)
    }
    return {**mapping.keys, **unassigned}


def _split_tuple(
    release: Table, spare: list[Column], truth: Table, targets: list[Column]
) -> dict[Column, Column]:
    """Spreads a key printed as ('EU', '0-17') over the truth's keys, in the truth's order."""
    printed = [column for column in spare if _tuple_length(release, column) == len(targets)]
    if not printed or any(_tuple_length(truth, column) for column in targets):
        return {}
    return {t: replace(printed[0], element=(at, len(targets))) for at, t in enumerate(targets)}


def _tuple_length(table: Table, column: Column) -> int:
    first = next(iter(table.sample_of(column)), "") if column.kind == "text" else ""
    if not (first.startswith("(") and first.endswith(")") and len(first) < 10_000):
        return 0
    try:
        # Parsed for its length only. Backslashes would draw warnings about escapes.
        printed = ast.parse(re.sub(r"\\.", "_", first), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return 0
    return len(printed.elts) if isinstance(printed, ast.Tuple) else 0


def is_keyed_by_index(release: Table, truth: Table) -> bool:
    """An unnamed index that does not simply count the rows holds keys, as after value_counts."""

    def counts_rows(table: Table) -> bool:
        numbers = list(map(int, table.sample_of(row_numbers(table)[-1])))
        return min(numbers, default=0) <= 1 and all(b == a + 1 for a, b in pairwise(numbers))

    if not (row_numbers(release) and row_numbers(truth)) or is_nameless(release):
        return False
    return not (counts_rows(release) and counts_rows(truth))
