"""The Word file says what the HTML says, in Word's own structures."""

import datetime
import html
import io
import re
import stat
import subprocess
import sys
import zipfile

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from PIL import Image

import reporter
from tests.makers import ROOT, SAMPLES, answers, one_setting, sweep, together
from tests.render.building import EDITIONS

pytestmark = pytest.mark.slow

DATE = "2030-01-02"
DRAWN = "■□▼"  # in place of shapes that CSS draws


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """The paths of the sample's HTML and Word files, by edition."""
    folder = tmp_path_factory.mktemp("word")
    sample = reporter.analyze(SAMPLES / "adult_evaluation.csv.gz", config=SAMPLES / "report.toml")
    options = {"formats": "html,docx", "date": DATE}
    return {
        name: reporter.write(sample, folder / name, audience=name, **options).paths
        for name in EDITIONS
    }


@pytest.fixture(scope="module")
def small():
    """The analysis of a single setting, which is quick to write."""
    return reporter.analyze(one_setting([1]))


@pytest.fixture
def word(small, tmp_path):
    """Writes a small report as a Word file, and opens it."""

    def write(**options):
        written = reporter.write(small, tmp_path / "out", formats="docx", **options)
        return docx.Document(written.paths["docx"])

    return write


@pytest.fixture
def converted(word, tmp_path):
    """The Word file of an edition that is just this markup."""

    def convert(markup, language="en", css=""):
        edition = tmp_path / "templates/editions/audit.html"
        edition.parent.mkdir(parents=True)
        style = f'<style>{{% include "styles/report.css" %}}{css}</style>'
        edition.write_text(f'<html lang="{language}">{style}<body>{markup}', "utf-8")
        return word(templates=tmp_path / "templates")

    return convert


def text_in(element):
    """All the text inside an element of a Word file."""
    return "".join(element.xpath(".//w:t/text()"))


def pictures(document):
    """The pictures of a Word file, in their order."""
    links = document.element.xpath(".//a:blip/@r:embed")
    return [Image.open(io.BytesIO(document.part.related_parts[link].blob)) for link in links]


@pytest.mark.parametrize("edition", EDITIONS)
def test_it_has_the_words_of_the_html_and_no_others(editions, edition):
    page = editions[edition]["html"].read_text("utf-8").partition("<body")[2]
    # The menu, and the handles that unfold detail, are for screens only.
    page = re.sub(r'<nav class="menu".*?</nav>|<summary>.*?</summary>', "", page, flags=re.S)
    expected = html.unescape(re.sub("<[^>]*>", "", f"<{page}"))
    document = docx.Document(editions[edition]["docx"])
    found = re.sub(f"[{DRAWN}]", "", text_in(document.element))
    assert "".join(found.split()) == "".join(expected.split())
    alts = [html.unescape(alt) for alt in re.findall(r'<img [^>]*alt="([^"]*)"', page)]
    assert document.element.xpath(".//wp:docPr/@descr") == alts


def test_the_brief_carries_nothing_beside_its_pages(editions):
    with zipfile.ZipFile(editions["plain"]["docx"]) as package:
        names = {name for name in package.namelist() if not name.endswith(".rels")}
        everything = b"".join(package.read(name) for name in names)
    parts = "document|styles|settings|webSettings|fontTable|numbering|header1|footer1|theme/theme1"
    known = rf"\[Content_Types].xml|docProps/core.xml|word/({parts}).xml|word/media/image\d.png"
    assert [name for name in names if not re.fullmatch(known, name)] == []
    assert b"adult_evaluation" not in everything
    assert b"Internal" not in everything


def test_headings_have_words_styles_and_the_contents_lead_to_them(editions):
    document = docx.Document(editions["audit"]["docx"])
    page = editions["audit"]["html"].read_text("utf-8")
    expected = re.findall(r"<h(\d)", page.partition("<body")[2])
    names = [paragraph.style.name for paragraph in document.paragraphs]
    assert [name[-1] for name in names if name.startswith("Heading")] == expected
    targets = document.element.xpath(".//w:hyperlink/@w:anchor")
    assert len(targets) > 10
    assert set(targets) <= set(document.element.xpath(".//w:bookmarkStart/@w:name"))


