"""An evaluation: the figures of every setting, and where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.analysis.figures.count_metrics import count_metrics
from reporter.analysis.figures.metric import MetricRequest
from reporter.analysis.figures.setting import Setting, setting_of
from reporter.analysis.figures.setting_tallies import split_by_setting
from reporter.analysis.findings.comparison import with_ratios
from reporter.analysis.statistics.sums import rows_by_setting
from reporter.tallies.declared import SELECTED_GRAINS
from reporter.tallies.reading import Reading, Source
from reporter.tallies.request import GroupFilter, Selection
from reporter.tallies.tables import Tallies, TopOverlap

CLEAR_OF_THRESHOLD = 2  # times: noise takes few groups of that size below it


@dataclass(frozen=True)
class Evaluation:
    """All findings follow from this, which is why a stored report can be built again."""

    settings: tuple[Setting, ...]
    inputs: tuple[Source, ...]
    reading: Reading
    rankings: tuple[TopOverlap, ...] = ()


def threshold_request(threshold: float) -> MetricRequest:
    return MetricRequest(
        "dropped_share", Selection(GroupFilter(true_min=CLEAR_OF_THRESHOLD * threshold))
    )


def evaluate(
    tallies: Tallies,
    tolerance: float,
    coverage: float,
    questions: Sequence[MetricRequest],
    threshold: float | None,
) -> Evaluation:
    """The tallies have the selections of `questions`, and with a threshold, its question is one."""
    selected = {
        grain.name: rows_by_setting(tallies.tables[grain.name], len(tallies.settings))
        for grain in SELECTED_GRAINS
        if grain.name in tallies.tables
    }
    settings = []
    for index, measured in enumerate(split_by_setting(tallies, tolerance, coverage)):
        setting = setting_of(measured)
        if questions:
            tables = {name: next(rows) for name, rows in selected.items()}
            counted = count_metrics(
                questions, measured, tables, tallies.worst_queries.get(index, {})
            )
            setting = replace(setting, counted=tuple(counted))
        settings.append(_with_threshold(setting, threshold) if threshold else setting)
    return Evaluation(with_ratios(settings), tallies.sources, tallies.reading, tallies.rankings)


def _with_threshold(setting: Setting, threshold: float) -> Setting:
    large = [one for one in setting.counted if one.question == threshold_request(threshold)]
    if not large or setting.derived or not (setting.kind == "count" or setting.sized_by_count):
        return setting
    return replace(setting, threshold=threshold, dropped_large_share=large[0].value)
