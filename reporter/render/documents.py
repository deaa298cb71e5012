"""Turns a report into the bytes of its files: one writer for each format."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from reporter.config.options import Audience, Config
from reporter.errors import UnfinishedError
from reporter.language.spoken import ENGLISH, Language, speaking
from reporter.record.report import Report
from reporter.record.storage import JSON_NAME, to_json
from reporter.render.charts.registry import ChartRegistry
from reporter.render.context import templates_for
from reporter.render.errors_csv import errors_csv
from reporter.render.markdown import to_markdown
from reporter.render.pdf.process import PdfProcess
from reporter.render.templates import Templates

if TYPE_CHECKING:
    from reporter.render.pages import Pages


@dataclass(frozen=True)
class Edition:
    """What the writers take their content from. Each piece is made once, when first needed."""

    report: Report
    audience: Audience
    config: Config
    templates: Templates

    @cached_property
    def json(self) -> bytes:
        return to_json(self.report)

    @cached_property
    def csv(self) -> bytes:
        return errors_csv(self.report)

    @cached_property
    def pages(self) -> "Pages":
        from reporter.render.pages import fill_pages  # the data formats need no fonts

        fonts = self.config.font, self.config.font_bold
        return fill_pages(self.templates, self.report, self.audience, *fonts)

    def page(self, template: str) -> str:
        """Markup to be shown without its charts."""
        charts = ChartRegistry(self.report, self.templates)
        return self.templates.fill(template, charts=charts, contents=[], figures=[])

    def markdown(self) -> bytes:
        name = "plain.md" if self.audience == "plain" else "summary.md"
        return self.templates.fill(
            name, markdown=lambda page: to_markdown(self.page(page))
        ).encode()


@dataclass(frozen=True)
class Format:
    file_name: str
    write: Callable[[Edition], bytes] | None  # None for the PDF, which another process writes
    is_data: bool = False  # attached to the PDF, and left out of the plain brief
    on_request: bool = False  # written only when named, not by default or by "all"


FORMATS = {
    "html": Format("report.html", lambda edition: edition.pages.as_html()),
    "pdf": Format("report.pdf", None),
    "json": Format(JSON_NAME, lambda edition: edition.json, is_data=True),
    "csv": Format("errors.csv", lambda edition: edition.csv, is_data=True),
    "md": Format("summary.md", Edition.markdown),
    "docx": Format(
        "report.docx", lambda edition: edition.pages.as_word(edition.report), on_request=True
    ),
}


@dataclass(frozen=True)
class Documents:
    headline: str
    contents: dict[str, bytes]  # by format
    notices: tuple[str, ...]
    pdf_failure: UnfinishedError | None


def formats_of(audience: Audience) -> tuple[str, ...]:
    return tuple(name for name, one in FORMATS.items() if audience != "plain" or not one.is_data)


def worded(report: Report, audience: Audience, config: Config) -> Edition:
    """With the report's warnings put into words."""
    templates = templates_for(report, audience, config.templates)
    texts = (replace(w, text=templates.say("warnings", "text", w)) for w in report.warnings)
    report = replace(report, warnings=tuple(texts))
    templates = templates_for(report, audience, config.templates)
    return Edition(report, audience, config, templates)


def render(
    edition: Edition,
    formats: Collection[str],
    pdf: PdfProcess | None,
    on_step: Callable[[str], None],
    language: Language = ENGLISH,
) -> Documents:
    """The files are in `language`; the headline and notices, for the terminal, stay English."""
    say, has_pages = edition.templates.say, pdf or "html" in formats or "docx" in formats
    with speaking(language):
        if language is not ENGLISH:
            templates = templates_for(edition.report, edition.audience, edition.config.templates)
            edition = replace(edition, templates=templates)
        if has_pages:
            on_step("Drawing the charts")
            if pdf:
                _start_pdf(edition, pdf)
            on_step("Laying out the pages")
        contents = {name: write(edition) for name in formats if (write := FORMATS[name].write)}
    notices = [say("notices", "unchecked")]
    if has_pages and edition.pages.fonts.missing:
        notices.append(say("notices", "no_glyph", sorted(edition.pages.fonts.missing)))
    failure = None
    if pdf:
        try:
            contents["pdf"], refused = pdf.receive()
            notices += [say("notices", "not_fetched", url) for url in refused]
        except UnfinishedError as error:
            failure = error
    in_order = {name: contents[name] for name in FORMATS if name in contents}
    return Documents(say("summary", "headline"), in_order, tuple(filter(None, notices)), failure)


def _start_pdf(edition: Edition, pdf: PdfProcess) -> None:
    pdf.send(edition.pages.pdf_job(edition.report.date))
    pdf.send(edition.pages.drawings.svgs_for_pdf())
    own = (FORMATS[name] for name in formats_of(edition.audience))
    pdf.send({one.file_name: one.write(edition) for one in own if one.is_data and one.write})
