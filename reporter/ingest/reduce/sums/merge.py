"""Fetches a table of tallies from the scan's sums."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.sums.aggregate import BAND_BITS, BITS, true_total
from reporter.tallies.declared import Grain, Tally, column_of, tallies_of
from reporter.tallies.tables import Columns, Integers

TRIAL_NUMBER = "TRY_CAST(trial AS DOUBLE)"
TRIAL_RANK = f"dense_rank() OVER (ORDER BY {TRIAL_NUMBER} NULLS LAST, trial NULLS LAST)"
_HASH_MODULUS = 2**55  # so that all bands together stay within 64 bits


def fetch_table(engine: Engine, grain: Grain, sums: str) -> Columns:
    """`sums` is the scan's table for the grain's grouping, with `setting`."""
    tallies = tallies_of(grain)
    groups = ["setting", *grain.keys, *(["band"] if "band" in grain.grouping else [])]
    keys = [TRIAL_RANK if name == "trial" else f"CAST({name} AS INTEGER)" for name in groups]
    # Only exact sums need the engine to merge them. numpy is quicker at the rest, and at sorting.
    is_exact = any(tally.merge not in ("count", "largest") for tally in tallies)
    values = (f"{_merged(engine, one, is_exact)} AS all_{one.name}" for one in tallies)
    found = engine.arrays(
        f"""SELECT {", ".join(f"{key} AS key{at}" for at, key in enumerate(keys))},
            {", ".join(values)}
        FROM {sums} WHERE {grain.only} {f"GROUP BY {', '.join(groups)}" * is_exact}"""
    )
    table = {name: found[f"key{at}"] for at, name in enumerate(groups)}
    band = table.pop("band", 0)
    if not len(table["setting"]):
        return table | {tally.name: found[f"all_{tally.name}"] for tally in tallies}
    order = _order(*(found[f"key{at}"] for at in range(len(groups))))
    table = {name: key[order] for name, key in table.items()}
    starts = group_starts(*table.values())
    table = {name: key[starts] for name, key in table.items()}
    for tally in tallies:
        column = found[f"all_{tally.name}"]
        if power := {"error": 1, "square": 2}.get(tally.merge):
            column = np.ldexp(column, power * BAND_BITS * (band + 1) - BITS)
        merge = np.maximum if tally.merge == "largest" else np.add
        table[tally.name] = merge.reduceat(column[order], starts)
    return table


def _order(*keys: NDArray[Any]) -> NDArray[np.intp]:
    """As one integer, which sorts several times faster than its parts."""
    digits = [key - key.min() for key in keys]
    return np.argsort(np.ravel_multi_index(digits, [digit.max() + 1 for digit in digits]))


def blank_table(grain: Grain, rows: int = 0) -> Columns:
    names = ["setting", *grain.keys, *(tally.name for tally in tallies_of(grain))]
    return dict.fromkeys(names, np.zeros(rows, np.int32))


def _merged(engine: Engine, tally: Tally, is_grouped: bool) -> str:
    def total(column: str, merge: str = "sum") -> str:
        return f"{merge * is_grouped}(CASE WHEN {tally.only} THEN {column} ELSE 0 END)"

    column = column_of(tally)
    return {
        "count": f"CAST({total(column)} AS BIGINT)",
        "error": f"CAST({total(column)} AS DOUBLE)",
        "square": f"CAST({total(column)} AS DOUBLE)",
        "total": true_total(engine, total(f"{column}_whole"), total(f"{column}_fraction")),
        "hash": f"CAST({total(column)} % {_HASH_MODULUS} AS BIGINT)",
        "largest": total(column, "max"),
    }[tally.merge]


def group_starts(*keys: NDArray[Any]) -> Integers:
    """Where each run of equal keys begins, in sorted arrays."""
    changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return np.flatnonzero(np.concatenate([[True], changes]))
