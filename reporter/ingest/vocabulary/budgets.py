"""Budgets and trials that stand in the name of a file, a folder or a column."""

import re

from reporter.errors import InputError
from reporter.ingest.table import Origin
from reporter.ingest.wording import quoted

_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
BUDGET = re.compile(
    _START + r"(?P<word>epsilon|eps|ε|ϵ|rho|ρ)\s*[-_=:]?\s*"
    r"(?P<number>inf(?:inity)?(?![a-z])|∞|"
    r"(?:\d+[.,p]\d+|\.\d+|\d+(?:[-_/]\d+)?)(?:e[-+]?\d+)?)",
    re.IGNORECASE,
)
TRIAL = re.compile(_START + r"(?P<word>trial|run|rep|seed)\s*[-_=]?\s*(?P<number>\d+)", re.I)


def budgets_in(name: str, origin: Origin, remedy: str = "") -> set[tuple[str, str]]:
    """Pairs such as ("epsilon", "0.1")."""
    found = set()
    for match in BUDGET.finditer(name):
        role = "rho" if match["word"].lower() in ("rho", "ρ") else "epsilon"
        number = match["number"].lower()
        # "0_5" can only be 0.5, but "1_5" may be 1.5 or the fifth file, and "05" 5 or 0.5.
        if re.match(r"0\d+(?![\d.,p])|[1-9]\d*[-_]\d|\d+/", number):
            raise InputError(
                f"{origin}: the budget in {quoted(name)} can be read in more than one way. "
                f"{remedy or f'Give --{role}, or write it'} with a decimal point."
            )
        number = re.sub(r"(?<=\d)[-_,p](?=\d)", ".", number).replace("∞", "inf")
        found.add((role, repr(float(number))))
    return found


def trial_in(name: str) -> tuple[str, str] | None:
    """The word and the number, as in ("seed", "42")."""
    match = TRIAL.search(name)
    return (match["word"].lower(), match["number"]) if match else None
