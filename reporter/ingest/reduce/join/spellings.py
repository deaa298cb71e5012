"""The ways in which two programs may write the same key, such as 2024-03 and 2024-03-01."""

from collections.abc import Callable
from dataclasses import dataclass

from reporter.ingest.engines.engine import Engine

_ZONE = r"( ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?))?"
_ISO_TIME = rf"\d{{4}}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.]\d+)?)?{_ZONE})?"
_PYTHON_TIME = (
    r"datetime[.]date(?:time)?[(](\d+), (\d+), (\d+)(?:, (\d+))?(?:, (\d+))?(?:, (\d+))?"
    r"(?:, (\d+))?(?:, tzinfo=(?:datetime[.]timezone[.]utc|<UTC>))?[)]"
)
_TIME = f"{_ISO_TIME}|{_PYTHON_TIME}"


@dataclass(frozen=True)
class Spelling:
    """A kind of key that can be written in several ways, with the rule for when two are equal.

    Two labels that match `pattern` are one key if `meaning` gives both the same value.
    """

    name: str  # completes "matched as ..."
    pattern: str  # a regular expression for the whole label
    meaning: Callable[[Engine, str], str]  # makes SQL for the value from SQL for the label
    telltale: str = ""  # a regular expression that either of the two labels must contain
    must_fit_all: bool = False  # it applies only if every label has a meaning


def _time(engine: Engine, text: str) -> str:
    """SQL for the instant that an ISO time, or a datetime as Python prints it, stands for."""

    def part(group: int, digits: int = 2) -> str:
        found = f"regexp_extract({text}, {engine.string_literal(_PYTHON_TIME)}, {group})"
        return f"lpad({found}, {digits}, '0')"

    from_python = f"""concat({part(1, 4)}, '-', {part(2)}, '-', {part(3)}, ' ',
        {part(4)}, ':', {part(5)}, ':', {part(6)}, '.', {part(7, 6)})"""
    iso = f"CASE WHEN {text} LIKE 'datetime%' THEN {from_python} ELSE {text} END"
    return f"CAST({engine.instant(iso)} AS STRING)"


def _periods(name: str, pattern: str, month_sql: str, first_months: str) -> Spelling:
    """The spelling of months, quarters or years, each of which means its first instant.

    `pattern` matches a period's name, and `month_sql` gives its first month as two digits, with {}
    for that name. `first_months` matches the months in which a period can start.
    """

    def first_instant(engine: Engine, text: str) -> str:
        is_period = engine.matches(text, f"^({pattern})$")
        first_day = f"concat(substr({text}, 1, 4), '-', {month_sql.format(text)}, '-01')"
        time = _time(engine, f"CASE WHEN {is_period} THEN {first_day} ELSE {text} END")
        # A time stands for a period only if it is the start of one.
        is_start = engine.matches(time, f"^.{{4}}-({first_months})-01 00:00:00([+]00)?$")
        return f"CASE WHEN {is_start} THEN {time} END"

    # Unless all labels fit, a month would be matched to the first of its days.
    return Spelling(name, f"{pattern}|{_TIME}", first_instant, must_fit_all=True)


_FIRST_MONTH_OF_QUARTER = "substr('01040710', 2 * TRY_CAST(right({}, 1) AS INTEGER) - 1, 2)"

SPELLINGS = (
    Spelling("times", _TIME, _time),
    _periods("months", r"\d{4}[-M]\d\d", "right({}, 2)", first_months=".."),
    _periods(
        "quarters", r"\d{4}[- ]?[Qq][1-4]", _FIRST_MONTH_OF_QUARTER, first_months="01|04|07|10"
    ),
    _periods("years", r"\d{4}", "'01'", first_months="01"),
    # R writes 1e+05, and 15 digits of a fraction. Codes such as 007, 1e3 and 1.10 stay names.
    Spelling(
        "numbers",
        r"-?(0|[1-9]\d*)([.]\d+)?([eE][-+]?\d+)?",
        lambda engine, text: f"printf('%.14e', {engine.plain_number(text)})",
        telltale=r"[eE][-+]|[.]\d+E|[.][0-9]{12}",
    ),
    Spelling(
        "true or false",
        r"(?i:true|false|np[.](true|false)_)",
        lambda engine, text: engine.without(f"lower({text})", "np[.]|_"),
    ),
    Spelling(r"\N for an empty key", r"(\\N)?", lambda engine, text: "''"),
    Spelling("NA for an empty key", "(NA)?", lambda engine, text: "''"),
)
