"""Turns a report into the bytes of its files."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from reporter.config.options import Audience, Config
from reporter.errors import UnfinishedError
from reporter.record.report import Report
from reporter.record.storage import JSON_NAME, to_json
from reporter.render.context import template_context
from reporter.render.errors_csv import errors_csv
from reporter.render.pdf.process import PdfProcess
from reporter.render.templates import Templates

FILE_NAMES = {
    "html": "report.html",
    "pdf": "report.pdf",
    "json": JSON_NAME,
    "csv": "errors.csv",
    "md": "summary.md",
}
PLAIN_FORMATS = ("html", "pdf", "md")


@dataclass
class Documents:
    headline: str
    contents: dict[str, bytes] = field(default_factory=dict)  # by format
    notices: list[str] = field(default_factory=list)
    pdf_failure: UnfinishedError | None = None


def worded(report: Report, audience: Audience, config: Config) -> tuple[Report, Templates]:
    """The report with its warnings put into words, and the templates that fill from it."""
    context = template_context(report, audience)
    templates = Templates(context, config.templates)
    texts = (replace(w, text=templates.say("warnings", "text", w)) for w in report.warnings)
    report = replace(report, warnings=tuple(texts))
    return report, Templates(context | {"report": report}, config.templates)


def render(
    report: Report,
    audience: Audience,
    formats: Collection[str],
    config: Config,
    pdf: PdfProcess | None,
    on_step: Callable[[str], None],
) -> Documents:
    report, templates = worded(report, audience, config)
    documents = Documents(templates.say("summary", "headline"))
    contents = documents.contents
    if audience != "plain":
        contents["json"], contents["csv"] = to_json(report), errors_csv(report)
    attachments = {FILE_NAMES[name]: content for name, content in contents.items()}
    if pdf or "html" in formats:
        from reporter.render.pages import fill_pages  # the data formats need no fonts

        on_step("Drawing the charts")
        pages = fill_pages(templates, report, audience, config.font, config.font_bold)
        if pages.fonts.missing:
            documents.notices.append(templates.say("notices", "no_glyph", pages.fonts.missing))
        if pdf:
            pdf.send(pages.pdf_job(attachments, report.date))
            pdf.send(pages.drawings.svgs(for_pdf=True))
        on_step("Laying out the pages")
        if "html" in formats:
            contents["html"] = pages.as_html()
    if "md" in formats:
        contents["md"] = templates.fill(
            "plain.md" if audience == "plain" else "summary.md"
        ).encode()
    if pdf:
        try:
            contents["pdf"], refused = pdf.receive()
            documents.notices += [templates.say("notices", "not_fetched", url) for url in refused]
        except UnfinishedError as failure:
            documents.pdf_failure = failure
    documents.contents = {
        name: contents[name] for name in FILE_NAMES if name in formats and name in contents
    }
    return documents
