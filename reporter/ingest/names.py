"""Budgets and trials that stand in the name of a file, a folder or a column."""

import re
from pathlib import Path
from urllib.parse import unquote

from reporter.errors import InputError
from reporter.ingest.origins import Origin
from reporter.ingest.wording import quoted

_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_BUDGET = re.compile(
    _START + r"(?P<word>epsilon|eps|ε|ϵ|rho|ρ)\s*[-_=:]?\s*"
    r"(?P<number>inf(?:inity)?(?![a-z])|∞|"
    r"(?:\d+[.,p]\d+|\.\d+|\d+(?:[-_/]\d+)?)(?:e[-+]?\d+)?)",
    re.IGNORECASE,
)
_TRIAL = re.compile(_START + r"(?P<word>trial|run|rep|seed)\s*[-_=]?\s*(?P<number>\d+)", re.I)
_PARTITION = re.compile(r"([^\W\d][\w ]*)=([^=]*)")
_SPARK_NULL = "__HIVE_DEFAULT_PARTITION__"


def names_a_budget(name: str) -> bool:
    return bool(_BUDGET.search(name))


def budgets_in(name: str, shown: str) -> set[tuple[str, str]]:
    """Pairs such as ("epsilon", "0.1")."""
    found = set()
    for match in _BUDGET.finditer(name):
        role = "rho" if match["word"].lower() in ("rho", "ρ") else "epsilon"
        number = match["number"].lower()
        # "0_5" can only be 0.5, but "1_5" may be 1.5 or the fifth file, and "05" 5 or 0.5.
        if re.match(r"0\d+(?![\d.,p])|[1-9]\d*[-_]\d|\d+/", number):
            raise InputError(
                f"{shown}: the budget in {quoted(name)} can be read in more than one way. "
                f"Write it with a decimal point, or give --{role}."
            )
        number = re.sub(r"(?<=\d)[-_,p](?=\d)", ".", number).replace("∞", "inf")
        found.add((role, repr(float(number))))
    return found


def trial_in(name: str) -> tuple[str, str] | None:
    """The word and the number, as in ("seed", "42")."""
    match = _TRIAL.search(name)
    return (match["word"].lower(), match["number"]) if match else None


def _folders(origin: Origin) -> list[str]:
    """The folders that describe a file, nearest first: those in the input, and telling ones."""
    if origin.path is None:
        return []
    inside = origin.name.count("/")
    found = []
    for depth, folder in enumerate(reversed(origin.path.parent.parts)):
        holds_parts = depth == 0 and origin.name.startswith("part-")
        budget = _BUDGET.search(folder)
        is_telling = (
            _PARTITION.fullmatch(folder)
            or (budget and "." in budget["number"])
            or not _TRIAL.sub("", _BUDGET.sub("", folder)).strip("_- ")
        )
        if not (depth < inside or holds_parts or is_telling):
            break
        found.append(folder)
    return found


def _partition(folder: str) -> re.Match[str] | None:
    match = _PARTITION.fullmatch(folder)
    budget = _BUDGET.search(folder)
    # "counts_eps=0.1" is a name with a budget in it, not a column called counts_eps.
    return None if budget and budget.span() != (0, len(folder)) else match


def partitions(origin: Origin) -> dict[str, str]:
    """The `name=value` folders around a file, outermost first."""
    matches = filter(None, map(_partition, reversed(_folders(origin))))
    return {match[1]: "" if match[2] == _SPARK_NULL else unquote(match[2]) for match in matches}


def telling_names(origin: Origin) -> list[tuple[str, str]]:
    """The names to search for a budget or a trial, nearest first, and what each one is."""
    if origin.frame is not None:
        return []
    folders = [(name, "the folder's name") for name in _folders(origin) if not _partition(name)]
    return [(Path(origin.name).name, "the file's name"), *folders]
