"""How people write numbers, as patterns that Python, DuckDB and Spark all understand."""

import re

SPACES = " \u00a0\u202f\u2009'’"  # all stand between thousands somewhere
_EXPONENT = "([eE][-+]?[0-9]+)?"


def _number_pattern(decimal: str, thousands: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}([{thousands}{SPACES}][0-9]{{3}})+"
    return f"^[-+−]?(({grouped}|[0-9]+)([{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}$"


# The pattern of a number, by its decimal mark.
WITH_MARK = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
EITHER_MARK = "^[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}$"  # 1.000 and 1,000
# PipelineDP prints each result as MetricsTuple(count=178.4), or with privacy_id_count alone.
METRICS_TUPLE = (
    r"^MetricsTuple\((?:(?:.*, )?count|(?:.*, )?privacy_id_count)=(?:np\.\w+\()?([^,)]+)"
)

_ANY_NUMBER = re.compile("|".join([*WITH_MARK.values(), METRICS_TUPLE]))


def is_number(text: str) -> bool:
    """Tell whether a cell is a number with either decimal mark, or a PipelineDP result."""
    return bool(_ANY_NUMBER.match(text))


def plain_float(text: str) -> float:
    """Read a number as float() does, but raise ValueError for 1_4, which it would take for 14."""
    if "_" in text:
        raise ValueError(f"not a number: {text!r}")
    return float(text)


def mark_shown_by(text: str) -> str | None:
    """Return the decimal mark that a number must have, or None if both or neither would fit."""
    marks = [mark for mark, pattern in WITH_MARK.items() if re.match(pattern, text)]
    return marks[0] if len(marks) == 1 else None
