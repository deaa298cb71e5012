"""The facts behind each warning, and how far it reaches."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from reporter.analysis.evaluation import CLEAR_OF_THRESHOLD
from reporter.analysis.figures.setting import Setting
from reporter.analysis.figures.subgroups import WeakSubgroup
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import BaselineLoss
from reporter.analysis.findings.lean import lean_of, may_be_chance
from reporter.analysis.findings.noise_faults import (
    ExactAnswers,
    MostlyExact,
    NoiseFault,
    exact_answers,
    mostly_exact,
)
from reporter.analysis.findings.series import dated_series
from reporter.analysis.findings.warnings import Caveat
from reporter.narrative.errors import BiasView, bias_view
from reporter.narrative.noise import NoiseRow, noise_row
from reporter.record.report import Report

Reach = Literal["only_focus", "only_other", "with_focus", "without_focus", "all"]

BROKEN_NOISE = get_args(NoiseFault)  # each fault is also the code of its warning
MOST_ON_PAGE_ONE = 3


@dataclass(frozen=True)
class WarningView:
    """The setting that a warning quotes, and the facts about it that the sentences draw on."""

    setting: Setting
    reach: Reach | None  # which settings it touches; None where that goes without saying
    named_settings: int | None  # of the algorithms that its title names, if there are others too
    names_worst: bool  # the quoted setting is to be named as the worst of several
    own_share: float | None  # the focus's figure, where another setting's is quoted
    is_tentative: bool  # it rests on a single trial, so it could be chance
    algorithm: AlgorithmFindings | None  # of the quoted setting
    loss: BaselineLoss | None  # that algorithm's worst loss to a baseline there
    bias: BiasView | None
    exact: ExactAnswers | None  # its answers that show no noise
    mostly_exact: MostlyExact | None  # its answers, if too many of them show none
    noise: NoiseRow | None  # its check against the declared noise
    mixed_by: tuple[str, ...]  # what divides its trials
    usual: float | None  # if it is an unusual date, the median relative error of the dates
    usual_at_size: float | None  # and the mean absolute error that is usual for its sizes
    other_subgroups: tuple[WeakSubgroup, ...]  # its weak subgroups, after the worst
    large_from: float  # the true size from which the declared threshold explains no missing group


def warning_view(report: Report, warning: Caveat, *, of_focus: bool = False) -> WarningView:
    """The facts of a warning's worst setting, or with `of_focus`, of the focus if it is touched."""
    if warning.worst is None or (of_focus and warning.touches_focus):
        quoted, reach = report.focus, None
    else:
        quoted, reach = warning.worst, _reach(warning, len(report.settings))
    setting = report.settings[quoted]
    algorithm = _algorithm_of(report, setting)
    lean = lean_of(setting, 1)
    usual, usual_at_size = _usual_errors(report, quoted)
    return WarningView(
        setting=setting,
        reach=reach,
        named_settings=_named_settings(report, warning, setting),
        names_worst=_names_worst(report, warning, reach),
        own_share=_focus_share(report, warning, quoted),
        is_tentative=may_be_chance(setting),
        algorithm=algorithm,
        loss=_worst_loss(algorithm, warning),
        bias=bias_view(setting, lean) if lean else None,
        exact=exact_answers(setting),
        mostly_exact=mostly_exact(setting),
        noise=noise_row(setting, setting.noise_check) if setting.noise_check else None,
        mixed_by=_mixed_by(report, quoted),
        usual=usual,
        usual_at_size=usual_at_size,
        other_subgroups=(setting.weak_subgroups or ())[1:],
        large_from=CLEAR_OF_THRESHOLD * (setting.threshold or 0),
    )


def _named_settings(report: Report, warning: Caveat, quoted: Setting) -> int | None:
    if not warning.kind.names_algorithms or quoted.kind != "count":
        return None
    named = sum(setting.algorithm in warning.algorithms for setting in report.settings)
    return named if named < len(report.settings) else None


def page_one_warnings(report: Report) -> tuple[Caveat, ...]:
    """The warnings that the templates of release 0.2 put in a box on page one."""
    decisive = [warning for warning in report.warnings if warning.decisive]
    boxed = [warning for warning in decisive if not warning.kind.said_with_errors]
    return tuple(boxed[:MOST_ON_PAGE_ONE])


def gate_warnings(report: Report) -> tuple[Caveat, ...]:
    """The warnings that `reporter check` prints."""
    return tuple(
        warning for warning in report.warnings if warning.decisive or warning.kind.shown_by_check
    )


def _reach(warning: Caveat, setting_count: int) -> Reach | None:
    """Which of the report's settings a warning touches. None where that goes without saying."""
    if setting_count == 1 or (warning.settings == 1 and warning.kind.omits_lone_reach):
        return None
    if warning.settings == setting_count:
        return "all"
    if warning.settings == 1:
        return "only_focus" if warning.touches_focus else "only_other"
    return "with_focus" if warning.touches_focus else "without_focus"


def _names_worst(report: Report, warning: Caveat, reach: Reach | None) -> bool:
    """Whether the warning touches several settings, among which one is worth naming as worst."""
    kind = warning.kind
    if kind.names_its_setting or reach not in ("with_focus", "without_focus", "all"):
        return False
    if kind.worst_by is None:
        return True
    return len({kind.worst_by(setting) for setting in report.settings}) > 1


def _focus_share(report: Report, warning: Caveat, quoted: int) -> float | None:
    """The focus's figure, if the warning touches the focus but quotes another setting."""
    focus_share = warning.kind.focus_share
    if focus_share and warning.touches_focus and quoted != report.focus:
        return focus_share(report.settings[report.focus])
    return None


def _algorithm_of(report: Report, setting: Setting) -> AlgorithmFindings | None:
    for algorithm in report.algorithms:
        if algorithm.algorithm == setting.algorithm:
            return algorithm
    return None


def _worst_loss(algorithm: AlgorithmFindings | None, warning: Caveat) -> BaselineLoss | None:
    """The algorithm's heaviest loss to a baseline at the warning's worst setting."""
    if algorithm is None:
        return None
    losses = [loss for loss in algorithm.baseline_losses if loss.worst == warning.worst]
    return max(losses, key=lambda loss: loss.worst_ratio or math.inf, default=None)


def _mixed_by(report: Report, quoted: int) -> tuple[str, ...]:
    """The columns, files or folders that divide a setting's trials into unlike groups."""
    for mixture in report.reading.mixtures:
        if mixture.setting == quoted:
            return mixture.names
    return ()


def _usual_errors(report: Report, quoted: int) -> tuple[float | None, float | None]:
    """For an unusual date: the median relative error, and the usual error at its sizes."""
    if not report.settings[quoted].by:  # it has no date, so the search can be spared
        return None, None
    for series in dated_series(report.settings):
        if quoted in series.unusual:
            return series.median_relative_error, series.usual_errors[series.unusual.index(quoted)]
    return None, None
