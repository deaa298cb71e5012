"""From a configuration to what ingest is to read, and to count."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reporter.analysis.evaluation import threshold_request
from reporter.analysis.figures.count_metrics import selections_of
from reporter.analysis.figures.metric import MetricRequest
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.analysis.noise.declaration import NoiseClaims
from reporter.config.options import Config, Options
from reporter.errors import InputError
from reporter.ingest.options import InputOptions, TableInput
from reporter.review.plan.limits import limit_of
from reporter.tallies.request import TallyRequest

WORST_QUERIES = 10  # how many --show-queries lists for each setting


def as_list(given: object) -> list[object]:
    """The items of an argument that takes nothing, one input, or several."""
    if given is None:
        return []
    if isinstance(given, list | tuple):
        return list(given)
    return [given]


def user_path(given: str | os.PathLike[str]) -> Path:
    """A path argument, with ~ for the home folder, since no shell expands it for a caller."""
    # Path.expanduser raises on a name such as ~draft.csv.
    return Path(os.path.expanduser(given))  # noqa: PTH111


def tables_of(inputs: Sequence[object], truth: object, config: Config) -> list[TableInput]:
    """The tables to read: those that the configuration lists, or else one made of `inputs`."""
    options = config.options()
    if not config.tables:
        return [TableInput(None, inputs, truth, _input_options(options, None))]
    if inputs:
        raise InputError("The configuration lists its own [[tables]]. Leave out INPUT.")
    tables = []
    for table in config.tables:
        table_truth = truth if table.truth is None else table.truth
        input_options = _input_options(options, table.name)
        tables.append(TableInput(table.name, as_list(table.input), table_truth, input_options))
    return tables


def every_input(inputs: Sequence[object], truth: object, config: Config) -> list[object]:
    """All paths and frames that are read: the inputs, the truth, the maps and the tables."""
    items = [*inputs, *as_list(truth)]
    for total in config.totals:
        items += as_list(total.map)
    for table in config.tables:
        items += as_list(table.input) + as_list(table.truth)
    return items


def _input_options(options: Options, table: str | None) -> InputOptions:
    """The options to read a table with, in which [[measures]] are added to its `measure`."""
    stated = options.input_of(table)
    kinds = {measure.column: measure.kind for measure in options.measures}
    values = stated.model_dump(include=set(InputOptions.model_fields))
    values["measure"] = kinds | stated.measure
    return InputOptions.model_validate(values)


def metric_requests(options: Options) -> list[MetricRequest]:
    """The metrics that the criteria and a declared threshold need to have counted, each once."""
    metrics = [criterion.question for criterion in options.criteria if criterion.question]
    if options.release.threshold:
        metrics.append(threshold_request(options.release.threshold))
    return list(dict.fromkeys(metrics))


def error_limits(options: Options) -> list[ErrorLimit]:
    """The limits that the plan needs forecasts for, each once."""
    limits = [limit_of(criterion) for criterion in options.criteria]
    return list(dict.fromkeys(limit for limit in limits if limit))


def noise_claims(options: Options) -> NoiseClaims:
    """What the options declare about the noise of the input, its tables and its measures."""
    return NoiseClaims(
        of_input=options.input,
        by_table={table.name: table for table in options.tables},
        by_measure={measure.column: measure for measure in options.measures},
    )


def tally_request(
    config: Config, metrics: Sequence[MetricRequest], *, show_queries: bool
) -> TallyRequest:
    """What ingest is to count and to derive, beyond the sums that every report needs."""
    names = {measure.column: measure.name for measure in config.measures if measure.name}
    return TallyRequest(
        tolerance=config.tolerance,
        absolute_tolerance=config.absolute_tolerance,
        worst_queries=WORST_QUERIES if show_queries else 0,
        selections=selections_of(metrics),
        measure_names=names,
        totals=config.totals,
        shares=config.shares,
        rankings=config.rankings,
    )


def figure_options(options: Options) -> dict[str, Any]:
    """The options that the figures depend on, by name."""
    values = options.input.model_dump(exclude={"spark"})
    values["tolerance"] = options.tolerance
    values["absolute_tolerance"] = options.absolute_tolerance
    values["coverage"] = options.coverage
    values["threshold"] = options.release.threshold
    for section in ("tables", "measures", "totals", "shares", "rankings"):
        entries = getattr(options, section)
        values[section] = [entry.model_dump(exclude={"spark", "unit"}) for entry in entries]
    return values
