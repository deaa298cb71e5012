"""Budgets and trials that stand in the name of a file, a folder or a column."""

import re

from reporter.errors import InputError
from reporter.ingest.table import Origin
from reporter.ingest.wording import quoted

# No letter stands before the word, except in camel case, as in "countsEps1".
_WORD_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
BUDGET = re.compile(
    _WORD_START + r"(?P<word>epsilon|eps|ε|ϵ|rho|ρ)\s*[-_=:]?\s*"
    r"(?P<number>inf(?:inity)?(?![a-z])|∞|"
    r"(?:\d+[.,p]\d+|\.\d+|\d+(?:[-_/]\d+)?)(?:e[-+]?\d+)?)",
    re.IGNORECASE,
)
TRIAL = re.compile(_WORD_START + r"(?P<word>trial|run|rep|seed)\s*[-_=]?\s*(?P<number>\d+)", re.I)
# "0_5" can only be 0.5, but "1_5" may be 1.5 or the fifth file, and "05" 5 or 0.5.
_AMBIGUOUS_NUMBER = re.compile(r"0\d+(?![\d.,p])|[1-9]\d*[-_]\d|\d+/")
_STAND_IN_FOR_POINT = re.compile(r"(?<=\d)[-_,p](?=\d)")


def budgets_in(name: str, origin: Origin, remedy: str = "") -> set[tuple[str, str]]:
    """Find the budgets in a name, as pairs such as ("epsilon", "0.1").

    An ambiguous number is refused. `remedy` is what that refusal says before "with a decimal
    point", if not the usual.
    """
    budgets = set()
    for match in BUDGET.finditer(name):
        role = "rho" if match["word"].lower() in ("rho", "ρ") else "epsilon"
        number = match["number"].lower()
        if _AMBIGUOUS_NUMBER.match(number):
            advice = remedy or f"Give --{role}, or write it"
            raise InputError(
                f"{origin}: the budget in {quoted(name)} can be read in more than one way. "
                f"{advice} with a decimal point."
            )
        number = _STAND_IN_FOR_POINT.sub(".", number).replace("∞", "inf")
        budgets.add((role, repr(float(number))))
    return budgets


def trial_in(name: str) -> tuple[str, str] | None:
    """Find the trial in a name, as its word and its number, such as ("seed", "42")."""
    match = TRIAL.search(name)
    if match is None:
        return None
    return match["word"].lower(), match["number"]
