"""The real PDF and HTML of each edition."""

import base64
import itertools
import json
import re
from dataclasses import dataclass

import pytest
from pypdf import PdfReader

import reporter
from tests.browser import axe_violations, open_in_chromium, sideways_scroll
from tests.makers import SAMPLES, answers, sweep, text_of, together
from tests.pdf import pdf_pages, verapdf_faults
from tests.render.building import EDITIONS

pytestmark = pytest.mark.slow

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><circle r="30"/></svg>'
SCALE, LARGEST_ERROR = 123_457, 7919
TRUE = [LARGEST_ERROR, 0, 0, 4, 40, *range(400, 4000, 150)]


@dataclass
class Documents:
    """The files of two reports, each by edition and then by format."""

    sample: dict
    troubled: dict


def troubled_input(folder):
    """A CSV file of a full grid, which drops and invents groups, is biased and plateaus."""
    trials = []
    for trial in range(5):
        trials.append([None, 3, 2, *(true * 0.7 + trial / 100 for true in TRUE[3:])])
    grid = itertools.product(("Bounded", "Identity"), (1, 2, 3, 4, 5), (0.1, 1, 10))
    frames = [
        answers(TRUE, *trials, scale=SCALE * times, epsilon=epsilon, algorithm=algorithm)
        for algorithm, times, epsilon in grid
    ]
    path = folder / "ward-7-visits.csv"
    together(*frames).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Every edition of the sample and of a troubled release, shared by the tests here."""
    folder = tmp_path_factory.mktemp("editions")
    (folder / "logo.svg").write_text(LOGO)
    sample = reporter.analyze(SAMPLES / "adult_evaluation.csv.gz", config=SAMPLES / "report.toml")
    troubled = reporter.analyze(
        troubled_input(folder),
        paper="Letter",
        logo=folder / "logo.svg",
        focus={"scale": SCALE},
        criteria=[{"name": "Close", "metric": "mean_scaled_error", "max": 0.0001}],
    )
    return Documents(editions(sample, folder / "sample"), editions(troubled, folder / "troubled"))


def editions(analysis, folder):
    """Writes each edition in its usual formats, and returns the paths."""
    return {name: reporter.write(analysis, folder / name, audience=name).paths for name in EDITIONS}


@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_every_edition_passes_verapdf(built, flavour):
    pdfs = [paths["pdf"] for paths in (*built.sample.values(), *built.troubled.values())]
    assert verapdf_faults(pdfs, flavour) == []


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize(("source", "width"), [("sample", 375), ("troubled", 1280)])
def test_the_html_is_one_accessible_file_that_fits_its_window(built, edition, source, width):
    path = getattr(built, source)[edition]["html"]
    assert path.stat().st_size < 2_000_000
    with open_in_chromium(path, width) as (page, requests):
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.scripts.length") == 0
        assert sideways_scroll(page) == 0
        assert axe_violations(page) == []
        assert requests == []


@pytest.mark.parametrize("source", ["sample", "troubled"])
def test_lengths_and_page_one_stays_on_one_page(built, source):
    pages = {e: pdf_pages(paths["pdf"]) for e, paths in getattr(built, source).items()}
    assert pages["audit"][1].startswith("Contents")
    assert len(pages["audit"]) <= 12
    assert 2 <= len(pages["review"]) <= 5
    assert len(pages["plain"]) == 1
    for edition, texts in pages.items():
        assert f"Page {len(texts)} of {len(texts)}" in texts[-1]
        assert all(("Internal" in text) == (edition != "plain") for text in texts)
        assert "prove" in " ".join(texts)
        assert re.search("(come from|measured against) the true data", " ".join(texts))


def test_page_one_of_a_troubled_release_does_not_look_good(built):
    first = pdf_pages(built.troubled["audit"]["pdf"])[0]
    for phrase in ("Not ready", "Totals run low.", "Groups are missing.", "The check “Close” asks"):
        assert phrase in first


def test_the_audit_record_is_navigable_and_carries_its_data(built):
    paths = built.sample["audit"]
    pdf = PdfReader(paths["pdf"])
    assert {name: files[0] for name, files in pdf.attachments.items()} == {
        "report.json": paths["json"].read_bytes(),
        "errors.csv": paths["csv"].read_bytes(),
    }
    assert len(pdf.outline) > 10
    assert len(pdf.pages[1]["/Annots"]) > 10
    assert not any(page.images for page in pdf.pages)
    text = " ".join(pdf_pages(paths["pdf"]))
    assert "Records in the dataset (scale)" in text  # a chart's own text
    assert json.loads(paths["json"].read_bytes())["inputs"][0]["sha256"] in text


def test_the_review_has_its_verdict_first_and_lines_to_sign(built):
    pages = pdf_pages(built.sample["review"]["pdf"])
    assert pages[0].lower().index("every check passes") < pages[0].index(
        "The release meets the 3 checks"
    )
    for phrase in ("Approve with conditions", "Signature", "Privacy lead", "Data owner"):
        assert phrase in pages[0]
    assert pages[1].startswith("Criteria")
    assert "Protected unit: one person" in pages[-1]


def test_a_summary_starts_with_its_title_once(built):
    for paths in built.troubled.values():
        first_line = paths["md"].read_text("utf-8").splitlines()[0]
        assert first_line.count("Accuracy report") == 1


def test_the_plain_brief_leaves_out_what_it_must(built):
    paths = built.troubled["plain"]
    assert sorted(path.name for path in paths["pdf"].parent.iterdir()) == [
        "report.html",
        "report.pdf",
        "summary.md",
    ]
    pdf = PdfReader(paths["pdf"])
    assert not pdf.attachments
    objects = [pdf.get_object(number) for number in range(1, pdf.trailer["/Size"] - 1)]
    page = paths["html"].read_text("utf-8")
    pictures = [base64.b64decode(b).decode() for b in re.findall(r"svg\+xml;base64,([^\"]+)", page)]
    contents = [
        re.sub(r"base64,[^\"]+", "", page),
        paths["md"].read_text("utf-8"),
        *pdf_pages(paths["pdf"]),
        *(comment for svg in pictures for comment in re.findall("<!--(.*?)-->", svg)),
        *(
            o.get_data().decode("latin-1")
            for o in objects
            if "/Metadata" in str(o) and hasattr(o, "get_data")
        ),
        str(pdf.metadata),
        *re.findall(r"'/Alt': '[^']*'", str(objects)),
    ]
    sha256 = json.loads(built.troubled["audit"]["json"].read_bytes())["inputs"][0]["sha256"]
    secrets = [
        "ward-7",
        sha256[:12],
        "secret-query",
        "123,457",
        "123457",
        "7,919",
        "7,900",
        "10–99",
        "100–999",
    ]
    assert [secret for secret in secrets if any(secret in content for content in contents)] == []
    visible = " ".join([text_of(paths["html"]), contents[1]])
    assert not re.search(
        r"ε|epsilon|interval|scaled|\bmean\b|percentile|bias|regret|\btrial", visible, re.I
    )
    assert "120,000 people" in visible


def syllables_of(word):
    """A syllable for each group of vowels but a silent e, and three for a number."""
    if word[0].isdigit():
        return 3
    spoken = re.sub(r"(?<=[^l])e$", "", word)
    return max(1, len(re.findall("[aeiouy]+", spoken)))


def reading_grade(sentences):
    """The Flesch-Kincaid grade of a text."""
    words = re.findall(r"[a-z’]+|\d[\d,.]*", " ".join(sentences).lower())
    syllables = sum(map(syllables_of, words))
    return 0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59


def test_the_reading_grade_tells_hard_from_easy():
    assert reading_grade(["The cat sat on the mat"]) == pytest.approx(0.39 * 6 + 11.8 - 15.59)
    assert (
        reading_grade(["Exchangeability necessitates statistically equivalent parameterisations"])
        > 20
    )


@pytest.mark.parametrize("source", ["sample", "troubled"])
def test_the_plain_brief_reads_at_grade_nine_or_lower(built, source):
    page = getattr(built, source)["plain"]["html"].read_text("utf-8").partition("<main>")[2]
    blocks = re.findall(r"<(h1|p|li)\b[^>]*>(.*?)</\1>", page, flags=re.S)
    prose = [re.sub("<[^>]+>", "", text).strip() for _, text in blocks]
    sentences = []
    for text in prose:
        if text.endswith("."):
            sentences += re.split(r"(?<=[.?])\s+", text)
    assert len(sentences) > 12
    assert reading_grade(sentences) <= 9


def test_a_thousand_settings_fit_in_thirty_pages(tmp_path):
    scales = [10**power for power in range(3, 8)]
    frames = []
    for algorithm, dataset in itertools.product(range(10), range(7)):
        frame = sweep(scales=scales, algorithm=f"A{algorithm}", dataset=f"D{dataset}")
        frames.append(frame.assign(mean_abs_error=frame["mean_abs_error"] * (1 + algorithm)))
    paths = reporter.build(together(*frames), tmp_path, formats="pdf,csv").paths
    pages = pdf_pages(paths["pdf"])
    assert len(pages) <= 30
    assert "195 of 1,050" in " ".join(pages)
    assert len(paths["csv"].read_text().splitlines()) == 1051


def test_queries_are_listed_only_on_request_and_then_every_page_says_so(built, tmp_path):
    for path in built.troubled["audit"].values():
        assert b"secret-query" not in path.read_bytes()
    frame = answers([10, 20, 30], [11, 29, 28])
    written = reporter.build(frame, tmp_path, formats="pdf,json", show_queries=True)
    pages = pdf_pages(written.paths["pdf"])
    assert all("Confidential" in page for page in pages)
    assert "secret-query-1 20 9 0% secret-query-2 30 2 0%" in " ".join(pages)
    again = reporter.build(tmp_path / "report.json", tmp_path / "again", formats="json,html")
    assert not any(b"secret-query" in path.read_bytes() for path in again.paths.values())
