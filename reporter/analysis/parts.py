"""The parts of one release: the settings that differ only in their `--by` values."""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.analysis.lean import is_one_release
from reporter.analysis.setting import Setting


@dataclass(frozen=True)
class Parts:
    settings: tuple[int, ...]  # the worst served first
    worst: tuple[int, ...]  # more than one if they tie
    could_be_chance: bool  # the gap between the worst served and the best


def parts_beside(settings: Sequence[Setting], own: int) -> list[int]:
    """The parts of the same release as `own`, which is among them."""
    if not settings[own].by:
        return [own]
    release = settings[own].key_without("by")
    return [index for index, one in enumerate(settings) if one.key_without("by") == release]


def service(setting: Setting) -> tuple[float, float]:
    """Lowest for the worst served. Without answers, only the error can tell."""
    share = setting.within_tolerance_share
    return 1 if share is None else share, -setting.mean_scaled_error


def compare_parts(settings: Sequence[Setting], focus: int) -> Parts | None:
    parts = sorted(parts_beside(settings, focus), key=lambda index: service(settings[index]))
    if len(parts) < 2:
        return None
    worst, best = settings[parts[0]], settings[parts[-1]]
    tied = tuple(index for index in parts if service(settings[index]) == service(worst))
    if worst.within_tolerance_share != best.within_tolerance_share:
        return Parts(tuple(parts), tied, could_be_chance=False)  # counted, not estimated
    overlap = not worst.interval or not best.interval or worst.interval[0] <= best.interval[1]
    return Parts(tuple(parts), tied, overlap and not is_one_release(worst))
