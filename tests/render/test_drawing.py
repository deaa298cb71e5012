"""Charts reach the PDF, in this report's font and not in an earlier one's."""

from pathlib import Path
from xml.etree import ElementTree

import matplotlib
from pypdf import PdfReader

import reporter
from reporter.render.charts.flat_svg import flatten_svg
from tests.makers import run, saved, sweep
from tests.pdf import pdf_pages

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


def test_paper_and_font(tmp_path):
    options = {"formats": "pdf", "paper": "Letter", "font": FONTS / "DejaVuSerif.ttf"}
    page = PdfReader(reporter.build(sweep(), tmp_path, **options).paths["pdf"]).pages[0]
    assert (page.mediabox.width, page.mediabox.height) == (612, 792)
    fonts = [font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert any("Report-Own" in name for name in fonts)


def test_the_charts_are_painted_into_the_pdf(tmp_path):
    """WeasyPrint leaves a chart blank, without raising, if it cannot load or paint it."""
    pdf = reporter.build(sweep(), tmp_path, formats="pdf").paths["pdf"]
    words = " ".join(pdf_pages(pdf)).split()
    # The errors are powers of ten, so only an axis has the numbers between them.
    assert {"0.0002", "0.0005", "0.002", "0.005"} <= set(words)


def test_a_second_font_in_one_process_draws_as_in_a_fresh_one(tmp_path):
    errors = saved(sweep(), tmp_path / "errors.csv")
    for name in ("DejaVuSerif.ttf", "DejaVuSansMono.ttf"):
        options = {"audience": "plain", "date": "2030-01-01", "font": FONTS / name}
        second = reporter.build(errors, tmp_path / name, formats="html", **options).paths["html"]
    (tmp_path / "report.toml").write_text(f"font = '{options['font']}'")
    flags = ("--audience", "plain", "--date", options["date"], "--config", tmp_path / "report.toml")
    assert run("build", errors, *flags, "--format", "html", "-o", tmp_path).returncode == 0
    assert second.read_bytes() == (tmp_path / "report.html").read_bytes()


def test_a_lines_markers_become_one_path_at_their_places():
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
        <defs><path id="m" d="M -1 0 L 1 2.5 z" style="stroke: red"/></defs>
        <use xlink:href="#m" x="10" y="20" style="fill: blue"/>
        <use xlink:href="#m" x="30" y="40" style="fill: blue"/>
        <use xlink:href="#m" x="50" y="60" style="fill: white"/>
        <use xlink:href="#m" transform="scale(2)"/></svg>"""
    _, blue, white, letter = ElementTree.fromstring(flatten_svg(svg))
    assert blue.attrib == {
        "fill": "blue",
        "stroke": "red",
        "d": "M 9.000 20.000 L 11.000 22.500 z M 29.000 40.000 L 31.000 42.500 z",
    }
    assert (white.get("fill"), white.get("d")) == ("white", "M 49.000 60.000 L 51.000 62.500 z")
    assert letter.tag.endswith("use")
