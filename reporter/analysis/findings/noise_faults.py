"""Signs that a mechanism's noise is broken, so that its small errors prove nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reporter.analysis.figures.identity import PART_FIELDS
from reporter.analysis.figures.setting import Setting, private_indices
from reporter.analysis.noise.check import NoiseCheck
from reporter.analysis.noise.evidence import TOO_UNLIKELY, is_too_exact

NoiseFault = Literal["no_noise", "too_little_noise", "repeated_trials"]

ENOUGH_ANSWERS = 20
SIZEABLE = 10  # the true count from which a clamp at 0 makes no answer exact


@dataclass(frozen=True)
class ExactAnswers:
    """The answers of a setting that have no error, where they are too many for that to be luck."""

    answers: int
    size_classes: tuple[int, ...] | None  # by first count; None if all sizes are exact
    after_rounding: bool = False  # they have errors, but all so small that rounding removes them


@dataclass(frozen=True)
class MostlyExact:
    """The published answers for sizeable counts, where too many of them round to the truth."""

    answers: int
    share: float  # that round to the truth
    chance: float  # the most that noise at the setting's budget would leave so


def noise_faults(settings: Sequence[Setting], unprotected: Sequence[str]) -> dict[int, NoiseFault]:
    """The fault of each setting that has one, by the setting's index.

    `unprotected` names the parts that are published without noise on purpose.
    """
    faults: dict[int, NoiseFault] = {}
    for index in private_indices(settings):
        if lacks_noise(settings[index], unprotected):
            faults[index] = "no_noise"
        elif has_too_little_noise(settings[index], unprotected):
            faults[index] = "too_little_noise"
        elif repeats_trials(settings[index]):
            faults[index] = "repeated_trials"

    # What is worked out from broken counts proves no more than they do.
    fault_of_origin = {}
    for index, fault in faults.items():
        if settings[index].kind == "count":
            fault_of_origin[settings[index].origin] = fault
    for index, setting in enumerate(settings):
        if setting.derived and setting.origin in fault_of_origin:
            faults[index] = fault_of_origin[setting.origin]
    return faults


def lacks_noise(setting: Setting, unprotected: Sequence[str]) -> bool:
    """Whether a setting has too many exact answers, and is not listed as `unprotected`."""
    return exact_answers(setting) is not None and not _is_listed(setting, unprotected)


def checked_noise(settings: Sequence[Setting], unprotected: Sequence[str]) -> dict[int, NoiseCheck]:
    """The check of each setting whose noise is declared, unless it is listed as `unprotected`."""
    return {
        index: setting.noise_check
        for index, setting in enumerate(settings)
        if setting.noise_check and not _is_listed(setting, unprotected)
    }


def has_too_little_noise(setting: Setting, unprotected: Sequence[str]) -> bool:
    """Whether a setting has less noise than was declared, or than its budget calls for."""
    is_short = falls_short_of_declared(setting) or mostly_exact(setting) is not None
    return is_short and not _is_listed(setting, unprotected)


def falls_short_of_declared(setting: Setting) -> bool:
    """Whether noise was declared for a setting, and it has too little."""
    return setting.noise_check is not None and setting.noise_check.verdict == "too_little"


def _matches_declared(setting: Setting) -> bool:
    return setting.noise_check is not None and setting.noise_check.verdict == "matches"


def mostly_exact(setting: Setting) -> MostlyExact | None:
    """The sizeable counts, if more round to the truth than any noise at their budget allows."""
    if not setting.budget or _matches_declared(setting):
        return None
    sizes = [size for size in setting.exactness or () if size.low >= SIZEABLE]
    answers = sum(size.answers for size in sizes)
    independent_answers = answers / setting.dependence
    if independent_answers < ENOUGH_ANSWERS:
        return None
    share, chance = sum(size.exact for size in sizes) / answers, _chance_of_exact(setting)
    if not is_too_exact(share, independent_answers, chance):
        return None
    without_noise = exact_answers(setting)
    if without_noise and without_noise.size_classes is None:
        return None  # that there is no noise at all says more
    return MostlyExact(answers, share, chance)


def repeats_trials(setting: Setting) -> bool:
    """Whether every trial has the same noise, as a fixed seed would give."""
    has_enough_queries = (setting.queries or 0) >= ENOUGH_ANSWERS
    return setting.identical_trials and has_enough_queries and bool(setting.mean_abs_error_released)


def exact_answers(setting: Setting) -> ExactAnswers | None:
    """The answers above 0 that are too many to be all exact by chance, or to round to the truth."""
    without_error, rounding_to_truth = _without_error(setting), _rounding_to_truth(setting)
    if without_error and rounding_to_truth and rounding_to_truth.answers > without_error.answers:
        return rounding_to_truth
    return without_error or rounding_to_truth


def _rounding_to_truth(setting: Setting) -> ExactAnswers | None:
    """The size classes in which every published count rounds to the truth."""
    if _matches_declared(setting):
        return None  # fractional counts may have been declared to need so little
    sizes = setting.exactness or ()
    exact = [size for size in sizes if size.exact == size.answers]
    total = sum(size.answers for size in exact)
    has_errors = bool(setting.mean_abs_error_released)
    if len(exact) == len(sizes) and _too_many_to_be_exact(setting, total):
        return ExactAnswers(total, None, has_errors)
    if any(_too_many_to_be_exact(setting, size.answers) for size in exact):
        return ExactAnswers(total, tuple(size.low for size in exact), has_errors)
    return None


def _without_error(setting: Setting) -> ExactAnswers | None:
    """The size classes in which no answer has any error."""
    all_sizes = setting.size_classes or ()
    sizes = [size for size in all_sizes if size.low and size.bias is not None]
    exact = [size for size in sizes if size.mean_abs_error == 0]
    total = sum(size.answers for size in exact)
    if len(exact) == len(sizes):
        if _too_many_to_be_exact(setting, total):
            return ExactAnswers(total, None)
        return None
    # The means of large groups may well be exact, once they are rounded.
    if setting.leaves_out_dropped:
        return None
    if any(_too_many_to_be_exact(setting, size.answers) for size in exact):
        return ExactAnswers(total, tuple(size.low for size in exact))
    return None


def _too_many_to_be_exact(setting: Setting, answers: int) -> bool:
    return answers >= ENOUGH_ANSWERS and _chance_of_exact(setting) ** answers < TOO_UNLIKELY


def _chance_of_exact(setting: Setting) -> float:
    """The chance that discrete Laplace or Gaussian noise of sensitivity 1 is 0."""
    if setting.epsilon:
        return math.tanh(setting.epsilon / 2)
    if not setting.rho:
        return 0
    if setting.rho < 0.1:  # the sum below is then its integral, to 40 digits
        return math.sqrt(setting.rho / math.pi)
    return 1 / math.fsum(math.exp(-setting.rho * k * k) for k in range(-30, 31))


def _is_listed(setting: Setting, unprotected: Sequence[str]) -> bool:
    """A part is listed by its value, alone or after its column's name."""
    labels = list(setting.by.items())
    for field in ("dataset", "workload", *PART_FIELDS):
        labels.append((field, getattr(setting, field)))
    names = set()
    for column, value in labels:
        if value:
            names.add(_words(value))
            names.add(_words(f"{column} {value}"))
    return any(_words(entry) in names for entry in unprotected)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.casefold().replace("=", " ").split())
