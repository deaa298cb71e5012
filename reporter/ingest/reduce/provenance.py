"""Writes down how the input was read, leaving out anything that could name a query."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import digits

from reporter.ingest.job import Job
from reporter.ingest.reduce.results import ReducedTable
from reporter.ingest.schema.column_map import ColumnMap
from reporter.ingest.schema.constants import PARTITION
from reporter.ingest.schema.noise import stated_columns
from reporter.ingest.schema.patterns import VARIABLE
from reporter.ingest.schema.places import PLACES
from reporter.ingest.table import Column, Origin, Table
from reporter.ingest.wording import listed
from reporter.tallies.reading import ColumnUse, Inference, Layout, Reading, Source

MOST_LISTED_VALUES = 6  # of those that were taken from paths or headers

# The mappings under which each input was read. Most have one.
_Mappings = dict[Table, list[ColumnMap]]


def describe_inputs(
    tables: Sequence[ReducedTable], hashes: Mapping[Origin, str]
) -> tuple[tuple[Source, ...], Reading]:
    """The files and frames that were read, and the account of how."""
    sources: list[Source] = []
    layouts: list[Layout] = []
    near_miss_keys = 0
    for reduced in tables:
        mappings = _mappings_of(reduced)
        inputs = _input_sources(reduced, mappings, hashes)
        # Tables may share a truth, and totals a map.
        known = {source for source in sources if source.sha256}
        for source in [*inputs.values(), *_map_sources(reduced, hashes)]:
            if source not in known:
                sources.append(source)
        layouts += _layouts(reduced, mappings, inputs)
        near_miss_keys += sum(reduction.near_miss_keys for reduction in reduced.reductions)

    reading = Reading(
        engine=tables[0].job.engine.name,
        layouts=tuple(layouts),
        unused_columns=_unused_columns(layouts),
        near_miss_keys=near_miss_keys,
    )
    return tuple(sources), reading


def _mappings_of(reduced: ReducedTable) -> _Mappings:
    mappings: _Mappings = {}
    for group in reduced.groups + reduced.truth_groups:
        for table in group.tables:
            mappings.setdefault(table, []).append(group.mapping)
    return mappings


def _input_sources(
    reduced: ReducedTable, mappings: _Mappings, hashes: Mapping[Origin, str]
) -> dict[Table, Source]:
    """The record of each input, by name and with the truth last, however they were given."""
    row_counts: dict[Table, int] = {}
    for reduction in reduced.reductions:
        row_counts.update(reduction.row_counts)
    sources = {}
    for table in mappings:
        name = _name_without_keys(table, mappings[table][0])
        origin = table.origin
        sources[table] = Source(name, hashes.get(origin), row_counts[table], origin.is_truth)

    def sort_key(table: Table) -> tuple[bool, str, str]:
        source = sources[table]
        return source.is_truth, source.name, source.sha256 or ""

    return {table: sources[table] for table in sorted(sources, key=sort_key)}


def _map_sources(reduced: ReducedTable, hashes: Mapping[Origin, str]) -> list[Source]:
    sources = []
    for reduction in reduced.reductions:
        for table, rows in reduction.map_rows.items():
            sources.append(Source(table.origin.name, hashes.get(table.origin), rows, is_map=True))
    return list(dict.fromkeys(sources))


def _name_without_keys(table: Table, mapping: ColumnMap) -> str:
    """The input's name. A partition folder that holds a key would give a query's name away."""
    keys = {column.name for column in mapping.keys.values() if column.taken_from == PARTITION}
    *folders, file = table.origin.name.split("/")
    shown = []
    for folder in folders:
        column_name = folder.split("=")[0]
        shown.append(f"{column_name}=…" if column_name in keys else folder)
    return "/".join([*shown, file])


def _layouts(
    reduced: ReducedTable, mappings: _Mappings, sources: Mapping[Table, Source]
) -> list[Layout]:
    """A layout for each group of inputs that were read alike."""
    alike = defaultdict(list)
    for table in sources:
        layout = _layout_without_sources(reduced, table, mappings[table][0])
        alike[layout, tuple(table.constants)].append(table)

    layouts = []
    for (layout, _), tables in alike.items():
        names = tuple(sources[table].name for table in tables)
        inferences = layout.inferences + _values_taken(tables, mappings[tables[0]], reduced.job)
        layouts.append(replace(layout, sources=names, inferences=inferences))
    return layouts


def _layout_without_sources(reduced: ReducedTable, table: Table, mapping: ColumnMap) -> Layout:
    inferences = table.inferences + mapping.inferences
    if mapping.shape == "truth" or "true_answer" in mapping.roles:
        for reduction in reduced.reductions:
            inferences += reduction.inferences
    return Layout(
        sources=(),
        format=table.format,
        shape=mapping.shape,
        columns=_column_uses(table, mapping, reduced.job),
        inferences=inferences,
        table=reduced.table_name,
    )


def _column_uses(table: Table, mapping: ColumnMap, job: Job) -> tuple[ColumnUse, ...]:
    """The input's columns in their order, each with what it was used for."""
    if table.array_shape is not None:
        role = "true_answer" if mapping.shape == "truth" else "noisy_answer"
        return (ColumnUse("values", role),)

    columns = list(table.columns)
    for column in table.constants:
        if column.taken_from == PARTITION or column in (*PLACES, VARIABLE):
            columns.append(column)
    # The names of paired columns hold keys, so their pattern stands for them.
    paired: set[Column] = set()
    patterns = []
    for role, matches in mapping.paired.items():
        paired.update(matches.values())
        patterns.append(ColumnUse(stated_columns(job.options)[role], role))

    uses = _use_by_column(mapping)
    shown = [column for column in columns if column in uses and column not in paired]
    return (*(ColumnUse(column.label, uses[column]) for column in shown), *patterns)


