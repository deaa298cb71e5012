"""Works out requested figures over selections of groups, with the formulas of `Setting`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reporter import steps
from reporter.analysis.figures.metric import MetricRequest, MetricResult, Misses
from reporter.analysis.figures.setting import FIGURES
from reporter.analysis.figures.setting_tallies import SettingTallies, class_of
from reporter.analysis.statistics.sums import TallyRows
from reporter.tallies.declared import ERRORS, RELATIVES, SELECTED, TRIALS, tallies_of
from reporter.tallies.request import Selection
from reporter.tallies.tables import WorstQuery


def selections_of(requests: Sequence[MetricRequest]) -> tuple[Selection, ...]:
    """The distinct selections of the requests. The tallies know each by its place in these."""
    return tuple(dict.fromkeys(request.selection for request in requests))


def count_metrics(
    requests: Sequence[MetricRequest], tallies: SettingTallies
) -> Iterator[MetricResult]:
    """The results of the requests in one setting. A table of errors has none."""
    if not tallies.true_steps:
        return
    selections = selections_of(requests)
    for request in requests:
        place = selections.index(request.selection)
        selected = _with_selected_histograms(tallies, place)
        rows = tallies.rows_of_selection(SELECTED.name, place)
        if not request.by_class:
            yield _result(request, None, selected, rows, tallies.worst_queries.get(place))
            continue
        classes = np.array([class_of(step) for step in rows["true_step"]], float)
        for size_class in sorted(set(classes.tolist())):
            class_rows = rows.where(classes == size_class)
            yield _result(request, int(size_class), selected, class_rows, None)


def _with_selected_histograms(tallies: SettingTallies, place: int) -> SettingTallies:
    """The histograms of a selection are only taken where some request is for a percentile."""
    tallies = replace(tallies, is_selection=True)
    if f"selected_{ERRORS.name}" not in tallies.selected:
        return tallies
    return replace(
        tallies,
        errors=tallies.rows_of_selection(f"selected_{ERRORS.name}", place),
        relatives=tallies.rows_of_selection(f"selected_{RELATIVES.name}", place),
    )


def _result(
    request: MetricRequest,
    size_class: int | None,
    tallies: SettingTallies,
    rows: TallyRows,
    queries: tuple[WorstQuery, ...] | None,
) -> MetricResult:
    answers = round(rows.total("answers"))
    if not answers:
        return MetricResult(request, size_class, 0, None, None, None, (), None)
    narrowed = _narrowed(tallies, rows)
    return MetricResult(
        question=request,
        size_class=size_class,
        answers=answers,
        value=_value(request.metric, narrowed) if request.metric in FIGURES else answers,
        abs_standard_error=narrowed.abs_standard_error,
        trial_values=_trial_values(request.metric, tallies, rows),
        misses=_misses_by_class(rows),
        queries=queries,
    )


def _value(metric: str, tallies: SettingTallies) -> float | None:
    value = FIGURES[metric].value_in(tallies)
    return value if isinstance(value, int | float) else None


def _trial_values(
    metric: str, tallies: SettingTallies, rows: TallyRows
) -> tuple[float, ...] | None:
    if metric not in FIGURES or FIGURES[metric].scope != "groups":
        return None
    values = [_value(metric, _narrowed(tallies, trial)) for trial in rows.runs("trial")]
    return tuple(value for value in values if value is not None)


def _misses_by_class(rows: TallyRows) -> tuple[Misses, ...]:
    misses: dict[int, int] = {}
    for step, count in sorted(zip(rows["true_step"], rows["misses"], strict=True)):
        if count:
            misses[class_of(step)] = misses.get(class_of(step), 0) + count
    return tuple(Misses(size_class, answers) for size_class, answers in misses.items())


def _narrowed(tallies: SettingTallies, rows: TallyRows) -> SettingTallies:
    """The setting's tallies as if it had only the answers in `rows`."""
    starts = [trial.span.start - rows.span.start for trial in rows.runs("trial")]
    by_trial = {}
    for tally in tallies_of(TRIALS):
        merge = np.maximum if tally.merge == "largest" else np.add
        by_trial[tally.name] = merge.reduceat(rows.array(tally.name), starts)
    return replace(
        tallies,
        trials=TallyRows(by_trial, slice(0, len(starts))),
        true_steps=rows,
        published_steps=rows.where(rows.array("published_step") != steps.DROPPED),
    )
