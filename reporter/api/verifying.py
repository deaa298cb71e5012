"""Computes a stored report again from its inputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from reporter.analysis.evaluation import Evaluation
from reporter.api.analyzing import OnStep, Request, config_of
from reporter.compat import first_format
from reporter.config.load import load_config
from reporter.config.options import Config
from reporter.errors import InputError
from reporter.ingest.read import input_files
from reporter.record.report import Report, compose
from reporter.record.storage import load_stored
from reporter.record.verify import Verification, verify
from reporter.render.edition import make_edition


def verify_report(
    path: Path,
    inputs: Sequence[str],
    truth: str | None,
    spark: str | None,
    on_step: OnStep,
    config_path: str | None = None,
) -> tuple[Report, Verification]:
    stored = load_stored(path)
    recorded = stored.report
    # The recorded cluster is not contacted unasked, and both engines give the same figures.
    update = {"spark": spark, "column": first_format.stated_columns(recorded)}
    read = recorded.options.input.model_copy(update=update)
    config = load_config(None, {}, config_of(recorded.options.model_copy(update={"input": read})))
    given = load_config(config_path, {})
    config = _with_paths(config, given, path)
    truth = truth or (str(given.input.truth) if given.input.truth else None)
    truths = [truth] if truth else _truths_among(inputs, recorded, path) if inputs else []
    results = [item for item in inputs if truth or item not in truths]
    request = Request(results, truths or None, config, None, recorded.confidential, None)
    # Criteria may have changed since the inputs were read, and what was counted then is compared.
    questions = dict.fromkeys(one.question for s in recorded.settings for one in s.counted)
    evaluation = request.read(on_step, list(questions)).evaluation
    was_corrected = False
    if first_format.has_first_figures(recorded) and not _has_settings_of(recorded, evaluation):
        first = replace(request, every_group_at_every_budget=True).read(on_step, []).evaluation
        was_corrected = _has_settings_of(recorded, first)
        evaluation = first if was_corrected else evaluation
    options = recorded.options
    if not _has_settings_of(recorded, evaluation):
        # Other settings are a difference to report, though the focus may no longer find its own.
        options = options.model_copy(update={"focus": {}, "criteria": ()})
    fresh = compose(evaluation, options, recorded.date, show_queries=recorded.confidential)
    result = verify(stored.fields, recorded, make_edition(fresh, "audit", config).report)
    if was_corrected:
        result = replace(result, corrected=("settings", *result.corrected))
    if stored.pdf:
        from reporter.render.proofreading import proofread  # pypdf is slow to import

        on_step("Reading the pages")
        result = replace(result, proofs=proofread(stored, stored.pdf, config))
    return recorded, result


def _has_settings_of(report: Report, evaluation: Evaluation) -> bool:
    ours, theirs = ({one.key_without() for one in side.settings} for side in (report, evaluation))
    return ours == theirs


def _with_paths(recorded: Config, given: Config, report: Path) -> Config:
    """A report records its options, but not where its tables and maps lie."""

    def located(entries: Sequence[Any], among: Sequence[Any], *keys: str) -> tuple[Any, ...]:
        paths = {one.name: {key: getattr(one, key) for key in keys} for one in among}
        needed = [one.name for one in entries if "input" in keys or one.map is not None]
        paths = {name: paths.get(name, {}) for name in needed}
        if lost := next((name for name in needed if paths[name].get(keys[0]) is None), None):
            raise InputError(
                f"{report} does not record where the files of {lost!r} lie. Give --config the "
                "file that it was built with."
            )
        return tuple(one.model_copy(update=paths.get(one.name)) for one in entries)

    tables = located(recorded.tables, given.tables, "input", "truth")
    tables = tuple(one.model_copy(update={"spark": recorded.input.spark}) for one in tables)
    totals = located(recorded.totals, given.totals, "map")
    return recorded.model_copy(update={"tables": tables, "totals": totals})


def _truths_among(inputs: Sequence[str], recorded: Report, path: Path) -> list[str]:
    """The inputs that bear the name which the report records for its true counts."""
    names = [source.name for source in recorded.inputs if source.is_truth]

    def is_truth(item: str) -> bool:
        files = [f"/{file.absolute().as_posix()}" for file in input_files([item])]
        return bool(files) and all(file.endswith(tuple(f"/{n}" for n in names)) for file in files)

    truths = [item for item in inputs if names and is_truth(item)]
    if names and len(truths) in (0, len(inputs)):
        raise InputError(
            f"{path} was made with the true counts in {names[0]}. "
            "Give the release as INPUT and the true counts with --truth."
        )
    return truths
