"""Finds a query that stands twice in one trial, which would pass for two answers."""

from reporter.errors import InputError
from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.locate import RowLocation, also_at, find_rows
from reporter.ingest.reduce.scan import NormalizedScan
from reporter.ingest.wording import argument, listed, quoted

FINGERPRINT_MODULUS = 2**61 - 1
WITNESS_TRIALS = 20  # enough rows to meet every key, even when they are shuffled
WITNESS_ROWS = 2_000_000
MOST_SUSPECTS = 100


def fingerprint(hashes: str) -> str:
    return f"CAST({hashes} % {FINGERPRINT_MODULUS} AS BIGINT)"


def screen_for_repeats(scan: NormalizedScan, trials: str) -> None:
    """Searches only the trials that their fingerprints cannot clear.

    Trials with the same count and sum of key hashes hold the same keys, so one stands for all.
    And if the distinct keys of the first rows have that fingerprint too, none of them repeats.
    """
    engine = scan.job.engine
    [(largest,)] = engine.rows(f"SELECT max(answers) FROM {trials}")
    if not scan.keys or largest == 1:
        return
    keys = ", ".join(scan.keys)
    first = f"SELECT {keys} FROM ({scan.sql()}) LIMIT {min(WITNESS_TRIALS * largest, WITNESS_ROWS)}"
    [(count, hashes)] = engine.rows(
        f"""SELECT count(*), {fingerprint(engine.exact_sum(engine.hash(scan.keys)))}
        FROM (SELECT DISTINCT {keys} FROM ({first}))"""
    )
    names = [*scan.fields, "trial"]
    suspects = engine.materialize(
        f"""SELECT {", ".join(names)} FROM (
            SELECT *,
                row_number() OVER (PARTITION BY answers, hashes ORDER BY setting, trial) AS nth
            FROM {trials} WHERE answers > 1 AND (answers <> {count} OR hashes <> {hashes})
        ) WHERE nth = 1"""
    )
    if engine.rows(f"SELECT 1 FROM {suspects} LIMIT 1"):
        is_suspect = f"SELECT 1 FROM {suspects} s WHERE {same('r', 's', names)}"
        refuse_repeats(scan, f"SELECT * FROM ({scan.sql()}) r WHERE EXISTS ({is_suspect})")


def refuse_repeats(scan: NormalizedScan, among: str) -> None:
    """Groups by a hash, which takes little memory, and then confirms on the values."""
    engine = scan.job.engine
    names = [*scan.fields, "trial", *scan.keys]
    hashed = engine.hash(names)
    suspects = engine.rows(
        f"""SELECT {hashed} AS row_hash FROM ({among})
        GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 LIMIT {MOST_SUSPECTS}"""
    )
    if not suspects:
        return
    columns = ", ".join(names)
    repeats = engine.rows(
        f"""SELECT {columns} FROM ({among})
        WHERE {hashed} IN ({", ".join(str(value) for (value,) in suspects)})
        GROUP BY {columns} HAVING count(*) > 1 ORDER BY {columns} LIMIT 1"""
    )
    if repeats:
        values = dict(zip(names, repeats[0], strict=True))
        found = find_rows(scan, values)[:2]
        # Rows of a file without keys are queries of their own, though other files have keys.
        if found[0].mapping.keys or found[0].mapping.shape not in ("answers", "wide"):
            raise _repeated(found, values)


def _repeated(found: list[RowLocation], values: dict[str, object]) -> InputError:
    first, second = found[0], found[-1]
    mapping = first.mapping
    key = [values[f"key{at}"] for at in range(len(mapping.keys))]
    if key:
        what = f"the query {listed(quoted('' if part is None else part) for part in key)}"
    else:
        what = "a count" if mapping.has_answers else f"trial {quoted(values['trial'])}"
    where = "in one trial" if mapping.has_answers else "in one setting"
    name = argument(mapping.unassigned[0].label) if mapping.unassigned else "NAME"
    return InputError(
        f"{second.place}: {what} stands twice "
        f"{'among the true counts' if mapping.shape == 'truth' else where}"
        f"{also_at(first, second)}. Name the column that tells the rows apart with "
        f"--column trial={name}, --key {name} or --by {name}, or remove one."
    )
