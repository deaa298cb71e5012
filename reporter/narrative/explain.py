"""`reporter explain`: one error in plain words."""

from dataclasses import dataclass
from typing import Literal

from reporter.language.numbers import digits_to_tell
from reporter.levels import DEFAULT_TOLERANCE, Level, Use, level_of, round_float_noise, use_of

ExplainCase = Literal["count", "zero", "none_dependable", "threshold", "exact"]

NEGLIGIBLE = 0.01  # a relative error


@dataclass(frozen=True)
class CountView:
    """What the error means for one particular count."""

    share: float  # the count, as a share of the records
    digits: int  # significant digits that tell that share from 100%
    relative_error: float
    negligible: bool
    use: Use


@dataclass(frozen=True)
class ExplainView:
    """What an absolute error means in a dataset of some size."""

    scaled_error: float
    level: Level
    case: ExplainCase
    count: CountView | None  # None unless a count other than 0 was given
    dependable_from: float  # the count from which the error is within the tolerance
    tolerance: float = DEFAULT_TOLERANCE


def explain_view(error: float, scale: int, answer: float | None) -> ExplainView:
    """Explains an error among `scale` records, and for the count `answer` if one is given."""
    threshold = round_float_noise(error / DEFAULT_TOLERANCE)
    case: ExplainCase
    if answer:
        case = "count"
    elif not error:
        case = "exact"
    elif answer == 0:
        case = "zero"
    elif threshold > scale:
        case = "none_dependable"
    else:
        case = "threshold"
    count = _count(error, scale, answer) if answer else None
    return ExplainView(error / scale, level_of(error / scale), case, count, threshold)


def _count(error: float, scale: int, answer: float) -> CountView:
    share, relative = answer / scale, error / answer
    negligible = round_float_noise(relative) <= NEGLIGIBLE
    use = use_of(relative, DEFAULT_TOLERANCE)
    return CountView(share, digits_to_tell([share], [1]), relative, negligible, use)
