"""Groups and sums the answers inside the engine, with one GROUP BY for each grouping."""

from collections.abc import Mapping, Sequence

from reporter.ingest.engines.engine import Engine
from reporter.ingest.reduce.rows.relation import AnswerRelation
from reporter.ingest.reduce.sums import exact
from reporter.ingest.reduce.sums.per_answer import per_answer_sql, per_selection_sql
from reporter.tallies.declared import (
    BY_TRIAL,
    GRAINS,
    SELECTED,
    SELECTED_GRAINS,
    Grain,
    Grouping,
    Tally,
    column_of,
    tallies_of,
)
from reporter.tallies.request import Selection, TallyRequest

# The engine's table of sums for each grouping, as SQL that can follow FROM.
EngineSums = dict[Grouping, str]


def grains_for(selections: Sequence[Selection]) -> tuple[Grain, ...]:
    """The grains that every setting has, and those that these selections need."""
    if any(selection.has_percentiles for selection in selections):
        return (*GRAINS, *SELECTED_GRAINS)
    if selections:
        return (*GRAINS, SELECTED)
    return GRAINS


def sum_answers(
    engine: Engine,
    answers: AnswerRelation,
    request: TallyRequest,
    tidied: Mapping[str, str],
    merge_equal: bool = False,
) -> EngineSums:
    """Reads the answers once, and stores a table of sums in the engine for each grouping.

    Every table has `setting_hash`. That of BY_TRIAL also has the setting's fields.

    `tidied` has the SQL that tidies each label which `answers` leaves as it was written.
    `merge_equal` changes only the speed: equal answers are measured once, and weighed by their
    number.
    """
    sums_by_grouping: dict[Grouping, dict[str, str]] = {}
    for grain in grains_for(request.selections):
        sums = sums_by_grouping.setdefault(grain.grouping, {})
        for tally in tallies_of(grain):
            sums.update(_sums_for(engine, tally, merge_equal))

    queries = {}
    for grouping, sums in sums_by_grouping.items():
        query, columns = _grouped_query(engine, answers.fields, grouping, sums, tidied)
        queries[query] = columns

    shared = f"per_answer AS ({per_answer_sql(engine, answers, request, merge_equal)})"
    if request.selections:
        selected = per_selection_sql(engine, "per_answer", answers.quantity, request.selections)
        shared += f", per_selection AS ({selected})"
    return dict(zip(sums_by_grouping, engine.materialize_each(shared, queries), strict=True))


def _grouped_query(
    engine: Engine,
    fields: Sequence[str],
    grouping: Grouping,
    sums: Mapping[str, str],
    tidied: Mapping[str, str],
) -> tuple[str, list[str]]:
    """The query for one grouping's sums, and the names of its columns."""
    if grouping == BY_TRIAL:
        keys = [*fields, *grouping]
        columns = {"setting_hash": engine.hash(fields)}
    else:
        # Grouping by one integer is much quicker than by a setting's labels.
        keys = ["setting_hash", *grouping]
        columns = {}
    for key in keys:
        columns[key] = tidied.get(key, key)

    # A sum gets its name only outside the GROUP BY, where `abs_error` cannot mean an answer's.
    aggregates = {}
    for name, sql in sums.items():
        aggregates[f"summed_{name}"] = sql
        columns[name] = f"summed_{name}"

    rows = "per_selection" if "selection" in grouping else "per_answer"
    query = f"""SELECT {_select_list(columns)} FROM (
        SELECT {", ".join(keys)}, {_select_list(aggregates)}
        FROM {rows} GROUP BY {", ".join(keys)})"""
    return query, list(columns)


def _select_list(columns: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} AS {name}" for name, sql in columns.items())


def _sums_for(engine: Engine, tally: Tally, merge_equal: bool) -> dict[str, str]:
    """The SQL aggregates that a tally needs, by the name of their column."""

    def integer_sum(integer: str) -> str:
        if merge_equal:
            return engine.exact_sum(f"{engine.wide(integer)} * copies")
        return engine.exact_sum(integer)

    name = column_of(tally)
    value = f"({tally.sql})"
    in_units = f"({value} * unit)"
    match tally.merge:
        case "count":
            if merge_equal:
                return {name: f"sum(CASE WHEN {value} THEN copies ELSE 0 END)"}
            if tally.sql == "TRUE":
                return {name: "count(*)"}
            return {name: f"count_if({value})"}
        case "error":
            return {name: integer_sum(f"CAST({in_units} AS BIGINT)")}
        case "square":
            square = f"{in_units} * {in_units} / {engine.literal(2.0**exact.BITS)}"
            return {name: integer_sum(f"CAST({square} AS BIGINT)")}
        case "total":
            return {
                f"{name}_whole": integer_sum(exact.whole_part(value)),
                f"{name}_fraction": integer_sum(exact.fraction_part(engine, value)),
            }
        case "hash":
            # The hash of a merged row is already the sum over its copies.
            return {name: engine.exact_sum(value)}
        case "largest":
            return {name: f"max({value})"}
