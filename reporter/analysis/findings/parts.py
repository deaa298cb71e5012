"""The parts of one release: settings that differ only in table, measure and `--by` values.

Scale and budget may follow the part. Where each part has several, the first goes with the first,
the second with the second, and so on.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.lean import is_one_release
from reporter.ingest.vocabulary.roles import LABEL_FIELDS

FieldReader = Callable[[Setting], Any]  # gives values that can be sorted


@dataclass(frozen=True)
class Parts:
    """The parts of the focus's release, ranked by how accurate their published figures are."""

    settings: tuple[int, ...]  # the worst served first
    worst: tuple[int, ...]  # more than one if they tie
    could_be_chance: bool  # the gap between the worst served and the best


def _label_reader(name: str) -> FieldReader:
    return lambda setting: str(getattr(setting, name) or "")


def _read_candidate(setting: Setting) -> object:
    return setting.candidate


_LABELS = tuple(map(_label_reader, LABEL_FIELDS))
_NUMBERS: tuple[FieldReader, ...] = (
    lambda setting: setting.scale,
    lambda setting: (setting.no_privacy, setting.budget_kind or "", setting.budget or 0),
    lambda setting: setting.delta or 0,
)


def parts_beside(settings: Sequence[Setting], anchor: int, best: int | None = None) -> list[int]:
    """The parts of the same release as the setting at `anchor`, which is among them.

    `best` is the candidate to take of another table that is tuned.
    """
    indices: Iterable[int] = range(len(settings))
    if best is not None and settings[best].tuned != settings[anchor].tuned:
        indices = [index for index in indices if not _is_rival(settings[index], settings[best])]
    parts = grouped(indices, lambda index: settings[index].part)
    return _counterparts(settings, anchor, list(parts.values()), (*_LABELS, _read_candidate))


def _is_rival(setting: Setting, best: Setting) -> bool:
    return setting.tuned == best.tuned and setting.candidate != best.candidate


def candidates_beside(settings: Sequence[Setting], anchor: int) -> list[int]:
    """The same part as the setting at `anchor`, at each of the values that were tuned."""
    part = settings[anchor].part
    same_part = [index for index, setting in enumerate(settings) if setting.part == part]
    candidates = grouped(same_part, lambda index: settings[index].candidate)
    return _counterparts(settings, anchor, list(candidates.values()), _LABELS)


def _counterparts(
    settings: Sequence[Setting],
    anchor: int,
    groups: Sequence[list[int]],
    labels: Sequence[FieldReader],
) -> list[int]:
    """From each group, the setting that stands in it as `anchor` does in its group."""
    model = settings[anchor]
    # Narrow the anchor's group down to the anchor, and note the values that each field offered.
    peers = next(group for group in groups if anchor in group)
    steps = []
    for read in (*labels, *_NUMBERS):
        steps.append((read, _sorted_values(settings, peers, read)))
        peers = [index for index in peers if read(settings[index]) == read(model)]

    # Then take the same steps in every group.
    found = []
    for members in groups:
        is_other_table = settings[members[0]].published_table != model.published_table
        for read, ours in steps:
            theirs = _sorted_values(settings, members, read)
            wanted = _corresponding_value(
                read(model), ours, theirs, is_number=read in _NUMBERS, is_other_table=is_other_table
            )
            members = [index for index in members if read(settings[index]) == wanted]
        found += members
    return sorted(found)


def _sorted_values(
    settings: Sequence[Setting], indices: Sequence[int], read: FieldReader
) -> list[Any]:
    return sorted({read(settings[index]) for index in indices})


def _corresponding_value(
    value: Any, ours: list[Any], theirs: list[Any], *, is_number: bool, is_other_table: bool
) -> Any:
    """The value that is to `theirs` what `value` is to `ours`. It may be one that they lack."""
    if is_number and len(theirs) == len(ours):
        return theirs[ours.index(value)]
    # Within a table, a value that a part lacks is a hole in a sweep, unless it shares none at all.
    shares_no_number = is_number and theirs and set(theirs).isdisjoint(ours)
    if (is_other_table or shares_no_number) and value not in theirs:
        return median_low(theirs)
    return value


def service_rank(setting: Setting) -> tuple[float, float]:
    """A sort key that puts the worst served part first: by share within tolerance, then error."""
    if setting.mean_abs_error is None:
        return 0, 0
    share = setting.within_tolerance_share
    if share is None:
        share = 1  # without answers, only the error can tell
    return share, -(setting.mean_scaled_error or 0)


def compare_parts(settings: Sequence[Setting], focus: int, best: int | None) -> Parts | None:
    """Rank the parts of the focus's release, if it has several. `best` is as for `parts_beside`."""
    parts = parts_beside(settings, focus, best)
    if len(parts) < 2:
        return None
    parts.sort(key=lambda index: service_rank(settings[index]))
    worst, top = settings[parts[0]], settings[parts[-1]]
    tied = [index for index in parts if service_rank(settings[index]) == service_rank(worst)]
    return Parts(tuple(parts), tuple(tied), _gap_could_be_chance(worst, top))


def _gap_could_be_chance(worst: Setting, top: Setting) -> bool:
    if worst.within_tolerance_share != top.within_tolerance_share or is_one_release(worst):
        return False  # counted, not estimated
    if not worst.interval or not top.interval:
        return True
    return worst.interval[0] <= top.interval[1]


def counts_beside(settings: Sequence[Setting], focus: int, parts: Parts | None) -> int | None:
    """The published counts that scaled error is told of: the focus, or else the worst served."""
    indices = [focus]
    if parts:
        indices += parts.settings
    for index in indices:
        if settings[index].is_published_count:
            return index
    return None
