"""What every row must satisfy, as SQL, and what to say of a row that does not."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from string import digits

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.cells import is_empty, is_suppressed, tuple_pattern
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.numerals import is_number, mark_shown_by
from reporter.ingest.vocabulary.roles import BUDGETS, MEAN_ERRORS, NOISE
from reporter.ingest.wording import argument, quoted


@dataclass(frozen=True)
class RowCheck:
    """A test that every row must pass, with the message for a row that fails it."""

    fails: str  # SQL over the raw cells and the values read from them
    cell: str  # SQL for the cell that the message quotes
    explain: Callable[[str], str]  # makes the message from that cell's text
    surely_passes: str | None = None  # quicker SQL, true of most rows and of none that fails


@dataclass(frozen=True)
class _ValidRange:
    """The numbers that a role allows."""

    test: str  # SQL, with {0} for the number
    requirement: str  # the same in words


# BETWEEN also refuses NaN, which both engines sort above infinity.
_IS_WHOLE = "CASE WHEN {0} BETWEEN 1 AND 1e18 THEN {0} = floor({0}) END"
_ERROR_RANGE = _ValidRange("{0} BETWEEN 0 AND 1e100", "an error must be finite and not negative")
_RANGES = {
    "scale": _ValidRange(_IS_WHOLE, "a scale must be a whole number of records above 0"),
    "epsilon": _ValidRange(
        "{0} > 0 AND {0} <= CAST('inf' AS DOUBLE)",
        "epsilon must be above 0 (write inf for a run without privacy)",
    ),
    "rho": _ValidRange("{0} > 0 AND {0} <= 1e308", "rho must be finite and above 0"),
    "delta": _ValidRange("{0} >= 0 AND {0} < 1", "delta must be at least 0 and below 1"),
    "true_answer": _ValidRange(
        "{0} BETWEEN 0 AND 1e18", "a true answer must be finite and not negative"
    ),
    "noisy_answer": _ValidRange(
        "abs({0}) <= 1e100", "a noisy answer must be finite (and below 1e100)"
    ),
    NOISE: _ValidRange("abs({0}) <= 1e99", "noise must be finite (and below 1e99)"),
    "true_count": _ValidRange(
        "{0} BETWEEN 0 AND 1e18", "a true count must be finite and not negative"
    ),
    "true_sum": _ValidRange("abs({0}) <= 1e18", "a true sum must be finite (and below 1e18)"),
    "true_mean": _ValidRange("abs({0}) <= 1e18", "a true mean or median must be finite, or empty"),
    "mean_abs_error": _ERROR_RANGE,
    "mean_scaled_error": _ERROR_RANGE,
    "max_scaled_error": _ERROR_RANGE,
    "scaled_l2_error": _ERROR_RANGE,
    "queries": _ValidRange(_IS_WHOLE, "a number of queries must be whole and above 0"),
}
_REQUIRED = ("scale", "true_answer", "true_count", "true_sum", NOISE)  # an empty group has no mean
# What spreadsheets, R, pandas and SQL write for the sum or the mean of nothing, in lower case.
_NO_VALUE = "^(|-?nan|#?n/?a|<na>|null|none|#div/0!|[-–—.]+)$"


def row_checks(
    engine: Engine,
    mapping: ColumnMap,
    stated: Mapping[str, str | float],
    markers: Sequence[str],
    cell_of: Callable[[Column], str],
) -> list[RowCheck]:
    """The checks for the rows of inputs with this mapping.

    `stated` has the fields that options give, and `markers` are those of --suppressed. In the SQL,
    `read_ROLE` is what the role's column holds, and `ROLE` is what is then used.
    """
    checks: list[RowCheck] = []
    for role, column in mapping.roles.items():
        cell = cell_of(column)
        is_missing = _is_missing(engine, role, cell, column, markers)
        base_role = _base_role(role)
        if base_role in _RANGES:
            is_in_range = _RANGES[base_role].test.format(f"read_{role}")
            fails = f"NOT coalesce({is_in_range}, FALSE)"
            if base_role not in _REQUIRED or role in stated:
                fails = f"CASE WHEN {fails} THEN NOT ({is_missing}) END"
            if excuse := _is_of_empty_group(engine, mapping, base_role, cell):
                fails = f"CASE WHEN {fails} THEN NOT ({excuse}) END"
            explain = partial(_explain_invalid, base_role, column, mapping.decimal)
            checks.append(RowCheck(fails, cell, explain, is_in_range))
        if role in stated:
            differs = f"read_{role} <> {engine.literal(stated[role])}"
            fails = f"CASE WHEN {differs} THEN NOT ({is_missing}) END"
            explain = partial(_explain_contradiction, role, stated[role], column)
            checks.append(RowCheck(fails, cell, explain))
    checks += _whole_row_checks(engine, mapping, stated, cell_of)
    checks += _tuple_checks(engine, mapping, cell_of)
    return checks


def fault_sql(checks: Sequence[RowCheck]) -> str:
    """SQL for the number of the first check that a row fails, from 1, or else 0."""
    passes = []
    faults = []
    for number, check in enumerate(checks, start=1):
        passes.append(check.surely_passes or f"NOT ({check.fails})")
        faults.append(f"WHEN {check.fails} THEN {number}")
    # One test of everything clears nearly all rows in a fraction of the time.
    return f"CASE WHEN {' AND '.join(passes)} THEN 0 {' '.join(faults)} ELSE 0 END"


def _base_role(role: str) -> str:
    """The role whose range applies: `true_sum` for `true_sum2`, and one for all noisy values."""
    if role.startswith("noisy_"):
        return "noisy_answer"
    return role.rstrip(digits)


def _is_missing(
    engine: Engine, role: str, cell: str, column: Column, markers: Sequence[str]
) -> str:
    """SQL for whether the cell says that there is no value, in a way that the role allows."""
    missing = is_empty(engine, cell, column)
    if markers and role.startswith("noisy_"):
        missing = f"({missing}) OR {is_suppressed(engine, cell, column, markers)}"
    if role.startswith(("true_mean", "noisy_mean")):
        missing = f"({missing}) OR lower(CAST({cell} AS STRING)) IN ('nan', '-nan')"
    return missing


def _is_of_empty_group(engine: Engine, mapping: ColumnMap, role: str, cell: str) -> str | None:
    """SQL for whether a true sum or mean is left out for lack of records; None if it cannot be."""
    if role in ("true_answer", "true_count") or not role.startswith("true_"):
        return None
    text = engine.tidy(f"lower(coalesce(CAST({cell} AS STRING), ''))")
    has_no_value = engine.matches(text, _NO_VALUE)
    if "true_answer" in mapping.roles:
        return f"{has_no_value} AND read_true_answer = 0"
    # Without a count, a missing sum may be unknown, and must not pass for 0.
    return None if role == "true_sum" else has_no_value


def _whole_row_checks(
    engine: Engine,
    mapping: ColumnMap,
    stated: Mapping[str, str | float],
    cell_of: Callable[[Column], str],
) -> Iterator[RowCheck]:
    """A row needs its trial, at most one kind of budget, and in a table of errors an error."""
    roles = mapping.roles
    if "trial" in roles:
        trial = roles["trial"]
        yield _check_without_quote(
            is_empty(engine, cell_of(trial), trial),
            f"{_named(trial)} is empty. Give every row its trial.",
        )
    if set(BUDGETS) <= {*roles, *stated}:
        both = " and ".join(
            f"--{role}" if role in stated else _named(roles[role]) for role in BUDGETS
        )
        yield _check_without_quote(
            "epsilon IS NOT NULL AND rho IS NOT NULL",
            f"{both} both give a budget, and epsilon and rho are never converted. Keep one.",
        )
    mean_errors = [role for role in MEAN_ERRORS if role in roles]
    if mean_errors:
        yield _check_without_quote(
            " AND ".join(f"{role} IS NULL" for role in mean_errors),
            f"{_named(roles[mean_errors[0]])} is empty. Give the error, or remove the row.",
        )


def _check_without_quote(fails: str, message: str) -> RowCheck:
    return RowCheck(fails, "''", lambda _: message)


def _tuple_checks(
    engine: Engine, mapping: ColumnMap, cell_of: Callable[[Column], str]
) -> Iterator[RowCheck]:
    """A column of printed tuples must hold a tuple of the same length in every row."""
    for column in [*mapping.keys.values(), *mapping.by.values()]:
        if not column.element:
            continue
        place, length = column.element
        if place == 0:
            cell = cell_of(column)
            fails = f"NOT coalesce({engine.matches(cell, tuple_pattern(length))}, FALSE)"
            yield RowCheck(fails, cell, partial(_explain_no_tuple, column))


def _named(column: Column) -> str:
    if column.taken_from:
        return f"the {column.name} in {column.taken_from}"
    return f"column {quoted(column.label)}"


def _explain_invalid(role: str, column: Column, decimal: str, text: str) -> str:
    found = f"{_named(column)} holds {quoted(text)}"
    if role == "true_sum" and re.match(_NO_VALUE, text.lower()):
        found = found if text else f"{_named(column)} is empty"
        return (
            f"{found}, but a sum may be left out only beside a true count of 0. "
            "Fill it in, with 0 for an empty group."
        )
    if not text:
        return f"{_named(column)} is empty, but every row needs its {role}. Fill it in."
    if mark_shown_by(text) not in (None, decimal) and column.kind == "text":
        return (
            f"{found}, but its numbers are read with {quoted(decimal)} as the decimal mark. "
            "Write them all one way. --decimal chooses the mark for the whole file."
        )
    if is_number(text) or text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        found += f", but {_RANGES[role].requirement}"
    else:
        found += ", which is not a number"
    if role == "noisy_answer":
        return (
            f"{found}. Correct it or, if the answer was not released, leave it empty or give "
            f"--suppressed {argument(text)}."
        )
    if role.startswith("true_") or role in (*MEAN_ERRORS, NOISE) or column.taken_from:
        return f"{found}. Correct it."
    instead = f"--ignore {argument(column.label)}"
    if role == "scale":
        instead += " --scale N"
    return f"{found}. Correct it, or give {instead} if it is no {role}."


def _explain_contradiction(role: str, stated: str | float, column: Column, text: str) -> str:
    given = argument(stated) if isinstance(stated, str) else f"{stated:.15g}"
    remedy = f"Leave out --{role}"
    is_in_header = column.taken_from == VARIABLE.taken_from
    if not is_in_header:
        remedy += f", or give --ignore {argument(column.label)}"
    return f"--{role} {given} contradicts {_named(column)}, which holds {quoted(text)}. {remedy}."


def _explain_no_tuple(column: Column, text: str) -> str:
    return (
        f"{_named(column)} holds {quoted(text)}, which is not a tuple like those above it. "
        "Print every key the same way."
    )
