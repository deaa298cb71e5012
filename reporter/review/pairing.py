"""Finds, for each of today's settings, what to compare it with in the previous release."""

import math
from collections.abc import Collection, Hashable, Sequence

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import Setting, grouped
from reporter.analysis.findings.dates import is_blank
from reporter.analysis.findings.series import order_of
from reporter.ingest.vocabulary.roles import LABEL_FIELDS

FURTHEST_SCALE = 3  # about halfway between the scales of a tenfold sweep


def find_partners(now: Sequence[Setting], before: Sequence[Setting]) -> dict[int, list[int]]:
    """The indices of each setting's partners in `before`, for those of `now` that have any.

    A setting has one partner, unless it is of a new date: then it has every earlier date, or else
    the same part from a report without dates.
    """
    lone = [field for field in ("dataset", *PART_FIELDS) if _is_lone(field, now, before)]
    partners = {new: [old] for new, old in _pair(now, before, lone).items()}
    for column in _date_columns(now, before):
        earlier_lines = _by_part(before, lone, any_value_of=column)
        for part, news in _by_part(now, lone, any_value_of=column).items():
            line = earlier_lines.get(part, [])
            for new in news:
                if new in partners or is_blank(now[new].by.get(column, "")):
                    continue
                if dates := _earlier_dates(now[new], before, line, column):
                    partners[new] = dates
    return partners


def _date_columns(now: Sequence[Setting], before: Sequence[Setting]) -> list[str]:
    """The `--by` columns that hold only dates, and today one that the previous report lacks."""
    found = []
    for column in dict.fromkeys(column for setting in now for column in setting.subgroup):
        new_values = {setting.by[column] for setting in now if column in setting.by}
        old_values = {setting.by[column] for setting in before if column in setting.by}
        if new_values - old_values and order_of(new_values | old_values) == "dates":
            found.append(column)
    return found


def _earlier_dates(
    new: Setting, before: Sequence[Setting], line: list[int], column: str
) -> list[int]:
    """One setting of `line` for each date. Where budgets were swept, that of the same budget."""
    dated = [index for index in line if not is_blank(before[index].by.get(column, ""))]
    line = dated or [index for index in line if column not in before[index].by]
    at_same_budget = [index for index in line if budget_key(before[index]) == budget_key(new)]
    for candidates in (line, at_same_budget):
        if len({before[index].by.get(column) for index in candidates}) == len(candidates):
            return candidates
    return []


def _pair(
    now: Sequence[Setting], before: Sequence[Setting], lone: Collection[str]
) -> dict[int, int]:
    """Each of today's settings whose part was there before, with its partner. Both are indices."""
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


def _by_part(
    settings: Sequence[Setting], lone: Collection[str], any_value_of: str | None = None
) -> dict[Hashable, list[int]]:
    """The settings that have an error, by all that names them but scale, budget and `lone`.

    `any_value_of` is a `--by` column whose values are not told apart.
    """

    def key(index: int) -> Hashable:
        setting = settings[index]
        ignored = set(lone)
        if setting.derived:
            ignored.discard("table")
        elif setting.kind != "count":
            ignored.discard("measure")
        names = [field for field in (*LABEL_FIELDS, *PART_FIELDS) if field not in ignored]
        by = [(column, value) for column, value in setting.by.items() if column != any_value_of]
        return *(getattr(setting, field) for field in names), setting.kind, *by

    measured = [i for i, setting in enumerate(settings) if setting.mean_abs_error is not None]
    return grouped(measured, key)


def budget_key(setting: Setting) -> Hashable:
    """A key that is equal for settings with the same privacy guarantee."""
    return setting.epsilon, setting.rho, setting.delta, setting.no_privacy
