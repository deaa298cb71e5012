"""Maps a table that needs no separate truth, by its shape: answers, wide or errors."""

from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions, count_measure
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.columns import is_unnamed, labels_of
from reporter.ingest.schema.guesses import guess_answers, guess_errors, guess_noise
from reporter.ingest.schema.noise import check_noise
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.roles import assign_roles, two_candidates
from reporter.ingest.sources import dpbench
from reporter.ingest.table import NUMBER_KINDS, Column, Table
from reporter.ingest.vocabulary.budgets import BUDGET
from reporter.ingest.vocabulary.numerals import is_number
from reporter.ingest.vocabulary.roles import (
    ANSWERS,
    BUDGETS,
    COUNT_NAMES,
    ERROR_FIGURES,
    MEAN_ERRORS,
    NOISE,
    SEED_NAMES,
    could_be_key,
    header_key,
    is_error,
    is_timing,
    role_of,
)
from reporter.ingest.wording import argument, quoted, spelt_out, suggesting


def map_alone(table: Table, options: InputOptions) -> ColumnMap:
    """Map a table that holds both kinds of answer, or errors. Refuse one that holds neither."""
    mapping = assign_roles(table, options, is_joined=False)
    if mapping.paired.keys() & ERROR_FIGURES:
        return _map_errors_by_algorithm(table, mapping, options)
    # Beside "noisy_count", a plain "count" is the true one, and the other way round.
    needed = ["true_answer"] if mapping.wide or NOISE in mapping.roles else ANSWERS
    missing = [role for role in needed if role not in mapping.roles]
    counts = [column for column in mapping.unassigned if header_key(column.name) in COUNT_NAMES]
    if len(missing) == len(counts) == 1:
        mapping = mapping.with_inferred_role(missing[0], counts[0], "the other column of counts")
    if NOISE in mapping.roles:
        check_noise(table, mapping)
    has_no_count = mapping.measures and not count_measure(options) and not mapping.wide
    if has_no_count or all(role in mapping.roles for role in needed):
        return _map_answers(table, mapping, options)
    if mapping.roles.keys() & MEAN_ERRORS:
        return _map_errors(table, mapping, options)
    raise _no_shape(table, mapping, options)


def for_answers(table: Table, mapping: ColumnMap) -> ColumnMap:
    """Check and complete a map in the ways that every shape with answers needs."""
    roles, wide = mapping.roles, mapping.wide
    if mapping.measures and mapping.side_by_side:
        raise InputError(
            f"{table.origin} has a column for each budget or variable, which only counts may have. "
            "Leave out --measure, or save it with one row for each."
        )
    if wide and "noisy_answer" in roles:
        raise two_candidates(table, "noisy_answer", [roles["noisy_answer"], *wide])
    budgets = [roles[role] for role in BUDGETS if role in roles]
    if wide and budgets:
        raise InputError(
            f"{table.origin}: both {labels_of(budgets)} and {labels_of(wide)} give a budget. "
            "Leave one out with --ignore."
        )
    seeds = [column for column in mapping.unassigned if header_key(column.name) in SEED_NAMES]
    if "trial" not in roles and len(seeds) == 1:
        mapping = mapping.with_inferred_role("trial", seeds[0], "a seed, with no trial column")
    if "query" in roles:
        mapping = replace(mapping, keys={"query": roles["query"], **mapping.keys})
    return mapping.without_roles(*ERROR_FIGURES)


def _map_answers(table: Table, mapping: ColumnMap, options: InputOptions) -> ColumnMap:
    possible_keys = [column for column in mapping.unassigned if _could_identify_query(column)]
    mapping = for_answers(table, mapping)
    keys = dict(mapping.keys)
    if not keys and not options.key:
        keys = {column.label: column for column in possible_keys}
    if VARIABLE in mapping.unassigned:
        keys[VARIABLE.name] = VARIABLE
    # In one order, so that a query is the same query in files whose columns are not.
    order = sorted(keys, key=lambda name: (name != "query", header_key(name)))
    mapping = replace(mapping, keys={name: keys[name] for name in order})
    return replace(mapping, shape="wide" if mapping.wide else "answers")


def _could_identify_query(column: Column) -> bool:
    # A second column of answers, passed over by --column, varies with the noise.
    holds_answers = role_of(column.name) == "noisy_answer" or BUDGET.search(column.name)
    return could_be_key(column.name) and not holds_answers


