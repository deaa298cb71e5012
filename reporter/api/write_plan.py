"""Checks what is to be written, so that a mistake shows before a long input is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from reporter.analysis.filters import suggestion
from reporter.api.analyzing import PathName
from reporter.api.requests import user_path
from reporter.config.options import PATH_KEYS, Audience, Config
from reporter.errors import InputError
from reporter.language.catalogue import load_language
from reporter.language.spoken import ENGLISH, Language
from reporter.record.report import Branding, Report
from reporter.record.storage import load_report
from reporter.render.files import check_destination
from reporter.render.logo import logo_url
from reporter.render.output_formats import FORMATS, file_globs, formats_of
from reporter.render.template_files import overridden_in

FormatNames = str | Iterable[str] | None  # as in "html,pdf" or ["html", "pdf"]; None means "all"


@dataclass(frozen=True)
class WritePlan:
    """The checked arguments of a build: which edition to write, where, and in which formats."""

    folder: Path
    audience: Audience
    formats: tuple[str, ...]
    config: Config
    look: Branding
    previous: Report | None  # the report of the last release, to compare with
    language: Language


def plan_writing(
    out: PathName | None,
    audience: Any,
    formats: FormatNames,
    previous: PathName | None,
    config: Config,
    inputs: Iterable[Path],
) -> WritePlan:
    """Checks the arguments of `write` or `build`, and loads the files that they name."""
    audiences = get_args(Audience)
    if audience not in audiences:
        raise InputError(f"{audience!r} is not an audience. {suggestion(audience, audiences)}")
    folder = Path("output", audience) if out is None else user_path(out)
    previous = user_path(previous) if previous else None
    chosen = _chosen_formats(formats, audience)
    check_destination(folder, file_globs(chosen), [*inputs, *_other_inputs(config, previous)])
    return WritePlan(
        folder=folder,
        audience=audience,
        formats=chosen,
        config=config,
        look=_branding(config),
        previous=load_report(previous) if previous else None,
        language=_language(config, audience),
    )


def _chosen_formats(formats: FormatNames, audience: Audience) -> tuple[str, ...]:
    if formats is None:
        formats = "all"
    if isinstance(formats, str):
        formats = formats.split(",")
    names = [name.strip().lower() for name in formats] or [""]  # an empty list is refused too
    for name in names:
        if name != "all":
            _check_format(name, audience)
    if "all" not in names:
        return tuple(names)
    return tuple(
        name for name in formats_of(audience) if name in names or not FORMATS[name].on_request
    )


def _check_format(name: str, audience: Audience) -> None:
    offered = formats_of(audience)
    if name in offered:
        return
    choices = ", ".join(offered)
    if name not in FORMATS:
        raise InputError(f"{name!r} is not a format. Choose from {choices}.")
    if audience == "plain" and FORMATS[name].is_data:
        raise InputError(
            f"The plain brief has no {name} file, because that holds figures which the brief "
            f"leaves out. Choose from {choices}, or another --audience."
        )
    raise InputError(
        f"The {audience} edition has no format {name}. "
        f"Choose from {choices}, or another --audience."
    )


def _other_inputs(config: Config, previous: PathName | None) -> list[Path]:
    """The files that a build reads besides the data, such as the logo."""
    paths = [previous, *(getattr(config, key) for key in PATH_KEYS)]
    return [Path(path) for path in paths if path]


def _branding(config: Config) -> Branding:
    return Branding(
        logo=logo_url(config.logo) if config.logo else None,
        font=config.font.name if config.font else None,
        templates=overridden_in(config.templates) if config.templates else (),
    )


def _language(config: Config, audience: Audience) -> Language:
    language = load_language(str(config.language))
    if language is not ENGLISH and audience != "plain":
        raise InputError(
            f"The {audience} edition is in English only, but the language is {config.language}. "
            "Give --language en, or --audience plain."
        )
    return language
