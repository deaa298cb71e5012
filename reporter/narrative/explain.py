"""`reporter explain`: one error in plain words."""

from dataclasses import dataclass
from typing import Literal

from reporter.language.numbers import digits_to_tell
from reporter.levels import DEFAULT_TOLERANCE, Level, Use, level_of, round_float_noise, use_of

NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class CountView:
    share: float
    digits: int
    relative_error: float
    negligible: bool
    use: Use


@dataclass(frozen=True)
class ExplainView:
    scaled_error: float
    level: Level
    case: Literal["count", "zero", "none_dependable", "threshold", "exact"]
    count: CountView | None
    dependable_from: float
    tolerance: float = DEFAULT_TOLERANCE


def explain_view(error: float, scale: int, answer: float | None) -> ExplainView:
    threshold = round_float_noise(error / DEFAULT_TOLERANCE)
    case: Literal["count", "zero", "none_dependable", "threshold", "exact"]
    if answer:
        case = "count"
    elif not error:
        case = "exact"
    elif answer == 0:
        case = "zero"
    else:
        case = "none_dependable" if threshold > scale else "threshold"
    count = _count(error, scale, answer) if answer else None
    return ExplainView(error / scale, level_of(error / scale), case, count, threshold)


def _count(error: float, scale: int, answer: float) -> CountView:
    share, relative = answer / scale, error / answer
    negligible = round_float_noise(relative) <= NEGLIGIBLE
    use = use_of(relative, DEFAULT_TOLERANCE)
    return CountView(share, digits_to_tell([share], [1]), relative, negligible, use)
