"""The parts of one release: settings that differ only in table, measure and `--by` values.

Scale and budget may follow the part. Where each part has several, the first goes with the first,
the second with the second, and so on.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.lean import is_one_release
from reporter.ingest.vocabulary.roles import LABEL_FIELDS

Field = Callable[[Setting], Any]  # its values can be sorted


@dataclass(frozen=True)
class Parts:
    settings: tuple[int, ...]  # the worst served first
    worst: tuple[int, ...]  # more than one if they tie
    could_be_chance: bool  # the gap between the worst served and the best


def _label(name: str) -> Field:
    return lambda setting: str(getattr(setting, name) or "")


def _candidate(setting: Setting) -> object:
    return setting.candidate


_LABELS = tuple(map(_label, LABEL_FIELDS))
_NUMBERS: tuple[Field, ...] = (
    lambda setting: setting.scale,
    lambda setting: (setting.no_privacy, setting.budget_kind or "", setting.budget or 0),
    lambda setting: setting.delta or 0,
)


def parts_beside(settings: Sequence[Setting], own: int, best: int | None = None) -> list[int]:
    """The parts of the same release as `own`, which is among them.

    `best` is the candidate to take of another table that is tuned.
    """
    among: Iterable[int] = range(len(settings))
    if best is not None and settings[best].tuned != settings[own].tuned:
        tuned, values = settings[best].tuned, settings[best].candidate
        among = (i for i in among if settings[i].tuned != tuned or settings[i].candidate == values)
    parts = grouped(among, lambda index: settings[index].part)
    return _counterparts(settings, own, parts.values(), (*_LABELS, _candidate))


def candidates_beside(settings: Sequence[Setting], own: int) -> list[int]:
    """The same part at each of the values that were tuned."""
    alike = (index for index, one in enumerate(settings) if one.part == settings[own].part)
    candidates = grouped(alike, lambda index: settings[index].candidate)
    return _counterparts(settings, own, candidates.values(), _LABELS)


def _counterparts(
    settings: Sequence[Setting], own: int, groups: Iterable[list[int]], labels: Sequence[Field]
) -> list[int]:
    """From each group, the setting that stands in it as `own` does in its group."""
    every, focus = list(groups), settings[own]
    peers, choices = next(group for group in every if own in group), []
    for field in (*labels, *_NUMBERS):
        choices.append((field, sorted({field(settings[index]) for index in peers})))
        peers = [index for index in peers if field(settings[index]) == field(focus)]
    found = []
    for members in every:
        is_other_table = settings[members[0]].published_table != focus.published_table
        for field, ours in choices:
            theirs, wanted = sorted({field(settings[index]) for index in members}), field(focus)
            # Within a table, a value that a part lacks is a hole in a sweep, unless it has its own.
            has_its_own = field in _NUMBERS and theirs and set(theirs).isdisjoint(ours)
            if field in _NUMBERS and len(theirs) == len(ours):
                wanted = theirs[ours.index(wanted)]
            elif (is_other_table or has_its_own) and wanted not in theirs:
                wanted = theirs[(len(theirs) - 1) // 2]
            members = [index for index in members if field(settings[index]) == wanted]
        found += members
    return sorted(found)


def service(setting: Setting) -> tuple[float, float]:
    """Lowest for the worst served. Without answers, only the error can tell."""
    share = setting.within_tolerance_share
    if setting.mean_abs_error is None:
        return 0, 0
    return 1 if share is None else share, -(setting.mean_scaled_error or 0)


def compare_parts(settings: Sequence[Setting], focus: int, best: int | None) -> Parts | None:
    parts = sorted(parts_beside(settings, focus, best), key=lambda index: service(settings[index]))
    if len(parts) < 2:
        return None
    worst, top = settings[parts[0]], settings[parts[-1]]
    tied = tuple(index for index in parts if service(settings[index]) == service(worst))
    if worst.within_tolerance_share != top.within_tolerance_share:
        return Parts(tuple(parts), tied, could_be_chance=False)  # counted, not estimated
    overlap = not worst.interval or not top.interval or worst.interval[0] <= top.interval[1]
    return Parts(tuple(parts), tied, overlap and not is_one_release(worst))


def counts_beside(settings: Sequence[Setting], focus: int, parts: Parts | None) -> int | None:
    """The published counts that scaled error is told of: the focus, or else the worst served."""
    own = (focus, *(parts.settings if parts else ()))
    return next((i for i in own if settings[i].kind == "count" and not settings[i].derived), None)
