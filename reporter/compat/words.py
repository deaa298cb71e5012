"""Lets users keep the files of words that they copied from an earlier release.

Such a copy has no sentence for a case that was added later, so the built-in sentence is used.
A new warning or case needs no entry here: it is whatever the earlier releases did not have.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes

from reporter.compat.released_cases import FIRST_WARNINGS, RELEASED_CASES, SECOND_GROUNDS

_SYNTAX = jinja2.Environment(extensions=["jinja2.ext.i18n", "jinja2.ext.do"])
_SYNTAX.newstyle_gettext = True  # type: ignore[attr-defined]  # else `trans` parses as a table
_UNKNOWN = "\0"  # no case, and no sentence

# Gives the text of a template, or of one of its macros, with these variables.
Filler = Callable[[jinja2.Template, Mapping[str, Any]], str]


def lacks_case(users_file: Path, macro: str, arguments: tuple[Any, ...]) -> bool:
    """Whether a user's file of words predates the warning or verdict that a macro is given."""
    if not arguments:
        return False
    if users_file.stem == "warnings":
        case = getattr(arguments[0], "code", None)
        may_be_lacking = case and case not in FIRST_WARNINGS and not macro.startswith(f"{case}_")
    elif users_file.stem == "review":
        worst_result = getattr(arguments[0], "worst", None)
        case = getattr(worst_result, "grounds", None)
        may_be_lacking = case in SECOND_GROUNDS
    else:
        return False
    return bool(may_be_lacking) and not _names(users_file.read_text("utf-8"), str(case))


def reaches_later_case(
    users_file: Path, built_in: jinja2.Template, macro: str | None, fill: Filler
) -> bool:
    """Whether the built-in macro, or whole template, takes a case that the user's lacks.

    Such cases are struck out of the built-in text. If it then says something else, it took one.
    """
    source = Path(str(built_in.filename)).read_text("utf-8")
    later = cases_in(source, macro) - RELEASED_CASES.get(str(built_in.name), set())
    if not later:
        return False
    users_cases = cases_in(users_file.read_text("utf-8"), macro)
    lacking = later - users_cases
    if not users_cases or not lacking:  # a text without cases is meant for all of them
        return False
    struck_out = _without_cases(built_in.environment, source, lacking)
    try:
        return fill(struck_out, {"no_words": lambda _case: _UNKNOWN}) != fill(built_in, {})
    except jinja2.UndefinedError:  # it looked the case up in a table
        return True


@cache
def cases_in(source: str, macro: str | None = None) -> frozenset[str]:
    """The strings that a template, or one macro of it, compares with or keys a table by."""
    tree: nodes.Node = _SYNTAX.parse(source)
    scopes = [tree]
    if macro:
        scopes = [node for node in tree.find_all(nodes.Macro) if node.name == macro]
    constants: list[nodes.Node] = []
    for scope in scopes:
        constants.extend(pair.key for pair in scope.find_all(nodes.Pair))
        for operand in scope.find_all(nodes.Operand):
            constants.extend(operand.find_all(nodes.Const))
    values = [getattr(constant, "value", None) for constant in constants]
    return frozenset(value for value in values if isinstance(value, str))


@cache
def _without_cases(
    environment: jinja2.Environment, source: str, cases: frozenset[str]
) -> jinja2.Template:
    for case in cases:
        source = _quoted(case).sub(f"'{_UNKNOWN}'", source)
    return environment.from_string(source)


def _names(source: str, case: str) -> bool:
    return _quoted(case).search(source) is not None


def _quoted(case: str) -> re.Pattern[str]:
    return re.compile(f"""["']{re.escape(case)}["']""")
