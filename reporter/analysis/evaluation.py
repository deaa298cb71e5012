"""The way into analysis: tallies become an evaluation, with the figures of every setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.analysis.figures.count_metrics import count_metrics
from reporter.analysis.figures.metric import MetricRequest
from reporter.analysis.figures.setting import Setting, setting_of
from reporter.analysis.figures.setting_tallies import split_by_setting
from reporter.analysis.findings.comparison import with_ratios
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
    threshold: float | None,
) -> Evaluation:
    """Works out each setting's figures, and the metrics in `requests`.

    The tallies must have been taken with the selections of `requests`. With a `threshold`, its
    `threshold_request` must be one of them.
    """
    settings = []
    for setting_tallies in split_by_setting(tallies, tolerance, coverage):
        setting = setting_of(setting_tallies)
        if requests:
            setting = replace(setting, counted=tuple(count_metrics(requests, setting_tallies)))
        if threshold:
            setting = _with_threshold(setting, threshold)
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