def test_properties_paper_marking_and_page_numbers(editions, word):
    document = docx.Document(editions["review"]["docx"])
    properties, [section] = document.core_properties, document.sections
    assert (properties.title, properties.author) == (
        "Adult census counts",
        "Data protection office",
    )
    assert properties.created.date() == datetime.date(2030, 1, 2)
    assert (round(section.page_width.mm), round(section.page_height.mm)) == (210, 297)
    assert section.header.paragraphs[0].text == "Internal"
    footer = section.footer.paragraphs[0]
    assert footer.text == "Adult census counts · Release review\tPage 1 of 1"
    assert footer._p.xpath(".//w:instrText/text()") == ["PAGE", "NUMPAGES"]
    letter = word(paper="Letter")
    assert (letter.sections[0].page_width.inches, letter.core_properties.author) == (8.5, "")


def test_the_language_is_the_pages(converted):
    document = converted("<p>Hola</p>", language="es-MX")
    assert document.core_properties.language == "es-MX"
    assert document.styles.element.xpath("w:docDefaults//w:lang/@w:val") == ["es-MX"]


def test_a_table_keeps_its_header_alignment_shading_and_spans(converted):
    [table] = converted(
        """<table><thead><tr><th style="width:50%">A</th><th class="n">B</th><th>C</th></tr></thead>
        <tr><th rowspan="2">a</th><td class="n">1</td><td class="shaded">x</td></tr>
        <tr><td colspan="2">wide</td></tr><tr><td>short</td></tr></table>""",
        css=".shaded { background: #123456 }",
    ).tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["A", "B", "C"],
        ["a", "1", "x"],
        ["a", "wide", "wide"],
        ["short", "", ""],
    ]
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows] == [True] + [False] * 3
    assert table.cell(1, 1).paragraphs[0].alignment == WD_ALIGN_PARAGRAPH.RIGHT
    assert table.cell(1, 2)._tc.xpath("w:tcPr/w:shd/@w:fill") == ["123456"]
    assert [round(column.width.mm) for column in table.columns] == [88, 44, 44]


def test_tables_in_a_row_stay_apart(converted):
    body = converted("<table><tr><td>1</table>" * 2).element.body
    assert [child.tag.partition("}")[2] for child in body] == ["tbl", "p", "tbl", "p", "sectPr"]


def test_lists_and_emphasis(converted):
    document = converted("<ul><li>a <b>b</b>\n <i>c</i></ul><ol><li>d<li>e</ol><ol><li>f</ol>")
    first, *numbered = document.paragraphs
    assert (first.style.name, first.text) == ("List Bullet", "a b c")
    assert [run.text for run in first.runs if run.bold] == ["b"]
    assert [run.text for run in first.runs if run.italic] == ["c"]
    d, e, f = (paragraph._p.xpath(".//w:numId/@w:val") for paragraph in numbered)
    assert d == e != f


def test_warnings_and_badges_stand_out(converted):
    markup = '<p class="warning">Take care</p><p><b class="badge fail">Fail</b> here</p>'
    css = ".warning { background: #ffeedd } .badge.fail { background: red }"
    warning, verdict = converted(markup, css=css).paragraphs
    assert warning._p.xpath("w:pPr/w:shd/@w:fill") == ["FFEEDD"]
    assert warning._p.xpath("w:pPr/w:pBdr/w:left")
    [badge] = [run for run in verdict.runs if run.text == "Fail"]
    assert (badge._r.xpath(".//w:shd/@w:fill"), str(badge.font.color.rgb)) == (["FF0000"], "FFFFFF")


def test_a_bar_in_a_cell_is_to_scale(converted):
    parts = '<span style="width:25%;background:red"></span><span style="width:75%;background:blue">'
    document = converted(f'<table><tr><td>a<td><div class="bar">{parts}</span></div></table>')
    [bar] = pictures(document)
    colours = [bar.getpixel((int(bar.width * share), 1))[:3] for share in (0.24, 0.26, 0.99)]
    assert colours == [(255, 0, 0), (0, 0, 255), (0, 0, 255)]
    assert 80 < document.inline_shapes[0].width.mm < 88


def test_a_mark_has_its_colour_and_the_rulers_arrow_its_place(converted):
    mark = '<p><span class="mark" style="background:#00ff00"></span>Good</p>'
    legend, arrow = converted(f'{mark}<div class="arrow" style="margin-left:25%"></div>').paragraphs
    assert (legend.runs[0].text.strip(), str(legend.runs[0].font.color.rgb)) == ("■", "00FF00")
    assert arrow.text == "\t▼"
    assert round(arrow.paragraph_format.tab_stops[0].position.mm) == 44  # of 176


