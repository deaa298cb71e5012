"""Computes a stored report again from its inputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reporter.api.analyzing import OnStep, Request, config_of
from reporter.config.load import load_config
from reporter.errors import InputError
from reporter.ingest.read import input_files
from reporter.record.report import Report, compose
from reporter.record.storage import load_stored
from reporter.record.verify import Verification, verify
from reporter.render.documents import worded


def verify_report(
    path: Path, inputs: Sequence[str], truth: str | None, spark: str | None, on_step: OnStep
) -> tuple[Report, Verification]:
    stored = load_stored(path)
    recorded = stored.report
    # The recorded cluster is not contacted unasked, and both engines give the same figures.
    read = recorded.options.input.model_copy(update={"spark": spark})
    config = load_config(None, {}, config_of(recorded.options.model_copy(update={"input": read})))
    truths = [truth] if truth else _truths_among(inputs, recorded, path)
    results = [item for item in inputs if truth or item not in truths]
    request = Request(results, truths or None, config, None, recorded.confidential, None)
    evaluation = request.read(on_step).evaluation
    options = recorded.options
    if {s.key_without() for s in evaluation.settings} != {
        s.key_without() for s in recorded.settings
    }:
        # Other settings are a difference to report, though the focus may no longer find its own.
        options = options.model_copy(update={"focus": {}, "criteria": ()})
    fresh = compose(evaluation, options, recorded.date, show_queries=recorded.confidential)
    result = verify(stored.fields, recorded, worded(fresh, "audit", config).report)
    if stored.pdf:
        from reporter.render.proofreading import proofread  # pypdf is slow to import

        on_step("Reading the pages")
        result = replace(result, proofs=proofread(stored, stored.pdf, config))
    return recorded, result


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
