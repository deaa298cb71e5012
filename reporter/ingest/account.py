"""Writes down how the input was read, leaving out anything that could name a query."""

from dataclasses import replace

from reporter.ingest.job import Job
from reporter.ingest.planning.constants import PARTITION
from reporter.ingest.planning.plan import Part, Plan
from reporter.ingest.reading import ColumnUse, Inference, Layout, Reading, Source
from reporter.ingest.table import Column, Table
from reporter.ingest.wording import listed


def account(parts: list[Part], job: Job) -> tuple[tuple[Source, ...], Reading]:
    plans: dict[Table, list[Plan]] = {}
    for part in parts:
        for table in part.tables:
            plans.setdefault(table, []).append(part.plan)
    sources = {
        table: Source(
            _name(table, its[0]), table.origin.sha256, job.row_counts[table], table.origin.is_truth
        )
        for table, its in plans.items()
    }
    tables = sorted(
        sources, key=lambda t: (t.origin.is_truth, sources[t].name, t.origin.sha256 or "")
    )
    alike: dict[tuple[Layout, tuple[Column, ...]], list[Table]] = {}
    for table in tables:
        plan = plans[table][0]
        inferences = (*table.inferences, *plan.inferences)
        layout = Layout((), table.format, plan.shape, _uses(table, plan), inferences)
        alike.setdefault((layout, tuple(table.constants)), []).append(table)
    layouts = tuple(
        replace(
            layout,
            sources=tuple(sources[table].name for table in group),
            inferences=layout.inferences + _from_paths(group, plans[group[0]], job),
        )
        for (layout, _), group in alike.items()
    )
    unused = {use.name: 0 for layout in layouts for use in layout.columns if use.role == "unused"}
    reading = Reading(job.engine.name, layouts, tuple(unused), job.near_miss_keys)
    return tuple(sources[table] for table in tables), reading


def _name(table: Table, plan: Plan) -> str:
    """A partition folder that holds a key would give a query's name away."""
    keys = {column.name for column in plan.keys.values() if column.taken_from == PARTITION}
    *folders, file = table.origin.name.split("/")
    hidden = [f"{key}=…" if (key := name.split("=")[0]) in keys else name for name in folders]
    return "/".join([*hidden, file])


def _uses(table: Table, plan: Plan) -> tuple[ColumnUse, ...]:
    if table.array_shape is not None:
        return (ColumnUse("values", "true_answer" if plan.shape == "truth" else "noisy_answer"),)
    uses = dict.fromkeys(plan.free, "unused") | plan.aside
    uses |= dict.fromkeys(plan.wide, "noisy_answer")
    for use, columns in (("by", plan.by), ("key", plan.keys)):
        uses |= {replace(column, element=None): use for column in columns.values()}
    uses |= {column: role for role, column in plan.roles.items()}
    partitions = [column for column in table.constants if column.taken_from == PARTITION]
    return tuple(ColumnUse(c.label, uses[c]) for c in [*table.columns, *partitions] if c in uses)


def _from_paths(tables: list[Table], plans: list[Plan], job: Job) -> tuple[Inference, ...]:
    found: dict[tuple[str, str], dict[str, None]] = {}
    for plan in plans:
        for role, column in plan.roles.items():
            if column.taken_from:
                origin = (
                    "the columns' names" if "column" in column.taken_from else column.taken_from
                )
                values = dict.fromkeys(table.constants[column] for table in tables)
                found.setdefault((role, origin), {}).update(values)
    inferences = [
        Inference(role, listed(values, 6), origin) for (role, origin), values in found.items()
    ]
    if job.options.scale == "sum" and "true_answer" in plans[0].roles:
        inferences.append(Inference("scale", "the sum of the true counts", "--scale sum"))
    return tuple(inferences)
