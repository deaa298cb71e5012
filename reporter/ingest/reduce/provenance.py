"""Writes down how the input was read, leaving out anything that could name a query."""

from collections.abc import Mapping
from dataclasses import replace

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.options import stated_roles
from reporter.ingest.reading import ColumnUse, Inference, Layout, Reading, Source
from reporter.ingest.reduce.settings import PartialTallies
from reporter.ingest.schema.column_map import ColumnMap, ScanGroup
from reporter.ingest.schema.constants import PARTITION
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.places import PLACES
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.wording import listed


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
    groups: list[ScanGroup], partials: list[PartialTallies], hashes: Mapping[Origin, str], job: Job
) -> tuple[tuple[Source, ...], Reading]:
    maps: dict[Table, list[ColumnMap]] = {}
    for group in groups:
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
    alike: dict[tuple[Layout, tuple[Column, ...]], list[Table]] = {}
    for table in tables:
        mapping = maps[table][0]
        inferences = table.inferences + mapping.inferences
        inferences += joining if mapping.shape == "truth" else ()
        layout = Layout((), table.format, mapping.shape, _uses(table, mapping, job), inferences)
        alike.setdefault((layout, tuple(table.constants)), []).append(table)
    layouts = tuple(
        replace(
            layout,
            sources=tuple(sources[table].name for table in group),
            inferences=layout.inferences + _from_paths(group, maps[group[0]], job),
        )
        for (layout, _), group in alike.items()
    )
    unused = {use.name: 0 for layout in layouts for use in layout.columns if use.role == "unused"}
    near_misses = sum(partial.near_miss_keys for partial in partials)
    reading = Reading(job.engine.name, layouts, tuple(unused), near_misses)
    return tuple(sources[table] for table in tables), reading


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
        uses |= {replace(column, element=None): use for column in columns.values()}
    uses |= {column: role for role, column in mapping.roles.items()}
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
