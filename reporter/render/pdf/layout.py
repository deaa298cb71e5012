"""HTML to a PDF that is both PDF/A-3a and PDF/UA-1, fetching nothing."""

import datetime
import os
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from weasyprint import HTML, Attachment
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from reporter.render.pdf.process import PdfJob

_BLANK_CHART = '<svg xmlns="http://www.w3.org/2000/svg" width="%dpt" height="%dpt"/>'
# WeasyPrint declares one standard to a file. PDF/A also wants every other namespace described.
_ALSO_PDF_UA = b"""
<rdf:Description rdf:about="" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"/>
<rdf:Description rdf:about="" xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
 xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
 xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name>
<pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289 that the file follows</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>
</rdf:RDF>"""


class _AssetsOnly(URLFetcher):  # type: ignore[misc]
    def __init__(self, assets: dict[str, bytes]) -> None:
        super().__init__(allowed_protocols={"data"})
        self._assets = {f"asset:{name}": content for name, content in assets.items()}
        self.refused: list[str] = []

    def fetch(self, url: str, headers: Any = None) -> Any:
        if url in self._assets:
            kind = {"Content-Type": "image/svg+xml"} if url.startswith("asset:chart") else {}
            return URLFetcherResponse(url, self._assets[url], kind)
        if not url.startswith("data:"):
            self.refused.append(url)
        return super().fetch(url, headers)


def warm_up() -> None:
    """WeasyPrint finishes loading on its first page, which can be done before the job arrives."""
    HTML(string="<table><td>0").write_pdf(pdf_variant="pdf/a-3a", pdf_tags=True)


def lay_out(
    job: PdfJob, wait_for_charts: Callable[[], dict[str, bytes]]
) -> tuple[bytes, list[str]]:
    moment = datetime.datetime.combine(job.date, datetime.time(), datetime.UTC)
    # fontTools stamps the fonts that it subsets.
    os.environ["SOURCE_DATE_EPOCH"] = str(max(0, int(moment.timestamp())))
    # The pages are laid out around empty charts while the real ones are drawn on the other core.
    blanks = {name: (_BLANK_CHART % size).encode() for name, size in job.chart_sizes.items()}
    fetcher = _AssetsOnly(job.fonts | blanks)
    images: dict[str, Any] = {}
    options = {
        "pdf_variant": "pdf/a-3a",
        "pdf_tags": True,
        "cache": images,
        "attachments": [
            Attachment(
                string=content,
                name=name,
                description=name,
                created=moment,
                modified=moment,
                relationship="Data",
            )
            for name, content in job.attachments.items()
        ],
    }
    document = HTML(string=job.html, url_fetcher=fetcher).render(FontConfiguration(), **options)
    for name, svg in wait_for_charts().items():
        if blank := images.get(url := f"asset:{name}"):
            blank.__init__(ElementTree.fromstring(svg), url, fetcher, blank._context)
    own_rdf = document.metadata.generate_rdf_metadata
    document.metadata.generate_rdf_metadata = lambda *standard: own_rdf(*standard).replace(
        b"</rdf:RDF>", _ALSO_PDF_UA
    )
    return document.write_pdf(**options), list(dict.fromkeys(fetcher.refused))
