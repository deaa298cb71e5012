"""Finds a query that stands twice in one trial, which would pass for two answers."""

from reporter.errors import InputError
from reporter.ingest.engines.engine import same
from reporter.ingest.reduce.rows.locate import RowLocation, also_at, find_rows
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.columns import find
from reporter.ingest.schema.places import places_of
from reporter.ingest.vocabulary.roles import could_be_key, is_outcome, role_of
from reporter.ingest.wording import argument, each_with, listed, quoted, spelt_out, suggesting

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


def refuse_repeats(scan: NormalizedScan, among: str, rows: int | None = None) -> None:
    """Compares hashes, which take little memory, and then confirms on the values."""
    engine = scan.job.engine
    names = [*scan.fields, "trial", *scan.keys]
    names += scan.labels if scan.groups[0].mapping.summed_over else []
    hashed = engine.hash(names)
    suspects = engine.repeated(f"SELECT {hashed} AS value FROM ({among})", rows, MOST_SUSPECTS)
    if not suspects:
        return
    columns = ", ".join(names)
    repeats = engine.rows(
        f"""SELECT {columns} FROM ({among})
        WHERE {hashed} IN ({", ".join(map(str, suspects))})
        GROUP BY {columns} HAVING count(*) > 1 ORDER BY {columns} LIMIT 1"""
    )
    if repeats:
        values = dict(zip(names, repeats[0], strict=True))
        found = find_rows(scan, values)[:2]
        if not found:
            raise InputError(
                f"{scan.tables[0].origin}: a key stands twice in one trial, written in two ways. "
                "Remove one."
            )
        # Rows of a file without keys are queries of their own, though other files have keys.
        if found[0].mapping.keys or found[0].mapping.shape not in ("answers", "wide"):
            raise _repeated(scan, found, values)


def _repeated(
    scan: NormalizedScan, found: list[RowLocation], values: dict[str, object]
) -> InputError:
    first, second = found[0], found[-1]
    mapping = first.mapping
    key = [values[f"key{at}"] for at in range(len(mapping.keys))]
    if key:
        what = f"the query {listed(quoted('' if part is None else part) for part in key)}"
    else:
        what = "a count" if mapping.has_answers else f"trial {quoted(values['trial'])}"
    where = "in one trial" if mapping.has_answers else "in one setting"
    where = "among the true counts" if mapping.shape == "truth" else where
    remedy, arguments = _remedy(scan, first, second)
    return suggesting(
        f"{second.place}: {what} stands twice {where}{also_at(first, second)}. {remedy}", arguments
    )


def _remedy(scan: NormalizedScan, first: RowLocation, second: RowLocation) -> tuple[str, list[str]]:
    """Only options under which these two rows are read. Arguments, where there is just one way."""
    mapping = first.mapping
    names = _differences(scan, first, second)
    if not names:
        return "Remove one, or add a column of trials and name it with --column trial=NAME.", []
    differ = f"The rows differ in {listed(map(quoted, names))}."
    other_side = [column for group in scan.joined_to for column in group.mapping.available]
    if shared := each_with("--key", (name for name in names if find(other_side, name))):
        return f"{differ} Give {spelt_out(shared)} as well.", shared
    if mapping.shape == "truth":
        parts = [c.label for c in first.unused if could_be_key(c.name) and not role_of(c.name)]
        if not set(names) & set(parts):
            return f"{differ} Give one truth, or put its name in a column of both sides.", []
        ignoring = each_with("--ignore", (name for name in parts if not find(other_side, name)))
        adds = f"If the release counts them together, {spelt_out(ignoring)} adds the truth up."
        return f"{differ} {adds}", ignoring
    by = each_with("--by", names)
    ways = [f"{spelt_out(by)} if they are different settings"]
    if len(names) == 1 and "trial" not in mapping.roles:
        ways.append(f"--column trial={argument(names[0])} if they are different trials")
    if (
        mapping.has_answers
        and not scan.joined_to
        and all(find(list(first.unused), n) for n in names)
    ):
        ways.append(f"{spelt_out(each_with('--key', names))} if they are different queries")
    return f"{differ} Give {', or '.join(ways)}.", by if len(ways) == 1 else []


def _differences(scan: NormalizedScan, first: RowLocation, second: RowLocation) -> list[str]:
    """The unused columns in which two rows differ, or else their folder or their file."""
    theirs = {column.label: cell for column, cell in second.unused.items()}
    names = [
        column.label
        for column, cell in first.unused.items()
        if theirs.get(column.label, cell) != cell and not is_outcome(column.name)
    ]
    places = dict(zip(scan.tables, places_of(list(scan.mappings.items())), strict=True))
    one, other = places[first.table], places[second.table]
    apart = [p.name for p in one if one[p] != other[p] and p not in first.mapping.ignored]
    return names or apart[:1]
