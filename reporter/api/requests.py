"""From a configuration to what ingest is to read, and to count."""

from collections.abc import Sequence
from typing import Any

from reporter.analysis.evaluation import threshold_request
from reporter.analysis.figures.count_metrics import selections_of
from reporter.analysis.figures.metric import MetricRequest
from reporter.config.options import Config, Options
from reporter.errors import InputError
from reporter.ingest.options import InputOptions, TableInput
from reporter.tallies.request import TallyRequest

WORST_QUERIES = 10


def as_list(given: object) -> list[object]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def tables_of(inputs: Sequence[object], truth: object, config: Config) -> list[TableInput]:
    options = config.options()
    if not config.tables:
        return [TableInput(None, inputs, truth, _with_measures(options.input, options))]
    if inputs:
        raise InputError("The configuration lists its own [[tables]]. Leave out INPUT.")
    return [
        TableInput(
            table.name,
            as_list(table.input),
            truth if table.truth is None else table.truth,
            _with_measures(resolved, options),
        )
        for table, resolved in zip(config.tables, options.tables, strict=True)
    ]


def every_input(inputs: Sequence[object], truth: object, config: Config) -> list[object]:
    given = [inputs, truth, *(total.map for total in config.totals)]
    given += [side for table in config.tables for side in (table.input, table.truth)]
    return [item for each in given for item in as_list(each)]


def _with_measures(read: InputOptions, options: Options) -> InputOptions:
    measures = {one.column: one.kind for one in options.measures} | read.measure
    own = read.model_dump(include=set(InputOptions.model_fields))
    return InputOptions.model_validate(own | {"measure": measures})


def metric_requests(options: Options) -> list[MetricRequest]:
    questions = [rule.question for rule in options.criteria]
    if options.release.threshold:
        questions.append(threshold_request(options.release.threshold))
    return list(dict.fromkeys(filter(None, questions)))


def tally_request(
    config: Config, questions: Sequence[MetricRequest], *, show_queries: bool
) -> TallyRequest:
    return TallyRequest(
        tolerance=config.tolerance,
        worst_queries=WORST_QUERIES if show_queries else 0,
        selections=selections_of(questions),
        measure_names={one.column: one.name for one in config.measures if one.name},
        totals=config.totals,
        shares=config.shares,
        rankings=config.rankings,
    )


def figure_options(options: Options) -> dict[str, Any]:
    """Those that the figures were computed with."""
    lists = {
        name: [one.model_dump(exclude={"spark", "unit"}) for one in getattr(options, name)]
        for name in ("tables", "measures", "totals", "shares", "rankings")
    }
    return (
        options.input.model_dump(exclude={"spark"})
        | options.model_dump(include={"tolerance", "coverage"})
        | {"threshold": options.release.threshold}
        | lists
    )
