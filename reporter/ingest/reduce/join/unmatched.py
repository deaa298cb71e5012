"""Looks into the keys that a join left unmatched, to refuse the input or to give a hint.

Throughout, `by_trial` is the engine's sums of the joined rows by trial, which have `source`,
`expected` and `answers`.
"""

import re
from collections.abc import Sequence

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.join.joined_rows import Join
from reporter.ingest.reduce.rows.scan import NormalizedScan
from reporter.ingest.schema.columns import is_numeric
from reporter.ingest.table import Column, Table
from reporter.ingest.vocabulary.roles import is_statistic
from reporter.ingest.wording import argument, counted, listed, quoted

_FRACTION = re.compile(r"[.,]0*[1-9]")
_SPACING = "[\\s\u00a0\u200b]"


def has_unmatched_on_both_sides(engine: Engine, by_trial: str) -> bool:
    """Whether the release has a key that the truth lacks, and the truth one that it lacks."""
    [(invented, dropped)] = engine.rows(
        f"SELECT NOT min(expected), min(source) < 0 FROM {by_trial}"
    )
    return bool(invented and dropped)


def check_matches(join: Join, by_trial: str) -> tuple[int, tuple[str, ...]]:
    """Refuses a release whose keys cannot be those of the truth.

    Returns how many keys would match but for case or spacing, and a hint if there are any.
    """
    near_misses = 0
    example = ""
    if has_unmatched_on_both_sides(join.release.job.engine, by_trial):
        _refuse_measures_as_keys(join, by_trial)
        near_misses, example = _near_misses(join)
    _refuse_inputs_without_match(join, by_trial, example)
    if not near_misses:
        return 0, ()
    verb = "counts" if near_misses == 1 else "count"
    hint = (
        f"{counted(near_misses, 'key')} did not match only because of case or spacing, and "
        f"{verb} as both dropped and invented{example}."
    )
    return near_misses, (hint,)


def _refuse_inputs_without_match(join: Join, by_trial: str, example: str) -> None:
    """Refuses a group of like inputs that has rows, and none with a key of the truth."""
    release = join.release
    sources = release.job.engine.rows(
        f"SELECT DISTINCT source FROM {by_trial} WHERE expected AND source >= 0"
    )
    matched = {release.tables[source] for (source,) in sources}
    for group in release.groups:
        with_rows = [table for table in group.tables if join.row_counts[table]]
        if not with_rows or matched.intersection(with_rows):
            continue
        example = example or _contrast(_first_key(join, release), _first_key(join, join.truth))
        remedy = "Write the keys alike"
        if len(release.keys) > 1:
            remedy += ", or choose fewer with --key"
        raise InputError(
            f"No key of {with_rows[0].origin} is in {join.truth.tables[0].origin}{example}. "
            f"{remedy}."
        )


def _refuse_measures_as_keys(join: Join, by_trial: str) -> None:
    """A sum or a mean that nobody named is in both files, and matches here and there by chance."""
    release = join.release
    keys = [release.columns_behind(key)[0] for key in release.keys]
    suspects = [column.label for table, column in keys if _looks_like_measure(table, column)]
    if release.job.options.key or not 0 < len(suspects) < len(keys):
        return
    [(matched, released)] = release.job.engine.rows(
        f"""SELECT sum(CASE WHEN expected THEN answers ELSE 0 END), sum(answers)
        FROM {by_trial} WHERE source >= 0"""
    )
    if 2 * matched < released:
        table, _ = keys[0]
        raise InputError(
            f"{table.origin}: most rows have no match in the truth, since "
            f"{listed(map(quoted, suspects))} would count as part of the key. Say what each is, "
            f"as in --measure {argument(suspects[0] + '=sum')}, =mean or =median, leave it out "
            "with --ignore, or name the keys with --key."
        )


def _looks_like_measure(table: Table, column: Column) -> bool:
    if column.index is None or column.element or not is_numeric(table, column):
        return False
    return is_statistic(column.name) or any(map(_FRACTION.search, table.sample_of(column)))


def _distinct_keys_sql(join: Join, side: NormalizedScan) -> str:
    keys = ", ".join(f"CAST({name} AS STRING) AS {name}" for name in join.columns.keys)
    return f"SELECT DISTINCT {keys} FROM ({side.sql()})"


def _first_key(join: Join, side: NormalizedScan) -> Sequence[object]:
    order = ", ".join(join.columns.keys)
    return side.job.engine.rows(f"{_distinct_keys_sql(join, side)} ORDER BY {order} LIMIT 1")[0]


def _near_misses(join: Join) -> tuple[int, str]:
    """The number of keys that would match but for case or spacing, and an example for a message."""
    keys = join.columns.keys
    engine = join.release.job.engine
    if all(map(join.release.is_integer, keys)):
        return 0, ""

    def folded(label: str) -> str:
        return engine.without(f"lower(coalesce({label}, ''))", _SPACING)

    released = _distinct_keys_sql(join, join.release)
    true = _distinct_keys_sql(join, join.truth)
    nearly_equal = " AND ".join(f"{folded(f'r.{key}')} = {folded(f't.{key}')}" for key in keys)
    columns = ", ".join([f"r.{key}" for key in keys] + [f"t.{key}" for key in keys])
    rows = engine.rows(
        f"""SELECT count(*) OVER (), {columns}
        FROM (({released}) EXCEPT ({true})) r JOIN ({true}) t ON {nearly_equal}
        ORDER BY {columns} LIMIT 1"""
    )
    if not rows:
        return 0, ""
    count, *both_keys = rows[0]
    return count, _contrast(both_keys[: len(keys)], both_keys[len(keys) :])


def _contrast(released_key: Sequence[object], true_key: Sequence[object]) -> str:
    released = listed(quoted(part or "") for part in released_key)
    true = listed(quoted(part or "") for part in true_key)
    return f": the release has {released} where the truth has {true}"
