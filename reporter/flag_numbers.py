"""Numbers as people type them in flags."""

import re

# "0,100" is a decimal comma, not a hundred.
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def parse_flag_number(value: str | float | None) -> float | None:
    """Takes `20000`, `20,000` and `2e4`; None for what is no number."""
    if isinstance(value, str) and _GROUPED.fullmatch(value):
        value = value.replace(",", "")
    try:
        return None if value is None else float(value)
    except ValueError:
        return None
