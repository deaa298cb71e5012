"""An evaluation: the figures of every setting, and where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.analysis.comparison import with_ratios
from reporter.analysis.counted import Question
from reporter.analysis.measured import measured_settings
from reporter.analysis.selected import answer
from reporter.analysis.setting import Setting, setting_of
from reporter.analysis.sums import rows_by_setting
from reporter.ingest.asked import Groups, Selection
from reporter.ingest.reading import Reading, Source
from reporter.ingest.reduce.declared import SELECTED_GRAINS
from reporter.ingest.tallies import Ranking, Tallies

CLEAR_OF_THRESHOLD = 2  # times: noise takes few groups of that size below it


@dataclass(frozen=True)
class Evaluation:
    """All findings follow from this, which is why a stored report can be built again."""

    settings: tuple[Setting, ...]
    inputs: tuple[Source, ...]
    reading: Reading
    rankings: tuple[Ranking, ...] = ()


def threshold_question(threshold: float) -> Question:
    return Question("dropped_share", Selection(Groups(true_min=CLEAR_OF_THRESHOLD * threshold)))


def evaluate(
    tallies: Tallies,
    tolerance: float,
    coverage: float,
    questions: Sequence[Question],
    threshold: float | None,
) -> Evaluation:
    """The tallies have the selections of `questions`, and with a threshold, its question is one."""
    selected = {
        grain.name: rows_by_setting(tallies.tables[grain.name], len(tallies.settings))
        for grain in SELECTED_GRAINS
        if grain.name in tallies.tables
    }
    settings = []
    for index, measured in enumerate(measured_settings(tallies, tolerance, coverage)):
        setting = setting_of(measured)
        if questions:
            tables = {name: next(rows) for name, rows in selected.items()}
            counted = answer(questions, measured, tables, tallies.worst_queries.get(index, {}))
            setting = replace(setting, counted=tuple(counted))
        settings.append(_with_threshold(setting, threshold) if threshold else setting)
    return Evaluation(with_ratios(settings), tallies.sources, tallies.reading, tallies.rankings)


def _with_threshold(setting: Setting, threshold: float) -> Setting:
    large = [one for one in setting.counted if one.question == threshold_question(threshold)]
    if not large or setting.derived or not (setting.kind == "count" or setting.sized_by_count):
        return setting
    return replace(setting, threshold=threshold, dropped_large_share=large[0].value)
