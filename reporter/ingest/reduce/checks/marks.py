"""Collects each trial's marks, by which a setting's trials might turn out to be of several kinds.

A mark is a value that had no part in telling settings apart: a cell of an unused column, or the
name of the trial's folder or file.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.sums.merge import trial_rank
from reporter.ingest.schema.places import PLACES, places_of
from reporter.tallies.tables import Columns

Marks = Mapping[str, object]  # by the name of an unused column, or "folder" or "file"


@dataclass(frozen=True)
class MarkedTrial:
    """A trial's mean absolute error, with its marks: its file's name and unused columns' values."""

    error: float
    marks: Marks


def is_place(mark_name: str) -> bool:
    """Whether a mark is named for the folder or the file."""
    return any(mark_name == place.name for place in PLACES)


def place_marks(scan: NormalizedScan) -> list[dict[str, str]]:
    """For each source, its folder and its file, unless an option or a column has that name."""
    mapped = list(scan.mappings.items())
    taken: set[str] = set()
    for table, mapping in mapped:
        taken.update(column.name for column in (*table.all_columns, *mapping.ignored))
    marks = []
    for places in places_of(mapped):
        marks.append(
            {place.name: text for place, text in places.items() if place.name not in taken}
        )
    return marks


def column_marks(scan: NormalizedScan, source: int, cells: Sequence[object]) -> dict[str, object]:
    """A row's cells in `scan.carried`, under the names that those columns have in its source."""
    columns = scan.mappings[scan.tables[source]].carried
    return {column.label: cell for column, cell in zip(columns, cells, strict=False)}


def marked_trials(
    scan: NormalizedScan, by_trial: str, trials_table: str, trial_tallies: Columns
) -> dict[int, list[MarkedTrial]]:
    """The trials of each setting of summed answers. Empty if nothing could tell them apart.

    `by_trial` is the engine's sums by trial, and the other two are from `FetchedTallies`.
    """
    places = place_marks(scan)
    places_differ = any(marks != places[0] for marks in places)
    if not scan.has_trials or not (scan.carried or places_differ):
        return {}

    # A mark holds for a whole trial if its lowest and its highest value there are equal.
    columns = ["source", *scan.carried]
    lowest = ", ".join(f"min(r.{column})" for column in columns)
    highest = ", ".join(f"max(r.{column})" for column in columns)
    rows = f"({scan.sql()})" if scan.carried else by_trial
    ranges = scan.job.engine.rows(
        f"""SELECT setting, nth, {lowest}, {highest}
        FROM (SELECT *, {trial_rank(scan.job.engine)} AS nth FROM {trials_table}) t
        JOIN {rows} r ON {same("t", "r", [*scan.fields, "trial"])}
        WHERE source >= 0 GROUP BY setting, nth ORDER BY setting, nth"""
    )

    def marks_of(source: int, *cells: object) -> Marks:
        return places[source] | column_marks(scan, source, cells)

    errors = _mean_errors(trial_tallies)
    trials = defaultdict(list)
    for setting, trial, *ends in ranges:
        low = marks_of(*ends[: len(columns)])
        high = marks_of(*ends[len(columns) :])
        shared = {name: mark for name, mark in low.items() if high.get(name) == mark}
        trials[setting].append(MarkedTrial(errors[setting, trial], shared))
    return trials


def _mean_errors(trial_tallies: Columns) -> dict[tuple[int, int], float]:
    """The mean absolute error, by setting and trial."""
    keys = zip(trial_tallies["setting"].tolist(), trial_tallies["trial"].tolist(), strict=True)
    means = trial_tallies["abs_error"] / trial_tallies["weight"]
    return dict(zip(keys, means.tolist(), strict=True))
