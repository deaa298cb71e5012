"""HTML to a PDF that is both PDF/A-3a and PDF/UA-1, fetching nothing."""

import datetime
import io
import os
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from PIL import Image
from weasyprint import HTML, Attachment
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from reporter.render.pdf.process import PdfJob

# A chart is laid out as an empty frame of its size. What an SVG links to is fetched only when the
# page is painted, so the charts can be drawn on the other core in the meantime.
_FRAME = """<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"
 viewBox="0 0 {width} {height}">
<image href="drawn:{name}" width="{width}" height="{height}"/></svg>"""
_SVG_HEADERS = {"Content-Type": "image/svg+xml"}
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


class _AssetFetcher(URLFetcher):  # type: ignore[misc]
    """A URL fetcher that gives WeasyPrint the job's fonts and charts, and data URLs, only."""

    def __init__(self, job: PdfJob, charts: Callable[[], dict[str, bytes]]) -> None:
        super().__init__(allowed_protocols={"data"})
        self._job, self._charts = job, charts
        self.refused: list[str] = []

    def fetch(self, url: str, headers: Any = None) -> Any:
        """The content at an address. Any other address is noted in `refused`, and fails."""
        scheme, _, name = url.partition(":")
        if scheme == "asset" and name in self._job.fonts:
            return URLFetcherResponse(url, self._job.fonts[name])
        if scheme == "asset" and name in self._job.chart_sizes:
            width, height = self._job.chart_sizes[name]
            frame = _FRAME.format(name=name, width=width, height=height)
            return URLFetcherResponse(url, frame.encode(), _SVG_HEADERS)
        if scheme == "drawn" and name in self._job.chart_sizes:
            return URLFetcherResponse(url, self._charts()[name], _SVG_HEADERS)
        if scheme != "data":
            self.refused.append(url)
        response = super().fetch(url, headers)
        if response.content_type == "image/jpeg":
            return URLFetcherResponse(url, _without_cmyk(response.read()))
        return response


def _without_cmyk(jpeg: bytes) -> bytes:
    """PDF/A allows only the colours of the file's own profile, which is sRGB."""
    with Image.open(io.BytesIO(jpeg)) as image:
        if image.mode != "CMYK":
            return jpeg
        converted = io.BytesIO()
        image.convert("RGB").save(converted, "JPEG", quality=95, exif=image.getexif())
        return converted.getvalue()


def warm_up() -> None:
    """Lays out a tiny page before the job arrives: WeasyPrint finishes loading on its first."""
    page = '<table><td>0<img src="asset:chart" alt="0">'
    job = PdfJob(page, {}, {"chart": (1, 1)}, datetime.date.min)
    lay_out(job, lambda: {"chart": b"<svg/>"})


def lay_out(job: PdfJob, next_message: Callable[[], dict[str, bytes]]) -> tuple[bytes, list[str]]:
    """The PDF, and the addresses that were refused.

    `next_message` waits for the charts when it is first called, and then for the attachments.
    """
    moment = datetime.datetime.combine(job.date, datetime.time(), datetime.UTC)
    # fontTools stamps the fonts that it subsets.
    os.environ["SOURCE_DATE_EPOCH"] = str(max(0, int(moment.timestamp())))
    charts = cache(next_message)

    def attachments() -> Iterator[Attachment]:
        """Asked for after the pages are painted, so they too are made in the meantime."""
        charts()  # their message comes first, even if no page has one
        for name, content in next_message().items():
            yield Attachment(
                string=content,
                name=name,
                description=name,
                created=moment,
                modified=moment,
                relationship="Data",
            )

    fetcher = _AssetFetcher(job, charts)
    pdf = HTML(string=job.html, url_fetcher=fetcher).write_pdf(
        font_config=FontConfiguration(),
        finisher=_finish,
        pdf_variant="pdf/a-3a",
        pdf_tags=True,
        attachments=attachments(),
    )
    return pdf, list(dict.fromkeys(fetcher.refused))


def _finish(_document: Any, pdf: Any) -> None:
    """Amends the objects of the PDF just before WeasyPrint writes them."""
    _declare_pdf_ua(pdf)
    for pdf_object in pdf.objects:
        entries = getattr(pdf_object, "extra", {})
        entries.pop("Interpolate", None)  # PDF/A forbids asking a viewer to smooth a picture
        if entries.get("Type") == "/EmbeddedFile":
            # pydyf's level 9 takes five times as long, to save a seventh.
            pdf_object.stream = [zlib.compress(b"".join(pdf_object.stream), 3)]
            pdf_object.compress = False
            entries["Filter"] = "/FlateDecode"


def _declare_pdf_ua(pdf: Any) -> None:
    """The `xmp_metadata` option would add a second RDF block, and XMP allows only one."""
    number = int(pdf.catalog["Metadata"].split()[0])  # a reference, as in "12 0 R"
    metadata = pdf.objects[number]
    metadata.stream = [part.replace(b"</rdf:RDF>", _ALSO_PDF_UA) for part in metadata.stream]
