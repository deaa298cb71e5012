"""Labels stay text, and users' templates take effect."""

import csv
import http.server
import threading

import pytest

import reporter
from tests.browser import open_in_chromium, sideways_scroll
from tests.makers import one_setting, sweep, text_of, together
from tests.pdf import pdf_pages, verapdf_faults
from tests.render.building import without_pictures

LABELS = ["<b>x</b>", "{{ 7*7 }}", "$a^2$", '"it\'s"', "=1+1", "_hidden"]


def algorithms(names, **labels):
    """A small sweep for each name, each worse than the one before."""
    frames = []
    for times, name in enumerate(names, start=1):
        frame = sweep(scales=[1000, 10_000], epsilons=[0.1, 1], algorithm=name, **labels)
        frames.append(frame.assign(mean_abs_error=frame["mean_abs_error"] * times))
    return together(*frames)


def chart_page(pages):
    """The text of the first page with a chart of error across records."""
    return next(page for page in pages if "Records in the dataset" in page)


def test_labels_stay_text_everywhere(tmp_path):
    frame = algorithms(LABELS, dataset='a|b "asset:chart-1" [x](y)')
    paths = reporter.build(frame, tmp_path, title="</title><i>T</i>", unit="<u>s").paths
    pages = pdf_pages(paths["pdf"])
    with open_in_chromium(paths["html"]) as (page, _):
        assert page.evaluate("document.querySelectorAll('i, u').length") == 0
        shown = page.inner_text("body")
    for text in (" ".join(pages), chart_page(pages), shown):
        assert [label for label in LABELS if label not in text] == []
    assert '"asset:chart-1"' in shown
    with paths["csv"].open(newline="", encoding="utf-8") as file:
        assert {row["algorithm"] for row in csv.DictReader(file)} == {*LABELS, "'=1+1"} - {"=1+1"}
    summary = paths["md"].read_text("utf-8")
    assert r"# \<b\>x\</b\> has the lowest error" in summary
    assert r"Dataset a\|b" in summary
    assert r"\[x\](y)" in summary


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A report on algorithms whose names are long, foreign, or in no font."""
    names = ["Zürich-" + "long" * 40, "خوارزمية", "差分隐私", "\U0010fffd"]
    return reporter.build(algorithms(names), tmp_path_factory.mktemp("awkward"))


@pytest.mark.slow
def test_a_missing_glyph_is_reported_and_leaves_the_pdf_valid(awkward):
    assert any("\U0010fffd" in notice and "font =" in notice for notice in awkward.notices)
    assert verapdf_faults([awkward.paths["pdf"]], "ua1") == []


def test_long_and_foreign_labels_leave_the_html_small_and_narrow(awkward):
    assert awkward.paths["html"].stat().st_size < 2_000_000
    with open_in_chromium(awkward.paths["html"], 375) as (page, _):
        assert sideways_scroll(page) == 0


def test_long_names_that_differ_in_the_middle_are_told_apart_in_charts(tmp_path):
    names = [f"Hierarchical tree, branching {n}, with a consistency step" for n in (2, 4)]
    pdf = reporter.build(algorithms(names), tmp_path, formats="pdf").paths["pdf"]
    chart = chart_page(pdf_pages(pdf))
    assert "…branching 2," in chart and "…branching 4," in chart


def test_one_template_is_overridden_and_the_rest_stay(tmp_path):
    (tmp_path / "templates" / "sections").mkdir(parents=True)
    (tmp_path / "templates/sections/glossary.html").write_text(
        "<p>Ask us about {{ focus.scale|exact }}.</p>"
    )
    with without_pictures():
        written = reporter.build(
            one_setting([1]), tmp_path, formats="html", templates=tmp_path / "templates"
        )
    text = text_of(written.paths["html"])
    assert "Ask us about 1,000." in text
    assert "Glossary" not in text
    assert "Method" in text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sumary.md", "", "Is it summary.md"),
        ("summary.md", "\n{% if %}", "summary.md, line 2"),
        ("summary.md", "\n\n{{ nothing }}", "summary.md, line 3: 'nothing' is undefined"),
    ],
)
def test_a_faulty_template_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(reporter.InputError, match=message):
        reporter.build(one_setting([1]), tmp_path / "out", formats="md", templates=tmp_path)


def test_the_pdf_renderer_fetches_nothing(tmp_path):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        """A server's handler that notes each path asked for."""

        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    secret = tmp_path / "local.css"
    secret.write_text("main::before { content: 'LEAKED' }")
    (tmp_path / "templates" / "sections").mkdir(parents=True)
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "templates/sections/plain_guide.html").write_text(
            f'<img src="http://127.0.0.1:{server.server_port}/a.png" alt="a">'
            f'<link rel="stylesheet" href="{secret.as_uri()}">'
        )
        written = reporter.build(
            one_setting([1]),
            tmp_path,
            audience="plain",
            formats="pdf",
            templates=tmp_path / "templates",
        )
        server.shutdown()
    assert asked == []
    assert "LEAKED" not in " ".join(pdf_pages(written.paths["pdf"]))
    assert len(written.notices) == 2
