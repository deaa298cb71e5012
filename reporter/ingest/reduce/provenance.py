"""Writes down how the input was read, leaving out anything that could name a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import digits

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import stated_roles
from reporter.ingest.reduce.results import Reduction
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.schema.constants import PARTITION
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.places import PLACES
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.wording import listed
from reporter.tallies.reading import ColumnUse, Inference, Layout, Reading, Source


@dataclass(frozen=True)
class ReadTable:
    groups: list[ScanGroup]
    truth: list[ScanGroup]
    reductions: list[Reduction]
    job: Job


def refuse_copies(groups: list[ScanGroup], hashes: Mapping[Origin, str]) -> None:
    """Where nothing names a query or a trial, a copy of a file would pass for more evidence."""
    for group in groups:
        seen: dict[object, Origin] = {}
        for table in group.tables:
            origin = table.origin
            twin = seen.setdefault((hashes.get(origin), *table.constants.values()), origin)
            if twin is not origin and origin in hashes and not origin.in_folder and table.sample:
                raise InputError(f"{origin} is a copy of {twin}. Leave one out.")


def describe_inputs(
    read: Sequence[ReadTable], hashes: Mapping[Origin, str]
) -> tuple[tuple[Source, ...], Reading]:
    sources: list[Source] = []
    layouts: list[Layout] = []
    for table in read:
        own, its_layouts = _describe(table, hashes)
        # Tables may share a truth, and totals a map.
        known = {source for source in sources if source.sha256}
        sources += [source for source in own if source not in known]
        layouts += its_layouts
    unused = {use.name: 0 for layout in layouts for use in layout.columns if use.role == "unused"}
    near_misses = sum(one.near_miss_keys for table in read for one in table.reductions)
    return tuple(sources), Reading(
        read[0].job.engine.name, tuple(layouts), tuple(unused), near_misses
    )


def _describe(
    read: ReadTable, hashes: Mapping[Origin, str]
) -> tuple[list[Source], tuple[Layout, ...]]:
    job, partials = read.job, read.reductions
    maps: dict[Table, list[ColumnMap]] = {}
    for group in read.groups + read.truth:
        for table in group.tables:
            maps.setdefault(table, []).append(group.mapping)
    rows = {table: count for partial in partials for table, count in partial.row_counts.items()}
    sources = {
        t: Source(_name(t, maps[t][0]), hashes.get(t.origin), rows[t], t.origin.is_truth)
        for t in maps
    }
    tables = sorted(
        maps, key=lambda t: (t.origin.is_truth, sources[t].name, sources[t].sha256 or "")
    )
    joining = tuple(found for partial in partials for found in partial.inferences)
    name = partials[0].partials[0].settings[0].table
    alike: dict[tuple[Layout, tuple[Column, ...]], list[Table]] = {}
    for table in tables:
        mapping = maps[table][0]
        inferences = table.inferences + mapping.inferences
        inferences += joining if mapping.shape == "truth" else ()
        layout = Layout(
            (), table.format, mapping.shape, _uses(table, mapping, job), inferences, name
        )
        alike.setdefault((layout, tuple(table.constants)), []).append(table)
    layouts = tuple(
        replace(
            layout,
            sources=tuple(sources[table].name for table in group),
            inferences=layout.inferences + _from_paths(group, maps[group[0]], job),
        )
        for (layout, _), group in alike.items()
    )
    key_maps = dict.fromkeys(
        Source(table.origin.name, hashes.get(table.origin), length, is_map=True)
        for one in partials
        for table, length in one.map_rows.items()
    )
    return [*(sources[table] for table in tables), *key_maps], layouts


def _name(table: Table, mapping: ColumnMap) -> str:
    """A partition folder that holds a key would give a query's name away."""
    keys = {column.name for column in mapping.keys.values() if column.taken_from == PARTITION}
    *folders, file = table.origin.name.split("/")
    hidden = [f"{key}=…" if (key := name.split("=")[0]) in keys else name for name in folders]
    return "/".join([*hidden, file])


def _uses(table: Table, mapping: ColumnMap, job: Job) -> tuple[ColumnUse, ...]:
    if table.array_shape is not None:
        return (ColumnUse("values", "true_answer" if mapping.shape == "truth" else "noisy_answer"),)
    uses = dict.fromkeys(mapping.unassigned, "unused") | dict.fromkeys(mapping.ignored, "ignored")
    uses |= dict.fromkeys(mapping.row_numbers, "row_number")
    uses |= dict.fromkeys(mapping.wide, "noisy_answer")
    for use, columns in (("by", mapping.by), ("key", mapping.keys)):
        uses |= {column.whole: use for column in columns.values()}
    uses |= {column: role for role, column in mapping.roles.items()}
    for role in mapping.measures:
        uses[mapping.roles[role].whole] = role.rstrip(digits)
    uses |= {column.whole: "noisy_measures" for column in mapping.roles.values() if column.metric}
    added = [c for c in table.constants if c.taken_from == PARTITION or c in (*PLACES, VARIABLE)]
    # The names of paired columns hold keys, so their pattern stands for them.
    paired = {column for each in mapping.paired.values() for column in each.values()}
    patterns = [ColumnUse(stated_roles(job.options)[role], role) for role in mapping.paired]
    listing = [c for c in [*table.columns, *added] if c in uses and c not in paired]
    return (*(ColumnUse(column.label, uses[column]) for column in listing), *patterns)


def _from_paths(tables: list[Table], maps: list[ColumnMap], job: Job) -> tuple[Inference, ...]:
    found: dict[tuple[str, str], dict[str, None]] = {}
    for mapping in maps:
        for role, column in mapping.roles.items():
            if column.taken_from and role != "query":
                values = mapping.stack.get(column) or [table.constants[column] for table in tables]
                each = found.setdefault((role, column.taken_from), {})
                each.update(dict.fromkeys(map(str, values)))
    inferences = [Inference(role, listed(each, 6), where) for (role, where), each in found.items()]
    if job.options.scale == "sum" and "true_answer" in maps[0].roles:
        inferences.append(Inference("scale", "the sum of the true counts", "--scale sum"))
    return tuple(inferences)
