"""Finds trials that were taken for one setting, and fall into clearly different groups."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import NormalDist, fmean

from reporter.ingest.reduce.checks.marks import MarkedTrial, is_place
from reporter.ingest.vocabulary.roles import names_replicates
from reporter.tallies.reading import Mixture

CHANCE = 0.001  # of a false warning, over all settings and columns
LEAST_RATIO = 1.25  # of the highest group's mean error to the lowest's
FAR_APART = 5  # the ratio that needs no test, for where there are too few trials for one


@dataclass(frozen=True)
class _Split:
    """Trials' errors grouped by a file name or unused column, to spot mixed-up mechanisms."""

    setting: int
    mark_name: str
    groups: list[list[float]]  # the trials' errors, from the group of lowest mean to the highest


def find_mixtures(trials_by_setting: Mapping[int, Sequence[MarkedTrial]]) -> tuple[Mixture, ...]:
    """The settings whose errors differ by some mark, by more than chance explains."""
    splits: list[_Split] = []
    for setting, trials in trials_by_setting.items():
        splits += _splits(setting, trials)
    if not splits:
        return ()

    least_z_score = NormalDist().inv_cdf(1 - CHANCE / len(splits))
    mostly_far_apart = _marks_mostly_far_apart(splits)
    dividing_marks = defaultdict(list)
    for split in splits:
        is_large = fmean(split.groups[-1]) > LEAST_RATIO * fmean(split.groups[0])
        is_significant = is_large and _z_score(split.groups) > least_z_score
        is_far_apart = split.mark_name in mostly_far_apart and _are_far_apart(split.groups)
        if is_significant or is_far_apart:
            dividing_marks[split.setting].append(split.mark_name)
    return tuple(Mixture(setting, tuple(names)) for setting, names in dividing_marks.items())


def _splits(setting: int, trials: Sequence[MarkedTrial]) -> Iterator[_Split]:
    """A split for each mark that has few values."""
    for name in dict.fromkeys(chain.from_iterable(trial.marks for trial in trials)):
        marks = [trial.marks.get(name) for trial in trials]
        if 2 * len(set(marks)) > len(trials):
            if not is_place(name):
                continue
            marks = [re.sub(r"\d+", "", str(mark)) for mark in marks]  # laplace1, laplace2, ...
        groups = defaultdict(list)
        for mark, trial in zip(marks, trials, strict=True):
            groups[mark].append(trial.error)
        if len(groups) > 1 and not names_replicates(name):
            yield _Split(setting, name, sorted(groups.values(), key=fmean))


def _marks_mostly_far_apart(splits: Sequence[_Split]) -> set[str]:
    """Among many settings of few trials, some are far apart by chance, but not most."""
    outcomes = defaultdict(list)
    for split in splits:
        outcomes[split.mark_name].append(_are_far_apart(split.groups))
    return {name for name, are_far in outcomes.items() if 2 * sum(are_far) > len(are_far)}


def _are_far_apart(groups: list[list[float]]) -> bool:
    """Every two neighbours are looked at, since the ends of many groups are far apart anyway."""
    return any(min(high) > FAR_APART * max(low) > 0 for low, high in pairwise(groups))


def _z_score(groups: list[list[float]]) -> float:
    """An analysis of variance, with Paulson's normal approximation to F.

    It is made on square roots, which even out the spread of errors without failing at 0.
    """
    root_groups = [list(map(math.sqrt, group)) for group in groups]
    all_roots = list(chain.from_iterable(root_groups))
    between_freedom = len(groups) - 1
    within_freedom = len(all_roots) - len(groups)
    if within_freedom == 0:
        return 0

    overall_mean = fmean(all_roots)
    between = 0.0
    within = 0.0
    for roots in root_groups:
        mean = fmean(roots)
        between += len(roots) * (mean - overall_mean) ** 2
        for root in roots:
            within += (root - mean) ** 2

    if between == 0:
        return 0

    # The inverse of the cube root of F, which stays finite where no group has any spread.
    inverse = (within / within_freedom / (between / between_freedom)) ** (1 / 3)
    between_variance = 2 / (9 * between_freedom)
    within_variance = 2 / (9 * within_freedom)
    distance = 1 - within_variance - (1 - between_variance) * inverse
    return float(distance / math.sqrt(within_variance + between_variance * inverse**2))