def test_a_picture_from_elsewhere_is_not_fetched(converted, tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    document = converted(f'<p><img src="{(tmp_path / "a.png").as_uri()}" alt="A map"></p>')
    assert (pictures(document), document.paragraphs[0].text) == ([], "A map")


@pytest.mark.parametrize(("mode", "name"), [("RGBA", "logo.png"), ("CMYK", "logo.jpeg")])
def test_a_logo_keeps_its_colour_and_shape(word, tmp_path, mode, name):
    Image.new("RGB", (900, 300), (200, 30, 30)).convert(mode).save(tmp_path / name)
    document = word(logo=tmp_path / name)
    logo, shape = pictures(document)[0].convert("RGB"), document.inline_shapes[0]
    assert logo.getpixel((9, 9)) == pytest.approx((200, 30, 30), abs=4)
    assert (round(shape.width.mm), round(shape.height.mm)) == (33, 11)


def test_an_svg_logo_is_embedded(word, tmp_path):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100"/>'
    (tmp_path / "logo.svg").write_bytes(svg)
    document = word(logo=tmp_path / "logo.svg")
    [link] = document.element.xpath(".//*[local-name()='svgBlip']/@r:embed")
    assert document.part.related_parts[link].blob == svg
    assert round(document.inline_shapes[0].width.mm) == 22


def test_users_text_stays_text(tmp_path):
    names = ["<w:p>&amp;", "bell\x07\x0b\uffff", '"asset:chart-1"']
    frame = together(*(sweep(algorithm=name) for name in names))
    title = "</title>\x01" + "long " * 80
    written = reporter.build(frame, tmp_path, formats="docx", title=title, unit="a\x02b")
    document = docx.Document(written.paths["docx"])
    text = text_in(document.element)
    assert [label for label in (names[0], "bell", names[2], "</title>") if label not in text] == []
    assert document.core_properties.title.startswith("</title> long")


def test_a_templates_control_characters_do_not_break_it(converted):
    assert converted("<p>a\x01b&#2;c<!-- unseen -->d</p>").paragraphs[0].text == "a b cd"


def test_a_confidential_file_is_marked_and_private(tmp_path):
    written = reporter.build(answers([5, 9], [6, 7]), tmp_path, formats="docx", show_queries=True)
    header = docx.Document(written.paths["docx"]).sections[0].header
    assert header.paragraphs[0].text.startswith("Confidential")
    assert stat.S_IMODE(written.paths["docx"].stat().st_mode) == 0o600


def test_the_same_input_and_date_give_the_same_bytes(editions, tmp_path):
    """In another process, later, and without the HTML beside it."""
    inputs = SAMPLES / "adult_evaluation.csv.gz", "--config", SAMPLES / "report.toml"
    options = "--format", "docx", "--date", DATE, "-o", tmp_path
    command = [sys.executable, "-m", "reporter", "build", *inputs, *options]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    assert (tmp_path / "report.docx").read_bytes() == editions["audit"]["docx"].read_bytes()
    with zipfile.ZipFile(tmp_path / "report.docx") as package:
        assert {member.date_time[0] for member in package.infolist()} == {1980}


def test_it_is_written_only_when_named_and_else_left_over(small, tmp_path):
    both = reporter.write(small, tmp_path, audience="plain", formats="all,docx")
    assert set(both.paths) == {"html", "pdf", "md", "docx"}
    for formats in (None, "all"):
        later = reporter.write(small, tmp_path, audience="plain", formats=formats)
        assert later.left_over == (tmp_path / "report.docx",)


def test_other_formats_do_not_load_python_docx(tmp_path):
    build = f"reporter.build('sample_inputs/two_datasets.csv', {str(tmp_path)!r}, formats='html')"
    code = f"import reporter, sys; {build}; assert 'docx' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_column_is_widened_for_its_longest_word(converted):
    cells = '<td style="width:4%">Inconclusive</td><td>A few short words</td>'
    [table] = converted(f"<table><tr>{cells}</tr></table>").tables
    narrow, wide = (cell.width.pt for cell in table.rows[0].cells)
    assert narrow > 50  # the word is about that wide in Calibri of 9.5 points
    assert narrow + wide == pytest.approx(498, abs=2)


def test_folded_detail_is_open(converted):
    document = converted("<details><summary>Detail</summary><p>The reason.</p></details>")
    assert text_in(document.element.body) == "The reason."
