"""A report prepared for one audience, from which every format takes its content."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from reporter.config.options import Audience, Config
from reporter.record.report import Report
from reporter.record.storage import to_json
from reporter.render.charts.registry import ChartRegistry
from reporter.render.context import templates_for
from reporter.render.errors_csv import errors_csv
from reporter.render.markdown import to_markdown
from reporter.render.templates import Templates

if TYPE_CHECKING:
    from reporter.render.pages import Pages


@dataclass(frozen=True)
class Edition:
    """A report with the templates for one audience. Content that formats share is made once."""

    report: Report
    audience: Audience
    config: Config
    templates: Templates

    @cached_property
    def json(self) -> bytes:
        """The content of report.json."""
        return to_json(self.report)

    @cached_property
    def csv(self) -> bytes:
        """The content of errors.csv."""
        return errors_csv(self.report)

    @cached_property
    def pages(self) -> "Pages":
        """The filled pages, with their charts and fonts."""
        from reporter.render.pages import fill_pages  # the data formats need no fonts

        config = self.config
        return fill_pages(self.templates, self.report, self.audience, config.font, config.font_bold)

    def markdown(self) -> bytes:
        """The content of summary.md."""
        template = "plain.md" if self.audience == "plain" else "summary.md"
        return self.templates.fill(template, markdown=self._section_as_markdown).encode()

    def _section_as_markdown(self, template: str) -> str:
        charts = ChartRegistry(self.report, self.templates)  # a section may ask, but none is drawn
        return to_markdown(self.templates.fill(template, charts=charts, contents=[], figures=[]))


def make_edition(report: Report, audience: Audience, config: Config) -> Edition:
    """The edition for an audience. Its report has the warnings put into words."""
    say = templates_for(report, audience, config.templates).say
    warnings = [
        replace(warning, text=say("warnings", "text", warning)) for warning in report.warnings
    ]
    report = replace(report, warnings=tuple(warnings))
    return Edition(report, audience, config, templates_for(report, audience, config.templates))
