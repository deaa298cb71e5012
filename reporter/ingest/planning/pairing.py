"""Finds the count and the keys of a release and of its truth."""

import ast
import re
from dataclasses import replace
from itertools import pairwise

from reporter.errors import InputError
from reporter.ingest.numerals import is_number
from reporter.ingest.options import InputOptions
from reporter.ingest.planning.columns import (
    all_columns,
    assign,
    find,
    infer,
    is_nameless,
    is_numeric,
    labels_of,
    row_numbers,
    stated_roles,
    two_candidates,
    value_columns,
)
from reporter.ingest.planning.plan import Plan
from reporter.ingest.planning.shapes import could_be_key, prepare_answers
from reporter.ingest.reading import Inference
from reporter.ingest.roles import COUNT_NAMES, MEAN_ERRORS, normal
from reporter.ingest.table import Column, Table
from reporter.ingest.wording import quoted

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
        names = {normal(column.name) for column in other.columns if len(column.name) > 1}
        is_year_in_both = other.sample[:1] == [first] and YEAR.fullmatch(first[-1])
        is_doubtful = bool(is_year_in_both or (names - {""}) & set(map(normal, first)))
    if is_doubtful:
        raise InputError(
            f"{table.origin.shown}: its first line could be a header or a row. Begin the file with "
            'a header in which the counts are called "count".'
        )


def borrow_names(table: Table, model: Table) -> None:
    """A table without a header takes the other side's, if column for column they fit."""
    if not is_nameless(table) or is_nameless(model) or not fits(table, model):
        return
    pairs = zip(value_columns(table), value_columns(model), strict=True)
    names = {ours: theirs.name for ours, theirs in pairs}
    table.columns = tuple(replace(c, name=names.get(c, c.name)) for c in table.columns)
    side = "truth" if model.origin.is_truth else "release"
    table.inferences.append(Inference("column names", f"the {side}'s", "columns that fit"))


def fits(table: Table, model: Table) -> bool:
    ours, theirs = value_columns(table), value_columns(model)
    return len(ours) == len(theirs) and all(
        is_numeric(table, a) == is_numeric(model, b) or not table.sample
        for a, b in zip(ours, theirs, strict=True)
    )


def plan_side(table: Table, options: InputOptions, others: list[Column]) -> Plan:
    """Everything but the keys. `others` are the other side's columns."""
    plan = assign(table, options, is_joined=True)
    is_truth = table.origin.is_truth
    role, opposite = ("true_answer", "noisy_answer")[:: 1 if is_truth else -1]
    plan.shape = "truth" if is_truth else "release"
    if is_truth:
        plan.free += plan.wide
        plan.wide = []
    has_count = role in plan.roles or bool(plan.wide)
    has_errors = not has_count and bool(plan.roles.keys() & MEAN_ERRORS)
    if not is_truth and (has_errors or (has_count and opposite in plan.roles)):
        raise InputError(
            f"{table.origin.shown} already has {'errors' if has_errors else 'true answers'}. "
            "Leave out --truth, or set that column aside with --ignore."
        )
    misnamed = [plan.roles.pop(opposite)] if opposite in plan.roles else []
    plan.free += misnamed
    if not has_count:
        _find_count(table, plan, role, others, misnamed)
    prepare_answers(table, plan)
    return plan


def _find_count(
    table: Table, plan: Plan, role: str, others: list[Column], misnamed: list[Column]
) -> None:
    numeric = [c for c in plan.free if c.index is not None and is_numeric(table, c)]
    if is_nameless(table) and numeric:
        return infer(plan, role, numeric[-1], "the last column of numbers")
    usual = [column for column in plan.free if normal(column.name) in COUNT_NAMES] or misnamed
    if len(usual) == 1:
        return infer(plan, role, usual[0], "a usual name for a count")
    unshared = [column for column in numeric if not find(others, column.name)]
    candidates = usual or unshared or numeric
    if len(candidates) > 1:
        raise two_candidates(table, role, candidates)
    if not candidates:
        raise InputError(
            f"{table.origin.shown} has no column of counts among {labels_of(all_columns(table))}. "
            f"Name it with --column {role}=NAME."
        )
    return infer(plan, role, candidates[0], "the one column of numbers left")


