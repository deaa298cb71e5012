"""Choosing the focus: the one setting that page one is about."""

from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import median_low
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.filters import check_named, field_named, has_value
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.parts import parts_beside, service_rank
from reporter.analysis.findings.tuning import Unmet, tune
from reporter.errors import InputError

FocusReason = Literal["only", "asked", "criteria", "worst_served", "best_candidate", "default"]

MOST_VALUES_OFFERED = 12


def choose_focus(
    settings: Sequence[Setting],
    algorithms: Sequence[AlgorithmFindings],
    asked: Mapping[str, str | float],
    unmet: Unmet,
    broken: Collection[int],
) -> tuple[int, FocusReason]:
    """The focus among the settings that `--focus` allows, and why it was chosen.

    `unmet` has each judged setting, the worst first. `broken` has those whose noise is faulty.
    """
    selected = select_settings(settings, asked)
    if len(settings) == 1:
        return selected[0], "only"
    if len(selected) == 1:
        return selected[0], "asked"

    # First a release, by way of one of its settings.
    allowed = set(selected)
    judged = [index for index in unmet if index in allowed]
    if judged:
        chosen = judged[0]
    else:
        published = [index for index in selected if not settings[index].derived]
        chosen = typical_setting(settings, algorithms, published or selected)
    best = _best_candidate(settings, chosen, allowed, unmet, broken)
    if best is not None:
        chosen = best

    # Then the part of that release that fares worst.
    def worst_first(part: int) -> tuple[float, ...]:
        failed, unsettled = unmet.get(part, (0, 0))
        return -failed, -unsettled, *service_rank(settings[part])

    parts = [index for index in parts_beside(settings, chosen) if index in allowed]
    focus = min(parts, key=worst_first)
    if best is not None:
        return focus, "best_candidate"
    if len(parts) > 1 and not any(unmet.get(focus, ())):
        return focus, "worst_served"
    if judged:
        return focus, "criteria"
    return focus, "default"


def _best_candidate(
    settings: Sequence[Setting],
    chosen: int,
    allowed: Collection[int],
    unmet: Unmet,
    broken: Collection[int],
) -> int | None:
    """The winner of the tuning in the release of `chosen`, if it has one and it is allowed."""
    start = chosen
    for index in parts_beside(settings, chosen):
        if settings[index].tuned and index in allowed:
            start = index
            break
    tuning = tune(settings, start, unmet, broken)
    if tuning and tuning.best in allowed:
        return tuning.best
    return None


def typical_setting(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], candidates: Sequence[int]
) -> int:
    """The algorithm of lowest regret, at the middle scale and budget, where it does worst."""
    rank = {findings.algorithm: place for place, findings in enumerate(algorithms)}
    # Each step reads a value from the candidates, picks one, and keeps those that have it.
    steps: list[tuple[Callable[[Setting], float], Callable[[set[float]], float]]] = [
        (lambda setting: setting.no_privacy, min),
        (lambda setting: rank.get(setting.algorithm, len(rank)), min),
        (lambda setting: ("epsilon", "rho", None).index(setting.budget_kind), min),
        (lambda setting: setting.scale, median_low),
        (lambda setting: setting.budget or 0, median_low),
        (lambda setting: setting.error, max),
    ]
    for value_of, pick in steps:
        picked = pick({value_of(settings[index]) for index in candidates})
        candidates = [index for index in candidates if value_of(settings[index]) == picked]
    return candidates[0]


def select_settings(settings: Sequence[Setting], asked: Mapping[str, str | float]) -> list[int]:
    """The settings that have every value given with `--focus`. It is an error if none has."""
    selected = list(range(len(settings)))
    for name, wanted in asked.items():
        field = field_named(name, settings, "focus")
        check_named(settings, field, wanted, "focus")
        fitting = [index for index in selected if has_value(settings[index], field, wanted)]
        if not fitting:
            scope = " that fits the rest of the focus" if len(selected) < len(settings) else ""
            remedy = _offer_values([settings[index] for index in selected], field)
            raise InputError(f"focus {name}={wanted}: no setting{scope} has that {field}. {remedy}")
        selected = fitting
    return selected


def _offer_values(settings: Sequence[Setting], field: str) -> str:
    values = dict.fromkeys(setting.value_of(field) for setting in settings)
    known = [str(value) for value in values if value is not None]
    if not known:
        return "Leave it out."
    return f"Choose from: {', '.join(known[:MOST_VALUES_OFFERED])}."
