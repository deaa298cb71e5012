"""From an analysis to files on disk."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from reporter.analysis.filters import suggestion
from reporter.api.analyzing import (
    Analysis,
    OnStep,
    PathName,
    as_flags,
    check_same_figures,
    prepare,
    quietly,
)
from reporter.config.load import PATH_KEYS, load_config
from reporter.config.options import Audience, Config
from reporter.errors import InputError, UnfinishedError
from reporter.language.catalogue import load_language
from reporter.language.spoken import ENGLISH, Language
from reporter.record.report import Branding, Report, compose
from reporter.record.storage import load_report
from reporter.render.documents import FORMATS, formats_of, render, worded
from reporter.render.files import check_destination, write_files
from reporter.render.logo import logo_url
from reporter.render.pdf.process import NoPangoError, PdfProcess, pdf_process
from reporter.render.template_files import overridden_in
from reporter.review.change import compare
from reporter.review.judgement import Verdict

Formats = str | Iterable[str] | None


@dataclass(frozen=True)
class Written:
    headline: str
    verdict: Verdict | None  # None without criteria
    paths: dict[str, Path]  # by format
    left_over: tuple[Path, ...]  # an earlier build's files that this one did not replace
    notices: tuple[str, ...]


class PdfNotWrittenError(UnfinishedError):
    """`written` lists the other formats, if they were written all the same."""

    def __init__(self, message: str, written: Written) -> None:
        super().__init__(message)
        self.written = written


def write(
    analysis: Analysis,
    out: PathName | None = None,
    *,
    audience: str = "audit",
    formats: Formats = None,
    config: PathName | None = None,
    previous: PathName | None = None,
    **options: Any,
) -> Written:
    """Write one edition into the folder `out`, by default `output/` and the edition's name.

    `options` are the keys of the configuration file: `title`, `date`, `focus`, `target`, ...
    """
    merged = load_config(config, as_flags(options), analysis.config)
    check_same_figures(analysis.config.options(), merged.options(), "Give it to analyze instead.")
    plan = _plan(out, audience, formats, previous, merged, analysis.input_paths)
    with _started(plan) as pdf:
        return _write(analysis, plan, pdf, quietly)


def build(
    inputs: object,
    out: PathName | None = None,
    *,
    truth: object = None,
    audience: str = "audit",
    formats: Formats = None,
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
    plan = _plan(out, audience, formats, previous, request.config, request.paths())
    with _started(plan) as pdf:
        return _write(request.read(on_step), plan, pdf, on_step)


@dataclass(frozen=True)
class _Plan:
    """All that can be checked before the input is read."""

    folder: Path
    audience: Audience
    formats: tuple[str, ...]
    config: Config
    look: Branding
    previous: Report | None
    language: Language


def _plan(
    out: PathName | None,
    audience: Any,
    formats: Formats,
    previous: PathName | None,
    config: Config,
    inputs: Iterable[Path],
) -> _Plan:
    if audience not in get_args(Audience):
        raise InputError(
            f"{audience!r} is not an audience. {suggestion(audience, get_args(Audience))}"
        )
    folder = Path("output", audience) if out is None else Path(out)
    chosen = _formats(formats, audience)
    others = [Path(path) for path in (previous, *(getattr(config, k) for k in PATH_KEYS)) if path]
    check_destination(folder, [FORMATS[name].file_name for name in chosen], [*inputs, *others])
    look = Branding(
        logo=logo_url(config.logo) if config.logo else None,
        font=config.font.name if config.font else None,
        templates=overridden_in(config.templates) if config.templates else (),
    )
    earlier = load_report(Path(previous)) if previous else None
    return _Plan(folder, audience, chosen, config, look, earlier, _language(config, audience))


def _language(config: Config, audience: Audience) -> Language:
    language = load_language(str(config.language))
    if language is not ENGLISH and audience != "plain":
        raise InputError(
            f"The {audience} edition is in English only, but the language is {config.language}. "
            "Give --language en, or --audience plain."
        )
    return language


def _formats(formats: Formats, audience: Audience) -> tuple[str, ...]:
    offered = formats_of(audience)
    words = formats.split(",") if isinstance(formats, str) else formats
    chosen = ["all"] if words is None else [word.strip().lower() for word in words]
    for name in chosen or [""]:
        if name in FORMATS and name not in offered:
            raise InputError(
                f"The plain brief has no {name} file, because that holds figures which the brief "
                f"leaves out. Choose from {', '.join(offered)}, or another --audience."
            )
        if name not in (*offered, "all"):
            raise InputError(f"{name!r} is not a format. Choose from {', '.join(offered)}.")
    if "all" in chosen:
        return tuple(name for name in offered if name in chosen or not FORMATS[name].on_request)
    return tuple(chosen)


def _started(plan: _Plan) -> AbstractContextManager[PdfProcess | None]:
    """The PDF worker starts first, so that it loads while the input is being read."""
    return pdf_process() if "pdf" in plan.formats else nullcontext()


def _write(analysis: Analysis, plan: _Plan, pdf: PdfProcess | None, on_step: OnStep) -> Written:
    stored, earlier = analysis.stored, plan.previous
    change = stored.previous if stored else None
    look = replace(plan.look, logo=plan.look.logo or stored.look.logo) if stored else plan.look
    if earlier:
        now = analysis.evaluation.settings
        change = compare(now, earlier.settings, earlier.options.title, earlier.date.isoformat())
    report = compose(
        analysis.evaluation,
        plan.config.options(),
        analysis.date(plan.config),
        show_queries=analysis.show_queries and plan.audience != "plain",
        previous=change,
        look=look,
        versions=stored.versions if stored else None,
    )
    edition = worded(report, plan.audience, plan.config)
    documents = render(edition, plan.formats, pdf, on_step, plan.language)
    paths = {name: plan.folder / one.file_name for name, one in FORMATS.items()}
    contents, failure = documents.contents, documents.pdf_failure
    if failure and paths["pdf"].exists() and not isinstance(failure, NoPangoError):
        contents = {}  # new files beside the old PDF would pass for one report
        failure = UnfinishedError(f"{failure}. The earlier report is left as it was.")
    files = {paths[name].name: content for name, content in contents.items()}
    write_files(plan.folder, files, private=report.confidential)
    written = Written(
        headline=documents.headline,
        verdict=report.review.verdict if report.review else None,
        paths={name: paths[name] for name in contents},
        left_over=tuple(p for name, p in paths.items() if name not in contents and p.exists()),
        notices=(*analysis.hints, *documents.notices),
    )
    if failure:
        raise PdfNotWrittenError(str(failure), written)
    return written
