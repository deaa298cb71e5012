"""Tells the shapes that stand alone apart: answers, wide and errors."""

from reporter.errors import InputError
from reporter.ingest.numerals import is_number
from reporter.ingest.options import InputOptions
from reporter.ingest.planning.columns import (
    all_columns,
    assign,
    infer,
    is_nameless,
    labels_of,
    two_candidates,
)
from reporter.ingest.planning.plan import Plan
from reporter.ingest.roles import (
    COUNT_NAMES,
    ERROR_FIGURES,
    MEAN_ERRORS,
    MEASURE_NAME,
    SEED_NAMES,
    normal,
)
from reporter.ingest.table import NUMBER_KINDS, Table

ANSWERS = ("true_answer", "noisy_answer")


def plan_alone(table: Table, options: InputOptions) -> Plan:
    plan = assign(table, options, is_joined=False)
    _complete_pair(plan)
    if "true_answer" in plan.roles and ("noisy_answer" in plan.roles or plan.wide):
        _plan_answers(table, plan, options)
    elif plan.roles.keys() & MEAN_ERRORS:
        _plan_errors(table, plan, options)
    else:
        raise _no_shape(table, plan)
    return plan


def _complete_pair(plan: Plan) -> None:
    """Beside "noisy_count", a plain "count" is the true one, and the other way round."""
    missing = [role for role in ANSWERS if role not in plan.roles]
    if plan.wide:
        missing = [role for role in missing if role == "true_answer"]
    counts = [column for column in plan.free if normal(column.name) in COUNT_NAMES]
    if len(missing) == len(counts) == 1:
        infer(plan, missing[0], counts[0], "the other column of counts")


def prepare_answers(table: Table, plan: Plan) -> None:
    """What every shape with answers has in common."""
    plan.free += [plan.roles.pop(role) for role in ERROR_FIGURES if role in plan.roles]
    seeds = [column for column in plan.free if normal(column.name) in SEED_NAMES]
    if "trial" not in plan.roles and len(seeds) == 1:
        infer(plan, "trial", seeds[0], "a seed, with no trial column")
    if plan.wide and "noisy_answer" in plan.roles:
        raise two_candidates(table, "noisy_answer", [plan.roles["noisy_answer"], *plan.wide])
    if plan.wide and (stated := [plan.roles[r] for r in ("epsilon", "rho") if r in plan.roles]):
        raise InputError(
            f"{table.origin.shown}: both {labels_of(stated)} and {labels_of(plan.wide)} give a "
            "budget. Leave one out with --ignore."
        )
    if "query" in plan.roles:
        plan.keys = {"query": plan.roles["query"]} | plan.keys


def could_be_key(name: str) -> bool:
    name = normal(name)
    return not (MEASURE_NAME.fullmatch(name) or name in SEED_NAMES)


def _plan_answers(table: Table, plan: Plan, options: InputOptions) -> None:
    plan.shape = "wide" if plan.wide else "answers"
    keys = [column for column in plan.free if could_be_key(column.name)]
    prepare_answers(table, plan)
    if not plan.keys and not options.key:
        plan.keys = {column.label: plan.take(column) for column in keys}
    # In one order, so that a query is the same query in files whose columns are not.
    plan.keys = dict(
        sorted(plan.keys.items(), key=lambda item: (item[0] != "query", normal(item[0])))
    )


def _plan_errors(table: Table, plan: Plan, options: InputOptions) -> None:
    plan.shape = "dpbench" if table.is_dpbench else "errors"
    if options.scale == "sum":
        raise InputError(
            f"{table.origin.shown} has errors but no true counts for --scale sum to add up. "
            "Give the number of records with --scale N."
        )
    per_query = [plan.roles.pop("query")] if "query" in plan.roles else []
    plan.free += [plan.roles.pop(role) for role in ANSWERS if role in plan.roles]
    plan.free += [*per_query, *plan.keys.values(), *plan.wide]
    plan.keys, plan.wide = {}, []
    texts = [
        column
        for column in plan.free
        if column.kind not in NUMBER_KINDS and not all(map(is_number, table.sample_of(column)))
    ]
    if texts and not texts[0].name and "dataset" not in plan.roles and not options.dataset:
        infer(plan, "dataset", texts.pop(0), "the rows' labels")
    if "trial" not in plan.roles:
        plan.labels = list(dict.fromkeys(texts + per_query))


def _no_shape(table: Table, plan: Plan) -> InputError:
    shown = table.origin.shown
    if table.array_shape is not None or is_nameless(table):
        return InputError(
            f"{shown} has no column names. If it holds released counts, give the true counts "
            "with --truth; otherwise add a header such as query,true_answer,noisy_answer."
        )
    has = f"Its columns are {labels_of(all_columns(table))}."
    if "true_answer" in plan.roles:
        return InputError(
            f"{shown} has no noisy_answer column. {has} Name it with --column noisy_answer=NAME."
        )
    return InputError(
        f"{shown} has no true_answer or mean_abs_error column. {has} For a release, give the true "
        "counts with --truth FILE; otherwise name the columns, as in --column true_answer=NAME."
    )