def _use_by_column(mapping: ColumnMap) -> dict[Column, str]:
    """Where a column has several uses, the one that is set last here counts."""
    uses = dict.fromkeys(mapping.unassigned, "unused")
    uses |= dict.fromkeys(mapping.ignored, "ignored")
    uses |= dict.fromkeys(mapping.row_numbers, "row_number")
    uses |= dict.fromkeys(mapping.wide, "noisy_answer")
    uses |= {column.whole: "by" for column in mapping.by.values()}
    uses |= {column.whole: "key" for column in mapping.keys.values()}
    uses |= {column: role for role, column in mapping.roles.items()}
    uses |= {mapping.roles[role].whole: role.rstrip(digits) for role in mapping.measures}
    uses |= {column.whole: "noisy_measures" for column in mapping.roles.values() if column.metric}
    return uses


def _values_taken(
    tables: list[Table], mappings: list[ColumnMap], job: Job
) -> tuple[Inference, ...]:
    """Notes on the roles whose values came from no cell, but from paths, headers or a sum."""
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    for mapping in mappings:
        for role, column in mapping.roles.items():
            if column.taken_from and role != "query":
                taken = mapping.stack.get(column) or [table.constants[column] for table in tables]
                values[role, column.taken_from] += map(str, taken)

    inferences = []
    for (role, taken_from), texts in values.items():
        distinct = listed(dict.fromkeys(texts), MOST_LISTED_VALUES)
        inferences.append(Inference(role, distinct, taken_from))
    if job.options.scale == "sum" and "true_answer" in mappings[0].roles:
        inferences.append(Inference("scale", "the sum of the true counts", "--scale sum"))
    return tuple(inferences)


def _unused_columns(layouts: Sequence[Layout]) -> tuple[str, ...]:
    names = []
    for layout in layouts:
        names += [use.name for use in layout.columns if use.role == "unused"]
    return tuple(dict.fromkeys(names))
