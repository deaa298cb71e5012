"""The ways in which two programs write one key, by type, as SQL."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
    """Two labels that match `pattern` are one key if `meaning` gives both the same value."""

    name: str
    pattern: str
    meaning: Callable[[Engine, str], str]
    telltale: str = ""  # which one of the two must contain
    is_of_all: bool = False  # it holds only if every label has a meaning


def _time(engine: Engine, text: str) -> str:
    def part(group: int, digits: int = 2) -> str:
        found = f"regexp_extract({text}, {engine.string_literal(_PYTHON_TIME)}, {group})"
        return f"lpad({found}, {digits}, '0')"

    printed = f"""concat({part(1, 4)}, '-', {part(2)}, '-', {part(3)}, ' ',
        {part(4)}, ':', {part(5)}, ':', {part(6)}, '.', {part(7, 6)})"""
    iso = f"CASE WHEN {text} LIKE 'datetime%' THEN {printed} ELSE {text} END"
    return f"CAST({engine.instant(iso)} AS STRING)"


def _period(own: str, month: str, first_months: str, engine: Engine, text: str) -> str:
    """Its first day. A time stands for a period only if it is the start of one."""
    start = f"concat(substr({text}, 1, 4), '-', {month.format(text)}, '-01')"
    time = _time(
        engine, f"CASE WHEN {engine.matches(text, f'^({own})$')} THEN {start} ELSE {text} END"
    )
    is_start = engine.matches(time, f"^.{{4}}-({first_months})-01 00:00:00([+]00)?$")
    return f"CASE WHEN {is_start} THEN {time} END"


def _periods(name: str, own: str, month: str, first_months: str) -> Spelling:
    meaning = partial(_period, own, month, first_months)
    return Spelling(name, f"{own}|{_TIME}", meaning, is_of_all=True)


_QUARTERS_MONTH = "substr('01040710', 2 * TRY_CAST(right({}, 1) AS INTEGER) - 1, 2)"

SPELLINGS = (
    Spelling("times", _TIME, _time),
    _periods("months", r"\d{4}[-M]\d\d", "right({}, 2)", ".."),
    _periods("quarters", r"\d{4}[- ]?[Qq][1-4]", _QUARTERS_MONTH, "01|04|07|10"),
    _periods("years", r"\d{4}", "'01'", "01"),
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
