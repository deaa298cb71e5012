"""The facts behind each warning, and how far it reaches."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from reporter.analysis.evaluation import CLEAR_OF_THRESHOLD
from reporter.analysis.figures.setting import Setting
from reporter.analysis.findings.algorithms import AlgorithmFindings
from reporter.analysis.findings.comparison import BaselineLoss
from reporter.analysis.findings.lean import is_one_release, lean_of
from reporter.analysis.findings.noise_faults import ExactAnswers, NoiseFault, exact_answers
from reporter.analysis.findings.series import dated_series
from reporter.analysis.findings.warnings import Caveat, unplanned_drops
from reporter.narrative.errors import BiasView, bias_view
from reporter.record.report import Report

Reach = Literal["only_focus", "only_other", "with_focus", "without_focus", "all"]

MOST_ON_PAGE_ONE = 3
_SAID_IN_OWN_SENTENCES = ("dropped_groups", "bias")


@dataclass(frozen=True)
class WarningView:
    setting: Setting  # whose figures are quoted
    reach: Reach | None  # None where there is no other setting to speak of
    names_worst: bool
    own_share: float | None  # the focus's, where another setting's is quoted
    is_tentative: bool
    algorithm: AlgorithmFindings | None
    loss: BaselineLoss | None
    bias: BiasView | None
    exact: ExactAnswers | None
    mixed_by: tuple[str, ...]  # what divides the quoted setting's trials
    usual: float | None  # the median relative error of its dates
    large_from: float  # twice the declared threshold


def warning_view(report: Report, warning: Caveat, *, of_focus: bool = False) -> WarningView:
    focus = report.settings[report.focus]
    is_own = warning.worst is None or (of_focus and warning.touches_focus)
    setting = focus if is_own else report.settings[warning.worst or 0]
    algorithm = next((one for one in report.algorithms if one.algorithm == setting.algorithm), None)
    losses = [
        x for x in (algorithm.baseline_losses if algorithm else ()) if x.worst == warning.worst
    ]
    shares = {"dropped_groups": unplanned_drops(focus), "invented_groups": focus.invented_share}
    lean = lean_of(setting, 1)
    reach = None if is_own else _reach(warning, len(report.settings))
    reach = None if warning.code == "unusual_part" and warning.settings == 1 else reach
    is_uniform = warning.code == "few_trials" and len({s.trials for s in report.settings}) == 1
    return WarningView(
        setting=setting,
        reach=reach,
        names_worst=reach in ("with_focus", "without_focus", "all")
        and warning.code not in ("plateau", "not_exchangeable", "unusual_part")
        and not is_uniform,
        own_share=shares.get(warning.code)
        if warning.touches_focus and setting is not focus
        else None,
        is_tentative=setting.trials == 1 and not is_one_release(setting),
        algorithm=algorithm,
        loss=max(losses, key=lambda loss: loss.worst_ratio or math.inf, default=None),
        bias=bias_view(setting, lean) if lean else None,
        exact=exact_answers(setting),
        usual=_usual(report, setting) if warning.code == "unusual_part" else None,
        large_from=CLEAR_OF_THRESHOLD * (setting.threshold or 0),
        mixed_by=next(
            (m.names for m in report.reading.mixtures if report.settings[m.setting] is setting), ()
        ),
    )


def _usual(report: Report, setting: Setting) -> float | None:
    every = dated_series(report.settings)
    own = (one for one in every if any(report.settings[i] is setting for i in one.unusual))
    return next((one.median_relative_error for one in own), None)


def page_one_warnings(report: Report) -> tuple[Caveat, ...]:
    decisive = [one for one in report.warnings if one.decisive]
    return tuple(one for one in decisive if one.code not in _SAID_IN_OWN_SENTENCES)[
        :MOST_ON_PAGE_ONE
    ]


def gate_warnings(report: Report) -> tuple[Caveat, ...]:
    """For `reporter check`: those on the focus, and broken noise wherever it is."""
    return tuple(w for w in report.warnings if w.decisive or w.code in get_args(NoiseFault))


def _reach(warning: Caveat, settings: int) -> Reach | None:
    if settings == 1:
        return None
    if warning.settings == settings:
        return "all"
    if warning.settings == 1:
        return "only_focus" if warning.touches_focus else "only_other"
    return "with_focus" if warning.touches_focus else "without_focus"
