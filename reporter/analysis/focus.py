"""The one setting that page one is about."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from reporter.analysis.algorithms import Algorithm
from reporter.analysis.selection import equals, field_named
from reporter.analysis.setting import Setting
from reporter.errors import InputError

FocusReason = Literal["only", "asked", "criteria", "default"]


def choose_focus(
    settings: Sequence[Setting],
    algorithms: Sequence[Algorithm],
    asked: Mapping[str, str | float],
    worst_first: Sequence[int] = (),
) -> tuple[int, FocusReason]:
    """`worst_first` ranks the settings that criteria judged."""
    candidates = _select(settings, asked)
    if len(candidates) == 1:
        return candidates[0], "only" if len(settings) == 1 else "asked"
    open_to_choice = set(candidates)
    for index in worst_first:
        if index in open_to_choice:
            return index, "criteria"
    return typical_setting(settings, algorithms, candidates), "default"


def typical_setting(
    settings: Sequence[Setting], algorithms: Sequence[Algorithm], candidates: Sequence[int]
) -> int:
    """The algorithm of lowest regret, at the middle scale and budget, where it does worst."""
    rank = {one.algorithm: place for place, one in enumerate(algorithms)}
    steps: list[tuple[Callable[[Setting], float], Callable[[list[float]], float]]] = [
        (lambda s: s.no_privacy, min),
        (lambda s: rank.get(s.algorithm, len(rank)), min),
        (lambda s: ("epsilon", "rho", None).index(s.budget_kind), min),
        (lambda s: s.scale, _middle),
        (lambda s: s.budget or 0, _middle),
        (lambda s: s.mean_scaled_error, max),
    ]
    for measure, pick in steps:
        chosen = pick([measure(settings[index]) for index in candidates])
        candidates = [index for index in candidates if measure(settings[index]) == chosen]
    return candidates[0]


def _middle(values: list[float]) -> float:
    distinct = sorted(set(values))
    return distinct[(len(distinct) - 1) // 2]


def _select(settings: Sequence[Setting], asked: Mapping[str, str | float]) -> list[int]:
    candidates = list(range(len(settings)))
    for name, wanted in asked.items():
        field = field_named(name, settings, "focus")
        values = {index: settings[index].value_of(field) for index in candidates}
        candidates = [index for index, value in values.items() if equals(value, wanted)]
        if not candidates:
            known = [str(value) for value in dict.fromkeys(values.values()) if value is not None]
            remedy = f"Choose from: {', '.join(known[:12])}." if known else "Leave it out."
            others = " that fits the rest of the focus" if len(values) < len(settings) else ""
            raise InputError(
                f"focus {name}={wanted}: no setting{others} has that {field}. {remedy}"
            )
    return candidates
