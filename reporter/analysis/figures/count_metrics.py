"""Answers questions about selections of groups, with the formulas of a setting's own figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reporter import steps
from reporter.analysis.figures.metric import MetricRequest, MetricResult, Misses
from reporter.analysis.figures.setting import FIGURES, figure_of
from reporter.analysis.figures.setting_tallies import SettingTallies, class_of
from reporter.analysis.statistics.sums import TallyRows
from reporter.tallies.declared import SELECTED, TRIALS, tallies_of
from reporter.tallies.request import Selection
from reporter.tallies.tables import WorstQuery


def selections_of(questions: Sequence[MetricRequest]) -> tuple[Selection, ...]:
    return tuple(dict.fromkeys(question.selection for question in questions))


def count_metrics(
    questions: Sequence[MetricRequest],
    whole: SettingTallies,
    tables: Mapping[str, TallyRows],
    queries: Mapping[int | None, tuple[WorstQuery, ...]],
) -> Iterator[MetricResult]:
    """`tables` are the setting's rows of the selections' tallies."""
    selections = selections_of(questions)
    for question in questions if whole.true_steps else ():
        place = selections.index(question.selection)
        own = {name: t.where(t.array("selection") == place) for name, t in tables.items()}
        rows = own.pop(SELECTED.name)
        histograms: dict[str, Any] = {
            name.removeprefix("selected_"): table for name, table in own.items()
        }
        measured = replace(whole, is_selection=True, **histograms)
        classes = np.array(list(map(class_of, rows["true_step"])), float)
        if not question.by_class:
            yield _counted(question, None, measured, rows, queries.get(place))
        for low in sorted(set(classes.tolist())) if question.by_class else ():
            yield _counted(question, int(low), measured, rows.where(classes == low), None)


def _counted(
    question: MetricRequest,
    size_class: int | None,
    whole: SettingTallies,
    rows: TallyRows,
    queries: tuple[WorstQuery, ...] | None,
) -> MetricResult:
    answers = round(rows.total("answers"))
    if not answers:
        return MetricResult(question, size_class, 0, None, None, None, (), None)
    misses: dict[int, int] = {}
    for step, count in sorted(zip(rows["true_step"], rows["misses"], strict=True)):
        if count:
            misses[class_of(step)] = misses.get(class_of(step), 0) + count
    measured, figure = _of_rows(whole, rows), FIGURES.get(question.metric)
    trial_values = None
    if figure and figure.scope == "groups":
        each = (_value(question, _of_rows(whole, trial)) for trial in rows.runs("trial"))
        trial_values = tuple(value for value in each if value is not None)
    return MetricResult(
        question,
        size_class,
        answers,
        _value(question, measured) if figure else answers,
        measured.abs_standard_error,
        trial_values,
        tuple(Misses(*pair) for pair in misses.items()),
        queries,
    )


def _value(question: MetricRequest, measured: SettingTallies) -> float | None:
    value = figure_of(FIGURES[question.metric], measured)
    return value if isinstance(value, int | float) else None


def _of_rows(whole: SettingTallies, rows: TallyRows) -> SettingTallies:
    starts = [trial.span.start - rows.span.start for trial in rows.runs("trial")]
    trials = {
        tally.name: (np.maximum if tally.merge == "largest" else np.add).reduceat(
            rows.array(tally.name), starts
        )
        for tally in tallies_of(TRIALS)
    }
    return replace(
        whole,
        trials=TallyRows(trials, slice(0, len(starts))),
        true_steps=rows,
        published_steps=rows.where(rows.array("published_step") != steps.DROPPED),
    )
