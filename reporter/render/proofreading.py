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
from reporter.render.documents import FORMATS, render, worded
from reporter.render.errors_csv import errors_csv
from reporter.render.pdf.process import pdf_process
from reporter.version import __version__

_CSV_NAME = FORMATS["csv"].file_name
_TYPESETTERS = ("weasyprint", "matplotlib")
_LONGEST_REVIEW = 4  # pages; only a guess at which edition to try first


def proofread(stored: Stored, pdf: StoredPdf, config: Config) -> Proofs:
    report = stored.report
    proofs = Proofs("same", tuple(_wrong_attachments(stored, pdf)))
    if report.versions.get("reporter") != __version__:
        return replace(proofs, pages="other_release")
    if report.look.templates or report.look.font:
        return replace(proofs, pages="own_look")
    try:
        page = _first_other_page(report, _pages(pdf.content), config)
    except UnfinishedError:
        return replace(proofs, pages="no_pdf")
    if page is None:
        return proofs
    is_alike = all(report.versions.get(name) == metadata.version(name) for name in _TYPESETTERS)
    return replace(proofs, pages="differ" if is_alike else "other_libraries", page=page)


def _wrong_attachments(stored: Stored, pdf: StoredPdf) -> Iterator[str]:
    # An earlier release wrote no column for a figure that it did not store.
    later = FIGURES.keys() - stored.fields["settings"][0].keys()
    expected = [column for column in _columns(errors_csv(stored.report)) if column[0] not in later]
    if "kind" not in stored.fields["settings"][0]:
        del expected[-len(LAST_COLUMNS) :]
    if [_columns(one) for one in pdf.attachments.get(_CSV_NAME, ())] != [expected]:
        yield _CSV_NAME
    if len(pdf.attachments[JSON_NAME]) > 1:
        yield JSON_NAME
    yield from (name for name in pdf.attachments if name not in (JSON_NAME, _CSV_NAME))


def _columns(content: bytes) -> list[tuple[str | None, ...]]:
    try:
        return list(zip_longest(*csv.reader(io.StringIO(content.decode(), newline=""))))
    except (UnicodeDecodeError, csv.Error):
        return []


def _first_other_page(stored: Report, found: list[str], config: Config) -> int | None:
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
    editions: list[Audience] = ["audit", "review"]
    firsts = []
    for edition in editions[:: 1 if len(found) > _LONGEST_REVIEW else -1]:
        with pdf_process() as process:
            documents = render(worded(report, edition, config), ["pdf"], process, lambda _: None)
        if documents.pdf_failure:
            raise documents.pdf_failure
        pairs = enumerate(zip_longest(found, _pages(documents.contents["pdf"])), 1)
        if not (first := next((number for number, (one, other) in pairs if one != other), None)):
            return None
        firsts.append(first)
    return max(firsts)


def _pages(content: bytes) -> list[str]:
    """Without spaces, which depend on where the lines break."""
    return ["".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]
