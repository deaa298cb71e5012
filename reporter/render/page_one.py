"""The geometry of page one, which must stay one page. Heights are estimates, in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.levels import EDGES, LEVELS, level_of

_ROOM = {"A4": 735, "Letter": 685}
_ALWAYS = 295  # masthead, three figures, ruler, analyst's table and the note on the focus
_SMALLEST_TYPE = 0.72


@dataclass(frozen=True)
class Fit:
    type_size: float  # as a share of the usual
    overview: bool
    remedies: bool
    advice: bool


def fit_page_one(
    paper: str,
    *,
    logo: bool,
    own_font: bool,
    verdict: bool,
    subject: str,
    headline: str,
    lead: str,
    warnings: Sequence[str],
    remedies: Sequence[str],
    table_rows: int,
    overview: str,
) -> Fit:
    """The extras are added in order of worth while there is room; they recur on later pages."""
    height: float = _ALWAYS + 20 * logo + 22 * verdict
    height += _text(subject, 105, 13) + _text(headline, 46, 25) + _text(lead, 98, 15)
    height += sum(_text(warning, 110, 12.5) + 4 for warning in warnings)
    height += 75 + 19 * table_rows if table_rows else 0
    height *= 1.2 if own_font else 1  # few faces are as narrow as ours
    spare = _ROOM[paper] - height
    type_size = max(_SMALLEST_TYPE, min(1, math.floor(100 * _ROOM[paper] / height) / 100))
    fits = []
    extras = (
        _text(overview, 110, 12.5) + 8 if overview else 0,
        12.5 * sum(math.ceil(len(r) / 110) for r in remedies),
        75,
    )
    for extra in extras:
        fits.append(extra <= spare)
        spare -= extra * fits[-1]
    return Fit(type_size, *fits)


def _text(text: str, characters_per_line: int, line_height: float) -> float:
    return math.ceil(len(text) / characters_per_line) * line_height + 6


def ruler_place(scaled_error: float) -> float:
    """How far along the ruler a value lies, in percent, and always inside its own level."""
    step = 100 / len(LEVELS)
    start = LEVELS.index(level_of(scaled_error)) * step
    decades = math.log10(scaled_error / EDGES[0]) + 1 if scaled_error else 0
    return round(min(max(decades * step, start + 1), start + step - 1), 1)
