"""The tables of a release: which inputs make each, and which measures and derivations it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reporter.errors import InputError
from reporter.ingest.options import InputOptions
from reporter.ingest.schema.measures import has_measure, no_such_measure
from reporter.ingest.schema.places import table_name
from reporter.ingest.table import Table
from reporter.ingest.vocabulary.roles import COUNT_NAMES, header_key, role_of
from reporter.ingest.wording import listed, nearest, quoted
from reporter.tallies.request import TallyRequest


@dataclass(frozen=True)
class OpenTable:
    name: str | None
    inputs: list[Table]
    truths: list[Table]
    options: InputOptions


def split_by_name(whole: OpenTable) -> list[OpenTable]:
    """Folders whose files pair by name, and have different keys, hold a table in each pair."""
    every = whole.inputs + whole.truths
    if whole.name or whole.options.key or not whole.truths or len(every) < 4:
        return [whole]
    pairs: dict[str, OpenTable] = {}
    for table in every:
        name = table_name(table)
        pair = pairs.setdefault(name, OpenTable(name, [], [], whole.options))
        (pair.truths if table.origin.is_truth else pair.inputs).append(table)
    ignored = set(map(header_key, whole.options.ignore))
    if len({_keys(pair) - ignored for pair in pairs.values() if pair.inputs and pair.truths}) < 2:
        return [whole]
    for name, pair in pairs.items():
        if not (pair.inputs and pair.truths):
            raise InputError(
                f"{(pair.inputs or pair.truths)[0].origin} has no partner named {quoted(name)} "
                f"{'among the true counts' if pair.inputs else 'in the release'}, as the other "
                "tables have. Add it, or list the tables under [[tables]] in a configuration."
            )
    return [pairs[name] for name in sorted(pairs)]


def _keys(pair: OpenTable) -> frozenset[str]:
    ours, theirs = (
        {header_key(c.name) for t in side for c in t.columns if not role_of(c.name)}
        for side in (pair.inputs, pair.truths)
    )
    return frozenset(ours & theirs) - COUNT_NAMES


def with_own_measures(tables: Sequence[OpenTable]) -> list[OpenTable]:
    """Of several tables, each has the measures that it has a column for."""
    if len(tables) == 1:
        return list(tables)
    own = [
        {
            name: kind
            for name, kind in one.options.measure.items()
            if any(has_measure(t, name, kind, is_joined=bool(one.truths)) for t in one.inputs)
        }
        for one in tables
    ]
    for name in (name for one in tables for name in one.options.measure):
        if not any(name in measures for measures in own):
            raise no_such_measure([table for one in tables for table in one.inputs], name)
    return [
        replace(one, options=one.options.model_copy(update={"measure": measures}))
        for one, measures in zip(tables, own, strict=True)
    ]


def check_sources(asked: TallyRequest, published: Sequence[str | None]) -> None:
    """A total may add up an earlier total; only a ranking may be of shares."""
    known = [name for name in published if name]
    for section, entries in asked.derivations.items():
        added: list[str] = []
        for entry in entries:
            place = f"{section} {quoted(entry.name)}"
            if entry.table is None and len(published) > 1:
                raise InputError(
                    f"{place}: say which table it is of: {listed(map(quoted, known))}."
                )
            if entry.table is not None and entry.table not in known:
                raise InputError(
                    f"{place}: table {quoted(entry.table)} is none that it could be worked out "
                    f"from. {nearest(entry.table, known)}"
                )
            if entry.name in [*added, *(known if section != "rankings" else ())]:
                raise InputError(f"{place}: that name is taken. Give each a name of its own.")
            (known if section == "totals" else added).append(entry.name)
        known += added
