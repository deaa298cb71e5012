"""Turns an edition into the files of the chosen formats, in memory."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from reporter.errors import UnfinishedError
from reporter.language.spoken import ENGLISH, Language, speaking
from reporter.narrative.labels import unmatched_labels
from reporter.render.context import templates_for
from reporter.render.edition import Edition
from reporter.render.output_formats import FORMATS, PDF, Files, formats_of
from reporter.render.pdf.process import PdfProcess


@dataclass(frozen=True)
class Documents:
    """A report's finished files, held in memory, and the messages to print afterwards."""

    headline: str
    files: dict[str, Files]  # by format, in the order of `FORMATS`
    notices: tuple[str, ...]
    pdf_failure: UnfinishedError | None  # why the PDF is missing, if it was asked for


def render(
    edition: Edition,
    formats: Collection[str],
    pdf: PdfProcess | None,
    on_step: Callable[[str], None],
    language: Language = ENGLISH,
) -> Documents:
    """Makes the files in `language`. The headline and notices, for the terminal, stay English.

    `pdf` is the running worker if `formats` includes the PDF, and otherwise None.
    """
    say_in_english = edition.templates.say
    needs_pages = any(FORMATS[name].needs_pages for name in formats)
    with speaking(language) as untranslated:
        if language is not ENGLISH:  # the templates' variables hold words too, such as the title
            templates = templates_for(edition.report, edition.audience, edition.config.templates)
            edition = replace(edition, templates=templates)
        if needs_pages:
            on_step("Drawing the charts")
            if pdf:
                _start_pdf(edition, pdf)
            on_step("Laying out the pages")
        files = {name: FORMATS[name].files(edition) for name in formats if name != PDF}

    notices = [say_in_english("notices", "unchecked")]
    if untranslated:
        notices.append(say_in_english("notices", "untranslated", language, untranslated))
    if labels := unmatched_labels(edition.report):
        notices.append(say_in_english("notices", "unmatched_labels", labels))
    if needs_pages and edition.pages.fonts.missing:
        notices.append(say_in_english("notices", "no_glyph", sorted(edition.pages.fonts.missing)))
    pdf_failure = None
    if pdf:
        try:
            content, refused_urls = pdf.receive()
        except UnfinishedError as error:
            pdf_failure = error
        else:
            files[PDF] = {FORMATS[PDF].path: content}
            notices += [say_in_english("notices", "not_fetched", url) for url in refused_urls]
    return Documents(
        headline=say_in_english("brief" if edition.audience == "plain" else "summary", "headline"),
        files={name: files[name] for name in FORMATS if name in files},
        notices=tuple(notice for notice in notices if notice),
        pdf_failure=pdf_failure,
    )


def _start_pdf(edition: Edition, pdf: PdfProcess) -> None:
    """Sends each part as soon as it is made, so that the worker lays out pages in the meantime."""
    pdf.send(edition.pages.pdf_job(edition.report.date))
    pdf.send(edition.pages.drawings.svgs_for_pdf())
    attachments: dict[str, bytes] = {}
    for name in formats_of(edition.audience):
        if FORMATS[name].is_data:
            attachments.update(FORMATS[name].files(edition))
    pdf.send(attachments)
