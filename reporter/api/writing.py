"""From an analysis to files on disk."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reporter.api.analyzing import (
    Analysis,
    OnStep,
    PathName,
    as_flags,
    check_same_figures,
    prepare,
    quietly,
)
from reporter.api.composing import compose_report
from reporter.api.requests import user_path
from reporter.api.write_plan import FormatNames, WritePlan, plan_writing
from reporter.config.load import load_config
from reporter.errors import InputError, UnfinishedError
from reporter.render.documents import render
from reporter.render.edition import make_edition
from reporter.render.files import existing_outputs, write_files
from reporter.render.output_formats import FORMATS, PDF, Files, file_globs
from reporter.render.pdf.process import NoPangoError, PdfProcess, pdf_process
from reporter.review.judgement import Verdict


@dataclass(frozen=True)
class Written:
    """What a build put on disk, and what it has to tell its user."""

    headline: str  # the report's main finding, in a sentence
    verdict: Verdict | None  # None without criteria
    paths: dict[str, Path]  # by format: its file, or of several the main file or their folder
    left_over: tuple[Path, ...]  # an earlier build's files that this one did not replace
    notices: tuple[str, ...]  # hints and problems that did not stop the build
    companions: tuple[Path, ...] = ()  # files beside a format's main one, such as guide.json


class PdfNotWrittenError(UnfinishedError):
    """A build could not make its PDF. `written` lists the formats that it wrote all the same."""

    def __init__(self, message: str, written: Written) -> None:
        super().__init__(message)
        self.written = written


def write(
    analysis: Analysis,
    out: PathName | None = None,
    *,
    audience: str = "audit",
    formats: FormatNames = None,
    config: PathName | None = None,
    previous: PathName | None = None,
    **options: Any,
) -> Written:
    """Write one edition into the folder `out`, by default `output/` and the edition's name.

    `options` are the keys of the configuration file: `title`, `date`, `focus`, `target`, ...
    """
    config_path = None if config is None else user_path(config)
    merged = load_config(config_path, as_flags(options), analysis.config)
    check_same_figures(analysis.config.options(), merged.options(), "Give it to analyze instead.")
    plan = plan_writing(out, audience, formats, previous, merged, analysis.input_paths)
    with _pdf_worker(plan) as pdf:
        return _write(analysis, plan, pdf, quietly)


def build(
    inputs: object,
    out: PathName | None = None,
    *,
    truth: object = None,
    audience: str = "audit",
    formats: FormatNames = None,
    config: PathName | None = None,
    previous: PathName | None = None,
    show_queries: bool = False,
    on_step: OnStep = quietly,
    **options: Any,
) -> Written:
    """`analyze` and `write` in one call. `on_step` is told of each stage as it begins."""
    if show_queries and audience == "plain":
        raise InputError("The plain brief never lists queries. Leave out --show-queries.")
    request = prepare(inputs, truth, config, options, show_queries=show_queries)
    plan = plan_writing(out, audience, formats, previous, request.config, request.paths())
    with _pdf_worker(plan) as pdf:
        return _write(request.read(on_step), plan, pdf, on_step)


def _pdf_worker(plan: WritePlan) -> AbstractContextManager[PdfProcess | None]:
    """The PDF worker, if it is needed. It starts first, and loads while the input is read."""
    return pdf_process() if PDF in plan.formats else nullcontext()


def _write(analysis: Analysis, plan: WritePlan, pdf: PdfProcess | None, on_step: OnStep) -> Written:
    report = compose_report(
        analysis.evaluation,
        plan.config.options(),
        analysis.date(plan.config),
        stored=analysis.stored,
        previous=plan.previous,
        show_queries=analysis.show_queries and plan.audience != "plain",
        look=plan.look,
    )
    edition = make_edition(report, plan.audience, plan.config)
    documents = render(edition, plan.formats, pdf, on_step, plan.language)
    files, failure = documents.files, documents.pdf_failure
    earlier_pdf = plan.folder / FORMATS[PDF].path
    if failure and earlier_pdf.exists() and not isinstance(failure, NoPangoError):
        files = {}  # new files beside the old PDF would pass for one report
        failure = UnfinishedError(f"{failure}. The earlier report is left as it was.")
    contents = _contents_by_path(files)
    outdated = _outdated(plan.folder, files)
    write_files(plan.folder, contents, private=report.confidential, outdated=outdated)
    paths = {name: plan.folder / FORMATS[name].path for name in files if files[name]}
    in_folder = [plan.folder / name for name in contents if "/" not in name]
    written = Written(
        headline=documents.headline,
        verdict=report.review.verdict if report.review else None,
        paths=paths,
        left_over=_left_over(plan.folder, contents),
        notices=(*analysis.hints, *documents.notices),
        companions=tuple(path for path in in_folder if path not in paths.values()),
    )
    if failure:
        raise PdfNotWrittenError(str(failure), written)
    return written


def _contents_by_path(files_by_format: Mapping[str, Files]) -> Files:
    contents: dict[str, bytes] = {}
    for files in files_by_format.values():
        contents.update(files)
    return contents


def _outdated(folder: Path, files_by_format: Mapping[str, Files]) -> list[Path]:
    """An earlier build's files that would pass for part of a format that is written anew."""
    outdated = []
    for name, files in files_by_format.items():
        find_earlier = FORMATS[name].earlier_files
        if find_earlier:
            written = {folder / path for path in files}
            outdated += [path for path in find_earlier(folder) if path not in written]
    return outdated


def _left_over(folder: Path, written_names: Iterable[str]) -> tuple[Path, ...]:
    """The files of any format in `folder` that this build neither wrote nor removed."""
    written = {folder / name for name in written_names}
    existing = existing_outputs(folder, file_globs(FORMATS))
    return tuple(path for path in existing if path not in written)
