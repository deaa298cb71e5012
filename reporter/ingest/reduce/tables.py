"""Fetches a table of tallies from the scan's sums."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.declared import Grain, Tally, column_of, tallies_of
from reporter.ingest.reduce.sums import BAND_BITS, BITS, true_total
from reporter.ingest.tallies import Columns, Integers

TRIAL_NUMBER = "TRY_CAST(trial AS DOUBLE)"
TRIAL_RANK = f"dense_rank() OVER (ORDER BY {TRIAL_NUMBER} NULLS LAST, trial NULLS LAST)"
_HASH_MODULUS = 2**55  # so that all bands together stay within 64 bits


def fetch_table(engine: Engine, grain: Grain, sums: str) -> Columns:
    """`sums` is the scan's table for the grain's grouping, with `setting`."""
    tallies = tallies_of(grain)
    groups = ["setting", *grain.keys, *(["band"] if "band" in grain.grouping else [])]
    keys = [TRIAL_RANK if name == "trial" else f"CAST({name} AS INTEGER)" for name in groups]
    found = engine.arrays(
        f"""SELECT {", ".join(f"{key} AS key{at}" for at, key in enumerate(keys))},
            {", ".join(f"{_merged(engine, tally)} AS all_{tally.name}" for tally in tallies)}
        FROM {sums} WHERE {grain.only} GROUP BY {", ".join(groups)}
        ORDER BY {", ".join(f"key{at}" for at in range(len(keys)))}"""
    )
    table = {name: found[f"key{at}"] for at, name in enumerate(groups)}
    band = table.pop("band", None)
    if band is None or not len(band):
        return table | {tally.name: found[f"all_{tally.name}"] for tally in tallies}
    starts = group_starts(*table.values())
    table = {name: values[starts] for name, values in table.items()}
    for tally in tallies:
        values = found[f"all_{tally.name}"]
        if power := {"error": 1, "square": 2}.get(tally.merge):
            values = np.ldexp(values, power * BAND_BITS * (band + 1) - BITS)
        table[tally.name] = (np.maximum if tally.merge == "largest" else np.add).reduceat(
            values, starts
        )
    return table


def blank_table(grain: Grain, rows: int = 0) -> Columns:
    names = ["setting", *grain.keys, *(tally.name for tally in tallies_of(grain))]
    return dict.fromkeys(names, np.zeros(rows, np.int32))


def _merged(engine: Engine, tally: Tally) -> str:
    def total(column: str) -> str:
        return f"sum(CASE WHEN {tally.only} THEN {column} ELSE 0 END)"

    column = column_of(tally)
    return {
        "count": f"CAST({total(column)} AS BIGINT)",
        "error": f"CAST({total(column)} AS DOUBLE)",
        "square": f"CAST({total(column)} AS DOUBLE)",
        "total": true_total(engine, total(f"{column}_whole"), total(f"{column}_fraction")),
        "hash": f"CAST({total(column)} % {_HASH_MODULUS} AS BIGINT)",
        "largest": f"max(CASE WHEN {tally.only} THEN {column} ELSE 0e0 END)",
    }[tally.merge]


def group_starts(*keys: NDArray[Any]) -> Integers:
    """Where each run of equal keys begins, in sorted arrays."""
    changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.concatenate([[True], changes]))
