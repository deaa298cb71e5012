"""Merges the engine's sums for a grouping into the coarser table of one grain."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.engines.engine import Engine, same
from reporter.ingest.reduce.sums.exact import BAND_BITS, BITS, from_parts
from reporter.tallies.declared import FOLDS, Grain, Tally, column_of, tallies_of
from reporter.tallies.tables import Columns, Integers

_HASH_MODULUS = 2**55  # so that all bands together stay within 64 bits
_POWER_OF_ERROR = {"error": 1, "square": 2}  # for the tallies that are summed band by band


def merge_sums(engine: Engine, grain: Grain, sums: str) -> Columns:
    """The grain's table. `sums` is the engine's table for its grouping, with `setting`."""
    keys, values = _read_sums(engine, grain, sums)
    table = {name: key for name, key in keys.items() if name != "band"}
    if len(table["setting"]) == 0:
        return table | values

    order = _sort_order(list(keys.values()))
    table = {name: key[order] for name, key in table.items()}
    starts = _group_starts(list(table.values()))
    table = {name: key[starts] for name, key in table.items()}
    for tally in tallies_of(grain):
        column = values[tally.name]
        if tally.merge in _POWER_OF_ERROR:
            # Back from the integer units of each band.
            power = _POWER_OF_ERROR[tally.merge]
            column = np.ldexp(column, power * BAND_BITS * (keys["band"] + 1) - BITS)
        merge = np.maximum if tally.merge == "largest" else np.add
        table[tally.name] = merge.reduceat(column[order], starts)
    return table


def trial_number(engine: Engine) -> str:
    """SQL for a trial's label as a number, or null if it is none."""
    return engine.plain_number("CAST(trial AS STRING)")


def trial_rank(engine: Engine) -> str:
    """SQL for a trial's place among all trials."""
    return f"dense_rank() OVER (ORDER BY {_trial_order(engine)})"


def _trial_order(engine: Engine) -> str:
    return f"{trial_number(engine)} NULLS LAST, trial NULLS LAST"


def blank_table(grain: Grain, rows: int = 0) -> Columns:
    """A table with the grain's columns, and so many rows of zeros."""
    names = ["setting", *grain.keys, *(tally.name for tally in tallies_of(grain))]
    return dict.fromkeys(names, np.zeros(rows, np.int32))


def _read_sums(engine: Engine, grain: Grain, sums: str) -> tuple[Columns, Columns]:
    """The grain's keys and its tallies: unsorted, with bands apart, and perhaps not yet merged."""
    tallies = tallies_of(grain)
    keys = ["setting", *grain.keys]
    if "band" in grain.grouping:
        keys.append("band")
    # Only exact sums need the engine to merge them. numpy is quicker at the rest, and at sorting.
    is_grouped = any(tally.merge not in ("count", "largest") for tally in tallies)

    if "fold" in keys:
        sums = _with_folds(engine, sums)

    columns = []
    for key in keys:
        integer = trial_rank(engine) if key == "trial" else f"CAST({key} AS INTEGER)"
        columns.append(f"{integer} AS key_{key}")
    for tally in tallies:
        columns.append(f"{_tally_sql(engine, tally, is_grouped)} AS all_{tally.name}")
    query = f"SELECT {', '.join(columns)} FROM {sums} WHERE {grain.condition}"
    if is_grouped:
        query += f" GROUP BY {', '.join(keys)}"

    arrays = engine.arrays(query)
    key_arrays = {key: arrays[f"key_{key}"] for key in keys}
    tally_arrays = {tally.name: arrays[f"all_{tally.name}"] for tally in tallies}
    return key_arrays, tally_arrays


def _with_folds(engine: Engine, sums: str) -> str:
    """Adds `fold`. The trials are ranked apart from the sums, which are many times as long."""
    place = f"dense_rank() OVER (PARTITION BY setting ORDER BY {_trial_order(engine)})"
    trials = f"SELECT DISTINCT setting, trial FROM {sums}"
    folds = f"SELECT *, {place} % {FOLDS} AS fold FROM ({trials})"
    is_same_trial = same("s", "f", ["setting", "trial"])
    return f"(SELECT s.*, fold FROM {sums} s JOIN ({folds}) f ON {is_same_trial})"


def _tally_sql(engine: Engine, tally: Tally, is_grouped: bool) -> str:
    """SQL for a tally, from the engine's sums, in a type that numpy has."""

    def merged(column: str, aggregate: str = "sum") -> str:
        value = f"(CASE WHEN {tally.condition} THEN {column} ELSE 0 END)"
        return aggregate + value if is_grouped else value

    column = column_of(tally)
    match tally.merge:
        case "count":
            return f"CAST({merged(column)} AS BIGINT)"
        case "error" | "square":
            return f"CAST({merged(column)} AS DOUBLE)"
        case "total":
            return from_parts(engine, merged(f"{column}_whole"), merged(f"{column}_fraction"))
        case "hash":
            return f"CAST({merged(column)} % {_HASH_MODULUS} AS BIGINT)"
        case "largest":
            return merged(column, "max")


def _sort_order(keys: Sequence[NDArray[Any]]) -> NDArray[np.intp]:
    """The order of the rows by their keys."""
    # As the digits of one integer, which sorts several times faster than its parts.
    digits = [key - key.min() for key in keys]
    bases = [digit.max() + 1 for digit in digits]
    return np.argsort(np.ravel_multi_index(digits, bases))


def _group_starts(keys: Sequence[NDArray[Any]]) -> Integers:
    """Where each run of equal keys begins, in sorted arrays."""
    changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.concatenate([[True], changes]))
