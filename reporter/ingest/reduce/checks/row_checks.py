"""What every row must satisfy, as SQL, and what to say of a row that does not."""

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
from reporter.ingest.vocabulary.roles import MEAN_ERRORS
from reporter.ingest.wording import argument, quoted

# BETWEEN also refuses NaN, which both engines sort above infinity.
_WHOLE = "CASE WHEN {0} BETWEEN 1 AND 1e18 THEN {0} = floor({0}) END"
_BUDGET = "{0} > 0 AND {0} <= CAST('inf' AS DOUBLE)"
_ERROR = ("{0} BETWEEN 0 AND 1e100", "an error must be finite and not negative")
VALID = {
    "scale": (_WHOLE, "a scale must be a whole number of records above 0"),
    "epsilon": (_BUDGET, "epsilon must be above 0 (write inf for a run without privacy)"),
    "rho": ("{0} > 0 AND {0} <= 1e308", "rho must be finite and above 0"),
    "delta": ("{0} >= 0 AND {0} < 1", "delta must be at least 0 and below 1"),
    "true_answer": ("{0} BETWEEN 0 AND 1e18", "a true answer must be finite and not negative"),
    "noisy_answer": ("abs({0}) <= 1e100", "a noisy answer must be finite (and below 1e100)"),
    "true_count": ("{0} BETWEEN 0 AND 1e18", "a true count must be finite and not negative"),
    "true_sum": ("abs({0}) <= 1e18", "a true sum must be finite (and below 1e18)"),
    "true_mean": ("abs({0}) <= 1e18", "a true mean must be finite, or else empty"),
    "mean_abs_error": _ERROR,
    "mean_scaled_error": _ERROR,
    "max_scaled_error": _ERROR,
    "scaled_l2_error": _ERROR,
    "queries": (_WHOLE, "a number of queries must be whole and above 0"),
}
_REQUIRED = ("scale", "true_answer", "true_count", "true_sum")  # an empty group has no mean


@dataclass(frozen=True)
class RowCheck:
    fails: str  # SQL over the raw cells and the values read from them
    cell: str  # SQL for the cell to quote
    explain: Callable[[str], str]


def checks_of(
    engine: Engine,
    mapping: ColumnMap,
    flags: Mapping[str, str | float],
    markers: Sequence[str],
    cell: Callable[[Column], str],
) -> Iterator[RowCheck]:
    """In the SQL, `read_ROLE` is what the role's column holds and `ROLE` what is then used."""
    for role, column in mapping.roles.items():
        empty = is_empty(engine, cell(column), column)
        meaning = "noisy_answer" if role.startswith("noisy_") else role.rstrip(digits)
        if meaning == "noisy_answer" and markers:
            empty = f"({empty}) OR {is_suppressed(engine, cell(column), column, markers)}"
        if role.startswith(("true_mean", "noisy_mean")):
            empty = f"({empty}) OR lower(CAST({cell(column)} AS STRING)) IN ('nan', '-nan')"
        if meaning in VALID:
            required = meaning in _REQUIRED and role not in flags
            invalid = f"NOT coalesce({VALID[meaning][0].format(f'read_{role}')}, FALSE)"
            fails = invalid if required else f"CASE WHEN {invalid} THEN NOT ({empty}) END"
            yield RowCheck(fails, cell(column), partial(_invalid, meaning, column, mapping.decimal))
        if role in flags:
            differs = f"read_{role} <> {engine.literal(flags[role])}"
            fails = f"CASE WHEN {differs} THEN NOT ({empty}) END"
            yield RowCheck(fails, cell(column), partial(_contradiction, role, flags[role], column))
    if trial := mapping.roles.get("trial"):
        blank = f"{_named(trial)} is empty. Give every row its trial."
        yield RowCheck(is_empty(engine, cell(trial), trial), "''", lambda _: blank)
    if {"epsilon", "rho"} <= {*mapping.roles, *flags}:
        both = " and ".join(
            f"--{role}" if role in flags else _named(mapping.roles[role])
            for role in ("epsilon", "rho")
        )
        text = f"{both} both give a budget, and epsilon and rho are never converted. Keep one."
        yield RowCheck("epsilon IS NOT NULL AND rho IS NOT NULL", "''", lambda _: text)
    if means := [role for role in MEAN_ERRORS if role in mapping.roles]:
        missing = f"{_named(mapping.roles[means[0]])} is empty. Give the error, or remove the row."
        yield RowCheck(" AND ".join(f"{role} IS NULL" for role in means), "''", lambda _: missing)
    for column in [*mapping.keys.values(), *mapping.by.values()]:
        if column.element and column.element[0] == 0:
            matches = engine.matches(cell(column), tuple_pattern(column.element[1]))
            yield RowCheck(
                f"NOT coalesce({matches}, FALSE)", cell(column), partial(_no_tuple, column)
            )


def _named(column: Column) -> str:
    if column.taken_from:
        return f"the {column.name} in {column.taken_from}"
    return f"column {quoted(column.label)}"


def _invalid(role: str, column: Column, decimal: str, text: str) -> str:
    found = f"{_named(column)} holds {quoted(text)}"
    if not text:
        return f"{_named(column)} is empty, but every row needs its {role}. Fill it in."
    if mark_shown_by(text) not in (None, decimal) and column.kind == "text":
        return (
            f"{found}, but its numbers are read with {quoted(decimal)} as the decimal mark. "
            "Write them all one way. --decimal chooses the mark for the whole file."
        )
    is_numeric = is_number(text) or text.lower().lstrip("+-") in ("nan", "inf", "infinity")
    found += f", but {VALID[role][1]}" if is_numeric else ", which is not a number"
    if role == "noisy_answer":
        return (
            f"{found}. Correct it or, if the answer was not released, leave it empty or give "
            f"--suppressed {argument(text)}."
        )
    if role.startswith("true_") or role in MEAN_ERRORS or column.taken_from:
        return f"{found}. Correct it."
    instead = f"--ignore {argument(column.label)}" + (" --scale N" if role == "scale" else "")
    return f"{found}. Correct it, or give {instead} if it is no {role}."


def _contradiction(role: str, flag: str | float, column: Column, text: str) -> str:
    given = argument(flag) if isinstance(flag, str) else f"{flag:.15g}"
    is_in_header = column.taken_from == VARIABLE.taken_from
    instead = "" if is_in_header else f", or give --ignore {argument(column.label)}"
    return (
        f"--{role} {given} contradicts {_named(column)}, which holds {quoted(text)}. "
        f"Leave out --{role}{instead}."
    )


def _no_tuple(column: Column, text: str) -> str:
    return (
        f"{_named(column)} holds {quoted(text)}, which is not a tuple like those above it. "
        "Print every key the same way."
    )
