"""The checks that other tests rely on must be able to fail."""

import pytest
from weasyprint import HTML

from tests.browser import axe_violations, open_in_chromium, sideways_scroll
from tests.pdf import pdf_pages, verapdf_faults
from tests.tools import require

PAGE = """<!doctype html><html lang="en"><title>Counts</title>
<main><h1>Counts</h1>{}</main></html>"""


def test_a_missing_tool_skips_on_a_laptop_and_fails_in_ci(monkeypatch):
    outcomes = (pytest.skip.Exception, pytest.fail.Exception)
    for ci, expected in zip(("", "true"), outcomes, strict=True):
        monkeypatch.setenv("CI", ci)
        with pytest.raises(outcomes, match="a compass") as outcome:
            require(False, "a compass")
        assert outcome.type is expected


def test_the_browser_notices_requests_overflow_and_missing_alt_text(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(PAGE.format('<img src="logo.png"><p style="width: 500px">Wide</p>'))
    with open_in_chromium(path, width=375) as (page, requests):
        assert requests == [(tmp_path / "logo.png").as_uri()]
        assert sideways_scroll(page) > 100
        assert [violation.split(":")[0] for violation in axe_violations(page)] == ["image-alt"]


def test_pdf_text_comes_page_by_page_and_unwrapped(tmp_path):
    body = '<p style="width: 1em">one two</p><p style="break-before: page">three</p>'
    HTML(string=PAGE.format(body)).write_pdf(tmp_path / "pages.pdf")
    assert pdf_pages(tmp_path / "pages.pdf") == ["Counts one two", "three"]


@pytest.mark.parametrize(("flavour", "variant"), [("3a", "pdf/a-3a"), ("ua1", "pdf/ua-1")])
def test_verapdf_faults_only_the_files_that_do_not_conform(tmp_path, flavour, variant):
    conforming, plain, corrupt = paths = [tmp_path / f"{name}.pdf" for name in "abc"]
    HTML(string=PAGE.format("")).write_pdf(conforming, pdf_variant=variant)
    HTML(string=PAGE.format("")).write_pdf(plain)
    corrupt.write_bytes(plain.read_bytes()[:200])
    at_fault = {fault.split(": ")[0] for fault in verapdf_faults(paths, flavour)}
    assert at_fault == {str(plain), str(corrupt)}
