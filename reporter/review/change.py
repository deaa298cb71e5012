"""What got better and what got worse since the previous release."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from statistics import median
from typing import Any, Literal, get_args

from reporter.analysis.figures.identity import SettingId
from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.exchangeability import ALIKE
from reporter.analysis.findings.lean import is_one_release
from reporter.analysis.statistics.t_tests import combined_error, two_sided_p, welch_p
from reporter.levels import round_float_noise
from reporter.review.pairing import budget_key, find_partners

# In the order in which changes are listed.
Direction = Literal["worse", "better", "untested", "within_chance"]

ALPHA = 0.05
# The figures of which several earlier dates are summed up by their median.
_MEDIAN_FIGURES = (
    "mean_abs_error",
    "mean_abs_error_released",
    "mean_scaled_error",
    "rmse",
    "dropped_share",
)


@dataclass(frozen=True)
class Change:
    """How the error of one setting compares with that of its partner in the previous release."""

    setting: int  # its index in today's report
    direction: Direction  # "untested" where it differs, but a side has too few trials to test
    ratio: float | None  # error now ÷ before; None if there was none before
    previous_dataset: str | None
    previous_scale: int
    previous_mean_abs_error: float
    previous_mean_scaled_error: float | None
    previous_dropped_share: float | None
    flattered: bool = False  # more records hide that the counts are further off
    previous_budget: SettingId | None = None  # the earlier setting, if its budget was another
    previous_mean_abs_error_released: float | None = None
    previous_dates: int | None = None  # how many, if the previous figures are medians over dates
    # Whether counts were compared by absolute error, because the number of records differs.
    # Earlier releases compared them by scaled error even then.
    by_abs_error: bool = False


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
    pairs = find_partners(now, before)
    changes = []
    paired: set[int] = set()
    for new, olds in pairs.items():
        partners = [before[old] for old in olds]
        changes.append(_change(new, now[new], partners, len(pairs)))
        paired.update(olds)
    changes.sort(key=_listing_order)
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


def _change(index: int, new: Setting, partners: Sequence[Setting], among: int) -> Change:
    """`among` is the number of pairs, which share the chance of a false alarm."""
    old = _median_of(partners)
    is_of_other_dates = partners[0].by != new.by and partners[0].by.keys() == new.by.keys()
    direction, ratio = _test(new, _at_scale(old, new.scale), among)
    return Change(
        setting=index,
        direction=direction,
        ratio=ratio,
        previous_dataset=old.dataset,
        previous_scale=old.scale,
        previous_mean_abs_error=old.abs_error,
        previous_mean_scaled_error=old.mean_scaled_error,
        previous_dropped_share=old.dropped_share,
        previous_budget=None if budget_key(old) == budget_key(new) else _id_of(old),
        previous_mean_abs_error_released=old.mean_abs_error_released,
        previous_dates=len(partners) if is_of_other_dates else None,
        by_abs_error=new.kind == "count" and new.scale != old.scale,
    )


def _median_of(dates: Sequence[Setting]) -> Setting:
    """The date of middling error, with the medians of all dates for the figures compared."""
    middle = sorted(dates, key=lambda date: date.abs_error)[(len(dates) - 1) // 2]
    medians: dict[str, Any] = {}
    for name in _MEDIAN_FIGURES:
        values = [getattr(date, name) for date in dates if getattr(date, name) is not None]
        if values:
            medians[name] = median(values)
    return replace(middle, **medians)


def _at_scale(old: Setting, scale: int) -> Setting:
    """The same absolute errors over another number of records, so that only they are compared."""
    if old.kind != "count":
        return old  # only counts have a scaled error
    standard_error = old.standard_error
    if standard_error is not None:
        standard_error *= old.scale / scale
    scaled_error = old.abs_error / scale
    return replace(old, scale=scale, mean_scaled_error=scaled_error, standard_error=standard_error)


def _test(new: Setting, old: Setting, among: int) -> tuple[Direction, float | None]:
    """Which way the error went, and its ratio to the earlier one."""
    if is_one_release(new) and is_one_release(old):
        p: float | None = _p_between_releases(new, old)
    else:
        p = welch_p(new, old)
    if round_float_noise(new.error) == round_float_noise(old.error):
        return "within_chance", 1.0
    ratio = new.error / old.error if old.error else None
    if p is None:
        return "untested", ratio
    if p >= ALPHA / among:
        return "within_chance", ratio
    return "worse" if new.error > old.error else "better", ratio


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
