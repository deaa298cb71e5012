"""Who bears the error: how it is spread over the sizes of true count."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.levels import rounded


@dataclass(frozen=True)
class SizeBurden:
    """How evenly relative error falls on small and large counts, and which fare worst."""

    spread: Literal["no_error", "only_zeros", "one_size", "even", "uneven"]
    hardest: tuple[int, ...]  # the classes of highest relative error, by their first count
    relative_error: float | None  # of the hardest


def size_burden(setting: Setting) -> SizeBurden | None:
    """The burden of a setting's size classes, or None if it has none."""
    if not setting.size_classes:
        return None
    if setting.mean_abs_error == 0:
        return SizeBurden("no_error", (), None)
    errors = {size.low: size.relative_error or 0 for size in setting.size_classes if size.low}
    if not errors:
        return SizeBurden("only_zeros", (), None)
    worst, best = max(errors.values()), min(errors.values())
    hardest = tuple(low for low, error in errors.items() if rounded(error, 2) == rounded(worst, 2))
    if len(errors) == 1:
        return SizeBurden("one_size", hardest, worst)
    if worst <= ALIKE * best:
        return SizeBurden("even", hardest, worst)
    return SizeBurden("uneven", hardest, worst)
