"""Lets users keep the files of words that they copied from an earlier release.

Such a copy has no sentence for a case that was added later, so the built-in sentence is used.
"""

from pathlib import Path
from typing import Any

# For each file in `words/`, the cases that were added after release 0.1.
_LATER_CASES = {
    "warnings": ("repeated_trials", "outliers", "mixed_settings", "unusual_part"),
    "review": ("no_noise", "repeated_trials", "not_dependable", "no_groups", "not_counted"),
}


def lacks_case(words_file: Path, arguments: tuple[Any, ...]) -> bool:
    """Whether a user's file of words predates the case that a macro is called with."""
    if not arguments:
        return False
    case = _case_of(arguments[0])
    if case not in _LATER_CASES.get(words_file.stem, ()):
        return False
    return case not in words_file.read_text("utf-8")


def _case_of(subject: Any) -> Any:
    """A warning's code, or the grounds of a criterion's verdict."""
    code = getattr(subject, "code", None)
    if code:
        return code
    worst_result = getattr(subject, "worst", None)
    return getattr(worst_result, "grounds", "")
