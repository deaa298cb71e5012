"""Computes a stored report again from its inputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.figures.metric import MetricRequest
from reporter.analysis.forecast.limits import ErrorLimit
from reporter.api.analyzing import AnalysisRequest, OnStep, config_of
from reporter.compat import first_format, second_format
from reporter.config.load import load_config
from reporter.config.options import Config, TableSection
from reporter.errors import InputError
from reporter.ingest.read import input_files
from reporter.record.report import Report, compose
from reporter.record.storage import load_stored
from reporter.record.verify import Verification, verify
from reporter.render.edition import make_edition
from reporter.tallies.reading import MARGINS_LEFT_OUT
from reporter.tallies.request import Total


def verify_report(
    path: Path,
    inputs: Sequence[str],
    truth: str | None,
    spark: str | None,
    on_step: OnStep,
    config_path: str | None = None,
) -> tuple[Report, Verification]:
    """The report at `path`, and how it differs from what its inputs give today."""
    stored = load_stored(path)
    recorded = stored.report
    given = load_config(config_path, {})
    config = _with_paths(_recorded_config(recorded, spark), given, path)
    if not truth and given.input.truth:
        truth = str(given.input.truth)
    if truth:
        truths = [truth]
    else:
        truths = _truths_among(inputs, recorded, path)
        inputs = [item for item in inputs if item not in truths]
    request = AnalysisRequest(inputs, truths or None, config, show_queries=recorded.confidential)
    evaluation, corrected = _evaluate_again(request, recorded, on_step)

    options, previous = recorded.options, recorded.previous
    if not _has_settings_of(recorded, evaluation):
        # Other settings are a difference to report, though the focus may no longer find its own.
        options = options.model_copy(update={"focus": {}, "criteria": (), "budget": None})
        previous = None
    fresh = compose(
        evaluation, options, recorded.date, show_queries=recorded.confidential, previous=previous
    )
    result = verify(stored.fields, recorded, make_edition(fresh, "audit", config).report)
    result = replace(result, corrected=(*corrected, *result.corrected))
    if stored.pdf:
        from reporter.render.proofreading import proofread  # pypdf is slow to import

        on_step("Reading the pages")
        result = replace(result, proofs=proofread(stored, stored.pdf, config))
    return recorded, result


def _recorded_config(recorded: Report, spark: str | None) -> Config:
    """The configuration that a report was built with, on the engine that is asked for now."""
    # The recorded cluster is not contacted unasked, and both engines give the same figures.
    update = {"spark": spark, "column": first_format.stated_columns(recorded)}
    input_options = recorded.options.input.model_copy(update=update)
    options = recorded.options.model_copy(update={"input": input_options})
    return load_config(None, {}, config_of(options))


def _evaluate_again(
    request: AnalysisRequest, recorded: Report, on_step: OnStep
) -> tuple[Evaluation, tuple[str, ...]]:
    """The figures to compare, and the fields that it took an earlier release's rules to find."""
    # Criteria may have changed since the inputs were read, and what was counted then is compared.
    metrics: dict[MetricRequest, None] = {}
    limits: dict[ErrorLimit, None] = {}
    for setting in recorded.settings:
        metrics |= dict.fromkeys(result.question for result in setting.counted)
        limits |= dict.fromkeys(forecast.question for forecast in setting.forecasts or ())
    request = replace(request, metrics=list(metrics), limits=list(limits))
    if not second_format.lacks_third_figures(recorded):
        return request.read(on_step).evaluation, ()

    is_first = first_format.has_first_figures(recorded)
    as_then = replace(request, as_before_0_3=True, every_group_at_every_budget=is_first)
    try:
        evaluation = request.read(on_step).evaluation
    except InputError:  # such as a map that spells a district in two ways
        return as_then.read(on_step).evaluation, ("settings",)
    if _sets_rows_aside(evaluation) or not _has_settings_of(recorded, evaluation):
        earlier = as_then.read(on_step).evaluation
        if _has_settings_of(recorded, earlier):
            return earlier, ("settings",)
    if evaluation.rankings != recorded.rankings:
        rankings = as_then.read(on_step).evaluation.rankings
        if rankings == recorded.rankings:
            return replace(evaluation, rankings=rankings), ("rankings",)
    return evaluation, ()


def _sets_rows_aside(evaluation: Evaluation) -> bool:
    """Whether rows were set aside that releases before 0.3 took for groups like any other."""
    layouts = evaluation.reading.layouts
    subjects = ("pooled groups", MARGINS_LEFT_OUT)
    return any(note.subject in subjects for layout in layouts for note in layout.inferences)


def _has_settings_of(report: Report, evaluation: Evaluation) -> bool:
    recorded_keys = {setting.key_without() for setting in report.settings}
    fresh_keys = {setting.key_without() for setting in evaluation.settings}
    return recorded_keys == fresh_keys


def _with_paths(recorded: Config, given: Config, path: Path) -> Config:
    """The recorded configuration with the paths of its tables and maps, which only `given` has."""
    spark = recorded.input.spark
    tables = tuple(_table_with_paths(table, given, spark, path) for table in recorded.tables)
    totals = tuple(_total_with_path(total, given, path) for total in recorded.totals)
    return recorded.model_copy(update={"tables": tables, "totals": totals})


def _table_with_paths(
    recorded: TableSection, given: Config, spark: str | None, path: Path
) -> TableSection:
    for table in given.tables:
        if table.name == recorded.name and table.input is not None:
            update = {"input": table.input, "truth": table.truth, "spark": spark}
            return recorded.model_copy(update=update)
    raise _no_paths_error(path, recorded.name)


def _total_with_path(recorded: Total, given: Config, path: Path) -> Total:
    if recorded.map is None:
        return recorded
    maps = {total.name: total.map for total in given.totals}
    if maps.get(recorded.name) is None:
        raise _no_paths_error(path, recorded.name)
    return recorded.model_copy(update={"map": maps[recorded.name]})


def _no_paths_error(path: Path, name: str) -> InputError:
    return InputError(
        f"{path} does not record where the files of {name!r} lie. Give --config the "
        "file that it was built with."
    )


def _truths_among(inputs: Sequence[str], recorded: Report, path: Path) -> list[str]:
    """The inputs that bear the name which the report records for its true counts."""
    names = [source.name for source in recorded.inputs if source.is_truth]
    if not inputs or not names:
        return []
    truths = [item for item in inputs if _has_only_files_named(item, names)]
    if not truths or len(truths) == len(inputs):
        raise InputError(
            f"{path} was made with the true counts in {names[0]}. "
            "Give the release as INPUT and the true counts with --truth."
        )
    return truths


def _has_only_files_named(item: str, names: Sequence[str]) -> bool:
    """Whether an input has files, and the path of each ends in one of `names`."""
    endings = tuple(f"/{name}" for name in names)
    paths = [f"/{file.absolute().as_posix()}" for file in input_files([item])]
    return bool(paths) and all(path.endswith(endings) for path in paths)
