"""Who bears the error: how it is spread over the sizes of true count."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.levels import rounded


@dataclass(frozen=True)
class SizeBurden:
    spread: Literal["no_error", "only_zeros", "one_size", "even", "uneven"]
    hardest: tuple[int, ...]  # the classes of highest relative error, by their first count
    relative_error: float | None  # theirs


def size_burden(setting: Setting) -> SizeBurden | None:
    if not setting.size_classes:
        return None
    if setting.mean_abs_error == 0:
        return SizeBurden("no_error", (), None)
    errors = {one.low: one.relative_error or 0 for one in setting.size_classes if one.low}
    if not errors:
        return SizeBurden("only_zeros", (), None)
    worst, best = max(errors.values()), min(errors.values())
    hardest = tuple(low for low, error in errors.items() if rounded(error, 2) == rounded(worst, 2))
    if len(errors) == 1:
        return SizeBurden("one_size", hardest, worst)
    return SizeBurden("even" if worst <= ALIKE * best else "uneven", hardest, worst)
