"""Signs that a mechanism's noise is broken, so that its small errors prove nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import Setting, private_indices

NoiseFault = Literal["no_noise", "repeated_trials"]

ENOUGH_ANSWERS = 20
TOO_UNLIKELY = 1e-6


@dataclass(frozen=True)
class ExactAnswers:
    answers: int
    size_classes: tuple[int, ...] | None  # by first count; None if all sizes are exact


def noise_faults(settings: Sequence[Setting], unprotected: Sequence[str]) -> dict[int, NoiseFault]:
    faults: dict[int, NoiseFault] = {}
    for index in private_indices(settings):
        if lacks_noise(settings[index], unprotected):
            faults[index] = "no_noise"
        elif repeats_trials(settings[index]):
            faults[index] = "repeated_trials"
    # What is worked out from broken counts proves no more than they do.
    sources = {_origin(settings[i]): faults[i] for i in faults if settings[i].kind == "count"}
    derived = ((at, _origin(one)) for at, one in enumerate(settings) if one.derived and sources)
    return faults | {at: sources[origin] for at, origin in derived if origin in sources}


def _origin(setting: Setting) -> object:
    return setting.published_table, setting.key_without(*PART_FIELDS)


def lacks_noise(setting: Setting, unprotected: Sequence[str]) -> bool:
    return bool(exact_answers(setting)) and not _is_listed(setting, unprotected)


def repeats_trials(setting: Setting) -> bool:
    enough = (setting.queries or 0) >= ENOUGH_ANSWERS
    return setting.identical_trials and enough and bool(setting.mean_abs_error_released)


def exact_answers(setting: Setting) -> ExactAnswers | None:
    """The answers above 0 that are too many to be all exact by chance."""

    def is_unlikely(answers: int) -> bool:
        return answers >= ENOUGH_ANSWERS and _chance_of_exact(setting) ** answers < TOO_UNLIKELY

    classes = [one for one in setting.size_classes or () if one.low and one.bias is not None]
    exact = [one for one in classes if one.mean_abs_error == 0]
    total = sum(one.answers for one in exact)
    if len(exact) == len(classes):
        return ExactAnswers(total, None) if is_unlikely(total) else None
    # The means of large groups may well be exact, once they are rounded.
    if setting.leaves_out_dropped or not any(is_unlikely(one.answers) for one in exact):
        return None
    return ExactAnswers(total, tuple(one.low for one in exact))


def _chance_of_exact(setting: Setting) -> float:
    """That discrete Laplace or Gaussian noise of sensitivity 1 is 0. Without a budget, none."""
    if setting.epsilon:
        return math.tanh(setting.epsilon / 2)
    if not setting.rho:
        return 0
    if setting.rho < 0.1:  # the sum below is then its integral, to 40 digits
        return math.sqrt(setting.rho / math.pi)
    return 1 / math.fsum(math.exp(-setting.rho * k * k) for k in range(-30, 31))


def _is_listed(setting: Setting, unprotected: Sequence[str]) -> bool:
    """A part is listed by its value, alone or after its column's name."""
    fields = ("dataset", "workload", *PART_FIELDS)
    labels = [*setting.by.items(), *((field, getattr(setting, field)) for field in fields)]
    names = {
        _words(name) for column, value in labels if value for name in (value, f"{column} {value}")
    }
    return any(_words(entry) in names for entry in unprotected)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.casefold().replace("=", " ").split())