def _map_errors(table: Table, mapping: ColumnMap, options: InputOptions) -> ColumnMap:
    if options.measure:
        raise InputError(f"{table.origin} has errors, and no columns for --measure. Leave it out.")
    if options.scale == "sum":
        raise InputError(
            f"{table.origin} has errors but no true counts for --scale sum to add up. "
            "Give the number of records with --scale N."
        )

    def is_text(column: Column) -> bool:
        return column.kind not in NUMBER_KINDS and not all(map(is_number, table.sample_of(column)))

    first = next(filter(is_text, mapping.unassigned), None)
    if first and not first.name and "dataset" not in mapping.roles and not options.dataset:
        mapping = mapping.with_inferred_role("dataset", first, "the rows' labels")
    query = mapping.roles.get("query")
    paired = {role: columns for role, columns in mapping.paired.items() if role in ERROR_FIGURES}
    mapping = replace(mapping.without_roles("query", *ANSWERS), keys={}, wide=(), paired=paired)
    if "trial" not in mapping.roles:
        labels = [c for c in mapping.unassigned if is_text(c) and not is_timing(c.name)]
        if query and query not in labels:
            labels.append(query)
        mapping = replace(mapping, labels=tuple(labels))
    if table.format.startswith(dpbench.FORMAT):
        return replace(mapping, shape="dpbench")
    return replace(mapping, shape="errors")


def _map_errors_by_algorithm(table: Table, mapping: ColumnMap, options: InputOptions) -> ColumnMap:
    """Map a table that has a column of errors for each algorithm."""
    if not mapping.paired.keys() & MEAN_ERRORS:
        raise InputError(
            f"{table.origin}: a pattern for other errors needs one for the mean error too. Give "
            "it as in --column 'mean_abs_error=mae_*'."
        )
    if column := mapping.roles.get("algorithm"):
        raise InputError(
            f"{table.origin}: both {quoted(column.label)} and the * in --column give the "
            f"algorithm. Give --ignore {argument(column.label)}, or keep its values apart with "
            f"--column {argument('workload=' + column.label)}."
        )
    # An error without a pattern, such as the mean over all, is that of no one algorithm.
    unpaired = [role for role in ERROR_FIGURES if role not in (*mapping.paired, "queries")]
    return _map_errors(table, mapping.without_roles(*unpaired), options)


def _no_shape(table: Table, mapping: ColumnMap, options: InputOptions) -> InputError:
    """The error for a table with neither answers nor errors, with the likeliest remedy."""
    origin = table.origin
    if is_unnamed(table):
        return InputError(
            f"{origin} has no column names. If it holds released counts, give the true counts "
            "with --truth; otherwise add a header such as query,true_answer,noisy_answer."
        )
    its_columns = f"Its columns are {labels_of(table.all_columns)}."
    if noise := guess_noise(table, mapping):
        return suggesting(
            f"{origin} has no noisy_answer column. {its_columns} If it has the noise that was "
            f"added to each true answer, give {spelt_out(noise)}. Otherwise name the noisy "
            "answers with --column noisy_answer=NAME.",
            noise,
        )
    arguments, is_clear = guess_answers(table, mapping)
    if arguments:
        swap = "" if is_clear else ", or the other way round"
        return suggesting(
            f"{origin} does not name its true_answer and noisy_answer columns. {its_columns} "
            f"They look like {spelt_out(arguments[:4])}{swap}. "
            "For a release alone, give --truth FILE.",
            arguments if is_clear and not options.column else (),
        )
    if arguments := guess_errors(mapping):
        return suggesting(
            f"{origin} seems to have a column of errors for each algorithm. {its_columns} "
            f"If so, give {spelt_out(arguments)}.",
            arguments,
        )
    if "true_answer" in mapping.roles:
        return InputError(
            f"{origin} has no noisy_answer column. {its_columns} "
            "Name it with --column noisy_answer=NAME."
        )
    if any(is_error(column.name) for column in mapping.unassigned):
        return InputError(
            f"{origin} seems to hold errors, but does not say which is the mean absolute error. "
            f"{its_columns} Name it with --column mean_abs_error=NAME, or mean_scaled_error=NAME "
            "if it is divided by the number of records. With a column for each algorithm, put * "
            "for the algorithm in NAME. For a release, give the true counts with --truth FILE."
        )
    return InputError(
        f"{origin} has no true_answer or mean_abs_error column. {its_columns} For a release, "
        "give the true counts with --truth FILE; otherwise name the columns, with "
        "--column true_answer=NAME --column noisy_answer=NAME, or --column mean_abs_error=NAME."
    )
