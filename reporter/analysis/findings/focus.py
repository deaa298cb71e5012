"""The one setting that page one is about."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

from reporter.analysis.figures.setting import Setting
from reporter.analysis.filters import check_named, field_named, has_value
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.parts import parts_beside, service
from reporter.analysis.findings.tuning import Unmet, tune
from reporter.errors import InputError

FocusReason = Literal["only", "asked", "criteria", "worst_served", "best_candidate", "default"]


def choose_focus(
    settings: Sequence[Setting],
    algorithms: Sequence[AlgorithmFindings],
    asked: Mapping[str, str | float],
    unmet: Unmet,
    broken: Collection[int],
) -> tuple[int, FocusReason]:
    """`unmet` has each judged setting, the worst first: its failed and its open criteria."""
    candidates = select_settings(settings, asked)
    if len(candidates) == 1:
        return candidates[0], "only" if len(settings) == 1 else "asked"
    open_to_choice = set(candidates)
    judged = next((index for index in unmet if index in open_to_choice), None)
    published = [index for index in candidates if not settings[index].derived] or candidates
    chosen = typical_setting(settings, algorithms, published) if judged is None else judged
    tuned = (i for i in parts_beside(settings, chosen) if settings[i].tuned and i in open_to_choice)
    tuning = tune(settings, next(tuned, chosen), unmet, broken)
    is_best = tuning and tuning.best in open_to_choice
    chosen = tuning.best if tuning and is_best else chosen

    def served(part: int) -> tuple[float, ...]:
        failed, unsettled = unmet.get(part, (0, 0))
        return -failed, -unsettled, *service(settings[part])

    parts = [index for index in parts_beside(settings, chosen) if index in open_to_choice]
    focus = min(parts, key=served)
    if is_best:
        return focus, "best_candidate"
    if len(parts) > 1 and not any(unmet.get(focus, ())):
        return focus, "worst_served"
    return focus, "default" if judged is None else "criteria"


def typical_setting(
    settings: Sequence[Setting], algorithms: Sequence[AlgorithmFindings], candidates: Sequence[int]
) -> int:
    """The algorithm of lowest regret, at the middle scale and budget, where it does worst."""
    rank = {one.algorithm: place for place, one in enumerate(algorithms)}
    steps: list[tuple[Callable[[Setting], float], Callable[[list[float]], float]]] = [
        (lambda s: s.no_privacy, min),
        (lambda s: rank.get(s.algorithm, len(rank)), min),
        (lambda s: ("epsilon", "rho", None).index(s.budget_kind), min),
        (lambda s: s.scale, _middle),
        (lambda s: s.budget or 0, _middle),
        (lambda s: s.error, max),
    ]
    for measure, pick in steps:
        chosen = pick([measure(settings[index]) for index in candidates])
        candidates = [index for index in candidates if measure(settings[index]) == chosen]
    return candidates[0]


def _middle(values: list[float]) -> float:
    distinct = sorted(set(values))
    return distinct[(len(distinct) - 1) // 2]


def select_settings(settings: Sequence[Setting], asked: Mapping[str, str | float]) -> list[int]:
    candidates = list(range(len(settings)))
    for name, wanted in asked.items():
        field = field_named(name, settings, "focus")
        check_named(settings, field, wanted, "focus")
        values = {index: settings[index].value_of(field) for index in candidates}
        candidates = [index for index in values if has_value(settings[index], field, wanted)]
        if not candidates:
            known = [str(value) for value in dict.fromkeys(values.values()) if value is not None]
            remedy = f"Choose from: {', '.join(known[:12])}." if known else "Leave it out."
            others = " that fits the rest of the focus" if len(values) < len(settings) else ""
            raise InputError(
                f"focus {name}={wanted}: no setting{others} has that {field}. {remedy}"
            )
    return candidates
