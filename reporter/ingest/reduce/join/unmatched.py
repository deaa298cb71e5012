"""Looks into the keys that a join left unmatched, to refuse the input or to give a hint."""

import re
from collections.abc import Sequence

from reporter.errors import InputError
from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.join.match import Join
from reporter.ingest.schema.columns import is_numeric
from reporter.ingest.vocabulary.roles import is_statistic
from reporter.ingest.wording import argument, counted, listed, quoted

_FRACTION = re.compile(r"[.,]0*[1-9]")


def has_unmatched_on_both_sides(engine: Engine, summed: str) -> bool:
    [(invented, dropped)] = engine.rows(
        f"SELECT NOT min(expected), min(source) < 0 FROM ({summed})"
    )
    return bool(invented and dropped)


def check_matches(join: Join, summed: str) -> tuple[int, tuple[str, ...]]:
    """The number of keys that nearly match, and a hint if there are any.

    `summed` is the reduction of the join, with `source`, `expected` and `answers`.
    """
    release, engine = join.release, join.release.job.engine
    outcomes = engine.rows(f"SELECT DISTINCT source, expected FROM ({summed})")
    matched = {release.tables[source] for source, known in outcomes if known and source >= 0}
    count, example = 0, ""
    if has_unmatched_on_both_sides(engine, summed):
        _refuse_measures_as_keys(join, summed)
        count, example = _near_misses(join)
    for group in release.groups:
        filled = [table for table in group.tables if join.row_counts[table]]
        if filled and matched.isdisjoint(filled):
            first = f"ORDER BY {', '.join(join.names.keys)} LIMIT 1"
            example = example or _contrast(
                *(engine.rows(f"{keys} {first}")[0] for keys in _distinct_keys(join))
            )
            raise InputError(
                f"No key of {filled[0].origin} is in {join.truth.tables[0].origin}{example}. "
                f"Write the keys alike{', or choose fewer with --key' * (len(release.keys) > 1)}."
            )
    hint = (
        f"{counted(count, 'key')} did not match only because of case or spacing, and "
        f"count{'s' * (count == 1)} as both dropped and invented{example}."
    )
    return count, (hint,) if count else ()


def _refuse_measures_as_keys(join: Join, summed: str) -> None:
    """A sum or a mean that nobody named is in both files, and matches here and there by chance."""
    held = [join.release.holding(key)[0] for key in join.release.keys]
    suspects = [
        column.label
        for table, column in held
        if column.index is not None and not column.element and is_numeric(table, column)
        if is_statistic(column.name) or any(map(_FRACTION.search, table.sample_of(column)))
    ]
    if join.release.job.options.key or not 0 < len(suspects) < len(held):
        return
    [(matched, released)] = join.release.job.engine.rows(
        f"""SELECT sum(CASE WHEN expected THEN answers ELSE 0 END), sum(answers)
        FROM ({summed}) WHERE source >= 0"""
    )
    if 2 * matched < released:
        raise InputError(
            f"{held[0][0].origin}: most rows have no match in the truth, since "
            f"{listed(map(quoted, suspects))} would count as part of the key. Say what each is, "
            f"as in --measure {argument(suspects[0] + '=sum')} or =mean, leave it out with "
            "--ignore, or name the keys with --key."
        )


def _distinct_keys(join: Join) -> list[str]:
    keys = ", ".join(f"CAST({name} AS STRING) AS {name}" for name in join.names.keys)
    return [f"SELECT DISTINCT {keys} FROM ({side.sql()})" for side in (join.release, join.truth)]


def _near_misses(join: Join) -> tuple[int, str]:
    """Their number, and an example to put in a message."""
    keys, engine = join.names.keys, join.release.job.engine
    if all(map(join.release.is_integer, keys)):
        return 0, ""
    ours, theirs = _distinct_keys(join)

    def folded(side: str, name: str) -> str:
        return engine.without(f"lower(coalesce({side}.{name}, ''))", "[\\s\u00a0\u200b]")

    columns = ", ".join(f"{side}.{name}" for side in "rt" for name in keys)
    rows = engine.rows(
        f"""SELECT count(*) OVER (), {columns}
        FROM (({ours}) EXCEPT ({theirs})) r JOIN ({theirs}) t
            ON {" AND ".join(f"{folded('r', key)} = {folded('t', key)}" for key in keys)}
        ORDER BY {columns} LIMIT 1"""
    )
    if not rows:
        return 0, ""
    count, *pair = rows[0]
    return count, _contrast(pair[: len(keys)], pair[len(keys) :])


def _contrast(ours: Sequence[object], theirs: Sequence[object]) -> str:
    release, truth = (listed(quoted(part or "") for part in key) for key in (ours, theirs))
    return f": the release has {release} where the truth has {truth}"
