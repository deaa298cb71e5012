"""What got better and what got worse since the previous release."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal

from reporter.analysis.exchangeability import ALIKE
from reporter.analysis.identity import SettingId
from reporter.analysis.lean import is_one_release
from reporter.analysis.setting import Setting, grouped
from reporter.analysis.t_tests import combined, two_sided_p, welch_p
from reporter.levels import settled

Direction = Literal["worse", "better", "untested", "within_chance"]

ALPHA = 0.05
FURTHEST_SCALE = 3  # about halfway between the scales of a tenfold sweep


@dataclass(frozen=True)
class Change:
    setting: int
    direction: Direction
    ratio: float | None  # scaled error now ÷ before; None if there was none before
    previous_dataset: str | None
    previous_scale: int
    previous_mean_abs_error: float
    previous_mean_scaled_error: float
    previous_dropped_share: float | None
    flattered: bool = False  # more records hide that the counts are further off


@dataclass(frozen=True)
class Comparison:
    title: str
    date: str
    changes: tuple[Change, ...]  # worst first
    only_now: tuple[int, ...]
    only_before: tuple[SettingId, ...]


def compare(now: Sequence[Setting], before: Sequence[Setting], title: str, date: str) -> Comparison:
    pairs = _pair(now, before)
    changes = [_change(new, now[new], before[old], len(pairs)) for new, old in pairs.items()]
    order = ("worse", "better", "untested", "within_chance")
    changes.sort(key=lambda one: (order.index(one.direction), -_size(one.ratio), one.setting))
    paired = set(pairs.values())
    return Comparison(
        title=title,
        date=date,
        changes=tuple(changes),
        only_now=tuple(index for index in range(len(now)) if index not in pairs),
        only_before=tuple(
            SettingId(**{field.name: getattr(old, field.name) for field in fields(SettingId)})
            for index, old in enumerate(before)
            if index not in paired
        ),
    )


def with_flattery(comparison: Comparison, now: Sequence[Setting]) -> Comparison:
    def marked(change: Change) -> Change:
        new = now[change.setting]
        grew = change.direction != "worse" and new.scale > change.previous_scale
        further_off = new.mean_abs_error > ALIKE * change.previous_mean_abs_error
        return replace(change, flattered=grew and further_off)

    return replace(comparison, changes=tuple(map(marked, comparison.changes)))


def _pair(now: Sequence[Setting], before: Sequence[Setting]) -> dict[int, int]:
    """Settings that agree in all but scale, nearest scales first."""
    # A lone dataset is often named after its year, so its name may change as well.
    renamed = all(len({setting.dataset for setting in side}) == 1 for side in (now, before))

    def key(setting: Setting) -> Hashable:
        return setting.key_without("scale", *(["dataset"] if renamed else []))

    earlier = grouped(range(len(before)), lambda index: key(before[index]))
    pairs: dict[int, int] = {}
    for shared, news in grouped(range(len(now)), lambda index: key(now[index])).items():
        olds = earlier.get(shared, [])
        reach = math.inf if len(news) == len(olds) == 1 else math.log(FURTHEST_SCALE)
        gaps = ((abs(math.log(now[n].scale / before[o].scale)), n, o) for n in news for o in olds)
        taken = set()
        for _, new, old in sorted(entry for entry in gaps if entry[0] <= reach):
            if new not in pairs and old not in taken:
                pairs[new] = old
                taken.add(old)
    return pairs


def _change(index: int, new: Setting, old: Setting, among: int) -> Change:
    p = _p_between_releases(new, old) if all(map(is_one_release, (new, old))) else welch_p(new, old)
    same = settled(new.mean_scaled_error) == settled(old.mean_scaled_error)
    direction: Direction = "within_chance"
    if p is None and not same:
        direction = "untested"
    elif p is not None and p < ALPHA / among:
        direction = "worse" if new.mean_scaled_error > old.mean_scaled_error else "better"
    ratio = new.mean_scaled_error / old.mean_scaled_error if old.mean_scaled_error else None
    return Change(
        setting=index,
        direction=direction,
        ratio=1.0 if same else ratio,
        previous_dataset=old.dataset,
        previous_scale=old.scale,
        previous_mean_abs_error=old.mean_abs_error,
        previous_mean_scaled_error=old.mean_scaled_error,
        previous_dropped_share=old.dropped_share,
    )


def _p_between_releases(new: Setting, old: Setting) -> float:
    """Each has one trial of very many answers, so its answers are the sample."""
    terms = [
        (
            max(0, (one.rmse or 0) ** 2 - one.mean_abs_error**2) / one.answers / one.scale**2,
            one.answers,
        )
        for one in (new, old)
    ]
    difference = settled(new.mean_scaled_error) - settled(old.mean_scaled_error)
    return two_sided_p(difference, *combined(terms))


def _size(ratio: float | None) -> float:
    return abs(math.log(ratio)) if ratio else math.inf
