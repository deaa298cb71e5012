"""The way into analysis: tallies become an evaluation, with the figures of every setting."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from reporter.analysis.figures.count_metrics import count_metrics, selections_of
from reporter.analysis.figures.metric import MetricRequest
from reporter.analysis.figures.setting import Setting, setting_of
from reporter.analysis.figures.setting_tallies import split_by_setting
from reporter.analysis.findings.comparison import with_ratios
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.analysis.forecast.outlook import with_outlook
from reporter.analysis.forecast.pattern import ErrorPattern
from reporter.analysis.noise.check import check_noise
from reporter.analysis.noise.declaration import NoiseClaims, declarations_of
from reporter.tallies.reading import Reading, Source
from reporter.tallies.request import GroupFilter, Selection
from reporter.tallies.tables import Tallies, TopOverlap

CLEAR_OF_THRESHOLD = 2  # times the threshold: noise takes few groups of that size below it


@dataclass(frozen=True)
class Evaluation:
    """The figures of every setting, and a record of the inputs that they came from.

    All findings follow from this and the options, which is why a stored report can be built again.
    """

    settings: tuple[Setting, ...]
    inputs: tuple[Source, ...]
    reading: Reading
    rankings: tuple[TopOverlap, ...] = ()


def threshold_request(threshold: float) -> MetricRequest:
    """Asks what share of the groups that are well above a declared threshold were dropped."""
    large_groups = GroupFilter(true_min=CLEAR_OF_THRESHOLD * threshold)
    return MetricRequest("dropped_share", Selection(large_groups))


def evaluate(
    tallies: Tallies,
    tolerance: float,
    coverage: float,
    requests: Sequence[MetricRequest],
    limits: Sequence[ErrorLimit],
    threshold: float | None,
    noise: NoiseClaims,
    absolute_tolerance: float | None = None,
) -> Evaluation:
    """Works out each setting's figures, the metrics in `requests`, and forecasts for `limits`.

    The tallies must have been taken with the selections of `requests`. With a `threshold`, its
    `threshold_request` must be one of them. Settings are held to the `noise` claimed for them.
    """
    settings = []
    selections = selections_of(requests)
    patterns: dict[
        Hashable, ErrorPattern | None
    ] = {}  # of counts, which precede the other measures
    declarations = declarations_of(tallies.settings, noise)
    declared = len(declarations) - declarations.count(None)
    all_tallies = split_by_setting(tallies, tolerance, coverage, absolute_tolerance)
    for setting_tallies, declaration in zip(all_tallies, declarations, strict=True):
        setting = setting_of(setting_tallies)
        if requests:
            setting = replace(setting, counted=tuple(count_metrics(requests, setting_tallies)))
        if threshold:
            setting = _with_threshold(setting, threshold)
        source = patterns.get(setting.origin)
        setting = with_outlook(setting, setting_tallies, source, limits, selections)
        if declaration:
            check = check_noise(
                setting_tallies, declaration, setting.threshold, setting.dependence, declared
            )
            setting = replace(setting, noise_check=check)
        if setting.kind == "count":
            patterns.setdefault(setting.origin, setting.error_pattern)
        settings.append(setting)
    return Evaluation(with_ratios(settings), tallies.sources, tallies.reading, tallies.rankings)


def _with_threshold(setting: Setting, threshold: float) -> Setting:
    """A threshold holds for published counts, and for the measures that go with them."""
    if setting.derived or not (setting.kind == "count" or setting.sized_by_count):
        return setting
    for result in setting.counted:
        if result.question == threshold_request(threshold):
            return replace(setting, threshold=threshold, dropped_large_share=result.value)
    return setting
