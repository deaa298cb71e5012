"""PDFs built with every dependency at its lower bound."""

import tomllib

import pytest
from packaging.requirements import Requirement
from pypdf import PdfReader

import reporter
from tests.environments.installed import run_in
from tests.makers import ROOT, SAMPLES
from tests.pdf import verapdf_faults

INPUT = SAMPLES / "adult_evaluation.csv.gz"
DATE = "2030-01-01"


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    """The audit, the brief, and the brief built again, by name."""
    folder = tmp_path_factory.mktemp("lowest")
    for out, audience in (("audit", "audit"), ("plain", "plain"), ("again", "plain")):
        options = ("--audience", audience, "--date", DATE, "--format", "pdf", "-o", out)
        run_in("lowest", "reporter", "build", INPUT, *options, cwd=folder)
    return {path.parent.name: path for path in folder.glob("*/report.pdf")}


def test_the_lock_is_at_the_lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements/lowest.txt").read_text("utf-8").splitlines()
    pinned = dict(line.split("==") for line in lines if "==" in line)
    for text in [*project["dependencies"], *project["optional-dependencies"]["spark"]]:
        needed = Requirement(text)
        [bound] = [limit.version for limit in needed.specifier if limit.operator == ">="]
        assert Requirement(f"{needed.name}=={bound}").specifier.contains(pinned[needed.name]), text


@pytest.mark.slow
@pytest.mark.parametrize("flavour", ["3a", "ua1"])
def test_they_are_archival_and_accessible(pdfs, flavour):
    assert verapdf_faults([pdfs["audit"], pdfs["plain"]], flavour) == []


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes(pdfs):
    assert pdfs["plain"].read_bytes() == pdfs["again"].read_bytes()


@pytest.mark.slow
def test_the_brief_and_its_chart_read_as_at_the_newest_versions(pdfs, tmp_path):
    newest = reporter.build(INPUT, tmp_path, audience="plain", formats="pdf", date=DATE)
    assert sized_words(pdfs["plain"]) == sized_words(newest.paths["pdf"])


def sized_words(path):
    """Each word of a PDF with its font size."""
    words = []

    def note(text, _matrix, _text_matrix, _font, size):
        words.extend((word, round(size, 1)) for word in text.split())

    for page in PdfReader(path).pages:
        page.extract_text(visitor_text=note)
    return words
