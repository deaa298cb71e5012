"""Numbers as people type them in flags."""

import re

# "0,100" is a decimal comma, not a hundred.
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def parse_flag_number(value: str | float | None) -> float | None:
    """The number in text such as `20000`, `20,000` or `2e4`, or None if it is no number."""
    if value is None:
        return None
    if isinstance(value, str) and _GROUPED.fullmatch(value):
        value = value.replace(",", "")
    try:
        return float(value)
    except ValueError:
        return None
