"""The warnings: what the averages hide, each kind once, ranked by how much it changes the answer.

To add a warning, declare it in `KINDS`, and write its four macros in
`templates/words/warnings.txt`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from reporter.analysis.figures.setting import Setting, private_indices
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import BaselineLoss
from reporter.analysis.findings.exchangeability import ENOUGH_TRIALS
from reporter.analysis.findings.lean import is_biased, is_one_release, lean_of
from reporter.analysis.findings.noise_faults import (
    checked_noise,
    has_too_little_noise,
    lacks_noise,
    mostly_exact,
    repeats_trials,
)
from reporter.analysis.findings.plateau import Tail
from reporter.analysis.findings.series import dated_series
from reporter.tallies.reading import Reading

SHARE_LIMIT = 0.01  # of the groups, above which dropping or inventing them is warned of

# For the index of each setting that a warning touches, how badly. The highest is the worst.
Severities = dict[int, float]


@dataclass(frozen=True)
class Evidence:
    """The figures and findings that warnings are looked for in."""

    settings: Sequence[Setting]
    algorithms: Sequence[AlgorithmFindings]
    reading: Reading
    focus: int
    release: Sequence[int]  # the indices of the settings that are published with the focus
    unprotected: Sequence[str]  # what was declared to be exact on purpose

    @cached_property
    def private(self) -> dict[int, Setting]:
        """The settings that have privacy protection, by their index."""
        return {index: self.settings[index] for index in private_indices(self.settings)}


@dataclass(frozen=True)
class WarningKind:
    """The declaration of a warning: how it is found, and where and how a report shows it."""

    find: Callable[[Evidence], Severities]
    # Whether it belongs on page one, given the settings that it touches.
    is_decisive: Callable[[Evidence, Severities], bool]
    has_worst: bool = True  # False where it is about the input, and touches all settings alike
    # The kinds that have this share a place in the order, and go by it in their worst setting.
    rank_share: Callable[[Setting], float | None] | None = None

    shown_by_inspect: bool = False
    shown_by_check: bool = False  # also where it is not decisive
    said_with_errors: bool = False  # page one has a sentence for it, so it needs no box there
    is_minor: bool = False  # its box is quiet, even where it is decisive
    outlasts_target: bool = False  # meeting the target for scaled error does not lift it

    names_its_setting: bool = False  # its sentence does, so the worst case is not named again
    names_algorithms: bool = False  # its title does, so it is counted among their settings
    omits_lone_reach: bool = False  # touching a single setting is not remarked on
    # A figure that leaves no worst case to name, if all settings have the same.
    worst_by: Callable[[Setting], object] | None = None
    # The focus's figure, to add where another setting's is quoted.
    focus_share: Callable[[Setting], float | None] | None = None


def drops_groups(setting: Setting) -> bool:
    """Whether enough groups are missing from a setting to warn of."""
    return unplanned_drops(setting) > SHARE_LIMIT


def unplanned_drops(setting: Setting) -> float:
    """The share of groups that are missing, not counting those that a threshold explains."""
    if setting.threshold:
        return setting.dropped_large_share or 0
    return setting.dropped_share or 0


# How each kind is found.


def _where(
    evidence: Evidence,
    is_touched: Callable[[Setting], bool],
    severity: Callable[[Setting], float | None],
) -> Severities:
    """The severity in each private setting that is touched."""
    return {
        index: severity(setting) or 0
        for index, setting in evidence.private.items()
        if is_touched(setting)
    }


def _everywhere_if(evidence: Evidence, is_found: bool) -> Severities:
    if not is_found:
        return {}
    return dict.fromkeys(range(len(evidence.settings)), 0)


def _no_noise(evidence: Evidence) -> Severities:
    return _where(
        evidence,
        lambda setting: lacks_noise(setting, evidence.unprotected),
        lambda setting: -(setting.budget or 0),
    )


def _too_little_noise(evidence: Evidence) -> Severities:
    def shortfall(setting: Setting) -> float:
        """From 0 to 1 for a share of exact answers, and above that for declared noise."""
        check = setting.noise_check
        if check and check.verdict == "too_little":
            return 2 if check.is_too_exact else 2 - (check.ratio or 0)
        exact = mostly_exact(setting)
        return exact.share if exact else 0

    return _where(
        evidence, lambda setting: has_too_little_noise(setting, evidence.unprotected), shortfall
    )


def _too_much_noise(evidence: Evidence) -> Severities:
    checks = checked_noise(evidence.settings, evidence.unprotected)
    return {
        index: check.ratio or 0 for index, check in checks.items() if check.verdict == "too_much"
    }


def _repeated_trials(evidence: Evidence) -> Severities:
    return _where(evidence, repeats_trials, lambda setting: setting.trials)


def _near_miss_keys(evidence: Evidence) -> Severities:
    return _everywhere_if(evidence, bool(evidence.reading.near_miss_keys))


def _mixed_settings(evidence: Evidence) -> Severities:
    mixed = [mixture.setting for mixture in evidence.reading.mixtures]
    return {index: evidence.settings[index].error for index in mixed}


def _outliers(evidence: Evidence) -> Severities:
    return _where(
        evidence, lambda setting: bool(setting.outliers), lambda setting: setting.max_abs_error
    )


def _unusual_part(evidence: Evidence) -> Severities:
    severities: Severities = {}
    for series in dated_series(evidence.settings):
        for index in series.unusual:
            severities[index] = evidence.settings[index].relative_error or 0
    return severities


def _weak_subgroup(evidence: Evidence) -> Severities:
    return {
        index: 1 - setting.weak_subgroups[0].within_share
        for index, setting in evidence.private.items()
        if setting.weak_subgroups
    }


def _dropped_groups(evidence: Evidence) -> Severities:
    return _where(evidence, drops_groups, unplanned_drops)


def _bias(evidence: Evidence) -> Severities:
    tested = len(evidence.private)

    def scaled_bias(setting: Setting) -> float | None:
        lean = lean_of(setting, tested)
        if lean is None:
            return None
        if setting.kind != "count":
            return abs(lean.relative_bias or 0)
        return abs(lean.bias) / setting.scale

    return _where(evidence, lambda setting: is_biased(setting, tested), scaled_bias)


def _invented_groups(evidence: Evidence) -> Severities:
    return _where(
        evidence,
        lambda setting: (setting.invented_share or 0) > SHARE_LIMIT,
        lambda setting: setting.invented_share,
    )


def _plateau(evidence: Evidence) -> Severities:
    tails: list[Tail] = []
    for algorithm in evidence.algorithms:
        tails.extend(algorithm.plateaus)
    severities: Severities = {}
    for tail in sorted(tails, key=lambda tail: tail.last_error):
        # Of equals the first is quoted, and that should be the tail's end.
        severities |= dict.fromkeys(reversed(tail.settings), tail.last_error)
    return severities


def _not_exchangeable(evidence: Evidence) -> Severities:
    severities: Severities = {}
    for algorithm in evidence.algorithms:
        if algorithm.exchangeability != "breaks":
            continue
        test = algorithm.exchange_test
        for pair in reversed(test.breaking_pairs):
            severities |= dict.fromkeys((pair.larger, pair.smaller), abs(math.log(pair.ratio)))
        if not test.breaking_pairs:  # only the mean over its pairs broke it
            for index, setting in evidence.private.items():
                if setting.algorithm == algorithm.algorithm:
                    severities[index] = abs(math.log(test.ratio or 1))
    return severities


def _worse_than_baseline(evidence: Evidence) -> Severities:
    losses: list[BaselineLoss] = []
    for algorithm in evidence.algorithms:
        losses.extend(algorithm.baseline_losses)
    losses.sort(key=lambda loss: loss.worst_ratio or math.inf)
    severities: Severities = {}
    for loss in losses:
        severities |= dict.fromkeys(loss.settings, 0.0)
    for loss in losses:
        severities[loss.worst] = loss.worst_ratio or math.inf
    return severities


def _uneven_trials(evidence: Evidence) -> Severities:
    return _where(evidence, lambda setting: setting.uneven_trials, lambda setting: setting.error)


def _few_trials(evidence: Evidence) -> Severities:
    return _where(
        evidence,
        lambda setting: setting.trials < ENOUGH_TRIALS and not is_one_release(setting),
        lambda setting: -setting.trials,
    )


def _unused_columns(evidence: Evidence) -> Severities:
    return _everywhere_if(evidence, bool(evidence.reading.unused_columns))


# When a kind is decisive.


def _in_focus(evidence: Evidence, touched: Severities) -> bool:
    return evidence.focus in touched


def _in_release(evidence: Evidence, touched: Severities) -> bool:
    return any(index in touched for index in evidence.release)


def _never(_evidence: Evidence, _touched: Severities) -> bool:
    return False


def _invents_usable_counts(evidence: Evidence, touched: Severities) -> bool:
    """Unbiased noise lifts half of all empty groups above 0, which misleads nobody by itself."""
    if evidence.focus not in touched:
        return False
    focus = evidence.settings[evidence.focus]
    if focus.guide is None or focus.has_unknown_keys:
        return True
    usable = [row for row in focus.guide if row.use != "unreliable" and row.high > 1]
    return any(row.empty_share > SHARE_LIMIT for row in usable)


# Each warning under its code, the most serious first.
KINDS = {
    # These put every figure in doubt.
    "no_noise": WarningKind(
        _no_noise, _in_release, shown_by_inspect=True, shown_by_check=True, outlasts_target=True
    ),
    "too_little_noise": WarningKind(
        _too_little_noise,
        _in_release,
        shown_by_inspect=True,
        shown_by_check=True,
        outlasts_target=True,
    ),
    "repeated_trials": WarningKind(
        _repeated_trials,
        _in_release,
        shown_by_inspect=True,
        shown_by_check=True,
        outlasts_target=True,
    ),
    "near_miss_keys": WarningKind(
        _near_miss_keys, _in_focus, has_worst=False, shown_by_inspect=True
    ),
    "mixed_settings": WarningKind(_mixed_settings, _in_release, shown_by_inspect=True),
    "outliers": WarningKind(_outliers, _in_release, shown_by_inspect=True),
    "unusual_part": WarningKind(
        _unusual_part,
        _in_release,
        shown_by_inspect=True,
        names_its_setting=True,
        omits_lone_reach=True,
    ),
    # These say that the counts are wrong in a way that an average hides.
    "weak_subgroup": WarningKind(
        _weak_subgroup, _in_release, shown_by_inspect=True, outlasts_target=True
    ),
    "dropped_groups": WarningKind(
        _dropped_groups,
        _in_focus,
        rank_share=unplanned_drops,
        said_with_errors=True,
        outlasts_target=True,
        focus_share=unplanned_drops,
    ),
    "bias": WarningKind(
        _bias,
        _in_focus,
        rank_share=lambda setting: setting.relative_bias_released or setting.relative_bias,
        said_with_errors=True,
        outlasts_target=True,
        names_algorithms=True,
    ),
    "invented_groups": WarningKind(
        _invented_groups,
        _invents_usable_counts,
        rank_share=lambda setting: setting.invented_share,
        outlasts_target=True,
        focus_share=lambda setting: setting.invented_share,
    ),
    # This costs accuracy, which the figures already show, and no privacy.
    "too_much_noise": WarningKind(
        _too_much_noise, _never, shown_by_inspect=True, shown_by_check=True
    ),
    # These compare settings, and say nothing against the one that is released.
    "plateau": WarningKind(_plateau, _never, names_its_setting=True),
    "not_exchangeable": WarningKind(_not_exchangeable, _never, names_its_setting=True),
    "worse_than_baseline": WarningKind(_worse_than_baseline, _never, names_algorithms=True),
    # These are about how the evaluation was run.
    "uneven_trials": WarningKind(_uneven_trials, _in_focus, shown_by_inspect=True),
    "few_trials": WarningKind(
        _few_trials, _in_focus, is_minor=True, worst_by=lambda setting: setting.trials
    ),
    "unused_columns": WarningKind(_unused_columns, _never, has_worst=False, shown_by_inspect=True),
}

if TYPE_CHECKING:
    Code = str
else:
    Code = Literal[tuple(KINDS)]  # so that the JSON Schema lists them, and loading checks them


@dataclass(frozen=True)
class Caveat:
    """A warning that was found, with the settings that it touches."""

    code: Code
    settings: int  # how many it touches
    worst: int | None  # index of its worst setting
    algorithms: tuple[str | None, ...]  # of the settings that it touches
    touches_focus: bool
    decisive: bool  # it bears on what is being released, so it belongs on page one
    text: str = ""  # worded by the templates when the report is written

    @property
    def kind(self) -> WarningKind:
        """The declaration of its code."""
        return KINDS[self.code]


def find_caveats(
    settings: Sequence[Setting],
    algorithms: Sequence[AlgorithmFindings],
    reading: Reading,
    focus: int,
    release: Sequence[int],
    unprotected: Sequence[str],
) -> tuple[Caveat, ...]:
    """A warning of each kind that touches any setting, the most serious first."""
    evidence = Evidence(settings, algorithms, reading, focus, release, unprotected)
    caveats = []
    for code, kind in KINDS.items():
        touched = kind.find(evidence)
        if touched:
            caveats.append(_caveat(code, evidence, touched))
    return tuple(sorted(caveats, key=lambda caveat: _rank(caveat, settings)))


def _caveat(code: Code, evidence: Evidence, touched: Severities) -> Caveat:
    kind = KINDS[code]
    decisive = kind.is_decisive(evidence, touched)
    touches_focus = evidence.focus in touched
    if not kind.has_worst:
        return Caveat(code, len(touched), None, (), touches_focus, decisive)

    quotable = list(touched)
    if decisive and not touches_focus:
        # A broken part of this release is quoted before a worse one of another.
        quotable = [index for index in evidence.release if index in touched] or quotable
    worst = max(quotable, key=lambda index: touched[index])
    algorithms = dict.fromkeys(evidence.settings[index].algorithm for index in touched)
    return Caveat(code, len(touched), worst, tuple(algorithms), touches_focus, decisive)


def _rank(caveat: Caveat, settings: Sequence[Setting]) -> tuple[bool, int, float]:
    """A key that sorts the decisive first, and then goes by the order of `KINDS`."""
    rank_share = caveat.kind.rank_share
    if rank_share is None or caveat.worst is None:
        return not caveat.decisive, list(KINDS).index(caveat.code), 0
    shared_place = next(place for place, kind in enumerate(KINDS.values()) if kind.rank_share)
    share = abs(rank_share(settings[caveat.worst]) or 0)
    return not caveat.decisive, shared_place, -share
