"""Plans every table, and groups those that can be scanned together."""

from collections.abc import Callable, Iterator
from copy import deepcopy

from reporter.errors import InputError
from reporter.ingest.job import Job
from reporter.ingest.names import budgets_in, telling_names, trial_in
from reporter.ingest.options import InputOptions
from reporter.ingest.planning.columns import all_columns, find, labels_of, named_in, subgroup_names
from reporter.ingest.planning.constants import add_from_names, add_partitions, one_per_budget
from reporter.ingest.planning.decimals import declare_plain_numbers, settle_numbers
from reporter.ingest.planning.pairing import (
    borrow_names,
    pair_keys,
    plan_side,
    refuse_doubtful_header,
)
from reporter.ingest.planning.plan import Part, Plan
from reporter.ingest.planning.positions import add_positions, match_by_position
from reporter.ingest.planning.shapes import plan_alone
from reporter.ingest.planning.totals import refuse_totals, total_label
from reporter.ingest.table import CsvFile, ParquetFile, Table
from reporter.ingest.wording import quoted

Planned = list[tuple[Table, Plan]]


def plan_parts(tables: list[Table], truths: list[Table], job: Job) -> tuple[list[Part], list[Part]]:
    """The parts of the input, and those of the truth."""
    options = job.options
    add_partitions(tables + truths, options)
    if truths:
        planned, true = _plan_join(tables, truths, job)
    else:
        _check_named_columns(tables, options)
        planned, true = _plan_each(tables, lambda table: plan_alone(table, options)), []
    for table, plan in planned:
        add_from_names(table, plan, options)
        _check_complete(table, plan, true[0][1] if true else Plan(), options)
    if _named_apart(truths):
        for table, plan in true:
            add_from_names(table, plan, InputOptions())
    for table, plan in planned + true:
        settle_numbers(table, plan, job)
        declare_plain_numbers(table, plan, job)
    total_is_released = bool(true) and any(map(total_label, tables)) and options.scale != "sum"
    for table, plan in planned + ([] if total_is_released else true):
        refuse_totals(table, plan)
    return _group(planned), _group(true)


def _plan_each(tables: list[Table], make: Callable[[Table], Plan]) -> Planned:
    """Tables with the same columns share a plan, made from the first of them that has rows."""
    alike: dict[object, list[Table]] = {}
    for table in tables:
        alike.setdefault((table.columns, tuple(table.constants), table.has_header), []).append(
            table
        )
    planned = []
    for group in alike.values():
        plan = make(_model(group))
        planned += [(table, deepcopy(plan)) for table in group]
    return planned


def _model(tables: list[Table]) -> Table:
    return next((table for table in tables[:-1] if table.sample), tables[-1])


def _plan_join(releases: list[Table], truths: list[Table], job: Job) -> tuple[Planned, Planned]:
    options = job.options
    _check_named_columns(releases + truths, options)
    if all(match_by_position(release, _model(truths)) for release in releases):
        releases, truths = add_positions(releases, truths, job)
    truth, release = _model(truths), _model(releases)
    sides = [(table, truth) for table in releases] + [(table, release) for table in truths]
    for table, other in sides:
        refuse_doubtful_header(table, other)
    for table, other in sides:
        borrow_names(table, other)

    def pair(release: Table, truth: Table) -> tuple[Plan, Plan]:
        plan = plan_side(release, options, all_columns(truth))
        truth_plan = plan_side(truth, options, all_columns(release))
        pair_keys(release, plan, truth, truth_plan, options)
        return plan, truth_plan

    planned = _plan_each(releases, lambda table: pair(table, truth)[0])
    true = _plan_each(truths, lambda table: pair(release, table)[1])
    first, model = planned[0]
    for table, plan in planned + true:
        if plan.keys.keys() != model.keys.keys():
            raise InputError(
                f"{first.origin.shown} is joined on {labels_of(list(model.keys.values()))} but "
                f"{table.origin.shown} on {labels_of(list(plan.keys.values()))}. Give every file "
                "the same keys, or choose them with --key."
            )
        plan.keys = {name: plan.keys[name] for name in true[0][1].keys if name in plan.keys}
    return planned, true


def _check_named_columns(tables: list[Table], options: InputOptions) -> None:
    columns = list({c.label: c for table in tables for c in all_columns(table)}.values())
    for option, name in named_in(options):
        if not find(columns, name):
            raise InputError(
                f"{option} names {quoted(name)}, but {tables[0].origin.shown} has no such column. "
                f"The columns are {labels_of(columns)}."
            )


def _check_complete(table: Table, plan: Plan, truth: Plan, options: InputOptions) -> None:
    shown = table.origin.shown
    if options.scale is None and "scale" not in plan.roles | truth.roles:
        offer = ", or use --scale sum if each record is in exactly one group"
        raise InputError(
            f"{shown} does not give the scale, the number of records in the dataset. Give it with "
            f"--scale N or --column scale=NAME{'' if plan.shape == 'errors' else offer}."
        )
    for name in subgroup_names(options):
        if name not in plan.by | truth.by:
            raise InputError(f"{shown} has no column {quoted(name)} for --by. Add it to the file.")


def _named_apart(truths: list[Table]) -> bool:
    """A truth's name counts only if it tells several apart, as in true_run1 and true_run2."""

    def told(table: Table) -> Iterator[object]:
        for name, _ in telling_names(table.origin):
            yield from [*budgets_in(name, table.origin.shown), trial_in(name)]

    return len(truths) > 1 and len({frozenset(told(table)) - {None} for table in truths}) > 1


def _group(planned: Planned) -> list[Part]:
    parts: dict[object, Part] = {}
    for table, whole in planned:
        storage = table.storage
        stored: object = type(storage) if isinstance(storage, ParquetFile) else storage
        if isinstance(storage, CsvFile):
            stored = storage.delimiter, storage.has_header, storage.staged
        for plan in one_per_budget(table, whole):
            parts.setdefault((stored, table.columns, repr(plan)), Part(plan, [])).tables.append(
                table
            )
    return list(parts.values())
