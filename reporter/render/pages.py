"""One filled template becomes the HTML file, and the source of the PDF and the Word file."""

import datetime
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reporter.record.report import Report
from reporter.render.cards import with_card_labels
from reporter.render.charts.registry import ChartRegistry
from reporter.render.charts.specs import PHONE_WIDTH, WIDTH, Chart
from reporter.render.fonts import Fonts, choose_fonts, web_font
from reporter.render.logo import data_url
from reporter.render.outline import ContentsEntry, with_outline
from reporter.render.pdf.process import PdfJob
from reporter.render.templates import Templates

if TYPE_CHECKING:
    from reporter.render.charts.drawing import Drawings

# Escaping takes the quotes out of users' text, so no label can pose as an asset.
_ASSET = re.compile(r'"asset:([\w-]+)"')
_CHART_IMAGE = re.compile(r'<img src="asset:(chart-\d+)"[^>]*>')
_WITH_PHONE_CHART = (
    r'<picture><source media="(max-width: 34em)" srcset="asset:\1-phone">\g<0></picture>'
)
# WeasyPrint makes a box of every run of white space, even between table cells.
_IDLE_SPACE = re.compile(r"\s+(?=</?(?:t[dhr]|thead|tbody|table|div|p|li|ul|ol|h\d|figure)\b)")
_FONT_RULES = "<!--font rules-->"


@dataclass(frozen=True)
class Pages:
    """An edition's filled HTML, with the charts and fonts that it refers to."""

    source: str  # refers to its charts and fonts as "asset:NAME"
    charts: dict[str, Chart]  # by that NAME
    fonts: Fonts

    @cached_property
    def drawings(self) -> "Drawings":
        """The charts at the width of the text, for the HTML file and the PDF."""
        return self._draw(WIDTH)

    def pdf_job(self, date: datetime.date) -> PdfJob:
        """What the PDF worker needs to lay out the pages before the charts are drawn."""
        fonts = {face.asset: face.path.read_bytes() for face in self.fonts.faces}
        sizes = {name: (WIDTH, chart.height) for name, chart in self.charts.items()}
        return PdfJob(self.fonts.drawable(self.source), fonts, sizes, date)

    def as_html(self) -> bytes:
        """The content of report.html, which holds its charts and fonts."""
        charts = self.drawings.svgs()
        phone_charts = self._draw(PHONE_WIDTH).svgs()
        charts |= {f"{name}-phone": svg for name, svg in phone_charts.items()}
        urls = {name: data_url("image/svg+xml", svg) for name, svg in charts.items()}
        for face in self.fonts.faces:
            urls[face.asset] = data_url("font/woff", web_font(face, self.source))
        page = _CHART_IMAGE.sub(_WITH_PHONE_CHART, with_card_labels(self.source))
        return _ASSET.sub(lambda found: f'"{urls[found[1]]}"', page).encode()

    def as_word(self, report: Report) -> bytes:
        """The content of report.docx."""
        from reporter.render.word.document import to_word  # python-docx loads only when asked for

        # Drawn anew, so that no format's bytes depend on which others were written.
        charts = {f"asset:{name}": png for name, png in self._draw(WIDTH).pngs().items()}
        paper, date = report.options.paper, report.date
        return to_word(self.source, charts, paper, date, confidential=report.confidential)

    def _draw(self, width: float) -> "Drawings":
        # matplotlib loads here, while the PDF is already being laid out.
        from reporter.render.charts.drawing import Drawings

        return Drawings(self.charts, self.fonts, width)


def fill_pages(
    templates: Templates, report: Report, audience: str, font: Path | None, font_bold: Path | None
) -> Pages:
    """Fills the template of an edition, and chooses the fonts that its text needs."""
    charts = ChartRegistry(report, templates)

    def fill(contents: list[ContentsEntry]) -> str:
        template = f"editions/{audience}.html"
        return templates.fill(template, charts=charts, contents=contents, figures=[])

    source = _without_idle_space(with_outline(fill))
    fonts = choose_fonts(source + charts.text, font, font_bold)
    rules = templates.fill("styles/fonts.html", fonts=fonts)
    return Pages(source.replace(_FONT_RULES, rules, 1), charts.charts, fonts)


def _without_idle_space(page: str) -> str:
    unindented = re.sub(r"\n\s+", "\n", page)
    return _IDLE_SPACE.sub("", unindented).lstrip()
