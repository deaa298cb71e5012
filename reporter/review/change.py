"""What got better and what got worse since the previous release."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal, get_args

from reporter.analysis.figures.identity import PART_FIELDS, SettingId
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import is_one_release
from reporter.analysis.statistics.t_tests import combined_error, two_sided_p, welch_p
from reporter.ingest.vocabulary.roles import LABEL_FIELDS
from reporter.levels import round_float_noise

# In the order in which changes are listed.
Direction = Literal["worse", "better", "untested", "within_chance"]

ALPHA = 0.05
FURTHEST_SCALE = 3  # about halfway between the scales of a tenfold sweep


@dataclass(frozen=True)
class Change:
    """How the error of one setting compares with that of its partner in the previous release."""

    setting: int  # its index in today's report
    direction: Direction  # "untested" where it differs, but a side has too few trials to test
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
    """The change since the previous release, setting by setting."""

    title: str  # of the previous report, as is the date
    date: str
    changes: tuple[Change, ...]  # worst first
    only_now: tuple[int, ...]  # today's settings that have no partner
    only_before: tuple[SettingId, ...]


def compare(now: Sequence[Setting], before: Sequence[Setting], title: str, date: str) -> Comparison:
    """Pairs today's settings with those of the previous report, and tests each change."""
    pairs = _pair(now, before)
    changes = [_change(new, now[new], before[old], len(pairs)) for new, old in pairs.items()]
    changes.sort(key=_listing_order)
    paired = set(pairs.values())
    return Comparison(
        title=title,
        date=date,
        changes=tuple(changes),
        only_now=tuple(index for index in range(len(now)) if index not in pairs),
        only_before=tuple(_id_of(old) for index, old in enumerate(before) if index not in paired),
    )


def _listing_order(change: Change) -> tuple[int, float, int]:
    size = abs(math.log(change.ratio)) if change.ratio else math.inf
    return get_args(Direction).index(change.direction), -size, change.setting


def _id_of(setting: Setting) -> SettingId:
    return SettingId(**{field.name: getattr(setting, field.name) for field in fields(SettingId)})


def with_flattery(comparison: Comparison, now: Sequence[Setting]) -> Comparison:
    """Marks the changes where more records hide that the counts are further off than before."""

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
    """Each of today's settings that has a partner, with that partner. Both are indices."""
    lone = [field for field in ("dataset", *PART_FIELDS) if _is_lone(field, now, before)]
    new_parts = _by_part(now, lone)
    old_parts = _by_part(before, lone)
    pairs: dict[int, int] = {}
    for part, news in new_parts.items():
        olds = old_parts.get(part, [])
        if len(news) == len(olds) == 1:
            # A part's only budget and scale are its own, and not a point of a sweep.
            pairs[news[0]] = olds[0]
            continue
        old_budgets = grouped(olds, lambda index: budget_key(before[index]))
        for budget, same_budget in grouped(news, lambda index: budget_key(now[index])).items():
            new_scales = {index: now[index].scale for index in same_budget}
            old_scales = {index: before[index].scale for index in old_budgets.get(budget, [])}
            pairs |= _pair_by_scale(new_scales, old_scales)
    return pairs


def _pair_by_scale(new_scales: dict[int, int], old_scales: dict[int, int]) -> dict[int, int]:
    """The nearest scales are paired first. Both arguments have a scale for each setting."""
    is_sweep = len(new_scales) > 1 or len(old_scales) > 1
    furthest = math.log(FURTHEST_SCALE) if is_sweep else math.inf
    gaps = []
    for new, new_scale in new_scales.items():
        for old, old_scale in old_scales.items():
            gaps.append((abs(math.log(new_scale / old_scale)), new, old))
    pairs: dict[int, int] = {}
    taken = set()
    for gap, new, old in sorted(gaps):
        if gap <= furthest and new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _is_lone(field: str, now: Sequence[Setting], before: Sequence[Setting]) -> bool:
    """Whether each side has one value of the field, whose name may then have changed.

    A lone dataset is often named after its year, and a lone table or count may have no name.
    """
    sides = []
    for settings in (now, before):
        named = [setting for setting in settings if not setting.derived]
        if field == "measure":
            named = [setting for setting in named if setting.kind == "count"]
        sides.append({getattr(setting, field) for setting in named})
    may_change = field == "dataset" or {None} in sides
    return may_change and all(len(names) <= 1 for names in sides)


def _by_part(settings: Sequence[Setting], lone: Sequence[str]) -> dict[Hashable, list[int]]:
    """The settings that have an error, by all that names them but scale, budget and `lone`."""

    def key(index: int) -> Hashable:
        setting = settings[index]
        ignored = set(lone)
        if setting.derived:
            ignored.discard("table")
        elif setting.kind != "count":
            ignored.discard("measure")
        names = [field for field in (*LABEL_FIELDS, *PART_FIELDS) if field not in ignored]
        return *(getattr(setting, field) for field in names), setting.kind, *setting.by.items()

    measured = [i for i, setting in enumerate(settings) if setting.mean_abs_error is not None]
    return grouped(measured, key)


def budget_key(setting: Setting) -> Hashable:
    """A key that is equal for settings with the same privacy guarantee."""
    return setting.epsilon, setting.rho, setting.delta, setting.no_privacy


def _change(index: int, new: Setting, old: Setting, among: int) -> Change:
    """`among` is the number of pairs, which share the chance of a false alarm."""
    if is_one_release(new) and is_one_release(old):
        p: float | None = _p_between_releases(new, old)
    else:
        p = welch_p(new, old)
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
        previous_budget=None if budget_key(old) == budget_key(new) else _id_of(old),
    )


def _p_between_releases(new: Setting, old: Setting) -> float:
    """Each has one trial of very many answers, so its answers are the sample."""
    terms = [(_variance_of_mean(setting), setting.answers) for setting in (new, old)]
    difference = round_float_noise(new.error) - round_float_noise(old.error)
    return two_sided_p(difference, *combined_error(terms))


def _variance_of_mean(setting: Setting) -> float:
    """Of its `error`, which for counts is scaled."""
    variance = max(0, (setting.rmse or 0) ** 2 - setting.abs_error**2)
    unit = setting.scale if setting.kind == "count" else 1
    return variance / setting.answers / unit**2
