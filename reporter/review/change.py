"""What got better and what got worse since the previous release."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal

from reporter.analysis.figures.identity import PART_FIELDS, SettingId
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import is_one_release
from reporter.analysis.statistics.t_tests import combined, two_sided_p, welch_p
from reporter.ingest.vocabulary.roles import LABEL_FIELDS
from reporter.levels import round_float_noise

Direction = Literal["worse", "better", "untested", "within_chance"]

ALPHA = 0.05
FURTHEST_SCALE = 3  # about halfway between the scales of a tenfold sweep


@dataclass(frozen=True)
class Change:
    setting: int
    direction: Direction
    ratio: float | None  # error now ÷ before, scaled for counts; None if there was none before
    previous_dataset: str | None
    previous_scale: int
    previous_mean_abs_error: float
    previous_mean_scaled_error: float | None
    previous_dropped_share: float | None
    flattered: bool = False  # more records hide that the counts are further off
    previous_budget: SettingId | None = None  # the earlier setting, if its budget was another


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
        only_before=tuple(_id_of(old) for index, old in enumerate(before) if index not in paired),
    )


def _id_of(setting: Setting) -> SettingId:
    return SettingId(**{field.name: getattr(setting, field.name) for field in fields(SettingId)})


def with_flattery(comparison: Comparison, now: Sequence[Setting]) -> Comparison:
    def marked(change: Change) -> Change:
        new = now[change.setting]
        grew = (
            change.direction != "worse"
            and new.scale > change.previous_scale
            and new.kind == "count"
        )
        further_off = new.abs_error > ALIKE * change.previous_mean_abs_error
        return replace(change, flattered=grew and further_off)

    return replace(comparison, changes=tuple(map(marked, comparison.changes)))


def _pair(now: Sequence[Setting], before: Sequence[Setting]) -> dict[int, int]:
    """Settings that agree in all but scale, nearest scales first; then those of changed budget."""
    key = _pairing_key(now, before)
    measured = [
        [at for at, s in enumerate(side) if s.mean_abs_error is not None] for side in (now, before)
    ]
    earlier = grouped(measured[1], lambda index: (key(before[index]), _budget(before[index])))
    later = grouped(measured[0], lambda index: (key(now[index]), _budget(now[index])))
    pairs: dict[int, int] = {}
    for shared, news in later.items():
        olds = earlier.get(shared, [])
        reach = math.inf if len(news) == len(olds) == 1 else math.log(FURTHEST_SCALE)
        gaps = ((abs(math.log(now[n].scale / before[o].scale)), n, o) for n in news for o in olds)
        taken = set()
        for _, new, old in sorted(entry for entry in gaps if entry[0] <= reach):
            if new not in pairs and old not in taken:
                pairs[new] = old
                taken.add(old)
    # Where a part has one budget on each side, that is its budget, and not a point of a sweep.
    parts = grouped(measured[1], lambda index: key(before[index]))
    for part, news in grouped(measured[0], lambda index: key(now[index])).items():
        if len(news) == len(parts.get(part, ())) == 1:
            pairs[news[0]] = parts[part][0]
    return pairs


def _pairing_key(
    now: Sequence[Setting], before: Sequence[Setting]
) -> Callable[[Setting], Hashable]:
    """A lone dataset is often named after its year, and a lone table or count may have no name."""

    def is_lone(field: str) -> bool:
        names = [
            {
                getattr(s, field)
                for s in side
                if not s.derived and (field != "measure" or s.kind == "count")
            }
            for side in (now, before)
        ]
        may_change = field == "dataset" or {None} in names
        return may_change and all(len(own) <= 1 for own in names)

    lone = [field for field in ("dataset", *PART_FIELDS) if is_lone(field)]

    def key(setting: Setting) -> Hashable:
        kept = {"table"} if setting.derived else set() if setting.kind == "count" else {"measure"}
        names = (
            field for field in (*LABEL_FIELDS, *PART_FIELDS) if field in kept or field not in lone
        )
        return *(getattr(setting, field) for field in names), setting.kind, *setting.by.items()

    return key


def _budget(setting: Setting) -> Hashable:
    return setting.epsilon, setting.rho, setting.delta, setting.no_privacy


def _change(index: int, new: Setting, old: Setting, among: int) -> Change:
    p = _p_between_releases(new, old) if all(map(is_one_release, (new, old))) else welch_p(new, old)
    same = round_float_noise(new.error) == round_float_noise(old.error)
    direction: Direction = "within_chance"
    if p is None and not same:
        direction = "untested"
    elif p is not None and p < ALPHA / among:
        direction = "worse" if new.error > old.error else "better"
    ratio = new.error / old.error if old.error else None
    return Change(
        setting=index,
        direction=direction,
        ratio=1.0 if same else ratio,
        previous_dataset=old.dataset,
        previous_scale=old.scale,
        previous_mean_abs_error=old.abs_error,
        previous_mean_scaled_error=old.mean_scaled_error,
        previous_dropped_share=old.dropped_share,
        previous_budget=None if _budget(old) == _budget(new) else _id_of(old),
    )


def _p_between_releases(new: Setting, old: Setting) -> float:
    """Each has one trial of very many answers, so its answers are the sample."""
    terms = [
        (
            max(0, (one.rmse or 0) ** 2 - one.abs_error**2)
            / one.answers
            / (one.scale if one.kind == "count" else 1) ** 2,
            one.answers,
        )
        for one in (new, old)
    ]
    difference = round_float_noise(new.error) - round_float_noise(old.error)
    return two_sided_p(difference, *combined(terms))


def _size(ratio: float | None) -> float:
    return abs(math.log(ratio)) if ratio else math.inf
