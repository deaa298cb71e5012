"""Compares a stored PDF's pages and attachments with those that its report.json leads to."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from itertools import zip_longest

from pypdf import PdfReader

from reporter.analysis.figures.setting import FIGURES
from reporter.config.options import Audience, Config
from reporter.errors import UnfinishedError
from reporter.record.report import Report, compose
from reporter.record.storage import JSON_NAME, Stored, StoredPdf
from reporter.record.table import LAST_COLUMNS
from reporter.record.verify import Proofs
from reporter.render.documents import render
from reporter.render.edition import make_edition
from reporter.render.errors_csv import errors_csv
from reporter.render.output_formats import CSV_NAME, FORMATS, PDF
from reporter.render.pdf.process import pdf_process
from reporter.version import __version__

_TYPESETTERS = ("weasyprint", "matplotlib")
_LONGEST_REVIEW = 4  # pages; only a guess at which edition to try first

_CsvColumn = tuple[str | None, ...]  # its name, and then its cells


def proofread(stored: Stored, pdf: StoredPdf, config: Config) -> Proofs:
    """Makes the PDF again from the stored report, and says whether the stored PDF agrees."""
    report = stored.report
    proofs = Proofs("same", tuple(_wrong_attachments(stored, pdf)))
    if report.versions.get("reporter") != __version__:
        return replace(proofs, pages="other_release")
    if report.look.templates or report.look.font:
        return replace(proofs, pages="own_look")
    try:
        page = _first_differing_page(report, _page_texts(pdf.content), config)
    except UnfinishedError:
        return replace(proofs, pages="no_pdf")
    if page is None:
        return proofs
    if any(report.versions.get(name) != metadata.version(name) for name in _TYPESETTERS):
        return replace(proofs, pages="other_libraries", page=page)
    return replace(proofs, pages="differ", page=page)


def _wrong_attachments(stored: Stored, pdf: StoredPdf) -> Iterator[str]:
    """The names of the attachments that differ, are missing or repeated, or do not belong."""
    attached_csvs = [_csv_columns(content) for content in pdf.attachments.get(CSV_NAME, ())]
    if attached_csvs != [_expected_csv_columns(stored)]:
        yield CSV_NAME
    if len(pdf.attachments[JSON_NAME]) > 1:
        yield JSON_NAME
    yield from (name for name in pdf.attachments if name not in (JSON_NAME, CSV_NAME))


def _expected_csv_columns(stored: Stored) -> list[_CsvColumn]:
    # An earlier release wrote no column for a figure that it did not store.
    stored_fields = stored.fields["settings"][0].keys()
    later_figures = FIGURES.keys() - stored_fields
    columns = _csv_columns(errors_csv(stored.report))
    expected = [column for column in columns if column[0] not in later_figures]
    if "kind" not in stored_fields:
        del expected[-len(LAST_COLUMNS) :]
    return expected


def _csv_columns(content: bytes) -> list[_CsvColumn]:
    try:
        rows = csv.reader(io.StringIO(content.decode(), newline=""))
        return list(zip_longest(*rows))
    except (UnicodeDecodeError, csv.Error):
        return []


def _first_differing_page(stored: Report, stored_pages: list[str], config: Config) -> int | None:
    """None if the pages are those of either edition; else the number by the edition more alike."""
    # The findings are made afresh: edited ones may not even be fit to print.
    report = compose(
        stored.evaluation,
        stored.options,
        stored.date,
        show_queries=True,
        previous=stored.previous,
        look=stored.look,
        versions=stored.versions,
    )
    audiences: list[Audience] = ["audit", "review"]
    if len(stored_pages) <= _LONGEST_REVIEW:
        audiences.reverse()
    page_numbers = []
    for audience in audiences:
        fresh_pages = _page_texts(_fresh_pdf(report, audience, config))
        if fresh_pages == stored_pages:
            return None
        is_same = [old == fresh for old, fresh in zip_longest(stored_pages, fresh_pages)]
        page_numbers.append(is_same.index(False) + 1)
    return max(page_numbers)


def _fresh_pdf(report: Report, audience: Audience, config: Config) -> bytes:
    with pdf_process() as process:
        documents = render(make_edition(report, audience, config), [PDF], process, lambda _: None)
    if documents.pdf_failure:
        raise documents.pdf_failure
    return documents.files[PDF][FORMATS[PDF].path]


def _page_texts(pdf: bytes) -> list[str]:
    """The text of each page without its spaces, which depend on where the lines break."""
    return ["".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]
