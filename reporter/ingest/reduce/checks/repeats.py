"""Finds a query that stands twice in one trial, which would pass for two answers."""

from reporter.errors import InputError
from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.checks.repeat_message import repeat_error
from reporter.ingest.reduce.rows.locate import find_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan

FINGERPRINT_MODULUS = 2**61 - 1
# How much of the input's start is read for its distinct keys.
WITNESS_TRIALS = 20  # enough rows to meet every key, even when they are shuffled
WITNESS_ROWS = 2_000_000
MOST_SUSPECTS = 100  # repeated hashes whose rows are compared


def fingerprint(hash_sum: str) -> str:
    """SQL that shortens a sum of hashes to 64 bits. It is equal for equal sets of keys."""
    return f"CAST({hash_sum} % {FINGERPRINT_MODULUS} AS BIGINT)"


def screen_for_repeats(scan: NormalizedScan, trials_table: str) -> None:
    """Refuses a repeated query, searching only the trials that their fingerprints cannot clear.

    Trials with the same count and sum of key hashes hold the same keys, so one stands for all.
    And if the distinct keys of the first rows have that fingerprint too, none of them repeats.
    """
    engine = scan.job.engine
    [(longest_trial,)] = engine.rows(f"SELECT max(answers) FROM {trials_table}")
    if not scan.keys or longest_trial == 1:
        return
    keys = ", ".join(scan.keys)
    limit = min(WITNESS_TRIALS * longest_trial, WITNESS_ROWS)
    first_rows = f"SELECT {keys} FROM ({scan.sql()}) LIMIT {limit}"
    [(count, hashes)] = engine.rows(
        f"""SELECT count(*), {fingerprint(engine.exact_sum(engine.hash(scan.keys)))}
        FROM (SELECT DISTINCT {keys} FROM ({first_rows}))"""
    )
    names = [*scan.fields, "trial"]
    suspects = engine.materialize(
        f"""SELECT {", ".join(names)} FROM (
            SELECT *,
                row_number() OVER (PARTITION BY answers, hashes ORDER BY setting, trial) AS nth
            FROM {trials_table} WHERE answers > 1 AND (answers <> {count} OR hashes <> {hashes})
        ) WHERE nth = 1"""
    )
    if engine.rows(f"SELECT 1 FROM {suspects} LIMIT 1"):
        is_suspect = f"SELECT 1 FROM {suspects} s WHERE {same('r', 's', names)}"
        refuse_repeats(scan, f"SELECT * FROM ({scan.sql()}) r WHERE EXISTS ({is_suspect})")


def refuse_repeats(scan: NormalizedScan, rows: str, row_count: int | None = None) -> None:
    """Refuses two rows of one setting, trial and key among `rows`, a query for the scan's rows."""
    values = _first_repeat(scan, rows, row_count)
    if values is None:
        return
    found = find_rows(scan, values)[:2]
    if not found:
        raise InputError(
            f"{scan.tables[0].origin}: a key stands twice in one trial, written in two ways. "
            "Remove one."
        )
    mapping = found[0].mapping
    if not mapping.keys and mapping.shape in ("answers", "wide"):
        # Each row of a file without keys is a separate query, though other files have keys.
        return
    raise repeat_error(scan, found[0], found[-1], values)


def _first_repeat(
    scan: NormalizedScan, rows: str, row_count: int | None
) -> dict[str, object] | None:
    """The values that two rows share. Hashes take little memory, so those are compared first."""
    engine = scan.job.engine
    names = [*scan.fields, "trial", *scan.keys]
    if scan.groups[0].mapping.summed_over:
        names += scan.carried
    hashed = engine.hash(names)
    suspects = engine.repeated(f"SELECT {hashed} AS value FROM ({rows})", row_count, MOST_SUSPECTS)
    if not suspects:
        return None
    columns = ", ".join(names)
    repeats = engine.rows(
        f"""SELECT {columns} FROM ({rows})
        WHERE {hashed} IN ({", ".join(map(str, suspects))})
        GROUP BY {columns} HAVING count(*) > 1 ORDER BY {columns} LIMIT 1"""
    )
    if not repeats:
        return None
    return dict(zip(names, repeats[0], strict=True))
