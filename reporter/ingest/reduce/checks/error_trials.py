"""Refuses rows of a table of errors that would be taken for trials of one setting, and are not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from reporter.errors import InputError
from reporter.ingest.reduce.checks.marks import Marks, is_place
from reporter.ingest.reduce.rows.locate import place_of
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.reduce.settings import SettingValues
from reporter.ingest.table import Column
from reporter.ingest.vocabulary.roles import names_replicates
from reporter.ingest.wording import argument, each_with, listed, quoted, spelt_out, suggesting

ErrorRow = dict[str, Any]  # a row of a table of errors, by the names of the scan's columns


@dataclass(frozen=True)
class SettingRows:
    """The rows of a table of errors that belong to one setting, each of which is a trial."""

    values: SettingValues
    rows: list[ErrorRow]
    marks: list[Marks]  # of each row


def refuse_repeated_seeds(scan: NormalizedScan, settings: Sequence[SettingRows]) -> None:
    """Refuses seeds that come again under another value of a column, or in another file."""
    affected = []
    names = []
    for setting in settings:
        dividing = _marks_that_repeat_seeds(setting.marks)
        if dividing:
            affected.append(setting)
            names += dividing
    if not affected:
        return
    names = list(dict.fromkeys(names))
    by = each_with("--by", names)
    raise suggesting(
        f"{place_of(scan, affected[0].values)}: the same seeds come again in one setting, under "
        f"other values of {listed(map(quoted, names))}. Give {spelt_out(by)} to report them apart, "
        f"or {spelt_out(each_with('--ignore', names))} if they are all trials of one setting.",
        by,
    )


def _marks_that_repeat_seeds(trials: Sequence[Marks]) -> list[str]:
    """The marks with few values in which trials of one seed differ: columns, or else a place."""
    names = list(trials[0])
    seeds = list(filter(names_replicates, names))

    def count_distinct(*mark_names: str) -> int:
        return len({tuple(map(marks.get, mark_names)) for marks in trials})

    seed_count = count_distinct(*seeds)
    if not 1 < seed_count < len(trials):
        return []
    dividing = []
    for name in names:
        has_few_values = 2 * count_distinct(name) <= len(trials)
        if has_few_values and count_distinct(*seeds, name) > seed_count:
            dividing.append(name)
    columns = [name for name in dividing if not is_place(name)]
    return columns or dividing[:1]


def refuse_varying_labels(scan: NormalizedScan, setting: SettingRows) -> None:
    """Refuses an unused column of text that has several values within the setting."""
    if not scan.carried:
        return
    first_values: dict[Column, object] = {}
    for row in setting.rows:
        columns = scan.mappings[scan.tables[row["source"]]].labels
        for column, sql_name in zip(columns, scan.carried, strict=False):
            value = row[sql_name]
            # The same column may stand at another index in another file.
            if first_values.setdefault(replace(column, index=None), value) == value:
                continue
            place = place_of(scan, setting.values | {sql_name: value})
            name = argument(column.label)
            raise InputError(
                f"{place}: column {quoted(column.label)} varies within one setting. Give "
                f"--by {name} if it tells settings apart, --column trial={name} if it names "
                f"trials, or --ignore {name}."
            )