def pair_keys(
    release: Table, plan: Plan, truth: Table, truth_plan: Plan, options: InputOptions
) -> None:
    """Fills both plans' keys, under the truth's names for them."""
    ours = _candidates(release, plan)
    theirs = _candidates(truth, truth_plan)
    for one, other, owner in ((plan, ours, truth_plan), (truth_plan, theirs, plan)):
        # --column query=NAME, said of one side, makes the other side's NAME the same key.
        query = owner.keys.get("query")
        if query and "query" not in one.keys and normal(query.name) in other:
            other["query"] = other.pop(normal(query.name))
    pairs = {name: (ours[name], theirs[name]) for name in theirs if name in ours}
    left = [(name, column) for name, column in theirs.items() if name not in pairs]
    spare = [column for name, column in ours.items() if name not in pairs]

    if split := _split_tuple(release, plan, spare, truth, truth_plan, dict(left)):
        pairs |= split
    elif not pairs and len(left) == len(spare) and (len(left) == 1 or is_nameless(release)):
        for (name, column), ours_too in zip(left, spare, strict=True):
            pairs[name] = ours_too, column
            plan.inferences.append(Inference("key", ours_too.label, f"matched to {column.label}"))
    if not pairs and not left and is_keyed_by_index(release, truth):
        pairs["index"] = row_numbers(release)[-1], row_numbers(truth)[-1]
    if options.key:
        chosen = {normal(name) or name for name in options.key}
        chosen |= stated_roles(options).keys() & {"query"}
        for name in chosen - pairs.keys() - set(map(normal, plan.by)):
            raise InputError(
                f"The key {quoted(name)} must be a column of both {release.origin.shown} and "
                f"{truth.origin.shown}. Rename it in one, or leave out --key."
            )
        pairs = {name: pair for name, pair in pairs.items() if name in chosen}
    if not pairs and (left or spare) and not plan.by.keys() & truth_plan.by.keys():
        raise InputError(
            f"{release.origin.shown} ({labels_of(all_columns(release))}) and {truth.origin.shown} "
            f"({labels_of(all_columns(truth))}) share no key column. Give the keys the same names "
            "in both."
        )
    for side, one in enumerate((plan, truth_plan)):
        one.keys = {name: pair[side] for name, pair in pairs.items()}
        if (query := one.roles.get("query")) and query not in one.keys.values():
            one.free.append(one.roles.pop("query"))
        stored = {replace(column, element=None) for column in one.keys.values()}
        one.free = [column for column in one.free if column not in stored]
        one.aside = {column: use for column, use in one.aside.items() if column not in stored}


def _candidates(table: Table, plan: Plan) -> dict[str, Column]:
    nameless = is_nameless(table)
    free = {
        (not nameless and normal(column.name)) or f"column{place}": column
        for place, column in enumerate(plan.free)
        if could_be_key(column.name)
    }
    return plan.keys | free


def _split_tuple(
    release: Table,
    plan: Plan,
    spare: list[Column],
    truth: Table,
    truth_plan: Plan,
    left: dict[str, Column],
) -> dict[str, tuple[Column, Column]]:
    """Spreads a key printed as ('EU', '0-17') over the truth's keys, in the truth's order."""
    by = {column: name for name, column in truth_plan.by.items() if name not in plan.by}
    names = {column: name for name, column in left.items()}
    targets = [column for column in all_columns(truth) if column in names or column in by]
    if any(_tuple_length(truth, column) for column in targets):
        return {}
    for column in spare:
        if targets and _tuple_length(release, column) == len(targets):
            pairs = {}
            for place, target in enumerate(targets):
                element = replace(column, element=(place, len(targets)))
                if target in by:
                    plan.by[by[target]] = element
                else:
                    pairs[names[target]] = element, target
            over = "split over " + ", ".join(target.label for target in targets)
            plan.inferences.append(Inference("key", column.label, f"printed tuples, {over}"))
            return pairs
    return {}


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
